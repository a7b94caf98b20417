"""All the advice on a model's seeds, as text to read and as a seeds file to edit."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from seedsort.advice.seed_words import SuggestedSeed
from seedsort.advice.themes import Theme
from seedsort.advice.warnings import Drift, Overlap
from seedsort.io import atomic_write, check_output
from seedsort.seeds import Category, Seeds, format_seeds
from seedsort.text.excerpts import excerpt

_MOST_WARNINGS = 8  # of each kind
_HEADER = (
    "The model's seeds, with the suggested ones added. Delete those that are wrong, then run:\n"
    "seedsort classify TEXTS --seeds THIS_FILE\n"
    "A model keeps no `examples`. If your seeds file had some, copy them here."
)


@dataclass(frozen=True, repr=False)
class Suggestions:
    """Every count is of the `sampled` distinct texts."""

    seeds: dict[str, list[SuggestedSeed]]
    overlaps: list[Overlap]
    drifts: list[Drift]
    themes: list[Theme]
    leftovers: int
    """How many texts seem to fit no category."""
    sampled: int
    rows: int
    current: Seeds

    def __repr__(self) -> str:
        return "\n".join(_lines(self))

    def to_yaml(self) -> str:
        """The seeds with every suggestion added. The themes follow as comments."""
        comments = {
            name: "\n".join(
                f"{one.seed} ({one.texts:,} texts): {excerpt(one.example, showing=one.seed)}" for one in suggested
            )
            for name, suggested in self.seeds.items()
        }
        text = format_seeds(self.current.changed(self._extended), comments, _HEADER)
        if self.themes:
            text += "\n# Themes among texts that fit nothing. To make one a category, remove the # before its name.\n"
        for theme in self.themes:
            about = {theme.name: f"{theme.texts:,} texts, such as: {excerpt(theme.typical[0])}"}
            comment, line = format_seeds(Seeds((Category(theme.name, tuple(theme.seeds)),)), about).splitlines()
            text += f"\n{comment}\n# {line}\n"
        return text

    def save(self, path: str | PathLike[str]) -> None:
        check_output(Path(path), overwrite=False)
        with atomic_write(Path(path)) as temporary:
            temporary.write_text(self.to_yaml(), "utf-8")

    def _extended(self, one: Category) -> Category:
        return replace(one, seeds=(*one.seeds, *(new.seed for new in self.seeds.get(one.name, []))))


def _lines(found: Suggestions) -> Iterator[str]:
    yield "Seeds worth adding, with how many texts hold each and the share of those that is in the category"
    width = max((len(one.seed) for some in found.seeds.values() for one in some), default=0)
    for name, suggested in found.seeds.items():
        yield f"\n{name}" if suggested else f"\n{name}: nothing to suggest"
        yield from (
            f"  {one.seed:{width}} {one.texts:6,} {one.share:4.0%}  {excerpt(one.example, 80, one.seed)}"
            for one in suggested
        )

    for title, warnings in (("Overlaps", found.overlaps), ("Drift", found.drifts)):
        yield f"\n{title}" if warnings else f"\n{title}: none found"
        yield from (f"  {warning}" for warning in warnings[:_MOST_WARNINGS])
        if len(warnings) > _MOST_WARNINGS:
            yield f"  And {len(warnings) - _MOST_WARNINGS:,} smaller."

    title = f"\nThemes among the texts that fit nothing ({found.leftovers:,})"
    yield title if found.themes else f"{title}: none found"
    for theme in found.themes:
        yield f"  {theme.name} ({theme.texts:,} texts)"
        yield from (f"      {excerpt(text, 100)}" for text in theme.typical)
