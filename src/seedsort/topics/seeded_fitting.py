"""Fit SeedBTM and SeedTBTM."""

from dataclasses import replace

import numpy as np

from seedsort.encoders.encoder import Encoder, EncoderPool
from seedsort.encoders.source import is_word_table
from seedsort.encoders.word_table import CORPUS, no_vector_error, word_table
from seedsort.errors import SeedsortError
from seedsort.model.author_names import AuthorTable, number_authors
from seedsort.model.base import TELLING_WORDS, FitSummary, check_count
from seedsort.model.categories import Categories
from seedsort.model.inputs import Batches
from seedsort.model.notes import seed_notes
from seedsort.model.sample import draw_sample
from seedsort.numerics import Array, repeatable_sums, shares_of, unit
from seedsort.runtime.engine import Engine
from seedsort.seeds import Seeds, as_seeds
from seedsort.text import resolve_language
from seedsort.text.biterms import count_biterms
from seedsort.text.corpus import Corpus, telling_words
from seedsort.topics import seeded_inference as seeded
from seedsort.topics.reading import read_sample, read_stream, without_overlong
from seedsort.topics.seeded_btm import SeedBTMSettings, SeededTopics, SeedTBTMSettings
from seedsort.topics.simd import padded
from seedsort.topics.text_topics import text_topics

EM_SWEEPS = 20
GIBBS_SWEEPS = 50


def fit_seeded_topics(
    batches: Batches, settings: SeedBTMSettings, encoders: EncoderPool, engine: Engine, n_jobs: int | None
) -> SeededTopics:
    seeds = _checked_seeds(settings)
    sample = draw_sample(batches, settings.random_state)
    categories = Categories(seeds, resolve_language(settings.language, sample.rows["text"]))
    categories.check_usable()
    encoder = None if is_word_table(settings.embeddings) else encoders.choose(settings.embeddings, categories.language)
    reader = categories.content_reader
    words = read_sample(sample, reader, len(categories.names))

    by_author = isinstance(settings, SeedTBTMSettings)
    salt, keys, authors = number_authors(sample.rows if by_author else sample.rows.select("text"))
    if by_author:  # authors are known for the sample's rows only
        corpus = without_overlong(words.corpus)
    else:
        corpus = read_stream(batches, sample, words, reader, settings.window, settings.random_state, engine)
    with repeatable_sums():
        delta, prototypes = _delta(categories, corpus, encoder, settings, n_jobs)
    counts, table, priors = _infer(corpus, authors if by_author else None, delta, settings, engine)
    table = (table / table.mean()).astype(np.float32)

    notes = seed_notes(categories, words.corpus, prototypes)
    if any(leaf.examples for leaf in categories.leaves):
        notes.append("SeedBTM and SeedTBTM do not use `examples`. The default method does.")
    if by_author and not len(keys):
        notes.append("No author has several texts, so authors made no difference. Pass --author COL.")
    if "author" in sample.rows.columns and not by_author:
        notes.append("SeedBTM does not use authors. `--method seedtbtm` does.")
    mixes = text_topics(words.corpus, settings.window, padded(table), priors[authors])
    shares = shares_of(mixes.sum(axis=0) + 1e-9)
    telling = telling_words(counts.T, corpus.words, TELLING_WORDS)
    kept = categories.without_examples()
    return SeededTopics(
        replace(settings, categories=kept.seeds.to_dict()),
        FitSummary(categories.names, shares, telling, categories.parents, notes),
        kept,
        words.vocabulary,
        table,
        AuthorTable(salt, keys, priors),
    )


def _checked_seeds(settings: SeedBTMSettings) -> Seeds:
    check_count("max_iter", 1 if settings.max_iter is None else settings.max_iter, 1)
    check_count("random_state", settings.random_state, 0)
    if not 0 < settings.epsilon <= 1:
        raise SeedsortError(f"epsilon is {settings.epsilon!r}. Give a number above 0, up to 1.")
    seeds = as_seeds(settings.categories)
    if Categories(seeds, "en").other is not None:
        raise SeedsortError(
            "SeedBTM and SeedTBTM have no `other`. Give that category seeds, or use the default method."
        )
    return seeds


def _delta(
    categories: Categories,
    corpus: Corpus,
    encoder: Encoder | None,
    settings: SeedBTMSettings,
    n_jobs: int | None,
) -> tuple[Array, Array]:
    """δ, as words by categories, and a vector for each category."""
    typed = [categories.typed_terms.get(word, word) for word in corpus.words]
    if encoder is None:
        assert settings.embeddings is not None
        table = word_table(settings.embeddings, corpus, [*categories.terms.words, *categories.typed_terms.values()])
        vectors = table.word_vectors(corpus.words)
        if settings.embeddings != CORPUS:  # vectors learnt from the corpus are of lemmas already
            vectors = np.where((found := table.word_vectors(typed)).any(axis=1, keepdims=True), found, vectors)
    else:
        vectors = encoder.encode(typed, n_jobs)
    known = np.abs(vectors).sum(axis=1) > 0
    if encoder is not None or not settings.as_published:  # an encoder's word vectors share a large mean
        vectors = unit(vectors - vectors.sum(axis=0) / max(known.sum(), 1)) * known[:, None]

    place, term_of = {word: row for row, word in enumerate(corpus.words)}, categories.reader.term_of_seed
    seeds = []
    for leaf, name_words in zip(categories.leaves, categories.name_words, strict=True):
        rows = sorted({place[term_of[seed]] for seed in (*name_words, *leaf.seeds) if seed in term_of})
        if not known[rows].any():
            raise no_vector_error(leaf.name)
        seeds.append(vectors[rows])
    prototypes = unit(np.array([own.sum(axis=0) for own in seeds]))
    if settings.as_published:
        return seeded.published_delta(vectors, seeds, settings.epsilon), prototypes
    return seeded.relative_delta(vectors, seeds), prototypes


def _infer(
    corpus: Corpus, authors: Array | None, delta: Array, settings: SeedBTMSettings, engine: Engine
) -> tuple[Array, Array, Array]:
    if settings.as_published:
        sweeps = settings.max_iter or GIBBS_SWEEPS
        return seeded.sample_seeded(corpus, settings.window, authors, delta, sweeps, settings.random_state)
    shards = engine.hold(count_biterms(corpus, settings.window, engine))
    counts = seeded.fit_seeded(shards, delta, settings.max_iter or EM_SWEEPS, engine)
    if authors is None:
        return counts, seeded.seeded_table(counts, delta), shares_of(np.ones((1, delta.shape[1])))
    return seeded.fit_with_authors(corpus, settings.window, authors, delta, counts, engine)
