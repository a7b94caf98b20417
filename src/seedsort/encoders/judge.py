"""The judge: an entailment model, which reads a text and a hypothesis about it together."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from seedsort.encoders.checkpoint import CONFIG, SafetensorsCheckpoint, read_json, reading
from seedsort.encoders.extra import needing_torch
from seedsort.encoders.hub import JUDGE, ModelFiles, is_folder
from seedsort.encoders.network import Network, is_network
from seedsort.encoders.session import run_in_batches
from seedsort.errors import SeedsortError
from seedsort.numerics import Array

AUTO = "auto"
MAX_TEXT_TOKENS = 192
_MAX_CHARACTERS = 12 * MAX_TEXT_TOKENS  # so that a long text is not tokenised whole
_CARD = "README.md"
_MULTILINGUAL_VOCABULARY = 200_000
_WAY_OUT = "pass `--judge FOLDER` with a copy of a judge, or `--judge none` to do without one."


def open_judge(name: str = AUTO, revision: str | None = None) -> Judge:
    """`name` is `auto`, a model's name on huggingface.co, or a folder."""
    if name == AUTO:
        name = JUDGE
    elif is_folder(name):
        name = str(Path(name).expanduser().resolve())
    return Judge(name, revision)


class Judge:
    def __init__(self, name: str, revision: str | None = None) -> None:
        self._files = ModelFiles(name, revision, _WAY_OUT)
        self._config = read_json(self._files.folder(CONFIG, _CARD) / CONFIG)
        self.name, self.revision = name, self._files.revision
        self._label = _entailment_label(name, self._config)
        self._load = _checked_loader(self._files)

    @cached_property
    def _network(self) -> Any:
        """Loaded on first use, for a large file may never need it."""
        network = self._load()
        network.tokenizer.encode_special_tokens = True  # "[SEP]" in a text is text
        return network

    def __reduce__(self) -> tuple[type, tuple[str, str | None]]:
        return Judge, (self.name, self.revision)

    def reads(self, language: str) -> bool:
        """By the model's card. If that does not say, only a very large vocabulary holds more than English."""
        listed = ["en"] if self.name == JUDGE else _languages_on_card(self._files.folder())
        if listed:
            return language in listed or listed == ["multilingual"]
        return language == "en" or self._config.get("vocab_size", 0) >= _MULTILINGUAL_VOCABULARY

    def entailment(self, texts: list[str], hypotheses: list[str], n_jobs: int | None = None) -> Array:
        """The log-odds that each text entails the hypothesis at its place, which depend on that pair alone."""
        pairs = [(text[:_MAX_CHARACTERS], hypothesis) for text, hypothesis in zip(texts, hypotheses, strict=True)]
        characters = [len(text) + len(hypothesis) for text, hypothesis in pairs]
        network = self._network  # loaded here, before the threads start

        def tokens(pair: tuple[str, str]) -> Any:
            return encode_pair(network.tokenizer, *pair, network.max_tokens)

        return run_in_batches("Judging", tokens, self._log_odds, pairs, characters, n_jobs)

    def _log_odds(self, encodings: list[Any]) -> Array:
        logits = self._network(encodings)[:, 0]
        log_odds: Array = logits[:, self._label] - np.logaddexp.reduce(np.delete(logits, self._label, axis=1), axis=1)
        return log_odds


def _checked_loader(files: ModelFiles) -> Callable[[], Any]:
    """It fails now if the weights cannot be had."""
    if is_network(files):
        return partial(Network, SafetensorsCheckpoint(files.folder()), classify=True)
    with needing_torch(files):
        from seedsort.encoders.torch_judge import TorchClassifier
    network = TorchClassifier(files)
    return lambda: network


def encode_pair(tokenizer: Any, text: str, hypothesis: str, max_tokens: int) -> Any:
    """The start of the text, and the whole hypothesis."""
    first, second = (tokenizer.encode(part, add_special_tokens=False) for part in (text, hypothesis))
    room = max_tokens - tokenizer.num_special_tokens_to_add(is_pair=True) - len(second)
    if room < 1:
        raise SeedsortError(
            f"{hypothesis[:60]!r}... is too long for the judge, which reads {max_tokens} tokens. "
            "Shorten that category's name or description."
        )
    first.truncate(min(room, MAX_TEXT_TOKENS))
    return tokenizer.post_process(first, second)


def _entailment_label(name: str, config: dict[str, Any]) -> int:
    labels = config.get("id2label", {})
    found = [int(place) for place, label in labels.items() if label.lower().startswith("entail")]
    if len(found) != 1 or len(labels) < 2:
        raise SeedsortError(
            f"{name} is not an entailment model: it has no {CONFIG} with the label `entailment`. "
            "Pass --judge with a model trained for NLI or zero-shot classification, or leave it out."
        )
    return found[0]


def _languages_on_card(folder: Path) -> list[str]:
    if not (folder / _CARD).is_file():
        return []
    from huggingface_hub import metadata_load

    with reading(folder):
        listed = (metadata_load(folder / _CARD) or {}).get("language") or []
    return [listed] if isinstance(listed, str) else listed
