from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from seedsort.commands.report import build_report


def rows_of(*groups, by="team"):
    """From each group's name, its rows in the category `a`, and its size."""
    rows = [(name, "a" if row < hits else "b") for name, hits, size in groups for row in range(size)]
    frame = pl.DataFrame(rows, [by, "category"], orient="row")
    return frame.with_columns(text=pl.format("text {}", pl.int_range(pl.len())))


def sheet_of(source, label="category"):
    return source.with_row_index("row", 1).select("row", "text", label=label)


def figures(source, **options):
    return build_report(source, quotes=False, **options).to_dict()


def marks(source, **options):
    cells = figures(source, by="team", **options)["shares"]
    return {cell["group"]: cell["differs"] for cell in cells if cell["category"] == "a" and cell["by"] == "team"}


def test_shuffled_groups_and_dates_are_seldom_marked():
    random, rows = np.random.default_rng(0), 1200
    days = pl.date_range(date(2025, 1, 1), date(2025, 8, 31), eager=True)
    marked = 0
    for _ in range(40):
        source = pl.DataFrame(
            {
                "team": random.choice([*"vwxyz"], rows),
                "date": days.gather(random.integers(len(days), size=rows)),
                "w": random.lognormal(0, 0.7, rows),
                "category": random.choice([*"abcdef"], rows, p=[0.4, 0.3, 0.15, 0.1, 0.04, 0.01]),
            }
        )
        found = figures(source, by=["team", "date"], weight="w")
        marked += bool(found["findings"] or found["trends"] or any(cell["differs"] for cell in found["shares"]))
    assert marked <= 3


def test_ten_points_are_marked_in_large_groups_but_not_in_small():
    assert marks(rows_of(("x", 1650, 3000), ("y", 1350, 3000))) == {"x": 1, "y": -1}
    assert marks(rows_of(("x", 55, 100), ("y", 45, 100))) == {"x": 0, "y": 0}


def test_uneven_weights_weaken_a_test():
    source = rows_of(("x", 240, 400), ("y", 160, 400)).with_columns(w=1 + 99 * (pl.int_range(800) % 10 == 0))
    assert marks(source) == {"x": 1, "y": -1}
    assert marks(source, weight="w") == {"x": 0, "y": 0}


def test_a_small_base_is_flagged_and_tested():
    cells = figures(rows_of(("x", 20, 20), ("y", 50, 500), ("z", 50, 500)), by="team")["shares"]
    small = [cell for cell in cells if cell["group"] == "x"]
    assert {cell["category"]: cell["differs"] for cell in small} == {"a": 1, "b": -1}
    assert {(cell["base"], *cell["flags"], cell["tested"]) for cell in small} == {(20, "small base", True)}


@pytest.mark.parametrize(("hits", "other_hits", "size", "sign"), [(25, 0, 25, 1), (0, 6, 6, -1), (15, 10, 25, 0)])
def test_small_groups_get_an_exact_test(hits, other_hits, size, sign):
    assert marks(rows_of(("x", hits, size), ("y", other_hits, size))) == {"x": sign, "y": -sign}


def test_one_heavy_row_does_not_count_as_several_in_an_exact_test():
    source = rows_of(("x", 1, 7), ("y", 0, 60)).with_columns(w=pl.when(category="a").then(2.5).otherwise(1))
    assert marks(source, weight="w") == {"x": 0, "y": 0}


def test_untestable_groups_do_not_make_other_tests_stricter():
    singletons = [(f"single {index}", index % 2, 1) for index in range(400)]
    result = marks(rows_of(("x", 232, 400), ("y", 168, 400), *singletons))
    assert {name: sign for name, sign in result.items() if sign} == {"x": 1, "y": -1}


def test_an_audit_of_every_row_leaves_chance_unmarked():
    source = rows_of(("x", 105, 200), ("y", 95, 200))
    assert marks(source, audit=sheet_of(source)) == {"x": 0, "y": 0}


def test_an_audit_removes_a_difference_that_only_the_sorting_made():
    source = rows_of(("x", 700, 1000), ("y", 500, 1000))
    truth = rows_of(("x", 500, 1000), ("y", 500, 1000))
    assert marks(source) == {"x": 1, "y": -1}
    assert marks(source, audit=sheet_of(truth).gather_every(5)) == {"x": 0, "y": 0}


def test_five_audited_rows_headline_no_accuracy():
    source = rows_of(("x", 100, 200))
    page = build_report(source, audit=sheet_of(source).gather_every(40), quotes=False).to_html()
    assert "too few audited" in page
    assert "<dd>100.0%" not in page


def months(hits, size=500):
    """Each month's rows, spread over its first 28 days."""
    source = rows_of(*((date(2025, k, 1), some, size) for k, some in enumerate(hits, 1)), by="date")
    return source.with_columns(pl.col("date") + pl.duration(days=pl.int_range(pl.len()) % 28))


