"""The words and phrases worth adding to a category's seeds."""

from dataclasses import dataclass

import numpy as np

from seedsort.advice.sorted_texts import SortedTexts
from seedsort.numerics import TINY, Array
from seedsort.seeds.categories import walk
from seedsort.text.lexicon import stems

WORDS_PER_CATEGORY = 20
LEAST_PURITY = 0.25  # low, because a word that the model is unsure of helps most as a seed
ENOUGH_LIFT = 20  # for a rare category, a purity of this many times its share is enough
COVERED_WEIGHT = 0.5
UNCERTAINTY_WEIGHT = 4.0
SHARPENING_POWER = 4  # raw probabilities are too flat to assign a word to one category
_CANDIDATES = 200
_EXAMPLE_LENGTH = 80


@dataclass(frozen=True)
class SuggestedSeed:
    seed: str
    texts: int
    """How many texts hold it."""
    share: float
    """Of those, the share that is in the category now."""
    example: str


def suggest_seeds(result: SortedTexts, category: int, n: int = WORDS_PER_CATEGORY) -> list[SuggestedSeed]:
    """Frequent and specific phrases. Texts that earlier phrases cover count for less, so that the list is varied."""
    if category == result.other:  # a seed would turn it into an ordinary category
        return []
    phrases, membership = result.features.phrases, _sharpened(result, category)
    overall = membership.mean()
    purity = (phrases.held.T @ membership + overall / 2) / (phrases.counts + 0.5)
    specific = np.maximum(purity - overall, 0) * (purity >= min(LEAST_PURITY, ENOUGH_LIFT * overall))
    weights = membership * (1 + UNCERTAINTY_WEIGHT * (1 - result.confidence))
    candidates = np.argsort(-specific * (phrases.held.T @ weights), kind="stable")[:_CANDIDATES]
    held, scores = phrases.held[:, candidates].T, specific[candidates]

    taken, found = _stems_in_use(result, category), list[SuggestedSeed]()
    while len(found) < n and (gains := scores * (held @ weights)).any():
        scores[best := gains.argmax()] = 0
        phrase = candidates[best]
        rows, key = phrases.rows(phrase), phrases.stems(phrase)
        weights[rows] *= COVERED_WEIGHT
        inside = rows[result.chosen[rows] == category]
        if len(inside) > 1 and taken.isdisjoint([key, *((stem,) for stem in key)]):
            taken.add(key)
            example = _example(result, inside)
            found.append(SuggestedSeed(phrases.spelling(phrase), len(rows), len(inside) / len(rows), example))
    return found


def _sharpened(result: SortedTexts, category: int) -> Array:
    powers = (result.probabilities / (result.confidence[:, None] + TINY)) ** SHARPENING_POWER
    membership: Array = powers[:, category] / (powers.sum(axis=1) + TINY)
    return membership


def _stems_in_use(result: SortedTexts, category: int) -> set[tuple[str, ...]]:
    """Every category's seeds, and this one's name and `not` words."""
    categories = result.categories
    place = categories.names.index(result.names[category])
    typed = [seed for one, _ in walk(categories.seeds.categories) for seed in one.seeds]
    typed += [word for one in categories.lineages[place] for word in one.against]
    terms = [categories.reader.term_of_seed.get(seed, "").split() for seed in typed]
    terms += [*categories.name_words, *([word] for word in categories.name_words[place])]
    return {tuple(stems(words, categories.language)) for words in terms}


def _example(result: SortedTexts, rows: Array) -> str:
    """A sure text that is long enough to show the word in use, and no longer."""
    texts = result.features.texts.gather(rows)
    length_gap = np.abs(np.log(texts.str.len_chars().to_numpy() / _EXAMPLE_LENGTH))
    return str(texts[int(np.argmax(result.confidence[rows] - 0.1 * length_gap))])
