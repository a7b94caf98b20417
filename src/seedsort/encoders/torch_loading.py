"""What the models that run on PyTorch share. They need the extra `torch`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import torch
from transformers.utils.logging import disable_progress_bar

from seedsort.encoders.checkpoint import TOKENIZER, reading
from seedsort.encoders.hub import ModelFiles, is_folder


def load_with(loader: Callable[..., Any], files: ModelFiles, **options: Any) -> Any:
    """From the cache if all of it is there, and else from the hub."""
    folder = files.folder(TOKENIZER, "tokenizer_config.json")  # without them, transformers makes up a tokenizer
    if is_folder(files.name):
        with reading(folder):
            return loader(files.name, local_files_only=True, **options)
    with suppress(Exception):  # after an interrupted download, each library fails in its own way
        return loader(files.name, revision=files.revision, local_files_only=True, **options)
    try:
        return loader(files.name, revision=files.revision, **options)
    except Exception as cause:
        raise files.cannot_fetch(cause) from cause


@contextmanager
def on_one_thread() -> Iterator[None]:
    """PyTorch's sums depend on the number of its threads."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.inference_mode():
            yield
    finally:
        torch.set_num_threads(before)


disable_progress_bar()  # "Loading weights", on every run
