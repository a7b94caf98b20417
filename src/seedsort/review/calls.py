"""Everything that the page may ask of a session, by name, and the check of its arguments."""

from collections.abc import Callable
from dataclasses import fields
from inspect import signature
from typing import Any, get_args, get_origin

from seedsort.errors import SeedsortError
from seedsort.review import coding, organising, views
from seedsort.review.advice import advice
from seedsort.review.history import Change
from seedsort.review.search import Query
from seedsort.review.session import Session
from seedsort.review.views import Data

NOT_UNDERSTOOD = "The request was not understood. Reload the page."
_MOST_CHARACTERS = 2_000  # of a name, a seed, a description or a search
_MOST_IDS = 50  # of a change's texts, which the page then brings into view


def _by_name(*functions: Callable[..., Any]) -> dict[str, Callable[..., Any]]:
    return {function.__name__: function for function in functions}


_QUESTIONS = _by_name(views.texts, views.texts_again, views.matching_ids, views.column_values, advice)
_EDITS = _by_name(
    *(coding.code, coding.mark, coding.set_sentiment, coding.confirm, coding.uncorrect, coding.reassign),
    *(organising.add_word, organising.drop_word, organising.set_detail, organising.add_category),
    *(organising.rename, organising.merge, organising.split, organising.nest, organising.delete),
)


def call(session: Session, tab: str, name: str, arguments: object) -> Any:
    if name in _QUESTIONS:
        return _QUESTIONS[name](session, *_checked(_QUESTIONS[name], arguments))
    if name in _EDITS:
        return _outcome(session, session.edit(tab, _EDITS[name], *_checked(_EDITS[name], arguments)))
    if name in ("undo", "redo"):
        return _outcome(session, session.undo(tab) if name == "undo" else session.redo(tab))
    if name == "end_round":
        return session.end_round()
    if name == "summary":
        session.reread()
        return views.summary(session, tab)
    raise SeedsortError(NOT_UNDERSTOOD)


def _outcome(session: Session, change: Change | None) -> Data:
    if change is None:
        return {"title": "That was so already", "ids": [], "renamed": []}
    texts, keys = session.now.texts, [] if change.seeds else list(change.rows)[:_MOST_IDS]
    ids = [texts.ids[texts.by_key[key]] for key in keys if key in texts.by_key]
    return {"title": change.title, "ids": ids, "renamed": list(change.renamed.items())}


def _checked(function: Callable[..., Any], arguments: object) -> list[Any]:
    """The arguments for all of the function's parameters but the first."""
    kinds = [parameter.annotation for parameter in signature(function).parameters.values()][1:]
    if not isinstance(arguments, list) or len(arguments) != len(kinds):
        raise SeedsortError(NOT_UNDERSTOOD)
    return list(map(_as_kind, arguments, kinds, strict=False))


def _as_kind(value: Any, kind: Any) -> Any:
    if kind is Query and isinstance(value, dict):
        return Query(**{field.name: _as_kind(value[field.name], str) for field in fields(Query) if field.name in value})
    if type(value) is not (get_origin(kind) or kind):
        raise SeedsortError(NOT_UNDERSTOOD)
    if kind is str and len(value) > _MOST_CHARACTERS:
        raise SeedsortError(f"That is longer than {_MOST_CHARACTERS:,} characters. Shorten it.")
    return [_as_kind(item, *get_args(kind)) for item in value] if isinstance(value, list) else value
