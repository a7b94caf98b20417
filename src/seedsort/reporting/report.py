"""A report, and the forms that it takes."""

import json
from dataclasses import asdict, dataclass
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

from seedsort.io import atomic_write, check_output
from seedsort.reporting.findings import Findings, Group, Share
from seedsort.reporting.highlights import build_highlights

SUFFIXES = (".html", ".htm", ".xlsx", ".json")


@dataclass(frozen=True, repr=False)
class Report:
    findings: Findings
    inputs: tuple[Path, ...] = ()
    """The files it was made from, which `save` will not replace."""

    def save(self, path: str | PathLike[str]) -> None:
        """Write a page, a workbook or JSON, by the extension of `path`."""
        path = Path(path)
        check_output(path, inputs=self.inputs, suffixes=SUFFIXES)
        with atomic_write(path) as draft:
            if path.suffix.lower() == ".xlsx":
                from seedsort.reporting.workbook import write_workbook  # Slow to import, as is the page.

                write_workbook(self.findings, draft)
            else:
                text = self.to_json() if path.suffix.lower() == ".json" else self.to_html()
                draft.write_text(text, encoding="utf-8")

    def to_html(self) -> str:
        from seedsort.reporting.page import render_page

        return render_page(self.findings)

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2)

    def to_dict(self) -> dict[str, Any]:
        """The figures, from 0 to 1, with no texts. The group None is the whole file."""
        found, accuracy = self.findings, self.findings.accuracy
        groups = [found.overall, *found.groups]
        highlights = build_highlights(found)
        return {
            "rows": found.overall.rows,
            "weight": found.weight,
            "corrected": found.corrected,
            "multi_label": found.multi_label,
            "audited": found.overall.audited,
            "accuracy": accuracy.rate if accuracy else None,
            "accuracy_low": accuracy.low if accuracy else None,
            "accuracy_high": accuracy.high if accuracy else None,
            "micro_f1": accuracy.scores.micro_f1 if accuracy else None,
            "macro_f1": accuracy.scores.macro_f1 if accuracy else None,
            "findings": highlights.significant,
            "unconfirmed": highlights.unconfirmed,
            "untested": highlights.untested,
            "shares": [_cell(group, share) for group in groups for share in group.shares],
            "nets": [_cell(group, share) for group in groups for share in group.nets],
            "net_categories": found.nets,
            "trends": [{"by": column.by} | asdict(trend) for column in found.breakdowns for trend in column.trends],
            "sentiment": [asdict(one) for one in found.sentiment],
            "notes": found.notes,
        }

    def __repr__(self) -> str:
        return f"<Report of {self.findings.overall.rows:,} rows in {len(self.findings.categories)} categories>"

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and the notebook's apart.
        return (
            '<iframe sandbox title="seedsort report" style="width:100%;height:44rem;border:0" '
            f'srcdoc="{escape(self.to_html())}"></iframe>'
        )


def _cell(group: Group, share: Share) -> dict[str, Any]:
    return {
        "category": share.category,
        "by": group.by,
        "group": group.name,
        "share": share.share,
        "low": share.low,
        "high": share.high,
        "counted": share.counted,
        "base": group.rows,
        "effective_base": group.effective_base,
        "differs": share.differs,
        "tested": group.is_tested,
        "flags": group.flags,
    }
