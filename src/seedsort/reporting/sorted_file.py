"""A file or frame that holds predictions, read in batches."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from os import PathLike
from pathlib import Path

import polars as pl

from seedsort.errors import SeedsortError
from seedsort.io import as_text, find_text_column
from seedsort.io.frames import Rows, open_rows
from seedsort.model.label_sets import SEPARATOR, label_lists, normalize_labels
from seedsort.reporting.columns import find_result_columns
from seedsort.reporting.separator_evidence import SeparatorEvidence
from seedsort.runtime.progress import task

_MOST_CATEGORIES = 5000
_CONFIDENCE = r"^(?:\w+_)?confidence$"  # the heading that tells the sorted sheet from a workbook's others

UNREADABLE = pl.col("category").is_null() & ~pl.col("text").str.contains(r"[\p{L}\p{N}]").fill_null(False)
"""Rows that neither the model nor a person can label. No audit draws them."""


class SortedFile:
    """With `multi_label=None`, the cells decide whether rows have several categories: see `read_with`.

    `likely_text` stands in for `text`, if the file has such a column.
    """

    def __init__(
        self,
        source: Rows,
        sheet: str | None = None,
        predicted: str | None = None,
        *,
        text: str | None = None,
        likely_text: str | None = None,
        encoding: str | None = None,
        multi_label: bool | None = None,
    ) -> None:
        self._splits = multi_label is not False
        self.multi_label = bool(multi_label)
        self._categories = set[str]()
        self._separator_evidence = SeparatorEvidence() if multi_label is None else None
        self._is_iterator = isinstance(source, Iterator)
        self._open_table = partial(open_rows, source, sheet, encoding, usual_column=_CONFIDENCE)
        self._table = self._open_table()
        self._is_frame = not isinstance(source, str | PathLike)
        self.notes: list[str] = []
        self.csv_style = self._table.csv_style
        self.paths = tuple(self._table.paths)
        self.name = Path(self._table.name).name.encode(errors="replace").decode() if self.paths else None
        if text is None and likely_text and self.has_column(likely_text):
            text = likely_text
        text = None if text is None else self.column(text)
        self.results = find_result_columns(self._table.columns, predicted, text)
        self._text = text or next(filter(self.has_column, filter(None, [self.results.text])), None)

    def column(self, name: str) -> str:
        return self._table.column(name)

    def text_column(self, exclude: Iterable[str] = ()) -> str:
        return find_text_column(self._table, self._text, exclude=(*self.results.added, *exclude))

    def has_column(self, name: str) -> bool:
        return name in self._table.columns or ("." in name and name in self._table.columns_and_fields())

    def read_with[Result](self, consume: Callable[[], Result]) -> Result:
        """Return `consume()`, which reads `batches`. Call it again without splitting if `|` is part of a name."""
        result = consume()
        if self._separator_evidence is None or (name := self._separator_evidence.find_whole_name()) is None:
            return result
        if self._is_iterator:
            raise SeedsortError(
                f"{name!r} can be one category or several, and an iterator of frames cannot be read again. "
                "Pass single_label=True or multi_label=True."
            )
        self._splits, self.multi_label, self._separator_evidence, self._categories = False, False, None, set()
        if self._is_frame:
            self._table = self._open_table()
        self.notes.append(
            f"{name!r} is read as one category, because no part of it occurs alone. --multi-label splits it."
        )
        return consume()

    def batches(self, **columns: str | None) -> Iterator[pl.DataFrame]:
        """`row` (from 1), `category`, its names as the list `categories`, `confidence`, and each keyword's column.

        `is_given` is True for a row with a category but no confidence: its label was supplied, not predicted.
        Blank cells are null, and so is a column given as None. Only `text` keeps its outer spaces.
        """
        columns |= {"category": self.results.predicted, "confidence": self.results.confidence}
        wanted = list(dict.fromkeys(name for name in columns.values() if name is not None))
        done = skipped = 0
        with task("Reading", self._table.estimated_rows or None) as advance:
            for batch, is_data in self._table.parts(wanted):
                if not is_data:
                    skipped += batch.height  # subheaders and totals have row numbers too
                    continue
                cells = {role: _cells(batch, name, trim=role != "text") for role, name in columns.items()}
                confidence = pl.col("confidence").str.replace(",", ".").cast(pl.Float64, strict=False)
                has_confidence = pl.col("confidence").str.contains(r"\d").fill_null(False)
                is_given = pl.col("category").is_not_null() & ~has_confidence & bool(self.results.confidence)
                frame = pl.DataFrame(cells).with_columns(confidence.fill_nan(None), is_given=is_given)
                if self._separator_evidence:
                    self._separator_evidence.add(frame)
                frame = frame.with_columns(categories=self.names_in(frame["category"]).fill_null([]))
                self._check_categories(frame["categories"])
                yield frame.with_row_index("row", done + skipped + 1).cast({"row": pl.Int64})
                done += batch.height
                advance(batch.height)
        if not done:
            raise SeedsortError("There are no rows. Give a file that `seedsort classify` wrote.")

    def mentions(self, batch: pl.DataFrame) -> pl.DataFrame:
        """A line for each `category` of a row, with its own `sentiment`. A row with none has one line."""
        if not self.multi_label:
            return batch.with_columns(category=pl.col("categories").list.first()).drop("categories")
        count, tones = pl.col("categories").list.len(), pl.col("sentiment").str.split(SEPARATOR)
        lines = batch.with_columns(
            category="categories",
            place=pl.int_ranges(count),
            count=count,
            sentiment=pl.when(tones.list.len() == count).then(tones),
        )
        lines = lines.drop("categories").explode("category", "place", empty_as_null=True)
        return lines.with_columns(
            pl.col("sentiment").list.get("place", null_on_oob=True).str.strip_chars(),
            # A row's confidence is that of its last category, which is the least sure.
            pl.when(pl.col("place") == pl.col("count") - 1).then("confidence"),
        )

    def names_in(self, cells: pl.Series) -> pl.Series:
        """The list of names in each cell of predictions or labels. It is null for a blank, and empty for `(none)`."""
        cells = normalize_labels(cells)
        if self._splits and cells.str.contains(SEPARATOR, literal=True).any():
            self.multi_label = True
            return label_lists(cells)
        return label_lists(cells, split=False)

    @property
    def categories(self) -> list[str]:
        """Every spelling among the predictions read so far."""
        return sorted(self._categories)

    def _check_categories(self, lists: pl.Series) -> None:
        self._categories.update(lists.explode(empty_as_null=False).unique())
        if len(self._categories) > _MOST_CATEGORIES:
            raise SeedsortError(
                f"The column {self.results.predicted!r} has over {_MOST_CATEGORIES:,} different values, "
                "so it cannot hold categories. Name the right one with --predicted."
            )


def describe_given_rows(row_count: int) -> str:
    """Return the note on rows for which `is_given` is True."""
    return (
        f"Rows with a category but no confidence: {row_count:,}. Their labels were given, not predicted, "
        "so they are left out of every accuracy figure."
    )


def _cells(batch: pl.DataFrame, name: str | None, *, trim: bool) -> pl.Series:
    if name is None:
        return pl.repeat(None, batch.height, dtype=pl.String, eager=True)
    cells = as_text(batch[name])
    return cells.str.strip_chars().replace("", None) if trim else cells
