"""Round bands for a column of many different numbers."""

from itertools import pairwise
from math import ceil, floor, log10

import numpy as np
import polars as pl

from seedsort.reporting.intervals import Floats

MOST_UNBANDED = 24
_MOST_BANDS = 8
_TAIL = 0.02  # The outer bands are open, so that outliers do not stretch the others.
_ROUND = (1, 2, 5)


def band_edges(numbers: Floats, rows: Floats) -> list[float]:
    """Where each band but the first starts: at even steps, or at 1, 2, 5, 10 and so on if the numbers are skewed."""
    low, high = np.quantile(numbers, [_TAIL, 1 - _TAIL], weights=rows, method="inverted_cdf")
    if low == high:
        low, high = numbers.min(), numbers.max()
    step = _round_numbers((high - low) / (_MOST_BANDS - 1), (high - low) * 10)[0]
    even = [float(f"{step * k:.12g}") for k in range(floor(low / step) + 1, floor(high / step) + 1)]
    choices = [even]
    if low >= 0 and _fullest(even, numbers, rows) > 0.5:
        growing = _round_numbers(max(low, numbers[numbers > 0].min(), high / 1e7), high)
        choices.append(growing[:: ceil(len(growing) / _MOST_BANDS) or 1])
    edges = min(choices, key=lambda edges: _fullest(edges, numbers, rows))
    return [edge for edge in edges if edge > numbers.min()] or even


def band_names(edges: list[float], *, whole: bool) -> list[str]:
    def shown(number: float) -> str:
        return f"{number:,.12g}" if abs(number) >= 10_000 else f"{number:.12g}"

    def between(start: float, end: float) -> str:
        if not whole:
            return f"{shown(start)} to under {shown(end)}"
        return shown(start) if end - start == 1 else f"{shown(start)}{' to ' if start < 0 else '–'}{shown(end - 1)}"

    return [f"under {shown(edges[0])}", *(between(*pair) for pair in pairwise(edges)), f"{shown(edges[-1])} or more"]


def rounded_down(numbers: pl.Series, digits: int) -> pl.Series:
    """To significant digits. No number crosses a band's edge, as long as that has no more digits."""
    values = numbers.to_numpy()
    unit = 10.0 ** (np.floor(np.log10(np.abs(np.where(values == 0, 1, values)))) + 1 - digits)
    return pl.Series(np.floor(values / unit * (1 + 1e-14 * np.sign(values))) * unit, nan_to_null=True).round_sig_figs(
        digits
    )


def _round_numbers(low: float, high: float) -> list[float]:
    powers = range(floor(log10(low)), floor(log10(high)) + 1)
    return [number for power in powers for first in _ROUND if low <= (number := float(f"{first}e{power}")) <= high]


def _fullest(edges: list[float], numbers: Floats, rows: Floats) -> float:
    return float(np.bincount(np.searchsorted(edges, numbers, side="right"), rows).max() / rows.sum())
