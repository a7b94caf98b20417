"""Find the tokens of card numbers, phone numbers, postcodes, references and e-mail addresses in a corpus."""

import numpy as np
import polars as pl

from seedsort.numerics import Array
from seedsort.text.corpus import Corpus

_MIN_NUMBER_DIGITS = 5
_MIN_REFERENCE_DIGITS = 2
_MIN_REFERENCE_LENGTH = 6
_VERSIONED_NAME = r"^\p{L}{3,}\p{N}{1,3}$"  # "base64", "office365"
_ADDRESS = r"@|://|(?i:^www\.)"  # `clean` removes these from texts, but a caller's own tokens may include them


def count_digits(words: list[str]) -> Array:
    """Return the number of digits in each word."""
    return _as_series(words).str.count_matches(r"\p{N}").to_numpy()


def find_identifier_tokens(corpus: Corpus) -> Array:
    """Return a mask over `corpus.ids` that is True for each token of an identifier.

    Consecutive tokens with digits are evaluated together, so "020 7946 0958" is one number and "error 404" is none.
    """
    words = _as_series(corpus.words)
    digit_counts = count_digits(corpus.words) * ~words.str.contains(_VERSIONED_NAME).to_numpy()
    positions = np.flatnonzero((digit_counts > 0)[corpus.ids])
    runs = np.cumsum((np.diff(positions, prepend=-1) > 1) | np.isin(positions, corpus.offsets))
    run_digits, run_lengths = (
        np.bincount(runs, per_word[corpus.ids[positions]])[runs]
        for per_word in (digit_counts, words.str.len_chars().to_numpy())
    )
    is_identifier: Array = words.str.contains(_ADDRESS).to_numpy()[corpus.ids]
    is_identifier[positions] |= (run_digits >= _MIN_NUMBER_DIGITS) | (
        (run_digits >= _MIN_REFERENCE_DIGITS) & (run_lengths >= _MIN_REFERENCE_LENGTH)
    )
    return is_identifier


def _as_series(words: list[str]) -> pl.Series:
    return pl.Series(words, dtype=pl.String, strict=False).fill_null("")
