"""From a tree of texts to checked categories."""

import re
from typing import NamedTuple

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from seedsort.errors import SeedsortError, did_you_mean
from seedsort.io.limits import MAX_CATEGORIES
from seedsort.seeds.categories import DETAILS, FIELDS, KEYS, SEPARATOR, Category, Seeds, check_name, name_key
from seedsort.seeds.nodes import (
    COMMAS,
    all_nodes,
    is_bare,
    is_empty,
    line_of,
    list_node,
    mapping_node,
    text_node,
    text_of,
)

_NOTHING = text_node()
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class Entry(NamedTuple):
    """A category as it was written."""

    name: Node
    value: Node
    parent: Node


def top_level(root: Node) -> Node:
    """The node that lists the categories, which may stand under a lone `categories:`."""
    if isinstance(root, MappingNode) and len(root.value) == 1:
        key, value = root.value[0]
        if name_key(text_of(key)) == "categories" and is_bare(key) and not is_empty(value):
            root = value
    return root


def pieces(node: Node, key: str = "seeds") -> list[str]:
    """The seeds, or other values of that key, that one text holds."""
    parts = [text_of(node)]
    if is_bare(node):
        parts = text_of(node).split("\n") if key == "examples" else COMMAS.split(text_of(node))
    texts = [part.strip() if key == "examples" else " ".join(part.split()) for part in parts]
    return [text for text in texts if text]


def _looks_like_a_key(word: str, value: Node) -> bool:
    """`code` and `description` are likely names too, so with them the value has to look like no list of seeds."""
    if word == "code":
        return bool(re.fullmatch(r"-?[A-Za-z]{0,3}[\d.]+", text_of(value)))
    if word == "description":
        return any(len(piece.split()) > 3 for piece in pieces(value))
    return word in KEYS and not is_empty(value)


