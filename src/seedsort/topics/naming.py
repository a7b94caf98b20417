"""Show a cluster of texts to a reader: its telling phrases, a name, and typical texts."""

from collections.abc import Callable, Iterable

import numpy as np

from seedsort.model.base import TELLING_WORDS
from seedsort.model.phrases import Phrases
from seedsort.numerics import Array, unit
from seedsort.seeds import name_key

Encode = Callable[[list[str]], Array]
Scored = dict[int, float]  # phrases with their scores, best first

TYPICAL_TEXTS = 3
_PHRASES_ENCODED = 12
_MEAN_REMOVED = 0.8  # not all of it, or a cluster of all the texts would have no direction
_NAME_PHRASES = 3
_PAIR_BONUS = 1.6  # "credit card" reads better than "credit", though it can never be in more texts
_WEAKEST_IN_NAME = 0.05  # of the best phrase's score
_TYPICAL_CANDIDATES = 30
_SAME_TEXT = 0.85  # in cosine


def name_clusters(
    phrases: Phrases, vectors: Array, clusters: list[Array], encode: Encode | None, taken: Iterable[str] = ()
) -> list[tuple[str, list[str]]]:
    """Each cluster's name and telling phrases, which no other shares. Both are empty if its texts share no word.

    `encode` is the encoder of `vectors`, if they have one. No part of a name is among the `taken` names.
    """
    telling, keys = _telling_phrases(phrases, clusters), set(map(name_key, taken))
    spelt = {phrase: phrases.spelling(phrase) for scores in telling for phrase in scores}
    if encode is not None and spelt:
        telling = _by_meaning(telling, spelt, vectors, clusters, encode)
    return [(_name(phrases, scores, spelt, keys), [spelt[phrase] for phrase in scores]) for scores in telling]


def _by_meaning(
    telling: list[Scored], spelt: dict[int, str], vectors: Array, clusters: list[Array], encode: Encode
) -> list[Scored]:
    """Weigh the best phrases by how near they are to the cluster, for "way" may be as frequent in it as "legroom"."""
    best = [list(scores)[:_PHRASES_ENCODED] for scores in telling]
    encoded = iter(encode([spelt[phrase] for some in best for phrase in some]))
    mean, weighed = vectors.mean(axis=0), []
    for scores, some, rows in zip(telling, best, clusters, strict=True):
        direction = unit(vectors[rows].mean(axis=0) - _MEAN_REMOVED * mean)
        nearness = {phrase: float(unit(next(encoded) - _MEAN_REMOVED * mean) @ direction) for phrase in some}
        new = {phrase: score * max(nearness.get(phrase, 0), 0.01) ** 2 for phrase, score in scores.items()}
        weighed.append(dict(sorted(new.items(), key=lambda pair: -pair[1])))
    return weighed


def _telling_phrases(phrases: Phrases, clusters: list[Array]) -> list[Scored]:
    """A phrase goes only to the cluster that it tells best."""
    texts, held = phrases.held.shape[0], phrases.held.tocsr()
    weights = np.array([_readability(lemmas) for lemmas in phrases.lemmas])
    best, owner = np.zeros(len(weights)), np.full(len(weights), -1)
    for number, rows in enumerate(clusters):
        inside = held[rows].sum(axis=0)
        # One more text outside, so that a cluster of all the texts has phrases too.
        lift = inside / len(rows) / (phrases.counts / (texts + 1))
        scores = weights * np.where(inside > 1, inside / len(rows) ** 0.5 * np.log(np.maximum(lift, 1)), 0)
        owner[scores > best], best = number, np.maximum(best, scores)
    found: list[Scored] = [{} for _ in clusters]
    taken = set()
    for phrase in np.argsort(-best, kind="stable")[: np.count_nonzero(best)].tolist():
        own = found[owner[phrase]]
        if len(own) < TELLING_WORDS and (key := phrases.stems(phrase)) not in taken:
            taken.add(key)
            own[phrase] = best[phrase]
    return found


def _readability(lemmas: tuple[str, ...]) -> float:
    if any(not any(map(str.isalpha, lemma)) or (len(lemma) == 1 and lemma.isascii()) for lemma in lemmas):
        return 0.2
    return _PAIR_BONUS if len(set(lemmas)) > 1 else 1 / len(lemmas)


def _name(phrases: Phrases, scores: Scored, spelt: dict[int, str], taken: set[str]) -> str:
    """The few best phrases that repeat no word."""
    parts, used = list[str](), set[str]()
    for phrase, score in scores.items():
        if len(parts) == _NAME_PHRASES or (parts and score < _WEAKEST_IN_NAME * max(scores.values())):
            break
        if used.isdisjoint(stems := phrases.stems(phrase)) and name_key(spelt[phrase]) not in taken:
            parts.append(spelt[phrase])
            used.update(stems)
    return ", ".join(parts)


def typical_rows(points: Array, rows: Array) -> list[int]:
    """The few nearest to their centre, none of which only repeats another."""
    nearest = rows[np.argsort(-(points[rows] @ points[rows].sum(axis=0)), kind="stable")]
    chosen: list[int] = []
    for row in nearest[:_TYPICAL_CANDIDATES].tolist():
        if len(chosen) < TYPICAL_TEXTS and not (points[chosen] @ points[row] > _SAME_TEXT).any():
            chosen.append(row)
    return chosen
