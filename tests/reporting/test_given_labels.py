"""Rows with a given label, which have a category but no confidence, count in no accuracy figure."""

import polars as pl
import pytest

from seedsort import SeedsortError, build_report, evaluate

# 40 given rows, then 60 predictions of which half are right.
ROWS = pl.DataFrame(
    {
        "text": [f"text {index}" for index in range(100)],
        "label": ["a", "b"] * 50,
        "category": ["a", "b"] * 20 + ["a"] * 60,
        "confidence": [None] * 40 + [0.9] * 30 + [0.6] * 30,
    }
)
SHEET = ROWS.with_row_index("row", 1).select("row", "text", "label")


@pytest.mark.parametrize("blank", [None, "NA", "nan"])
def test_evaluate_scores_only_predictions(blank):
    rows = ROWS.with_columns(pl.col("confidence").cast(pl.String).fill_null(pl.lit(blank, pl.String)))
    result = evaluate(rows, label="label")
    assert result.scores == evaluate(ROWS.tail(60), label="label").scores
    assert [(one.min_confidence, one.kept, one.accuracy) for one in result.kept] == [(0.6, 1, 0.5), (0.9, 0.5, 0.5)]
    assert "no confidence: 40" in " ".join(result.notes)


def test_a_given_none_label_is_not_scored(run, complaints):
    rows = (
        complaints.head(60).with_row_index().select("text", "label", known=pl.when(pl.col("index") < 30).then("label"))
    )
    no_category = pl.when(pl.int_range(pl.len()) < 5).then(pl.lit("(none)"))
    rows.with_columns(no_category.otherwise(name).alias(name) for name in ("label", "known")).write_csv("in.csv")
    options = ["--label", "known", "--multi-label", "--judge", "none"]
    categories = ", ".join(rows["label"].unique().sort())
    run("classify", "in.csv", "--text", "text", "--categories", categories, *options, "-o", "out.csv")
    assert evaluate("out.csv", label="label").scores.rows == rows.height - 30


def test_evaluate_rejects_a_file_without_predictions():
    with pytest.raises(SeedsortError, match="no prediction to score"):
        evaluate(ROWS.head(40), label="label")


@pytest.mark.parametrize("text_suffix", ["", " of another file"])
def test_given_labels_are_no_improvement_between_two_files(text_suffix):
    before = ROWS.with_columns(pl.col("text") + text_suffix, category=pl.lit("a"), confidence=0.7)
    accuracy = evaluate(before, ROWS, label="label", text="text").accuracy
    assert (accuracy.before, accuracy.after, accuracy.differs) == (0.5, 0.5, 0)


def test_an_audit_measures_only_predictions_but_corrects_all_shares():
    result = build_report(ROWS, audit=SHEET, quotes=False).to_dict()
    assert [result[key] for key in ("accuracy_low", "accuracy", "accuracy_high")] == pytest.approx([0.5] * 3)
    assert [cell["share"] for cell in result["shares"]] == pytest.approx([0.5, 0.5])


def test_an_audit_of_given_rows_measures_no_accuracy():
    report = build_report(ROWS, audit=SHEET.head(40), quotes=False)
    assert (report.to_dict()["corrected"], report.to_dict()["accuracy"]) == (True, None)
    assert "not measured" in report.to_html()
