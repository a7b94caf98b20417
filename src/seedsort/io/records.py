"""Splitting delimited text into cells, forgivingly.

The standard `csv` module drops the quotes of `"Great" service`, and lets one unclosed quote swallow the rows
after it. Here a cell is quoted only if its closing quote ends it. Any other quote is part of the text.
"""

import re
from collections.abc import Iterator

Record = list[str | None]

_STILL_OPEN = re.compile(r' *+"(?:[^"]++|"")*+\Z')


def records(
    text: str, separator: str | None, *, quoted: bool = True, more_follows: bool = False
) -> Iterator[tuple[Record, int]]:
    """Each row of a text that ends with a line feed, and the position just after it.

    With `more_follows`, stop before a row whose quoted cell runs past the end.
    """
    ends = re.escape(separator or "\n")
    cell = re.compile(rf'(?: *+"((?:[^"]++|"")*+)" *+\r*+|([^{ends}\n]*+))([{ends}\n])')
    position = 0
    while position < len(text):
        end = text.index("\n", position) + 1
        line = text[position:end].rstrip("\r\n")
        if not quoted or '"' not in line:
            position = end
            yield [value or None for value in line.split(separator or "\n")], position
            continue
        row: Record = []
        for match in cell.finditer(text, position):
            inside, bare, after = match.groups()
            if inside is not None:
                row.append(inside.replace('""', '"'))
            elif more_follows and _STILL_OPEN.match(text, match.start()):
                return
            else:
                row.append((bare.rstrip("\r") if after == "\n" else bare) or None)
            if after == "\n":
                position = match.end()
                break
        yield row, position
