"""The report as one HTML page that needs no other file."""

from itertools import groupby
from math import ceil

from jinja2 import Environment, PackageLoader, StrictUndefined

from seedsort.reporting import charts
from seedsort.reporting.findings import Breakdown, Findings, Group, category_title, interval, percent
from seedsort.reporting.highlights import build_highlights

# The page stays readable; the workbook has every figure.
_COMPARED_GROUPS = 24
_COMPARED_LINES = 60
_CHARTED_CATEGORIES = 12
_MAX_FINDINGS = 6
_GROUPS_ACROSS = 16  # on a sheet of paper turned sideways


def render_page(found: Findings) -> str:
    environment = Environment(
        loader=PackageLoader("seedsort.reporting"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(percent=percent, number="{:,.0f}".format, category=category_title)
    environment.globals.update(interval=interval, max_charts=_CHARTED_CATEGORIES, max_findings=_MAX_FINDINGS)

    compared = [_shown_groups(column) for column in found.breakdowns]
    groups = [group for some in compared for group in some]
    return environment.get_template("page.html").render(
        found=found,
        highlights=build_highlights(found),
        axis=charts.Axis.reaching(max(share.high or share.share, share.uncorrected) for share in found.overall.cells),
        over_time=[(one, lines) for one in found.breakdowns if (lines := charts.line_charts(one))],
        compared=list(zip(found.breakdowns, compared, strict=True)),
        compared_lines=[
            (place, depth)
            for line, (place, depth) in enumerate(found.outline)
            if line < _COMPARED_LINES or any(group.cells[place].differs for group in groups)
        ],
        tables=[
            (table, [(by, len(list(some))) for by, some in groupby(g.by for g in table)]) for table in _tables(compared)
        ],
        mention_axis=charts.Axis.reaching(one.share for one in found.sentiment),
    )


def _shown_groups(column: Breakdown) -> list[Group]:
    """The latest periods, or else the groups that have a mark and the largest."""
    if column.period:
        return column.groups[-_COMPARED_GROUPS:]
    ranked = sorted(column.groups, key=lambda group: (not any(share.differs for share in group.cells), -group.rows))
    kept = {group.name for group in ranked[:_COMPARED_GROUPS]}
    return [group for group in column.groups if group.name in kept]


def _tables(columns: list[list[Group]]) -> list[list[Group]]:
    """The banner, in parts that fit a page. A column's groups stay together if they can."""
    tables: list[list[Group]] = []
    for groups in columns:
        across = ceil(len(groups) / ceil(len(groups) / _GROUPS_ACROSS))
        for start in range(0, len(groups), across):
            part = groups[start : start + across]
            if tables and len(tables[-1]) + len(part) <= _GROUPS_ACROSS:
                tables[-1] += part
            else:
                tables.append(part)
    return tables
