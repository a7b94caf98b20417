"""Keep the networks' answers between runs, in SQLite, which lets processes share a file and survives a kill."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from hashlib import blake2b
from os import PathLike
from pathlib import Path

import numpy as np

from seedsort.errors import SeedsortError
from seedsort.numerics import Array

FILE_NAME = "answers.sqlite"
_KEYS_PER_QUERY = 900
_SECONDS_TO_WAIT = 120  # for another process's write
_KEPT_SHARE = 0.8


@dataclass
class DiskCache:
    folder: Path | None = None
    """None keeps nothing."""
    most_bytes: int = 2 << 30

    def keep_in(self, folder: str | PathLike[str] | None) -> None:
        """It fails now, before any long work, if the folder cannot be used."""
        self.folder = None if folder is None else Path(folder)
        if self.folder is not None:
            with self._opened():
                pass

    def answers[Item](self, name: str, run: Callable[[list[Item]], Array], items: list[Item], probe: Item) -> Array:
        """`run(items)`, with a float32 row for each item.

        The answer to `probe` is part of each key, so a changed model, library or processor never gets old answers.
        """
        if self.folder is None or not items:
            return run(items)
        probed = run([probe])[0]
        model = blake2b(name.encode() + probed.tobytes()).digest()
        keys = [blake2b(json.dumps(item).encode(), digest_size=16, key=model).digest() for item in items]
        found = self._read(keys)
        if new := {key: item for key, item in zip(keys, items, strict=True) if key not in found}:
            fresh = {key: row.tobytes() for key, row in zip(new, run(list(new.values())), strict=True)}
            self._write(fresh)
            found |= fresh
        return np.frombuffer(bytearray().join(map(found.__getitem__, keys)), np.float32).reshape(-1, *probed.shape)

    def indexes(self, source: Array, recipe: str, find: Callable[[], Array]) -> Array:
        """`find()`, which gives whole numbers that depend on `source` and the recipe alone. They come back flat."""
        if self.folder is None:
            return find().ravel()
        digest = blake2b(f"{recipe} {source.shape}".encode(), digest_size=16)
        digest.update(source.tobytes())
        if (found := self._read([key := digest.digest()]).get(key)) is None:
            self._write({key: (found := find().astype("<i4").tobytes())})
        return np.frombuffer(found, "<i4").astype(np.intp)

    def _read(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        with self._opened() as database:
            for start in range(0, len(keys), _KEYS_PER_QUERY):
                some = keys[start : start + _KEYS_PER_QUERY]
                query = f"SELECT key, answer FROM answers WHERE key IN ({','.join('?' * len(some))})"
                found.update(database.execute(query, some))
        return found

    def _write(self, answers: dict[bytes, bytes]) -> None:
        """Past the size limit, the oldest answers go."""
        with self._opened() as database:
            database.executemany("INSERT OR IGNORE INTO answers VALUES (?, ?)", answers.items())
            size = "SELECT (page_count - freelist_count) * page_size "
            size += "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
            while (used := database.execute(size).fetchone()[0]) > self.most_bytes and database.execute(
                "DELETE FROM answers WHERE rowid <= (SELECT min(rowid) + ? * (max(rowid) - min(rowid)) FROM answers)",
                [1 - _KEPT_SHARE * self.most_bytes / used],
            ).rowcount:
                pass

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        assert self.folder is not None
        file = self.folder / FILE_NAME
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            if not file.exists():  # closing a second handle would drop another thread's lock
                file.touch(0o600)
            with closing(sqlite3.connect(file, timeout=_SECONDS_TO_WAIT)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS answers (key BLOB UNIQUE, answer BLOB)")
                yield database
        except (OSError, sqlite3.Error) as error:
            raise SeedsortError(
                f"The cache in {self.folder} cannot be used: {error}. Name another folder, or delete {file}."
            ) from None
