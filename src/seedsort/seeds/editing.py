"""Rewrite a seeds file so that it says something else, and keeps its comments, order, layout and encoding."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ruamel.yaml.error import CommentMark
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode
from ruamel.yaml.tokens import CommentToken

from seedsort.errors import SeedsortError
from seedsort.io import atomic_write
from seedsort.io.source import Source
from seedsort.seeds import changes
from seedsort.seeds.building import Builder, Entry, top_level
from seedsort.seeds.categories import DETAILS, FIELDS, Category, Seeds, name_key, walk
from seedsort.seeds.formatting import format_seeds, needs_quotes
from seedsort.seeds.loading import parse_seeds, parse_tree, read_seeds_text
from seedsort.seeds.nodes import is_bare, is_empty, line_of, list_node, mapping_node, text_node, text_of, to_yaml
from seedsort.seeds.typed import comments_in, outline, tidy, with_comment_gaps

_MARKED_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-8", "utf-16-le", "utf-16-be")
_KEY_ORDER = (*DETAILS, *FIELDS, "children")


def add_seed(text: str, category: str, seed: str) -> str:
    """Add a seed to a category, unless it has it already."""
    seeds = parse_seeds(text, at_least=0)
    wanted = changes.add_word(seeds, category, "seeds", seed)
    return text if wanted == seeds else rewritten(text, wanted)


def drop_seed(text: str, category: str, seed: str) -> str:
    """Remove a seed from a category."""
    return rewritten(text, changes.drop_word(parse_seeds(text, at_least=0), category, "seeds", seed))


def add_category(text: str, name: str, seeds: Iterable[str] = ()) -> str:
    """Add a category at the end of the top level."""
    return rewritten(text, changes.add_category(parse_seeds(text, at_least=0), name, seeds))


def write_seeds_text(path: Path, text: str, given_encoding: str | None = None) -> None:
    """In the file's own encoding and line ends. It becomes UTF-8 only if that encoding cannot hold the text."""
    original = path.read_bytes() if path.exists() else b""
    marked = next((name for name in _MARKED_ENCODINGS if original.startswith("\ufeff".encode(name))), None)
    source = Source(path, str(path), given_encoding, may_be_unicode=True)
    encoding = marked or ("utf-8" if original.isascii() else source.encoding)
    line_end = re.search(r"\r\n?|\n", original.decode(encoding, "replace"))
    typed = text.replace("\n", line_end[0] if line_end else "\n")
    with atomic_write(path) as draft:
        draft.write_bytes((f"\ufeff{typed}" if marked else typed).encode(encoding, "replace"))
        if read_seeds_text(draft, given_encoding) != text:
            draft.write_bytes(typed.encode("utf-8-sig"))


def rewritten(text: str, wanted: Seeds, renamed: Mapping[str, str] | None = None) -> str:
    """The text of a seeds file that means `wanted`. Where its layout cannot be kept, it gets a fresh one."""
    with suppress(ValueError):
        json.loads(text)  # a JSON file stays JSON, and has no comments to keep
        return json.dumps(wanted.to_dict(), ensure_ascii=False, indent=2) + "\n"
    text, old_keys = tidy(text), {name_key(new): name_key(old) for old, new in (renamed or {}).items()}
    bare, header, above, footer = _lift_comments(text)

    def with_comments(edited: str) -> str:
        lines = edited.splitlines(keepends=True)
        for key, line in _first_lines(edited).items():
            lines[line] = above.get(old_keys.get(key, key), "") + lines[line]
        whole = header + "".join(lines) + footer
        lost = Counter(comments_in(text)) - Counter(comments_in(whole))
        return whole + "".join(f"# {comment}\n" for comment in lost.elements())

    with suppress(SeedsortError):
        edited = with_comments(_Tree(bare, old_keys).written(wanted))
        if parse_seeds(edited, at_least=0) == wanted and len(comments_in(edited)) == len(comments_in(text)):
            return edited
    return with_comments(format_seeds(wanted))


def _first_lines(text: str) -> dict[str, int]:
    """The line, from 0, of each category that is the first on its line."""
    builder = Builder("seeds")
    builder.seeds(parse_tree(text, "seeds"), at_least=0)
    keys = {(line_of(entry.name) or 1) - 1: key for key, entry in reversed(builder.entries.items())}
    return {key: line for line, key in keys.items()}


def _lift_comments(text: str) -> tuple[str, str, dict[str, str], str]:
    """The text without the comments and blank lines at its top, above each category and at its end; and those.

    ruamel.yaml would attach each to the value before it, and so move or lose it with the wrong category.
    """
    lines, shapes = text.splitlines(keepends=True), outline(text).splitlines()

    def lift(end: int) -> str:
        start = end
        while start and not shapes[start - 1].strip():
            start -= 1
        lifted, lines[start:end] = "".join(lines[start:end]), [""] * (end - start)
        return lifted

    header = lift(next((line for line, shape in enumerate(shapes) if shape.strip()), len(lines)))
    above, footer = {key: lift(line) for key, line in _first_lines(text).items()}, lift(len(lines))
    return "".join(lines), header if text.strip() else "", above, footer


