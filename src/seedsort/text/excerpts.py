"""A text, cut short enough to quote."""


def excerpt(text: str, length: int = 120, showing: str = "") -> str:
    """One line, which starts late enough for `showing` to be in its first half."""
    line = " ".join(text.split())
    end = line.lower().find(showing) + len(showing)
    if end > length / 2 and (start := line.find(" ", end - length // 2, end - len(showing))) > 0:
        line = f"…{line[start + 1 :]}"
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"
