"""Fitted models to and from a model file."""

from collections.abc import Iterator
from pathlib import Path

from seedsort.errors import SeedsortError
from seedsort.model.base import Model
from seedsort.storage.model_file import read_model, write_model
from seedsort.storage.parts import Part
from seedsort.storage.schema import CLASSIFIER
from seedsort.storage.theme_schema import THEMES


def schemas() -> Iterator[tuple[str, Part]]:
    yield "classifier", CLASSIFIER
    yield "meaning", THEMES
    from seedsort.storage.topic_schema import TOPIC_MODELS  # slow, so only when it is reached

    yield from TOPIC_MODELS.items()


def save_model(path: Path | str, model: Model, label_type: str = "str") -> None:
    """`label_type` is what Python's labels were: `str`, `int`, `float` or `bool`."""
    for method, schema in schemas():
        settings = schema.keys["settings"][1]
        if isinstance(settings, Part) and settings.kind is type(model.settings):
            return write_model(path, {"method": method, "label_type": label_type, **schema.write(model.for_storing())})
    raise TypeError(f"{type(model).__name__} has no schema")


def load_model(path: Path | str) -> Model:
    return load_with_label_type(path)[0]


def load_with_label_type(path: Path | str) -> tuple[Model, str]:
    document = read_model(path)
    try:
        method, label_type = document.pop("method"), document.pop("label_type")
        return next(schema for name, schema in schemas() if name == method).read(document), label_type
    except (StopIteration, LookupError, TypeError, AttributeError, RecursionError) as cause:
        raise SeedsortError(
            f"{path} holds no model that this seedsort knows. Upgrade seedsort, or fit again."
        ) from cause
