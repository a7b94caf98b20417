"""`classify`, `predict` and `train`: from files to files."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from seedsort.classifier.classifier import ClassifierSettings
from seedsort.classifier.features import FitCache
from seedsort.classifier.fitting import fit_classifier
from seedsort.commands.sorting import Outputs, Summary, sort_file
from seedsort.commands.text_file import TextFile
from seedsort.encoders.encoder import EncoderPool
from seedsort.errors import SeedsortError
from seedsort.io import check_output
from seedsort.model.base import Effort, Model, PredictOptions
from seedsort.model.notes import accuracy_notes
from seedsort.runtime.cluster import engine_for
from seedsort.runtime.engine import Engine
from seedsort.seeds import as_seeds
from seedsort.storage.models import load_model, save_model
from seedsort.text import detect_language, language_name, resolve_language


@dataclass(frozen=True)
class Fitting:
    """The options that say how to fit. Each method takes those that it has."""

    method: str = "auto"
    categories: Any = None
    other: bool = False
    as_published: bool = False
    n_topics: int | None = None
    embeddings: str | None = None
    language: str | None = None
    effort: Effort | None = None
    random_state: int = 0
    judge: str = "auto"
    judge_model: str | None = None
    cache: Path | None = None
    multi_label: bool = False
    sentiment: bool = False

    def check(self, file: TextFile) -> None:
        seeded = self.method in ("seedbtm", "seedtbtm")
        unusable = {
            "--as-published": self.as_published and self.method == "auto",
            "-k": self.n_topics is not None and self.method != "btm-svm",
            "--judge": self.judge.lower() not in ("auto", "none") and self.method != "auto",
            "--cache": self.cache is not None and self.method != "auto",
            "--multi-label": self.multi_label and self.method != "auto",
            "--sentiment": self.sentiment and self.method != "auto",
            "--other": self.other and seeded,
            "--label": file.label is not None and seeded,
            "--embeddings": self.embeddings is not None and self.method == "btm-svm",
            "--author": file.author is not None and self.method == "btm-svm",
        }
        for option, given in unusable.items():
            if given:
                raise SeedsortError(
                    f"--method {self.method} has no use for {option}. Leave it out, or choose another method."
                )


def fit(file: TextFile, how: Fitting, engine: Engine, threads: int | None, *, with_student: bool) -> Model:
    common: dict[str, Any] = {"language": how.language, "random_state": how.random_state}
    if how.method == "auto":
        settings = ClassifierSettings(
            how.categories,
            how.other,
            how.effort or "auto",
            how.embeddings,
            judge=how.judge,
            judge_model=how.judge_model,
            multi_label=how.multi_label,
            sentiment=how.sentiment,
            **common,
        )
        return fit_classifier(
            file.batches, settings, FitCache(EncoderPool(how.cache)), threads, with_student=with_student
        )
    # The other methods bring in Numba, which is slow to import.
    if how.method == "btm-svm":
        from seedsort.topics.svm import SVMSettings
        from seedsort.topics.svm_fitting import fit_topic_svm

        return fit_topic_svm(file.batches, SVMSettings(how.n_topics, how.as_published, **common), engine)
    from seedsort.topics.seeded_btm import SeedBTMSettings, SeedTBTMSettings
    from seedsort.topics.seeded_fitting import fit_seeded_topics

    kind = SeedTBTMSettings if how.method == "seedtbtm" else SeedBTMSettings
    return fit_seeded_topics(
        file.batches, kind(how.categories, how.as_published, how.embeddings, **common), EncoderPool(), engine, threads
    )


def classify(
    file: TextFile, how: Fitting, options: PredictOptions, top: int, outputs: Outputs, scheduler: str | None
) -> Summary:
    how.check(file)
    outputs.check(file, [Path(name) for name in (how.categories, how.embeddings) if isinstance(name, str | Path)])
    if isinstance(how.categories, Path) and file.table.given_encoding:
        how = replace(how, categories=as_seeds(how.categories, at_least=1, encoding=file.table.given_encoding))
    with engine_for(scheduler, options.n_jobs) as engine:
        model = fit(file, how, engine, options.n_jobs, with_student=outputs.model is not None or options.explain)
        summary = sort_file(file, model, options, top, outputs, engine)
    summary.notes[:0] = [
        *accuracy_notes(model.fit_summary, model.is_multi_label),
        *model.fit_summary.notes,
        *file.corrections.notes(),
    ]
    return summary


def open_model(
    saved: Path, file: TextFile, embeddings: str | None, judge: str | None, language: str | None, cache: Path | None
) -> Model:
    """The saved model, if it suits the file's language."""
    model = load_model(saved)
    first = next(file.batches(), None)
    if language is None and first is not None:
        found = detect_language(first["text"])
        if found not in ("en", model.language):
            raise SeedsortError(
                f"These texts seem to be in {language_name(found)}, but the model was fitted on "
                f"{language_name(model.language)}. Run `seedsort classify` on them, or pass "
                f"--language {model.language} to use this model all the same."
            )
    elif language is not None and resolve_language(language, pl.Series()) != model.language:
        raise SeedsortError(f"The model was fitted on {language_name(model.language)}. Fit another for these texts.")
    model.use_cache(cache)
    return model.with_models_at(embeddings, judge)


def predict(
    file: TextFile, model: Model, options: PredictOptions, top: int, outputs: Outputs, scheduler: str | None
) -> Summary:
    with engine_for(scheduler, options.n_jobs) as engine:
        return sort_file(file, model, options, top, outputs, engine)


def train(file: TextFile, how: Fitting, save: Path, threads: int | None, scheduler: str | None) -> Model:
    how.check(file)
    check_output(save, inputs=file.table.paths)
    with engine_for(scheduler, threads) as engine:
        model = fit(file, how, engine, threads, with_student=True)
    save_model(save, model)
    return model
