"""The model that sorted a file, as `evaluate`, `audit` and `report` are told of it."""

from os import PathLike
from pathlib import Path
from typing import Protocol

from seedsort.errors import SeedsortError


class DescribedModel(Protocol):
    def describe(self) -> str: ...

    def telling_words(self, n: int = 10) -> dict[str, list[str]]: ...


GivenModel = DescribedModel | str | PathLike[str] | None


def opened(model: GivenModel) -> DescribedModel | None:
    if not isinstance(model, str | PathLike):
        return model
    from seedsort.storage.models import load_model  # Slow to import.

    return load_model(Path(model))


def is_multi_label(model: DescribedModel | None, *, single_label: bool, multi_label: bool) -> bool | None:
    """Whether a row may have several categories. None leaves it to the cells."""
    if single_label and multi_label:
        raise SeedsortError("--single-label and --multi-label are mutually exclusive.")
    if single_label or multi_label:
        return multi_label
    if model is None:
        return None
    return bool(getattr(_attribute(model, "settings"), "multi_label", False))


def ancestors_in(model: DescribedModel | None) -> dict[str, list[str]]:
    """The nets above each category, innermost first."""
    lineages = getattr(_attribute(model, "categories"), "lineages", [])
    return {leaf.name: [net.name for net in above] for leaf, *above in lineages}


def _attribute(model: DescribedModel | None, name: str) -> object:
    return getattr(getattr(model, "model_", model), name, None)  # an estimator holds its model
