"""Progress bars and the library's announcements, on standard error."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

import click

from seedsort.runtime.progress import Advance, shown_by

if TYPE_CHECKING:
    from rich.progress import Progress


def begin(context: click.Context, _: click.Parameter, quiet: bool) -> bool:
    """The callback of `--quiet`."""
    if quiet:
        os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
        return quiet
    logging.getLogger("seedsort").setLevel(logging.INFO)
    logging.getLogger("seedsort").handlers = [_Announcements()]
    if sys.stderr.isatty():
        context.with_resource(shown_by(_bar))
    return quiet


class _Announcements(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(record.getMessage(), err=True)


@cache
def _bars() -> Progress:
    from rich import progress
    from rich.text import Text

    from seedsort.cli.terminal import stderr

    class Rate(progress.ProgressColumn):
        def render(self, task: progress.Task) -> Text:
            done = f"{task.completed:,.0f}" if task.completed else ""
            return Text(f"{done} at {task.speed:,.0f} a second" if task.speed else done)

    columns = "{task.description}", progress.BarColumn(), Rate(), progress.TimeRemainingColumn()
    return progress.Progress(*columns, console=stderr(), transient=True, redirect_stdout=False)


@contextmanager
def _bar(title: str, total: int | None) -> Iterator[Advance]:
    bars = _bars()
    bar = bars.add_task(title, total=total)
    bars.start()
    try:
        yield lambda steps: bars.advance(bar, steps)
    finally:
        bars.remove_task(bar)
        if not bars.tasks:
            bars.stop()
