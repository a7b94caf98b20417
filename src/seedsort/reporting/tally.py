"""One pass over a sorted file, which keeps all that a report needs in bounded memory."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import polars as pl

from seedsort.errors import SeedsortError
from seedsort.io.sampling import FairSample
from seedsort.model.label_sets import label_lists
from seedsort.reporting.column_tally import ROW_SUMS, SUMS, ColumnTally, added_up
from seedsort.reporting.nets import Nets
from seedsort.reporting.numbers import DecimalMark, NumberReader
from seedsort.reporting.quotes import truncate_texts
from seedsort.reporting.sorted_file import UNREADABLE, SortedFile

_SAMPLED_TEXTS = 20_000
_FEWEST_OF_A_CATEGORY = 50


@dataclass(frozen=True)
class Tally:
    whole: ColumnTally
    columns: list[ColumnTally]
    sentiment: pl.DataFrame
    """The sums of the mentions of each `category` with each `sentiment`."""
    known: int
    """Rows with a category but no confidence."""
    weightless: int
    """Rows that were left out, as their weight is blank or zero."""
    sample: pl.DataFrame
    drawn: pl.DataFrame
    """The rows that were asked for by number."""

    @property
    def categories(self) -> list[str]:
        """The commonest spelling first."""
        mentions = self.whole.sums.filter(kind="category").drop_nulls("name")
        return mentions.sort("rows", "name", descending=[True, False])["name"].to_list()

    @property
    def readable_rows(self) -> float:
        return self.total("all", "rows") - self.total("unreadable", "rows")

    def total(self, kind: str, column: str) -> float:
        return float(self.whole.sums.filter(kind=kind)[column].sum())


def take_tally(
    file: SortedFile,
    *,
    text: str | None,
    by: Mapping[str, bool],
    weight: str | None,
    nets: Nets,
    decimal_mark: DecimalMark | None,
    drawn_rows: list[int],
    random_state: int,
) -> Tally:
    """`by` says of each column whether its numbers are dates."""
    make_reader = partial(NumberReader, decimal_mark, prefers_comma=file.csv_style.separator == ";")
    whole = ColumnTally(None, "whole", make_reader())
    columns = [ColumnTally(name, f"by {k}", make_reader(), numbers_are_dates=by[name]) for k, name in enumerate(by)]
    sample = FairSample(_even_by_category, random_state, exempt=pl.lit(True))
    read_number, counts, drawn = make_reader(strict_column=weight), Counter[str](), []
    sentiment: list[pl.DataFrame] = []
    roles = {column.role: column.name for column in (whole, *columns)}
    results = file.results
    for batch in file.batches(text=text, weight=weight, parent=results.parent, sentiment=results.sentiment, **roles):
        weights = pl.lit(1.0) if weight is None else _weights(batch, weight, read_number)
        batch = batch.with_columns(*(column.values(batch) for column in columns), weight=weights)
        if drawn_rows:  # As Python values, which do not keep their batch alive.
            drawn += batch.filter(pl.col("row").is_in(drawn_rows)).rows()
        schema = batch.schema
        if weightless := (batch["weight"] == 0).sum():
            counts["weightless"] += int(weightless)
            batch = batch.filter(pl.col("weight") > 0)

        mentions = file.mentions(batch).cast({"category": pl.Categorical})  # Long names are slow to group by.
        if results.parent:
            batch = batch.with_columns(parents=label_lists(batch["parent"], split=file.multi_label))
            nets.learn(batch.group_by("category", "parent").agg(pl.first("categories", "parents"), rows=pl.len()))
        counted = _counted(batch, mentions, nets, [*roles, "weight"])
        for column in (whole, *columns):
            column.add(counted)
        if results.sentiment:
            tones = mentions.group_by("category", pl.col("sentiment").str.to_lowercase()).agg(ROW_SUMS)
            sentiment = [added_up([*sentiment, tones.drop_nulls("category").cast({"category": pl.String})])]
        counts["known"] += int(batch["is_given"].sum())
        if text is not None:
            start = truncate_texts(pl.col("text")).str.strip_chars().replace("", None)
            sample.add(mentions.select(start, "category", "confidence").drop_nulls(["text", "category"]))
    if whole.sums.is_empty():
        raise SeedsortError(f"Every weight in {weight!r} is blank or zero. Name another column with --weight.")
    return Tally(
        whole,
        columns,
        sentiment[0] if sentiment else pl.DataFrame(schema=["category", "sentiment", *SUMS]),
        counts["known"],
        counts["weightless"],
        pl.DataFrame() if text is None else sample.rows().cast({"category": pl.String}),
        pl.DataFrame(drawn, schema=schema, orient="row"),
    )


def _weights(batch: pl.DataFrame, column: str, read_number: NumberReader) -> pl.Series:
    weights = read_number(batch["weight"])
    wrong = batch["weight"].is_not_null() & ~weights.is_between(0, 1e100).fill_null(False)
    if wrong.any():
        row, cell = batch.filter(wrong).select("row", "weight").row(0)
        raise SeedsortError(
            f"Row {row:,} has {cell[:40]!r} in {column!r}, but a weight is a number that is not negative. "
            "Correct it, clear it to leave the row out, or name another column with --weight."
        )
    return weights.fill_null(0)


def _counted(batch: pl.DataFrame, mentions: pl.DataFrame, nets: Nets, kept: list[str]) -> pl.DataFrame:
    """A line for each thing that a row counts towards, by its `kind` and `name`."""
    no_name = pl.lit(None, pl.Categorical)
    kinds = {
        "all": batch.select(*kept, name=no_name),
        "unreadable": batch.filter(pl.col("category").is_null()).filter(UNREADABLE).select(*kept, name=no_name),
        "category": mentions.select(*kept, name="category"),
    }
    if above := [(name, net) for name in mentions["category"].unique().drop_nulls() for net in nets.above(name)]:
        pairs = pl.DataFrame(above, {"category": pl.Categorical, "name": pl.Categorical}, orient="row")
        lines = mentions.select(*kept, "row", "category").join(pairs, "category").drop("category")
        if unclear := [name for name, _ in above if nets.is_unclear(name)]:  # These rows' own cells know better.
            named = batch.filter(
                pl.col("row").is_in(mentions.filter(pl.col("category").is_in(unclear))["row"].implode())
            )
            named = named.select(*kept, "row", name="parents").explode("name", empty_as_null=False).drop_nulls("name")
            lines = pl.concat([lines, named.cast({"name": pl.Categorical})])
        kinds["net"] = lines.unique(["row", "name"]).select(*kept, "name")
    return pl.concat(lines.with_columns(kind=pl.lit(kind, pl.Categorical)) for kind, lines in kinds.items())


def _even_by_category(rows: pl.DataFrame) -> pl.DataFrame:
    each = max(_SAMPLED_TEXTS // max(rows["category"].n_unique(), 1), _FEWEST_OF_A_CATEGORY)
    return rows.filter(pl.int_range(pl.len()).over("category") < each)
