"""The weights inside an ONNX file."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load, save

from seedsort.encoders.assets import kept
from seedsort.encoders.checkpoint import Checkpoint
from seedsort.numerics import Array

QUANTISED = "onnx/model_quantized.onnx"
MINILM_CONFIG = {
    "model_type": "bert",
    "hidden_size": 384,
    "num_hidden_layers": 6,
    "num_attention_heads": 12,
    "type_vocab_size": 2,
    "layer_norm_eps": 1e-12,
}
_MINILM_SHA256 = "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"
_TABLE = "word_embeddings.weight"


def is_minilm(file: Path) -> bool:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() == _MINILM_SHA256


class OnnxCheckpoint(Checkpoint):
    def __getitem__(self, name: str) -> Array:
        """For a file that ONNX Runtime has quantised. It keeps a product's weight under a number, and transposed."""
        tensors, operands = self._graph
        if name in tensors:
            return tensors[name]
        node = f"/{name.removesuffix('.weight').replace('.', '/').replace('layer/', 'layer.')}/MatMul_quant"
        if node in operands:
            return _floats(tensors, operands[node][1].removesuffix("_quantized")).T
        return _floats(tensors, name)

    def token_embeddings(self, ids: Sequence[int]) -> Array:
        """Zeros if the file has no table that can be found."""
        return _floats(self._table, "", list(ids)) if self._has_table else np.zeros((len(ids), 1), np.float32)

    @property
    def _has_table(self) -> bool:
        return "" in self._table or "_quantized" in self._table

    @cached_property
    def _table(self) -> dict[str, Array]:
        """The tensors of the embedding table, by what follows its name."""

        def extract() -> bytes:
            return save({name.partition(_TABLE)[2]: part for name, part in self._graph[0].items() if _TABLE in name})

        return dict(kept(self.file, f"tensors of {_TABLE}", extract, load))

    @cached_property
    def _graph(self) -> tuple[dict[str, Array], dict[str, list[str]]]:
        """The tensors, and each node's inputs."""
        import onnx  # slow to import

        graph = onnx.load(self.file).graph
        tensors = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
        return tensors, {node.name: list(node.input) for node in graph.node}


def _floats(tensors: dict[str, Array], name: str, rows: Any = ...) -> Array:
    levels = tensors.get(f"{name}_quantized", tensors.get(name))
    assert levels is not None
    floats: Array = np.subtract(levels[rows], tensors.get(f"{name}_zero_point", 0), dtype=np.float32)
    floats *= tensors.get(f"{name}_scale", 1)
    return floats
