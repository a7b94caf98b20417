"""Which language a corpus is in."""

from functools import cache
from typing import Any

import polars as pl
import simplemma

from seedsort.errors import SeedsortError, did_you_mean
from seedsort.text.clean import clean

_SAMPLE_TEXTS = 500
_SAMPLE_CHARACTERS = 300
_ENGLISH_WORDS = 0.7  # of a text that is plainly English
_LIKELY_SHARE = 0.7  # the least share of foreign texts with at most half their words in English. In French it is 0.85
_TEXTS_TO_RULE_OUT = 300
_FEW_TEXTS = 0.15
_MOST_TEXTS = 0.5
_MINORITY = 0.03  # found, which is about what 5% of short texts give
_SURE = 0.5
_VERY_SURE = 0.7
_OTHER_SCRIPT = r"[\p{L}--\p{Latin}]{2}"


def detect_language(texts: pl.Series) -> str:
    """The ISO 639-1 code of the texts' main language. It is English unless another is evident."""
    sample = _sample(texts)
    if not (others := _for_detector(sample, _FEW_TEXTS * len(sample))):
        return "en"
    code, certainty = _detector().classify(pooled := ". ".join(others))
    if code == "en" or (certainty < _SURE and pooled.isascii()):
        return "en"
    # Brand names are not English words either, but the detector gives them scattered, unsure languages.
    guesses = zip(map(_detector().classify, sample), sample.str.contains(_OTHER_SCRIPT), strict=True)
    foreign = sum(script or guess == code or (guess != "en" and sure > _SURE) for (guess, sure), script in guesses)
    return str(code) if foreign > _MOST_TEXTS * len(sample) else "en"


def has_foreign_minority(texts: pl.Series) -> bool:
    """Whether enough of a mostly English corpus is in other languages to need an encoder that knows them."""
    sample = _sample(texts)
    least = max(2, _MINORITY * len(sample))
    return sum(map(_is_foreign, _for_detector(sample, least))) >= least


def _for_detector(sample: pl.Series, least: float) -> list[str]:
    """The texts that are not plainly English, or none if `least` cannot be foreign. The detector is slow to load."""
    shares = {text: simplemma.in_target_language(text, "en") for text in sample}
    others = [text for text in sample if shares[text] < _ENGLISH_WORDS]
    # Names and jargon seldom make up half of a text, and foreign words mostly do.
    likely = sum(shares[text] <= 0.5 and (text.count(" ") > 1 or not text.isascii()) for text in others)
    is_ruled_out = len(sample) >= _TEXTS_TO_RULE_OUT and likely < _LIKELY_SHARE * least
    return [] if len(others) < least or is_ruled_out else others


def is_plain_english(text: str) -> bool:
    return bool(simplemma.in_target_language(text, "en") >= _ENGLISH_WORDS)


def _is_foreign(text: str) -> bool:
    code, certainty = _detector().classify(text)
    is_other_script = sum(letter > "\u036f" for letter in text) > len(text) / 2
    return is_other_script or (code != "en" and certainty > _VERY_SURE and " " in text)


def _sample(texts: pl.Series) -> pl.Series:
    spread = texts.gather_every(max(1, len(texts) // _SAMPLE_TEXTS)).str.slice(0, _SAMPLE_CHARACTERS)
    return clean(spread).str.extract_all(r"[\p{L}\p{M}]+").list.join(" ").replace("", None).drop_nulls()


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    detector = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    detector.set_languages([code for code in detector.labels if len(code) == 2])  # the rest are dialects
    return detector


def resolve_language(given: str | None, texts: pl.Series) -> str:
    """The code for what the user typed (`de`, `de-AT`, `German`), or else the texts' own language."""
    if given is None:
        return detect_language(texts)
    codes = {name.lower(): code for code, name in _names().items()} | {code: code for code in _names()}
    typed = given.strip().lower().replace("_", "-").partition("-")[0]
    if typed not in codes:
        raise SeedsortError(
            f"{given!r} is not a known language. Give a two-letter code such as en, de or zh."
            + did_you_mean(typed, codes)
        )
    return codes[typed]


def language_name(code: str) -> str:
    return _names().get(code, code)


@cache
def _names() -> dict[str, str]:
    from iso639 import iter_langs

    # The standard has "Modern Greek (1453-)". Where two then share a name, the two-letter code comes last and wins.
    known = sorted((one for one in iter_langs() if one.pt1 or one.pt2t), key=lambda one: bool(one.pt1))
    return {one.pt1 or one.pt2t: one.name.partition(" (")[0].removeprefix("Modern ") for one in known}
