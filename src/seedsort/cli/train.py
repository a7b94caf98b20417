"""seedsort train"""

from pathlib import Path
from typing import Any

import click

from seedsort.cli import options as shared
from seedsort.cli.printing import print_notes


@click.command("train")
@shared.texts
@click.option("--label", metavar="COL", required=True, help="The column of categories. Blank cells are unknown.")
@click.option("--save", type=shared.FILE, metavar="MODEL", required=True, help="Where the model goes.")
@shared.author
@shared.multi_label
@shared.sentiment
@click.option(
    "--method",
    type=click.Choice(["auto", "btm-svm"], case_sensitive=False),
    default="auto",
    help="The default classifier, or the second paper's.",
)
@shared.n_topics
@shared.as_published
@shared.embeddings
@shared.judge
@shared.cache
@shared.language
@shared.effort
@shared.random_state
@shared.running
def command(
    source: str,
    text: str | None,
    sheet: str | None,
    encoding: str | None,
    label: str,
    save: Path,
    author: str | None,
    threads: int | None,
    scheduler: str | None,
    quiet: bool,
    **fitting: Any,
) -> None:
    """Learn the categories from labelled texts, and save the model."""
    from seedsort.commands.classify import Fitting, train
    from seedsort.commands.text_file import TextFile

    file = TextFile.open(source, text=text, author=author, label=label, sheet=sheet, encoding=encoding)
    summary = train(file, Fitting(**fitting), save, threads, scheduler).fit_summary
    notes = [f"Learnt {len(summary.classes)} categories from the column {file.described}."]
    if scores := summary.validation:
        first = f"micro-F1 {scores['micro_f1']:.1%}" if "micro_f1" in scores else f"accuracy {scores['accuracy']:.1%}"
        notes.append(f"Cross-validated: {first}, macro-F1 {scores['macro_f1']:.1%}.")
    print_notes([*notes, f"Wrote {save}."], quiet=quiet)
