"""How a network's weights and activations are brought to bytes."""

from collections.abc import Iterator
from types import SimpleNamespace

import numpy as np

from seedsort.encoders.checkpoint import Checkpoint
from seedsort.numerics import TINY, Array

ZERO = 128
GELU_FLOOR = 0.17  # GELU is never further below 0
GELU_ZERO = 15  # so it needs few levels for negative values
# Without VNNI, x86 adds two products of an unsigned and a signed byte in 16 bits. 2 × 255 × 64 still fits.
_LARGEST_WEIGHT = 64
_HEADROOM = 1.1  # over the peaks that calibration met
_RANDOM_LENGTHS = (2, 6, 24, 96)
_TEXTS = (
    ("The parcel came 3 days late, and nobody answered my emails. Never again!", "This example is about delivery."),
    ("great coffee, friendly staff :) would come back", "This example is about praise."),
    ("How do I reset the password of my account?", "This example is about sport."),
    ("Shares fell by 2% on Monday as the government announced new taxes on oil", "This example is about business."),
    ("ok", None),
)


def calibration_inputs(checkpoint: Checkpoint) -> Iterator[dict[str, Array]]:
    """Any ordinary texts show which channels are large. Random tokens stand for other languages and lengths."""
    tokenizer, random = checkpoint.tokenizer, np.random.default_rng(0)
    for pair in _TEXTS:
        yield checkpoint.inputs([tokenizer.encode(*pair)])
    marks = tokenizer.encode("").ids
    for length in _RANDOM_LENGTHS:
        drawn = random.integers(tokenizer.get_vocab_size(), size=min(length, checkpoint.max_tokens - len(marks)))
        ids = [*marks[:1], *drawn, *marks[1:]]
        yield checkpoint.inputs([SimpleNamespace(ids=ids, type_ids=[0] * len(ids))])


def fixed_scales(peaks: Array) -> Array:
    """What one level of a byte is worth in each channel.

    As in SmoothQuant (Xiao et al. 2023), a large channel's loss of precision is shared with its weights.
    """
    smoothing = np.sqrt(np.maximum(peaks / (np.median(peaks) + TINY), 1))
    return np.asarray(smoothing * (_HEADROOM * (peaks / smoothing).max() + TINY) / (255 - ZERO), np.float32)


def quantised(matrix: Array) -> tuple[Array, Array]:
    """Signed bytes, and a scale for each column."""
    scales = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / _LARGEST_WEIGHT
    return np.rint(matrix / scales).astype(np.int8), scales
