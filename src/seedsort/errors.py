"""The one error that users see, and the parts that messages share."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches


class SeedsortError(ValueError):
    """Bad input or usage. The message names the cause and says what to do next."""


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing if no known word is near."""
    spelling = {word.casefold(): word for word in known}
    near = get_close_matches(typed.casefold(), spelling, n=1)
    return f" Did you mean {spelling[near[0]]!r}?" if near else ""


def abridged(items: Sequence[str], most: int) -> str:
    """A list for a message: `a, b and 7 more`."""
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")
