"""The whole file's shares and each column's, with the differences and trends that pass a test."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from seedsort.reporting.findings import Breakdown, Group, Share, Trend, category_title
from seedsort.reporting.group_shares import Estimates, Layout, estimate
from seedsort.reporting.groups import Grouping
from seedsort.reporting.intervals import Floats
from seedsort.reporting.periods import select_trend_periods
from seedsort.reporting.significance import (
    FEWEST_PERIODS,
    SMALL_BASE,
    Tests,
    compare_shares,
    p_values,
    select_testable,
    significant,
    trend_score,
)
from seedsort.reporting.tally import Tally
from seedsort.reporting.weights import ROWS, WEIGHT, effective_base, weighted_share


@dataclass(frozen=True)
class _Compared:
    """One column's groups. `tests` and `directions` have a row for each group against the rest, then one for trends."""

    grouping: Grouping
    inside: Estimates
    outside: Estimates
    cautions: dict[int, str]
    steady: list[int]
    """The periods that a trend rests on."""
    tests: Tests
    directions: Floats


def break_down(
    tally: Tally, groupings: list[Grouping], layout: Layout, audited: pl.DataFrame | None
) -> tuple[Group, list[Breakdown]]:
    everyone = Grouping([""], {None: 0})
    whole = _compare(everyone, *estimate(tally.whole, everyone, layout, audited))
    columns = [
        _compare(grouping, *estimate(column, grouping, layout, audited))
        for column, grouping in zip(tally.columns, groupings, strict=True)
    ]
    # All the report's tests are one family, so that more columns do not bring more false marks.
    compared = [whole, *columns]
    p_value = np.concatenate([one.tests.p_value for one in compared])
    is_tested = select_testable(Tests(p_value, np.concatenate([one.tests.min_p_value for one in compared])))
    is_significant = significant(np.where(is_tested, p_value, np.nan))
    signs = is_significant * np.concatenate([one.directions for one in compared])
    offsets = np.cumsum([len(one.directions) for one in compared])[:-1]
    whole_results, *column_results = zip(np.split(signs, offsets), np.split(is_tested, offsets), strict=True)

    order = _largest_first(whole.inside, layout)
    return _groups(None, whole, *whole_results, layout, order)[0], [
        _build_breakdown(column.name or "", one, *results, layout, order)
        for column, one, results in zip(tally.columns, columns, column_results, strict=True)
    ]


def _build_breakdown(
    by: str, one: _Compared, signs: Floats, is_tested: NDArray[np.bool_], layout: Layout, order: list[int]
) -> Breakdown:
    def list_untested(tested: NDArray[np.bool_]) -> list[str]:
        indices = [k for k in order if is_variable[k] and not tested[k]]
        return [category_title(layout.names[k], net=k > layout.none) for k in indices]

    is_variable = _find_variable_shares(one.inside)
    no_trend_reason = None
    if one.grouping.is_unparsed_time:
        no_trend_reason = "has values that were not recognised as dates or periods"
    elif one.grouping.period and len(one.steady) < FEWEST_PERIODS:
        no_trend_reason = f"has fewer than {FEWEST_PERIODS} usable periods"
    return Breakdown(
        by,
        _groups(by, one, signs, is_tested, layout, order),
        one.grouping.period,
        [_trend(one, layout, k, int(signs[-1, k])) for k in order if signs[-1, k]],
        is_tested=bool(is_tested.any()),
        untested_categories=list_untested(is_tested[:-1].any(axis=0)) if is_tested[:-1].any() else [],
        untested_trends=list_untested(is_tested[-1]) if len(one.steady) >= FEWEST_PERIODS else [],
        no_trend_reason=no_trend_reason,
    )


def _find_variable_shares(estimates: Estimates) -> NDArray[np.bool_]:
    """Return False for each category that no row has, and so cannot differ between groups."""
    return np.asarray(estimates.share.any(axis=0))


def _compare(grouping: Grouping, inside: Estimates, outside: Estimates) -> _Compared:
    bases = effective_base(inside.sizes)
    p_value = np.full((len(bases) + 1, inside.share.shape[1]), np.nan)
    min_p_value, directions = np.zeros((2, *p_value.shape))
    if len(bases) > 1:
        is_small = np.minimum(bases, effective_base(outside.sizes)).round() < SMALL_BASE
        tests = compare_shares(inside.share, inside.base, outside.share, outside.base, exact=is_small[:, None])
        p_value[:-1], min_p_value[:-1] = tests.p_value, tests.min_p_value
        directions[:-1] = np.sign(inside.share - outside.share)

    steady, cautions = select_trend_periods(bases[: len(grouping.starts)], grouping.cautions)
    if len(steady) >= FEWEST_PERIODS:
        tests, directions[-1] = _run_trend_tests(inside, steady)
        p_value[-1], min_p_value[-1] = tests.p_value, tests.min_p_value
    p_value[:, ~_find_variable_shares(inside)] = np.nan
    return _Compared(grouping, inside, outside, cautions, steady, Tests(p_value, min_p_value), directions)


