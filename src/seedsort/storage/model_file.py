"""A nested mapping of JSON values and arrays, as one safetensors file. Loading never runs code."""

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from seedsort.errors import SeedsortError
from seedsort.io.limits import MAX_MODEL_BYTES, MAX_MODEL_HEADER_BYTES, MB
from seedsort.io.output import atomic_write
from seedsort.io.source import Source
from seedsort.numerics import Array
from seedsort.storage.migration import from_format_1, migrate_format_2

FORMAT_VERSION = 3

_KEY = "seedsort"  # the only one, because safetensors writes several in a different order each time
_SIGNATURE = b'{"__metadata__":{"seedsort":'  # follows the header's length, which takes 8 bytes
_CUT_SHORT = re.compile("header too small|invalid header length|incomplete metadata")  # as safetensors words it
_AGAIN = "Copy it again, or fit and save the model again."


def write_model(path: Path | str, document: dict[str, Any]) -> None:
    arrays: dict[str, Array] = {}
    meta = _take_arrays(document, arrays)
    record = json.dumps({"format": FORMAT_VERSION, "checksum": _checksum(FORMAT_VERSION, meta, arrays), "meta": meta})
    size = sum(array.nbytes for array in arrays.values()) + len(record)
    if size > MAX_MODEL_BYTES or len(json.dumps(record)) > 0.99 * MAX_MODEL_HEADER_BYTES:
        raise SeedsortError("The model is past the limit of a model file. Use fewer topics or categories.")
    with atomic_write(path) as temporary:
        temporary.write_bytes(save(arrays, metadata={_KEY: record}))


def read_model(path: Path | str) -> dict[str, Any]:
    """The document in the current format, whichever format the file has."""
    with Source(Path(path), f"The model {path}").reading("a model"):
        _check_kind_and_size(Path(path))
        try:
            with safe_open(path, framework="numpy") as file:
                record = json.loads(file.metadata()[_KEY])
                if record["format"] > FORMAT_VERSION:
                    raise SeedsortError(
                        f"The model {path} is in a newer format ({record['format']}) than this version of seedsort "
                        f"reads ({FORMAT_VERSION}). Upgrade seedsort."
                    )
                arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            if record["checksum"] != _checksum(record["format"], record["meta"], arrays):
                raise ValueError("wrong checksum")
            document = {1: from_format_1, 2: _put_arrays, 3: _put_arrays}[record["format"]](record["meta"], arrays)
            return document if record["format"] == FORMAT_VERSION else migrate_format_2(document)
        except SeedsortError:
            raise
        except (SafetensorError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            fault = "cut short" if _CUT_SHORT.search(str(error)) else "damaged"
            raise SeedsortError(f"The model {path} is {fault}. {_AGAIN}") from error


def _check_kind_and_size(path: Path) -> None:
    with path.open("rb") as file:
        header_bytes, start = int.from_bytes(file.read(8), "little"), file.read(len(_SIGNATURE))
    if not _SIGNATURE.startswith(start) or (not start and header_bytes > MAX_MODEL_HEADER_BYTES):
        raise SeedsortError(f"{path} is not a seedsort model. Give a file that was written by --save.")
    if path.stat().st_size > MAX_MODEL_BYTES or header_bytes > MAX_MODEL_HEADER_BYTES:
        raise SeedsortError(f"The model {path} claims a size past the limit of {MAX_MODEL_BYTES // MB:,} MB. {_AGAIN}")


def _take_arrays(part: dict[str, Any], arrays: dict[str, Array], prefix: str = "") -> dict[str, Any]:
    """Move each array to `arrays`, named by its path of keys, and return the JSON that is left."""
    rest = {}
    for key, value in part.items():
        if isinstance(value, np.ndarray):
            arrays[prefix + key] = np.asarray(value, value.dtype.newbyteorder("<"), order="C")
        else:
            rest[key] = _take_arrays(value, arrays, f"{prefix}{key}.") if isinstance(value, dict) else value
    return rest


def _put_arrays(document: dict[str, Any], arrays: Mapping[str, Array]) -> dict[str, Any]:
    for name, array in arrays.items():
        *parents, key = name.split(".")
        part = document
        for parent in parents:
            part = part[parent]
        part[key] = array
    return document


def _checksum(version: int, meta: object, arrays: Mapping[str, Array]) -> str:
    digest = hashlib.sha256(json.dumps([version, meta] if version >= 3 else meta).encode())
    for name, array in sorted(arrays.items()):
        digest.update(json.dumps([name, array.dtype.str, array.shape]).encode())
        digest.update(array.reshape(-1).view(np.uint8).data)
    return digest.hexdigest()
