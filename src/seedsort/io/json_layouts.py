"""The forms of JSON that Polars does not read, rewritten as JSON Lines that it does."""

import json
import re
from typing import Any

from seedsort.errors import SeedsortError
from seedsort.io.decoding import read_text
from seedsort.io.limits import MAX_JSON_BYTES
from seedsort.io.source import Source

_ROWS_A_BLOCK = 20_000
_ASSIGNMENT = re.compile(r"\s*window\.[\w.]+\s*=")  # how the files of a Twitter archive start
_as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
# Polars has no NaN in JSON, and no integer of over 38 digits.
_decoder = json.JSONDecoder(strict=False, parse_constant=lambda _: None, parse_int=lambda n: n if n[38:] else int(n))


def as_plain_lines(block: bytes, line: int, source: Source) -> bytes:
    """Python's parser names a faulty line, and takes NaN and bare strings."""
    lines = enumerate(block.decode().split("\n"), line)
    return _as_lines([_load(text, source, number) for number, text in lines if text.strip()], source)


def _load(text: str, source: Source, line: int = 1) -> Any:
    try:
        return _decoder.decode(text)
    except json.JSONDecodeError as error:
        raise SeedsortError(
            f"Line {line + error.lineno - 1:,} of {source.name} is not valid JSON ({error.msg}). "
            "Correct it, or export the file again."
        ) from error


def _as_lines(rows: list[Any], source: Source) -> bytes:
    if any(isinstance(row, list) for row in rows):
        raise SeedsortError(
            f'{source.name} is not laid out as a table. Give a list of objects, such as [{{"text": "..."}}], '
            "or a list of texts."
        )
    objects = (row if isinstance(row, dict) else {"text": row} for row in rows)
    # Half of an emoji, which cut-off tweets often end with, cannot be UTF-8.
    return "\n".join([*map(_as_json, objects), ""]).encode(errors="replace")


def document_blocks(source: Source) -> list[bytes]:
    """A JSON document as blocks of JSON Lines; none if the file is JSON Lines already."""
    text = read_text(source, MAX_JSON_BYTES, "Convert it to JSON Lines (.jsonl), which can be any size.")
    if assignment := _ASSIGNMENT.match(text):
        text = text[assignment.end() :].rstrip("; \r\n")
    try:
        rows = _rows_of(_load(text.rstrip() or "[]", source), source)
    except SeedsortError as error:
        if isinstance(error.__cause__, json.JSONDecodeError) and error.__cause__.msg == "Extra data":
            return []
        raise
    if not rows:
        raise source.empty()
    return [_as_lines(rows[at : at + _ROWS_A_BLOCK], source) for at in range(0, len(rows), _ROWS_A_BLOCK)]


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _rows_of(document: Any, source: Source) -> list[Any]:
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    values = list(document.values())
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    tables = {key: rows for key, rows in lists.items() if _is_records(rows)}
    if len(tables) > 1:
        raise SeedsortError(
            f"{source.name} holds several lists of rows: {', '.join(map(repr, tables))}. "
            "Save the one with the texts as a file of its own."
        )
    if tables:  # {"data": [{...}, ...], "count": 2}
        return next(iter(tables.values()))
    if len(lists) == len(values) and len(set(map(len, values))) == 1:  # {"text": [...], "id": [...]}
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if values and all(isinstance(value, dict) and value.keys() == values[0].keys() for value in values):
        if all(key.isdigit() for key in values[0]):  # pandas' default: {"text": {"0": ...}}
            return [{name: cells[key] for name, cells in document.items()} for key in values[0]]
        if all(key.isdigit() for key in document):
            return values
    wrapped = [value for value in values if isinstance(value, dict) and any(map(_is_records, value.values()))]
    if len(wrapped) == 1:  # {"result": {"items": [{...}, ...]}}
        return _rows_of(wrapped[0], source)
    return [values] if any(isinstance(value, list | dict) for value in values) else [document]
