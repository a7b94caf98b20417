"""seedsort report"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from seedsort.cli import options as shared
from seedsort.cli.printing import print_notes, print_table
from seedsort.cli.terminal import plain

if TYPE_CHECKING:
    from seedsort.reporting import Findings


@click.command("report")
@shared.sorted_file
@click.option("-o", "--output", metavar="FILE", help="Write a page (.html), a workbook (.xlsx) or .json.")
@shared.as_json
@click.option("--by", multiple=True, metavar="COL", help="Compare this column's groups, numbers or dates. Repeatable.")
@click.option("--weight", metavar="COL", help="The column of survey weights.")
@click.option("--decimal-mark", type=click.Choice(["point", "comma"]), help="How to read a number such as 1,250.")
@click.option("--period", type=click.Choice(["week", "month"]), help="How to group dates. Default: by their span.")
@click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read a date such as 03/04/2025.")
@click.option("--audit", metavar="SHEET", help="A filled audit sheet, to correct the shares.")
@click.option(
    "--new-category",
    "new_categories",
    multiple=True,
    metavar="NAME",
    help="A label on the sheet that is meant, though it looks like a slip. Repeatable.",
)
@shared.label_form
@click.option("--quotes/--no-quotes", default=True, help="Show telling words and quoted texts, or not.")
@click.option("--mask/--no-mask", default=True, help="Mask e-mail addresses and phone, card and account numbers.")
@shared.language
@shared.text
@shared.predicted
@shared.sheet
@shared.encoding
@shared.random_state
@shared.quiet
def command(source: str, output: str | None, as_json: bool, quotes: bool, quiet: bool, **options: Any) -> None:
    """Show each category's share, as a table, a page or a workbook."""
    from seedsort.commands.report import build_report, check_report_path
    from seedsort.reporting.highlights import build_highlights

    if output is not None:
        check_report_path(output, [Path(path) for path in (source, options["audit"]) if path])
    holds_quotes = output is not None and not output.lower().endswith(".json")
    report = build_report(source, quotes=quotes and holds_quotes, **options)
    notes = [report.findings.basis, *report.findings.notes]
    if output is not None:
        report.save(output)
        notes += build_highlights(report.findings).untested
        notes.append(f"Wrote {output}.")
    if as_json:
        click.echo(report.to_json())
    elif output is None:
        _print_shares(report.findings)
    print_notes(notes, quiet=quiet)


def _print_shares(found: Findings) -> None:
    from seedsort.reporting.findings import MARKS, interval, percent
    from seedsort.reporting.highlights import build_highlights
    from seedsort.reporting.sentiment import TONES

    headings = ["corrected share", "95% interval"] if found.corrected else ["uncorrected share"]
    for group in [found.overall, *found.groups]:
        rows = []
        for place, depth in found.outline:
            share = group.cells[place]
            limits = [] if share.low is None or share.high is None else [interval(share.low, share.high)]
            figure = f"{MARKS[share.differs]} {percent(share.share)}"
            rows.append(["  " * depth + share.title, figure, *limits, f"{share.counted:,}"])
        title = "all texts" if group.name is None else f"{group.by}: {group.name}"
        base = [f"base {group.rows:,}", *[f"effective {group.effective_base:,.0f}"] * bool(found.weight), *group.flags]
        print_table([f"{title} ({', '.join(base)})", *headings, "sorted here"], rows)
    if found.sentiment:
        tones = ([one.category, f"{one.mentions:,}", *map(percent, one.tones)] for one in found.sentiment)
        print_table(["sentiment", "mentions", *TONES], tones)
    if found.groups:
        for sentence in [*build_highlights(found).sentences, found.key_to_marks]:
            click.echo(plain(sentence))
    if accuracy := found.accuracy:
        click.echo(f"{found.accuracy_title} {accuracy}")
        if found.multi_label and not accuracy.small_base:
            click.echo(f"Micro-F1 {percent(accuracy.scores.micro_f1)}, macro-F1 {percent(accuracy.scores.macro_f1)}")
