"""seedsort suggest"""

from pathlib import Path
from typing import Any

import click

from seedsort.cli import options as shared
from seedsort.cli.printing import print_notes
from seedsort.cli.terminal import plain, stdout


@click.command("suggest", short_help="Suggest seeds and missing categories for a saved model.")
@click.argument("model", type=shared.FILE, metavar="MODEL")
@shared.texts
@click.option("-o", "--output", type=shared.FILE, metavar="SEEDS.yaml", help="Write a new seeds file to edit.")
@click.option("-n", type=int, default=20, show_default=True, metavar="N", help="The most seeds for each category.")
@shared.author
@shared.embeddings
@shared.moved_judge
@shared.random_state
@shared.threads
@shared.quiet
def command(model: Path, source: str, output: Path | None, threads: int | None, quiet: bool, **options: Any) -> None:
    """Suggest seeds, warn of muddled categories, and find the themes that are missing."""
    from seedsort.commands.suggest import suggest

    found = suggest(model, source, output, n_jobs=threads, **options)
    stdout().print(plain(str(found)), soft_wrap=True)
    notes = [f"Counts are of {found.sampled:,} distinct texts from {found.rows:,} rows."]
    if output is not None:
        notes.append(f"Wrote {output}. Delete the seeds that are wrong, then give it to `seedsort classify --seeds`.")
    print_notes(notes, quiet=quiet)
