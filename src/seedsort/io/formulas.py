"""Keeping a spreadsheet from running the cells of a CSV. A leading apostrophe makes a cell text."""

import polars as pl

_SIGN = "[-+@－＋＠]"
_CALL = r'[A-Za-z][\w.]*(?:\(|\s+\(\s*")'
RUNS = rf"(?s)^\s*(?:[=＝]|{_SIGN}(?:.*(?:\||{_CALL})|[A-Z][A-Z.\d]+\s+\())"
"""A formula, or a sign before a function call or a DDE link. `@united my bag` and `-5` are neither."""
STARTS_LIKE_FORMULA = rf"^\s*(?:[=＝]|{_SIGN})"
"""These too a spreadsheet may show as `#NAME?`, and save so."""


def guarded(cells: pl.Series, pattern: str = RUNS) -> pl.Series:
    risky = cells.str.contains(pattern)
    return ("'" + cells).zip_with(risky, cells).alias(cells.name) if risky.any() else cells
