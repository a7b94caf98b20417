"""How a model makes one vector of a text, as its sentence-transformers files say."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from seedsort.encoders.checkpoint import CONFIG, read_json, reading
from seedsort.encoders.hub import ModelFiles, is_folder
from seedsort.numerics import Array

MAX_TOKENS = 128  # the length that the default encoder was trained on
MAX_CHARACTERS = MAX_TOKENS * 12  # so that a long text is not tokenised whole

_MODULES, _LENGTH, _PROMPTS = "modules.json", "sentence_bert_config.json", "config_sentence_transformers.json"
_TOKENIZER = "tokenizer_config.json"
_MODE_OF_FLAG = {"cls_token": "cls", "max_tokens": "max", "mean_tokens": "mean", "mean_sqrt_len_tokens": "mean"}
_QUERY = "query: "
_E5_NAME = re.compile(r"(?<![a-z0-9])e5[-_](small|base|large)(?!.*instruct)", re.IGNORECASE)
_E5_CARD = b'"query: " and "passage: "'


@dataclass(frozen=True)
class EncoderSettings:
    pooling: str | None = "mean"
    """`mean`, `cls` or `max`. None if the model has steps that only sentence-transformers can take."""
    max_tokens: int = MAX_TOKENS
    prompt: str = ""
    lower_case: bool = False

    def prepare(self, text: str) -> str:
        text = self.prompt + text[:MAX_CHARACTERS]
        return text.lower() if self.lower_case else text

    def pool(self, tokens: Array) -> Array:
        """Up to its length, which is made 1 later."""
        if self.pooling == "cls":
            return np.array(tokens[0])
        return np.asarray(tokens.max(axis=0) if self.pooling == "max" else tokens.sum(axis=0))


def read_settings(files: ModelFiles) -> EncoderSettings:
    folder = files.folder(CONFIG, _MODULES, _LENGTH, _PROMPTS)
    with reading(folder):
        length = read_json(folder / _LENGTH)
        # Later releases of the library keep the length with the tokenizer.
        tokens = length.get("max_seq_length") or read_json(files.folder(_TOKENIZER) / _TOKENIZER).get(
            "model_max_length"
        )
        return EncoderSettings(
            pooling=_pooling(files),
            max_tokens=min(tokens or MAX_TOKENS, MAX_TOKENS),
            prompt=_prompt(files),
            lower_case=bool(length.get("do_lower_case")),
        )


def _pooling(files: ModelFiles) -> str | None:
    modules = read_json(files.folder() / _MODULES) or [
        {"type": "Transformer", "path": ""},
        {"type": "Pooling", "path": "1_Pooling"},
    ]
    kinds = [module["type"].rpartition(".")[2] for module in modules]
    if [kind for kind in kinds if kind != "Normalize"] != ["Transformer", "Pooling"] or modules[0]["path"]:
        return None
    file = f"{modules[1]['path']}/{CONFIG}"
    config = read_json((files.folder(file) if files.has(_MODULES) else files.folder()) / file)
    modes = _modes(config)
    is_simple = len(modes) == 1 and modes[0] in _MODE_OF_FLAG.values() and config.get("include_prompt", True)
    return modes[0] if is_simple else None


def _modes(pooling: dict[str, Any]) -> list[str]:
    if "pooling_mode" in pooling:
        return [str(mode) for mode in np.atleast_1d(pooling["pooling_mode"])]
    flags = [key.removeprefix("pooling_mode_") for key, on in pooling.items() if key.startswith("pooling_mode_") and on]
    return [_MODE_OF_FLAG.get(flag, flag) for flag in flags] or ["mean"]


def _prompt(files: ModelFiles) -> str:
    """The model's default prompt. The e5 models need one too, but most say so only on their cards."""
    folder = files.folder()
    config = read_json(folder / _PROMPTS)
    prompts = config.get("prompts") or {}
    if default := prompts.get(config.get("default_prompt_name")):
        return str(default)
    card = folder / "README.md"
    is_e5 = (
        prompts.get("query") == _QUERY
        or _E5_NAME.search(files.name)
        or (is_folder(files.name) and card.is_file() and _E5_CARD in card.read_bytes())
    )
    return _QUERY if is_e5 else ""
