"""The message for a model that only PyTorch can run, where that is not installed."""

from collections.abc import Iterator
from contextlib import contextmanager

from seedsort.encoders.hub import ModelFiles
from seedsort.errors import SeedsortError


@contextmanager
def needing_torch(files: ModelFiles) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError:
        raise SeedsortError(
            f"The model {files.name!r} needs PyTorch, for it is not a BERT, RoBERTa or DeBERTa-v3 network with "
            "config.json, tokenizer.json and model.safetensors. Reinstall seedsort with the extra [torch] "
            f"(see docs/getting-started.md), or {files.way_out}"
        ) from None
