"""seedsort evaluate"""

import json
from typing import TYPE_CHECKING, Any

import click

from seedsort.cli import options as shared
from seedsort.cli.printing import print_notes, print_table

if TYPE_CHECKING:
    from seedsort.model.metrics import Scores
    from seedsort.reporting.comparison import Comparison

_CONFUSIONS = 10


@click.command("evaluate")
@shared.sorted_file
@click.argument("second", metavar="[SECOND]", required=False)
@click.option("--label", metavar="COL", help="The column of true labels. Two files can be compared without it.")
@shared.as_json
@shared.label_form
@shared.text
@shared.predicted
@shared.sheet
@shared.encoding
@shared.quiet
def command(source: str, second: str | None, as_json: bool, quiet: bool, **options: Any) -> None:
    """Score a sorted file against true labels, or say what changed between two."""
    from seedsort.commands.evaluate import Evaluation, evaluate

    result = evaluate(source, **options) if second is None else evaluate(source, second, **options)
    if as_json:
        click.echo(json.dumps(result.to_dict(), indent=2))
    elif isinstance(result, Evaluation):
        _print_scores(result.scores, multi_label=result.multi_label)
        if len(result.kept) > 1:
            print_table(
                ["min confidence", "rows kept", "exactly right" if result.multi_label else "accuracy"],
                ([f"{one.min_confidence:.3f}", f"{one.kept:.1%}", f"{one.accuracy:.1%}"] for one in result.kept),
            )
    else:
        _print_comparison(result)
    print_notes(result.notes, quiet=quiet)


def _print_scores(scores: Scores, *, multi_label: bool) -> None:
    def percents(*figures: float) -> list[str]:
        return [f"{figure:.1%}" for figure in figures]

    if multi_label:
        click.echo(f"Categories a row: {scores.predicted_per_row:.2f} predicted, {scores.labels_per_row:.2f} true")
    title = "Exactly right" if multi_label else "Accuracy"
    click.echo(f"{title} {scores.accuracy:.1%} ({scores.correct:,} of {scores.rows:,} rows)\n")
    print_table(
        ["average", "precision", "recall", "F1"],
        [
            ["macro", *percents(scores.macro_precision, scores.macro_recall, scores.macro_f1)],
            ["micro", *percents(scores.micro_precision, scores.micro_recall, scores.micro_f1)],
        ],
    )
    print_table(
        ["category", "rows", "precision", "recall", "F1"],
        ([c.category, f"{c.rows:,}", *percents(c.precision, c.recall, c.f1)] for c in scores.categories),
    )
    rows = [[c.label, c.predicted or "(no category)", f"{c.rows:,}"] for c in scores.confusions]
    _print_category_pairs(["true label", "mistaken for", "rows"], rows)


def _print_category_pairs(headings: list[str], rows: list[list[str]]) -> None:
    if rows:
        print_table(headings, rows[:_CONFUSIONS], names=2)
    if len(rows) > _CONFUSIONS:
        click.echo(f"and {len(rows) - _CONFUSIONS:,} more, which --json lists.\n")


def _print_comparison(found: Comparison) -> None:
    from seedsort.reporting.findings import category_title

    if found.paired:
        click.echo(f"The files hold the same texts. {found.changed:,} of {found.rows[0]:,} rows changed category.")
    else:
        click.echo(f"The files hold different texts: {found.rows[0]:,} and {found.rows[1]:,} rows.")
    if (change := found.accuracy) and found.scores:
        click.echo(
            f"{'Exactly right' if found.multi_label else 'Accuracy'} {change.before:.1%}, then {change.after:.1%}: "
            f"{'more than chance' if change.differs else 'within chance'} (p = {change.p_value:.2g})."
            + (f" {found.fixed:,} rows became right, and {found.broken:,} wrong." if found.paired else "")
        )
        click.echo(f"Macro-F1 {found.scores[0].macro_f1:.1%}, then {found.scores[1].macro_f1:.1%}.")
    click.echo()
    verdicts = {1: "rose", -1: "fell", 0: "no"}
    print_table(
        ["category", "first share", "second share", "more than chance"],
        (
            [category_title(name), f"{one.before:.1%}", f"{one.after:.1%}", verdicts[one.differs]]
            for name, one in found.shares.items()
        ),
    )
    rows = [[category_title(move.before), category_title(move.after), f"{move.rows:,}"] for move in found.moves]
    _print_category_pairs(["was", "is now", "rows"], rows)
