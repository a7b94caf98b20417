"""From a tally, and perhaps an audit, to each group's shares and the bases that they rest on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from seedsort.reporting.column_tally import SUMS, ColumnTally
from seedsort.reporting.groups import Grouping
from seedsort.reporting.intervals import Floats
from seedsort.reporting.shares import AuditCounts, audit_counts, corrected_shares, outside_each_group
from seedsort.reporting.weights import (
    ROWS,
    WEIGHT,
    Sums,
    effective_base,
    extra_variance,
    ratio,
    row_sums,
    weighted_share,
)


@dataclass(frozen=True)
class Layout:
    """The columns of every array here: the categories, then one for the rows that have none, then the nets."""

    spellings: dict[str, str]
    """The category that each spelling stands for."""
    nets: dict[str, list[str]]
    multi_label: bool

    @cached_property
    def categories(self) -> list[str]:
        return sorted(set(self.spellings.values()))

    @property
    def none(self) -> int:
        return len(self.categories)

    @cached_property
    def names(self) -> list[str]:
        return [*self.categories, "", *self.nets]

    @cached_property
    def places(self) -> dict[str | None, int]:
        place = {name: index for index, name in enumerate(self.categories)}
        return {None: self.none, **{spelling: place[name] for spelling, name in self.spellings.items()}}

    @cached_property
    def net_places(self) -> dict[str | None, int]:
        return {net: index for index, net in enumerate(self.nets, self.none + 1)}

    def children(self) -> list[tuple[int, list[int]]]:
        return [(self.net_places[net], [self.places[name] for name in under]) for net, under in self.nets.items()]

    def indicators(self, lists: pl.Series) -> NDArray[np.bool_]:
        marks = np.zeros((len(lists), len(self.names)), bool)
        for row, names in enumerate(lists.to_list()):
            marks[row, [self.places[name] for name in names or [None]]] = True
        for net, under in self.children():
            marks[:, net] = marks[:, under].any(axis=1)
        return marks


@dataclass(frozen=True)
class Estimates:
    """Groups by the columns of a `Layout`."""

    sizes: Sums  # by group alone
    counted: Sums
    audit: AuditCounts | None
    share: Floats
    limits: list[Floats]
    """Low and high, if there is an audit."""
    base: Floats
    """The unweighted, rightly sorted rows that would measure the share as well."""


def estimate(
    column: ColumnTally, grouping: Grouping, layout: Layout, audited: pl.DataFrame | None
) -> tuple[Estimates, Estimates]:
    """For each group, and for all the rows outside it."""
    groups = len(grouping.names)

    def table(kind: str, places: dict[str | None, int], width: int) -> Sums:
        lines = column.sums.filter(kind=kind)
        cells = np.array(
            [(grouping.index[value], places.get(name, width)) for value, name in lines["value", "name"].rows()]
        )
        sums = np.zeros((groups, width + 1, 3))  # The last column takes whatever has no place.
        np.add.at(sums, tuple(cells.reshape(-1, 2).T.astype(int)), lines[SUMS].to_numpy())
        return sums[:, :width]

    sizes, unreadable = (table(kind, {None: 0}, 1)[:, 0] for kind in ("all", "unreadable"))
    width = len(layout.names)
    counted = table("category", layout.places, width) + table("net", layout.net_places, width)
    to_mean_of_one = row_sums(sizes[:, ROWS].sum() / sizes[:, WEIGHT].sum())
    sums = [some * to_mean_of_one for some in (counted, sizes, unreadable)]

    audit = None
    if audited is not None:
        group = [grouping.index[value] for value in column.shortened(audited[column.role])]
        given, truly = layout.indicators(audited["categories"]), layout.indicators(audited["labels"])
        audit = audit_counts(group, groups, given, truly, row_sums(audited["weight"]) * to_mean_of_one)
    outside = [outside_each_group(some) for some in sums]
    inside_figures = _figures(layout, audit, *sums)
    outside_figures = _figures(layout, audit and audit.outside_each_group(), *outside)

    # Were the groups alike, each would have this share, and as many heavy rows in it.
    pooled = np.average(inside_figures[0], axis=0, weights=sums[1][:, WEIGHT])
    pooled_extra = extra_variance(sums[0].sum(axis=0), sums[1].sum(axis=0))

    def estimates(counted: Sums, sizes: Sums, figures: Floats) -> Estimates:
        share, low, high, variance = figures
        base = effective_base(sizes)[:, None] / np.maximum(extra_variance(counted, sizes[:, None]), pooled_extra)
        base = base / (1 + base * ratio(variance, pooled * (1 - pooled)))
        return Estimates(sizes, counted, audit, share, [low, high] if audit else [], base)

    return estimates(sums[0], sums[1], inside_figures), estimates(outside[0], outside[1], outside_figures)


def _figures(layout: Layout, audit: AuditCounts | None, counted: Sums, sizes: Sums, unreadable: Sums) -> Floats:
    """The shares, their low and high limits, and the variance that the audit leaves."""
    figures = np.zeros((4, *counted.shape[:2]))
    if audit is None:
        figures[0] = weighted_share(counted, sizes[:, None])
        return figures

    # Rows with nothing to label are sure to have no category.
    none, counts = layout.none, counted.copy()
    counts[:, none] -= unreadable
    all_have_one = not layout.multi_label and not audit.truly[:, none].any()  # as far as the audit tells
    for columns, overlap in [(slice(none + 1 - all_have_one), layout.multi_label), (slice(none + 1, None), True)]:
        found = corrected_shares(
            counts[:, columns],
            sizes - unreadable,
            audit.of_categories(columns),
            unreadable=unreadable[:, WEIGHT],
            multi_label=overlap,
        )
        figures[:, :, columns] = found.share, found.low, found.high, found.variance
    share, low, high, _ = figures
    figures[:3, :, none] = np.minimum(figures[:3, :, none] + weighted_share(unreadable, sizes), 1)

    for net, under in layout.children():  # A net is estimated on its own, but must agree with its categories.
        most = np.minimum(share[:, under].sum(axis=1), 1)
        share[:, net] = np.clip(share[:, net], share[:, under].max(axis=1), most) if layout.multi_label else most
    figures[1:3] = np.minimum(low, share), np.maximum(high, share)
    return figures
