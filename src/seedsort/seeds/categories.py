"""Categories and their seeds, as plain values."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from seedsort.errors import SeedsortError
from seedsort.io.cells import folded

name_key = folded
SEPARATOR = "|"  # between the categories in one cell

# A seeds file's keys that hold texts, and the field of `Category` that each fills.
FIELDS = {"seeds": "seeds", "not": "against", "requires": "requires", "examples": "examples"}
# The keys that hold one text, each in the field of its own name.
DETAILS = ("code", "description")
KEYS = (*FIELDS, "children", *DETAILS)


@dataclass(frozen=True)
class Category:
    name: str
    seeds: tuple[str, ...] = ()  # without the name, which is a seed too
    against: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    children: tuple[Category, ...] = ()
    description: str = ""
    code: str | None = None

    @property
    def details(self) -> dict[str, str]:
        return {key: getattr(self, key) for key in DETAILS if getattr(self, key)}


@dataclass(frozen=True)
class Seeds:
    categories: tuple[Category, ...]  # the top level, in the order listed

    def leaves(self) -> list[Category]:
        """The categories that a text can be given."""
        return [category for category, _ in walk(self.categories) if not category.children]

    def changed(self, change: Callable[[Category], Category]) -> Seeds:
        """With `change` applied to every category, at every level."""
        return Seeds(
            tuple(
                replace(change(one), children=Seeds(one.children).changed(change).categories) for one in self.categories
            )
        )

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data in the shape of a seeds file."""
        return {category.name: _to_data(category) for category in self.categories}


def walk(
    categories: tuple[Category, ...], above: tuple[Category, ...] = ()
) -> Iterator[tuple[Category, tuple[Category, ...]]]:
    """Every category, each with its ancestors."""
    for category in categories:
        yield category, above
        yield from walk(category.children, (category, *above))


def _to_data(category: Category) -> list[str] | dict[str, Any]:
    data: dict[str, Any] = category.details | {
        key: list(getattr(category, field)) for key, field in FIELDS.items() if getattr(category, field)
    }
    if category.children:
        data["children"] = Seeds(category.children).to_dict()
    return data if set(data) - {"seeds"} else list(category.seeds)


def unify(spellings: Iterable[str], key: Callable[[str], str] = name_key) -> dict[str, str]:
    """Map each spelling to the first one with the same key, with its spaces tidied."""
    first: dict[str, str] = {}
    return {spelling: first.setdefault(key(spelling), " ".join(spelling.split())) for spelling in spellings}


def check_name(name: str, kind: str = "category") -> None:
    """Refuse a name or label that a spreadsheet would run. A negative number, such as -1, is harmless."""
    key = name_key(name)
    if key.startswith(("=", "+", "-", "@")) and not re.fullmatch(r"-\d+(\.\d+)?", key):
        raise SeedsortError(
            f"The {kind} {name!r} starts with {key[0]!r}, which a spreadsheet would run as a formula. "
            "Start it with a letter or a digit."
        )
