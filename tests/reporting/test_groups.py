from datetime import date

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedsort.commands.report import build_report
from seedsort.errors import SeedsortError
from seedsort.reporting.dates import read_dates, without_times
from seedsort.reporting.groups import find_groups


def day_of(value, order=None):
    [cut] = without_times(pl.Series([value]), numbers_are_dates=True)
    return read_dates([cut], order).get(cut)


@pytest.mark.parametrize(
    "value",
    [
        *["2025-03-24", "2025/3/24", "20250324", "2025年3月24日", "24/03/2025", "3/24/25", "24.03.2025"],
        *["2025-03-24T23:10:00Z", "2025-03-24 23:10:00.123456+01:00", "2025-03-24 11:35:52 -0800"],
        *["3/24/2025 9:05 PM", "24.03.2025, 09:05", "24-Mar-25", "March 24th, 2025", "24 March 2025"],
        *["Mon, 24 Mar 2025 10:00:00 GMT", "Mon Mar 24 11:35:52 +0000 2025", "Mar 24, 2025 at 9:05 am EST"],
        *["45740", "45740.75", "1742810400", "1742810400000"],
    ],
)
def test_spellings_of_a_date(value):
    assert day_of(value) == date(2025, 3, 24)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.dates(date(1970, 1, 1), date(2060, 1, 1)))
def test_a_stated_order_reads_any_day_back(day):
    assert day_of(f"{day:%d/%m/%Y %H:%M}", "dmy") == day_of(f"{day:%m-%d-%y}", "mdy") == day


def test_the_order_of_day_and_month_is_never_guessed():
    with pytest.raises(SeedsortError, match="--date-order"):
        find_groups({"03/04/2025": 1, "05/05/2025": 1})
    with pytest.raises(SeedsortError, match="one way"):
        find_groups({"13/04/2025": 1, "04/13/2025": 1})
    assert find_groups({"03/04/2025": 1, "13/05/2025": 1}, "month").names == ["2025-04", "2025-05"]
    assert find_groups({"03/04/2025": 1}, "month", "mdy").names == ["2025-03"]


def test_the_span_picks_weeks_or_months():
    weeks = find_groups({"2024-12-31": 5, "2025-01-05": 5, "2025-01-06": 5, "unknown": 1, None: 9})
    assert weeks.names == ["2024-12-30", "2025-01-06", "(no date)"]
    assert list(weeks.index.values()) == [0, 0, 1, 2, 2]
    assert find_groups({"2025-06-01": 1, "2024-12-31": 1}).names == ["2024-12", "2025-06"]


def test_names_that_differ_by_case_or_spaces_are_one_group():
    groups = find_groups({"new  york": 1, "New York": 3, "Oslo": 2, None: 1})
    assert groups.names == ["New York", "Oslo", "(blank)"]
    assert groups.index["new  york"] == 0


def test_other_values_are_not_taken_for_dates():
    values = ["45740", "shift 10:00", "1.2.3", "May"]
    assert without_times(pl.Series(values), numbers_are_dates=False).to_list() == values
    assert find_groups(dict.fromkeys(values, 1)).period is None
    assert find_groups({"10": 9, "2": 1}).names == ["2", "10"]


@pytest.mark.parametrize(
    ("column", "values", "names"),
    [
        ("app", ["14.2.10", "14.2.9", "9.1.12"], ["9.1.12", "14.2.9", "14.2.10"]),
        ("response_time", ["30000", "45000", "9000"], ["9000", "30000", "45000"]),
        ("Timestamp", ["2025/03/24 9:05:11 AM GMT+1", "2025/09/02 11:15:00 PM GMT+2"], ["2025-03", "2025-09"]),
        ("wave", ["Sep 2025", "Jan 2026", "Oct 2025"], ["Sep 2025", "Oct 2025", "Jan 2026"]),
        ("wave", ["Q1 2026", "Q3 2025"], ["Q3 2025", "Q1 2026"]),
        ("day", ["Friday", "Monday", "Tuesday"], ["Monday", "Tuesday", "Friday"]),
        ("score", [str(k) for k in range(24, 0, -1)], [str(k) for k in range(1, 25)]),
        ("age", [*map(str, range(18, 60)), "n/a"], ["under 20", "20–29", "30–39", "40–49", "50 or more", "n/a"]),
    ],
)
def test_a_columns_groups_and_their_order(column, values, names):
    groups = build_report(pl.DataFrame({column: values, "category": "a"}), by=column, quotes=False).findings.groups
    assert [group.name for group in groups] == names


def test_bands_count_their_rows_exactly_among_very_many_numbers():
    amounts = np.random.default_rng(0).uniform(-40, 100, 12_000).round(5)
    source = pl.DataFrame({"amount": amounts, "category": "a"}).iter_slices(2500)
    groups = build_report(source, by="amount", quotes=False).findings.groups
    assert (groups[0].name, groups[2].name, groups[-1].name) == ("under -20", "0 to under 20", "80 or more")
    assert [group.rows for group in groups] == np.histogram(amounts, range(-40, 101, 20))[0].tolist()
