"""A uniform, bounded sample of a stream of batches, in one pass."""

from dataclasses import dataclass

import polars as pl

from seedsort.errors import SeedsortError
from seedsort.io.limits import MAX_CATEGORIES
from seedsort.io.sampling import LOT, FairSample
from seedsort.model.inputs import Batches
from seedsort.model.label_sets import SEPARATOR
from seedsort.runtime.progress import task

SAMPLE_TEXTS = 200_000
SAMPLE_BYTES = 48 << 20
_FIRST_OF_EACH_LABEL = 50


@dataclass(frozen=True)
class Sample:
    rows: pl.DataFrame
    """In random order, so that any first part is a sample too. Labelled rows come early if they are few."""
    total: int


def draw_sample(batches: Batches, random_state: int) -> Sample:
    labelled = pl.any_horizontal(pl.lit(False), pl.col("^label$").is_not_null())  # there may be no such column
    sample, total = FairSample(_lowest, random_state, exempt=labelled), 0
    with task("Reading") as advance:
        for batch in batches():
            sample.add(batch)
            total += len(batch)
            advance(len(batch))
    if not total:
        raise SeedsortError("There are no texts to learn from. Give at least one, with a weight above 0 if it has one.")
    return Sample(sample.rows(), total)


def _lowest(rows: pl.DataFrame) -> pl.DataFrame:
    if "label" in rows.columns:
        if rows["label"].unique().str.to_lowercase().str.split(SEPARATOR).list.first().n_unique() > MAX_CATEGORIES + 1:
            raise SeedsortError(
                f"There are more than {MAX_CATEGORIES:,} different labels, which is the limit. "
                "Check that the label column holds categories, not texts or ids."
            )
        # A rare label's rows go first. Then labelled and unlabelled rows take turns.
        rank = pl.int_range(pl.len())
        labelled = pl.col("label").is_not_null()
        rare = labelled & (rank.over("label") < _FIRST_OF_EACH_LABEL)
        rows = rows.sort(~rare, rank.over(labelled), LOT)
    within = pl.col("text").str.len_bytes().fill_null(0).cast(pl.Int64).cum_sum() <= SAMPLE_BYTES
    return rows.head(SAMPLE_TEXTS).filter(within)


def check_has_text(texts: int) -> None:
    if not texts:
        raise SeedsortError("Every text is empty, or only punctuation or links. Check which column holds the texts.")
