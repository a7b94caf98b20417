"""The report's tables as a workbook."""

from pathlib import Path
from typing import Any

from seedsort.reporting.banner_sheet import add_banner
from seedsort.reporting.findings import Accuracy, Findings, Share, category_title
from seedsort.reporting.highlights import build_highlights
from seedsort.reporting.sentiment import TONES
from seedsort.reporting.sheets import COUNT, PERCENT, TEXT, Cell, Column, add_table, new_workbook

_CATEGORY = Column("Category", 44, TEXT)
_CHARTED_CATEGORIES = 20
_TONE_COLOURS = ("#C2571A", "#C5CBD3", "#1F6F8B")


def write_workbook(found: Findings, path: Path) -> None:
    with new_workbook(path) as book:
        _add_shares(book, found)
        if found.nets:
            _add_nets(book, found)
        if found.groups:
            add_banner(book, found)
            _add_groups(book, found)
        if any(column.trends for column in found.breakdowns):
            _add_trends(book, found)
        if found.sentiment:
            _add_sentiment(book, found)
        if found.accuracy:
            _add_accuracy(book, found.accuracy)
        if found.details:
            _add_details(book, found)
        _add_about(book, found)


def _figure_columns(found: Findings) -> list[Column]:
    shares = ["Corrected share", "95% low", "95% high"] if found.corrected else ["Uncorrected share"]
    return [*(Column(heading, 20, PERCENT) for heading in shares), Column("Texts sorted here", 20, COUNT)]


def _figures(share: Share) -> list[Cell]:
    return [figure for figure in (share.share, share.low, share.high, share.counted) if figure is not None]


def _add_shares(book: Any, found: Findings) -> None:
    shares = found.overall.shares
    rows = ([share.title, *_figures(share)] for share in shares)
    sheet = add_table(book, "Shares", [_CATEGORY, *_figure_columns(found)], rows)
    bars = {"type": "data_bar", "bar_color": "#7FB8CC", "bar_solid": True, "min_type": "num", "min_value": 0}
    sheet.conditional_format(1, 1, len(shares), 1, bars)


def _add_nets(book: Any, found: Findings) -> None:
    rows = ([net.category, *_figures(net), ", ".join(found.nets[net.category])] for net in found.overall.nets)
    add_table(book, "Nets", [Column("Net", 32, TEXT), *_figure_columns(found), Column("Categories", 70, TEXT)], rows)


def _add_groups(book: Any, found: Findings) -> None:
    heading = found.breakdowns[0].by if len(found.breakdowns) == 1 else "Group"
    columns = [Column(heading, 22, TEXT), _CATEGORY, *_figure_columns(found)]
    columns += [Column(heading, 18, COUNT) for heading in ("Texts in group", "Audited in group", "Effective base")]
    columns += [Column("Differs", 12, COUNT), Column("Flags", 22, TEXT), Column("By", 22, TEXT)]
    columns.append(Column("Tested", 10, TEXT))
    rows = (
        [
            *(group.name, share.title, *_figures(share)),
            *(group.rows, group.audited, group.effective_base, share.differs, ", ".join(group.flags) or None, group.by),
            "yes" if group.is_tested else "no",
        ]
        for group in found.groups
        for share in group.cells
    )
    add_table(book, "Groups", columns, rows)


def _add_trends(book: Any, found: Findings) -> None:
    columns = [Column("By", 22, TEXT), _CATEGORY, Column("Trend", 10, TEXT)]
    for half in ("Earlier", "Later"):
        columns += [Column(f"{half} share", 16, PERCENT), Column("From", 14, TEXT), Column("To", 14, TEXT)]
    rows = (
        (
            *(column.by, trend.title, "rose" if trend.direction > 0 else "fell"),
            *(trend.earlier, *trend.earlier_periods, trend.later, *trend.later_periods),
        )
        for column in found.breakdowns
        for trend in column.trends
    )
    add_table(book, "Trends", columns, rows)


def _add_sentiment(book: Any, found: Findings) -> None:
    headings = ["Share of texts", *(tone.title() for tone in TONES), *(f"{t.title()}, of all texts" for t in TONES)]
    columns = [_CATEGORY, Column("Mentions", 13, COUNT), *(Column(heading, 14, PERCENT) for heading in headings)]
    rows: list[list[Cell]] = [
        [one.category, one.mentions, one.share, *one.tones, *(one.share * tone for tone in one.tones)]
        for one in found.sentiment
    ]
    sheet = add_table(book, "Sentiment", columns, rows)
    last = min(len(found.sentiment), _CHARTED_CATEGORIES)
    chart = book.add_chart({"type": "bar", "subtype": "stacked"})
    for place, (tone, colour) in enumerate(zip(TONES, _TONE_COLOURS, strict=True), len(columns) - len(TONES)):
        cells = {"categories": [sheet.name, 1, 0, last, 0], "values": [sheet.name, 1, place, last, place]}
        chart.add_series(cells | {"name": tone, "fill": {"color": colour}, "gap": 40})
    omitted = f" (and {len(found.sentiment) - last:,} more categories in the table)" * (len(found.sentiment) > last)
    chart.set_title({"name": f"Mentions by sentiment, as a share of all texts{omitted}", "name_font": {"size": 12}})
    chart.set_y_axis({"reverse": True})
    chart.set_x_axis({"num_format": "0%"})
    chart.set_size({"width": 900, "height": 140 + 30 * last})
    sheet.insert_chart(len(found.sentiment) + 2, 0, chart)


def _add_accuracy(book: Any, accuracy: Accuracy) -> None:
    rates = [Column(heading, 13, PERCENT) for heading in ("Precision", "Recall", "F1")]
    add_table(
        book,
        "Accuracy",
        [_CATEGORY, Column("Audited", 13, COUNT), *rates],
        ([row.category, row.rows, row.precision, row.recall, row.f1] for row in accuracy.scores.categories),
    )
    add_table(
        book,
        "Mistakes",
        [Column("Belongs in", 32, TEXT), Column("Was sorted into", 32, TEXT), Column("Texts", 13, COUNT)],
        ([row.label, category_title(row.predicted), row.rows] for row in accuracy.scores.confusions),
    )


def _add_details(book: Any, found: Findings) -> None:
    words = ([name, ", ".join(detail.words)] for name, detail in found.details.items())
    add_table(book, "Words", [_CATEGORY, Column("Telling words", 90, TEXT)], words)
    quotes = (
        [name, kind, quote.text, quote.confidence]
        for name, detail in found.details.items()
        for kind, texts in [("typical", detail.typical), ("doubtful", detail.doubtful)]
        for quote in texts
    )
    columns = [
        _CATEGORY,
        Column("Kind", 12, TEXT),
        Column("Text", 90, TEXT),
        Column("Confidence", 15, PERCENT),
    ]
    add_table(book, "Texts", columns, quotes)


def _add_about(book: Any, found: Findings) -> None:
    rows = [("File", found.source), ("Rows", f"{found.overall.rows:,}"), ("Shares", found.basis)]
    if found.accuracy:
        rows.append((found.accuracy_title, str(found.accuracy)))
    if found.groups:
        rows += [("Finding", sentence) for sentence in build_highlights(found).sentences]
        rows.append(("Marks", found.key_to_marks))
    if found.details:
        rows.append(("Quotes", found.quote_warning))
    rows += [("Method", found.method), *(("Note", note) for note in found.notes)]
    columns = [Column("Item", 14, TEXT), Column("Detail", 110, TEXT)]
    add_table(book, "About", columns, (row for row in rows if row[1]))
