"""An encoder's network, run from the ONNX file that it is published as."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from seedsort.encoders.checkpoint import Checkpoint, reading
from seedsort.encoders.session import open_session
from seedsort.numerics import Array


class OnnxNetwork:
    """Used as a `Network` is."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._folder = checkpoint.folder
        with reading(self._folder):
            self._session = open_session(checkpoint.file, optimise=True)
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._output = self._session.get_outputs()[0].name
        self.tokenizer, self.max_tokens = checkpoint.tokenizer, checkpoint.max_tokens
        self.token_embeddings = checkpoint.token_embeddings

    def __call__(self, encodings: Sequence[Any]) -> Array:
        """One at a time, for such a file may scale its activations by the largest value in the batch."""
        return np.array([self._run(encoding) for encoding in encodings])

    def _run(self, encoding: Any) -> Array:
        known = {
            "input_ids": encoding.ids,
            "attention_mask": encoding.attention_mask,
            "token_type_ids": encoding.type_ids,
        }
        with reading(self._folder):
            inputs = {name: np.array([known[name]], np.int64) for name in self._inputs}
            output = np.asarray(self._session.run([self._output], inputs)[0][0])
            return np.atleast_2d(output)  # Some graphs pool their own output.
