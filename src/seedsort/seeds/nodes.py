"""Seeds as a tree of ruamel.yaml's nodes, whether they come from a file or from Python, so both get the same checks.

Nodes keep what loaded values would lose: `no` and `007` as typed, a key that occurs twice, lines and comments.
"""

import re
from collections.abc import Iterable, Mapping, Set
from io import StringIO
from itertools import islice

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from seedsort.errors import SeedsortError
from seedsort.io.limits import MAX_SEEDS_CHARACTERS, MAX_SEEDS_DEPTH, MAX_SEEDS_VALUES
from seedsort.seeds.typed import NO_TEXT, hide_signs, show_signs

COMMAS = re.compile(r"[,;，；、،\n]")
_TAG = "tag:yaml.org,2002:"


def text_node(text: str = "", *, quoted: bool = False) -> ScalarNode:
    return ScalarNode(f"{_TAG}{'str' if text else 'null'}", text, style='"' if quoted else None)


def list_node(items: list[Node], *, inline: bool = True) -> SequenceNode:
    return SequenceNode(f"{_TAG}seq", items, flow_style=inline)


def mapping_node(pairs: list[tuple[Node, Node]]) -> MappingNode:
    return MappingNode(f"{_TAG}map", pairs)


def text_of(node: Node) -> str:
    return show_signs(node.value) if isinstance(node, ScalarNode) else ""


def is_bare(node: Node) -> bool:
    """Whether this is a text typed without quotes, which commas and line breaks divide."""
    return isinstance(node, ScalarNode) and node.style not in ("'", '"')


def is_empty(node: Node) -> bool:
    return not (node.value.strip() if isinstance(node, ScalarNode) else node.value)


def line_of(node: Node) -> int | None:
    return node.start_mark.line + 1 if node.start_mark else None


def from_python(value: object, depth: int = 0, *, bare: bool = False) -> Node:
    if depth > MAX_SEEDS_DEPTH:
        raise _too_deep("Categories")
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if isinstance(value, Mapping):
        return mapping_node([(from_python(key), from_python(value[key], depth + 1, bare=True)) for key in value])
    if isinstance(value, Iterable) and not isinstance(value, str):
        items = sorted(value, key=str) if isinstance(value, Set) else islice(value, MAX_SEEDS_VALUES)
        return list_node([from_python(item, depth + 1) for item in items])
    missing = value is None or (isinstance(value, float) and value != value)
    return text_node("" if missing else str(value), quoted=not bare)


def from_yaml(text: str, source: str) -> Node:
    """The tree of a text that has been through `tidy`."""
    text = hide_signs(text)
    try:
        roots: list[Node] = [root for root in YAML().compose_all(text) if not is_empty(root)] or [mapping_node([])]
    except RecursionError:
        raise _too_deep(source) from None
    except (YAMLError, ValueError, OverflowError) as error:
        unclosed = re.search("flow|quoted|simple key", getattr(error, "context", None) or "")
        mark = getattr(error, "context_mark" if unclosed else "problem_mark", None)
        line = mark.line + 1 if mark else text.count("\n", 0, getattr(error, "position", 0)) + 1
        problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise SeedsortError(
            f"{source}, line {line}: this is not valid YAML ({problem}). Check the indentation and the "
            "brackets, and put double quotes around a text that holds a colon or a bracket."
        ) from None
    if len(roots) > 1:
        raise SeedsortError(f"{source}, line {line_of(roots[1])}: a second document starts here. Remove the `---`.")
    for node in all_nodes(roots[0], source):
        _read_as_typed(node, text)
    return roots[0]


def to_yaml(root: Node, indent: int, dash: int) -> str:
    for node in all_nodes(root, "seeds"):
        if isinstance(node, MappingNode) and node.flow_style:  # ruamel.yaml would write `null`, which is a word here
            node.value = [(key, text_node(NO_TEXT) if value.value == "" else value) for key, value in node.value]
    yaml, text = YAML(), StringIO()
    yaml.width = MAX_SEEDS_CHARACTERS
    yaml.indent(mapping=indent, sequence=dash + 2, offset=dash)
    yaml.serialize(root, text)
    return show_signs(text.getvalue())


def _read_as_typed(node: Node, text: str) -> None:
    if isinstance(node, MappingNode) and node.flow_style:
        for key, value in node.value:
            if not is_bare(key) and is_bare(value) and value.value == "null":  # JSON's null; elsewhere it is a word
                value.value = ""
    if not isinstance(node, ScalarNode):
        return
    if node.style == ">":
        node.value = " ".join(node.value.replace("\a", "").split())
    elif node.value and not node.style and node.start_mark.line < node.end_mark.line:
        # One seed a line, which YAML would join into one.
        typed = text[node.start_mark.index : node.end_mark.index].removeprefix(f"&{node.anchor}")
        node.value, node.style = re.sub(r"\s*\n\s*", "\n", typed.strip()), "|"


def all_nodes(root: Node, source: str) -> list[Node]:
    """Every node, with aliases expanded. A tree past the limits is refused."""
    nodes, level = [], [root]
    for _ in range(MAX_SEEDS_DEPTH + 1):
        nodes += level
        size = sum(len(node.value) for node in level if not isinstance(node, ScalarNode))
        if len(nodes) + size > MAX_SEEDS_VALUES or sum(len(node.value) for node in nodes) > MAX_SEEDS_CHARACTERS:
            raise SeedsortError(
                f"{source}: with any aliases expanded there are over {MAX_SEEDS_VALUES:,} values or "
                f"{MAX_SEEDS_CHARACTERS:,} characters, which is past the limit. Use fewer seeds or aliases."
            )
        in_mappings = [part for node in level if isinstance(node, MappingNode) for pair in node.value for part in pair]
        level = in_mappings + [item for node in level if isinstance(node, SequenceNode) for item in node.value]
        if not level:
            return nodes
    raise _too_deep(source)


def _too_deep(source: str) -> SeedsortError:
    return SeedsortError(
        f"{source}: lists and categories are nested over {MAX_SEEDS_DEPTH} deep, which is past the limit. "
        "Use fewer levels, and no alias inside its own anchor."
    )
