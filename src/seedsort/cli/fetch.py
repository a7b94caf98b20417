"""seedsort fetch"""

from pathlib import Path

import click

from seedsort.cli import options as shared
from seedsort.cli.printing import print_notes


@click.command("fetch")
@click.argument("folder", type=click.Path(path_type=Path))
@shared.quiet
def command(folder: Path, quiet: bool) -> None:
    """Put every default model in FOLDER, for a machine with no network."""
    from seedsort.encoders.hub import DEFAULT_MODELS, copy_default_model

    for name in DEFAULT_MODELS:
        print_notes([f"{name}: {copy_default_model(name, folder) / 1e6:,.0f} MB"], quiet=quiet)
    print_notes([f"Copy {folder} to the other machine, and set HF_HOME to its path there."], quiet=quiet)
