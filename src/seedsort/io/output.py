"""Writing files so that nothing is ever lost: refuse early, and replace in one step."""

import errno
import os
import secrets
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from seedsort.errors import SeedsortError

STANDARD_OUTPUT = "Standard output"
_NO_ROOM = {errno.ENOSPC, errno.EFBIG, errno.EDQUOT}


@contextmanager
def writing(path: Path | str) -> Iterator[None]:
    """Turn a failure to write into one message."""
    try:
        yield
    except ConnectionError, TimeoutError:  # a closed pipe, or not about files at all
        raise
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL and path == STANDARD_OUTPUT:
            raise BrokenPipeError from error  # how Windows reports a closed pipe
        advice = (
            "The disk is full: free some space, or write somewhere else."
            if error.errno in _NO_ROOM
            else "Check that its folder exists and has room, and that no other program has it open."
        )
        raise SeedsortError(f"{path} could not be written ({error.strerror or error}). {advice}") from error


def check_output(
    path: Path | None,
    *,
    inputs: Iterable[Path] = (),
    overwrite: bool = True,
    suffixes: Collection[str] | None = None,
) -> None:
    """Refuse, before the long work, an output that cannot or must not be written. None always passes."""
    if path is None:
        return
    with writing(path):
        target = Path(os.path.realpath(path))
        with suppress(FileNotFoundError, NotADirectoryError):
            target.stat()  # raises for an invalid name, whereas Path.exists and Path.is_dir return False
        if target.is_dir():
            raise SeedsortError(f"{path} is a folder. Give the name of a file to write.")
        if target.exists() and any(source.exists() and target.samefile(source) for source in inputs):
            raise SeedsortError(f"{path} is also an input, which would be lost. Choose another name.")
        if suffixes is not None and not path.name.lower().endswith(tuple(suffixes)):
            raise SeedsortError(f"{path} must end in {' or '.join(suffixes)}. Change its extension.")
        if not target.parent.is_dir():
            raise SeedsortError(f"The folder {target.parent} does not exist. Create it, or choose another.")
        if target.exists() and not overwrite:
            raise SeedsortError(f"{path} already exists and may hold edits. Move it, or choose another name.")
        if target.exists() and not os.access(target, os.W_OK):
            raise SeedsortError(f"{path} is read-only. Choose another name, or make it writable.")
        try:
            _create_beside(target).unlink()
        except PermissionError:
            raise SeedsortError(f"The folder {target.parent} is not writable. Choose another.") from None


@contextmanager
def atomic_write(path: Path | str, *, private: bool = False) -> Iterator[Path]:
    """Yield a temporary file that takes the place of `path` only if the block ends well.

    A file that exists keeps its permissions. A new one that is `private` can be read by its owner alone.
    """
    with writing(path):
        target = Path(os.path.realpath(path))
        temporary = _create_beside(target, 0o600 if private or target.exists() else 0o666)  # the old may be private
        try:
            yield temporary
            with temporary.open("rb+") as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            with suppress(OSError):
                temporary.unlink()


def _create_beside(target: Path, mode: int = 0o600) -> Path:
    if target.exists() and not target.is_file():
        raise SeedsortError(f"{target} is not an ordinary file. Give the name of a file to write.")
    temporary = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")
    temporary.touch(mode, exist_ok=False)
    return temporary
