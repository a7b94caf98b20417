"""Sentence encoders: what one is, and the pool that loads each encoder and judge once."""

from functools import partial
from math import inf
from pathlib import Path
from threading import Lock
from typing import Any, Protocol

import numpy as np

from seedsort.encoders.disk_cache import DiskCache
from seedsort.encoders.encoder_settings import MAX_CHARACTERS
from seedsort.encoders.hub import MINILM, MULTILINGUAL
from seedsort.encoders.judge import Judge, open_judge
from seedsort.encoders.memory_cache import MemoryCache
from seedsort.encoders.sentence_encoder import open_encoder
from seedsort.errors import SeedsortError
from seedsort.numerics import Array, unit

CUSTOM = "an encoder object"  # the recorded name of one that was passed in Python
PROBE = "a fixed sentence, by whose vector an encoder is known again"
_CACHED_TEXTS = 60_000
_CACHED_PAIRS = 200_000


class Encoder(Protocol):
    name: str
    revision: str | None

    def encode(self, texts: list[str], n_jobs: int | None = None) -> Array:
        """A float32 unit vector for each text, which depends on that text alone."""

    def word_vectors(self, words: list[str]) -> Array:
        """Each word's entry in the network's first layer: a look-up, far quicker than `encode`."""


class CustomEncoder:
    """Adapts any object with `encode(texts)`."""

    name = CUSTOM
    revision: str | None = None

    def __init__(self, model: Any) -> None:
        if not callable(getattr(model, "encode", None)):
            raise SeedsortError("`embeddings` must be a name, a path, or an object with a method `encode(texts)`.")
        self.model = model

    def encode(self, texts: list[str], n_jobs: int | None = None) -> Array:
        vectors = np.asarray(self.model.encode(texts), np.float32)
        if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
            raise SeedsortError("The encoder's `encode` must return one row of finite numbers for each text.")
        return unit(vectors)

    def word_vectors(self, words: list[str]) -> Array:
        return np.zeros((len(words), 1), np.float32)  # it has no table of words, so the student uses TF-IDF alone


class CachedEncoder:
    """Keeps the latest vectors, so that predicting or refitting after a fit embeds no text twice."""

    def __init__(self, encoder: Encoder, disk: DiskCache, keeps_all: bool = False) -> None:
        self.encoder, self.name, self.revision = encoder, encoder.name, encoder.revision
        self.cache = MemoryCache(self.name, PROBE, disk, inf if keeps_all else _CACHED_TEXTS)

    def encode(self, texts: list[str], n_jobs: int | None = None) -> Array:
        if self.name != CUSTOM:
            texts = [text[:MAX_CHARACTERS] for text in texts]
        return self.cache.answers(partial(self.encoder.encode, n_jobs=n_jobs), texts)

    def word_vectors(self, words: list[str]) -> Array:
        return self.encoder.word_vectors(words)

    def word_ranks(self) -> dict[str, int]:
        """The tokenizer's ids, which in BERT's vocabulary rise as words get rarer."""
        return getattr(self.encoder, "vocabulary", {})


class CachedJudge:
    """Keeps the latest scores, so that a refit asks only about what is new."""

    def __init__(self, judge: Judge, disk: DiskCache, keeps_all: bool) -> None:
        self.judge, self.name, self.revision, self.reads = judge, judge.name, judge.revision, judge.reads
        self.cache = MemoryCache(self.name, (PROBE, PROBE), disk, inf if keeps_all else _CACHED_PAIRS)

    def entailment(self, pairs: list[tuple[str, str]], n_jobs: int | None) -> Array:
        def run(some: list[tuple[str, str]]) -> Array:
            return self.judge.entailment([text for text, _ in some], [hypothesis for _, hypothesis in some], n_jobs)

        return self.cache.answers(run, pairs)


class EncoderPool:
    """The encoders and judges that one estimator or command has loaded. A pickled pool starts empty."""

    def __init__(self, cache: Path | str | None = None, *, keeps_all: bool = False) -> None:
        self.keeps_all = keeps_all
        """For refits of the same texts, whose clauses and pairs can outnumber the usual limits in memory."""
        self._loaded: dict[tuple[str, bool, bool], CachedEncoder] = {}
        self._custom: tuple[Any, CachedEncoder] | None = None
        self._judges: dict[str, CachedJudge] = {}
        self.servers: dict[tuple[str, str | None], Any] = {}
        """Judges on servers, which remember their answers, by URL and model."""
        self._loading = Lock()
        self.disk = DiskCache()
        self.disk.keep_in(cache)

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return EncoderPool, ()

    def choose(self, embeddings: Any, language: str = "en", plain: bool = False, batched: bool = True) -> CachedEncoder:
        """The encoder that the user gave, or else the default for the language."""
        if isinstance(embeddings, str):
            name = str(Path(embeddings).resolve()) if Path(embeddings).is_dir() else embeddings
            return self.open(name, None, plain, batched)
        if embeddings is not None:
            if self._custom is None or self._custom[0] is not embeddings:
                self._custom = embeddings, CachedEncoder(CustomEncoder(embeddings), DiskCache())
            return self._custom[1]
        return self.open(MINILM if language == "en" else MULTILINGUAL, None, plain, batched)

    def open(self, name: str, revision: str | None = None, plain: bool = False, batched: bool = True) -> CachedEncoder:
        if name == CUSTOM:
            raise SeedsortError(
                "This model was fitted with an encoder object. Open it with load(path, embeddings=OBJECT)."
            )
        key = name, plain, batched
        with self._loading:
            if key not in self._loaded or revision not in (None, self._loaded[key].revision):
                encoder = open_encoder(name, revision, plain, batched)
                self._loaded[key] = CachedEncoder(encoder, self.disk, self.keeps_all)
            return self._loaded[key]

    def judge(self, name: str, revision: str | None = None) -> CachedJudge:
        with self._loading:
            if name not in self._judges or revision not in (None, self._judges[name].revision):
                judge = CachedJudge(open_judge(name, revision), self.disk, self.keeps_all)
                self._judges[name] = self._judges[judge.name] = judge
            return self._judges[name]
