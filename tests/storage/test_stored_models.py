"""The models that were stored in formats 2 and 3 keep their answers."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest

from seedsort import load
from seedsort.encoders.hub import MINILM
from seedsort.encoders.sentence_encoder import open_encoder

STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture(params=["v2", "v3"])
def directory(request):
    return STORED / request.param


def read_answers(directory, kind, complaints):
    """Those stored, and today's."""
    expected = pl.read_csv(directory / "answers.csv").filter(model=kind)
    rows = complaints.head(len(expected))
    return expected, load(directory / f"{kind}.seedsort").predict_table(rows["text"], rows["channel"] + "_user_name")


@pytest.mark.parametrize("kind", ["corpus", "btm", "seedbtm", "seedtbtm", "btmsvm"])
def test_without_an_encoder_the_answers_are_exact(directory, kind, complaints):
    expected, found = read_answers(directory, kind, complaints)
    assert found["category"].to_list() == expected["category"].to_list()
    np.testing.assert_allclose(found["confidence"], expected["confidence"], atol=5e-4, rtol=0)


@pytest.mark.parametrize("kind", ["judged", "multilabel", "themes"])
def test_with_an_encoder_the_clear_answers_are_the_same(directory, kind, complaints):
    """An int8 network's digits differ between CPUs."""
    expected, found = read_answers(directory, kind, complaints)
    is_clear = expected["confidence"].fill_null(0) > 0.5
    assert is_clear.sum() >= 5
    for column in {"category", "sentiment"} & set(found.columns):
        stored, now = (table[column].filter(is_clear).str.split("|").list.first() for table in (expected, found))
        assert (stored != now).sum() <= (column == "sentiment")
    assert (found["confidence"] - expected["confidence"]).abs().median() < 0.02


def test_a_model_from_before_batches_keeps_the_published_graph_when_it_is_saved_again(texts, tmp_path):
    load(STORED / "v2" / "themes.seedsort").save(tmp_path / "again")
    vectors = load(tmp_path / "again").model_.knowledge.moved_to(MINILM).encoder.encode(texts[:5])
    assert np.array_equal(vectors, open_encoder(MINILM, plain=True).encode(texts[:5]))
    assert not np.array_equal(vectors, open_encoder(MINILM).encode(texts[:5]))
