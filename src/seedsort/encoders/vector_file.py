"""Read only the rows that are needed from a GloVe or word2vec file."""

import gzip
import zlib
from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import Path

import numpy as np

from seedsort.errors import SeedsortError
from seedsort.numerics import Array
from seedsort.runtime.progress import task
from seedsort.text.corpus import Vocabulary

_SUFFIXES = (".txt", ".vec", ".bin", ".gz", ".zip")
_MAX_DIMENSIONS = 4_096
_LONGEST_LINE = 32 * _MAX_DIMENSIONS
_CHUNK = 1 << 20


def is_vector_file(name: str) -> bool:
    return Path(name).is_file() or (name.lower().endswith(_SUFFIXES) and not Path(name).is_dir())


def read_vectors(name: str, vocabulary: Vocabulary) -> Array:
    """A row for each word, or zeros. A lower-case entry wins; else the first in any case is taken."""
    rows: dict[int, Array] = {}
    try:
        with (gzip.open if name.lower().endswith(".gz") else open)(name, "rb") as file, task("Word vectors"):
            assert isinstance(file, BufferedIOBase)
            dimensions, binary = _layout(file)
            for word, numbers in (_binary_entries if binary else _text_entries)(file, dimensions):
                typed = word.decode(errors="replace")
                place = vocabulary.index.get(typed.lower())
                if place is not None and (place not in rows or typed == typed.lower()):
                    if binary:
                        rows[place] = np.frombuffer(numbers, "<f4")
                    elif len(fields := numbers.split()) <= dimensions:  # more: the word has spaces in it
                        rows[place] = np.array(fields, np.float32)
        vectors = np.zeros((len(vocabulary), dimensions), np.float32)
        for place, row in rows.items():
            vectors[place] = row.reshape(dimensions)
        return np.nan_to_num(vectors, posinf=0, neginf=0)
    except FileNotFoundError:
        raise SeedsortError(f"There is no file of word vectors at {name}. Check the path.") from None
    except (OSError, EOFError, ValueError, zlib.error) as cause:
        raise SeedsortError(
            f"{name} is not a whole GloVe or word2vec file. Give one as text or binary, plain or gzipped; "
            "unpack a .zip first."
        ) from cause


def _layout(file: BufferedIOBase) -> tuple[int, bool]:
    """The number of dimensions, and whether they are binary. Leaves the file at its first entry."""
    first = file.readline(_LONGEST_LINE).split()
    has_header = len(first) == 2 and all(field.isdigit() for field in first)
    dimensions = int(first[1]) if has_header else len(first) - 1
    if not 2 <= dimensions <= _MAX_DIMENSIONS:
        raise ValueError("no vectors")
    start = file.tell() if has_header else 0
    file.seek(start)
    numbers = file.readline(_LONGEST_LINE).partition(b" ")[2]
    is_text = len(numbers.split()) == dimensions and not numbers.translate(None, b"0123456789+-.eE \r\n")
    if not is_text and not has_header:
        raise ValueError("no vectors")
    file.seek(start)
    return dimensions, not is_text


def _text_entries(file: BufferedIOBase, dimensions: int) -> Iterator[tuple[bytes, bytes]]:
    while line := file.readline(_LONGEST_LINE):
        word, _, numbers = line.partition(b" ")
        yield word, numbers


def _binary_entries(file: BufferedIOBase, dimensions: int) -> Iterator[tuple[bytes, bytes]]:
    rest = b""
    while chunk := file.read(_CHUNK):
        rest, start = rest + chunk, 0
        while (space := rest.find(b" ", start)) >= 0 and (end := space + 1 + 4 * dimensions) <= len(rest):
            yield rest[start:space].lstrip(b"\n"), rest[space + 1 : end]
            start = end
        rest = rest[start:]
        if len(rest) > _LONGEST_LINE:
            break
    if rest.strip():
        raise ValueError("cut short")
