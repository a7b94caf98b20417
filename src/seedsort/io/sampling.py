"""A uniform random sample of rows that arrive in batches, in bounded memory."""

from collections.abc import Callable

import numpy as np
import polars as pl

from seedsort.io.limits import MB

LOT = "__lot"  # the column of random keys
_WAITING_ROWS = 100_000
_WAITING_BYTES = 24 * MB
_NO_ROW = pl.lit(False)


class FairSample:
    """Bottom-k sampling: each row gets a random key, and the lowest keys stay, whatever the size of the batches.

    `choose` gets rows by rising `LOT`, and returns those that stay. It must drop a row only if it drops
    those with higher keys too, `exempt` rows aside.
    """

    def __init__(
        self, choose: Callable[[pl.DataFrame], pl.DataFrame], random_state: int, exempt: pl.Expr = _NO_ROW
    ) -> None:
        self._choose, self._exempt = choose, exempt
        self._random = np.random.default_rng(random_state)
        self._parts: list[pl.DataFrame] = []
        self._new_rows = self._new_bytes = 0  # since the last choice
        self._lowest_dropped = 1.0

    def add(self, batch: pl.DataFrame) -> None:
        drawn = batch.with_columns(pl.Series(LOT, self._random.random(batch.height)))
        self._parts.append(new := _copied(drawn.filter((pl.col(LOT) < self._lowest_dropped) | self._exempt)))
        self._new_rows += new.height
        self._new_bytes += int(new.estimated_size())
        if self._new_rows > _WAITING_ROWS or self._new_bytes > _WAITING_BYTES:
            rows = self._by_key()
            self._parts = [kept := _copied(self._choose(rows))]
            self._new_rows = self._new_bytes = 0
            lost = rows.filter(~self._exempt).join(kept, LOT, "anti")[LOT]
            self._lowest_dropped = lost.to_numpy().min(initial=self._lowest_dropped)

    def rows(self) -> pl.DataFrame:
        return self._choose(self._by_key()).drop(LOT)

    def _by_key(self) -> pl.DataFrame:
        return pl.concat(self._parts).sort(LOT)


def _copied(rows: pl.DataFrame) -> pl.DataFrame:
    """Polars' strings point into their batch's buffers; a copy lets those go."""
    return rows.with_columns(pl.col(pl.String) + "")
