"""Edits to the corrections. Each works out a change, which the session saves."""

from collections.abc import Callable

import polars as pl

from seedsort.commands.corrections import Correction, on_one_line
from seedsort.errors import SeedsortError
from seedsort.model.answers import SENTIMENTS, Answer, to_cells
from seedsort.model.labels import label_numbers
from seedsort.review.history import Change, following
from seedsort.review.snapshot import Snapshot


def code(now: Snapshot, ids: list[str], answer: list[list[str]]) -> Change:
    """Give texts these categories and no others. Each comes with a sentiment, which may be blank."""
    if any(len(pair) != 2 for pair in answer) or not (now.work.multi_label or len(answer) == 1):
        raise SeedsortError("Give a text one category, or start `seedsort review` with --multi-label.")
    given = {_choice(now, name): _sentiment(now, tone) for name, tone in answer}

    def answer_of(text: int) -> Answer:
        earlier = now.work.answer(now.texts.keys[text]) or {}
        return {name: tone or earlier.get(name, "") for name, tone in given.items()}

    said = ", ".join(f"{name} ({tone})" if tone else name for name, tone in given.items())
    return _change(now, ids, answer_of, f"Put {_counted(ids)} in {said or 'no category'}")


def mark(now: Snapshot, ids: list[str], name: str, applies: bool) -> Change:
    """Add a category to texts, or take it from them. Their others stay."""
    if not now.work.multi_label:
        raise SeedsortError("A text has one category. For several, start `seedsort review` with --multi-label.")
    name = _choice(now, name)

    def answer_of(text: int) -> Answer:
        answer = _given_or_names(now, text)
        return answer | {name: answer.get(name, "")} if applies else {one: answer[one] for one in answer if one != name}

    title = f"Added {name} to {_counted(ids)}" if applies else f"Took {name} from {_counted(ids)}"
    return _change(now, ids, answer_of, title)


def set_sentiment(now: Snapshot, ids: list[str], name: str, tone: str) -> Change:
    """Towards one of the texts' categories, or towards all if the name is blank."""
    tone = _sentiment(now, tone)

    def answer_of(text: int) -> Answer | None:
        answer = _given_or_names(now, text)
        meant = [one for one in answer if name in ("", one)]
        return answer | dict.fromkeys(meant, tone) if meant else None

    return _change(now, ids, answer_of, f"Marked {_counted(ids)} as {tone}{name and f' about {name}'}")


def confirm(now: Snapshot, ids: list[str]) -> Change:
    def answer_of(text: int) -> Answer | None:
        return now.answer(text) or ({} if now.work.multi_label else None)

    return _change(now, ids, answer_of, f"Confirmed {_counted(ids)}")


def uncorrect(now: Snapshot, ids: list[str]) -> Change:
    rows = dict.fromkeys(now.texts.keys[text] for text in now.texts.find(ids))
    return Change(f"Removed the correction of {_counted(ids)}", rows=rows)


def reassign(now: Snapshot, name: str, new: str) -> Change:
    """Move all the corrections that give a name. With a blank for the new one, remove them."""
    title = f"Moved the corrections of {name} to {new}" if new else f"Removed the corrections of {name}"
    return Change(title, rows=following(now.work, name, _choice(now, new) if new else None))


def _given_or_names(now: Snapshot, text: int) -> Answer:
    """The fit's sentiments are left out, for the user has not vouched for them."""
    given = now.work.answer(now.texts.keys[text])
    return dict.fromkeys(now.answer(text), "") if given is None else given


def _change(now: Snapshot, ids: list[str], answer_of: Callable[[int], Answer | None], title: str) -> Change:
    texts = now.texts.find(ids)
    lines = on_one_line(now.texts.distinct.gather(texts))
    rows = {
        now.texts.keys[text]: Correction(line, *to_cells(answer))
        for text, line in zip(texts, lines, strict=True)
        if (answer := answer_of(text)) is not None
    }
    return Change(title, rows=rows)


def _choice(now: Snapshot, name: str) -> str:
    return now.work.choices[int(label_numbers(pl.Series([name]), now.work.choices)[0])]


def _sentiment(now: Snapshot, tone: str) -> str:
    if tone and not (now.work.has_sentiment and tone in SENTIMENTS):
        raise SeedsortError(f"A sentiment is one of {', '.join(SENTIMENTS)}, and needs `seedsort review --sentiment`.")
    return tone


def _counted(ids: list[str]) -> str:
    return "a text" if len(ids) == 1 else f"{len(ids):,} texts"
