"""The `classify` command that writes the same file as Export."""

import os
import shlex
import subprocess
from collections.abc import Mapping
from dataclasses import fields

from seedsort.review.files import Files
from seedsort.review.work import Work

EXPORT_NAME = "sorted.csv"
_shell_line = subprocess.list2cmdline if os.name == "nt" else shlex.join


def classify_command(source: str, given: Mapping[str, object], files: Files, work: Work) -> str:
    """Each setting is the option of its own name."""
    settings = {field: getattr(work.settings, field.name) for field in fields(work.settings)}
    options = {
        "seeds": files.seeds,
        "corrections": files.corrections if work.corrections.by_key else None,
        "skip_unknown": bool(work.unknown) or None,
        **given,
        **{field.name: value for field, value in settings.items() if value != field.default},
    }
    words = ["seedsort", "classify", source]
    for name, value in options.items():
        if value is not None:
            words += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return _shell_line([*words, "-o", EXPORT_NAME])
