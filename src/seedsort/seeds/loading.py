"""Reading seeds from a file, its text, a line of names, or Python data."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from ruamel.yaml.nodes import Node

from seedsort.errors import SeedsortError
from seedsort.io.decoding import read_text
from seedsort.io.limits import MAX_SEEDS_BYTES, MB
from seedsort.io.source import Source
from seedsort.seeds.building import Builder
from seedsort.seeds.categories import Seeds, walk
from seedsort.seeds.codeframe import is_codeframe, read_codeframe
from seedsort.seeds.nodes import COMMAS, from_python, from_yaml
from seedsort.seeds.typed import tidy

_SHORTEN = "Check that it is a seeds file, and give many labelled texts with --label instead."
_QUOTED_NAME = re.compile(r"""\s*(?:["“„]([^"“”]*)["”“]|['‘]([^'‘’]*)['’])\s*(?:[,;，；、]|\Z)""")


def as_seeds(spec: object, *, at_least: int = 2, encoding: str | None = None) -> Seeds:
    """Checked seeds from a `Seeds`, a mapping in the shape of a seeds file, a list of names, or a path.

    The path is that of a seeds file or of a codeframe. `encoding` is that file's, unless it is Unicode.
    """
    if isinstance(spec, str) and "," in spec and not os.path.exists(spec):  # noqa: PTH110 (it never raises)
        raise SeedsortError(f"There is no seeds file {spec!r}. Give names as a list in Python, or with --categories.")
    if isinstance(spec, str | os.PathLike):
        if is_codeframe(Path(spec), encoding):
            return Builder(str(spec)).seeds(from_python(read_codeframe(Path(spec), encoding)), at_least)
        return parse_seeds(read_seeds_text(Path(spec), encoding), str(spec), at_least=at_least)
    if isinstance(spec, Seeds):
        # As a list, because a mapping would hide a name that is there twice.
        names = [category.name for category, _ in walk(spec.categories)]
        spec = spec.to_dict() if len(set(names)) == len(names) else names
    if not isinstance(spec, Iterable):
        raise SeedsortError(
            "Give the categories as a list of names, a mapping from names to seeds, or the path of a seeds "
            f"file, not {type(spec).__name__}."
        )
    return Builder("Categories").seeds(from_python(spec), at_least)


def seeds_from_names(names: str, *, at_least: int = 2) -> Seeds:
    """Seeds from one line of names, such as `late flight, lost luggage`. Quotes keep a comma in a name."""
    rest = names.strip()
    if rest.startswith("[") and rest.endswith("]") and rest.count("[") == 1:
        rest = rest[1:-1]
    found = []
    while rest:
        if quoted := _QUOTED_NAME.match(rest):
            name, rest = quoted[1] or quoted[2] or "", rest[quoted.end() :]
        else:
            name, rest, *_ = [*COMMAS.split(rest, maxsplit=1), ""]
        if name.strip():
            found.append(name)
    return as_seeds(found, at_least=at_least)


def read_seeds_text(path: Path | str, encoding: str | None = None) -> str:
    """A seeds file's text, in the encoding that is detected or, unless that is Unicode, given."""
    text = read_text(
        Source(Path(path), f"The seeds file {path}", encoding, may_be_unicode=True), MAX_SEEDS_BYTES, _SHORTEN
    )
    return re.sub(r"\r\n?", "\n", text)


def parse_seeds(text: str, source: str = "seeds", *, at_least: int = 2) -> Seeds:
    """Checked seeds from the text of a seeds file. Messages call it `source`."""
    return Builder(source).seeds(parse_tree(text, source), at_least)


def parse_tree(text: str, source: str) -> Node:
    if len(text) > MAX_SEEDS_BYTES:
        raise SeedsortError(f"{source} is over {MAX_SEEDS_BYTES // MB} MB, which is past the limit. {_SHORTEN}")
    if lone := re.search(r"(?m)^#\w+(?:, *#?\w+)*,?[ \r]*$", text):
        line = text.count("\n", 0, lone.start()) + 1
        tag = lone[0].strip()
        if ":" not in text or text.count("[", 0, lone.start()) > text.count("]", 0, lone.start()):
            raise SeedsortError(
                f'{source}, line {line}: {tag} could be a hashtag or a comment. Write "{tag}" in quotes for '
                "a hashtag, or put a space after the # for a comment."
            )
    return from_yaml(tidy(text), source)
