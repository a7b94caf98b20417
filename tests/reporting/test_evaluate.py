import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from click.testing import CliRunner
from scipy.stats import chi2_contingency
from statsmodels.stats.contingency_tables import mcnemar

from seedsort.cli.evaluate import command
from seedsort.commands.evaluate import evaluate
from seedsort.errors import SeedsortError
from seedsort.reporting.columns import find_result_columns, new_column_names

SORTED = {
    "label": ["Sport ", "sport", "news", "news", " "],
    "category": ["sport", "news", "news", None, "news"],
    "confidence": [0.9, 0.6, 0.5, None, 0.7],
}


@pytest.mark.parametrize("frame", [pl.DataFrame, pd.DataFrame])
def test_blank_labels_are_left_out_and_blank_predictions_are_wrong(frame):
    result = evaluate(frame(SORTED), label="Label")
    assert (result.scores.rows, result.scores.accuracy) == (4, 0.5)
    assert result.scores.macro_f1 == pytest.approx((2 / 3 + 1 / 2) / 2)
    for phrase in ("count as wrong: 1", "is blank: 1"):
        assert phrase in " ".join(result.notes)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"category": ["a"]}, "both the prediction and the truth"),
        ({"category": [None], "seedsort_category": ["a"]}, "is empty"),
        ({"guess": ["a"]}, "--predicted"),
    ],
)
def test_refusals(columns, message):
    with pytest.raises(SeedsortError, match=message):
        evaluate(pl.DataFrame(columns), label="category")


@pytest.mark.parametrize(
    ("existing", "prefix"),
    [
        (["text"], ""),
        (["text", "Category"], "seedsort_"),
        (["confidence "], "seedsort_"),
        (["seedsort_category", "seedsort_confidence"], ""),
        (["category", "confidence", "seedsort_category"], "seedsort_seedsort_"),
    ],
)
def test_new_columns_are_found_again(existing, prefix):
    names = new_column_names(existing, ["category", "confidence", "category_2", "confidence_2"])
    columns = existing + list(names.values())
    found = find_result_columns(columns)
    assert (found.predicted, found.confidence) == (prefix + "category", prefix + "confidence")
    assert find_result_columns(columns, names["category_2"]).confidence == prefix + "confidence_2"


def test_command_prints_json_or_harmless_tables(tmp_path):
    name = "[red]a[/red]\x1b[2J\x1b]0;title\x07"
    pl.DataFrame({"label": [name, "b"], "guess": [name, name]}).write_csv(tmp_path / "out.csv")
    arguments = [str(tmp_path / "out.csv"), "--label", "label", "--predicted", "guess"]
    result = CliRunner().invoke(command, [*arguments, "--json"])
    assert json.loads(result.stdout)["accuracy"] == 0.5
    assert "never predicted: 'b'" in result.stderr
    result = CliRunner().invoke(command, [*arguments, "--quiet"])
    assert "[red]a[/red]" in result.stdout
    assert "\x1b" not in result.stdout
    assert not result.stderr


def test_accuracy_against_rows_kept_is_what_each_confidence_would_give():
    random = np.random.default_rng(0)
    confidence = random.random(500).round(3)
    category = np.where(random.random(500) < confidence, "A", "b").tolist()
    source = pl.DataFrame({"label": "a", "category": [None] * 20 + category[20:], "confidence": confidence})
    curve = evaluate(source.iter_slices(150), label="label").to_dict()["kept"]
    assert [point["kept"] for point in curve] == pytest.approx([0.96, *np.arange(9, 0, -1) / 10], abs=0.005)
    for point in curve:
        kept = source.drop_nulls("category").filter(pl.col("confidence") >= point["min_confidence"])
        assert (point["rows"], point["accuracy"]) == pytest.approx((kept.height, (kept["category"] == "A").mean()))


def sorted_as(categories, first=0):
    texts = [f"text number {first + row}" for row in range(len(categories))]
    return pl.DataFrame({"text": texts, "label": "a", "category": list(categories)})


@pytest.mark.parametrize(("fixed", "broken", "differs"), [(14, 2, 1), (9, 7, 0), (0, 0, 0), (1, 12, -1)])
def test_the_same_texts_are_compared_row_by_row_in_any_order(fixed, broken, differs):
    before = sorted_as("b" * fixed + "a" * broken + "ab" * 200)
    found = evaluate(before, sorted_as("A" * fixed + "b" * broken + "ab" * 200).reverse(), label="label")
    assert (found.paired, found.changed, found.fixed, found.broken) == (True, fixed + broken, fixed, broken)
    assert found.accuracy.p_value == pytest.approx(mcnemar([[200, broken], [fixed, 200]]).pvalue)
    assert (found.accuracy.differs, found.shares["b"].differs) == (differs, -differs)


def test_different_texts_are_compared_as_two_samples_and_need_no_labels():
    found = evaluate(sorted_as("aabc" * 100), sorted_as("abbc" * 150, first=1000))
    assert (found.paired, found.accuracy, found.changed) == (False, None, None)
    assert {name: change.differs for name, change in found.shares.items()} == {"a": -1, "b": 1, "c": 0}
    expected = chi2_contingency([[200, 200], [150, 450]], lambda_="log-likelihood").pvalue
    assert found.shares["a"].p_value == pytest.approx(expected, rel=1e-9, abs=0)


def test_command_compares_two_files(run):
    sorted_as(["a|b"] * 20 + ["b|a", None] * 10).write_csv("old.csv")
    sorted_as(["a"] * 20 + ["a|b", None] * 10 + ["c"]).write_excel("new.xlsx")
    result = run("evaluate", "old.csv", "new.xlsx", "--label", "label")
    assert "20 of 40 rows changed" in result.stdout
    assert "0.0%, then 50.0%: more than chance" in result.stdout
    assert "only one of the files: 1" in result.stderr
    found = json.loads(run("evaluate", "old.csv", "new.xlsx", "--json").stdout)
    assert found["moves"] == [{"before": "a|b", "after": "a", "rows": 20}]
    assert "--label" in run("evaluate", "old.csv", status=2).stderr
