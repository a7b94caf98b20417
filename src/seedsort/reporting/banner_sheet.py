"""The banner table as a sheet: the categories down the side, and every column's groups across."""

from functools import cache
from math import ceil
from typing import Any

from seedsort.io.workbook import write_text
from seedsort.reporting.findings import MARKS, Findings
from seedsort.reporting.highlights import build_highlights
from seedsort.reporting.sheets import COUNT, HEADING, TEXT, fit_height

_MOST_GROUPS = 16_382  # A sheet has no more columns; the sheet `Groups` has every group.
_NAME_WIDTH, _GROUP_WIDTH = 50, 14
_GROUPS_A_PAGE = 12
_TINTS = {1: {"bg_color": "#E3F0F5"}, -1: {"bg_color": "#FCF1E0"}, 0: {}}


def add_banner(book: Any, found: Findings) -> None:
    sheet = book.add_worksheet("Banner")
    groups = [found.overall, *found.groups[:_MOST_GROUPS]]
    heading, count = book.add_format(HEADING | {"align": "right", "valign": "top"}), book.add_format(COUNT)
    flag = book.add_format(TEXT | {"align": "right", "italic": True, "font_color": "#96500A"})
    sheet.set_column(0, 0, _NAME_WIDTH)
    sheet.set_column(1, len(groups), _GROUP_WIDTH)

    for line in (0, 1):
        sheet.write_row(line, 1, [None] * len(groups), heading)
        sheet.write_string(line, 0, "Category" * line, book.add_format(HEADING))
    fit_height(sheet, 0, ((group.by, _GROUP_WIDTH) for group in groups))
    fit_height(sheet, 1, ((group.name, _GROUP_WIDTH) for group in groups))
    for place, group in enumerate(groups, 1):
        opens_column = place > 1 and group.by != groups[place - 2].by
        write_text(sheet, 0, place, group.by if opens_column and group.by else "", heading)
        write_text(sheet, 1, place, group.name or "All", heading)

    bases: dict[str, list[float]] = {"Base": [group.rows for group in groups]}
    if found.weight:
        bases["Effective base"] = [group.effective_base for group in groups]
    if found.corrected:
        bases["Audited"] = [group.audited for group in groups]
    for line, (title, figures) in enumerate(bases.items(), 2):
        sheet.write_string(line, 0, title)
        sheet.write_row(line, 1, figures, count)
    line += 1
    flags = [", ".join(group.flags) for group in groups]
    sheet.write_row(line, 1, flags, flag)
    fit_height(sheet, line, ((text, _GROUP_WIDTH) for text in flags))
    sheet.freeze_panes(2, 1)

    @cache
    def figure_style(differs: int, net: bool) -> Any:
        # The mark is part of the format, so that the cell stays a number.
        shown = f'"{MARKS[differs]} "0.0%' if differs else "0.0%"
        return book.add_format({"num_format": shown, "bold": net, "valign": "top"} | _TINTS[differs])

    first, name = line + 1, TEXT | {"align": "left", "valign": "top"}
    for line, (index, depth) in enumerate(found.outline, first):
        whole = found.overall.cells[index]
        write_text(sheet, line, 0, whole.title, book.add_format(name | {"bold": whole.net, "indent": depth}))
        fit_height(sheet, line, [(whole.title, _NAME_WIDTH - 2 * depth)])
        for place, group in enumerate(groups, 1):
            share = group.cells[index]
            sheet.write_number(line, place, share.share, figure_style(share.differs, share.net))
    footnotes = [found.key_to_marks, *build_highlights(found).untested]
    if (omitted_count := len(found.groups) - _MOST_GROUPS) > 0:
        footnotes.append(f"This sheet shows {_MOST_GROUPS:,} groups, and {omitted_count:,} more are in “Groups”.")
    for row_index, footnote in enumerate(footnotes, line + 2):
        write_text(sheet, row_index, 0, footnote, book.add_format(name))
        fit_height(sheet, row_index, [(footnote, _NAME_WIDTH)])
    sheet.set_landscape()
    sheet.fit_to_pages(ceil(len(groups) / _GROUPS_A_PAGE), 0)
    sheet.repeat_rows(0, 1)
    sheet.repeat_columns(0)
