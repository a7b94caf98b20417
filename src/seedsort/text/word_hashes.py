"""Texts as salted hashes of their words. Models store such hashes, so their arithmetic must never change."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntFlag
from functools import cache

import numpy as np

from seedsort.numerics import Array

_ADDRESS = re.compile(r"(?:https?://|www\.)[!-~]+|(?<![\w.+-])[\w.+-]*+@\w[\w.-]*+", re.ASCII)
_PLANE = 0x10000
_LETTER, _DIGIT, _UNSPACED, _CAPITAL, _NEW_LINE, _STOP, _COLON = (1 << bit for bit in range(7))
_LETTER_RANGES = ((0x41, 0x5A), (0x61, 0x7A), (0xC0, 0x1FFF), (0xAC00, 0xD7A3))
_UNSPACED_RANGES = ((0xE00, 0x109F), (0x1780, 0x17FF), (0x3040, 0x9FFF))
_LAST_CASED = 0x45F  # Latin, Greek and Cyrillic, whose cases are the same in every version of Unicode
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Place(IntFlag):
    """Where a word or phrase stands."""

    STARTS_LINE = 1
    STARTS_SENTENCE = 2
    ENDS_LINE = 4
    ENDS_SENTENCE = 8
    BEFORE_COLON = 16  # or before a question mark, which also ends the label of a form


_STARTS = int(Place.STARTS_LINE | Place.STARTS_SENTENCE)
_ENDS = int(Place.ENDS_LINE | Place.ENDS_SENTENCE | Place.BEFORE_COLON)


@dataclass(frozen=True)
class HashedWords:
    """The words of some texts, end to end. Case is ignored, all numbers are one word, and addresses are no words."""

    hashes: Array
    rows: Array
    starts: Array  # in characters, within the word's own text
    ends: Array
    places: Array
    is_number: Array
    is_title_case: Array
    salt: int

    @classmethod
    def of(cls, texts: list[str], salt: int) -> HashedWords:
        joined = "\n".join(["", *texts, ""])
        if "@" in joined or "://" in joined or "www." in joined:
            joined = _ADDRESS.sub(lambda address: " " * len(address[0]), joined)
        codes = np.minimum(np.frombuffer(joined.encode("utf-32-le", "replace"), "<u4"), _PLANE - 1)
        kind_of, folded = _character_tables()
        kinds = kind_of[codes]
        in_word = (kinds & (_LETTER | _DIGIT)) > 0
        joins_next = in_word[:-1] & in_word[1:] & ((kinds[:-1] | kinds[1:]) & _UNSPACED == 0)
        starts = np.flatnonzero(in_word[1:] & ~joins_next) + 1
        ends = np.flatnonzero(in_word[:-1] & ~joins_next) + 1

        lengths = ends - starts
        firsts = np.cumsum(lengths) - lengths
        positions = (np.arange(lengths.sum()) - np.repeat(firsts, lengths)).astype(np.uint64)
        sums = np.add.reduceat(_mixed(folded[codes[in_word]] + (positions << np.uint64(16))), firsts)
        # The kinds of character in each gap between words, and in each word.
        spans = np.bitwise_or.reduceat(kinds, np.r_[0, np.column_stack([starts, ends]).ravel()])
        gaps, is_number = spans[::2], (spans[1::2] & _DIGIT) > 0
        sums[is_number] = 0
        line, stop = (gaps & _NEW_LINE) > 0, (gaps & (_NEW_LINE | _STOP)) > 0
        places = (
            line[:-1] * int(Place.STARTS_LINE)
            + stop[:-1] * int(Place.STARTS_SENTENCE)
            + line[1:] * int(Place.ENDS_LINE)
            + stop[1:] * int(Place.ENDS_SENTENCE)
            + ((gaps[1:] & _COLON) > 0) * int(Place.BEFORE_COLON)
        )
        text_starts = np.cumsum([1, *(len(text) + 1 for text in texts)])
        rows = np.searchsorted(text_starts, starts, "right") - 1
        is_title_case = ((kinds[starts] & _CAPITAL) > 0) & (kinds[starts + 1] == _LETTER)
        hashes = _mixed(sums ^ np.uint64(salt % 2**64))
        offsets = text_starts[rows]
        return cls(hashes, rows, starts - offsets, ends - offsets, places, is_number, is_title_case, salt)

    def __len__(self) -> int:
        return len(self.hashes)

    def among(self, words: Iterable[str]) -> Array:
        return np.isin(self.hashes, HashedWords.of(list(words), self.salt).hashes)

    def ngrams(self, longest: int) -> Iterator[tuple[int, Array, Array]]:
        """For each length: the first word and the hash of every run of that many words within a text."""
        hashes = self.hashes
        for length in range(1, min(longest, len(self)) + 1):
            if length > 1:
                hashes = hashes[:-1] * _MULTIPLIER + self.hashes[length - 1 :]
            firsts = np.flatnonzero(self.rows[: len(hashes)] == self.rows[length - 1 :])
            yield length, firsts, hashes[firsts]

    def phrase_hash(self, first: int, length: int) -> int:
        """The hash that `ngrams` gives to these words."""
        value = 0
        for word in self.hashes[first : first + length].tolist():
            value = (value * int(_MULTIPLIER) + word) % 2**64
        return value

    def phrase_places(self, firsts: Array, length: int) -> Array:
        places: Array = (self.places[firsts] & _STARTS) | (self.places[firsts + length - 1] & _ENDS)
        return places


def _mixed(values: Array) -> Array:
    """The finaliser of SplitMix64."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    mixed: Array = values ^ (values >> np.uint64(31))
    return mixed


@cache
def _character_tables() -> tuple[Array, Array]:
    kinds, folded = np.zeros(_PLANE, np.uint8), np.arange(_PLANE, dtype=np.uint64)
    for ranges, kind in ((_LETTER_RANGES, _LETTER), (_UNSPACED_RANGES, _LETTER | _UNSPACED)):
        for first, last in ranges:
            kinds[first : last + 1] = kind
    for characters, kind in (
        ("0123456789", _DIGIT),
        ("\n\r", _NEW_LINE),
        (".!|[]。！", _STOP),
        (":：?？", _COLON | _STOP),
    ):
        kinds[list(map(ord, characters))] = kind
    for code in range(_LAST_CASED + 1):
        if (lower := ord(chr(code).lower()[0])) != code and lower <= _LAST_CASED:
            kinds[code] |= _CAPITAL
            folded[code] = lower
    return kinds, folded
