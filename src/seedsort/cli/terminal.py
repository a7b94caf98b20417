"""The consoles that commands print to, and users' text made safe for them."""

import re
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

_COLOUR_OR_CURSOR = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
# Control characters but the line feed, and the marks that reverse the direction of what follows.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> Text:
    """Users' text with no markup and no terminal escapes."""
    from rich.text import Text

    return Text(_CONTROL.sub(" ", _COLOUR_OR_CURSOR.sub("", text)))


def _console(*, stderr: bool) -> Console:
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


stdout = partial(_console, stderr=False)  # for results
stderr = partial(_console, stderr=True)  # for progress, notes and summaries
