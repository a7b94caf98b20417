"""Reading and writing SPSS files, with their variable labels and value labels."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from seedsort.errors import SeedsortError
from seedsort.io.cells import as_text
from seedsort.io.headers import shown_name
from seedsort.io.source import FormatReader, Source

_RESERVED = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}
_NAME_BYTES = 56  # of 64, which leaves room for a number
_STRING_BYTES = 32_767
_SECONDS_PER_DAY = 86_400


def library() -> Any:
    try:
        import pyreadstat
    except ImportError:
        raise SeedsortError(
            "SPSS files need the extra `spss`. In a checkout, run `python -m uv run --extra spss seedsort ...`."
        ) from None
    return pyreadstat


def _read_file(source: Source, **options: Any) -> tuple[pl.DataFrame, Any]:
    with source.path.open("rb") as file:
        frame, metadata = library().read_sav(
            file, user_missing=True, encoding=source.given_encoding, output_format="polars", **options
        )
    return frame, metadata


class SpssReader(FormatReader):
    """A code is read as its label, and a code that is declared missing as blank."""

    def __init__(self, source: Source) -> None:
        spss = library()
        with source.reading("an SPSS file", spss.ReadstatError, spss.PyreadstatError, ValueError):
            columns, self.metadata = _read_file(source)
            self.codes = columns
            # pyreadstat wraps a duration at 24 hours, so the stored seconds are read too, and are what is written back.
            if temporal_names := [column.name for column in columns if column.dtype.is_temporal()]:
                seconds, _ = _read_file(source, usecols=temporal_names, disable_datetime_conversion=True)
                self.codes = columns.with_columns(seconds)
            self._frame = pl.DataFrame([self._decode_column(self.codes[column.name], column) for column in columns])
        self.schema = dict(self._frame.schema)
        self.estimated_rows = self._frame.height
        self.labels = {name: label for name, label in self.metadata.column_names_to_labels.items() if label}

    def _decode_column(self, codes: pl.Series, column: pl.Series) -> pl.Series:
        """Return `column`, pyreadstat's conversion of `codes`, with value labels and missing values applied."""
        for span in self.metadata.missing_ranges.get(column.name, []):
            missing = ((codes >= span["lo"]) & (codes <= span["hi"])).arg_true()
            codes, column = codes.clone().scatter(missing, None), column.clone().scatter(missing, None)
        if column.dtype == pl.Time and not codes.is_between(0, _SECONDS_PER_DAY, closed="left").all():
            column = (codes * 1_000_000).round().cast(pl.Int64).cast(pl.Duration("us"))
        if labels := self.metadata.variable_value_labels.get(column.name):
            return codes.replace_strict(labels, default=as_text(column), return_dtype=pl.String)
        if column.dtype.is_float() and ((column == column.round()) & (column.abs() < 2**53)).all():
            return column.cast(pl.Int64)
        return column

    def frames(self, columns: list[str]) -> Iterator[pl.DataFrame]:
        yield self._frame


@contextmanager
def spss_writer(path: Path, original: SpssReader | None) -> Iterator[Callable[[pl.DataFrame], None]]:
    """The columns that came from `original` keep their codes, labels, formats and missing values."""
    spss, frames = library(), list[pl.DataFrame]()
    yield frames.append
    frame, labels, details = pl.concat(frames), {}, {}
    columns = {}
    if original is not None:
        metadata, columns, labels = original.metadata, original.codes.to_dict(), dict(original.labels)
        details = {
            "file_label": metadata.file_label or "",
            "note": metadata.notes or None,
            "variable_value_labels": metadata.variable_value_labels,
            "missing_ranges": {name: list(map(_missing, spans)) for name, spans in metadata.missing_ranges.items()},
            "variable_display_width": metadata.variable_display_width,
            "variable_measure": metadata.variable_measure,
            "variable_format": metadata.original_variable_types,
        }
    for column in frame.get_columns()[len(columns) :]:
        name = _variable_name(column.name, {taken.casefold() for taken in columns})
        columns[name] = _storable(column)
        if name != column.name:
            labels[name] = shown_name(column.name)
    try:
        spss.write_sav(pl.DataFrame(columns), path, column_labels=labels, row_compress=True, **details)
    except (spss.ReadstatError, spss.PyreadstatError) as error:
        raise SeedsortError(f"The SPSS file could not be written ({error}). Write .csv or .xlsx instead.") from error


def _missing(span: dict[str, Any]) -> Any:
    return span["lo"] if span["lo"] == span["hi"] else span


def _variable_name(heading: str, taken: set[str]) -> str:
    name = re.sub(r"[^\w.]+", "_", shown_name(heading)).encode()[:_NAME_BYTES].decode(errors="ignore").strip("_.")
    if not name[:1].isalpha() or name.casefold() in _RESERVED:
        name = f"v{name}"
    numbered = (name, *(f"{name}_{number}" for number in range(2, len(taken) + 3)))
    return next(one for one in numbered if one.casefold() not in taken)


def _storable(column: pl.Series) -> pl.Series:
    """SPSS has only doubles, dates and strings."""
    dtype = column.dtype
    if dtype.is_float() or (dtype.is_integer() and (column.cast(pl.Float64).abs() < 2**53).all()):
        return column
    if dtype in (pl.Date, pl.Time) or (dtype == pl.Datetime and not getattr(dtype, "time_zone", None)):
        return column
    texts = as_text(column).fill_null("")
    if (texts.str.len_bytes() > _STRING_BYTES).any():
        raise SeedsortError(
            f"A cell of {shown_name(column.name)!r} is longer than the {_STRING_BYTES:,} bytes that SPSS holds. "
            "Write .csv or .parquet instead."
        )
    return texts
