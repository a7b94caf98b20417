"""What is slow to make from a model's files is made once, and kept beside the Hugging Face cache."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from huggingface_hub.constants import HF_ASSETS_CACHE

from seedsort.errors import SeedsortError
from seedsort.io.output import atomic_write


def kept(source: Path, recipe: str, make: Callable[[], bytes], load: Callable[[bytes], Any]) -> Any:
    """`load(make())`, where `make` runs only if the source file or the recipe is new."""
    key = f"{source.resolve()} {source.stat().st_size} {source.stat().st_mtime_ns} {recipe}"
    file = Path(HF_ASSETS_CACHE, "seedsort", hashlib.sha256(ascii(key).encode()).hexdigest())
    with suppress(Exception):  # absent or damaged, for which the loaders raise plain exceptions
        return load(file.read_bytes())
    made = make()
    with suppress(OSError, SeedsortError):  # with nowhere to keep it, each run makes it anew
        file.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(file) as temporary:
            temporary.write_bytes(made)
    return load(made)
