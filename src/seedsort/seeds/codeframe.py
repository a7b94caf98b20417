"""A codeframe, which is a table with a row for each category, as data in the shape of a seeds file."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

from seedsort.errors import SeedsortError
from seedsort.io import Table, as_text, open_table
from seedsort.io.columns import listed
from seedsort.io.formats import READ, suffix_of
from seedsort.io.headers import name_words
from seedsort.io.limits import MAX_CATEGORIES
from seedsort.seeds.categories import KEYS, name_key

# The headings of each column, the likeliest first.
_HEADINGS = {
    "label": "label, code label, category label, value label, name, code name, category name, theme name, code text, "
    "subcategory, sub category, subtheme, sub theme, subtopic, sub topic, subcode, sub code, title, tag, class",
    "theme": "category, theme, topic",
    "net": "net, net name, net label, parent, parent category, parent code, parent theme, group, code group, "
    "main category, main theme, domain",
    "subnet": "subnet, sub net",
    "code": "code, code id, code no, code number, code value, category code, category id, id, value, number, no, nr, #",
    "description": "description, code description, category description, definition, code definition, meaning, "
    "explanation, desc, details, when to use",
    "seeds": "seeds, seed words, keywords, key words",
    "not": "not",
    "requires": "requires",
    "examples": "examples, example quotes, example verbatims",
}
_NET_MARK = re.compile(r"^(?:(?i:net)\s*[:–-]\s|NET:|(?i:[(\[]net[)\]]))\s*|\s*(?i:[(\[]net[)\]])$")
_STANDS_ALONE = re.compile(r"other|none|nothing|don['’]?t know|no (?:answer|comment)|n/a", re.IGNORECASE)


@dataclass
class _Row:
    name: str
    values: dict[str, str] = field(default_factory=dict)
    children: list[_Row] = field(default_factory=list)


def is_codeframe(path: Path, encoding: str | None = None) -> bool:
    """A .csv file that only lists names, in a column, on one line or as YAML, is read as a seeds file."""
    kind = READ.get(suffix_of(path))
    if kind not in ("csv", "tsv"):
        return kind == "excel"
    table = open_table(path, encoding=encoding, may_be_unicode=True)
    if len(table.columns) == 1:
        return bool(_find_columns(table).keys() & {"label", "theme"})
    is_yaml = ":" in table.columns[0] and not _find_columns(table)
    has_only_headings = len(_find_columns(table)) == len(table.columns)
    return not is_yaml and (has_only_headings or next(table.batches(), None) is not None)


def read_codeframe(path: Path, encoding: str | None = None) -> dict[str, Any]:
    cells = _read_cells(path, encoding)
    _fill_down(cells)
    top = _Row("")
    nets: dict[tuple[str, ...], _Row] = {(): top}

    def net_at(names: tuple[str, ...]) -> _Row:
        if (key := tuple(map(name_key, names))) not in nets:
            nets[key] = _Row(names[-1])
            net_at(names[:-1]).children.append(nets[key])
        return nets[key]

    paths = _paths(cells, path)
    above = {tuple(map(name_key, names[:depth])) for names in paths for depth in range(len(names))}
    for row, names in zip(cells, paths, strict=True):
        values = {key: value for key, value in row.items() if key in KEYS and value}
        if tuple(map(name_key, names)) in above:
            net_at(names).values |= values
        else:
            net_at(names[:-1]).children.append(_Row(names[-1], values))
    _tell_apart(top)
    return _data(top.children, path)


def _find_columns(table: Table) -> dict[str, str]:
    by_heading = {name_words(name): name for name in reversed(table.columns)}
    return {
        role: found[0]
        for role, headings in _HEADINGS.items()
        if (found := [by_heading[heading] for heading in headings.split(", ") if heading in by_heading])
    }


def _read_cells(path: Path, encoding: str | None) -> list[dict[str, str]]:
    """The rows that are not empty, each with a `label`, a `net` and a `subnet`, which may be blank."""
    table = open_table(path, encoding=encoding, may_be_unicode=True)
    columns = _find_columns(table)
    rows: list[dict[str, str]] = []
    for batch in table.batches():
        cells = zip(*(as_text(batch[name]).fill_null("").str.strip_chars() for name in columns.values()), strict=True)
        rows += [dict(zip(columns, row, strict=True)) for row in cells if any(row)]
        if len(rows) > 2 * MAX_CATEGORIES:
            raise SeedsortError(f"{path} lists over {MAX_CATEGORIES:,} categories. Check that it is the codeframe.")
    if "code" in columns and all(re.fullmatch(r"(?:\d+\.0)?", row["code"]) for row in rows):
        for row in rows:  # pandas writes whole numbers so, in a column that has a blank
            row["code"] = row["code"].removesuffix(".0")
    # In a qualitative codebook the codes are the names, and a theme is their parent.
    codes_are_names = "code" in columns and all(re.fullmatch(r"(?:[^\d_]*[a-z][^\d_]*)?", row["code"]) for row in rows)
    roles = ["label", *["code"] * codes_are_names, "theme", "description"]
    if not (label := next((role for role in roles if role in columns), None)):
        raise SeedsortError(
            f"The codeframe {path} has no column of names among {listed(table.columns)}. "
            "Give it a first row with the heading Label, and if you like Code, Net and Description."
        )
    for row in rows:
        row["label"] = row.pop(label)
        levels = [row.pop(role) for role in ("net", "theme", "subnet") if role in row]
        row["net"], row["subnet"] = (_NET_MARK.sub("", level) for level in [*levels, "", ""][:2])
    net_keys = {name_key(row[role]) for row in rows for role in ("net", "subnet")}
    for row, role in product(rows, ("net", "subnet")):
        if name_key(name := row[role].rstrip(".")) in net_keys:  # `Food.` beside `Food` is the same net
            row[role] = name
    return rows


def _fill_down(rows: list[dict[str, str]]) -> None:
    """Give a net to the rows below it, where it is written only once: as a heading, or beside its first row."""
    for row in rows:
        if _NET_MARK.search(row["label"]) and not row["net"]:
            row["net"], row["label"] = _NET_MARK.sub("", row["label"]), ""
    places = [place for place, row in enumerate(rows) if row["net"]]
    nets = {rows[place]["net"] for place in places}
    has_own_rows = not nets.isdisjoint(
        row[key] for row in rows if not row["net"] for key in row.keys() & {"label", "code"}
    )
    if not places or len(nets) < len(places) or has_own_rows:
        return
    if places[-1] - places[0] >= len(places) or not rows[places[0]]["label"]:
        net = ""
        for row in rows:
            net = row["net"] or net
            row["net"] = row["net"] or ("" if _STANDS_ALONE.fullmatch(row["label"]) else net)


def _paths(rows: list[dict[str, str]], path: Path) -> list[tuple[str, ...]]:
    """Each row's nets, outermost first, and then its label. A net may be another row, by its label or its code."""
    row_of = {name_key(row[key]): row for key in ("code", "label") for row in rows if row["label"] and row.get(key)}
    paths = []
    for row in rows:
        names, net = [row["subnet"], row["label"]], row["net"]
        while (parent := row_of.get(name_key(net))) and name_key(parent["net"]) != name_key(net):
            if parent["label"] in names:
                raise SeedsortError(f"In {path}, {parent['label']!r} is inside itself. Correct its net.")
            names, net = [parent["label"], *names], parent["net"]
        paths.append(tuple(filter(None, [net, *names])))
        if not paths[-1] or (not row["label"] and row.get("code") and not net):
            raise SeedsortError(f"A row of {path} has no label: {max(row.values(), key=len)!r}. Name it or delete it.")
    return paths


def _tell_apart(top: _Row) -> None:
    """Codeframes repeat a label in several nets, or as its own net, but each category needs a name of its own."""
    pairs = [(top, child) for child in top.children]
    for _, row in pairs:
        if [name_key(child.name) for child in row.children] == [name_key(row.name)]:
            row.values, row.children = row.values | row.children[0].values, row.children[0].children
        pairs += [(row, child) for child in row.children]
    leaves = Counter(name_key(row.name) for _, row in pairs if not row.children)
    nets = Counter(name_key(row.name) for _, row in pairs if row.children)
    for net, row in reversed(pairs):
        if net.name and (nets if row.children else leaves)[name_key(row.name)] > 1:
            row.name = f"{net.name}: {row.name}"
        elif row.children and name_key(row.name) in leaves:
            row.name = f"{row.name} (net)"


def _data(rows: list[_Row], path: Path) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for row in rows:
        if row.name in data:
            raise SeedsortError(f"{path} lists {row.name!r} twice. Merge the two, or rename one.")
        data[row.name] = {**row.values, "children": _data(row.children, path)}
    return data
