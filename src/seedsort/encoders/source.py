"""What `--embeddings` names, and how a model finds it again."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from seedsort.encoders.encoder import CUSTOM, PROBE, CachedEncoder, EncoderPool
from seedsort.encoders.vector_file import is_vector_file
from seedsort.encoders.word_table import CORPUS
from seedsort.errors import SeedsortError
from seedsort.numerics import Array


def is_word_table(embeddings: Any) -> bool:
    return isinstance(embeddings, str) and (embeddings == CORPUS or is_vector_file(embeddings))


@dataclass(frozen=True)
class EncoderRecord:
    """Names a model's encoder, which is loaded on first use."""

    name: str
    revision: str | None
    probe: Array
    """The vector of a fixed sentence, which shows that an encoder is the same one."""
    pool: EncoderPool = field(default_factory=EncoderPool, repr=False)
    custom: CachedEncoder | None = field(default=None, repr=False)
    """The user's own object, which no name can load."""
    plain: bool = False
    """Whether it runs with no prompt, and with its weights as published. Format 1 knew no other way."""
    batched: bool = False
    """Every fit sets it. A stored model without it keeps the default encoder's published graph, and so its answers."""

    @classmethod
    def of(cls, encoder: CachedEncoder, pool: EncoderPool) -> EncoderRecord:
        custom = encoder if encoder.name == CUSTOM else None
        return cls(encoder.name, encoder.revision, encoder.encode([PROBE])[0], pool, custom, batched=True)

    def moved_to(self, embeddings: Any) -> EncoderRecord:
        moved = self.of(self.pool.choose(embeddings, plain=self.plain, batched=self.batched), self.pool)
        return replace(moved, probe=self.probe, plain=self.plain, batched=self.batched)

    @cached_property
    def encoder(self) -> CachedEncoder:
        encoder = self.custom or self.pool.open(self.name, self.revision, self.plain, self.batched)
        probe = encoder.encode([PROBE])[0]
        if probe.shape != self.probe.shape or probe @ self.probe < 0.98 * self.probe @ self.probe:
            raise SeedsortError(
                f"{self.name} is not the encoder that this model was fitted with. "
                "Pass --embeddings with that encoder's name or folder, or fit the model again."
            )
        return encoder

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "encoder"}
