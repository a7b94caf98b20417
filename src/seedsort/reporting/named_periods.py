"""Parse period labels such as `Sep 2025`, `2025-W01`, `202501`, `Q3` or `January`."""

import calendar
import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta

from seedsort.io.headers import name_words
from seedsort.reporting.dates import names_a_date

_MONTH_NUMBERS = {
    name.casefold(): number for names in (calendar.month_name, calendar.month_abbr) for number, name in enumerate(names)
} | {"sept": 9}
_WEEKDAY_NUMBERS = {
    name.casefold(): number for names in (calendar.day_name, calendar.day_abbr) for number, name in enumerate(names)
}
_PERIODS_PER_YEAR = {"month": 12, "quarter": 4, "half-year": 2, "week": 53, "year": 1}
_PLACEHOLDER_YEAR = 2020  # for labels without a year; it has 53 ISO weeks
_MIN_SPLIT_GAP = 3  # in periods: labels without a year wrap around New Year only across a gap this long

_SEPARATOR = r"[-/.,'’_ ]*"
_YEAR = r"(?:[fc]y ?)?(?P<year>(?:19|20)\d\d)"
_ANY_YEAR = r"(?:[fc]y ?)?(?P<year>(?:19|20)?\d\d)"
_NUMBER = r"(?P<number>\d\d?)"
_MARKED_NUMBERS = {
    "month": [r"(?P<number>[a-z]{3,9})\.?", rf"(?:m|month){_SEPARATOR}{_NUMBER}", rf"{_NUMBER}月"],
    "quarter": [rf"(?:q|qtr|quarter){_SEPARATOR}(?P<number>\d)", r"(?P<number>\d)(?:q|(?:st|nd|rd|th) quarter)"],
    "half-year": [r"h(?P<number>\d)", r"(?P<number>\d)h"],
    "week": [rf"(?:w|wk|week|cw|kw){_SEPARATOR}{_NUMBER}"],
}
_NUMERIC_PATTERNS = [rf"{_YEAR}[-/_ ]{_NUMBER}", rf"{_YEAR}\.?(?P<number>\d\d)(?:\.0)?", rf"{_NUMBER}[-/._ ]{_YEAR}"]
_TIME_HEADING = re.compile(
    r"\b(?:week|month|quarter|qtr|wk|half|year|period|wave|monat|woche|jahr|mois|semaine|mes|semana)\b"
)
_SPELLED_OUT = re.compile(r"(?i)[a-z]{2}|月")
_FULL_YEAR = re.compile(r"(?:19|20)\d\d")
_TIME_LABEL = re.compile(rf"(?<!\d){_FULL_YEAR.pattern}(?!\d)|\b(?:{'|'.join(filter(None, _MONTH_NUMBERS))})\b")


@dataclass(frozen=True)
class NamedPeriods:
    unit: str
    starts: dict[str, date]
    """The first day of each label that names a period."""
    has_years: bool
    """If False, `starts` has placeholder years and gives only the order."""


def parse_periods(labels: Collection[str], column: str) -> NamedPeriods:
    """Parse `labels` in the unit that matches most of them. The heading `column` breaks ties, as for `202501`."""
    heading = name_words(column)
    units = sorted(_PERIODS_PER_YEAR, key=lambda unit: unit not in heading.split())
    candidates = [_parse_unit(labels, unit, heading) for unit in units]
    return max(candidates, key=lambda candidate: len(candidate.starts))


def is_time_column(column: str, labels: Collection[str]) -> bool:
    """Return True if the heading or most labels refer to time, whether or not the labels can be parsed."""
    time_count = sum(bool(_TIME_LABEL.search(label.casefold())) for label in labels)
    return _is_time_heading(column) or time_count > len(labels) / 2


def _is_time_heading(column: str) -> bool:
    return names_a_date(column) or bool(_TIME_HEADING.search(name_words(column)))


def sort_weekdays(labels: list[str]) -> list[str] | None:
    """Return `labels` from Monday to Sunday, or None unless all are weekdays."""
    if all(label.casefold() in _WEEKDAY_NUMBERS for label in labels):
        return sorted(labels, key=lambda label: _WEEKDAY_NUMBERS[label.casefold()])
    return None


def _parse_unit(labels: Collection[str], unit: str, heading: str) -> NamedPeriods:
    marked = _MARKED_NUMBERS.get(unit, [])
    patterns = [rf"{number}{_SEPARATOR}{_ANY_YEAR}" for number in marked]
    patterns += [rf"{_ANY_YEAR}年?{_SEPARATOR}{number}" for number in marked]
    if unit == "year":
        patterns = [rf"{_YEAR}(?:\.0)?", r"[fc]y ?(?P<year>\d\d)"]
    elif unit in ("month", "week") or unit in heading.split():
        patterns += _NUMERIC_PATTERNS
    with_years = _match_labels(labels, unit, patterns)
    is_unit_heading = unit != "year" and heading in (unit, f"{unit} number", f"{unit} no", f"calendar {unit}")
    if not _has_plausible_years(with_years, unit):
        with_years = {}
    # `Q1` or `W2` can be a question or a ward, so it needs a heading that refers to time.
    candidates = labels if _is_time_heading(heading) else list(filter(_SPELLED_OUT.search, labels))
    without_years = _match_labels(candidates, unit, marked + [_NUMBER] * is_unit_heading)
    if len(with_years) >= len(without_years):
        return NamedPeriods(unit, with_years, has_years=True)
    return NamedPeriods(unit, _wrap_around_new_year(without_years, unit), has_years=False)


def _has_plausible_years(starts: dict[str, date], unit: str) -> bool:
    """Return False if two-digit years vary as much as the periods do: in `Jan 06`, `Jan 13` they are days."""
    short_starts = {start for label, start in starts.items() if not _FULL_YEAR.search(label)}
    year_count = len({start.year for start in short_starts})
    period_count = len({start.isocalendar().week if unit == "week" else start.month for start in short_starts})
    return unit == "year" or year_count <= 1 or year_count < period_count


def _match_labels(labels: Collection[str], unit: str, patterns: list[str]) -> dict[str, date]:
    starts: dict[str, date] = {}
    for pattern in map(re.compile, patterns):
        for label in labels:
            if (match := pattern.fullmatch(label.casefold())) and (start := _get_start(match.groupdict(), unit)):
                starts.setdefault(label, start)
    return starts


def _get_start(fields: dict[str, str], unit: str) -> date | None:
    year = int(fields.get("year", _PLACEHOLDER_YEAR))
    year += 2000 * (year < 100)
    text = fields.get("number", "1")
    number = int(text) if text.isdecimal() else _MONTH_NUMBERS.get(text, 0)
    if not 1 <= number <= _PERIODS_PER_YEAR[unit]:
        return None
    if unit == "week":
        return date.fromisocalendar(year, 1, 1) + timedelta(weeks=number - 1)
    return date(year, (number - 1) * 12 // _PERIODS_PER_YEAR[unit] + 1, 1)


def _wrap_around_new_year(starts: dict[str, date], unit: str) -> dict[str, date]:
    """Start the sequence after its longest gap, so that November and December precede January and February."""
    days, year = sorted(set(starts.values())), timedelta(weeks=53)
    gaps = [later - earlier for earlier, later in zip([days[-1] - year, *days], days, strict=False)]
    if max(gaps) < _MIN_SPLIT_GAP * timedelta(days=355) / _PERIODS_PER_YEAR[unit]:
        return starts
    first = days[gaps.index(max(gaps))]
    return {label: start + year * (start < first) for label, start in starts.items()}
