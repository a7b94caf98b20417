"""The geometry of the page's charts. Positions are percentages of the drawing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil

from seedsort.reporting.findings import Breakdown, Share
from seedsort.reporting.significance import FEWEST_PERIODS, effect_size

_STEPS = (0.0025, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.25)
_MOST_STEPS = 4


@dataclass(frozen=True)
class Axis:
    step: float
    steps: int

    @classmethod
    def reaching(cls, shares: Iterable[float]) -> Axis:
        largest = min(max(shares, default=1), 1)
        step = next(step for step in _STEPS if largest <= step * _MOST_STEPS)
        return cls(step, max(ceil(largest / step), 1))

    @property
    def ticks(self) -> list[tuple[float, str]]:
        values = [self.step * index for index in range(self.steps + 1)]
        return [(self.at(value), f"{100 * value:g}%") for value in values]

    def at(self, share: float) -> float:
        return round(100 * share / (self.step * self.steps), 2)


@dataclass(frozen=True)
class LineChart:
    """One category over time, as SVG point lists."""

    title: str
    direction: int
    axis: Axis
    line: str
    band: str


def line_charts(column: Breakdown) -> list[LineChart]:
    """Return a chart for each category, on its own axis: first those with a trend, then a mark, then the largest."""
    periods = column.steady_periods
    if len(periods) < FEWEST_PERIODS:
        return []
    directions = {trend.title: trend.direction for trend in column.trends}
    series = [
        shares
        for shares in zip(*(period.cells for period in periods), strict=True)
        if shares[0].category or shares[0].title in directions
    ]

    def interest(shares: Sequence[Share]) -> tuple[bool, bool, float]:
        changed = shares[0].title in directions or any(share.differs for share in shares)
        figures = [share.share for share in shares]
        return (
            shares[0].title in directions,
            changed,
            effect_size(max(figures), min(figures)) if changed else sum(figures),
        )

    # Periods sit at their dates, so that gaps keep their length.
    days = [period.start.toordinal() for period in periods if period.start]
    across = [round(100 * (day - days[0]) / max(days[-1] - days[0], 1), 2) for day in days]

    def chart(shares: Sequence[Share]) -> LineChart:
        axis = Axis.reaching(share.high or share.share for share in shares)

        def points(values: Iterable[float | None]) -> list[str]:
            return [f"{x},{100 - axis.at(y):.2f}" for x, y in zip(across, values, strict=True) if y is not None]

        return LineChart(
            shares[0].title,
            directions.get(shares[0].title, 0),
            axis,
            " ".join(points(share.share for share in shares)),
            " ".join(points(share.high for share in shares) + points(share.low for share in shares)[::-1]),
        )

    return [chart(shares) for shares in sorted(series, key=interest, reverse=True)]
