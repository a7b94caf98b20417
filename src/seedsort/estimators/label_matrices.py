"""Several labels a text, in the forms that Python callers use, as cells such as `food|service`."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse

from seedsort.errors import SeedsortError
from seedsort.model.label_sets import check_splittable, join_labels
from seedsort.numerics import Array


def indicator_matrix(y: Any) -> Array | None:
    """`y` as floats, if it is a table of 0 and 1. A row with -1 or a missing value is unlabelled."""
    if y is None or hasattr(y, "npartitions"):
        return None
    try:
        matrix = np.asarray(y.toarray() if sparse.issparse(y) else y)
        if matrix.ndim != 2 or matrix.dtype.kind == "U" or not matrix.size:
            return None
        matrix = matrix.astype(float)
    except TypeError, ValueError:
        return None
    return matrix if np.isin(np.nan_to_num(matrix), (-1, 0, 1)).all() else None


def label_cells(y: Any, classes: list[str]) -> Any:
    """`classes` name a matrix's columns, unless it is a data frame, whose own names count."""
    if (matrix := indicator_matrix(y)) is not None:
        names = list(map(str, y.columns)) if hasattr(y, "columns") else classes
        if len(names) != matrix.shape[1]:
            raise SeedsortError(
                f"The labels have {matrix.shape[1]} columns. Give one for each category, in alphabetical order."
            )
        return [join_labels(np.array(names)[row > 0]) if (row >= 0).all() else None for row in matrix]
    if hasattr(y, "npartitions") or isinstance(y, str) or not isinstance(y, Iterable):
        return y
    return [_cell(label) if isinstance(label, Iterable) and not isinstance(label, str) else label for label in y]


def _cell(labels: Iterable[Any]) -> str:
    names = sorted(map(str, labels))
    check_splittable(names)
    return join_labels(names)
