"""Choose the length of a period, and find the periods that are too thin, short or far away for a trend."""

from collections import Counter
from collections.abc import Mapping
from datetime import date, timedelta
from statistics import median

import numpy as np
from numpy.typing import NDArray

from seedsort.reporting.dates import PeriodUnit, fitting_period, period_start
from seedsort.reporting.intervals import Floats
from seedsort.reporting.significance import FEWEST_PERIODS

STRAY, UNFINISHED, THIN = "stray dates", "unfinished", "thin"

_UNITS: list[PeriodUnit] = ["week", "month", "quarter", "year"]
_MIN_MEDIAN_ROWS = 10
_MAX_THIN_SHARE = 0.1  # of the rows; if thin periods hold more, they stay in the trend test
_SHORTEST_GAP = timedelta(days=185)  # between the other dates and a stray one


def choose_period(rows_by_day: Mapping[date, int]) -> PeriodUnit:
    """Choose weeks or months by the span, then lengthen the period while it is thin and enough periods remain."""

    def count_rows(unit: PeriodUnit) -> Floats:
        counts = Counter[date]()
        for day, row_count in rows_by_day.items():
            counts[period_start(day, unit)] += row_count
        return np.array(list(counts.values()), np.float64)

    unit: PeriodUnit = fitting_period(rows_by_day)
    for longer_unit in _UNITS[_UNITS.index(unit) + 1 :]:
        has_enough_periods = np.count_nonzero(~_find_thin_periods(count_rows(longer_unit))) >= FEWEST_PERIODS
        if _compute_median_base(count_rows(unit)) >= _MIN_MEDIAN_ROWS or not has_enough_periods:
            break
        unit = longer_unit
    return unit


def select_trend_periods(bases: Floats, cautions: dict[int, str]) -> tuple[list[int], dict[int, str]]:
    """Return the indices of the periods for the trend test, and `cautions` with the thin periods added.

    Flagged periods are excluded. Thin and unfinished ones are kept if too few periods would remain without them.
    """
    if not len(bases):
        return [], cautions
    is_thin = _find_thin_periods(bases)
    if bases[is_thin].sum() <= _MAX_THIN_SHARE * bases.sum():
        cautions = dict.fromkeys(np.flatnonzero(is_thin).tolist(), THIN) | cautions
    selected = [index for index in range(len(bases)) if index not in cautions]
    if len(selected) < FEWEST_PERIODS:
        selected = [index for index in range(len(bases)) if cautions.get(index) != STRAY]
    return selected, cautions


def usual_days(rows: Mapping[date, int]) -> list[date]:
    """The days in order, without those that a long gap parts from the bulk, such as a mistyped year."""
    days = sorted(rows)
    counts = np.cumsum([rows[day] for day in days])
    first, last = np.searchsorted(counts, np.array([0.1, 0.9]) * counts[-1])
    longest = max(days[last] - days[first], _SHORTEST_GAP)
    while first > 0 and days[first] - days[first - 1] <= longest:
        first -= 1
    while last + 1 < len(days) and days[last + 1] - days[last] <= longest:
        last += 1
    return days[first : last + 1]


def is_unfinished(days: list[date], period: PeriodUnit) -> bool:
    """Whether the ordered days stop well before the point at which they do in the earlier periods."""
    *earlier, last = {period_start(day, period): (day - period_start(day, period)).days + 1 for day in days}.values()
    return bool(earlier) and last < 0.8 * median(earlier)


def _find_thin_periods(bases: Floats) -> NDArray[np.bool_]:
    return bases < min(_compute_median_base(bases) / 3, 100)


def _compute_median_base(bases: Floats) -> float:
    """Return the base of the median row's period."""
    return float(np.quantile(bases, 0.5, weights=bases, method="inverted_cdf"))
