"""The sentences at the top of a report: significant differences and trends, and the tests that could not run."""

from dataclasses import dataclass

from seedsort.errors import abridged
from seedsort.reporting.findings import Breakdown, Findings, Trend, percent
from seedsort.reporting.significance import effect_size

_NO_DIFFERENCE = "No difference between the groups is larger than chance could explain."
_NO_TESTED_DIFFERENCE = "The tests that could be run found no significant difference."
_MAX_LISTED_NAMES = 12


@dataclass(frozen=True)
class Highlights:
    significant: list[str]
    """One sentence for each column and category with a mark or a trend. Each column's largest effect comes first."""
    unconfirmed: list[str]
    """The same for differences that are significant only before the audit's correction."""
    untested: list[str]
    null_result: str | None
    """Set only if a test ran, and `significant` and `unconfirmed` are empty."""

    @property
    def sentences(self) -> list[str]:
        return [*self.significant, *self.unconfirmed, *filter(None, [self.null_result]), *self.untested]


def build_highlights(findings: Findings) -> Highlights:
    """Build the sentences that the page, the workbook, JSON and the terminal share."""
    corrected = [_describe_differences(column) for column in findings.breakdowns]
    significant = _rank_sentences(corrected)
    uncorrected = [
        {title: entry for title, entry in _describe_differences(column).items() if title not in confirmed}
        for column, confirmed in zip(findings.uncorrected_breakdowns, corrected, strict=False)
    ]
    unconfirmed = [
        f"Unconfirmed: before correction, {sentence} The audit does not rule out classification errors as the cause."
        for sentence in _rank_sentences(uncorrected)
    ]
    untested = [sentence for column in findings.breakdowns for sentence in _describe_untested(column)]
    null_result = None
    if not significant and not unconfirmed and any(column.is_tested for column in findings.breakdowns):
        null_result = _NO_TESTED_DIFFERENCE if untested else _NO_DIFFERENCE
    return Highlights(significant, unconfirmed, untested, null_result)


def _rank_sentences(columns: list[dict[str, tuple[float, str]]]) -> list[str]:
    ranked = [(rank, *entry) for column in columns for rank, entry in enumerate(sorted(column.values()))]
    return [sentence for *_, sentence in sorted(ranked)]


def _describe_differences(column: Breakdown) -> dict[str, tuple[float, str]]:
    """Map each category title to its negated effect size and its sentence."""
    entries = {one.title: (-effect_size(one.later, one.earlier), _describe_trend(one)) for one in column.trends}
    marked = [(group, share) for group in column.groups for share in group.cells if share.differs]
    for group, share in sorted(marked, key=lambda cell: (-cell[1].differs, -effect_size(cell[1].share, cell[1].rest))):
        where = f"in {group.name}" if group.start else f"where {column.by} is “{group.name}”"
        sentence = (
            f"“{share.title}” is {'more' if share.differs > 0 else 'less'} common {where}: "
            f"{percent(share.share)}, against {percent(share.rest)} in the rest."
        )
        entries.setdefault(share.title, (-effect_size(share.share, share.rest), sentence))
    return entries


def _describe_trend(trend: Trend) -> str:
    earlier, later = (" to ".join(dict.fromkeys(span)) for span in (trend.earlier_periods, trend.later_periods))
    return (
        f"“{trend.title}” {'rose' if trend.direction > 0 else 'fell'} over time: "
        f"from {percent(trend.earlier)} ({earlier}) to {percent(trend.later)} ({later})."
    )


def _describe_untested(column: Breakdown) -> list[str]:
    if len(column.groups) == 1:
        return [f"Not tested: “{column.by}” has only one group."]
    untested_groups = [f"“{group.name}”" for group in column.groups if not group.is_tested]
    excluded = [f"{group.name} ({group.caution})" for group in column.excluded_periods]
    reason = f"for too few {'audited ' * any(group.audited for group in column.groups)}rows"
    lists = {
        f"Not tested against the other groups of “{column.by}”, {reason}": untested_groups,
        f"Not tested between the groups of “{column.by}”, {reason}": _quote(column.untested_categories),
        f"Not tested for a trend by “{column.by}”, {reason}": _quote(column.untested_trends),
        f"Left out of the trend test by “{column.by}”": [] if column.no_trend_reason else excluded,
    }
    sentences = [f"{title}: {abridged(names, _MAX_LISTED_NAMES)}." for title, names in lists.items() if names]
    if column.no_trend_reason:
        sentences.append(f"Not tested for a trend: “{column.by}” {column.no_trend_reason}.")
    return sentences


def _quote(names: list[str]) -> list[str]:
    return [f"“{name}”" for name in names]
