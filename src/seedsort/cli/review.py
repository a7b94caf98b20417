"""seedsort review"""

from pathlib import Path
from typing import Any

import click

from seedsort.cli import options as shared
from seedsort.cli.printing import print_notes


@click.command("review")
@click.option(
    "--seeds",
    type=shared.FILE,
    metavar="FILE",
    help="The seeds file, which the page edits or starts. Default: NAME.seeds.yaml beside the texts.",
)
@click.option(
    "--corrections",
    type=shared.FILE,
    metavar="FILE",
    help="The CSV that keeps your corrections. Default: NAME.corrections.csv beside the seeds.",
)
@click.option("--port", type=click.IntRange(0, 65_535), default=0, metavar="N", help="Default: any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@shared.texts
@shared.author
@shared.label
@shared.other
@shared.multi_label
@shared.sentiment
@shared.embeddings
@shared.judge
@shared.language
@shared.cache
@shared.random_state
@shared.threads
@shared.quiet
def command(
    source: str,
    seeds: Path | None,
    corrections: Path | None,
    port: int,
    no_browser: bool,
    text: str | None,
    sheet: str | None,
    encoding: str | None,
    author: str | None,
    label: str | None,
    cache: Path | None,
    threads: int | None,
    quiet: bool,
    **fitting: Any,
) -> None:
    """Build the categories and correct texts on a local page."""
    from contextlib import nullcontext

    from seedsort.classifier.classifier import ClassifierSettings
    from seedsort.review.server import Server, listen, opened_in_browser
    from seedsort.review.session import Session

    settings = ClassifierSettings(**fitting)
    columns = {"text": text, "sheet": sheet, "encoding": encoding, "author": author, "label": label}
    with listen(port) as listener:
        session = Session(source, seeds, corrections, settings=settings, cache=cache, n_jobs=threads, **columns)
        files, fit, server = session.files, session.now.fit, Server(session, listener)
        start = f"{files.seeds} has too few categories to sort by, so the page starts from the texts' themes."
        saved = f"Every change is saved at once to {files.edited} and {files.corrections}. Stop with Ctrl-C."
        print_notes([*(fit.result.model.fit_summary.notes if fit else [start]), saved], quiet=quiet)
        click.echo(server.address)
        with nullcontext() if no_browser else opened_in_browser(server.address):
            server.run_until_stopped()
