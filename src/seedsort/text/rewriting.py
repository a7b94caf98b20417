"""Run Python only on the texts that need it."""

from collections.abc import Callable

import polars as pl


def rewrite_matching(texts: pl.Series, pattern: str, rewrite: Callable[[str], str]) -> pl.Series:
    """Rewrite the texts that hold `pattern`, a Polars regular expression. The others, and nulls, stay as they are."""
    texts = texts if texts.dtype == pl.String else texts.cast(pl.String)
    matches = texts.str.contains(pattern)
    if not matches.any():
        return texts
    rewritten = pl.Series(texts.name, [rewrite(text) for text in texts.filter(matches).to_list()], pl.String)
    return rewritten if len(rewritten) == len(texts) else texts.clone().scatter(matches.arg_true(), rewritten)