def _run_trend_tests(estimates: Estimates, periods: list[int]) -> tuple[Tests, Floats]:
    """Return each category's test and direction. A rare category gets an exact test between the two halves."""
    score = trend_score(estimates.share[periods], estimates.base[periods])
    halves, is_rare = _halves(estimates, periods), np.isnan(score)
    earlier, later = (_pooled(estimates, half) for half in halves)
    earlier_base, later_base = (_compute_pooled_base(estimates, half) for half in halves)
    exact = compare_shares(later, later_base, earlier, earlier_base, exact=is_rare)
    asymptotic = p_values(np.where(score * (later - earlier) > 0, score, 0))
    return Tests(np.where(is_rare, exact.p_value, asymptotic), exact.min_p_value), np.sign(later - earlier)


def _compute_pooled_base(estimates: Estimates, groups: list[int]) -> Floats:
    """Return the effective base of the weighted mean that `_pooled` returns."""
    weights = estimates.sizes[groups, WEIGHT, None]
    return np.asarray(weights.sum() ** 2 / (weights**2 / estimates.base[groups]).sum(axis=0))


def _halves(found: Estimates, periods: list[int]) -> tuple[list[int], list[int]]:
    """The earlier and the later periods, with about as many rows in each."""
    rows = found.sizes[periods, ROWS].cumsum()
    middle = int(np.abs(rows[:-1] - rows[-1] / 2).argmin()) + 1
    return periods[:middle], periods[middle:]


def _pooled(found: Estimates, groups: list[int]) -> Floats:
    return np.asarray(np.average(found.share[groups], axis=0, weights=found.sizes[groups, WEIGHT]))


def _trend(one: _Compared, layout: Layout, column: int, direction: int) -> Trend:
    earlier, later = _halves(one.inside, one.steady)
    names = one.grouping.names
    return Trend(
        layout.names[column],
        column > layout.none,
        direction,
        float(_pooled(one.inside, earlier)[column]),
        float(_pooled(one.inside, later)[column]),
        (names[earlier[0]], names[earlier[-1]]),
        (names[later[0]], names[later[-1]]),
    )


def _largest_first(whole: Estimates, layout: Layout) -> list[int]:
    none = layout.none
    shows_none = whole.counted[0, none].any() or (whole.audit is not None and whole.audit.truly[0, none].any())
    shown = [k for k in range(len(layout.names)) if k != none or shows_none]
    return sorted(shown, key=lambda k: (k == none, -round(whole.share[0, k], 12)))


def _groups(
    by: str | None, one: _Compared, signs: Floats, is_tested: NDArray[np.bool_], layout: Layout, order: list[int]
) -> list[Group]:
    found = one.inside
    figures = np.stack([found.share, *found.limits], axis=-1).tolist()
    uncorrected = weighted_share(found.counted, found.sizes[:, None]).tolist()
    counted, rest = found.counted[..., ROWS].astype(int).tolist(), one.outside.share.tolist()
    starts = dict(enumerate(one.grouping.starts))
    groups, trend_periods = [], set(one.steady)
    for g, name in enumerate(one.grouping.names):
        shares = [
            Share(
                layout.names[k],
                counted[g][k],
                *figures[g][k],
                uncorrected=uncorrected[g][k],
                rest=rest[g][k],
                differs=int(signs[g, k]),
                net=k > layout.none,
            )
            for k in order
        ]
        groups.append(
            Group(
                name=None if by is None else name,
                by=by,
                rows=int(found.sizes[g, ROWS]),
                effective_base=float(effective_base(found.sizes[g])),
                audited=int(found.audit.rows[g, ROWS]) if found.audit else 0,
                shares=[share for share in shares if not share.net],
                nets=[share for share in shares if share.net],
                start=starts.get(g),
                caution=one.cautions.get(g),
                is_tested=bool(is_tested[g].any()),
                is_in_trend=g in trend_periods,
            )
        )
    return groups
