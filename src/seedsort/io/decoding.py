"""From a file's bytes, gzipped or not and in any encoding, to blocks of whole lines in UTF-8."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain, pairwise

from seedsort.io.limits import MAX_ROW_BYTES, MB
from seedsort.io.source import Source

BLOCK_BYTES = 4 * MB
# A line break inside a quoted heading does not count.
_FIRST_LINE_END = re.compile(rb'(?:(?<![^,;\t|])"[^"]{0,2000}"|[^\r\n]|\r(?=[\r\n]))*+(\n|\r[^\r\n])')


def _as_utf8(source: Source, size: int) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(source.encoding)()
    try:
        for number, chunk in enumerate(source.chunks(size)):
            if source.encoding != "utf-8":
                chunk = decoder.decode(chunk).encode()
            elif not chunk.isascii() or decoder.getstate()[0]:
                decoder.decode(chunk)  # only to check it
            yield chunk if number else chunk.removeprefix(codecs.BOM_UTF8)
        decoder.decode(b"", final=True)
    except UnicodeError:
        raise source.not_text(f", at line {_first_faulty_line(source):,}") from None


def _first_faulty_line(source: Source) -> int:
    line = 1
    for text in codecs.iterdecode(source.chunks(BLOCK_BYTES), source.encoding, "replace"):
        before, fault, _ = text.partition("\N{REPLACEMENT CHARACTER}")
        line += before.count("\n")
        if fault:
            break
    return line


def line_blocks(source: Source, size: int | None = None) -> Iterator[bytes]:
    """The text in UTF-8. Each block ends with a line feed."""
    rest = b""
    lines_end_in_cr = None
    for chunk, next_chunk in pairwise(chain(_as_utf8(source, size or BLOCK_BYTES), [None])):
        rest += chunk or b""
        if next_chunk is None and rest and not rest.endswith(b"\n"):
            rest += b"\n"  # in the same block, so that a sample of the first block has the last row too
        if lines_end_in_cr is None and (ending := _FIRST_LINE_END.match(rest)):
            lines_end_in_cr = ending[1] != b"\n"
        if lines_end_in_cr:
            rest = re.sub(rb"\r\n|\r(?!\Z)", b"\n", rest)
        end = rest.rfind(b"\n") + 1
        if end:
            yield rest[:end]
            rest = rest[end:]
        elif len(rest) > MAX_ROW_BYTES:
            raise source.past_limit(f"has a line of over {MAX_ROW_BYTES // MB} MB", "Give one short text a row.")


def read_text(source: Source, limit: int, advice: str) -> str:
    """The whole of a file that must be at most `limit` bytes long."""
    content = bytearray()
    for chunk in _as_utf8(source, BLOCK_BYTES):
        content += chunk
        if len(content) > limit:
            raise source.past_limit(f"is over {limit // MB} MB", advice)
    return content.decode()
