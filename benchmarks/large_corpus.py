"""A large corpus of distinct texts, made from real ones, whose vocabulary keeps growing."""

import numpy as np
import polars as pl
from common import read_set

_CHUNK = 200_000
_SYLLABLES = pl.Series([consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"])


def coined_words(numbers):
    """A made-up name for each number."""
    places = [_SYLLABLES.gather(numbers // len(_SYLLABLES) ** power % len(_SYLLABLES)) for power in range(4)]
    return pl.select(pl.concat_str(places)).to_series()


def chunks(given, texts, name="huff10"):
    """Each text is a real headline, two words of another with its label, and a name from an endless Zipf law.

    Rows come sorted by label, as files often do, so that a sample from the top would not do.
    """
    random = np.random.default_rng(0)
    source = read_set(given, name).sort("label")
    words = source["text"].str.split(" ")
    groups = source.select(first=pl.int_range(pl.len()).min().over("label"), size=pl.len().over("label"))
    for start in range(0, texts, _CHUNK):
        rows = np.arange(start, min(start + _CHUNK, texts)) * len(source) // texts
        first, size = groups["first"].to_numpy()[rows], groups["size"].to_numpy()[rows]
        other = words.gather(first + random.integers(size))
        borrowed = other.list.slice(pl.lit(pl.Series(random.integers(4, size=len(rows)))), 2).list.join(" ")
        names = coined_words(random.zipf(1.1, len(rows)))
        made = source[rows].with_columns(text=pl.concat_str("text", borrowed, names, separator=" "))
        yield made.with_columns(
            text=pl.when(pl.col("text").is_first_distinct())
            .then("text")
            .otherwise(pl.concat_str("text", coined_words(np.arange(start, start + len(rows))), separator=" "))
        )


def write_corpus(given, texts, path):
    with path.open("wb") as file:
        for number, chunk in enumerate(chunks(given, texts)):
            chunk.write_csv(file, include_header=not number)
    return path
