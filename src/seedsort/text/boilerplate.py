"""What repeats across texts is not evidence: signatures, banners, disclaimers and the labels of forms."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import polars as pl

from seedsort.numerics import Array
from seedsort.text.repeats import RepeatFinder
from seedsort.text.word_hashes import HashedWords, Place

_SAMPLE_TEXTS = 3000
_SAMPLE_CHARACTERS = 1_500_000
_EDGE = 1500  # characters that are learnt from at each end of a long text
_BATCH_CHARACTERS = 250_000
_SHINGLE = 6  # words; a shorter phrase is boilerplate only in the place where it was found
_LONGEST_NAME = 6  # words

# The low bits of a stored hash hold the phrase's `Place`, or say that it is a category's name.
_PROTECTED = 32
_FLAGS = np.uint64(63)


@dataclass(frozen=True, eq=False)
class Boilerplate:
    """The passages that a corpus repeats, as sorted uint64 hashes. No word of them is kept."""

    hashes: Array = field(default_factory=lambda: np.empty(0, np.uint64))
    salt: int = 0

    @classmethod
    def learn(cls, texts: pl.Series, protected_phrases: Iterable[str] = (), salt: int = 0) -> Boilerplate:
        """`texts` should keep their duplicates, which show what is a whole answer."""
        copies = _sample(texts)
        words = HashedWords.of(list(copies), salt)
        names = _name_hashes(list(protected_phrases), salt)
        is_protected = _covered(words, names)[1]
        found: dict[int, int] = {}
        for passage in RepeatFinder(words, np.array(list(copies.values())), is_protected).boilerplate():
            length = min(passage.length, _SHINGLE)
            place = int(passage.place) if length < _SHINGLE else 0
            if place & Place.ENDS_LINE and (length > 3 or not place & Place.STARTS_LINE):
                place &= ~int(Place.STARTS_SENTENCE)  # the message before it may lack a full stop
            for first in passage.words[0, : passage.length - length + 1]:
                key = words.phrase_hash(first, length) & ~int(_FLAGS)
                found[key] = found.get(key, place) & place
        if not found:
            return cls(salt=salt)
        return cls(np.union1d(np.array([key | place for key, place in found.items()], np.uint64), names), salt)

    def strip(self, texts: pl.Series) -> pl.Series:
        """The texts without their boilerplate. One that holds nothing else stays whole."""
        if not len(self.hashes):
            return texts
        texts = texts.cast(pl.String)
        stripped = texts.to_list()
        for start, stop in _batches(stripped):
            batch = [text or "" for text in stripped[start:stop]]
            for row, text in self._stripped(batch):
                stripped[start + row] = text
        return pl.Series(texts.name, stripped, pl.String)

    def _stripped(self, texts: list[str]) -> Iterator[tuple[int, str]]:
        words = HashedWords.of(texts, self.salt)
        is_boilerplate, is_protected = _covered(words, self.hashes)
        if not is_boilerplate.any():
            return
        dropped = _with_senders(words, _with_varying_names(words, is_boilerplate)) & ~is_protected
        says_more = np.bincount(words.rows[~dropped & ~words.is_number], minlength=len(texts)) > 0
        firsts, lasts = _runs(words, dropped)
        cuts = dropped[firsts] & says_more[words.rows[firsts]]
        firsts, lasts = firsts[cuts], lasts[cuts]
        spans: dict[int, list[int]] = {}
        for row, start, end in np.column_stack([words.rows[firsts], words.starts[firsts], words.ends[lasts]]).tolist():
            spans.setdefault(row, []).extend((start, end))
        for row, edges in spans.items():
            text = texts[row]
            pieces = (text[start:end] for start, end in zip([0, *edges[1::2]], [*edges[::2], len(text)], strict=True))
            pieces = (piece.lstrip(" \t\r\n.,:;!?|)]*-。：").rstrip(" \t\r\n|([*#-") for piece in pieces)
            yield row, "\n".join(piece for piece in pieces if any(map(str.isalnum, piece)))


def _sample(texts: pl.Series) -> Counter[str]:
    rows = np.random.default_rng(0).choice(len(texts), min(len(texts), _SAMPLE_TEXTS), replace=False)
    copies: Counter[str] = Counter()
    characters = 0
    for text in filter(None, texts.gather(rows).cast(pl.String).to_list()):
        edges = text if len(text) <= 2 * _EDGE else f"{text[:_EDGE]}\n{text[-_EDGE:]}"
        copies[edges] += 1
        if (characters := characters + len(edges)) > _SAMPLE_CHARACTERS:
            break
    return Counter(dict(sorted(copies.items())))


def _batches(texts: list[str | None]) -> Iterable[tuple[int, int]]:
    batch_of = np.cumsum([len(text or "") + 1 for text in texts]) // _BATCH_CHARACTERS
    return pairwise([0, *(np.flatnonzero(np.diff(batch_of)) + 1).tolist(), len(texts)])


def _name_hashes(names: list[str], salt: int) -> Array:
    words = HashedWords.of(names, salt)
    lengths = np.minimum(np.bincount(words.rows, minlength=len(names)), _SHINGLE)
    hashes = [hashes[lengths[words.rows[firsts]] == length] for length, firsts, hashes in words.ngrams(_SHINGLE)]
    return np.unique(np.concatenate([np.empty(0, np.uint64), *hashes]) & ~_FLAGS | np.uint64(_PROTECTED))


def _covered(words: HashedWords, stored: Array) -> tuple[Array, Array]:
    """Which words lie in stored boilerplate, and which in a stored name."""
    covered = np.zeros((2, len(words)), bool)
    if len(stored):
        keys = stored & ~_FLAGS
        for length, firsts, hashes in words.ngrams(_SHINGLE):
            hashes &= ~_FLAGS
            # The last of equal keys, so that a name wins over boilerplate of the same words.
            nearest = np.searchsorted(keys, hashes, "right") - 1
            if len(hits := np.flatnonzero(keys[nearest] == hashes)):
                firsts, flags = firsts[hits], (stored[nearest[hits]] & _FLAGS).astype(int)
                in_place = (flags & ~words.phrase_places(firsts, length)) == 0
                for marks, found in zip(covered, (in_place, flags == _PROTECTED), strict=True):
                    marks[firsts[found, None] + np.arange(length)] = True
    return covered[0], covered[1]


def _runs(words: HashedWords, marks: Array) -> tuple[Array, Array]:
    """The first and last word of each stretch of a text in which `marks` does not change."""
    changes = np.flatnonzero((marks[1:] != marks[:-1]) | (words.rows[1:] != words.rows[:-1]))
    return np.append(0, changes + 1), np.append(changes, len(words) - 1)


def _with_varying_names(words: HashedWords, is_boilerplate: Array) -> Array:
    """Add the names and numbers that stand within a signature: after the message, and not as a label's value."""
    firsts, lasts = _runs(words, is_boilerplate)
    lengths = lasts - firsts + 1
    is_name = np.logical_and.reduceat(words.is_title_case | words.is_number, firsts) & (lengths <= _LONGEST_NAME)
    is_own = ~is_boilerplate[firsts]
    own_before = np.cumsum(is_own) - is_own
    rows = words.rows[firsts]
    follows_message = own_before > own_before[np.searchsorted(rows, rows)]
    follows_label = (words.places[firsts - 1] & int(Place.BEFORE_COLON)) > 0
    marked: Array = is_boilerplate | np.repeat(is_name & follows_message & ~follows_label, lengths)
    return marked


def _with_senders(words: HashedWords, is_boilerplate: Array) -> Array:
    """Add a name and job title that stand between the end of a message and its signature."""
    is_titled = (words.is_title_case | words.is_number | words.among(["of and"])) & ~is_boilerplate
    firsts, lasts = _runs(words, is_titled)
    after = np.minimum(lasts + 1, len(words) - 1)
    opens = (firsts == 0) | (words.rows[firsts - 1] != words.rows[firsts])  # then its first word is the message
    is_between = is_boilerplate[after] & (words.rows[after] == words.rows[lasts])
    is_between &= opens | ~is_boilerplate[firsts - 1]
    marked = is_boilerplate.copy()
    for first, end in np.column_stack([firsts + opens, after])[is_titled[firsts] & is_between].tolist():
        for word in range(max(first, end - 2 * _LONGEST_NAME), end - 1):
            starts_name = words.places[word] & (Place.STARTS_SENTENCE | Place.ENDS_SENTENCE) == Place.STARTS_SENTENCE
            if words.places[word - 1] & Place.BEFORE_COLON and not words.places[word] & Place.STARTS_LINE:
                continue  # a label's value
            if starts_name and words.is_title_case[word : word + 2].all():
                marked[word:end] = True
                break
    return marked
