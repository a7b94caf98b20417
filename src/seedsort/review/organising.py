"""Edits to the categories. Each works out a change, with the corrections that follow it."""

from seedsort.commands.corrections import Correction
from seedsort.errors import SeedsortError
from seedsort.model.answers import from_cells, mapped, to_cells
from seedsort.review.history import Change, following, renaming
from seedsort.review.snapshot import Snapshot
from seedsort.seeds import Category, changes, name_key
from seedsort.seeds.changes import tidied


def add_word(now: Snapshot, name: str, key: str, word: str) -> Change:
    return Change(f"Added “{word}” to {_list_of(name, key)}", changes.add_word(now.work.seeds, name, key, word))


def drop_word(now: Snapshot, name: str, key: str, word: str) -> Change:
    return Change(f"Dropped “{word}” from {_list_of(name, key)}", changes.drop_word(now.work.seeds, name, key, word))


def set_detail(now: Snapshot, name: str, key: str, text: str) -> Change:
    return Change(f"Changed the {key} of {name}", changes.set_detail(now.work.seeds, name, key, text))


def add_category(now: Snapshot, name: str, words: list[str]) -> Change:
    return Change(f"Added the category {name}", changes.add_category(now.work.seeds, name, words))


def rename(now: Snapshot, name: str, new: str) -> Change:
    if name_key(new) in map(name_key, now.work.unknown):  # an undo could not tell those corrections from its own
        raise SeedsortError(f"Some corrections already give {tidied(new)!r}. Move or remove them first.")
    return renaming(now.work, name, tidied(new), f"Renamed {name} to {tidied(new)}")


def merge(now: Snapshot, name: str, into: str) -> Change:
    seeds = changes.merge(now.work.seeds, name, into)
    return Change(f"Merged {name} into {into}", seeds, following(now.work, name, changes.find(seeds, into).name))


def delete(now: Snapshot, name: str) -> Change:
    seeds, rows = changes.delete(now.work.seeds, name), following(now.work, name, None)
    return Change(f"Deleted {name}{f' and its corrections ({len(rows):,})' if rows else ''}", seeds, rows)


def nest(now: Snapshot, name: str, group: str) -> Change:
    return Change(f"Put {name} in {tidied(group) or 'no group'}", changes.nest(now.work.seeds, name, group))


def split(now: Snapshot, name: str, parts: list[list[str]]) -> Change:
    """A part is a name and its seeds. Each correction goes to the part that is nearest to its text in meaning."""
    work, new = now.work, [Category(tidied(words[0]), tuple(words[1:])) for words in parts if words]
    seeds = changes.split(work.seeds, name, new)
    keys = list(following(work, name, None))
    old = [work.corrections.by_key[key] for key in keys]
    nearest = now.meaning.nearest([row.text for row in old], [", ".join([one.name, *one.seeds]) for one in new])
    rows = {}
    for key, row, part in zip(keys, old, nearest, strict=True):
        answer = from_cells(row.category, row.sentiment, multi_label=work.multi_label)
        names = {one: new[part].name for one in answer if name_key(one) == name_key(name)}
        rows[key] = Correction(row.text, *to_cells(mapped(answer, names)))
    return Change(f"Split {name} into {', '.join(one.name for one in new)}", seeds, rows)


def _list_of(name: str, key: str) -> str:
    return name if key == "seeds" else f"“{key}” of {name}"