class _Tree:
    """Builds the wanted categories from the file's own nodes, wherever those still say the right thing."""

    def __init__(self, text: str, old_keys: Mapping[str, str]) -> None:
        self.text, self.root, self.old_keys = text, parse_tree(text, "seeds"), old_keys
        builder = Builder("seeds")
        self.old = {name_key(one.name): one for one, _ in walk(builder.seeds(self.root, at_least=0).categories)}
        self.entries = builder.entries

    def written(self, wanted: Seeds) -> str:
        if not wanted.categories:
            return ""
        top = top_level(self.root)
        root = self._categories(top, wanted.categories)
        if top is not self.root:
            root = _like(self.root, mapping_node([(self.root.value[0][0], root)]))
        indent, dash = (re.search(pattern, self.text) for pattern in (r"(?m)^( +)[^\s#-]", r"(?m)^( *)- "))
        edited = to_yaml(root, len(indent[1]) if indent else 2, min(len(dash[1]), 2) if dash else 2)
        return with_comment_gaps(edited, self.text)

    def _categories(self, old: Node, categories: tuple[Category, ...]) -> Node:
        pairs = [self._pair(category) for category in categories]
        if not isinstance(old, SequenceNode):
            return _like(old, mapping_node(pairs))
        return _like(old, list_node([self._item(one, *pair) for one, pair in zip(categories, pairs, strict=True)]))

    def _entry(self, category: Category) -> tuple[Category, Entry]:
        key = self.old_keys.get(name_key(category.name), name_key(category.name))
        nothing = Entry(text_node(), text_node(), text_node())
        return self.old.get(key, Category("")), self.entries.get(key, nothing)

    def _pair(self, category: Category) -> tuple[Node, Node]:
        old, entry = self._entry(category)
        name = entry.name if old.name == category.name else _like(entry.name, _word(category.name))
        value = self._value(entry.value, old, category) if entry.value.value or old != category else entry.value
        return name, value if value.value or value.start_mark or value.comment else text_node()

    def _item(self, category: Category, name: Node, value: Node) -> Node:
        entry = self._entry(category)[1]
        if isinstance(entry.value, MappingNode) and entry.value.start_mark is None:  # `- name: a` holds its own keys
            return _like(entry.parent, mapping_node([(text_node("name"), name), *value.value]))
        if not isinstance(entry.parent, MappingNode):  # a list of names
            if is_empty(value):
                return name
            value.comment, name.comment = name.comment, None
        return mapping_node([(name, value)])

    def _value(self, node: Node, old: Category, new: Category) -> Node:
        if replace(old, name=new.name) == new:
            return node
        if isinstance(node, MappingNode):
            pairs = {name_key(text_of(key)): (key, value) for key, value in node.value}
        elif new == Category(new.name, new.seeds):
            return _refilled(node, new.seeds)
        else:
            pairs = {"seeds": (text_node("seeds"), node)} if old.seeds else {}
        for place, key in enumerate(_KEY_ORDER):
            wanted = getattr(new, FIELDS.get(key, key))
            if wanted == getattr(old, FIELDS.get(key, key)):
                continue
            if not wanted:
                del pairs[key]
                continue
            word, value = pairs.get(key, (text_node(key), text_node()))
            if key == "children":
                value = self._categories(value, wanted)
            else:
                value = _like(value, _word(wanted)) if key in DETAILS else _refilled(value, wanted)
            earlier = {} if key in pairs else {one: pairs[one] for one in pairs if one in _KEY_ORDER[:place]}
            pairs = earlier | ({} if key in pairs else {key: (word, value)}) | pairs | {key: (word, value)}
        if not pairs:
            return text_node()
        built = mapping_node(list(pairs.values()))
        return _like(node, built) if isinstance(node, MappingNode) else built


def _like(old: Node, new: Node) -> Node:
    """`new`, with the comment and the brackets of `old`."""
    if type(old) is type(new):
        new.comment = old.comment
        if isinstance(old, MappingNode | SequenceNode) and isinstance(new, MappingNode | SequenceNode):
            new.flow_style = old.flow_style if old.value else None
    return new


def _word(text: str) -> Node:
    return text_node(text, quoted=needs_quotes(text))


def _refilled(old: Node, seeds: tuple[str, ...]) -> Node:
    """A node of `seeds` in the style of `old`, and with its comments."""
    items = {text_of(item): item for item in old.value} if isinstance(old, SequenceNode) else {}
    new: Node = list_node([items.get(seed) or _word(seed) for seed in seeds])
    if isinstance(old, SequenceNode) and not old.flow_style and seeds:
        new = list_node(new.value, inline=False)
        # ruamel.yaml attaches the lines below a list to its last item, so they move to the new last one.
        beside, _, below = _comment(old.value[-1]).partition("\n")
        _set_comment(old.value[-1], f"{beside}\n")
        _set_comment(new.value[-1], (_comment(new.value[-1]) or "\n") + below)
    elif is_bare(old) and (not seeds or not (is_empty(old) or any(map(needs_quotes, seeds)))):
        new = text_node(", ".join(seeds))
    new.comment = old.comment
    return new


def _comment(node: Node) -> str:
    return node.comment[0].value if node.comment and node.comment[0] else ""


def _set_comment(node: Node, text: str) -> None:
    node.comment = [CommentToken(text, CommentMark(0)), None] if text != "\n" else None
