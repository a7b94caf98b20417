"""The running sums for each value of one `--by` column."""

import polars as pl

from seedsort.errors import SeedsortError
from seedsort.reporting.bands import rounded_down
from seedsort.reporting.dates import without_times
from seedsort.reporting.numbers import NumberReader

SUMS = ["rows", "weight", "squares"]
ROW_SUMS = [
    pl.len().cast(pl.Float64).alias("rows"),
    pl.col("weight").sum(),
    (pl.col("weight") * pl.col("weight")).sum().alias("squares"),
]

_MOST_VALUES = 20_000  # Over fifty years of days.
_MOST_NUMBERS = 4000  # Beyond this they lose digits, which their bands do not need.
_ALL_DIGITS = 13


def added_up(parts: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(parts).group_by(pl.exclude(SUMS), maintain_order=True).sum()


class ColumnTally:
    """`name` is the column's in the file, and `role` its name in a batch. With no name, all rows have one value."""

    def __init__(
        self, name: str | None, role: str, read_number: NumberReader, *, numbers_are_dates: bool = False
    ) -> None:
        self.name, self.role = name, role
        self.sums = pl.DataFrame()
        """The sums for each `value`, `kind` and `name`."""
        self._numbers_are_dates = numbers_are_dates
        self.read_number = read_number
        self._digits = _ALL_DIGITS

    def values(self, batch: pl.DataFrame) -> pl.Series:
        cells = batch[self.role]
        distinct = cells.unique().drop_nulls()
        days = without_times(distinct, numbers_are_dates=self._numbers_are_dates)
        return cells if days.equals(distinct) else cells.replace(distinct, days)

    def add(self, counted: pl.DataFrame) -> None:
        new = counted.group_by(self.shortened(counted[self.role]).alias("value"), "kind", "name").agg(ROW_SUMS)
        self.sums = added_up([self.sums, new] if self.sums.height else [new])
        values = self.sums["value"].unique()
        if len(values) > _MOST_NUMBERS and self.read_number(values).count() > _MOST_NUMBERS:
            while self._digits > 1 and self.read_number(values).count() > _MOST_NUMBERS:
                self._digits -= 1
                values = self.shortened(values).unique()
            self.sums = added_up([self.sums.with_columns(self.shortened(self.sums["value"]))])
        if len(values) > _MOST_VALUES:
            raise SeedsortError(
                f"The column {self.name!r} has over {_MOST_VALUES:,} different values. "
                "Give --by a column that splits the rows into a few groups, or a column of dates or numbers."
            )

    def shortened(self, values: pl.Series) -> pl.Series:
        """The values as they stand in `sums`."""
        if self._digits == _ALL_DIGITS:
            return values
        numbers = rounded_down(self.read_number(values), self._digits)
        # With four decimals, `read_number` cannot take the point for a thousands separator.
        return (
            numbers.cast(pl.String)
            .str.replace(r"(\.\d{3})$", "${1}0")
            .zip_with(numbers.is_not_null(), values)
            .alias(values.name)
        )

    def rows(self) -> dict[str | None, int]:
        return dict(self.sums.filter(kind="all").select("value", pl.col("rows").cast(int)).sort("value").rows())
