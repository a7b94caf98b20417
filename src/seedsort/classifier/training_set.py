"""Sample the texts and get them ready for fitting, and open the models that will read them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from seedsort.classifier.classifier import ClassifierSettings
from seedsort.classifier.config import Config
from seedsort.classifier.judging import JudgeRecord, choose_judge, choose_sentiment_judge
from seedsort.classifier.label_model.task import Labels
from seedsort.classifier.preparation import Preparation
from seedsort.classifier.quoted_text import is_quoted_text_informative
from seedsort.classifier.terms import Terms
from seedsort.encoders.encoder import CachedEncoder, EncoderPool
from seedsort.encoders.source import is_word_table
from seedsort.encoders.word_table import WordTable, word_table
from seedsort.errors import SeedsortError
from seedsort.model.author_names import number_authors
from seedsort.model.base import check_count, check_effort
from seedsort.model.categories import OTHER, Categories, with_other
from seedsort.model.inputs import Batches
from seedsort.model.label_sets import SEPARATOR, check_splittable
from seedsort.model.labels import categories_of_labels, label_matrix, names_in
from seedsort.model.sample import Sample, check_has_text, draw_sample
from seedsort.numerics import Array, unit
from seedsort.runtime.engine import in_background
from seedsort.seeds import Seeds, as_seeds, name_key
from seedsort.text import clean, distinct_rows, has_foreign_minority, resolve_language
from seedsort.text.corpus import Corpus

if TYPE_CHECKING:
    from seedsort.encoders.server_judge import ServerJudge

MIXED = "mul"  # ISO 639's code for several languages
_MOST_WEIGHT = 10
_EMBEDDED_PER_CATEGORY = 100
_FEWEST_UNEMBEDDED_TEXTS = 1_000


@dataclass(frozen=True)
class TrainingSet:
    categories: Categories
    preparation: Preparation
    rows: pl.DataFrame
    """Distinct, each with its clean `text`, its `message` as typed and its `term_text`."""
    corpus: Corpus
    labels: Labels
    is_multi_label: bool
    terms: Terms
    unembedded: pl.DataFrame
    """More clean texts of a large file, which only the student learns from."""
    held_out: pl.DataFrame
    """Yet more, on which the student's threshold is set."""
    total: int
    embeddings: Any
    encoder: CachedEncoder | None
    judge: JudgeRecord | None
    server: ServerJudge | None
    sentiment_judge: JudgeRecord | None
    notes: list[str] = field(default_factory=list)

    @property
    def is_large(self) -> bool:
        return len(self.unembedded) >= _FEWEST_UNEMBEDDED_TEXTS

    @property
    def is_example(self) -> Array:
        return self.rows["is_example"].fill_null(False).to_numpy()

    @cached_property
    def authors(self) -> tuple[int, Array, Array]:
        return number_authors(self.rows)

    @property
    def weights(self) -> Array:
        """The user's, scaled to a mean of 1 and capped to keep the descent stable."""
        if "weight" not in self.rows.columns:
            return np.ones(len(self.rows), np.float32)
        weights = self.rows["weight"].fill_null(strategy="mean").to_numpy()
        return np.asarray(np.minimum(weights / weights.mean(), _MOST_WEIGHT), np.float32)

    @cached_property
    def content_words(self) -> list[str]:
        words = self.terms.vocabulary.words
        return list(compress(words, ~self.categories.reader.are_stop_words(words)))

    @cached_property
    def word_table(self) -> WordTable:
        """Centred and weighted by rarity, so that the words of a text can simply be added up."""
        assert self.embeddings is not None
        vocabulary = self.terms.vocabulary
        corpus = self.categories.reader.without_stop_words(self.corpus).in_vocabulary(vocabulary)
        vectors = word_table(self.embeddings, corpus, self.categories.terms.words).word_vectors(vocabulary.words)
        known = vectors.any(axis=1) & ~self.categories.reader.are_stop_words(vocabulary.words)
        centred = unit(vectors - vectors[known].sum(axis=0) / max(known.sum(), 2) * (known.sum() > 2))
        return WordTable(vocabulary, (centred * (known * self.terms.rarity[: len(vocabulary)])[:, None]).astype("f4"))


def given_seeds(settings: ClassifierSettings) -> Seeds | None:
    if settings.categories is None:
        return None
    seeds = as_seeds(settings.categories, at_least=1 if settings.other or settings.multi_label else 2)
    return with_other(seeds) if settings.other else seeds


