"""Fit the default classifier. docs/how-it-works.md follows these steps."""

from dataclasses import replace

from seedsort.classifier.classifier import Classifier, ClassifierSettings
from seedsort.classifier.clause_prototypes import fit_clause_scorer
from seedsort.classifier.config import DEFAULTS, Config, reduce_budgets
from seedsort.classifier.features import Features, FitCache, extract_features
from seedsort.classifier.linear_model import Student
from seedsort.classifier.novelty import Novelty
from seedsort.classifier.student import distil_student
from seedsort.classifier.summary import summarize_fit
from seedsort.classifier.training import TrainingResult, train_teacher
from seedsort.classifier.training_set import TrainingSet, read_training_set
from seedsort.encoders.source import EncoderRecord
from seedsort.model.author_names import AuthorTable
from seedsort.model.inputs import Batches
from seedsort.model.reference import Reference
from seedsort.numerics import repeatable_sums
from seedsort.runtime.progress import task


def fit_classifier(
    batches: Batches,
    settings: ClassifierSettings,
    cache: FitCache,
    n_jobs: int | None = None,
    *,
    with_student: bool = True,
    config: Config = DEFAULTS,
) -> Classifier:
    """With `with_student=False`, a student is distilled only if the settings' own effort needs one."""
    config = reduce_budgets(config) if settings.effort == "fast" else config
    config = replace(config, random_state=settings.random_state)
    data = read_training_set(batches, settings, cache.encoders, config, n_jobs)
    with repeatable_sums(), task("Learning from the texts"):
        features = extract_features(data, cache, config, n_jobs)
        result = train_teacher(data, features, config)
        model = _assemble_model(data, features, result, settings, cache)
        if settings.sentiment and model.clause_scorer is None:
            model = replace(model, clause_scorer=fit_clause_scorer(data, features.task.prototypes, features.embedder))
        if model.student is None and (with_student or settings.effort == "fast" or data.is_large or not model.teacher):
            model = distil_student(model, data, features.task, result.teacher.targets, config)
        if with_student and data.encoder is not None:  # The model is to be saved.
            reference = Reference.of(data.rows["text"], features.first_vectors, data.categories.language, n_jobs)
            model = replace(model, reference=reference)
    return model


def _assemble_model(
    data: TrainingSet, features: Features, result: TrainingResult, settings: ClassifierSettings, cache: FitCache
) -> Classifier:
    categories, head = data.categories.without_examples(), result.teacher.head
    if data.server is not None:  # Refitting a forwarded model must not send texts anywhere.
        settings = replace(settings, judge="auto", judge_model=None)
    novelty, is_supervised = None, data.labels.is_known.all()
    if categories.other is not None and data.encoder is not None and not (data.is_multi_label or is_supervised):
        chosen = result.members.argmax(axis=1)
        novelty = Novelty.of(features.first_vectors, chosen, len(categories.names), categories.other)
    return Classifier(
        settings=replace(settings, categories=None if settings.categories is None else categories.seeds.to_dict()),
        fit_summary=summarize_fit(data, features, result),
        categories=categories,
        knowledge=data.word_table if data.encoder is None else EncoderRecord.of(data.encoder, cache.encoders),
        terms=data.terms,
        teacher=None if data.encoder is None else head,
        student=Student(data.terms, head) if data.encoder is None and not settings.multi_label else None,
        unsure_below=None,
        authors=AuthorTable(*data.authors[:2], result.teacher.author_offsets),
        calibration=result.calibration,
        preparation=data.preparation,
        excerpts=features.embedder.excerpts,
        second_encoder=features.embedder.second_encoder,
        cascade=result.cascade,
        novelty=novelty,
        clause_scorer=features.clause_scorer,
        sentiment_judge=data.sentiment_judge,
    )
