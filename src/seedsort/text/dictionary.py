"""Distinguish a language's general vocabulary from proper names and unknown words."""

from collections.abc import Mapping
from functools import lru_cache

from simplemma.strategies.dictionaries.dictionary_factory import DEFAULT_DICTIONARY_FACTORY

from seedsort.text.lexicon import TOKEN_CACHE_SIZE, get_dictionary_code, is_unspaced, stop_words

_JIEBA_PROPER_NOUN_TAGS = ("nr", "ns", "nt", "nz")  # prefixes for persons, places, organisations and other names
_GERMAN_NOUN_SUFFIXES = ("e", "n", "en", "er", "es", "nen")  # not "s", which a name takes in the genitive


@lru_cache(TOKEN_CACHE_SIZE)
def is_general_word(word: str, language: str) -> bool:
    """Return whether the lower-case `word` is a stop word, or is in the dictionary and not also listed as a name.

    The dictionaries are those that lemmatisation and segmentation load anyway.
    """
    if not word or any(map(str.isdigit, word)):
        return False
    if word in stop_words(language):
        return True
    if is_unspaced(word[0]):
        return len(word) == 1 or (language == "zh" and _is_general_chinese_word(word))
    if (code := get_dictionary_code(language)) is None:
        return False
    lemmas, capitalised = DEFAULT_DICTIONARY_FACTORY.get_dictionary(code), word.capitalize()
    if code == "de" and capitalised in lemmas:
        return lemmas.get(word) == word or _is_german_common_noun(lemmas[capitalised], lemmas)
    return lemmas.get(word) == word and (capitalised == word or capitalised not in lemmas)


def _is_german_common_noun(noun: str, lemmas: Mapping[str, str]) -> bool:
    """German capitalises every noun, so a common noun is recognised by its inflected forms."""
    return any(lemmas.get(noun + suffix) == noun for suffix in _GERMAN_NOUN_SUFFIXES)


def _is_general_chinese_word(word: str) -> bool:
    import rjieba  # slow to import

    return rjieba.has_word(word) and not any(tag.startswith(_JIEBA_PROPER_NOUN_TAGS) for _, tag in rjieba.tag(word))
