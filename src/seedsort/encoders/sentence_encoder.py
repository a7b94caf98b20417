"""A sentence encoder on ONNX Runtime, and the choice of the way to run a model that is named."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from seedsort.encoders.checkpoint import CONFIG, TOKENIZER, WEIGHTS, SafetensorsCheckpoint, read_json, reading
from seedsort.encoders.encoder_settings import EncoderSettings, read_settings
from seedsort.encoders.extra import needing_torch
from seedsort.encoders.hub import MINILM, ModelFiles, is_folder
from seedsort.encoders.network import Network, is_network
from seedsort.encoders.onnx_checkpoint import MINILM_CONFIG, QUANTISED, OnnxCheckpoint, is_minilm
from seedsort.encoders.onnx_network import OnnxNetwork
from seedsort.encoders.pieces import sum_pieces
from seedsort.encoders.session import run_in_batches
from seedsort.errors import SeedsortError
from seedsort.numerics import Array

if TYPE_CHECKING:
    from seedsort.encoders.torch_encoder import TorchEncoder

_WAY_OUT = "pass `--embeddings FOLDER` with a copy of an encoder, or `--embeddings corpus`, which needs no download."


def open_encoder(
    name: str, revision: str | None = None, plain: bool = False, batched: bool = True
) -> SentenceEncoder | TorchEncoder:
    """`name` is a folder, or a model's name on huggingface.co.

    A `plain` encoder has no prompt and is not quantised here, and an ONNX file's tokens are simply averaged.
    If it is plain or not `batched`, the default encoder runs the graph that it is published as.
    """
    files = ModelFiles(name if "/" in name or is_folder(name) else f"sentence-transformers/{name}", revision, _WAY_OUT)
    batched = batched and not plain
    if name == MINILM:
        network = _onnx_network(files.folder(TOKENIZER, QUANTISED), QUANTISED, batched)
        return SentenceEncoder(name, files.revision, network, EncoderSettings())
    settings, folder = read_settings(files), files.folder()
    if plain:
        settings = replace(settings, prompt="")
    if is_folder(name) and (file := _onnx_file(folder)) and (plain or settings.pooling):
        network = _onnx_network(folder, file, batched)
        return SentenceEncoder(name, None, network, EncoderSettings() if plain else settings)
    if settings.pooling and is_network(files):
        network = Network(SafetensorsCheckpoint(folder), classify=False, quantise=not plain)
        return SentenceEncoder(name, files.revision, network, settings)
    if settings.pooling and not files.has(CONFIG):
        raise SeedsortError(f"{name} is not a folder with an encoder: it has no {CONFIG}. Check it, or {_WAY_OUT}")
    with needing_torch(files):
        from seedsort.encoders.torch_encoder import TorchEncoder
    return TorchEncoder(name, files, settings)


def _onnx_network(folder: Path, file: str, batched: bool) -> Network | OnnxNetwork:
    """The default encoder, by its name or as a copy, gets our own graph, which is faster and nearer to float32."""
    with reading(folder):
        if batched and is_minilm(folder / file):
            return Network(OnnxCheckpoint(folder, file, MINILM_CONFIG), classify=False)
    return OnnxNetwork(OnnxCheckpoint(folder, file, read_json(folder / CONFIG)))


def _onnx_file(folder: Path) -> str | None:
    has_weights = (folder / WEIGHTS).is_file() or (folder / "pytorch_model.bin").is_file()
    places = [QUANTISED] if has_weights else [QUANTISED, "onnx/model.onnx", "model.onnx"]
    return next((place for place in places if (folder / place).is_file()), None)


class SentenceEncoder:
    def __init__(
        self, name: str, revision: str | None, network: Network | OnnxNetwork, settings: EncoderSettings
    ) -> None:
        self.name, self.revision = name, revision
        self._network, self._settings = network, settings
        network.tokenizer.enable_truncation(min(settings.max_tokens, network.max_tokens))

    def encode(self, texts: list[str], n_jobs: int | None = None) -> Array:
        vectors = run_in_batches("Embedding", self._tokens, self._pooled, texts, list(map(len, texts)), n_jobs)
        vectors /= np.linalg.norm(vectors, axis=-1, keepdims=True)
        return vectors

    def _tokens(self, text: str) -> Any:
        return self._network.tokenizer.encode(self._settings.prepare(text))

    def _pooled(self, encodings: list[Any]) -> list[Array]:
        return [self._settings.pool(np.ascontiguousarray(tokens)) for tokens in self._network(encodings)]

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        ids: dict[str, int] = self._network.tokenizer.get_vocab()
        return ids

    def word_vectors(self, words: list[str]) -> Array:
        pieces = self._network.tokenizer.encode_batch_fast(words, add_special_tokens=False)
        return sum_pieces([word.ids for word in pieces], self._network.token_embeddings)
