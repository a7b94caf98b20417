"""How a schema maps the keys of a model file to the fields of dataclasses."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Value:
    """Something stored whole, as JSON or as an array."""

    write: Callable[[Any], Any] = lambda value: value.item() if isinstance(value, np.generic) else value
    read: Callable[[Any], Any] = lambda stored: stored


class Part:
    """A dataclass, stored as a mapping.

    `same` lists the keys that are named as their fields. A keyword is a key too: it gives its field's name,
    or that name and how the value is stored. A missing key leaves its field at its default, so older
    files stay valid when an optional key is added.
    """

    def __init__(self, kind: type, /, *same: str, **keys: str | tuple[str, Part | Value]) -> None:
        self.kind = kind
        named = {key: key for key in same} | keys
        self.keys = {key: (spec, Value()) if isinstance(spec, str) else spec for key, spec in named.items()}

    def write(self, instance: Any) -> dict[str, Any]:
        stored: dict[str, Any] = {}
        for key, (field, form) in self.keys.items():
            value = getattr(instance, field)
            if value is None:
                stored[key] = None
            elif isinstance(form, Value) or isinstance(value, form.kind):  # a field of two classes has a key for each
                stored[key] = form.write(value)
        return stored

    def read(self, stored: dict[str, Any]) -> Any:
        values = {}
        for key, value in stored.items():
            field, form = self.keys[key]  # an unknown key is an error, for ignoring a part would change the answers
            values[field] = None if value is None else form.read(value)
        return self.kind(**values)
