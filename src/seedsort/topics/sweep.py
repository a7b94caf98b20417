"""The E-step of BTM over counted biterms: the kernel that all the speed comes from."""

import numpy as np

from seedsort.numerics import Array
from seedsort.runtime.compile import kernel
from seedsort.topics.simd import (
    WIDTH,
    load,
    multiply_add,
    multiply_add_rows,
    over_totals,
    repeat,
    row_starts,
    store,
    weigh_rows,
)

_FLOOR = np.float32(1e-30)
_WIDEST_UNROLLED = 48  # each width takes a second to compile, once


def expected_counts(first: int, bounds: Array, partners: Array, counts: Array, table: Array, scale: Array) -> Array:
    """For each word of a shard, how many of its biterms fall to each topic.

    A biterm (i, j) belongs to topic z in proportion to `scale[z] * table[i, z] * table[j, z]`.
    Each row only reads the table, so shards need no locks and no sum afterwards.
    """
    if len(partners) < WIDTH:
        partners, counts = np.pad(partners, (0, WIDTH)), np.pad(counts, (0, WIDTH))
    # A tuple's length is part of its type, so Numba compiles a narrow table's loops over topics away.
    vectors = (0,) * (table.shape[1] // WIDTH) if table.shape[1] <= _WIDEST_UNROLLED else ()
    return _expected_counts(first, bounds, partners, counts, table, scale, vectors)


@kernel
def _expected_counts(
    first: int, bounds: Array, partners: Array, counts: Array, table: Array, scale: Array, vectors: tuple[int, ...]
) -> Array:
    width = WIDTH * len(vectors) or table.shape[1]
    expected = np.empty((len(bounds) - 1, width), np.float32)
    own = np.empty(width, np.float32)
    pulled = np.empty(width, np.float32)
    zero, floor = repeat(0), repeat(_FLOOR)
    for row in range(len(bounds) - 1):
        for z in range(0, width, WIDTH):
            store(own, z, multiply_add(load(table, (first + row) * width + z), load(scale, z), zero))
            store(pulled, z, zero)
        end = bounds[row + 1]
        # Eight biterms at a time, so that they share the work of summing across lanes, and one division.
        for start in range(bounds[row], end, WIDTH):
            at = min(start, len(partners) - WIDTH)  # the biterms of other rows get weight 0
            starts = row_starts(partners, at, width)
            sums = (floor, floor, floor, floor, floor, floor, floor, floor)
            for z in range(0, width, WIDTH):
                sums = multiply_add_rows(table, z, starts, load(own, z), sums)
            weights = over_totals(load(counts, at), sums, start - at, end - at)
            for z in range(0, width, WIDTH):
                store(pulled, z, weigh_rows(table, z, starts, weights, load(pulled, z)))
        for z in range(0, width, WIDTH):
            store(expected, row * width + z, multiply_add(load(own, z), load(pulled, z), zero))
    return expected
