"""The report's opening sentences claim only what was tested, and no list is truncated silently."""

from html import unescape
from pathlib import Path

import openpyxl
import polars as pl
import pytest

from seedsort import build_report

NO_DIFFERENCE = "No difference between the groups"


def build_rows(counts, by="team"):
    """`counts` maps each group to the row count of each category."""
    rows = [(group, name) for group, row in counts.items() for name, count in row.items() for _ in range(count)]
    frame = pl.DataFrame(rows, [by, "category"], orient="row")
    return frame.with_columns(text=pl.format("text {}", pl.int_range(pl.len())))


@pytest.fixture
def render_all(run):
    """Return the text of the terminal output, the page and the workbook."""

    def render(rows, *options):
        rows.write_csv("in.csv")
        arguments = ["report", "in.csv", "--by", rows.columns[0], "--no-quotes", *options]
        run(*arguments, "-o", "out.html")
        run(*arguments, "-o", "out.xlsx")
        about = " ".join(str(detail) for _, detail in openpyxl.load_workbook("out.xlsx")["About"].values)
        return run(*arguments).stdout, unescape(Path("out.html").read_text("utf-8")), about

    return render


def test_no_difference_is_claimed_after_a_test(render_all):
    for output in render_all(build_rows({"x": {"a": 11, "b": 9}, "y": {"a": 9, "b": 11}})):
        assert NO_DIFFERENCE in output
        assert "Not tested" not in output


EVEN = {"a": 20, "b": 20}


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (build_rows({"x": {"a": 2}, "y": {"b": 2}}), "groups of “team”, for too few rows: “x”, “y”."),
        (build_rows({"x": EVEN, "y": EVEN, "z": {"a": 1}}), "for too few rows: “z”."),
        (build_rows({"x": EVEN}), "“team” has only one group"),
        (build_rows({"2025-W01": EVEN, "2025-W02": EVEN}), "has fewer than 3 usable periods"),
        (build_rows(dict.fromkeys(["enero", "febrero", "marzo"], EVEN), "month"), "not recognised as dates"),
        (build_rows({"Jan": EVEN, "Feb": EVEN, "Mar": EVEN | {"c": 1}}), "trend by “team”, for too few rows: “c”."),
        (build_rows({"x": EVEN | {None: 30}, "y": EVEN}), "“(no category)” is more common where team is “x”"),
    ],
)
def test_no_difference_is_not_claimed_beside_a_mark_or_an_omitted_test(render_all, rows, expected):
    for output in render_all(rows):
        assert expected in output
        assert NO_DIFFERENCE not in output


def test_a_small_audit_does_not_hide_a_difference(render_all):
    rows = build_rows({"x": {"a": 600, "b": 400}, "y": {"a": 400, "b": 600}})
    rows.with_row_index("row", 1).select("row", "text", label="category").gather_every(100).write_csv("audit.csv")
    for output in render_all(rows, "--audit", "audit.csv"):
        assert "Unconfirmed: before correction, “a” is more common where team is “x”: 60.0%, against 40.0%" in output
        assert NO_DIFFERENCE not in output


def test_trends_beyond_the_charts_and_the_first_findings_are_counted_and_named(render_all):
    names = [f"topic {letter}" for letter in "abcdefghijklmnop"]
    counts = {
        f"2025-0{month}": {name: 15 * (month if index % 2 else 5 - month) for index, name in enumerate(names)}
        for month in range(1, 5)
    }
    terminal, page, workbook = render_all(build_rows(counts))
    assert terminal.count("over time:") == page.count("over time:") == workbook.count("over time:") == 16
    assert "and 10 more</summary>" in page
    assert "and 4 more are not charted" in page
    assert page.count("(rising)") + page.count("(falling)") == 4


def test_truncated_confusions_are_counted(run):
    names = [*"abcd"]
    rows = pl.DataFrame({"label": names}).join(pl.DataFrame({"category": names}), how="cross")
    rows = pl.concat([rows] * 2).with_columns(text=pl.format("text {}", pl.int_range(32)))
    rows.write_csv("in.csv")
    rows.with_columns(category="label").write_csv("other.csv")
    assert "and 2 more" in run("evaluate", "in.csv", "--label", "label").stdout
    assert "and 2 more" in run("evaluate", "in.csv", "other.csv").stdout
    sheet = rows.with_row_index("row", 1).select("row", "text", "label")
    assert "and 7 more" in build_report(rows, audit=sheet, quotes=False).to_html()
