"""Categories and their seeds: reading, checking, writing and editing them."""

from seedsort.seeds.categories import Category, Seeds, check_name, name_key, unify
from seedsort.seeds.editing import add_category, add_seed, drop_seed
from seedsort.seeds.formatting import format_seeds
from seedsort.seeds.loading import as_seeds, parse_seeds, read_seeds_text, seeds_from_names

__all__ = [
    "Category",
    "Seeds",
    "add_category",
    "add_seed",
    "as_seeds",
    "check_name",
    "drop_seed",
    "format_seeds",
    "name_key",
    "parse_seeds",
    "read_seeds_text",
    "seeds_from_names",
    "unify",
]
