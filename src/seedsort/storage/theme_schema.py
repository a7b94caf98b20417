"""Format 3: themes by meaning."""

from seedsort.storage.parts import Part
from seedsort.storage.schema import BOILERPLATE, CALIBRATION, ENCODER, NAME_ONLY, REFERENCE, SUMMARY
from seedsort.topics.meaning import ThemeModel, ThemeSettings

_SETTINGS = Part(ThemeSettings, "n_topics", "language", "random_state", embeddings=("embeddings", NAME_ONLY))
THEMES = Part(
    ThemeModel,
    "language",
    "weights",
    "bias",
    settings=("settings", _SETTINGS),
    summary=("fit_summary", SUMMARY),
    encoder=("knowledge", ENCODER),
    boilerplate=("boilerplate", BOILERPLATE),
    calibration=("calibration", CALIBRATION),
    reference=("reference", REFERENCE),
)
