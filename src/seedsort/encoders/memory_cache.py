"""Keep a network's latest answers in memory, in front of the disk cache."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from seedsort.encoders.disk_cache import DiskCache
from seedsort.numerics import Array


@dataclass
class MemoryCache:
    name: str
    probe: Hashable
    """An item whose answer identifies the network."""
    disk: DiskCache
    most_items: float
    known: dict[Hashable, Array] = field(default_factory=dict)

    def answers(self, run: Callable[[list[Any]], Array], items: list[Any]) -> Array:
        """`run(items)`, which gets only those that are new, each once."""
        known = self.known  # another thread may replace it
        found = {item: known.get(item) for item in items}
        if new := [item for item, answer in found.items() if answer is None]:
            if len(known) > self.most_items:
                known = self.known = {}
            fresh = dict(zip(new, self.disk.answers(self.name, run, new, self.probe), strict=True))
            known.update(fresh)
            found.update(fresh)
        return np.array([found[item] for item in items], np.float32)
