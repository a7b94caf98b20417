"""What a language does to one token: how it splits, its dictionary form, whether it is a stop word."""

import re
from functools import cache, lru_cache
from importlib.resources import files

import simplemma
import Stemmer
import stopwordsiso
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

UNSPACED = r"\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff"  # Thai, Lao, Myanmar, Khmer, kana and Han have no spaces
_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")
TOKEN_CACHE_SIZE = 200_000
_LONGEST_WORD = 40
_LEMMA_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}
_STOP_WORD_CODES = {"nb": "no", "nn": "no", "sr": "hr", "bs": "hr"}
_CYRILLIC = str.maketrans("abcčćdđefghijklmnoprsštuvzž", "абцчћдђефгхијклмнопрсштувзж")

LEXICON = 2
"""The version of the rules below. A model records the one that it was fitted with, so that its answers never change.

Version 1 takes stopwordsiso's lists as they are, and tells the Turkish İ and I from i and ı.
"""


@lru_cache(TOKEN_CACHE_SIZE)
def words_of(token: str, language: str, lexicon: int = LEXICON) -> tuple[str, ...]:
    """The dictionary forms in one lower-case run of letters."""
    if is_unspaced(token[0]):
        if language == "zh":
            import rjieba  # slow to import

            return tuple(rjieba.cut(token))
        return tuple(token[i : i + 2] for i in range(max(1, len(token) - 1)))
    if len(token) > _LONGEST_WORD:
        return ()
    if lexicon > 1:
        token = token.replace("i\u0307", "i")  # lower-casing İ leaves a second dot
    if token in stop_words(language, lexicon) or (not token.isalpha() and token.isascii()):
        return (token.removesuffix("'s"),)
    return (_lemma(token, language),)


def is_unspaced(character: str) -> bool:
    return _UNSPACED_CHARACTER.match(character) is not None


def get_dictionary_code(language: str) -> str | None:
    """Return simplemma's code for `language`, or None if it has no dictionary for it."""
    code = _LEMMA_CODES.get(language, language)
    return code if code in SUPPORTED_LANGUAGES else None


def _lemma(token: str, language: str) -> str:
    if (code := get_dictionary_code(language)) is None:
        return token
    lemma = simplemma.lemmatize(token, code).lower()
    if len(lemma) < 3 and language == "en" and token.endswith("s"):
        return token  # an abbreviation, such as "aws"
    if language == "en" and len(lemma) > 5 and lemma.endswith("ell") and simplemma.is_known(lemma[:-1], code):
        return lemma[:-1]  # its dictionary takes "cancelled" to "cancell"
    return lemma


@cache
def stop_words(language: str, lexicon: int = LEXICON) -> frozenset[str]:
    if language == "en":  # stock English lists drop words such as "world", "interest" and "order"
        return frozenset((files(__package__) / "english_stop_words.txt").read_text("utf-8").split())
    code = _STOP_WORD_CODES.get(language, language) if lexicon > 1 else language
    words = {"rt", *(word.replace("ß", "ss") for word in stopwordsiso.stopwords(code))}
    if lexicon == 1:
        return frozenset(words)
    if language == "sr":  # written in two alphabets
        words |= {word.replace("lj", "љ").replace("nj", "њ").translate(_CYRILLIC) for word in words}
    lines = map(str.split, (files(__package__) / "content_words.txt").read_text("utf-8").splitlines())
    return frozenset(words.difference(*(listed for first, *listed in lines if first == code)))


def is_stop_word(word: str, language: str, lexicon: int = LEXICON) -> bool:
    return word in stop_words(language, lexicon) or word.isdigit() or (len(word) == 1 and word.isascii())


def stems(words: list[str], language: str, lexicon: int = LEXICON) -> list[str]:
    """Looser keys than lemmas, under which "book" and "booking" are one seed."""
    try:
        stemmer = Stemmer.Stemmer(language, 0)
    except KeyError:
        return words
    found = list(stemmer.stemWords(words))
    # In Turkish the capital of ı is I, which lower-casing turns into i.
    return [stem.replace("ı", "i") for stem in found] if language == "tr" and lexicon > 1 else found
