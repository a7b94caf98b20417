"""Fields inside a column of JSON objects, named `column.field`. The objects may be typed, or be text in a CSV."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import polars as pl

from seedsort.io.cells import as_text

_SAMPLE_ROWS = 100

Keys = tuple[str, ...]


def fields_of(column: pl.Series) -> list[Keys]:
    """The keys that lead to each innermost field. There are none unless the column holds objects."""
    if isinstance(column.dtype, pl.Struct):
        return list(_paths(column.dtype.to_schema()))
    if column.dtype != pl.String:
        return []
    with suppress(ValueError, RecursionError):
        objects = map(json.loads, column.drop_nulls().head(_SAMPLE_ROWS))
        return list(dict.fromkeys(keys for one in objects for keys in _paths(one) if keys))
    return []


def _paths(value: Any) -> Iterator[Keys]:
    if isinstance(value, pl.Struct):
        value = value.to_schema()
    if isinstance(value, dict):
        yield from ((key, *rest) for key, inner in value.items() for rest in _paths(inner))
    else:
        yield ()


def field_values(column: pl.Series, keys: Keys) -> pl.Series:
    if not isinstance(column.dtype, pl.Struct):
        path = "".join(f"[{json.dumps(key, ensure_ascii=False)}]" for key in keys)
        return as_text(column).str.json_path_match(f"${path}") if keys else column
    return field_values(column.struct.unnest()[keys[0]], keys[1:])
