"""The network's forward pass. It uses only operators that NumPy arrays and PyTorch tensors share."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from safetensors.numpy import load

type Tensor = Any
type Weights = Mapping[str, Tensor]

WEIGHTS_FILE = "weights.safetensors"


@dataclass(frozen=True)
class NetworkInput:
    """One round's input. A pair is a row and one of its candidate categories, in row-major order."""

    signals: Tensor
    """(pair_count, signal_count)."""
    candidates: Tensor
    """Category indices, (row_count, candidate_count)."""
    row_weights: Tensor
    """Pooling weights, (row_count, 1, candidate_count)."""
    category_weights: Tensor
    """Pooling weights, (category_count, pair_count)."""
    error_weights: Tensor
    """Label minus probability, scaled, and 0 in unlabelled rows; (category_count, pair_count)."""
    error_scales: Tensor
    """Converts each category's pooled error to a mean over its own labels, (category_count, 1)."""


def get_weight_prefix(is_multi_label: bool) -> str:
    return "multi_label." if is_multi_label else "single_label."


@cache
def load_weights() -> Weights:
    """Return the weights of both label spaces, each under its `get_weight_prefix`."""
    return load(files(__package__).joinpath(WEIGHTS_FILE).read_bytes())


def run_network(weights: Weights, inputs: NetworkInput) -> tuple[Tensor, Tensor]:
    """Return the candidates' logits, and each row's scale and shift for the previous logits of its other categories."""

    def apply_layer(name: str, values: Tensor) -> Tensor:
        return values @ weights[f"{name}.weight"] + weights[f"{name}.bias"]

    pair_states = apply_layer("pair", inputs.signals).clip(0)
    states_by_row = pair_states.reshape(*inputs.candidates.shape, -1)
    row_states = (inputs.row_weights @ states_by_row)[:, 0]
    category_states = inputs.category_weights @ pair_states
    category_errors = inputs.error_weights @ pair_states
    error_state = category_errors.sum(0)
    task_context = apply_layer("task", row_states.mean(0)) + error_state @ weights["error.weight"]

    mixed = (pair_states @ weights["mix.weight"]).reshape(*inputs.candidates.shape, -1)
    mixed += (row_states @ weights["row.weight"] + task_context)[:, None]
    mixed += (category_states @ weights["category.weight"])[inputs.candidates]
    # The terms in the errors are learned gradient steps on the labelled rows' loss: one shared, one by category.
    readouts = weights["direct.weight"] + error_state @ weights["step.weight"]
    readouts = readouts + (inputs.error_scales * category_errors) @ weights["category_step.weight"]
    logits = (pair_states * readouts[inputs.candidates.reshape(-1)]).sum(1) + inputs.signals @ weights["skip.weight"]
    logits += mixed.clip(0).reshape(len(logits), -1) @ weights["output.weight"]
    return logits.reshape(inputs.candidates.shape), apply_layer("rest", row_states)
