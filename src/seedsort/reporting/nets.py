"""Nets: the parents of categories. A row is in a net if it mentions any category under it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import polars as pl

from seedsort.seeds import name_key


class Nets:
    """A model's `ancestors`, innermost first, or else the parents that a sorted file gives."""

    def __init__(self, ancestors: Mapping[str, Sequence[str]]) -> None:
        self._ancestors = {name_key(name): tuple(above) for name, above in ancestors.items()}
        self._spellings: dict[str, str] = {}
        self._together = defaultdict[str, Counter[str]](Counter)
        self._paired = Counter[tuple[str, str]]()

    def learn(self, kinds: pl.DataFrame) -> None:
        """From the `rows` with these `categories` and `parents`. A parent stands once, so not all pair off."""
        count, parent_count, place = pl.col("category").list.len(), pl.col("parent").list.len(), pl.col("place")
        is_paired = (place == pl.col("parent_place")) & (pl.col("even") | (place == 0))
        pairs = (
            kinds.select("rows", category="categories", parent="parents")
            .with_columns(
                place=pl.int_ranges(count), parent_place=pl.int_ranges(parent_count), even=count == parent_count
            )
            .explode("category", "place", empty_as_null=False)
            .explode("parent", "parent_place", empty_as_null=False)
            .drop_nulls()
            .group_by("category", "parent")
            .agg(pl.sum("rows"), paired=pl.col("rows").filter(is_paired).sum())
        )
        for category, spelling, rows, paired in pairs.sort("rows", "parent", descending=True).rows():
            parent = self._spellings.setdefault(name_key(spelling), spelling)
            self._together[name_key(category)][parent] += rows
            self._paired[name_key(category), parent] += paired

    def above(self, category: str) -> tuple[str, ...]:
        return self._ancestors.get(name_key(category), tuple(self._likeliest(category)[:1]))

    def is_unclear(self, category: str) -> bool:
        return name_key(category) not in self._ancestors and len(self._likeliest(category)) > 1

    def _likeliest(self, category: str) -> list[str]:
        """The parents that it is most often seen with, as a row corrected by hand may have kept its old one."""
        key = name_key(category)
        evidence = {parent: (rows, self._paired[key, parent]) for parent, rows in self._together[key].items()}
        return sorted(parent for parent in evidence if evidence[parent] == max(evidence.values()))

    def members(self, categories: Iterable[str]) -> dict[str, list[str]]:
        """The categories under each net. A category that is merely its own parent makes none."""
        found: dict[str, list[str]] = {}
        for category in categories:
            for net in self.above(category):
                found.setdefault(net, []).append(category)
        return {net: under for net, under in found.items() if list(map(name_key, under)) != [name_key(net)]}