class Builder:
    def __init__(self, source: str) -> None:
        self._source = source
        self.entries: dict[str, Entry] = {}
        self._name_of_code: dict[str, str] = {}

    def seeds(self, root: Node, at_least: int) -> Seeds:
        all_nodes(root, self._source)
        seeds = Seeds(self._categories(top_level(root)))
        leaves = seeds.leaves()
        if not leaves and at_least:
            raise self._error(
                _NOTHING,
                "there are no categories. List their names, such as `late flight` and `lost luggage`.",
            )
        if len(leaves) < at_least:
            raise self._error(
                self.entries[name_key(leaves[-1].name)].name,
                f"sorting needs at least {'two' if at_least == 2 else at_least} categories, but has only "
                f"{', '.join(repr(leaf.name) for leaf in leaves)}. Add another, or pass --other.",
            )
        return seeds

    def _error(self, node: Node, problem: str) -> SeedsortError:
        return SeedsortError(f"{self._source}{f', line {line_of(node)}' if line_of(node) else ''}: {problem}")

    def _categories(self, node: Node) -> tuple[Category, ...]:
        return tuple(self._category(entry) for entry in self._entries(node))

    def _entries(self, node: Node) -> list[Entry]:
        if isinstance(node, MappingNode):
            self._check_indentation(node)
            if len(node.value) == 1 and is_empty(node.value[0][1]) and len(pieces(node.value[0][0])) > 1:
                return self._entries(node.value[0][0])  # one line: a, b, c
            return [Entry(name, value, node) for name, value in node.value]
        if isinstance(node, ScalarNode):
            names = [ScalarNode(node.tag, name, node.start_mark) for name in pieces(node)]
            return [Entry(name, _NOTHING, list_node([])) for name in names]
        entries = []
        for item in node.value:
            pairs = item.value if isinstance(item, MappingNode) else []
            named = [value for key, value in pairs if text_of(key) == "name" and text_of(value).strip()]
            if named:  # - name: sport
                entries.append(Entry(named[0], mapping_node([pair for pair in pairs if named[0] not in pair]), item))
            elif isinstance(item, MappingNode):
                entries += self._entries(item)
            elif not (is_empty(item) and line_of(item)):
                entries.append(Entry(item, _NOTHING, node))
        return entries

    def _check_indentation(self, mapping: Node) -> None:
        for index, (key, value) in enumerate(mapping.value):
            if index and is_bare(key) and _looks_like_a_key(name_key(text_of(key)), value):
                raise self._error(
                    key,
                    f"{text_of(key)!r} stands where a category's name should. Indent it under its category, or "
                    "put it in quotes if it is a name.",
                )

    def _category(self, entry: Entry) -> Category:
        name = self._name(entry)
        values = self._by_key(entry.value, name)
        texts = {field: self._texts(values.get(key, _NOTHING), key, name) for key, field in FIELDS.items()}
        code, description = (self._detail(values.get(key, _NOTHING), key, name) for key in DETAILS)
        if code:
            self._check_code(values["code"], code, name)
        children = self._categories(values.get("children", _NOTHING))
        category = Category(name, children=children, description=description, code=code or None, **texts)
        if not (any(map(str.isalnum, name)) or category.seeds or category.examples or category.children):
            raise self._error(
                entry.name, f"the category {name!r} has no word to go by. Give it seeds, or a name in words."
            )
        return category

    def _name(self, entry: Entry) -> str:
        node = entry.name
        name = " ".join(text_of(node).split())
        if not name_key(name):
            raise self._error(node, "a category has no name. Give each a word or a phrase as its name.")
        if _UNPRINTABLE.search(name):
            raise self._error(node, f"the name {name!r} holds an unprintable character. Remove it.")
        if SEPARATOR in name:
            raise self._error(
                node,
                f"the name {name!r} contains {SEPARATOR!r}, the separator of categories in a cell. Rename it.",
            )
        self._check_harmless(node, name, "category")
        if earlier := self.entries.get(name_key(name)):
            first = f"on line {line_of(earlier.name)}" if line_of(earlier.name) else f"as {text_of(earlier.name)!r}"
            raise self._error(
                node, f"the category {name!r} is listed twice, first {first}. Merge the two, or rename one."
            )
        self.entries[name_key(name)] = entry
        if len(self.entries) > MAX_CATEGORIES:
            raise self._error(
                node, f"there are over {MAX_CATEGORIES:,} categories, which is past the limit. Merge some."
            )
        return name

    def _check_harmless(self, node: Node, text: str, kind: str) -> None:
        try:
            check_name(text, kind)
        except SeedsortError as error:
            raise self._error(node, "t" + str(error)[1:]) from None

    def _detail(self, node: Node, key: str, name: str) -> str:
        text = " ".join(text_of(node).split())
        if not (isinstance(node, ScalarNode) or is_empty(node)) or _UNPRINTABLE.search(text):
            raise self._error(node, f"`{key}` of {name!r} must be one printable text. Put double quotes around it.")
        return text

    def _check_code(self, node: Node, code: str, name: str) -> None:
        self._check_harmless(node, code, "code")
        if (earlier := self._name_of_code.setdefault(code, name)) != name:
            raise self._error(node, f"{earlier!r} and {name!r} both have the code {code!r}. Give each its own.")

    def _by_key(self, value: Node, name: str) -> dict[str, Node]:
        if not isinstance(value, MappingNode):
            return {"seeds": value}
        values = {}
        for key, inner in value.value:
            word = name_key(text_of(key))
            if word not in KEYS:
                hint = did_you_mean(word, KEYS) or " Categories inside another go under `children`."
                raise self._error(
                    key, f"{text_of(key)!r} is not a key of {name!r}.{hint} The keys are {', '.join(KEYS)}."
                )
            if word in values:
                raise self._error(key, f"{name!r} has {word!r} twice. Merge the two.")
            values[word] = inner
        return values

    def _texts(self, node: Node, key: str, name: str) -> tuple[str, ...]:
        items = node.value if isinstance(node, SequenceNode) else [node]
        for item in items:
            if not isinstance(item, ScalarNode):
                raise self._error(
                    item,
                    f"`{key}` of {name!r} must be a list of texts. Put double quotes around one that holds "
                    "a colon or a bracket. Categories inside another go under `children`.",
                )
            if re.search(r"[\ud800-\udfff]", text_of(item)):
                raise self._error(item, f"{text_of(item)!r} holds half of a character. Remove it.")
        return tuple(dict.fromkeys(text for item in items for text in pieces(item, key)))
