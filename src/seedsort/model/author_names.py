"""Authors as salted hashes, so that a model holds no name in the clear."""

from dataclasses import dataclass
from hashlib import blake2b

import numpy as np
import polars as pl

from seedsort.numerics import Array
from seedsort.text.corpus import places_in


def author_keys(authors: pl.Series, salt: int) -> Array:
    """A key for each row. Case and a leading @ do not matter, and 0 stands for no author."""
    key = salt.to_bytes(8, "little")
    names = authors.str.to_lowercase().str.strip_prefix("@")
    hashes = {
        name: int.from_bytes(blake2b(name.encode(), digest_size=7, key=key).digest(), "little") + 1
        for name in names.drop_nulls().unique()
    }
    if not hashes:
        return np.zeros(len(authors), np.int64)
    return names.replace_strict(hashes, default=0, return_dtype=pl.Int64).to_numpy()


def salt_of(texts: pl.Series) -> int:
    """Repeatable for one corpus, and different for the next."""
    return int.from_bytes(blake2b(texts.head(100).str.join().item().encode(), digest_size=7).digest(), "little")


def regular_authors(keys: Array) -> Array:
    """The sorted keys of authors with several texts. An author with one text gives no prior."""
    distinct, written = np.unique(keys[keys > 0], return_counts=True)
    regular: Array = distinct[written > 1]
    return regular


def author_numbers(batch: pl.DataFrame, known: Array, salt: int) -> Array:
    """Each row's place among the known authors, or -1."""
    if "author" not in batch.columns:
        return np.full(len(batch), -1)
    return places_in(known, author_keys(batch["author"], salt))


@dataclass(frozen=True)
class AuthorTable:
    salt: int
    keys: Array
    rows: Array
    """One for each key, then one for everybody else."""

    def look_up(self, batch: pl.DataFrame) -> Array:
        found: Array = self.rows[author_numbers(batch, self.keys, self.salt)]
        return found


def number_authors(rows: pl.DataFrame) -> tuple[int, Array, Array]:
    """For fitting: the salt, the keys of the regular authors, and each row's place among them."""
    salt = salt_of(rows["text"])
    if "author" not in rows.columns:
        return salt, np.zeros(0, np.int64), np.full(len(rows), -1)
    keys = author_keys(rows["author"], salt)
    regular = regular_authors(keys)
    return salt, regular, places_in(regular, keys)
