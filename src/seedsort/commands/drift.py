"""The check for drift, as `predict` runs it and as a function."""

from typing import Any

from seedsort.advice.drift import DriftCheck, HasReference, find_drift
from seedsort.commands.given import given_batches, given_model
from seedsort.commands.sorting import Summary
from seedsort.commands.text_file import TextFile
from seedsort.errors import SeedsortError
from seedsort.model.base import PredictOptions
from seedsort.model.reference import LEAST_REFERENCE_TEXTS
from seedsort.model.sample import draw_sample


def check_drift(
    model: Any,
    texts: Any,
    *,
    text: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    n_jobs: int | None = None,
) -> DriftCheck:
    """Whether these texts differ from those that the model was fitted on, and which of their themes are new.

    `model` is a saved model's path or a fitted estimator. `texts` is a path, with `text` naming its column,
    or a list or column.
    """
    fitted = given_model(model)
    if not isinstance(fitted, HasReference) or fitted.reference is None:
        raise SeedsortError(
            "This model has no record of its texts to compare with. Fit the default method or themes by meaning, "
            f"with a sentence encoder, on at least {LEAST_REFERENCE_TEXTS} different texts."
        )
    return find_drift(fitted, draw_sample(given_batches(texts, text, sheet, encoding), 0), n_jobs)


def drift_notes(summary: Summary, file: TextFile, options: PredictOptions) -> list[str]:
    """For a file that was sorted. At effort `fast` there are none, for no text may reach the encoder."""
    model = summary.model
    is_fast = (options.effort or getattr(model.settings, "effort", None)) == "fast"
    if is_fast or not summary.counts or not isinstance(model, HasReference) or model.reference is None:
        return []
    return list(find_drift(model, draw_sample(file.batches, 0), options.n_jobs).lines())