def test_a_small_category_that_rises_is_found_and_charted_first():
    others = pl.format("other {}", pl.int_range(pl.len()) % 20)
    source = months([1, 2, 4, 9, 15, 24]).with_columns(
        category=pl.when(category="a").then("category").otherwise(others)
    )
    report = build_report(source, by="date", quotes=False)
    assert [(trend["category"], trend["direction"]) for trend in report.to_dict()["trends"]] == [("a", 1)]
    assert report.to_dict()["findings"] == [
        "“a” rose over time: from 0.5% (2025-01 to 2025-03) to 3.2% (2025-04 to 2025-06)."
    ]
    assert report.to_html().split("<figcaption>")[1].startswith("<bdi>a</bdi>")


def build_thin_periods(labels, by):
    """Return 8 rows for each label. Category `a` occurs only in the last third of the labels."""
    return rows_of(*((label, 5 * (3 * index >= 2 * len(labels)), 8) for index, label in enumerate(labels)), by=by)


@pytest.mark.parametrize(
    ("period", "day_step", "expected_period"), [(None, 7, "month"), ("week", 7, "week"), (None, 31, "quarter")]
)
def test_thin_periods_are_lengthened_or_pooled(period, day_step, expected_period):
    source = build_thin_periods([date(2024, 1, 1) + timedelta(day_step * index) for index in range(12)], "date")
    [column] = build_report(source, by="date", period=period, quotes=False).findings.breakdowns
    assert column.period == expected_period
    assert {trend.category: trend.direction for trend in column.trends} == {"a": 1, "b": -1}


MONTH_STARTS = [date(2024 + index // 12, index % 12 + 1, 1) for index in range(9, 18)]
MONDAYS = [date(2024, 12, 2) + timedelta(weeks=index) for index in range(30)]


@pytest.mark.parametrize(
    ("column", "labels"),
    [
        *(
            ("x", [day.strftime(pattern) for day in MONTH_STARTS])
            for pattern in ["%B", "%b", "%Y%m", "%Y%m.0", "%YM%m", "%m.%Y", "%b %y", "%b-%y", "%Y年%m月", "%Y_%m"]
        ),
        *(
            ("x", [day.strftime(pattern) for day in MONDAYS])
            for pattern in ["%G-W%V", "%GW%V", "%G%V", "%G-%V", "Week %V %G", "wk %V", "KW %V/%G"]
        ),
        ("x", [f"{year}{month:02}" for year in (2022, 2023, 2024) for month in range(1, 13)]),
        ("x", ["Q3 FY24", "Q4 FY24", "Q1 FY25", "Q2 FY25", "Q3 FY25", "Q4 FY25"]),
        ("x", [f"H{half} {year}" for year in (2022, 2023, 2024) for half in (1, 2)]),
        ("x", [str(year) for year in range(2018, 2024)]),
        ("Week", [f"W{number:02}" for number in range(1, 13)]),
        ("Month", [str(number) for number in range(1, 13)]),
    ],
    ids=lambda value: value[0],
)
def test_named_periods_are_ordered_and_tested_for_a_trend(column, labels):
    source = build_thin_periods(labels, column).sample(fraction=1, shuffle=True, seed=0)
    [breakdown] = build_report(source, by=column, quotes=False).findings.breakdowns
    assert [group.name for group in breakdown.steady_periods] == labels
    assert {trend.category: trend.direction for trend in breakdown.trends} == {"a": 1, "b": -1}


@pytest.mark.parametrize(
    "labels",
    [
        ["Q1", "Q2", "Q3"],
        ["W101", "W102", "W103"],
        ["Jan 06", "Jan 20", "Feb 03"],
        ["1", "2", "3"],
        ["May", "Ana", "Li"],
    ],
)
def test_other_labels_are_not_periods(labels):
    [column] = build_report(build_thin_periods(labels, "x"), by="x", quotes=False).findings.breakdowns
    assert (column.period, column.trends) == (None, [])


def test_a_rare_category_gets_an_exact_trend_test():
    source = rows_of(*((f"2025-W{week:02}", int(week > 9), 1) for week in range(1, 19)))
    assert {trend["category"]: trend["direction"] for trend in figures(source, by="team")["trends"]} == {
        "a": 1,
        "b": -1,
    }


@pytest.mark.parametrize(
    ("first", "days", "rows", "flag"),
    [
        (date(2025, 5, 1), 3, 300, "unfinished"),
        (date(2025, 5, 1), 28, 28, "thin"),
        (date(1970, 1, 1), 1, 1, "stray dates"),
    ],
)
def test_a_period_that_would_mislead_is_left_out_of_trends(first, days, rows, flag):
    extra = pl.DataFrame({"date": [first + timedelta(row % days) for row in range(rows)], "category": "a", "text": "x"})
    found = build_report(pl.concat([months([100] * 4), extra]), by="date", quotes=False).findings
    [column] = found.breakdowns
    assert [group.caution for group in column.groups if group.caution] == [flag]
    assert [group.name for group in column.steady_periods] == ["2025-01", "2025-02", "2025-03", "2025-04"]
    assert not column.trends
