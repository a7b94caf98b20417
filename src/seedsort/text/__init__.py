"""From raw texts to words."""

from seedsort.text.clean import clean, distinct_rows
from seedsort.text.language import detect_language, has_foreign_minority, language_name, resolve_language
from seedsort.text.reader import Reader

__all__ = [
    "Reader",
    "clean",
    "detect_language",
    "distinct_rows",
    "has_foreign_minority",
    "language_name",
    "resolve_language",
]
