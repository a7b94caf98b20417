"""From a stream of texts to the bounded corpus that a biterm model is fitted on."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from seedsort.errors import SeedsortError
from seedsort.model.inputs import Batches
from seedsort.model.sample import Sample, check_has_text
from seedsort.model.vocabulary import MIN_FREQUENT_TEXTS, choose_storable_vocabulary
from seedsort.numerics import Array
from seedsort.runtime.engine import Engine
from seedsort.runtime.progress import task
from seedsort.text import Reader, clean, distinct_rows
from seedsort.text.biterms import biterms_in
from seedsort.text.corpus import Corpus, Vocabulary, offsets_of

WINDOW = 15
MOST_WORDS = 60_000
MOST_CELLS = 30_000_000  # words times topics
MOST_BITERMS = 40_000_000  # beyond it, a random share of the texts is counted
_EVERYWHERE = 0.8  # a word in this share of the texts, such as a brand, says nothing
_TEXTS_TO_TELL = 30


@dataclass(frozen=True)
class SampleWords:
    vocabulary: Vocabulary
    corpus: Corpus
    """The sample's rows, whole."""


def read_sample(sample: Sample, reader: Reader, topics: int) -> SampleWords:
    cleaned = clean(sample.rows["text"])
    check_has_text(int((cleaned != "").sum()))
    corpus = reader.read_clean(cleaned)
    once = corpus.take(distinct_rows(cleaned))
    if len(once) >= _TEXTS_TO_TELL and np.bincount(once.ids).max(initial=0) >= _EVERYWHERE * len(once):
        once = once.keep_tokens((once.texts_per_word() < _EVERYWHERE * len(once))[once.ids])
    max_size = min(MOST_WORDS, MOST_CELLS // topics)
    vocabulary = choose_storable_vocabulary(once, reader.term_of_seed.values(), max_size, reader.language)
    return SampleWords(vocabulary, corpus.in_vocabulary(vocabulary))


def read_stream(
    batches: Batches,
    sample: Sample,
    words: SampleWords,
    reader: Reader,
    window: int,
    random_state: int,
    engine: Engine,
) -> Corpus:
    """Every text if their biterms are within bounds, or else as many as are, drawn at random."""
    corpus = without_overlong(words.corpus)
    share = MOST_BITERMS / max(biterms_in(corpus.lengths, window).mean() * sample.total, 1)
    if sample.total == len(corpus) or share * sample.total <= len(corpus):
        return corpus
    random = np.random.default_rng(random_state)
    with task("Counting words", sample.total) as advance:

        def drawn(batch: pl.DataFrame) -> pl.Series:
            advance(len(batch))
            return batch["text"].filter(random.random(len(batch)) < share)

        parts = list(engine.map(_read_ids, (reader, words.vocabulary), map(drawn, batches())))
    ids, lengths = map(np.concatenate, zip(*parts, strict=True))
    return without_overlong(Corpus(words.vocabulary.words, ids, offsets_of(lengths)))


def _read_ids(how: tuple[Reader, Vocabulary], texts: pl.Series) -> tuple[Array, Array]:
    corpus = how[0].read(texts).in_vocabulary(how[1])
    return corpus.ids, corpus.lengths


def without_overlong(corpus: Corpus) -> Corpus:
    """Cut a text that is far longer than the rest, so that it cannot take over a topic."""
    longest = max(40, 5 * np.quantile(corpus.lengths, 0.9, method="lower"))
    if corpus.lengths.max() <= longest:
        return corpus
    return corpus.keep_tokens(np.arange(len(corpus.ids)) - corpus.offsets[corpus.text_of_token] < longest)


def check_has_biterms(corpus: Corpus) -> None:
    if corpus.lengths.max() < 2:
        raise SeedsortError(
            "No text has two words that other, different texts use too, so there are no topics to find. "
            f"A word outside the language's dictionary must occur in at least {MIN_FREQUENT_TEXTS} texts. "
            "Give more texts, or longer ones."
        )
