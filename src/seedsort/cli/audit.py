"""seedsort audit"""

from typing import Any

import click

from seedsort.cli import options as shared
from seedsort.cli.printing import print_notes


@click.command("audit")
@shared.sorted_file
@click.option("-o", "--output", required=True, metavar="SHEET", help="A new .xlsx or .csv file.")
@click.option("-n", type=int, default=300, show_default=True, metavar="N", help="How many rows to draw.")
@shared.text
@shared.label_form
@shared.predicted
@shared.sheet
@shared.encoding
@shared.random_state
@shared.quiet
def command(source: str, output: str, quiet: bool, **options: Any) -> None:
    """Draw a blind random sample for a person to label."""
    from seedsort.commands.audit import audit
    from seedsort.reporting.audit_workbook import HOW_TO_LABEL

    drawn = audit(source, output, **options)
    summary = [
        f"Wrote {drawn.sample.height:,} of {drawn.population:,} texts to {output}, without their categories.",
        f"That buys a 95% margin of about ±{drawn.margin:.1%} on a share of one half. It is less for "
        "smaller shares and good predictions, and more within groups.",
        f"Fill in 'label' from the top down, then run: seedsort report {source} --audit {output}",
    ]
    if drawn.multi_label:
        summary.append(HOW_TO_LABEL)
    print_notes(summary, quiet=quiet)