def read_training_set(
    batches: Batches, settings: ClassifierSettings, encoders: EncoderPool, config: Config, n_jobs: int | None = None
) -> TrainingSet:
    check_effort(settings.effort)
    check_count("random_state", settings.random_state, 0)
    seeds = given_seeds(settings)
    sample = draw_sample(batches, settings.random_state)
    rows = sample.rows
    if "label" not in rows.columns:
        if seeds is None:
            raise SeedsortError("There is nothing to sort by. Give the categories' names, or labels.")
        rows = rows.with_columns(label=pl.lit(None, pl.String))
    categories = _categories(seeds, rows, settings)
    language, split = categories.language, settings.multi_label
    is_known, members = label_matrix(rows["label"], categories.names, split=split)  # refuses a wrong label now
    # The language detector is slow to load, so the texts are prepared meanwhile.
    may_be_mixed = language == "en" and settings.language is None
    with in_background(lambda: may_be_mixed and has_foreign_minority(sample.rows["text"]), n_jobs) as found_mixed:
        preparation = Preparation.learn(rows["text"], _first(members, members.sum(axis=1) > 0), categories, split)
        if seeds is None and is_known.all() and not split:
            is_informative = is_quoted_text_informative(rows["text"], preparation, members, categories.reader)
            preparation = replace(preparation, reads_quoted_terms=is_informative)
        rows = _prepared(pl.concat([_examples(categories, split), rows], how="diagonal"), preparation)
        rows = rows.unique(_compared(rows), keep="first", maintain_order=True)
        rows, unembedded, held_out = _split(rows, sample, len(categories.names), config)
        corpus = categories.reader.read_clean(rows["term_text"])
        distinct = corpus.take(distinct_rows(rows["text"]))
        terms = Terms.choose(distinct, categories.terms.words, len(categories.names), language)
        is_mixed = found_mixed()

    encoder = None
    if not is_word_table(settings.embeddings):
        encoder = encoders.choose(settings.embeddings, MIXED if is_mixed else language)
    is_judged = encoder is not None and not is_known.all()
    judge, server = choose_judge(settings.judge, settings.judge_model, language, is_mixed, is_judged, encoders)
    sentiment_judge = (
        choose_sentiment_judge(settings.judge, language, is_mixed, encoders) if settings.sentiment else None
    )

    if "vector" in rows.columns and encoder is None:
        raise SeedsortError("`vectors` need the sentence encoder that made them. Pass it as `embeddings`.")
    is_known, members = label_matrix(rows["label"], categories.names, split=split)
    return TrainingSet(
        categories,
        preparation,
        rows,
        corpus,
        Labels(is_known, members),
        split,
        terms,
        unembedded,
        held_out,
        sample.total,
        settings.embeddings,
        encoder,
        judge,
        server,
        sentiment_judge,
    )


def _categories(seeds: Seeds | None, rows: pl.DataFrame, settings: ClassifierSettings) -> Categories:
    labelled = names_in(rows["label"], split=settings.multi_label)
    seeds = seeds or categories_of_labels(labelled)
    if settings.other or any(name_key(label) == OTHER for label in labelled.unique()):
        seeds = with_other(seeds)
    categories = Categories(seeds, resolve_language(settings.language, rows["text"]), reads_names=True)
    if settings.categories is not None:
        categories.check_usable()
    if settings.multi_label:
        check_splittable(one.name for lineage in categories.lineages for one in lineage)
    return categories


def _first(members: Array, is_known: Array) -> Array:
    return np.where(is_known, members.argmax(axis=1), -1)


def _examples(categories: Categories, split: bool) -> pl.DataFrame:
    """As labelled rows. With `split`, a text under two categories has both."""
    pairs = [(text, leaf.name) for leaf in categories.leaves for text in sorted(leaf.examples)]
    rows = pl.DataFrame(pairs, {"text": pl.String, "label": pl.String}, orient="row")
    if split:
        rows = rows.group_by("text", maintain_order=True).agg(pl.col("label").str.join(SEPARATOR))
    return rows.with_columns(is_example=True)


def _prepared(rows: pl.DataFrame, preparation: Preparation) -> pl.DataFrame:
    """The rows that hold evidence. Non-answers teach nothing unless they are labelled, or are all that there is."""
    prepared = preparation.prepare(rows["text"])
    teaches = (prepared.cleaned != "") & (rows["label"].is_not_null() | pl.Series(~prepared.is_non_answer))
    cleaned, term_texts = (prepared.cleaned, prepared.term_texts) if teaches.any() else (clean(rows["text"]),) * 2
    rows = rows.with_columns(text=cleaned, message=prepared.messages, term_text=term_texts).filter(
        teaches if teaches.any() else cleaned != ""
    )
    check_has_text(len(rows))
    return rows


def _split(
    rows: pl.DataFrame, sample: Sample, categories: int, config: Config
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """Those that the fit embeds, those that only the student learns from, and those held out."""
    encoded = len(rows) if len(rows) <= config.max_embedded_count else config.embedded_sample_count
    wanted = max(rows["label"].count(), _EMBEDDED_PER_CATEGORY * categories, int(config.embedded_share * sample.total))
    encoded = max(encoded, min(wanted, config.max_sample_count))
    # Long texts fill the sample early, and some must be left to show that the file is large.
    if len(sample.rows) < sample.total:
        encoded = min(encoded, len(rows) * 3 // 4 + 1)
    held = min(config.student_text_count // 10, max(len(rows) - encoded, 0) // 2)
    return (
        _by_text(rows.head(encoded)),
        rows.slice(encoded + held, config.student_text_count),
        rows.slice(encoded, held),
    )


def _by_text(rows: pl.DataFrame) -> pl.DataFrame:
    """In an order that depends neither on the file's nor on which rows have labels."""
    return rows.sort(_compared(rows))


def _compared(rows: pl.DataFrame) -> list[str]:
    return [column for column in rows.columns if column not in ("vector", "message", "term_text", "is_example")]
