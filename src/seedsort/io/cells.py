"""Typed values as text, for the classifier and for formats that lack their type."""

import json
import unicodedata
from contextlib import suppress

import polars as pl


def as_text(column: pl.Series) -> pl.Series:
    """Any column as String. NaN becomes null, 3.0 becomes "3", and nested values become JSON."""
    dtype = column.dtype
    if dtype == pl.String:
        return column
    if isinstance(dtype, pl.BaseExtension):
        return as_text(column.ext.storage())
    if dtype.is_float():
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if dtype == pl.Datetime or dtype == pl.Time:
        day = "%Y-%m-%d " if dtype == pl.Datetime else ""
        zone = "%:z" if getattr(dtype, "time_zone", None) else ""
        return column.dt.to_string(f"{day}%H:%M:%S%.f{zone}")
    if dtype == pl.Duration:
        return column.dt.to_string("iso")
    if dtype.is_nested() or dtype in (pl.Object, pl.Binary):
        return string_column([_value_as_text(value) for value in column.to_list()], column.name)
    return column.cast(pl.String)


def string_column(texts: list[str | None], name: str = "") -> pl.Series:
    """Half of an emoji, which a Python string can hold and UTF-8 cannot, becomes `?`."""
    try:
        return pl.Series(name, texts, pl.String)
    except UnicodeEncodeError:
        return pl.Series(name, [text and text.encode(errors="replace").decode() for text in texts], pl.String)


def _value_as_text(value: object) -> str | None:
    if value is None or (isinstance(value, float) and value != value):
        return None
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=_value_as_text)
    return str(value)


def folded(name: str) -> str:
    """The key under which names are the same, whatever their case, spacing and Unicode form."""
    name = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return " ".join(name.replace("i\u0307", "i").split())  # İ folds to an i with a second dot


def common_type(first: pl.DataType, second: pl.DataType) -> pl.DataType:
    """The type of a column that holds values of both: text, unless they are of one kind."""
    if first == second or second == pl.Null:
        return first
    if first == pl.Null:
        return second
    if (first.is_numeric() and second.is_numeric()) or first.base_type() == second.base_type():
        with suppress(pl.exceptions.PolarsError):
            empty = [pl.DataFrame(schema={"cell": dtype}) for dtype in (first, second)]
            return pl.concat(empty, how="vertical_relaxed").dtypes[0]
    return pl.String()
