"""Mend English words that are one slip away from a common word. An encoder reads a misspelt word as fragments."""

import re
from collections.abc import Container, Iterator, Mapping
from string import ascii_lowercase

import simplemma

_WORD = re.compile(r"(?<![\w'])[a-z]{4,20}(?![\w'])")
_LETTERS_FOR_ANY_SLIP = 6  # a shorter word has too many neighbours to guess a wrong or extra letter


def corrected(texts: list[str], rank_of: Mapping[str, int], kept: Container[str]) -> list[str]:
    """`texts` are in lower case. `rank_of` has the common words, commonest first. Words in `kept` are left alone."""
    mended: dict[str, str] = {}
    for word in {word for text in texts for word in _WORD.findall(text)}:
        if word not in rank_of and word not in kept and not simplemma.is_known(word, "en"):
            known = ([one for one in some if one in rank_of] for some in _one_slip_away(word))
            if candidates := next(filter(None, known), None):
                mended[word] = min(candidates, key=rank_of.__getitem__)
    return [_WORD.sub(lambda found: mended.get(found[0], found[0]), text) for text in texts] if mended else texts


def _one_slip_away(word: str) -> Iterator[list[str]]:
    """By kind of slip, the likeliest first. The first letter is seldom wrong."""
    splits = [(word[:place], word[place:]) for place in range(1, len(word) + 1)]
    yield [left + right[1] + right[0] + right[2:] for left, right in splits if len(right) > 1]
    yield [left + letter + right for left, right in splits for letter in ascii_lowercase]
    if len(word) >= _LETTERS_FOR_ANY_SLIP:
        yield [left + letter + right[1:] for left, right in splits if right for letter in ("", *ascii_lowercase)]
