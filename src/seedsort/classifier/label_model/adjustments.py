"""Three adjustments of the network's single-label logits, for tasks that its training covers poorly.

Each fades as the labels grow.
"""

import numpy as np

from seedsort.classifier.label_model.name_signals import MAX_EPISODE_ROW_COUNT, average_top_rows
from seedsort.classifier.label_model.task import Labels, Task
from seedsort.numerics import TINY, Array, softmax

_PRIOR_EXPONENT = 0.15
_OTHER_LEVEL, _OTHER_WEIGHT = 0.25, 25.0
_MIN_QUARTILE_ROWS = 20


def adjust_logits(logits: Array, initial_logits: Array, task: Task, labels: Labels) -> Array:
    if task.label_space.is_multi_label:
        return logits
    # The training loss favours small categories, which would split a file that has only one. Restore part of the prior.
    adjustment = _PRIOR_EXPONENT * np.log(softmax(logits + task.rules).mean(axis=0) + 1 / len(logits))
    # On a corpus that is larger than any episode and clusters by its names, the mean with self-training is better.
    size_weight = np.interp(len(logits), [MAX_EPISODE_ROW_COUNT, 2 * MAX_EPISODE_ROW_COUNT], [0, 0.5])
    adjustment = adjustment + np.float32(size_weight * task.homophily) * (initial_logits - logits)
    if task.other is not None and task.is_named.sum() <= 2 and len(logits) >= _MIN_QUARTILE_ROWS:
        adjustment[:, task.other] -= _OTHER_WEIGHT * max(_compute_relevance(task) - _OTHER_LEVEL, 0)
    return np.asarray(logits + labels.scarcity * adjustment, np.float32)


def _compute_relevance(task: Task) -> float:
    """Return the lower quartile of the rows' cosines to their nearest name, relative to that name's top texts.

    With one or two names, the centred signals cannot show whether nearly every text fits, so that `other` is rare.
    """
    cosines = task.first_cosines[:, task.is_named]
    top_cosines = average_top_rows(cosines, max(3, len(cosines) // (10 * cosines.shape[1])))
    return float(np.quantile((cosines / np.maximum(top_cosines, TINY)).max(axis=1), 0.25))
