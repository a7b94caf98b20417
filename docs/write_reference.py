"""Write reference.md from the docstrings: `python docs/write_reference.py`."""

import inspect
import re
from pathlib import Path

import seedsort

PAGE = Path(__file__).with_name("reference.md")
START = (
    "# Python reference\n\nMade from the docstrings by `docs/write_reference.py`. [Python](python.md) is the guide.\n"
)


def call(name, function):
    """Its signature, without types."""
    signature = inspect.signature(function)
    bare = [one.replace(annotation=one.empty) for one in signature.parameters.values() if one.name != "self"]
    return f"`{name}{signature.replace(parameters=bare, return_annotation=signature.empty)}`"


def as_markdown(docstring):
    """With a NumPy-style section of parameters as a list."""
    text = re.sub(r"^(\w+)\n-{3,}\n", r"\1:\n\n", inspect.cleandoc(docstring), flags=re.MULTILINE)
    return re.sub(r"^([\w, ]+) : ", r"- `\1`: ", text, flags=re.MULTILINE)


def members(kind):
    """A list of the methods and properties that are seedsort's own."""
    rows = ["Methods and properties:", ""]
    for name, member in inspect.getmembers(kind):
        function = member.fget if isinstance(member, property) else member
        if inspect.isfunction(function) and function.__module__.startswith("seedsort") and name[0] != "_":
            title = f"`{name}`" if isinstance(member, property) else call(name, function)
            rows.append(f"- {title}: {' '.join(function.__doc__.split())}")
    return "\n".join(rows)


def reference():
    parts = [START]
    for name in seedsort.__all__:
        thing = getattr(seedsort, name)
        parts.append(f"## {name}\n")
        if thing is not seedsort.SeedsortError:
            parts.append(f"{call(name, thing)}\n")
        parts.append(f"{as_markdown(thing.__doc__)}\n")
        if hasattr(thing, "fit"):
            parts.append(f"{members(thing)}\n")
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
