"""Keep integers that Float64 would round, such as 19-digit ids, out of float columns."""

import polars as pl

FieldPath = tuple[str, ...]
"""A column's name, followed by the keys of nested objects."""

_MAX_EXACT_INTEGER = 2**53


def find_long_numbers(column: pl.Series, parent: FieldPath = ()) -> set[FieldPath]:
    """Return the paths in `column` that have a number beyond the exact integer range of Float64."""
    path = (*parent, column.name)
    while column.dtype == pl.List:
        column = column.explode(empty_as_null=False)
    if column.dtype == pl.Struct:
        return {inner for field in column.struct.unnest() for inner in find_long_numbers(field, path)}
    is_long = column.dtype.is_numeric() and (column.cast(pl.Float64).abs() >= _MAX_EXACT_INTEGER).any()
    return {path} if is_long else set()


def replace_lossy_floats(dtype: pl.DataType, path: FieldPath, long_paths: set[FieldPath]) -> pl.DataType:
    """Return `dtype`, the type at `path`, with String for each float type at one of `long_paths`."""
    if isinstance(dtype, pl.List):
        return pl.List(replace_lossy_floats(dtype.inner, path, long_paths))  # type: ignore[arg-type]
    if isinstance(dtype, pl.Struct):
        fields = pl.Schema(dtype.to_schema()).items()
        return pl.Struct({key: replace_lossy_floats(inner, (*path, key), long_paths) for key, inner in fields})
    return pl.String() if dtype.is_float() and path in long_paths else dtype
