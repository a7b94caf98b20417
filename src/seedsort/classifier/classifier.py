"""The fitted default classifier."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from seedsort.classifier.cascade import Cascade
from seedsort.classifier.clause_scores import ClauseScorer
from seedsort.classifier.embedder import Embedder
from seedsort.classifier.excerpts import Excerpts
from seedsort.classifier.judging import JudgeRecord, Premises, hypotheses_of
from seedsort.classifier.linear_model import HeadInputs, LinearModel, Student
from seedsort.classifier.novelty import Novelty
from seedsort.classifier.preparation import Preparation, prepare
from seedsort.classifier.second_encoder import SecondEncoder
from seedsort.classifier.sentiment import sentiments
from seedsort.classifier.terms import Terms
from seedsort.encoders.source import EncoderRecord
from seedsort.encoders.word_table import WordTable
from seedsort.errors import SeedsortError
from seedsort.model.author_names import AuthorTable
from seedsort.model.base import Effort, FitSummary, Model, PredictOptions, Scores
from seedsort.model.calibration import RULED_OUT, Calibration, OneVsRest
from seedsort.model.categories import Categories
from seedsort.model.explain import deciding_words
from seedsort.model.label_space import get_label_space
from seedsort.model.reference import Reference
from seedsort.numerics import Array
from seedsort.text.corpus import Corpus

_SURE = 4.0  # as a logit


@dataclass(frozen=True)
class ClassifierSettings:
    """`SeedClassifier` documents these."""

    categories: Any = None
    other: bool = False
    effort: Effort = "auto"
    embeddings: Any = None
    language: str | None = None
    random_state: int = 0
    judge: str = "auto"
    judge_model: str | None = None
    multi_label: bool = False
    sentiment: bool = False


@dataclass(frozen=True)
class Classifier(Model):
    settings: ClassifierSettings
    fit_summary: FitSummary
    categories: Categories
    knowledge: EncoderRecord | WordTable
    terms: Terms
    teacher: LinearModel | None
    """On the encoder's vectors. With a word table there is no encoder."""
    student: Student | None
    """On words alone. It is left out only where nobody will ask for it."""
    unsure_below: float | None
    """The student's margin under which `auto` asks the teacher. None: always."""
    authors: AuthorTable
    calibration: Calibration | OneVsRest
    preparation: Preparation | None = None
    excerpts: Excerpts | None = None
    second_encoder: SecondEncoder | None = None
    cascade: Cascade | None = None
    clause_scorer: ClauseScorer | None = None
    sentiment_judge: JudgeRecord | None = None
    reference: Reference | None = None
    novelty: Novelty | None = None

    @property
    def language(self) -> str:  # type: ignore[override]
        return self.categories.language

    def with_models_at(self, embeddings: Any, judge: Path | str | None = None) -> Classifier:
        model = self
        if embeddings is not None and isinstance(self.knowledge, EncoderRecord):
            model = replace(model, knowledge=self.knowledge.moved_to(embeddings))
        if judge is None:
            return model
        is_dropped = str(judge).lower() == "none"
        if is_dropped and self.sentiment_judge is not None:
            raise SeedsortError("This model gives sentiment, which needs its judge. Leave out --judge none.")

        def moved(record: JudgeRecord | None) -> JudgeRecord | None:
            return None if record is None or is_dropped else record.moved_to(str(judge))

        record = moved(self.cascade.record if self.cascade else None)
        return replace(
            model,
            cascade=replace(self.cascade, record=record) if self.cascade and record else None,
            sentiment_judge=moved(self.sentiment_judge),
        )

    def use_cache(self, folder: Path | str | None) -> None:
        parts = self.second_encoder, self.cascade
        for record in (self.knowledge, *(part.record for part in parts if part), self.sentiment_judge):
            if isinstance(record, EncoderRecord | JudgeRecord):
                record.pool.disk.keep_in(folder)

    @property
    def reads_sentiment(self) -> bool:
        return self.sentiment_judge is not None

    def embedder(self, n_jobs: int | None) -> Embedder:
        source = self.knowledge if isinstance(self.knowledge, WordTable) else self.knowledge.encoder
        return Embedder(source, self.categories, self.terms, self.excerpts, self.second_encoder, n_jobs)

    def word_vectors(self, words: list[str]) -> Array:
        return (self.knowledge if isinstance(self.knowledge, WordTable) else self.knowledge.encoder).word_vectors(words)

    def as_encoded(self, texts: pl.Series, n_jobs: int | None) -> pl.Series:
        return pl.Series(self.embedder(n_jobs).as_read(prepare(self.preparation, texts).cleaned.to_list()))

    def _effort(self, options: PredictOptions) -> Effort:
        effort = "fast" if self.teacher is None else options.effort or self.settings.effort
        return "best" if effort == "auto" and self.unsure_below is None else effort

    def embeds_every_text(self, options: PredictOptions) -> bool:
        return self._effort(options) == "best"

    def offsets(self, batch: pl.DataFrame, corpus: Corpus) -> Array:
        """What the rules and the authors add to the logits."""
        offsets: Array = self.categories.rules(corpus) + self.authors.look_up(batch)
        return offsets

    def score(self, batch: pl.DataFrame, options: PredictOptions) -> Scores:
        prepared = prepare(self.preparation, batch["text"])
        cleaned = prepared.cleaned
        corpus = self.categories.reader.read_clean(prepared.term_texts)
        offsets = self.offsets(batch, corpus)
        has_evidence = (cleaned != "").to_numpy()
        batch = batch.with_columns(text=cleaned, message=prepared.messages)
        if allowed := self.preparation.non_answer_classes if self.preparation else []:
            offsets[np.ix_(prepared.is_non_answer, ~np.isin(range(offsets.shape[1]), allowed))] = RULED_OUT
            has_evidence |= prepared.is_non_answer

        effort = "best" if "vector" in batch.columns and self.teacher else self._effort(options)
        logits, for_teacher = offsets.copy(), has_evidence
        if effort != "best":
            assert self.student is not None
            word_vectors = self.word_vectors(corpus.words)
            logits += self.student.logits(corpus, word_vectors)
            if self.teacher is None:
                has_evidence &= corpus.sum_over_words(np.abs(word_vectors).max(axis=1)) > 0
            for_teacher = has_evidence & (
                self.calibration.margins(logits) < (self.unsure_below if effort == "auto" else 0)
            )
        if len(rows := np.flatnonzero(for_teacher)):
            some, words = batch, corpus
            if len(rows) < len(batch):
                some, words = some[rows], corpus.take(rows)
            logits[rows] = self._teacher_logits(some, words, offsets[rows], options.n_jobs)
        if isinstance(self.calibration, OneVsRest):
            if allowed:
                logits[np.flatnonzero(prepared.is_non_answer), logits[prepared.is_non_answer].argmax(axis=1)] = _SURE
            logits = self.calibration.with_catch_all(logits, self.categories.other)
        return Scores(
            logits,
            has_evidence,
            partial(self._explain, corpus) if options.explain and not self.is_multi_label else None,
            partial(self._clauses, batch, options.n_jobs) if options.explain and self.is_multi_label else None,
            partial(self._sentiments, batch, options.n_jobs) if self.reads_sentiment else None,
        )

    def _teacher_logits(self, batch: pl.DataFrame, corpus: Corpus, offsets: Array, n_jobs: int | None) -> Array:
        assert self.teacher is not None
        assert isinstance(self.knowledge, EncoderRecord)
        embedder = self.embedder(n_jobs)
        texts, first = embedder.read(batch, len(self.knowledge.probe))
        clause_scores, premises = None, Premises.from_texts(texts)
        if self.is_multi_label and self.clause_scorer is not None:
            clause_scores, premises = self.clause_scorer.score_texts(batch, embedder)
        inputs = HeadInputs(embedder.vectors(texts, first), self.terms.matrix(corpus), clause_scores, offsets)
        logits = self.teacher.compute_logits(inputs)
        if (cascade := self.cascade) is not None:
            label_space = get_label_space(self.is_multi_label)
            judgements = cascade.judge_texts(inputs, premises, self._hypotheses, label_space, n_jobs)
            logits += np.float32(cascade.weight) * cascade.compute_scores(judgements)
        if self.novelty is not None and self.categories.other is not None:
            logits = self.novelty.rescored(logits, first, self.categories.other)
        return logits

    def _best_clauses(self, batch: pl.DataFrame, n_jobs: int | None, rows: Array, columns: Array) -> pl.DataFrame:
        assert self.clause_scorer is not None
        return self.clause_scorer.best_clauses(batch, rows, columns, self.embedder(n_jobs))

    def _clauses(self, batch: pl.DataFrame, n_jobs: int | None, rows: Array, columns: Array) -> list[str]:
        return self._best_clauses(batch, n_jobs, rows, columns)["clause"].fill_null("").to_list()

    def _sentiments(self, batch: pl.DataFrame, n_jobs: int | None, rows: Array, columns: Array) -> Array:
        assert self.sentiment_judge is not None
        found = self._best_clauses(batch, n_jobs, rows, columns)
        return sentiments(found, columns, self.categories, self.sentiment_judge, n_jobs)

    @cached_property
    def _hypotheses(self) -> list[str]:
        return hypotheses_of(self.categories)

    def _explain(self, corpus: Corpus, chosen: Array) -> list[list[str]]:
        """A word is scored as the student would score a text of that word alone."""
        assert self.student is not None
        scores = self.student.logits(corpus.each_word_alone(), self.word_vectors(corpus.words))
        telling = self.categories.reader.without_stop_words(corpus)
        return deciding_words(telling, scores - self.student.head.bias, chosen)

    def describe(self) -> str:
        source = "word vectors" if isinstance(self.knowledge, WordTable) else "a sentence encoder"
        judged = ", and by an entailment model" if self.cascade else ""
        unit, given = ("clause", "every category that it mentions") if self.is_multi_label else ("text", "its category")
        return (
            f"Each {unit} was compared with the categories' names, seeds and any labelled texts by {source}{judged}. "
            "A label model combined those scores with each text's neighbours and shared words, "
            f"and a linear model learnt from the result gave each text {given}."
        )
