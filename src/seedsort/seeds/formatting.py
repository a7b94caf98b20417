"""Writing seeds as a tidy file for people to edit."""

import re
from collections.abc import Iterable, Iterator, Mapping

from seedsort.seeds.categories import FIELDS, KEYS, Category, Seeds

_NEEDS_NO_QUOTES = re.compile(r"\w[\w.+/'-]*(?: [\w(][\w.+/'()-]*)*")
# Words that mean something else as a key here, or as a value to other YAML readers.
_RESERVED = {*KEYS, "categories", "name", "null", "true", "false", "yes", "no", "on", "off"}


def format_seeds(seeds: Seeds, comments: Mapping[str, str] | None = None, header: str = "") -> str:
    """A seeds file, with `header` as a comment on top and each of `comments` above its category."""
    lines = [*_comment(header), ""] if header else []
    for category in seeds.categories:
        lines += _category(category, comments or {})
    return "\n".join(lines).strip("\n") + "\n"


def needs_quotes(text: str) -> bool:
    return not _NEEDS_NO_QUOTES.fullmatch(text) or text.casefold() in _RESERVED


def _scalar(text: str) -> str:
    if not needs_quotes(text):
        return text
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return '"' + "".join(sign if sign.isprintable() else _escape(sign) for sign in escaped) + '"'


def _escape(sign: str) -> str:
    return f"\\u{ord(sign):04x}" if ord(sign) <= 0xFFFF else f"\\U{ord(sign):08x}"


def _inline_list(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(_scalar, texts))}]"


def _comment(text: str) -> list[str]:
    lines = ("".join(sign if sign.isprintable() else " " for sign in line) for line in text.splitlines())
    return [f"# {line}".rstrip() for line in lines]


def _category(category: Category, comments: Mapping[str, str]) -> Iterator[str]:
    if comments.get(category.name):
        yield from _comment(comments[category.name])
    name = _scalar(category.name)
    if not (category.details or category.against or category.requires or category.examples or category.children):
        yield f"{name}: {_inline_list(category.seeds)}" if category.seeds else f"{name}:"
        return
    yield f"{name}:"
    yield from (f"  {key}: {_scalar(text)}" for key, text in category.details.items())
    for key, field in FIELDS.items():
        texts = getattr(category, field)
        if texts and key == "examples":
            yield "  examples:"
            yield from (f"    - {_scalar(text)}" for text in texts)
        elif texts:
            yield f"  {key}: {_inline_list(texts)}"
    if category.children:
        yield "  children:"
        for child in category.children:
            yield from (f"    {line}" for line in _category(child, comments))
