"""One input file, and what every reader of one offers."""

import codecs
import gzip
import logging
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from io import BufferedIOBase, BytesIO
from itertools import islice
from pathlib import Path
from types import MappingProxyType
from zlib import error as ZlibError

import polars as pl

from seedsort.errors import SeedsortError
from seedsort.io.headers import Header
from seedsort.io.limits import MAX_EXPANSION, MB, expands_too_far

_SAMPLE_CHUNK_BYTES = 16 * 1024
_SAMPLE_CHUNKS = 12
_log = logging.getLogger("seedsort")


@dataclass(frozen=True)
class Source:
    path: Path
    name: str  # for messages; differs from the path for standard input
    given_encoding: str | None = None
    may_be_unicode: bool = False
    """The encoding was given for the texts. This file, such as the seeds, has it only if it is not Unicode."""
    text_names: tuple[str, ...] = ()
    """The values of --text, which identify the header row."""

    def __post_init__(self) -> None:
        try:
            "text".encode(self.given_encoding or "utf-8")
        except LookupError, ValueError:
            raise SeedsortError(
                f"{self.given_encoding!r} is not a known encoding. Give one such as utf-8, cp1252, cp1250 or mac-roman."
            ) from None

    @contextmanager
    def reading(self, kind: str, *errors: type[BaseException]) -> Iterator[None]:
        """Turn what the system and the parsers raise into one message."""
        errors += (OSError, EOFError, ZlibError, pl.exceptions.PolarsError, pl.exceptions.PanicException)
        try:
            yield
        except SeedsortError:
            raise
        except FileNotFoundError:
            raise SeedsortError(f"{self.name} does not exist. Check the path.") from None
        except (PermissionError, IsADirectoryError) as error:
            raise SeedsortError(
                f"{self.name} cannot be opened ({error.strerror}). Check the path and its permissions."
            ) from None
        except errors as error:
            reason = str(error).partition("\n")[0][:160]
            raise SeedsortError(
                f"{self.name} cannot be read as {kind} ({reason}). It may be damaged, cut short or of "
                "another kind: check its extension, or export it again."
            ) from error

    def chunks(self, size: int) -> Iterator[bytes]:
        """The content, unpacked if it is gzipped, in pieces that end with a line where they can."""
        with self.reading("text"), self.path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            for chunk in _pieces(stream, size):
                if expands_too_far(file.tell(), stream.tell()):
                    raise self.overpacked()
                yield chunk

    @cached_property
    def encoding(self) -> str:
        """The one that was given, or else chardet's guess, by Python's name for it."""
        if self.given_encoding is not None and not self.may_be_unicode:
            return codecs.lookup(self.given_encoding).name
        import chardet

        # The first accent may come late, so the sample is of the parts that are not plain ASCII.
        large = filter(_is_not_plain, self.chunks(MB // 4))
        telling = filter(
            _is_not_plain, (part for chunk in large for part in _pieces(BytesIO(chunk), _SAMPLE_CHUNK_BYTES))
        )
        sample = b"".join(islice(telling, _SAMPLE_CHUNKS))
        name = chardet.detect(sample, prefer_superset=True)["encoding"]
        if name is not None and name.lower().startswith("utf"):
            return codecs.lookup(name).name
        if self.given_encoding is None and _is_damaged_utf8(sample):
            return "utf-8"  # decoding then reports the line of the first invalid byte
        if name is None:
            raise self.not_text()
        if sample.isascii():  # with a stray NUL
            return "utf-8"
        if self.given_encoding is None:
            _log.info(
                "%s is not UTF-8, and is read as %s. If letters come out wrong, pass --encoding.", self.name, name
            )
        return codecs.lookup(self.given_encoding or name).name

    @property
    def is_plain_utf8(self) -> bool:
        """With no byte order mark."""
        return self.encoding in ("utf-8", "ascii") and not next(self.chunks(4), b"").startswith(codecs.BOM_UTF8)

    def count_lines(self) -> int:
        return sum(chunk.count(b"\n") or chunk.count(b"\r") for chunk in self.chunks(MB))

    def not_text(self, where: str = "") -> SeedsortError:
        return SeedsortError(
            f"{self.name} has bytes that are not text, or mixes encodings{where}. "
            "Check that its extension is right, name its encoding with --encoding, or save it again as UTF-8."
        )

    def past_limit(self, fact: str, advice: str) -> SeedsortError:
        return SeedsortError(f"{self.name} {fact}, which is past the limit. {advice}")

    def empty(self) -> SeedsortError:
        return SeedsortError(f"{self.name} is empty. Give a file that holds texts.")

    def overpacked(self) -> SeedsortError:
        advice = "If you trust it, unpack it or save it as plain CSV first."
        return self.past_limit(f"unpacks to over {MAX_EXPANSION} times its size", advice)


def _pieces(stream: BufferedIOBase, size: int) -> Iterator[bytes]:
    while piece := stream.read(size) + stream.readline(size):
        yield piece


def _is_damaged_utf8(sample: bytes) -> bool:
    """Return whether at least a third of the non-ASCII byte runs are valid UTF-8.

    chardet rules out UTF-8 at one invalid byte, and a legacy encoding would corrupt every valid character.
    """
    runs = re.findall(rb"[\x80-\xff]+", sample)
    return 3 * sum(run.decode(errors="ignore").encode() == run for run in runs) >= len(runs) > 0


def _is_not_plain(chunk: bytes) -> bool:
    return b"\0" in chunk or not chunk.isascii()


@dataclass(frozen=True)
class CsvStyle:
    """What a CSV needs in order to open in the spreadsheet that its input came from."""

    separator: str = ","
    bom: bool = False


class FormatReader(ABC):
    schema: dict[str, pl.DataType]
    estimated_rows: int
    header: Header | None = None  # only a sheet has one, and its frames hold every column
    labels: Mapping[str, str] = MappingProxyType({})  # what columns are about, beside their names
    csv_style = CsvStyle()

    @abstractmethod
    def frames(self, columns: list[str]) -> Iterator[pl.DataFrame]:
        """The rows in order, with at least these columns."""
