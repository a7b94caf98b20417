"""The schema is complete and written down, and models in format 1 keep their answers."""

import json
import re
from dataclasses import fields
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from safetensors import safe_open
from scipy.special import softmax

from seedsort import SeedsortError, load
from seedsort.classifier.terms import Terms
from seedsort.encoders.hub import MINILM
from seedsort.encoders.sentence_encoder import open_encoder
from seedsort.storage.model_file import read_model, write_model
from seedsort.storage.models import schemas
from seedsort.storage.parts import Part
from seedsort.storage.schema import CATEGORY
from seedsort.text import clean
from seedsort.text.corpus import Vocabulary

ROOT = Path(__file__).parents[2]
STORED = ROOT / "tests" / "stored" / "v1"
WITHOUT_ENCODER = ["corpus", "btm", "seedbtm", "seedtbtm", "btmsvm"]
NOT_STORED = {"examples", "pool", "custom"}  # texts, and loaded encoders


def parts(part):
    yield part
    for _, form in part.keys.values():
        if isinstance(form, Part):
            yield from parts(form)


PARTS = [CATEGORY, *(part for _, schema in schemas() for part in parts(schema))]


def answers(path, rows):
    return load(path).predict_table(rows["text"], rows["channel"] + "_user_name")


def stored_answers(kind):
    return pl.read_csv(STORED / "answers.csv").filter(model=kind)


def test_every_field_has_a_key():
    for part in PARTS:
        stored = {field for field, _ in part.keys.values()}
        assert stored == {field.name for field in fields(part.kind)} - NOT_STORED, part.kind


def test_every_key_is_documented():
    written = set(re.findall(r"`(\w+)`", (ROOT / "docs" / "model-format.md").read_text("utf-8")))
    keys = {key for part in PARTS if not part.kind.__name__.endswith("Settings") for key in part.keys}
    assert keys - written == set()


@pytest.mark.parametrize("kind", WITHOUT_ENCODER)
def test_format_1_gives_its_answers(kind, complaints):
    expected = stored_answers(kind)
    found = answers(STORED / f"{kind}.seedsort", complaints.head(len(expected)))
    assert found["category"].to_list() == expected["category"].to_list()
    np.testing.assert_allclose(found["confidence"], expected["confidence"], atol=5e-4, rtol=0)


def test_format_1_with_an_encoder_gives_its_answers(complaints):
    """The int8 encoder's digits differ between CPUs, so the exact answers are worked out from the raw file."""
    expected = stored_answers("best")
    rows = complaints.head(len(expected))
    with safe_open(STORED / "best.seedsort", framework="numpy") as file:
        raw = json.loads(file.metadata()["seedsort"])["meta"]["model"]["fields"]
        teacher, terms, authors = (
            {name: file.get_tensor(raw[part]["fields"][name]["array"]) for name in names}
            for part, names in {
                "teacher": ["vector_weights", "term_weights", "bias"],
                "terms": ["pairs", "rarity"],
                "authors": ["rows"],
            }.items()
        )
    model, cleaned = load(STORED / "best.seedsort"), clean(rows["text"])
    words = Vocabulary(raw["terms"]["fields"]["vocabulary"]["fields"]["words"])
    tf_idf = Terms(words, *terms.values()).matrix(model.model_.categories.reader.read_clean(cleaned))
    logits = open_encoder(MINILM, plain=True).encode(cleaned.to_list()) @ teacher["vector_weights"].T
    logits += tf_idf @ teacher["term_weights"] + teacher["bias"] + authors["rows"][-1]
    np.testing.assert_allclose(model.predict_proba(rows["text"]), 0.95 * softmax(logits, axis=1) + 0.01, atol=1e-4)

    found = answers(STORED / "best.seedsort", rows)
    is_clear = expected["confidence"] > 0.55
    assert found["category"].filter(is_clear).to_list() == expected["category"].filter(is_clear).to_list()
    assert (found["confidence"] - expected["confidence"]).abs().median() < 0.02


@pytest.mark.parametrize("kind", ["best", *WITHOUT_ENCODER])
def test_format_1_is_saved_in_the_current_format_with_the_same_answers(kind, complaints, tmp_path):
    load(STORED / f"{kind}.seedsort").save(path := tmp_path / "new.seedsort")
    assert answers(path, complaints.head(30)).equals(answers(STORED / f"{kind}.seedsort", complaints.head(30)))
    with safe_open(path, framework="numpy") as file:
        record, names = file.metadata()["seedsort"], file.keys()
    assert json.loads(record)["format"] == 3
    assert [part.kind for part in PARTS if f'"{part.kind.__name__}"' in record] == []
    assert all(re.fullmatch(r"[a-z_.]+", name) for name in names)


@pytest.mark.parametrize("change", [{"method": "lda"}, {"new_part": {}}, {"words": 3, "settings": 3}])
def test_an_unknown_method_or_part_is_refused(change, tmp_path):
    write_model(tmp_path / "a.seedsort", read_model(STORED / "btm.seedsort") | change)
    with pytest.raises(SeedsortError, match="holds no model that this seedsort knows"):
        load(tmp_path / "a.seedsort")
