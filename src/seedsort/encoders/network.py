"""A checkpoint made ready to run. Its graph is written on first use, and kept for the next."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from seedsort.encoders.assets import kept
from seedsort.encoders.checkpoint import CONFIG, TOKENIZER, WEIGHTS, Checkpoint, is_supported, read_json, reading
from seedsort.encoders.hub import ModelFiles
from seedsort.encoders.session import open_session, runtime
from seedsort.numerics import Array


def is_network(files: ModelFiles) -> bool:
    """Whether a model can run as a `Network`. Its weights are fetched only if its architecture can."""
    return is_supported(read_json(files.folder(CONFIG) / CONFIG)) and files.has(TOKENIZER) and files.has(WEIGHTS)


class Network:
    def __init__(self, checkpoint: Checkpoint, classify: bool, quantise: bool = True) -> None:
        def write() -> bytes:
            from seedsort.encoders.graph import write_graph  # `onnx` is slow to import

            return write_graph(checkpoint, classify, quantise)

        # The writer's source and the runtime that calibrates are in the recipe, so no other graph passes for this one.
        sources = [Path(__file__).with_name(name).read_bytes() for name in ("graph.py", "quantisation.py")]
        recipe = repr([sources, runtime().__version__, checkpoint.config, classify, quantise])
        with reading(checkpoint.folder):
            self._session = kept(checkpoint.file, recipe, write, partial(open_session, optimise=False))
        self.tokenizer, self.max_tokens = checkpoint.tokenizer, checkpoint.max_tokens
        self.token_embeddings, self._inputs = checkpoint.token_embeddings, checkpoint.inputs

    def __call__(self, encodings: Sequence[Any]) -> Array:
        """For tokenised sequences of one length: sequences by tokens by outputs. A classifier has one token's."""
        output: Array = self._session.run(None, self._inputs(encodings))[0]
        return output.reshape(-1, len(encodings), output.shape[1]).swapaxes(0, 1)
