"""Changes to categories, as functions from seeds to seeds."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from seedsort.errors import SeedsortError, did_you_mean
from seedsort.seeds.categories import DETAILS, FIELDS, Category, Seeds, name_key, walk
from seedsort.seeds.loading import as_seeds

Outline = list[tuple[Category, str | None]]
"""Every category in order, without its children, and its parent's name."""


def outline_of(seeds: Seeds) -> Outline:
    return [(replace(one, children=()), above[0].name if above else None) for one, above in walk(seeds.categories)]


def from_outline(outline: Outline) -> Seeds:
    """With the checks of a seeds file."""
    names, inside = set[str](), dict[str | None, list[Category]]()
    for category, parent in outline:
        if name_key(category.name) in names:
            raise SeedsortError(f"There is already a category {category.name!r}. Choose another name, or merge them.")
        names.add(name_key(category.name))
        inside.setdefault(parent, []).append(category)

    def children(parent: str | None) -> tuple[Category, ...]:
        return tuple(replace(one, children=children(one.name)) for one in inside.pop(parent, []))

    seeds = Seeds(children(None))
    if inside:
        raise SeedsortError("A category cannot be inside itself, or inside one that is gone. Choose another group.")
    return as_seeds(seeds, at_least=0)


def find(seeds: Seeds, name: str) -> Category:
    categories = {name_key(category.name): category for category, _ in walk(seeds.categories)}
    if name_key(name) not in categories:
        hint = did_you_mean(name, (category.name for category in categories.values()))
        raise SeedsortError(f"There is no category {name!r}.{hint or ' Add it first.'}")
    return categories[name_key(name)]


def tidied(text: str) -> str:
    return " ".join(text.split())


def add_word(seeds: Seeds, name: str, key: str, word: str) -> Seeds:
    """`key` is that of a list in a seeds file, such as `seeds` or `not`."""
    if not word.strip():
        raise SeedsortError("That is empty. Give a word or a phrase.")
    return _with(seeds, name, **{_field(key): _union(getattr(find(seeds, name), _field(key)), [tidied(word)])})


def drop_word(seeds: Seeds, name: str, key: str, word: str) -> Seeds:
    words = getattr(find(seeds, name), _field(key))
    kept = tuple(other for other in words if name_key(other) != name_key(word))
    if kept == words:
        hint = did_you_mean(word, words) or " Choose one that is listed."
        raise SeedsortError(f"{word!r} is not under `{key}` of {name!r}.{hint}")
    return _with(seeds, name, **{_field(key): kept})


def set_detail(seeds: Seeds, name: str, key: str, text: str) -> Seeds:
    """`key` is `description` or `code`. An empty text removes it."""
    return _with(seeds, name, **{_field(key, DETAILS): text})


def add_category(seeds: Seeds, name: str, words: Iterable[str] = ()) -> Seeds:
    (new,) = as_seeds({name: words}, at_least=1).categories
    return from_outline([*outline_of(seeds), (new, None)])


def rename(seeds: Seeds, name: str, new: str) -> Seeds:
    old = find(seeds, name).name
    return from_outline(
        [
            (replace(one, name=new) if one.name == old else one, new if parent == old else parent)
            for one, parent in outline_of(seeds)
        ]
    )


def delete(seeds: Seeds, name: str) -> Seeds:
    """The children of a group take its place."""
    name, outline = find(seeds, name).name, outline_of(seeds)
    above = _parent(outline, name)
    kept = [(one, above if parent == name else parent) for one, parent in outline if one.name != name]
    return from_outline(_without_emptied(kept, above))


def merge(seeds: Seeds, name: str, into: str) -> Seeds:
    """The result admits every text that either did, so it keeps only the rules that both had."""
    gone, kept = find(seeds, name), find(seeds, into)
    if gone is kept or gone.children or kept.children:
        raise SeedsortError("Only two different categories can be merged, and neither may be a group. Choose again.")
    return _with(
        delete(seeds, name),
        into,
        seeds=_union(kept.seeds, [gone.name, *gone.seeds]),
        against=tuple(word for word in kept.against if name_key(word) in map(name_key, gone.against)),
        requires=_union(kept.requires, gone.requires) if kept.requires and gone.requires else (),
        examples=_union(kept.examples, gone.examples),
        description="; ".join(filter(None, [kept.description, gone.description])),
    )


def split(seeds: Seeds, name: str, parts: Sequence[Category]) -> Seeds:
    """The category becomes the group of its parts."""
    whole = find(seeds, name)
    if whole.children or len(parts) < 2:
        raise SeedsortError("A split takes a category that is no group, and at least two parts. Name two or more.")
    return from_outline([*outline_of(seeds), *((part, whole.name) for part in parts)])


def nest(seeds: Seeds, name: str, group: str) -> Seeds:
    """A group that does not exist is made where the category stood. A blank one is the top level."""
    name, outline = find(seeds, name).name, outline_of(seeds)
    names, above = [one.name for one, _ in outline], _parent(outline, name)
    parent = next((one for one in names if name_key(one) == name_key(group)), tidied(group) or None)
    place = names.index(name)
    outline[place] = outline[place][0], parent
    if parent is not None and parent not in names:
        outline.insert(place, (Category(parent), above))
    return from_outline(_without_emptied(outline, above))


def _without_emptied(outline: Outline, group: str | None) -> Outline:
    """A group that was only a name goes with its last child, or it would start to take texts."""
    if group is None or any(parent == group for _, parent in outline):
        return outline
    kept = [(one, parent) for one, parent in outline if one != Category(group)]
    return _without_emptied(kept, _parent(outline, group))


def _parent(outline: Outline, name: str) -> str | None:
    return next(parent for one, parent in outline if one.name == name)


def _field(key: str, keys: Iterable[str] = FIELDS) -> str:
    if key not in keys:
        raise SeedsortError(f"{key!r} cannot be changed in this way. Choose one of {', '.join(keys)}.")
    return FIELDS.get(key, key)


def _with(seeds: Seeds, name: str, /, **fields: Any) -> Seeds:
    target = find(seeds, name)
    return as_seeds(seeds.changed(lambda one: replace(one, **fields) if one is target else one), at_least=0)


def _union(words: Sequence[str], more: Iterable[str]) -> tuple[str, ...]:
    taken = set(map(name_key, words))
    return (*words, *(word for word in more if name_key(word) not in taken))
