"""Labels, category names and missing-value codes, as survey and annotation tools write them."""

import json
from pathlib import Path

import polars as pl
import pytest

from seedsort import SeedClassifier, SeedsortError
from seedsort.commands.text_file import TextFile
from seedsort.model.label_sets import split_labels

TEXTS = ["cold soup", "slow waiter", "cold soup and slow waiter"] * 4
LABELS = [["soup"], ["waiter"], ["soup", "waiter"]] * 4
CORPUS = ["--embeddings", "corpus", "--judge", "none", "--language", "en"]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ('{"choices": ["soup", "caf\\u00e9"]}', ("soup", "café")),
        ('[{"choices": ["soup"]}, {"choices": ["bill"]}]', ("soup", "bill")),
        ("['soup', 'bill']", ("soup", "bill")),
        ("[]", ()),
        ("[draft]", ("[draft]",)),
        ("[1, 5]", ("[1, 5]",)),
    ],
)
def test_a_serialised_list_is_several_labels(cell, expected):
    assert split_labels(cell) == expected


@pytest.mark.parametrize("name", ["in.csv", "in.jsonl"])
def test_label_studio_choices_are_several_labels(run, name):
    choices = [{"choices": names} if len(names) > 1 else names[0] for names in LABELS]
    if name == "in.csv":
        cells = [choice if isinstance(choice, str) else json.dumps(choice) for choice in choices]
        pl.DataFrame({"said": TEXTS, "topic": cells}).write_csv(name)
    else:
        with Path(name).open("w") as file:
            for text, choice in zip(TEXTS, choices, strict=True):
                print(json.dumps({"said": text, "topic": choice}), file=file)
    assert next(TextFile.open(name, label="topic").batches())["label"].to_list() == list(map("|".join, LABELS))
    assert "--multi-label" in run("classify", name, "--label", "topic", *CORPUS, status=2).stderr
    run("classify", name, "--label", "topic", "--multi-label", *CORPUS, "--save", "m.seedsort", "-o", "out.csv")
    assert [sorted(cell.split("|")) for cell in pl.read_csv("out.csv")["category"]] == LABELS


@pytest.mark.parametrize("categories", [["soup|stew", "waiter"], {"food|drink": {"children": ["soup", "wine"]}}])
@pytest.mark.parametrize("multi_label", [False, True])
def test_a_name_with_the_separator_is_rejected_before_the_fit(categories, multi_label):
    with pytest.raises(SeedsortError, match=r"contains '\|'"):
        SeedClassifier(categories, embeddings="corpus", multi_label=multi_label).fit(TEXTS)


def test_missing_value_codes_get_no_category(run):
    codes = ["-99", "-77", "-9", "-99.0", "999"] * 6
    pl.DataFrame({"id": range(42), "said": [*TEXTS, *codes]}).write_csv("in.csv")
    run("classify", "in.csv", "--categories", "soup, waiter", *CORPUS, "-o", "out.csv")
    assert pl.read_csv("out.csv", infer_schema=False)["category"].is_null().to_list() == [False] * 12 + [True] * 30


def test_evaluate_reads_label_lists(run):
    predicted = ["|".join(names) for names in LABELS]
    pl.DataFrame({"text": TEXTS, "label": list(map(json.dumps, LABELS)), "category": predicted}).write_csv("in.csv")
    assert json.loads(run("evaluate", "in.csv", "--label", "label", "--json").stdout)["micro_f1"] == 1
