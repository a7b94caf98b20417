"""Score each clause against the names. A text mentions a category as far as its best clause does."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from seedsort.classifier.embedder import Embedder
from seedsort.classifier.judging import Premises
from seedsort.model.categories import Categories
from seedsort.numerics import Array, row_products
from seedsort.text import clean
from seedsort.text.clauses import clauses
from seedsort.text.corpus import offsets_of

_MAX_LOG_ODDS = 8.0
_TEXTS_AT_ONCE = 2_000


@dataclass(frozen=True)
class Segments:
    """Each text as a whole, followed by its clauses if it has several."""

    typed: list[str]
    read: list[str]
    """As the encoders and the judge get them."""
    offsets: Array
    """Where each text's segments start, and where the last one's end."""

    @classmethod
    def of(cls, texts: pl.DataFrame, embedder: Embedder) -> Segments:
        """`texts` has each `message` as typed, and its clean `text`."""
        typed, rows = clauses(texts["message"])
        parts = pl.DataFrame({"message": typed, "text": clean(typed), "row": rows.astype(np.int64)}).filter(
            pl.col("text") != ""
        )
        wholes = texts.select("message", "text", row=pl.int_range(pl.len(), dtype=pl.Int64))
        both = pl.concat([wholes, parts.filter(pl.len().over("row") > 1)]).sort("row", maintain_order=True)
        offsets = offsets_of(np.bincount(both["row"], minlength=len(texts)))
        return cls(both["message"].to_list(), embedder.as_read(both["text"].to_list()), offsets)

    @property
    def rows(self) -> Array:
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))

    def match_keywords(self, categories: Categories) -> Array:
        return categories.hits(categories.reader.read_clean(pl.Series(self.read)), by_rarity=False)


def find_best_segments(scores: Array, offsets: Array) -> tuple[Array, Array]:
    """Return, for each text and category, the best of its segments' `scores` and the first segment that has it."""
    best = np.maximum.reduceat(scores, offsets[:-1])
    is_best = scores >= np.repeat(best, np.diff(offsets), axis=0)
    return best, np.minimum.reduceat(np.where(is_best, np.arange(len(scores))[:, None], len(scores)), offsets[:-1])


@dataclass(frozen=True)
class ClauseScorer:
    """The defaults are part of the label model's input signals. A model stores them, for its teacher relies on them."""

    prototypes: Array
    keyword_bonus: float = 0.12
    none_level: float = 0.21
    temperature: float = 0.08
    competition: float = 0.3

    def compute_cosines(self, vectors: Array, keywords: Array) -> Array:
        """Return cosines that are centred over the names, plus a keyword bonus; -1 for `other`."""
        cosines, is_named = row_products(vectors, self.prototypes), self.prototypes.any(axis=1)
        if is_named.sum() > 2:
            cosines -= np.ascontiguousarray(cosines[:, is_named]).mean(axis=1, keepdims=True)
        return np.where(is_named, cosines + self.keyword_bonus * np.sqrt(keywords), -1).astype(np.float32)

    def compute_log_odds(self, vectors: Array, keywords: Array) -> Array:
        """A softmax with a level for "none", in which the names compete only in part: a clause may hold two."""
        logits = (self.compute_cosines(vectors, keywords) - self.none_level) / self.temperature
        odds = np.exp(logits.astype(np.float64))
        log_odds = logits - np.log1p(self.competition * (odds.sum(axis=1, keepdims=True) - odds))
        return np.asarray(log_odds.clip(-_MAX_LOG_ODDS, _MAX_LOG_ODDS), np.float32)

    def score_segments(self, segments: Segments, embedder: Embedder) -> Array:
        return self.compute_log_odds(embedder.vectors(segments.read), segments.match_keywords(embedder.categories))

    def score_texts(self, texts: pl.DataFrame, embedder: Embedder) -> tuple[Array, Premises]:
        """Return each text's best segment's log-odds for each category, and those segments as premises."""
        segment_texts: list[str] = []
        scores, indices, counts = [], [], []
        for batch in texts.iter_slices(_TEXTS_AT_ONCE):
            segments = Segments.of(batch, embedder)
            best_scores, best_indices = find_best_segments(self.score_segments(segments, embedder), segments.offsets)
            scores.append(best_scores)
            indices.append((best_indices + len(segment_texts)).astype(np.int32))
            counts.append(np.diff(segments.offsets))
            segment_texts += segments.read
        premises = Premises(segment_texts, offsets_of(np.concatenate(counts)), np.concatenate(indices))
        return np.concatenate(scores), premises

    def best_clauses(self, texts: pl.DataFrame, rows: Array, columns: Array, embedder: Embedder) -> pl.DataFrame:
        """For each pair of a row, in rising order, and a category: the `clause` as typed, and it `in_context`."""
        distinct, places = np.unique(rows, return_inverse=True)
        found = []
        for start in range(0, len(distinct), _TEXTS_AT_ONCE):
            segments = Segments.of(texts[distinct[start : start + _TEXTS_AT_ONCE]], embedder)
            scores, firsts, ends = self.score_segments(segments, embedder), segments.offsets[:-1], segments.offsets[1:]
            scores[firsts[ends - firsts > 1]] = -np.inf  # a clause says more than the whole text
            winners = find_best_segments(scores, segments.offsets)[1]
            is_here = (places >= start) & (places < start + _TEXTS_AT_ONCE)
            for row, column in zip(places[is_here] - start, columns[is_here], strict=True):
                place = winners[row, column] if self.prototypes[column].any() else firsts[row]
                found.append((segments.typed[place], _in_context(segments.typed, place, firsts[row], ends[row])))
        return pl.DataFrame(found, {"clause": pl.String, "in_context": pl.String}, orient="row")


def _in_context(typed: list[str], place: int, first: int, end: int) -> str:
    """The whole of a short text, and in a long one the clause with those on either side."""
    if place == first or end - first <= 5:
        return typed[first]
    return ", ".join(typed[max(place - 1, first + 1) : min(place + 2, end)])
