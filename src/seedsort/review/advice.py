"""What stands above a view's texts, as plain data. It is worked out only when asked for."""

from dataclasses import asdict

import numpy as np
import polars as pl

from seedsort.advice.seed_words import suggest_seeds
from seedsort.advice.themes import Theme, find_themes
from seedsort.review.search import Query, find_rows
from seedsort.review.session import Session
from seedsort.review.snapshot import Snapshot
from seedsort.review.views import Data
from seedsort.text.excerpts import excerpt

_MOST_MOVES = 12
_MOST_NOTES = 6


def advice(session: Session, query: Query) -> Data:
    now = session.now
    if query.view == "category":
        return _category(now, query.category)
    if query.view == "themes":
        return _themes(now.meaning.themes)
    if query.view in ("leftovers", "split"):
        rows = find_rows(now, Query(query.view, query.category if query.view == "split" else ""))
        return _themes(find_themes(now.fit.result, np.sort(now.texts.text_of_row[rows])) if now.fit else [])
    if query.view == "moved":
        moves = pl.DataFrame({"old": now.round_start, "new": now.cells}).filter(now.moved).group_by("old", "new").len()
        commonest = moves.sort("len", "old", "new", descending=[True, False, False]).head(_MOST_MOVES).rows()
        return {"moves": [[now.names_in(old), now.names_in(new), count] for old, new, count in commonest]}
    return {}


def _themes(themes: list[Theme]) -> Data:
    return {"themes": [{**asdict(theme), "typical": list(map(excerpt, theme.typical))} for theme in themes]}


def _category(now: Snapshot, name: str) -> Data:
    if (fit := now.fit) is None or name not in fit.result.names:
        return {}
    # The fit's notes are sentences, which quote a category's name or give it in brackets.
    notes = [note for note in fit.result.model.fit_summary.notes if repr(name) in note or f"({name})" in note]
    notes += [str(drift) for drift in fit.drifts if drift.category == name]
    notes += [str(overlap) for overlap in fit.overlaps if name in overlap.categories]
    return {
        "suggested": [
            {**asdict(one), "example": excerpt(one.example, 300), "glimpse": excerpt(one.example, 64, one.seed)}
            for one in suggest_seeds(fit.result, fit.result.names.index(name))
        ],
        "notes": notes[:_MOST_NOTES],
    }
