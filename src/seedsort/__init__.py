"""Sort short texts into your own categories, with no labelled data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from seedsort.errors import SeedsortError

if TYPE_CHECKING:
    from seedsort.commands.audit import audit
    from seedsort.commands.drift import check_drift
    from seedsort.commands.evaluate import evaluate
    from seedsort.commands.report import build_report
    from seedsort.commands.suggest import suggest
    from seedsort.estimators.btm import BTM
    from seedsort.estimators.classifier import SeedClassifier
    from seedsort.estimators.loading import load
    from seedsort.estimators.papers import BTMSVM, SeedBTM, SeedTBTM
    from seedsort.estimators.themes import Themes

__all__ = [
    "BTM",
    "BTMSVM",
    "SeedBTM",
    "SeedClassifier",
    "SeedTBTM",
    "SeedsortError",
    "Themes",
    "audit",
    "build_report",
    "check_drift",
    "evaluate",
    "load",
    "suggest",
]

# Imported on first use, so that `seedsort --help` loads nothing heavy.
_MODULE_OF = {
    "BTM": "estimators.btm",
    "BTMSVM": "estimators.papers",
    "SeedBTM": "estimators.papers",
    "SeedClassifier": "estimators.classifier",
    "SeedTBTM": "estimators.papers",
    "Themes": "estimators.themes",
    "audit": "commands.audit",
    "build_report": "commands.report",
    "check_drift": "commands.drift",
    "evaluate": "commands.evaluate",
    "load": "estimators.loading",
    "suggest": "commands.suggest",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        from importlib.metadata import version

        return version("seedsort")
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'seedsort' has no attribute {name!r}")
    return getattr(import_module(f"seedsort.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
