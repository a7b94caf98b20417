"""The groups that a column's values make: names, bands of numbers, or periods."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np
import polars as pl

from seedsort.reporting import bands, dates, periods
from seedsort.reporting.dates import DateOrder, Period
from seedsort.reporting.named_periods import is_time_column, parse_periods, sort_weekdays
from seedsort.reporting.numbers import NumberReader
from seedsort.seeds import name_key, unify

BLANK = "(blank)"
NO_DATE = "(no date)"
_MOSTLY = 0.8  # of the filled rows, for a column to be one of dates or of numbers
_FEW_OTHERS = 3  # names, such as "n/a", that any number of rows may hold among numbers


@dataclass(frozen=True)
class Grouping:
    names: list[str]
    index: dict[str | None, int]
    """Each value's place in `names`."""
    period: str | None = None
    starts: list[date] = field(default_factory=list)
    """The first day of each period. The groups after them have none."""
    cautions: dict[int, str] = field(default_factory=dict)
    """The periods whose dates make them unfit for a trend."""
    band_count: int = 0
    """The number of leading groups that are numeric bands."""
    has_years: bool = True
    """False for periods such as `January`, whose order is assumed."""
    is_unparsed_time: bool = False
    """True if the column seems to hold times, but its values are not recognised as periods."""


def find_groups(
    rows: Mapping[str | None, int],
    period: Period | None = None,
    order: DateOrder | None = None,
    column: str = "",
    *,
    must_be_dates: bool = False,
    read_number: NumberReader | None = None,
) -> Grouping:
    """Group values, given the number of rows that hold each. None stands for a blank cell."""
    filled = {value: count for value, count in rows.items() if value is not None}
    dated = sum(count for value, count in filled.items() if dates.looks_like_date(value))
    mostly_dates = dated >= _MOSTLY * sum(filled.values()) and (order or not dates.are_versions(column, filled))
    if dated and (must_be_dates or mostly_dates):
        return _by_period(rows, dates.read_dates(sorted(filled), order), period)
    read_number = read_number or NumberReader()
    banded, named = _by_band(rows, filled, read_number), _group_by_named_period(rows, filled, column, read_number)
    if named and not (banded and named.period == "year"):
        return named
    if banded:
        return banded
    by_name = _by_name(rows, filled, read_number)
    is_unparsed_time = is_time_column(column, filled) and not sort_weekdays(list(filled))
    return replace(by_name, is_unparsed_time=is_unparsed_time)


def _by_period(rows: Mapping[str | None, int], days: dict[str, date], period: Period | None) -> Grouping:
    rows_by_day = Counter[date]()
    for value, day in days.items():
        rows_by_day[day] += rows[value]
    usual = periods.usual_days(rows_by_day)
    unit = period or periods.choose_period({day: rows_by_day[day] for day in usual})
    starts = sorted({dates.period_start(day, unit) for day in days.values()})
    place = {start: index for index, start in enumerate(starts)}
    index = {value: place[dates.period_start(days[value], unit)] if value in days else len(starts) for value in rows}
    names = [dates.period_name(start, unit) for start in starts]

    first, last = (place[dates.period_start(day, unit)] for day in (usual[0], usual[-1]))
    cautions = {k: periods.STRAY for k in place.values() if not first <= k <= last}
    if periods.is_unfinished(usual, unit):
        cautions[last] = periods.UNFINISHED
    return Grouping(names + [NO_DATE] * (len(days) < len(rows)), index, unit, starts, cautions)


