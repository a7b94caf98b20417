"""Any sentence-transformers model as an encoder. It needs the extra `torch`."""

from collections import defaultdict
from collections.abc import Iterator
from threading import Lock
from typing import Any

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from seedsort.encoders.encoder_settings import EncoderSettings
from seedsort.encoders.hub import ModelFiles
from seedsort.encoders.pieces import sum_pieces
from seedsort.encoders.torch_loading import load_with, on_one_thread
from seedsort.numerics import Array
from seedsort.runtime.engine import Threads
from seedsort.runtime.progress import task

_BATCH = 8


class TorchEncoder:
    def __init__(self, name: str, files: ModelFiles, settings: EncoderSettings) -> None:
        self._model = load_with(SentenceTransformer, files, device="cpu").eval()
        self.name, self.revision, self._prompt = name, files.revision, settings.prompt
        # A static-embedding model is only a table. It has no limit to its length, and a bare tokenizer.
        self._is_static = not hasattr(self._model[0], "auto_model")
        if not self._is_static:
            self._model.max_seq_length = min(self._model.max_seq_length or settings.max_tokens, settings.max_tokens)
        self._tokenizing = Lock()  # its tokenizer changes its own settings on each call

    def word_vectors(self, words: list[str]) -> Array:
        first = self._model[0]
        with self._tokenizing:
            if self._is_static:
                pieces = [word.ids for word in first.tokenizer.encode_batch(words, add_special_tokens=False)]
            else:
                pieces = first.tokenizer(words, add_special_tokens=False)["input_ids"] if words else []
        table = first.embedding if self._is_static else first.auto_model.get_input_embeddings()
        return sum_pieces(pieces, lambda ids: table.weight.detach()[ids].float().numpy())

    def encode(self, texts: list[str], n_jobs: int | None = None) -> Array:
        found: dict[int, Array] = {}
        with task("Embedding", len(texts)) as advance:
            for rows, vectors in Threads(n_jobs).map(_run, self._model, self._batches(texts)):
                found.update(zip(rows, vectors, strict=False))
                advance(len(rows))
        return np.array([found[row] for row in range(len(texts))], np.float32)

    def _batches(self, texts: list[str]) -> Iterator[tuple[list[int], Any]]:
        """Full batches of texts of one length, so that a text meets the same arithmetic in any company."""
        rows_of_length = defaultdict(list)
        for row, text in enumerate(texts):
            rows_of_length[self._features([text])["input_ids"].shape[-1]].append(row)
        for alike in rows_of_length.values():
            for start in range(0, len(alike), _BATCH):
                rows = alike[start : start + _BATCH]
                yield rows, self._features([texts[row] for row in (rows * _BATCH)[:_BATCH]])

    def _features(self, texts: list[str]) -> Any:
        with self._tokenizing:
            return self._model.preprocess(texts, prompt=self._prompt or None)


def _run(model: Any, batch: tuple[list[int], Any]) -> tuple[list[int], Array]:
    rows, features = batch
    with on_one_thread():
        vectors = model(features)["sentence_embedding"].float()
        return rows, torch.nn.functional.normalize(vectors).numpy()
