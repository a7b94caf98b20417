"""A model and texts as a caller in Python gives them: as paths, or as objects."""

from os import PathLike
from pathlib import Path
from typing import Any

from seedsort.commands.text_file import TextFile
from seedsort.errors import SeedsortError
from seedsort.model.base import Model
from seedsort.model.inputs import Batches, batches_of
from seedsort.storage.models import load_model


def given_model(model: Any) -> Model:
    fitted = load_model(Path(model)) if isinstance(model, str | PathLike) else getattr(model, "model_", model)
    if not isinstance(fitted, Model):
        raise SeedsortError("That is no fitted model. Call `fit` first, or give the path of a saved model.")
    return fitted


def given_batches(texts: Any, text: str | None, sheet: str | None, encoding: str | None, author: Any = None) -> Batches:
    if isinstance(texts, str | PathLike):
        return TextFile.open(Path(texts), text=text, author=author, sheet=sheet, encoding=encoding).batches
    if text is not None or sheet is not None or encoding is not None:
        raise SeedsortError(
            "`text`, `sheet` and `encoding` are for a file. Leave them out, and pass the column itself."
        )
    return batches_of(texts, author)
