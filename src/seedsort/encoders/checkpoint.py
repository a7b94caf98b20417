"""A Transformer in a folder, with its config, tokenizer and weights."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import numpy as np
from safetensors import safe_open

from seedsort.errors import SeedsortError
from seedsort.numerics import Array

CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"
ROBERTAS = ("roberta", "xlm-roberta", "camembert")
_WORDS = "embeddings.word_embeddings.weight"


def is_supported(config: dict[str, Any]) -> bool:
    """Whether the module `graph` can write this architecture."""
    if config.get("hidden_act") != "gelu" or config.get("is_decoder"):
        return False
    if config.get("model_type") == "deberta-v2":
        terms = config.get("pos_att_type") or ""
        return bool(
            config.get("relative_attention")
            and config.get("share_att_key")
            and "c2p" in terms
            and "p2c" in terms
            and not config.get("conv_kernel_size")
            and config.get("embedding_size", config["hidden_size"]) == config["hidden_size"]
            and config.get("pooler_hidden_act", "gelu") == "gelu"
        )
    is_absolute = config.get("position_embedding_type", "absolute") == "absolute"
    return config.get("model_type") in ("bert", *ROBERTAS) and is_absolute


def token_limit(config: dict[str, Any]) -> int:
    """The longest sequence that a network has positions for. RoBERTa's begin after its padding token's number."""
    unused = config.get("pad_token_id", 1) + 1 if config.get("model_type") in ROBERTAS else 0
    return int(config.get("max_position_embeddings", 512) - unused)


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Turn a failure to load a model into one message."""
    try:
        yield
    except SeedsortError:
        raise
    except Exception as cause:  # tokenizers, safetensors and ONNX Runtime raise plain exceptions
        raise SeedsortError(
            f"The model in {folder} cannot be read ({type(cause).__name__}: {cause}). "
            "Replace the folder with a whole copy, or delete it if it was downloaded, so that it is fetched again."
        ) from cause


def read_json(file: Path) -> Any:
    """A file of settings. A model leaves out those that it has no use for."""
    with reading(file.parent):
        return json.loads(file.read_bytes()) if file.is_file() else {}


class Checkpoint(ABC):
    """A network's config, tokenizer and weights."""

    def __init__(self, folder: Path, file: str, config: dict[str, Any]) -> None:
        self.folder, self.file, self.config = folder, folder / file, config
        self.max_tokens = token_limit(config)

    @cached_property
    def tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        with reading(self.folder):
            tokenizer = Tokenizer.from_file(str(self.folder / TOKENIZER))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer

    @abstractmethod
    def __getitem__(self, name: str) -> Array:
        """A weight in float32, by its name in the transformers library."""

    @abstractmethod
    def token_embeddings(self, ids: Sequence[int]) -> Array: ...

    def inputs(self, encodings: Sequence[Any]) -> dict[str, Array]:
        """What a graph takes for tokenised sequences of one length."""
        ids, types = np.array([(one.ids, one.type_ids) for one in encodings], np.int64).transpose(1, 2, 0)
        embeddings = self.token_embeddings(ids.ravel().tolist()).reshape(*ids.shape, -1)
        return {"embeddings": embeddings, "types": np.ascontiguousarray(types)}


class SafetensorsCheckpoint(Checkpoint):
    """The weights stay mapped from their file, so only the rows that are used take memory."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder, WEIGHTS, read_json(folder / CONFIG))
        with reading(folder):
            self._tensors = cast(Any, safe_open(self.file, "np"))
            self._names = set(self._tensors.keys())
            # With a head on top, the body's names begin with that of the architecture.
            (self._body,) = (name.removesuffix(_WORDS) for name in self._names if name.endswith(_WORDS))
        self._words = self._tensors.get_slice(self._body + _WORDS)
        if self._words.get_dtype() == "BF16":
            import ml_dtypes  # noqa: F401  (it teaches NumPy the type)

    def __getitem__(self, name: str) -> Array:
        tensor: Array = self._tensors.get_tensor(name if name in self._names else self._body + name)
        return tensor.astype(np.float32, copy=False)

    def token_embeddings(self, ids: Sequence[int]) -> Array:
        rows = np.empty((len(ids), self.config["hidden_size"]), np.float32)
        for row, token in enumerate(ids):
            rows[row] = self._words[token : token + 1]
        return rows
