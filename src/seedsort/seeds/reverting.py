"""Take back one change to the categories, and keep the changes that were made after it."""

from dataclasses import replace

from seedsort.errors import SeedsortError
from seedsort.seeds.categories import DETAILS, FIELDS, Category, Seeds
from seedsort.seeds.changes import from_outline, outline_of

_Placed = tuple[Category, str | None]


def reverted(current: Seeds, before: Seeds, after: Seeds) -> Seeds:
    """A three-way merge. It is refused if a later change touched the same thing."""
    if current == after:
        return before
    now, old, new = ({one[0].name: one for one in outline_of(seeds)} for seeds in (current, before, after))
    order = list(now)
    for name in new:
        if old.get(name) == new[name]:
            continue
        if name not in now or (name not in old and now[name] != new[name]):
            raise _changed(name)
        if name in old:
            now[name] = _reverted(now[name], old[name], new[name])
        else:
            order.remove(name)
    outline = [now[name] for name in order]
    for place, name in enumerate(old):
        if name not in new:
            outline.insert(place, old[name])
    return from_outline(outline)


def _reverted(now: _Placed, old: _Placed, new: _Placed) -> _Placed:
    category = now[0]

    def pick(current: str | None, before: str | None, after: str | None) -> str | None:
        if before != after != current:
            raise _changed(category.name)
        return current if before == after else before

    for field in FIELDS.values():
        current, before, after = (getattr(one[0], field) for one in (now, old, new))
        kept = [word for word in current if word in before or word not in after]
        category = replace(category, **{field: (*kept, *(word for word in before if word not in after))})  # type: ignore[arg-type]
    for field in DETAILS:
        category = replace(category, **{field: pick(*(getattr(one[0], field) for one in (now, old, new)))})  # type: ignore[arg-type]
    return category, pick(now[1], old[1], new[1])


def _changed(name: str) -> SeedsortError:
    return SeedsortError(f"The category {name!r} has been changed again.")
