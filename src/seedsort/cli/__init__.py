"""The `seedsort` command. Nothing heavy is imported until a command runs."""

import errno
import gc
import os
import signal
import sys
import warnings
from io import TextIOWrapper
from threading import Event
from typing import Any

import click

from seedsort.cli import audit, classify, evaluate, fetch, predict, report, review, suggest, topics, train
from seedsort.cli.repeats import refuse_repeated_options
from seedsort.cli.terminal import plain
from seedsort.errors import SeedsortError

BAD_INPUT = 2
INTERRUPTED = 130
_NO_AVX2 = "Missing required CPU features"  # Polars warns so, and then crashes
_interrupted = Event()


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order of the work

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, words = super().resolve_command(ctx, args)
        if command is not None and not ctx.resilient_parsing:
            refuse_repeated_options(click.Context(command, ctx, name, resilient_parsing=True), words)
        return name, command, words

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BaseException as error:
            # Libraries turn an interrupt into errors of their own, such as an ImportError.
            if _interrupted.is_set() or isinstance(error, KeyboardInterrupt):
                click.echo("Interrupted.", err=True)
                ctx.exit(INTERRUPTED)
            if isinstance(error, SeedsortError):
                click.echo(f"Error: {plain(str(error))}", err=True)
                ctx.exit(BAD_INPUT)
            if isinstance(error, RuntimeWarning) and str(error).startswith(_NO_AVX2):
                click.echo('Error: This processor lacks AVX2. Run: pip install "polars[rtcompat]"', err=True)
                ctx.exit(BAD_INPUT)
            is_full = isinstance(error, OSError) and error.errno == errno.ENOSPC
            if not (is_full or isinstance(error, BrokenPipeError)):
                raise
            # What is still buffered must not fail again at exit. A closed pipe is no error: `head` has all it wants.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if is_full:
                click.echo("Error: The disk is full. Free some space, or write somewhere else.", err=True)
                ctx.exit(BAD_INPUT)


@click.group(
    cls=_Commands,
    commands=[
        module.command for module in (classify, predict, train, topics, evaluate, suggest, review, audit, report, fetch)
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="seedsort", message="seedsort %(version)s")
def seedsort() -> None:
    """Sort short texts into your own categories, with no labelled data."""


def _interrupt(*_: object) -> None:
    _interrupted.set()
    raise KeyboardInterrupt


def _print_any_letter() -> None:
    """Windows gives redirected output a code page that lacks most letters. Results are UTF-8, as files are."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, TextIOWrapper):
            is_result = stream is sys.stdout and not stream.isatty()
            stream.reconfigure(encoding="utf-8" if is_result else None, errors="backslashreplace")


def main() -> None:
    gc.set_threshold(50_000)  # the default collects hundreds of times while libraries and dictionaries load
    _print_any_letter()
    warnings.filterwarnings("error", _NO_AVX2)
    for number in (signal.SIGINT, signal.SIGTERM):  # the second too, so that half-written files are removed
        signal.signal(number, _interrupt)
    try:
        # On Windows, Click would expand `*` and `~` in every argument, names of categories included.
        seedsort(prog_name="seedsort", windows_expand_args=False)
    except SystemExit as stop:
        if stop.code == INTERRUPTED:
            os._exit(INTERRUPTED)  # a normal exit would wait for the threads' batches
        raise
