"""The tone of each category's mentions."""

from dataclasses import dataclass

import polars as pl

from seedsort.model.answers import SENTIMENTS

TONES = SENTIMENTS[::-1]  # as a chart lays them out


@dataclass(frozen=True)
class Sentiment:
    """Weighted, but not corrected by an audit, which labels no tone."""

    category: str
    mentions: int
    """Those that have a tone."""
    share: float
    """Of all rows."""
    negative: float
    """Of the mentions, as are the next two."""
    neutral: float
    positive: float

    @property
    def tones(self) -> tuple[float, float, float]:
        return self.negative, self.neutral, self.positive

    @property
    def negative_share(self) -> float:
        """Of all rows. It is high for a category that is both common and disliked."""
        return self.share * self.negative


def sentiments(sums: pl.DataFrame, spellings: dict[str, str], total_weight: float, notes: list[str]) -> list[Sentiment]:
    """From a tally's sums, with the most negative mentions first."""
    if sums.is_empty() or (toned := sums.filter(pl.col("sentiment").is_in(TONES))).is_empty():
        return []
    if without := int(sums["rows"].sum()) - int(toned["rows"].sum()):
        notes.append(f"Mentions with no sentiment, which the figures on sentiment leave out: {without:,}.")
    weight = pl.col("weight")
    rows = toned.group_by(pl.col("category").replace(spellings)).agg(
        pl.col("rows").sum().cast(int),
        weight.sum() / total_weight,
        *((weight.filter(pl.col("sentiment") == tone).sum() / weight.sum()).alias(tone) for tone in TONES),
    )
    found = [Sentiment(*row) for row in rows.rows()]
    return sorted(found, key=lambda one: (-round(one.negative_share, 12), -one.mentions, one.category))
