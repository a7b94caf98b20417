"""A prototype vector for each category, from its name, its seeds and its ancestors."""

from collections.abc import Callable

import numpy as np
import polars as pl

from seedsort.classifier.config import Config
from seedsort.model.categories import Categories
from seedsort.numerics import Array, unit
from seedsort.text import clean

# Averaged, so that the wording of no single prompt matters.
_PROMPTS = (
    "{}",
    "this text is about {}",
    "a question about {}",
    "news about {}",
    "a post about {}",
    "topic: {}",
    "this is related to {}",
    "something about {}",
)


def prototypes_of(
    categories: Categories, embed: Callable[[list[str]], Array], config: Config, *, bare: bool = False
) -> Array:
    """Unit vectors. `other` has zeros, as has a category none of whose words has a vector.

    `bare` leaves out the prompts, which only a sentence encoder can read.
    """
    # English prompts mislead in other languages, whose encoders may know a noun only by its capital.
    prompts = ("{}",) if bare else _PROMPTS if categories.language == "en" else ("{title}",)
    nodes = {one.name: one for lineage in categories.lineages for one in lineage}
    phrases = sorted(
        {phrase for one in nodes.values() for phrase in (one.name, one.description, *one.seeds, *one.against)}
    )
    cleaned = clean(pl.Series([categories.spoken(phrase) if phrase in nodes else phrase for phrase in phrases]))
    prompted = embed([prompt.format(phrase, title=phrase.title()) for phrase in cleaned for prompt in prompts])
    vectors = unit(prompted.reshape(len(phrases), len(prompts), -1).sum(axis=1))
    vector_of = dict(zip(phrases, vectors * (cleaned != "").to_numpy()[:, None], strict=True))

    def mean(some: tuple[str, ...]) -> Array:
        return unit(sum((vector_of[phrase] for phrase in sorted(some)), np.zeros_like(vectors[0])))

    def own(name: str) -> Array:
        one = nodes[name]
        for_it = unit(vector_of[name] + config.seed_weight * min(1, len(one.seeds) / 2) * mean(one.seeds))
        for_it = unit(for_it + config.description_weight * vector_of[one.description])
        return unit(for_it - config.against_weight * mean(one.against))

    prototypes = np.array(
        [
            sum(config.parent_weight**level * own(one.name) for level, one in enumerate(lineage))
            for lineage in categories.lineages
        ]
    )
    if categories.other is not None:
        prototypes[categories.other] = 0
    return unit(prototypes)
