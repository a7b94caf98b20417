"""The judge of a model, and the premises and hypotheses that it reads."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from seedsort.classifier.label_model.task import Judgements
from seedsort.encoders.encoder import EncoderPool
from seedsort.encoders.judge import AUTO
from seedsort.errors import SeedsortError
from seedsort.model.categories import Categories
from seedsort.numerics import Array
from seedsort.text import clean
from seedsort.text.language import is_plain_english, language_name

if TYPE_CHECKING:
    from seedsort.encoders.server_judge import ServerJudge

_MOST_CHARACTERS = 500


@dataclass(frozen=True)
class Premises:
    """The text that the judge reads for each pair of a row and a category."""

    texts: list[str]
    """Each row's whole text, followed by any clauses of it."""
    offsets: Array
    """The index in `texts` at which each row starts, and then `len(texts)`."""
    indices: Array
    """Indices into `texts`, which broadcast to (row_count, category_count)."""

    @classmethod
    def from_texts(cls, texts: list[str]) -> Premises:
        return cls(texts, np.arange(len(texts) + 1), np.arange(len(texts))[:, None])

    @property
    def segment_counts(self) -> Array:
        return np.diff(self.offsets)


@dataclass(frozen=True)
class JudgeRecord:
    """Names a model's judge, which is loaded on first use."""

    name: str
    revision: str | None
    only_english_rows: bool
    """Set in a file of mixed languages, if the judge cannot read them all."""
    pool: EncoderPool = field(default_factory=EncoderPool, repr=False)

    def moved_to(self, name: str) -> JudgeRecord:
        judge = self.pool.judge(name)
        return replace(self, name=judge.name, revision=judge.revision)

    def reads(self, texts: list[str]) -> Array:
        return np.array([not self.only_english_rows or is_plain_english(text) for text in texts], bool)

    def log_odds(self, pairs: list[tuple[str, str]], n_jobs: int | None) -> Array:
        """That each text entails its hypothesis."""
        pairs = [(text[:_MOST_CHARACTERS], hypothesis) for text, hypothesis in pairs]
        return self.pool.judge(self.name, self.revision).entailment(pairs, n_jobs)

    def judge_pairs(
        self, premises: Premises, hypotheses: list[str], is_selected: Array, n_jobs: int | None
    ) -> Judgements:
        """Score the pairs where `is_selected` is True, in the rows whose language the judge reads."""
        is_judged, rows = is_selected.copy(), np.flatnonzero(is_selected.any(axis=1))
        is_judged[rows] &= self.reads([premises.texts[start] for start in premises.offsets[rows]])[:, None]
        indices, columns = np.broadcast_to(premises.indices, is_judged.shape)[is_judged], np.nonzero(is_judged)[1]
        log_odds = np.zeros(is_judged.shape, np.float32)
        pairs = [(premises.texts[index], hypotheses[column]) for index, column in zip(indices, columns, strict=True)]
        log_odds[is_judged] = self.log_odds(pairs, n_jobs)
        return Judgements(log_odds, is_judged)


def choose_judge(
    name: str, model: str | None, language: str, is_mixed: bool, is_needed: bool, pool: EncoderPool
) -> tuple[JudgeRecord | None, ServerJudge | None]:
    """What `--judge` names: a local judge, a server, or neither. It fails now if a judge cannot be had."""
    if "://" in name:
        from seedsort.encoders.server_judge import ServerJudge  # its HTTP client is slow to import

        return None, pool.servers.setdefault((name, model), ServerJudge(name, model))
    if model is not None:
        raise SeedsortError("--judge-model names a model on a server. Give the server's URL as --judge.")
    if name.lower() == "none" or not is_needed or (name == AUTO and language != "en"):
        return None, None
    judge = pool.judge(name)
    if not judge.reads(language):
        raise SeedsortError(f"The judge {name} cannot read {language_name(language)}. Name another, or leave it out.")
    return JudgeRecord(judge.name, judge.revision, is_mixed and not judge.reads("de"), pool), None


def choose_sentiment_judge(name: str, language: str, is_mixed: bool, pool: EncoderPool) -> JudgeRecord:
    """A local one, for a prediction must need no server."""
    judge, _ = choose_judge(AUTO if "://" in name else name, None, language, is_mixed, True, pool)
    if judge is None:
        raise SeedsortError(
            f"--sentiment needs a judge that reads {language_name(language)}. The default reads English. "
            "Name one with --judge NAME, or leave out --sentiment."
        )
    return judge


def hypotheses_of(categories: Categories) -> list[str]:
    """A category with seeds is asked about by its name and the first few, for the name alone may be vague."""
    subjects = []
    for leaf in categories.leaves:
        name, *seeds = clean(pl.Series([categories.spoken(leaf.name), *leaf.seeds[:3]])).str.slice(0, 200)
        subjects.append(f"{name} ({', '.join(seeds)})" if seeds else name)
    return [f"This example is about {subject}." for subject in subjects]
