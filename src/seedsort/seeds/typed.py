"""Turning a seeds file as people type it into valid YAML that means what they meant."""

import re

_QUOTED = r""""(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'"""
_VALUE_START = r"(?P<lead>(?:^|[\[{,:]|(?<!\S)-)[ ]*+)"
_VALUE_END = r"(?=[ ]*+(?:[,:\]}#，]|$))"
# `#word` is a hashtag wherever a seed could stand.
_COMMENTS = (
    r"(?<!\S)#(?!\w).*",
    r"^#.*",
    r"(?<=[\]}\"'])[ ]++#.*",
    r"^[ ]++#\w++(?::.*| [^#,\]\n]++$)",  # a key that is switched off, or a sentence
    r"^[ ]++#.*(?=\n[ ]*+-[ ]|\n[ ]++\w++:)",  # above a list's item or a key
)
# The parts of a file in which punctuation is only text.
_OPAQUE = re.compile(
    rf"{_VALUE_START}(?:(?P<quoted>{_QUOTED})|(?P<curly>[“„«][^“„«”»\n]*+[”“»]|‘[^‘\n]*?’){_VALUE_END})"
    rf"|(?P<comment>{'|'.join(_COMMENTS)})",
    re.MULTILINE,
)
_LAST_COMMENT = re.compile(r"(?<=\S)( +)(#[^#\n]*)$", re.MULTILINE)
_FILLER = "\0"
# YAML would drop or refuse `#tag`, `@name` and `!word`. While it parses, private-use characters replace the signs.
_SIGNS = re.compile(r"[#@!%`]|(?<![^\s\[,])(?:[&*][^\s,\[\]{}]*|[|>](?![-+\d]* *$))", re.MULTILINE)
_STAND_INS = {sign: chr(0x10FF00 + ord(sign)) for sign in "#@!%`&*|>"}
NO_TEXT = chr(0x10FF00)  # the stand-in for an empty value


def outline(text: str) -> str:
    """The text at the same length, with quoted values filled in and comments blanked out."""

    def hide(match: re.Match[str]) -> str:
        if match["comment"]:
            return " " * len(match[0])
        return match["lead"] + _FILLER * (len(match[0]) - len(match["lead"]))

    return _OPAQUE.sub(hide, text)


def comments_in(text: str) -> list[str]:
    return [match["comment"].strip("# ") for match in _OPAQUE.finditer(text) if match["comment"]]


def with_comment_gaps(text: str, original: str) -> str:
    """With the spaces that stood before each comment in `original`. ruamel.yaml keeps its column instead."""
    gaps = {match[2]: match[1] for match in _LAST_COMMENT.finditer(original)}
    return _LAST_COMMENT.sub(lambda match: gaps.get(match[2], match[1]) + match[2], text)


def hide_signs(text: str) -> str:
    signs = list(_SIGNS.finditer(outline(text)))
    words = {sign[0] for sign in signs}
    letters = list(text)
    for sign in signs:
        name = sign[0][1:]
        if not (name and {f"&{name}", f"*{name}"} <= words):  # an anchor that is used is a real one
            letters[sign.start()] = _STAND_INS[sign[0][0]]
    return "".join(letters)


def show_signs(text: str) -> str:
    return text.translate({ord(stand_in): sign for sign, stand_in in _STAND_INS.items()}).replace(NO_TEXT, "")


def tidy(text: str) -> str:
    """Mend what YAML would refuse or misread. A comment stays, and so does every line's number."""
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    text = re.sub(r"(?m)^```\w*$", "", text)  # a Markdown fence
    text = re.sub(r"[\x85\u2028\u2029]", " ", text)
    text = re.sub(r"(?m)^[^\S\n]+", lambda indent: " " * len(indent[0].expandtabs(4)), text)
    text = re.sub(r"[\t\xa0]", " ", text)
    text = _OPAQUE.sub(_straighten, text if text.endswith("\n") else text + "\n")
    shape = outline(text)
    lines = []
    position = depth = 0
    for line_shape in shape.split("\n")[:-1]:
        line = text[position : position + len(line_shape)]
        position += len(line_shape) + 1
        lines.append(line if depth > 0 else _mend(line, line_shape.rstrip()))
        depth += sum(map(line_shape.count, "[{")) - sum(map(line_shape.count, "]}"))
        depth = max(depth, 0)
    return "\n".join(lines) + "\n"


def _straighten(match: re.Match[str]) -> str:
    if not match["curly"]:
        return match[0]
    inside = match["curly"][1:-1].replace("'", "''")
    return f"{match['lead']}'{inside}'"


def _mend(line: str, shape: str) -> str:
    content, comment = line[: len(shape)], line[len(shape) :]
    if bullet := re.match(r" *(?:[•*–] |-(?=[^\W\d]))", shape):
        indent = len(shape) - len(shape.lstrip())
        return " " * indent + "- " + line[bullet.end() :]
    if not shape or re.match(r" *(?:[\[\]{}]|-(?: |$)|---|\.\.\.)", shape):
        return line
    colon = re.search(r":(?= |$)", shape) or re.search(r"：|:(?![\d/])", shape)
    if colon is None:
        is_name = not shape.startswith(" ")
        return f"{content}:{comment}" if is_name else line
    key, value, value_shape = content[: colon.start()], content[colon.end() :], shape[colon.end() :].strip()
    if _FILLER in value_shape and "," in value_shape and value_shape[0] not in "[{&":
        value = f" [{value.strip()}]"  # name: "a b", c
    elif value and not value.startswith(" "):
        value = f" {value}"
    return f"{key}:{value}{comment}"
