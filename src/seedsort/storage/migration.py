"""Rewrite format 1, which held the class and field names of release 0.2.0, as format 2, and format 2 as 3."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from seedsort.errors import abridged
from seedsort.numerics import Array

_METHOD_OF_SETTINGS = {
    "SorterSettings": "classifier",
    "TopicSettings": "btm",
    "SeedBTMSettings": "seedbtm",
    "SeedTBTMSettings": "seedtbtm",
    "SVMSettings": "btmsvm",
}
_ONLY_FIELD = {"Vocabulary": "words", "Seeds": "categories"}  # these become plain lists
_RENAMED = {
    "against": "not",
    "doubt": "smoothing",
    "head": "linear",
    "machine": "svm",
    "portrait": "summary",
    "rarity": "idf",
    "sharpness": "scale",
    "vocabulary": "words",
}
_KEY_OF_KNOWLEDGE = {"EncoderRecord": "encoder", "WordTable": "word_vectors"}


def from_format_1(meta: dict[str, Any], arrays: Mapping[str, Array]) -> dict[str, Any]:
    def plain(packed: Any) -> Any:
        match packed:
            case {"array": name}:
                return arrays[name]
            case {"tuple": items}:
                return [plain(item) for item in items]
            case {"data": data}:
                return data
            case {"type": kind, "fields": fields} if kind in _ONLY_FIELD:
                return plain(fields[_ONLY_FIELD[kind]])
            case {"type": "EncoderRecord", "fields": fields}:
                return plain({"fields": fields}) | {"plain": True}
            case {"type": "Categories" | "Topics", "fields": fields}:
                return plain({"fields": fields}) | {"lexicon": 1}
            case {"fields": fields}:
                return {_key(name, value): plain(value) for name, value in fields.items() if name != "examples"}
        return packed

    method = _METHOD_OF_SETTINGS[meta["model"]["fields"]["settings"]["type"]]
    return {"method": method, "label_type": meta["label_type"], **plain(meta["model"])}


def _key(field: str, value: Any) -> str:
    return _KEY_OF_KNOWLEDGE[value["type"]] if field == "knowledge" else _RENAMED.get(field, field)


def migrate_format_2(document: dict[str, Any]) -> dict[str, Any]:
    """Express the single-label `cascade` and the multi-label `mentions` as format 3's one cascade."""
    if weak_names := (document.get("summary") or {}).pop("weak_names", None):
        names = abridged(list(map(repr, weak_names)), most=8)
        document["summary"]["notes"].append(f"These names seem not to work, and need seeds: {names}.")
    teacher, mentions, clauses = document.get("teacher"), document.pop("mentions", None), document.get("clauses")
    constants = clauses.pop("constants") if clauses else {}
    if clauses:
        clauses |= {key: constants[key] for key in ("keyword_bonus", "none_level", "temperature", "competition")}
    if teacher and (cascade := document.get("cascade")):
        document["cascade"] = {key: cascade[key] for key in ("judge", "floor", "weight")} | {
            "selector": dict(teacher),
            "selection": {
                "candidate_count": cascade["candidates"],
                "min_logit": None,
                "max_margin": cascade["margin_below"],
                "is_residual": cascade["is_residual"],
            },
            "levels": np.zeros_like(teacher["bias"]),
        }
    if teacher and mentions:
        if mentions["judge"]:  # Pairs were selected by the clause scores alone.
            document["cascade"] = {
                "judge": mentions["judge"],
                "selector": {key: np.zeros_like(values) for key, values in teacher.items()} | {"clause_weight": 1.0},
                "selection": {
                    "candidate_count": constants["judged_names"],
                    "min_logit": constants["judged_above"],
                    "max_margin": None,
                    "is_residual": np.zeros_like(teacher["bias"], bool),
                },
                "floor": constants["judge_range"][0],
                "levels": np.full_like(teacher["bias"], constants["judge_level"]),
                "weight": mentions["weight"] * constants["judge_weight"],
            }
        teacher["clause_weight"] = mentions["weight"]
    return document
