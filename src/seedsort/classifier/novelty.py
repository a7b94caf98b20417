"""Give `other` to a text that is unlike all of the fit's. A linear model knows only the kinds that it has seen."""

from dataclasses import dataclass

import numpy as np

from seedsort.model.calibration import RULED_OUT
from seedsort.model.k_means import sum_by_cluster
from seedsort.numerics import Array, row_products, unit

_LEAST_PER_CENTRE = 5  # texts, so that a centre does not reveal one text's vector
_LEAST_TEXTS = 50
_NOVEL_SHARE = 0.01
_LOGITS_PER_COSINE = 15


@dataclass(frozen=True)
class Novelty:
    centres: Array
    """Of each category's texts, by the first encoder. Zeros for `other`, and for a category with few texts."""
    novel_below: float
    """The cosine to the nearest centre."""

    @classmethod
    def of(cls, vectors: Array, chosen: Array, categories: int, other: int) -> Novelty | None:
        """None if there are too few texts to tell what is usual."""
        has_centre = np.bincount(chosen, minlength=categories) >= _LEAST_PER_CENTRE
        has_centre[other] = False
        if len(rows := np.flatnonzero(has_centre[chosen])) < _LEAST_TEXTS:
            return None
        vectors, chosen = vectors[rows], chosen[rows]
        sums = sum_by_cluster(vectors, chosen, categories)
        cosines = vectors @ unit(sums).T
        own_centres = unit(sums[chosen] - vectors)  # without the text, as if it were new
        cosines[np.arange(len(rows)), chosen] = (vectors * own_centres).sum(axis=1)
        return cls(unit(sums), float(np.quantile(cosines.max(axis=1), _NOVEL_SHARE)))

    def rescored(self, logits: Array, vectors: Array, other: int) -> Array:
        """A text that goes to a category with no centre stays there, for nothing is known of such texts."""
        shortfall = self.novel_below - row_products(vectors, self.centres).max(axis=1)
        has_centre = np.asarray(self.centres.any(axis=1))[logits.argmax(axis=1)]
        is_novel = (shortfall > 0) & has_centre & (logits[:, other] > RULED_OUT / 2)
        raised = logits.copy()
        raised[:, other] = np.where(is_novel, logits.max(axis=1) + _LOGITS_PER_COSINE * shortfall, logits[:, other])
        return raised
