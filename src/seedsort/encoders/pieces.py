"""A word's vector from the vectors of the pieces that a tokenizer cuts it into."""

from collections.abc import Callable
from itertools import chain

import numpy as np
from scipy import sparse

from seedsort.numerics import Array
from seedsort.text.corpus import offsets_of


def sum_pieces(pieces: list[list[int]], embeddings_of: Callable[[list[int]], Array]) -> Array:
    used, columns = np.unique(np.fromiter(chain.from_iterable(pieces), np.int64), return_inverse=True)
    offsets = offsets_of(np.fromiter(map(len, pieces), np.int64))
    counts = sparse.csr_array((np.ones(len(columns), np.float32), columns, offsets), (len(pieces), len(used)))
    vectors: Array = counts @ embeddings_of(used.tolist())
    return vectors
