"""seedsort predict"""

from pathlib import Path
from typing import Any

import click

from seedsort.cli import options as shared
from seedsort.cli.printing import print_summary


@click.command("predict")
@click.argument("model", type=shared.FILE)
@shared.texts_to_sort
@shared.output
@shared.report
@shared.author
@shared.coding_columns
@shared.effort
@click.option("--embeddings", metavar="NAME|FOLDER", help="Where the model's encoder is, if it has moved.")
@shared.moved_judge
@shared.language
@shared.cache
@shared.running
def command(
    model: Path,
    output: Path | None,
    report: Path | None,
    top: int,
    explain: bool,
    indicators: bool,
    min_confidence: float,
    effort: Any,
    embeddings: str | None,
    judge: str | None,
    language: str | None,
    cache: Path | None,
    threads: int | None,
    scheduler: str | None,
    quiet: bool,
    **columns: Any,
) -> None:
    """Sort more texts with a saved model."""
    from seedsort.commands.classify import open_model, predict
    from seedsort.commands.drift import drift_notes
    from seedsort.commands.sorting import Outputs
    from seedsort.commands.text_file import TextFile
    from seedsort.model.base import PredictOptions

    options = PredictOptions(effort, explain, threads, min_confidence, indicators)
    outputs = Outputs(output, report=report)
    file = TextFile.open(**columns)
    outputs.check(file, [model])
    fitted = open_model(model, file, embeddings, judge, language, cache)
    summary = predict(file, fitted, options, top, outputs, scheduler)
    if not quiet:
        summary.notes += drift_notes(summary, file, options)
        print_summary(summary, file)
