"""Tables, notes and summaries on the terminal."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from seedsort.cli.terminal import plain, stderr, stdout

if TYPE_CHECKING:
    from rich.console import Console

    from seedsort.commands.sorting import Summary
    from seedsort.commands.text_file import TextFile

_SUMMARY_WORDS = 6


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], names: int = 1, console: Console | None = None
) -> None:
    """The first `names` columns hold names, and the rest figures or telling words."""
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for place, heading in enumerate(headings):
        table.add_column(
            plain(heading),
            justify="left" if place < names or heading == "telling words" else "right",
            overflow="fold",
        )
    for row in rows:
        table.add_row(*map(plain, row))
    (console or stdout()).print(table, "")


def print_notes(notes: Iterable[str], *, quiet: bool) -> None:
    for note in () if quiet else notes:
        stderr().print(plain(note), soft_wrap=True)


def print_summary(summary: Summary, file: TextFile) -> None:
    """Print the summary of `file` to standard error, because standard output may hold the table."""
    from seedsort.commands.keywords import find_file_keywords

    total, words = summary.texts, find_file_keywords(summary.model, file, _SUMMARY_WORDS)
    names = sorted(words, key=lambda name: -summary.counts[name])
    shares = summary.by_column or {"share": summary.counts}
    rows = [
        [
            name,
            f"{summary.counts[name]:,}",
            *(f"{counts[name] * len(shares) / max(total, 1):.1%}" for counts in shares.values()),
            ", ".join(words[name]),
        ]
        for name in names
    ]
    print_table(["category", "texts", *shares, "telling words"], rows, console=stderr())
    lines = [
        line
        for name in names
        if summary.typical.get(name)
        for line in (name, *(f"    {text}" for text in summary.typical[name]))
    ]
    if empty := summary.counts[None]:
        unit = "answers" if summary.by_column else "rows"
        why = "which mention none" if summary.model.is_multi_label else "such as empty texts and non-answers"
        why = f"such as those with a confidence under {summary.min_confidence:g}" if summary.min_confidence else why
        lines.append(f"No category for {empty:,} of {total:,} {unit}, {why}.")
    written = [f"Wrote {', '.join(map(str, summary.written))}."] if summary.written else []
    print_notes([*lines, *summary.notes, *written], quiet=False)