def _group_by_named_period(
    rows: Mapping[str | None, int], filled: dict[str, int], column: str, read_number: NumberReader
) -> Grouping | None:
    """Return None unless most rows have a period label. Each period takes its most frequent label as its name."""
    parsed = parse_periods(filled, column)
    rows_by_start, names = Counter[date](), dict[date, str]()
    for label in sorted(parsed.starts, key=lambda label: (-filled[label], label)):
        rows_by_start[parsed.starts[label]] += filled[label]
        names.setdefault(parsed.starts[label], label)
    if not names or rows_by_start.total() < _MOSTLY * sum(filled.values()):
        return None
    starts = sorted(names)
    indices = {start: index for index, start in enumerate(starts)}
    is_short_unit = parsed.unit in ("week", "month", "quarter")
    usual = set(periods.usual_days(rows_by_start) if parsed.has_years and is_short_unit else starts)
    grouping = _append_other_values(
        [names[start] for start in starts],
        {label: indices[start] for label, start in parsed.starts.items()},
        rows,
        read_number,
    )
    cautions = {index: periods.STRAY for start, index in indices.items() if start not in usual}
    return replace(grouping, period=parsed.unit, starts=starts, cautions=cautions, has_years=parsed.has_years)


def _append_other_values(
    names: list[str], indices: dict[str, int], rows: Mapping[str | None, int], read_number: NumberReader
) -> Grouping:
    """Return the groups `names`, followed by a group for each value of `rows` that is not in `indices`."""
    others = {value: count for value, count in rows.items() if value not in indices}
    rest = _by_name(others, {value: count for value, count in others.items() if value is not None}, read_number)
    return Grouping(
        [*names, *rest.names],
        {value: indices[value] if value in indices else len(names) + rest.index[value] for value in rows},
    )


def _numbers(values: list[str], read_number: NumberReader) -> dict[str, float]:
    """A value with a leading zero, such as a postcode, is a name."""
    read = zip(values, read_number(pl.Series(values, dtype=pl.String)), strict=True)
    return {value: number for value, number in read if number is not None and not re.match(r"0\d", value)}


def _by_band(rows: Mapping[str | None, int], filled: dict[str, int], read_number: NumberReader) -> Grouping | None:
    numbers = _numbers(list(filled), read_number)
    counts = np.array([filled[value] for value in numbers], np.float64)
    others = {value: count for value, count in filled.items() if value not in numbers}
    if len(set(numbers.values())) <= bands.MOST_UNBANDED:
        return None
    if len(others) > _FEW_OTHERS and counts.sum() < _MOSTLY * sum(filled.values()):
        return None
    edges = bands.band_edges(np.array(list(numbers.values())), counts)
    titles = bands.band_names(edges, whole=all(number.is_integer() for number in [*numbers.values(), *edges]))
    band = {value: bisect_right(edges, number) for value, number in numbers.items()}
    place = {used: index for index, used in enumerate(sorted(set(band.values())))}
    indices = {value: place[used] for value, used in band.items()}
    return replace(
        _append_other_values([titles[used] for used in place], indices, rows, read_number), band_count=len(place)
    )


def _by_name(rows: Mapping[str | None, int], filled: dict[str, int], read_number: NumberReader) -> Grouping:
    commonest = sorted(filled, key=lambda value: (-filled[value], value))
    name = unify(commonest, key=lambda value: name_key(value).replace(" ", "").removesuffix("."))
    sizes = Counter[str]()
    for value in commonest:
        sizes[name[value]] += filled[value]
    names = _in_own_order([group for group, _ in sizes.most_common()], read_number)
    if None in rows and BLANK not in names:
        names.append(BLANK)
    place = {group: index for index, group in enumerate(names)}
    return Grouping(names, {value: place[BLANK if value is None else name[value]] for value in rows})


def _in_own_order(names: list[str], read_number: NumberReader) -> list[str]:
    """Ratings, age bands, versions and weekdays have an order of their own. Other names keep theirs."""
    numbers = _numbers(names, read_number)
    counted = [name for name in names if name in numbers or name[0].isdecimal()]
    if len(counted) <= len(names) / 2:
        return sort_weekdays(names) or names
    if len(numbers) == len(counted):
        counted.sort(key=numbers.__getitem__)
    else:
        counted.sort(key=lambda name: [int(digits) for digits in re.findall(r"\d{1,18}", name)])
    return list(dict.fromkeys([*counted, *names]))
