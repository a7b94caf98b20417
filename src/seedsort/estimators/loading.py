"""A saved model as an estimator."""

from pathlib import Path
from typing import Any

from seedsort.classifier.classifier import Classifier
from seedsort.estimators.classifier import SeedClassifier
from seedsort.estimators.themes import Themes
from seedsort.storage.models import load_with_label_type
from seedsort.topics.meaning import ThemeModel


def load(path: Path | str, *, embeddings: Any = None, judge: Path | str | None = None) -> Any:
    """The fitted estimator in a model file. `embeddings` and `judge` are for models that have moved."""
    model, label_type = load_with_label_type(path)
    model = model.with_models_at(embeddings, judge)
    if isinstance(model, Classifier):
        return SeedClassifier.of(model, label_type)
    if isinstance(model, ThemeModel):
        return Themes.of(model)
    from seedsort.estimators.btm import BTM  # Numba is slow to import
    from seedsort.estimators.papers import BTMSVM, SeedBTM, SeedTBTM

    kinds = {kind.settings_type: kind for kind in (BTM, BTMSVM, SeedBTM, SeedTBTM)}
    return kinds[type(model.settings)].of(model, label_type)
