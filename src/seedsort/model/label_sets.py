"""Several categories in one cell: `food|service`. A blank label is unknown, and `(none)` says that none applies."""

import ast
import json
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

import polars as pl

from seedsort.errors import SeedsortError
from seedsort.seeds import name_key
from seedsort.seeds.categories import SEPARATOR as SEPARATOR

NONE = "(none)"


@lru_cache(1 << 15)  # The same cells recur in every batch.
def split_labels(cell: str | None, *, split: bool = True) -> tuple[str, ...] | None:
    """The cell's names in order, each once. None if it is blank, and empty for `(none)`.

    Without `split`, the separator is part of a name.
    """
    names: dict[str, str] = {}
    for name in _parse_label_list(cell or "") or (cell or "").split(SEPARATOR, -1 if split else 0):
        if key := name_key(name):
            names.setdefault(key, name.strip())
    return tuple(name for key, name in names.items() if key != NONE) if names else None


def _parse_label_list(cell: str) -> list[str] | None:
    """Return the names in a JSON or Python list of strings, or in Label Studio's `{"choices": [...]}`, else None."""
    if not cell.lstrip().startswith(("[", "{")):
        return None
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return _collect_names(parse(cell.strip())) or [NONE]
    return None


def _collect_names(value: object) -> list[str]:
    if isinstance(value, dict):
        return _collect_names(value.get("choices"))
    if not isinstance(value, list):
        raise TypeError
    return [name for item in value for name in ([item] if isinstance(item, str) else _collect_names(item))]


def normalize_labels(cells: pl.Series) -> pl.Series:
    """Rewrite each serialised list of names, such as `["food", "service"]`, as `food|service`."""
    serialised = cells.filter(cells.str.contains(r"^\s*[\[{]")).unique()
    joined = {cell: join_labels(names) for cell in serialised if (names := _parse_label_list(cell))}
    return cells.replace(joined) if joined else cells


def check_splittable(names: Iterable[str]) -> None:
    for name in names:
        if SEPARATOR in name or name_key(name) == NONE:
            raise SeedsortError(
                f"The category {name!r} cannot stand in a cell with others, where {SEPARATOR} divides the names "
                f"and {NONE} means that there is none. Rename it, or leave out --multi-label."
            )


def join_labels(names: Iterable[str], *, if_none: str = NONE) -> str:
    """The cell of these names. Among predictions, which are never unknown, `if_none` is blank."""
    return SEPARATOR.join(names) or if_none


def label_lists(cells: pl.Series, *, split: bool = True) -> pl.Series:
    """`split_labels` of each cell, as a column of lists."""
    distinct = cells.cast(pl.String).drop_nulls().unique()
    lists = pl.Series([split_labels(cell, split=split) for cell in distinct], dtype=pl.List(pl.String))
    return lists.gather(cells.cast(pl.String).cast(pl.Enum(distinct)).to_physical()).alias(cells.name)
