"""What a category's texts are like: their telling words, and some to quote."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from seedsort.model.vocabulary import choose_vocabulary
from seedsort.reporting.masking import remove_masks
from seedsort.text import Reader, clean, distinct_rows, resolve_language
from seedsort.text.corpus import telling_words
from seedsort.text.excerpts import excerpt

_QUOTED_CHARACTERS = 280
_SAMPLED_CHARACTERS = 1000
_LAST_TOKEN = r"[\d\s\p{P}]{0,60}[!-~]{0,100}$"


@dataclass(frozen=True)
class Quote:
    text: str
    confidence: float | None


@dataclass(frozen=True)
class CategoryDetails:
    words: list[str]
    typical: list[Quote]
    doubtful: list[Quote]


def truncate_texts(texts: pl.Expr) -> pl.Expr:
    """Truncate long texts, and drop their last token: a partial identifier would not be masked."""
    truncated = texts.str.slice(0, _SAMPLED_CHARACTERS)
    is_long = texts.str.len_chars() > _SAMPLED_CHARACTERS
    return pl.when(is_long).then(truncated.str.replace(_LAST_TOKEN, "…")).otherwise(truncated)


def select_present_keywords(
    keywords: dict[str, list[str]], texts: pl.Series, count: int, language: str | None
) -> dict[str, list[str]]:
    """Return up to `count` of each category's `keywords` that occur in `texts`, as written or as a lemma."""
    cleaned = clean(remove_masks(texts))
    reader = Reader(resolve_language(language, texts))
    present = {*reader.split(cleaned).words, *cleaned.str.extract_all(r"\w+").explode(empty_as_null=False).unique()}
    return {
        name: [word for word in words if present.issuperset(word.split())][:count] for name, words in keywords.items()
    }


def words_by_category(sample: pl.DataFrame, n: int, language: str | None = None) -> dict[str, list[str]]:
    """The telling words in a frame of `text` and `category`."""
    if sample.is_empty():
        return {}
    cleaned = clean(remove_masks(sample["text"]))
    corpus = Reader(resolve_language(language, sample["text"])).read_clean(cleaned)
    corpus = corpus.in_vocabulary(choose_vocabulary(corpus.take(distinct_rows(cleaned)), (), len(corpus.words)))
    uses = corpus.counts() > 0  # Once a text, so that one long text cannot take over.
    names, category = np.unique(sample["category"].to_numpy(), return_inverse=True)
    counts = np.stack([np.asarray(uses[category == k].sum(axis=0)).ravel() for k in range(len(names))])
    counts[counts < 2] = 0
    return dict(zip(names.tolist(), telling_words(counts, corpus.words, n), strict=True))


def category_details(texts: pl.DataFrame, words: list[str], quotes: int) -> CategoryDetails:
    """Quote the surest and the least sure of one category's `text`, by `confidence`."""
    ranked = (
        texts.with_columns(pl.col("text").str.replace_all(r"\s+", " "))
        .filter(pl.col("text").str.to_lowercase().is_first_distinct())
        .sort("confidence", descending=True, nulls_last=True, maintain_order=True)
    )
    found = [
        Quote(excerpt(text, _QUOTED_CHARACTERS), sure) for text, sure in ranked.select("text", "confidence").rows()
    ]
    typical, rest = found[:quotes], [quote for quote in found[quotes:] if quote.confidence is not None]
    least_typical = min((quote.confidence or 0 for quote in typical), default=0)
    doubtful = [quote for quote in rest[::-1][:quotes] if (quote.confidence or 0) < least_typical]
    return CategoryDetails(words, typical, doubtful)
