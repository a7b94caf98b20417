"""Split texts into sentences, or into clauses that each hold one finding. Case is not relied on."""

# ruff: noqa: SIM905
import re
from collections.abc import Callable

import numpy as np
import polars as pl

from seedsort.numerics import Array
from seedsort.text.lexicon import stop_words
from seedsort.text.rewriting import rewrite_matching

_SEPARATOR = "\x1f"
_ABBREVIATIONS = ("mr", "ms", "dr", "st", "vs", "jr", "mrs", "approx", "prof", "dept", "inc", "ltd", r"\.[a-z]")
_NO_ABBREVIATION = "".join(rf"(?<!\b{abbreviation}\.)" for abbreviation in _ABBREVIATIONS)
_SENTENCE_END = re.compile(
    rf"(?<=[.!?…]){_NO_ABBREVIATION}(?:(?<!\bno\.)|(?! \d))\s+|(?<=[。！？])|[\n\r{_SEPARATOR}]+"
    r"|(?-i:(?<=[a-z]{2}[.!?])(?=[A-Z][a-z]+ ))|(?<=\.\.)(?=[^\W\d])",
    re.IGNORECASE,
)
_MAY_HOLD_SENTENCES = rf"[.!?…。！？].|[\n\r{_SEPARATOR}]"
_CONTRAST = "but|however|although|though|whereas|except|aber|jedoch|sondern|mais|pero|però|maar"
_AND = "and|&|und|et"
_CLAUSE_END = re.compile(
    rf"([;；，、•]|,(?!\d)|(?<!\d),|\s[-–—/+]\s|—|(?<!\bnothing)(?<!\banything)\s(?:{_CONTRAST}|{_AND})(?=[\s,]))",
    re.IGNORECASE,
)
_MAY_HOLD_CLAUSES = rf"{_MAY_HOLD_SENTENCES}|[,;；，、•—]|\s[-–/+]\s|\s(?i:{_CONTRAST}|{_AND})[\s,]"
_WORD = re.compile(r"\w[\w']*")
_ASIDES = frozenset(
    "actually basically finally firstly frankly generally honestly overall personally sadly secondly "
    "unfortunately well thanks thank dear plus".split()
)
_DEGREES = frozenset({"very", "really", "so", "quite", "too", "extremely", "always", "super", "pretty"})
_ADJECTIVE = re.compile(
    r"\w{3,}(?:ful|ous|less|able|ible|ive)|friendly|lovely|clean|good|great|nice|kind|quick|fast|slow|easy|rude|polite|"
    r"cheap|fresh|hot|cold|warm|small|big|dirty|quiet|noisy|tasty|caring|professional|efficient|simple|old|new"
)
_FIXED_PAIRS = frozenset(
    "terms conditions, health safety, law order, fish chips, bed breakfast, back forth, over over, again again, "
    "drag drop, black white, pros cons, in out, up down, accident emergency, research development, lost found".split(
        ", "
    )
)


def sentences(texts: pl.Series) -> tuple[pl.Series, Array]:
    """Every sentence, and the row of each. A row has at least one, which is empty if its text is."""
    return _pieces(texts, _MAY_HOLD_SENTENCES, sentences_of)


def clauses(texts: pl.Series) -> tuple[pl.Series, Array]:
    """Every clause, and the row of each. A row has at least one, and each is a substring of its text."""
    return _pieces(texts, _MAY_HOLD_CLAUSES, lambda text: [c for s in sentences_of(text) for c in _clauses_of(s)])


def sentences_of(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if _WORD.search(sentence)]


def _pieces(texts: pl.Series, pattern: str, split: Callable[[str], list[str]]) -> tuple[pl.Series, Array]:
    marked = rewrite_matching(texts, pattern, lambda text: _SEPARATOR.join(split(text))).fill_null("")
    lists = marked.str.split(_SEPARATOR)
    return lists.explode(empty_as_null=False), np.repeat(np.arange(len(texts)), lists.list.len().to_numpy())


def _clauses_of(sentence: str) -> list[str]:
    parts = _CLAUSE_END.split(sentence)  # stretches of words, with the marks between them
    if len(parts) == 1:
        return parts
    words = [_WORD.findall(part.lower().replace("’", "'")) for part in parts[::2]]
    found: list[list[str]] = [[parts[0]]]
    left, marks, says_something = words[0], [], _says_something(words[0])
    for mark, part, right in zip(parts[1::2], parts[2::2], words[1:], strict=True):
        marks.append(mark)
        if not right:  # as in ", and"
            marks.append(part)
            continue
        if says_something and _says_something(right) and _separates(left, "".join(marks).strip().lower(), right):
            found.append([part])
        else:
            found[-1] += [*marks, part]
        left, marks, says_something = right, [], says_something or _says_something(right)
    return ["".join(clause).strip() for clause in found]


def _says_something(words: list[str]) -> bool:
    return any(word not in stop_words("en") and word not in _ASIDES and not word.isdigit() for word in words)


def _separates(left: list[str], mark: str, right: list[str]) -> bool:
    """A comma or "and" may only join two qualities of one thing, as in "friendly and helpful staff"."""
    is_and = mark in _AND.split("|")
    if not is_and and mark.removesuffix("and").strip() != ",":
        return True
    if _only_qualities(left) or _only_qualities(right):
        return False
    if is_and and (f"{left[-1]} {right[0]}" in _FIXED_PAIRS or "between" in left[-3:]):
        return False
    # In "great food and service" the last word shares what is said of the one before.
    return not is_and or len(right) > 1 or len(left) == 1


def _only_qualities(words: list[str]) -> bool:
    qualities = [word for word in words if word not in _DEGREES and word not in {"a", "an", "the"}]
    return len(qualities) == 1 and bool(_ADJECTIVE.fullmatch(qualities[0]))
