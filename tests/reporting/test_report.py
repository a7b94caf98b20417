import json
from datetime import datetime
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from click.testing import CliRunner

from seedsort.cli.report import command
from seedsort.commands.audit import audit
from seedsort.commands.report import build_report
from seedsort.errors import SeedsortError

EXAMPLE = pl.read_csv(Path(__file__).parents[2] / "examples" / "airline.csv")
# Two refunds in three are mistaken for late flights.
MISTAKEN = (pl.col("label") == "refund") & (pl.col("id") % 3 > 0)
SORTED = EXAMPLE.with_columns(
    category=pl.when(MISTAKEN).then(pl.lit("late flight")).otherwise("label"),
    confidence=pl.when(MISTAKEN).then(0.3).otherwise(0.9),
)


class Model:
    def describe(self):
        return "Sorted by a stand-in."

    def telling_words(self, n=10):
        return {"Refund": ["voucher"], "food": ["meal"]}


def filled_sheet(source, n):
    sample = audit(source, n=n, text="text").sample
    return sample.with_columns(label=source["label"].gather(sample["row"] - 1))


def overall(report):
    return {share.category: share for share in report.findings.overall.shares}


def test_command_gives_plain_counts_without_an_audit(tmp_path):
    SORTED.write_csv(tmp_path / "out.csv")
    result = CliRunner().invoke(command, [str(tmp_path / "out.csv"), "--by", "Channel", "--json"])
    assert "uncorrected counts" in result.stderr
    shares = json.loads(result.stdout)["shares"]
    assert {share["group"] for share in shares} == {None, "social", "email", "chat"}
    for share in shares:
        rows = SORTED.filter(channel=share["group"]) if share["group"] else SORTED
        assert share["share"] == pytest.approx((rows["category"] == share["category"]).mean())
        assert share["low"] is share["high"] is None
    assert "uncorrected share" in CliRunner().invoke(command, [str(tmp_path / "out.csv")]).stdout


def test_an_audit_corrects_the_shares_and_measures_accuracy():
    report = build_report(SORTED, audit=filled_sheet(SORTED, 150), quotes=False)
    refund, accuracy = overall(report)["refund"], report.findings.accuracy
    assert refund.counted / SORTED.height < refund.low <= (SORTED["label"] == "refund").mean() <= refund.high
    assert accuracy.low <= (SORTED["label"] == SORTED["category"]).mean() <= accuracy.high


def test_rows_with_no_category_are_accounted_for():
    texts = ["one", "two", "zxq", None, "..."]
    source = pl.DataFrame({"text": texts, "label": [*"abb", None, None], "category": [*"ab", None, None, None]})
    for sheet, expected in [(None, [0.2, 0.2, 0.6]), (filled_sheet(source, 5), [0.2, 0.4, 0.4])]:
        report = build_report(source, text="text", audit=sheet)
        assert [overall(report)[name].share for name in ("a", "b", "")] == pytest.approx(expected)
        assert "(no category)" in report.to_html()


def test_frames_files_and_batches_give_one_report(tmp_path):
    SORTED.write_parquet(tmp_path / "out.parquet")
    sources = [SORTED, pd.DataFrame(SORTED.to_dict(as_series=False)), SORTED.iter_slices(37)]
    first, *rest = (build_report(s, text="text", by="date") for s in [tmp_path / "out.parquet", *sources])
    assert [group.name for group in first.findings.groups] == ["2025-09", "2025-10", "2025-11", "2025-12"]
    for report in rest:
        assert (report.to_dict(), report.findings.details) == (first.to_dict(), first.findings.details)


def test_dates_and_times_from_a_workbook(tmp_path):
    sent = [datetime(2025, 3, 2, 23, 59), datetime(2025, 3, 3, 0, 1), None]
    pl.DataFrame({"sent": sent, "category": [*"abb"]}).write_excel(tmp_path / "out.xlsx")
    groups = build_report(tmp_path / "out.xlsx", by="sent", quotes=False).findings.groups
    assert [group.name for group in groups] == ["2025-02-24", "2025-03-03", "(no date)"]


def test_words_and_quotes_come_from_the_texts():
    details = build_report(SORTED, text="text").findings.details
    assert "bag" in details["lost luggage"].words
    assert {quote.confidence for quote in details["late flight"].typical} == {0.9}
    assert {quote.confidence for quote in details["late flight"].doubtful} == {0.3}


def test_a_model_brings_its_words_method_and_empty_categories():
    report = build_report(SORTED, text="text", model=Model())
    assert report.findings.details["refund"].words == ["voucher"]
    assert overall(report)["food"].share == 0
    assert "Sorted by a stand-in." in report.to_html()
    with pytest.raises(SeedsortError, match="none of this file's categories"):
        build_report(SORTED, text="text", predicted="channel", model=Model())


def test_the_input_is_never_replaced(tmp_path):
    SORTED.write_excel(tmp_path / "out.xlsx")
    before = (tmp_path / "out.xlsx").read_bytes()
    with pytest.raises(SeedsortError):
        build_report(tmp_path / "out.xlsx", quotes=False).save(tmp_path / "out.xlsx")
    assert (tmp_path / "out.xlsx").read_bytes() == before


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (SORTED.clear(), {}, "no rows"),
        (iter([]), {}, "no rows"),
        (SORTED, {"by": "chanel"}, "channel"),
        (SORTED, {"period": "week"}, "--by"),
        (SORTED.with_columns(category=None), {}, "No row has a category"),
        (pl.DataFrame({"id": [f"a{k}" for k in range(30_000)], "category": "a"}), {"by": "id"}, "different values"),
        (SORTED, {"by": "channel", "period": "week"}, "column of dates"),
        (SORTED, {"weight": "channel"}, "Row 1 has .* a weight is a number"),
        (SORTED.with_columns(w=-1), {"weight": "w"}, "not negative"),
        (SORTED.with_columns(w=0), {"weight": "w"}, "blank or zero"),
    ],
)
def test_refusals(source, options, message):
    with pytest.raises(SeedsortError, match=message):
        build_report(source, quotes=False, **options)
