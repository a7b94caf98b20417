"""Find the passages that many texts share, and tell boilerplate from things that many people say."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from seedsort.numerics import Array
from seedsort.text.lexicon import stop_words
from seedsort.text.word_hashes import HashedWords, Place

_SHINGLE = 4  # words
_MOST_CANDIDATES = 300
_AGREEMENT = 0.8  # of a passage's occurrences must share a word, or a place, for it to be the passage's
_LONGEST_NAME = 4  # words that may vary within a signature

# Shares of the distinct texts.
_RARE, _COMMON, _FREQUENT, _MOST, _NEARLY_ALL = 0.01, 0.03, 0.25, 0.5, 0.8
# Lengths of a passage, in words.
_PHRASE, _SENTENCE, _PARAGRAPH = 6, 8, 12

# A passage too short to be judged by its length is a notice if it speaks of how the message came, and of no fault.
_NOTICE_WORDS = (
    "attachments automated caution confidential contact device email external form links mail message mobile portal "
    "sender sent submitted ticket via warning website"
)
_NOTICE_SHARE = 0.1


@dataclass(frozen=True)
class Passage:
    firsts: Array  # the first word of each occurrence, one to a text
    length: int
    place: Place

    @property
    def words(self) -> Array:
        words: Array = self.firsts[:, None] + np.arange(self.length)
        return words


class RepeatFinder:
    """Grows each frequent shingle into the longest passage that its texts share, commonest first, and judges that.

    `words` are those of distinct texts, and `copies` says how often each text was given. `is_protected` marks the
    words of the categories' names.
    """

    def __init__(self, words: HashedWords, copies: Array, is_protected: Array) -> None:
        self._words, self._copies, self._is_protected = words, copies, is_protected
        self._is_stop_word, self._is_repost_mark = words.among(stop_words("en")), words.among(["rt", "mt", "via"])
        self._is_notice_word, self._is_negation = words.among([_NOTICE_WORDS]), words.among(["no not never cannot t"])
        self._bounds = np.searchsorted(words.rows, np.arange(len(copies) + 1))
        self._is_boilerplate = np.zeros(len(words), bool)
        self._texts_sharing = np.ones(len(words), int)  # how many texts hold the commonest shingle over each word
        self._seeds: list[tuple[Array, int]] = []
        for place in (Place.STARTS_LINE, Place.ENDS_LINE, Place.BEFORE_COLON):
            firsts = np.flatnonzero(words.places & int(place))
            self._add_seeds(firsts, words.hashes[firsts], 1, _COMMON)
        for length, firsts, hashes in words.ngrams(_SHINGLE):
            if length == _SHINGLE:
                counts = self._add_seeds(firsts, hashes, length, _RARE)
                for offset in range(length):
                    self._texts_sharing[firsts + offset] = np.maximum(self._texts_sharing[firsts + offset], counts)

    def boilerplate(self) -> Iterator[Passage]:
        tried = np.zeros(len(self._words), bool)  # the first words of shingles within a passage that has been judged
        candidates = 0
        for firsts, length in sorted(self._seeds, key=lambda seed: (-len(seed[0]), -seed[1])):
            firsts = firsts[~self._is_boilerplate[firsts] | ~self._is_boilerplate[firsts + length - 1]]
            if len(firsts) < 2 or (length == _SHINGLE and tried[firsts].mean() > _AGREEMENT):
                continue
            passage = self._grown(firsts, length)
            tried[passage.words[:, : max(0, passage.length - _SHINGLE + 1)]] = True
            if self._looks_like_boilerplate(passage) and not self._is_the_message(passage):
                self._is_boilerplate[passage.words] = True
                yield passage
            if (candidates := candidates + 1) == _MOST_CANDIDATES:
                return

    def _add_seeds(self, firsts: Array, hashes: Array, length: int, least_share: float) -> Array:
        """Keep the frequent ones among these phrases, and return the number of texts that hold each."""
        order = np.argsort(hashes, kind="stable")
        hashes, rows = hashes[order], self._words.rows[firsts[order]]
        new_phrase = np.r_[True, hashes[1:] != hashes[:-1]][: len(order)]
        new_text = new_phrase | (np.diff(rows, prepend=-1) != 0)
        phrases = np.cumsum(new_phrase) - 1
        counts = np.bincount(phrases[new_text])
        occurrences, ends = firsts[order][new_text], np.cumsum(counts)
        frequent = np.flatnonzero(counts >= max(2, least_share * len(self._copies)))
        # In the order of the texts, for the order of the hashes depends on the salt.
        for phrase in frequent[np.argsort(occurrences[ends[frequent] - 1])]:
            self._seeds.append((occurrences[ends[phrase] - counts[phrase] : ends[phrase]], length))
        sharing = np.empty(len(order), int)
        sharing[order] = counts[phrases]
        return sharing

    def _grown(self, firsts: Array, length: int) -> Passage:
        least = max(2, _AGREEMENT**2 * len(firsts))
        for step in (1, -1):
            while True:
                rows = self._words.rows[firsts]
                beside = firsts + length if step == 1 else firsts - 1
                inside = np.flatnonzero((beside >= self._bounds[rows]) & (beside < self._bounds[rows + 1]))
                if len(inside) < least:
                    break
                hashes = self._words.hashes[beside[inside]]
                agreeing = inside[hashes == np.sort(hashes)[len(hashes) // 2]]  # a majority holds the median
                if len(agreeing) < max(least, _AGREEMENT * len(firsts)):
                    break
                firsts, length = firsts[agreeing] + min(step, 0), length + 1
        places = self._words.phrase_places(firsts, length)
        return Passage(
            firsts, length, Place(sum(int(p) for p in Place if ((places & int(p)) > 0).mean() >= _AGREEMENT))
        )

    def _looks_like_boilerplate(self, passage: Passage) -> bool:
        """The fewer texts share a passage, the longer it must be, and the more clearly set apart."""
        share, place = len(passage.firsts) / len(self._copies), passage.place
        example = self._new_words(passage)
        length = int((~self._words.is_number[example]).sum())
        if len(passage.firsts) < max(3, _COMMON * len(self._copies)):
            return length >= _PARAGRAPH and not self._opens(passage)
        is_label = Place.BEFORE_COLON in place or bool((self._words.places[example[:-1]] & Place.BEFORE_COLON).any())
        if share >= _NEARLY_ALL and len(passage.firsts) > _SENTENCE:
            return length >= _SHINGLE or is_label or bool(place & (Place.STARTS_LINE | Place.ENDS_LINE))
        if length < _PARAGRAPH and share < _MOST and self._is_protected[example].any():
            return False
        if self._is_notice(passage):
            return True
        is_sentence = Place.STARTS_SENTENCE in place and Place.ENDS_SENTENCE in place
        if self._opens(passage):  # where people say what they want, often in the same words
            if share >= _MOST and (length >= _PHRASE or is_sentence):
                return True
            if Place.ENDS_SENTENCE in place:
                return length >= _SENTENCE
            return length >= _PARAGRAPH and not self._is_stop_word[example[-1]]
        is_line = Place.STARTS_LINE in place and Place.ENDS_LINE in place
        if length >= _SENTENCE or (length >= _PHRASE and (is_line or share >= _FREQUENT)):
            return True
        if length and share >= _FREQUENT and (is_label or (is_line and length > 2)):
            return True
        is_titled = bool(self._words.is_title_case[example].sum() > max(2, length / 2))
        return self._closes(passage) and (
            (is_titled and float(self._words.is_title_case.mean()) < _MOST) or (is_line and length > 2)
        )

    def _is_the_message(self, passage: Passage) -> bool:
        """Whether many texts say no more than this, as whole answers, retweets and near-copies do."""
        before, after = self._own_words(passage, ~self._is_repost_mark)
        copies = self._copies[self._words.rows[passage.firsts]]
        alone = copies[before + after == 0].sum()
        is_short = len(self._new_words(passage)) < _SENTENCE
        if alone >= max(2, (_COMMON if is_short else _FREQUENT) * copies.sum()):
            return True
        if len(passage.firsts) >= _MOST * len(self._copies):
            return False
        is_set_apart = Place.STARTS_LINE in passage.place and not self._opens(passage)
        return bool(np.median(before + after) < (1 if is_set_apart or self._is_notice(passage) else 3))

    def _is_notice(self, passage: Passage) -> bool:
        words = self._new_words(passage)
        return bool(
            len(passage.firsts) >= _NOTICE_SHARE * len(self._copies)
            and passage.place & (Place.STARTS_SENTENCE | Place.ENDS_SENTENCE)
            and self._is_notice_word[words].sum() > 1
            and not self._is_negation[words].any()
        )

    def _new_words(self, passage: Passage) -> Array:
        """The words of its first occurrence, but for those within boilerplate that is known already."""
        words: Array = passage.words[0][self._is_boilerplate[passage.words].mean(axis=0) < _MOST]
        return words

    def _opens(self, passage: Passage) -> bool:
        return bool((self._own_words(passage)[0] == 0).mean() > _MOST)

    def _closes(self, passage: Passage) -> bool:
        return bool((self._own_words(passage)[1] <= _LONGEST_NAME).mean() >= _AGREEMENT)

    def _own_words(self, passage: Passage, counted: Array | bool = True) -> tuple[Array, Array]:
        """For each occurrence, how many words before it and after it are much rarer than the passage."""
        rows = self._words.rows[passage.firsts]
        starts, lengths = self._bounds[rows], np.diff(self._bounds)[rows]
        offsets = np.cumsum(lengths) - lengths
        words = np.arange(lengths.sum()) + np.repeat(starts - offsets, lengths)
        is_own = self._texts_sharing[words] <= max(1, len(rows) / 2)
        is_own &= ~self._is_boilerplate[words] & ~self._words.is_number[words]
        is_own &= np.broadcast_to(counted, len(self._words))[words]
        totals = np.r_[0, np.cumsum(is_own)]
        firsts = offsets + passage.firsts - starts
        return totals[firsts] - totals[offsets], totals[offsets + lengths] - totals[firsts + passage.length]
