"""What the page shows, as plain data."""

from dataclasses import asdict
from typing import Any

import numpy as np

from seedsort.review.search import Query, draw_round, find_rows
from seedsort.review.session import Session
from seedsort.review.snapshot import Snapshot
from seedsort.seeds.categories import FIELDS, Category, walk
from seedsort.text.excerpts import excerpt

Data = dict[str, Any]
PAGE = 50
_SHOWN_CHARACTERS = 5_000
_NUMBER_KEYS = 9
_LISTED_VALUES = 100


def summary(session: Session, tab: str) -> Data:
    is_fitting = session.is_fitting  # read first, so that the snapshot is never older than it says
    now, history = session.now, session.histories[tab]
    work, progress = now.work, session.progress
    unsure, accuracy, payoff = progress.verdicts(now, at_random=False), progress.accuracy(now), progress.payoff(now)
    return {
        "revision": now.revision,
        "isFitting": is_fitting,
        "isSorted": now.fit is not None,
        "failure": session.failure,
        "source": session.file.table.name,
        "rows": len(now.cells),
        "columns": now.texts.columns.columns,
        "multiLabel": work.multi_label,
        "sentiment": work.has_sentiment,
        "choices": work.choices,
        "categories": _categories(now),
        "unknown": list(work.unknown.items()),
        "moved": now.moved.sum(),
        "corrected": len(work.usable.by_key),
        "progress": {
            "accuracy": accuracy and asdict(accuracy),
            "payoff": payoff and asdict(payoff),
            "unsure": {"checked": len(unsure), "right": sum(unsure)},
        },
        "undo": next((step.change.title for step in history.done[-1:]), None),
        "redo": next((step.change.title for step in history.undone[-1:]), None),
        "files": [str(session.files.edited), str(session.files.corrections)],
        "command": session.command,
    }


def _categories(now: Snapshot) -> list[Data]:
    """In the file's order. `other` is listed once it has texts."""
    counts, before, corrections = map(now.counts, (now.cells, now.round_start, now.corrected))
    listed = list(walk(now.work.seeds.categories))
    names = {category.name for category, _ in listed}
    extra = [(Category(name), ()) for name in now.work.choices if name not in names and (counts[name] or before[name])]
    return [
        {
            "name": category.name,
            "depth": len(above),
            "group": above[0].name if above else "",
            "isGroup": bool(category.children),
            "isInFile": category.name in names,
            "count": counts[category.name],
            "change": counts[category.name] - before[category.name],
            "corrections": corrections[category.name],
            "description": category.description,
            "code": category.code or "",
            "words": {key: getattr(category, field) for key, field in FIELDS.items()},
        }
        for category, above in [*listed, *extra]
    ]


def texts(session: Session, query: Query, without: list[str]) -> Data:
    """The next texts of a view. Paging by what is listed already misses none if a refit reorders the rest."""
    now = session.now
    left_out = now.texts.find(without)
    if query.view in ("check", "spot"):
        rows = rest = draw_round(now, query.view, left_out, session.progress)
    else:
        rows = find_rows(now, query)
        rest = rows[~np.isin(now.texts.text_of_row[rows], left_out)]
    shown = [_text(now, int(now.texts.text_of_row[row]), row) for row in rest[:PAGE].tolist()]
    return {"revision": now.revision, "total": len(rows), "more": len(rest) > PAGE, "texts": shown}


def texts_again(session: Session, ids: list[str]) -> Data:
    now = session.now
    shown = [_text(now, text, int(now.texts.first_rows[text])) for text in now.texts.find(ids)]
    return {"revision": now.revision, "texts": shown}


def matching_ids(session: Session, query: Query) -> list[str]:
    now = session.now
    return [now.texts.ids[text] for text in now.texts.text_of_row[find_rows(now, query)].tolist()]


def column_values(session: Session, column: str) -> list[str]:
    """The commonest."""
    columns = session.now.texts.columns
    if column not in columns.columns:
        return []
    return sorted(columns[column].drop_nulls().rename("").value_counts(sort=True)[""].head(_LISTED_VALUES))


def _text(now: Snapshot, text: int, row: int) -> Data:
    key, fit = now.texts.keys[text], now.fit
    places = np.argsort(-fit.result.decisions.probabilities[text], kind="stable").tolist() if fit else []
    return {
        "id": now.texts.ids[text],
        "text": excerpt(now.texts.distinct[text], _SHOWN_CHARACTERS),
        "copies": now.texts.copies[key],
        "answer": list(now.answer(text, row).items()),
        "isCorrected": now.corrected[row] is not None,
        "confidence": now.confidence[row],
        "was": list(now.names_in(now.round_start[row])) if now.moved[row] else None,
        "likeliest": [fit.result.names[place] for place in places[:_NUMBER_KEYS]] if fit else [],
    }
