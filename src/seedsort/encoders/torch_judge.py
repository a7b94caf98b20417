"""Any entailment model that the transformers library can run. It needs the extra `torch`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from seedsort.encoders.checkpoint import token_limit
from seedsort.encoders.hub import ModelFiles
from seedsort.encoders.torch_loading import load_with, on_one_thread
from seedsort.numerics import Array


class TorchClassifier:
    """Used as a `Network` is."""

    def __init__(self, files: ModelFiles) -> None:
        self._model = load_with(AutoModelForSequenceClassification.from_pretrained, files, dtype=torch.float32)
        wrapper = load_with(AutoTokenizer.from_pretrained, files)
        self._reads_types = "token_type_ids" in wrapper.model_input_names
        self.tokenizer = wrapper.backend_tokenizer
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.max_tokens = min(wrapper.model_max_length, token_limit(self._model.config.to_dict()))

    def __call__(self, encodings: Sequence[Any]) -> Array:
        """One at a time, for PyTorch's last digits depend on the size of a batch."""
        return np.array([self._run(encoding) for encoding in encodings])

    def _run(self, encoding: Any) -> Array:
        types = {"token_type_ids": torch.tensor([encoding.type_ids])} if self._reads_types else {}
        with on_one_thread():
            logits: Array = self._model(input_ids=torch.tensor([encoding.ids]), **types).logits.numpy()
        return logits
