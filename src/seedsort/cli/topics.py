"""seedsort topics"""

from pathlib import Path
from typing import Any

import click

from seedsort.cli import options as shared
from seedsort.cli.printing import print_summary


@click.command("topics")
@shared.texts
@click.option(
    "--method",
    type=click.Choice(["btm", "meaning"], case_sensitive=False),
    help="By the words that texts share, with no download, or by an encoder. Default: btm, or meaning with --draft.",
)
@shared.n_topics
@shared.output
@shared.save
@shared.report
@click.option("--draft", type=shared.FILE, metavar="SEEDS.yaml", help="Write the topics as a seeds file to edit.")
@shared.extra_columns
@click.option("--window", type=int, metavar="N", help="BTM: pair words that are fewer than N apart. Default: 15.")
@click.option("--background", is_flag=True, help="BTM: add a topic that soaks up common words.")
@shared.as_published
@click.option("--embeddings", metavar="NAME|FOLDER", help="Meaning: another sentence encoder.")
@shared.language
@shared.random_state
@shared.running
def command(
    source: str,
    text: str | None,
    sheet: str | None,
    encoding: str | None,
    method: str | None,
    output: Path | None,
    save: Path | None,
    report: Path | None,
    draft: Path | None,
    top: int,
    explain: bool,
    threads: int | None,
    scheduler: str | None,
    quiet: bool,
    **settings: Any,
) -> None:
    """Find the topics in texts, with no categories. Without -k, their number is chosen."""
    from seedsort.commands.sorting import Outputs
    from seedsort.commands.text_file import TextFile
    from seedsort.commands.topics import topics
    from seedsort.model.base import PredictOptions

    file = TextFile.open(source, text=text, sheet=sheet, encoding=encoding)
    options, outputs = PredictOptions(explain=explain, n_jobs=threads), Outputs(output, save, report, draft)
    given = {name: value for name, value in settings.items() if value is not None and value is not False}
    summary = topics(file, method, given, options, top, outputs, scheduler)
    if not quiet:
        print_summary(summary, file)
