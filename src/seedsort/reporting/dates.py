"""Dates as people save them, and the period that each falls in."""

import re
from collections.abc import Collection, Iterable
from datetime import date, datetime, timedelta
from typing import Literal

import polars as pl

from seedsort.errors import SeedsortError
from seedsort.io.headers import name_words

Period = Literal["week", "month"]
PeriodUnit = Period | Literal["quarter", "year"]
DateOrder = Literal["dmy", "mdy"]

_LONGEST_BY_WEEK = timedelta(weeks=13)
_EXCEL_DAYS_BEFORE_1970 = 25569
_DATE_COLUMN = re.compile(
    r"\b(?:(?:start|end|birth|due)?date(?:time)?|timestamp|created|updated|posted|submitted|fecha|day)\b"
    r"|datum| at$|^time$"
    r"|\b(?:start|end|create|creation|completion|submit|submission|post|publish|tweet|event|unix|epoch|review) ?time\b"
)
_AMOUNT_COLUMN = re.compile(r"\b(?:days|hours|minutes|mins|duration|since|per|count|amount|total|id)\b|\w to \w")
_VERSION_COLUMN = re.compile(r"version|\b(?:ver|build|release|firmware|sdk|os)$")
_DOTTED = re.compile(r"(?!\d\d\.\d\d\.\d\d$)\d{1,2}\.\d{1,2}\.\d\d")
_DATE_LIKE = r"\d[-/.]\w+[-/.]\d|\d{4}"
_TIME = (
    r"(?i)(T|,?\s+(at\s+)?)\d{1,2}:\d{2}(:\d{2}([.,]\d+)?)?(\s*[ap]\.?m\b\.?)?"
    r"(\s*(vorm|nachm)\.)?(\s*(Z|UTC|GMT|[A-Z]{1,3}[SDE]T|[MO]ES?Z)\b)?"
    r"(\s*[+−-](\d{4}|\d{1,2}(:\d{2})?))?(\s*\([^()]*\))?"
)
_YEAR_LAST = re.compile(r"(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4}|\d{2})")
_WEEKDAY_OR_ORDINAL = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b")
_MONTH_NAME = re.compile(
    r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def names_a_date(column: str) -> bool:
    """Whether numbers under this heading are dates. Those under `response_time` or `sales to date` are amounts."""
    words = name_words(column)
    return _DATE_COLUMN.search(words) is not None and _AMOUNT_COLUMN.search(words) is None


def are_versions(column: str, values: Collection[str]) -> bool:
    """14.2.10 could be a date, but is one only where the heading says so."""
    if names_a_date(column):
        return False
    return _VERSION_COLUMN.search(name_words(column)) is not None or any(map(_DOTTED.fullmatch, values))


def without_times(values: pl.Series, *, numbers_are_dates: bool) -> pl.Series:
    """Cut dates down to their day, so that a long file has few distinct values. Other text stays."""
    value = pl.col("value")
    day = value.str.replace(_TIME, "")
    cut = pl.when(day.str.contains(_DATE_LIKE)).then(day).otherwise(value)
    if numbers_are_dates:
        number = value.cast(pl.Float64, strict=False)
        days_since_1970 = (
            pl.when(number.is_between(20_000, 80_000))
            .then(number - _EXCEL_DAYS_BEFORE_1970)
            .when(number.is_between(3e8, 4e9))
            .then(number / 86_400)
            .when(number.is_between(3e11, 4e12))
            .then(number / 86_400_000)
        )
        cut = pl.coalesce(
            days_since_1970.floor().cast(pl.Int32).cast(pl.Date).cast(pl.String),
            cut.str.replace(r"^(\d{4})(\d{2})(\d{2})$", "${1}-${2}-${3}"),
        )
    return values.to_frame("value").select(cut.alias(values.name)).to_series()


def looks_like_date(value: str) -> bool:
    return any(_read_date(value, order) for order in ("dmy", "mdy"))


def read_dates(values: Collection[str], order: DateOrder | None = None) -> dict[str, date]:
    """The date of each value that is one. Without `order`, the values must show which comes first."""
    shown = order or _order_shown_by(values)
    dates = {value: day for value in values if (day := _read_date(value, shown))}
    if misfit := next((value for value in values if value not in dates and looks_like_date(value)), None):
        raise SeedsortError(
            f"The date {misfit!r} does not have the {'day' if shown == 'dmy' else 'month'} first. "
            + ("Check --date-order." if order else "Others do: write all the dates one way.")
        )
    return dates


def fitting_period(days: Collection[date]) -> Period:
    return "week" if max(days) - min(days) <= _LONGEST_BY_WEEK else "month"


def period_start(day: date, period: PeriodUnit) -> date:
    if period == "week":
        return day - timedelta(days=day.weekday())
    month_count = {"month": 1, "quarter": 3, "year": 12}[period]
    return date(day.year, day.month - (day.month - 1) % month_count, 1)


def period_name(start: date, period: PeriodUnit) -> str:
    """A week goes by its Monday."""
    if period == "quarter":
        return f"{start.year} Q{start.month // 3 + 1}"
    return start.isoformat()[: {"week": 10, "month": 7, "year": 4}[period]]


def _order_shown_by(values: Iterable[str]) -> DateOrder:
    ambiguous = None
    for value in values:
        day_first, month_first = _read_date(value, "dmy"), _read_date(value, "mdy")
        if day_first and month_first:
            ambiguous = ambiguous or (value if day_first != month_first else None)
        elif day_first or month_first:
            return "dmy" if day_first else "mdy"
    if ambiguous:
        raise SeedsortError(
            f"Dates such as {ambiguous!r} could have the day or the month first. "
            "Say which with --date-order dmy or --date-order mdy."
        )
    return "dmy"


def _read_date(value: str, order: str) -> date | None:
    if match := _YEAR_LAST.fullmatch(value):
        first, second, year = match.groups()
        return _date(year, second, first) if order == "dmy" else _date(year, first, second)
    words = _WEEKDAY_OR_ORDINAL.sub("", value.lower())
    month = _MONTH_NAME.search(words)
    parts = re.findall(r"[^-/.,\s年月日]+", _MONTH_NAME.sub(" ", words))
    if month and len(parts) == 2:
        year, day = parts if len(parts[0]) == 4 else parts[::-1]
        return _date(year, str(_MONTHS.index(month[1]) + 1), day)
    return _date(*parts) if not month and len(parts) == 3 and len(parts[0]) == 4 else None


def _date(year: str, month: str, day: str) -> date | None:
    try:
        return datetime.strptime(f"{year} {month} {day}", "%y %m %d" if len(year) == 2 else "%Y %m %d").date()
    except ValueError:
        return None
