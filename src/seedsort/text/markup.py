"""HTML as the text that a browser would show. Angle brackets in plain text are left as they are."""

# ruff: noqa: SIM905
import re
from html import unescape
from html.parser import HTMLParser

_BLOCKS = frozenset(
    "address article aside blockquote body br caption center dd details div dl dt fieldset figcaption figure "
    "footer form h1 h2 h3 h4 h5 h6 header hr html li main nav ol p pre section summary table tbody tfoot thead "
    "tr ul".split()
)
_INLINE = frozenset(
    "a abbr b big cite code del em font i ins kbd mark q s small span strike strong sub sup tt u wbr".split()
)
_SPACED = frozenset("base button col colgroup head img input label link meta option select td th".split())
_UNSEEN = frozenset("noscript script style svg template title xml".split())
_ELEMENTS = _BLOCKS | _INLINE | _SPACED | _UNSEEN
_END_IS_OPTIONAL = frozenset("body br dd dt head hr html li p td th tr wbr".split())

_TAG = re.compile(r"""<(/?)([A-Za-z][\w:-]*+)(\s(?:"[^"<]*+"|'[^'<]*+'|[^<>"'])*+|/)?>|<""")
_END_TAG = re.compile(r"</([a-z][\w:-]*+)\s*+>")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_DECLARATION = re.compile(r"<(?:!doctype|!\[|\?xml)[^<>]*+>", re.IGNORECASE)
_CODE_SPAN = re.compile(r"`[^`\n]++`")
_CALLED_A_TAG = re.compile(r" (?:tag|element)s?\b")
_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});")
_NAMED_ELEMENT = re.compile(r"<(a|b|br|div|em|i|li|p|span|strong|ul)>", re.IGNORECASE)
_SPACES = re.compile(r"[^\S\n]+")


def visible_text(text: str) -> str:
    """A block is a line, and the lines of a blockquote start with "> ", as they would in plain mail."""
    if text.startswith("&lt;") and "&lt;/" in text:  # HTML that an export has escaped
        text = _without_entities(text)
    if "<" not in text:
        return _without_entities(text)
    source = _with_only_tags(text)
    if "<" in source or (text.startswith("<!") and source != text.replace("<", "&lt;")):
        reader = _TextReader()
        reader.feed(source)
        reader.close()
        if shown := reader.text():
            return shown
    # Cleaning would take the `<div>` of a question about that element for markup.
    return _without_entities(text if "</" in text else _NAMED_ELEMENT.sub(r"\1", text))


def _without_entities(text: str) -> str:
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text)


def _with_only_tags(text: str) -> str:
    """Escape each "<" that starts no tag. This also keeps the parser's time linear on broken markup."""
    commented, end, rest = text.rpartition("-->")
    text = _DECLARATION.sub("", _COMMENT.sub("", commented + end) + rest)
    text = _CODE_SPAN.sub(lambda span: span[0].replace("<", "&lt;"), text)
    closed = set(_END_TAG.findall(text.lower()))
    is_document = not closed.isdisjoint(_ELEMENTS)

    def kept_or_escaped(tag: re.Match[str]) -> str:
        name, attributes = (tag[2] or "").lower(), (tag[3] or "").strip()
        if name in _ELEMENTS:
            stands_alone = "=" in attributes or attributes == "/" or (not attributes and name in _END_IS_OPTIONAL)
            is_tag = name in closed or (
                stands_alone and name not in _UNSEEN and not _CALLED_A_TAG.match(text, tag.end())
            )
        else:  # such as Word's <o:p>
            is_tag = is_document and (name in closed or "=" in attributes)
        return tag[0] if is_tag else f"&lt;{tag[0][1:]}"

    return _TAG.sub(kept_or_escaped, text)


class _TextReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self._lines: list[str] = []
        self._line: list[str] = []
        self._unseen = 0
        self._quotes = 0

    def text(self) -> str:
        self._end_line()
        return "\n".join(self._lines)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._pass_tag(tag, 1)

    def handle_endtag(self, tag: str) -> None:
        self._pass_tag(tag, -1)

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self._line.append(data)

    def _pass_tag(self, tag: str, step: int) -> None:
        if tag in _BLOCKS:
            self._end_line()
        elif tag not in _INLINE:
            self._line.append(" ")
        if tag in _UNSEEN:
            self._unseen = max(0, self._unseen + step)
        elif tag == "blockquote":
            self._quotes = max(0, self._quotes + step)

    def _end_line(self) -> None:
        lines = (line.strip() for line in _SPACES.sub(" ", "".join(self._line)).split("\n"))
        self._lines += [f"> {line}" if self._quotes else line for line in lines if line]
        self._line.clear()
