"""The file under review, held in memory. A text's id comes from its words, so it never means another text."""

from collections.abc import Iterable
from functools import cached_property
from hashlib import blake2b
from pathlib import Path

import polars as pl

from seedsort.classifier.config import DEFAULTS
from seedsort.commands.corrections import text_keys
from seedsort.commands.text_file import TextFile
from seedsort.errors import SeedsortError
from seedsort.io import as_text
from seedsort.model.sample import SAMPLE_BYTES, check_has_text
from seedsort.numerics import Array
from seedsort.text import distinct_rows

MAX_ROWS = DEFAULTS.max_embedded_count  # so that every fit uses the same texts, whose vectors are cached
_ID_BYTES = 8


class Texts:
    """A `text` is a place among the distinct texts, and a `row` is a place in the file."""

    def __init__(self, rows: pl.DataFrame, columns: pl.DataFrame | None = None) -> None:
        """`rows` is a batch, and `columns` are the file's others."""
        self.rows, self.columns = rows, pl.DataFrame() if columns is None else columns
        self.row_keys = text_keys(rows["text"])
        self.first_rows: Array = distinct_rows(self.row_keys)
        check_has_text(len(self.first_rows))
        self.distinct = rows["text"].gather(self.first_rows)
        self.keys: list[str] = self.row_keys.gather(self.first_rows).to_list()
        self.ids = [blake2b(key.encode(), digest_size=_ID_BYTES).hexdigest() for key in self.keys]
        self._by_id = {name: text for text, name in enumerate(self.ids)}
        self.by_key = {key: text for text, key in enumerate(self.keys)}
        self.text_of_row: Array = self.row_keys.replace_strict(self.by_key, default=-1).to_numpy()
        """-1 where a row has no word."""

    def find(self, ids: Iterable[str]) -> list[int]:
        try:
            return [self._by_id[name] for name in dict.fromkeys(ids)]
        except KeyError:
            raise SeedsortError("That text is not in the file under review. Reload the page.") from None

    def rows_of(self, texts: list[int]) -> Array:
        """The first row of each."""
        return self.first_rows[texts]

    @cached_property
    def random_order(self) -> Array:
        """That of the ids, which has nothing to do with what the texts say and is the same in every run."""
        return pl.Series(self.ids).arg_sort().to_numpy()

    @cached_property
    def copies(self) -> dict[str, int]:
        return dict(self.row_keys.value_counts().rows())


def read_texts(file: TextFile) -> Texts:
    """Stops reading as soon as the file proves too large."""
    batches, columns, rows, size = [], [], 0, 0
    for part in file.table.batches():
        batches.append(batch := file.batch_of(part))
        columns.append(pl.DataFrame({column.name: as_text(column) for column in part if column.name not in file.texts}))
        rows, size = rows + len(batch), size + int(batch["text"].str.len_bytes().sum())
        if rows > MAX_ROWS or size > SAMPLE_BYTES:
            raise SeedsortError(
                f"{file.table.name} is past review's limit of {MAX_ROWS:,} rows or {SAMPLE_BYTES >> 20} MB of text. "
                "Review a random part of it, then give the seeds and corrections to `seedsort classify` on the whole."
            )
    check_has_text(rows)
    return Texts(pl.concat(batches), pl.concat(columns))


def stamps(paths: Iterable[Path]) -> list[tuple[int, int] | None]:
    """These change whenever one of the files does."""
    return [(path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None for path in paths]
