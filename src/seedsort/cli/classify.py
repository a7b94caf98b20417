"""seedsort classify"""

from pathlib import Path
from typing import Any

import click

from seedsort.cli import options as shared
from seedsort.cli.printing import print_summary


@click.command("classify", short_help="Sort texts by the categories' names or a few seed words.")
@click.option("--categories", metavar='"A, B, C"', help="The categories' names.")
@click.option("--seeds", type=shared.FILE, metavar="FILE", help="A seeds file: names, with words for each.")
@shared.output
@shared.save
@shared.report
@shared.texts_to_sort
@shared.author
@shared.label
@click.option("--corrections", type=shared.FILE, metavar="FILE", help="Corrections from `seedsort review`, as labels.")
@click.option("--skip-unknown", is_flag=True, help="Leave out the corrections that name no category of the seeds.")
@shared.other
@shared.multi_label
@shared.sentiment
@shared.coding_columns
@click.option(
    "--method",
    type=click.Choice(["auto", "seedbtm", "seedtbtm"], case_sensitive=False),
    default="auto",
    help="The default classifier, or one of the first paper's.",
)
@shared.as_published
@shared.embeddings
@shared.judge
@shared.language
@shared.effort
@shared.cache
@shared.random_state
@shared.running
def command(
    source: str,
    categories: str | None,
    seeds: Path | None,
    output: Path | None,
    save: Path | None,
    report: Path | None,
    text: tuple[str, ...],
    join: bool,
    sheet: str | None,
    encoding: str | None,
    author: str | None,
    label: str | None,
    corrections: Path | None,
    skip_unknown: bool,
    top: int,
    explain: bool,
    indicators: bool,
    min_confidence: float,
    threads: int | None,
    scheduler: str | None,
    quiet: bool,
    **fitting: Any,
) -> None:
    """Give every text a category, from the categories' names or a few seed words."""
    if categories is not None and seeds is not None:
        raise click.UsageError("Give --categories or --seeds, not both.")
    if categories is None and seeds is None and label is None:
        raise click.UsageError('Name the categories, as in --categories "late flight, lost luggage", or give --seeds.')
    if corrections is not None and fitting["method"] != "auto":
        raise click.UsageError("Only --method auto learns from --corrections. Leave out one of the two.")
    from seedsort.commands.classify import Fitting, classify
    from seedsort.commands.sorting import Outputs
    from seedsort.commands.text_file import TextFile
    from seedsort.model.base import PredictOptions
    from seedsort.seeds import seeds_from_names

    named = (
        seeds
        if categories is None
        else seeds_from_names(categories, at_least=1 if fitting["other"] or fitting["multi_label"] else 2)
    )
    file = TextFile.open(
        source,
        text=text,
        join=join,
        author=author,
        label=label,
        sheet=sheet,
        encoding=encoding,
        corrections=corrections,
    )
    if skip_unknown and named is not None:
        file = file.with_corrections_within(named, encoding, split=fitting["multi_label"])
    options = PredictOptions(None, explain, threads, min_confidence, indicators)
    summary = classify(
        file, Fitting(categories=named, **fitting), options, top, Outputs(output, save, report), scheduler
    )
    if not quiet:
        print_summary(summary, file)
