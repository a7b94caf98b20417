"""The plain data that every form of a report shows."""

from dataclasses import KW_ONLY, dataclass, field
from datetime import date
from functools import cached_property

from seedsort.model.metrics import Scores
from seedsort.reporting.quotes import CategoryDetails
from seedsort.reporting.sentiment import Sentiment
from seedsort.reporting.significance import SMALL_BASE


@dataclass(frozen=True)
class Share:
    category: str
    """Empty for the rows that have no category."""
    counted: int
    """The rows that were sorted here, before any weighting or correction."""
    share: float
    low: float | None = None
    high: float | None = None
    _: KW_ONLY
    uncorrected: float
    rest: float
    """The share among the rows outside the group."""
    differs: int
    """1 or -1 if the share is significantly above or below `rest`, else 0."""
    net: bool

    @property
    def title(self) -> str:
        return category_title(self.category, net=self.net)


@dataclass(frozen=True)
class Group:
    name: str | None
    """None for the whole file, as is `by`."""
    by: str | None
    rows: int
    effective_base: float
    audited: int
    shares: list[Share]
    """In the same order for every group: the whole file's largest first. So are the nets."""
    nets: list[Share]
    start: date | None = None
    caution: str | None = None
    """Why this period may mislead."""
    is_tested: bool = False
    """Whether any of its shares was tested against the other groups."""
    is_in_trend: bool = False

    @cached_property
    def cells(self) -> list[Share]:
        return self.shares + self.nets

    @property
    def small_base(self) -> bool:
        return round(self.effective_base) < SMALL_BASE

    @property
    def flags(self) -> list[str]:
        return [flag for flag in ("small base" if self.small_base else None, self.caution) if flag]


@dataclass(frozen=True)
class Trend:
    """A significant rise (1) or fall (-1), with the shares in the earlier and the later half of the rows."""

    category: str
    net: bool
    direction: int
    earlier: float
    later: float
    earlier_periods: tuple[str, str]
    later_periods: tuple[str, str]

    @property
    def title(self) -> str:
        return category_title(self.category, net=self.net)


@dataclass(frozen=True)
class Breakdown:
    """The groups of one column."""

    by: str
    groups: list[Group]
    period: str | None
    trends: list[Trend]
    _: KW_ONLY
    is_tested: bool
    """Whether any test ran."""
    untested_categories: list[str]
    """The titles of those with too few rows for a test in any group."""
    untested_trends: list[str]
    """The titles of those with too few rows for a trend test."""
    no_trend_reason: str | None
    """Why a column of times had no trend test, as a predicate whose subject is the column."""

    @property
    def steady_periods(self) -> list[Group]:
        return [group for group in self.groups if group.is_in_trend]

    @property
    def excluded_periods(self) -> list[Group]:
        return [group for group in self.groups if group.start and not group.is_in_trend]


@dataclass(frozen=True)
class Accuracy:
    scores: Scores
    """Of the audited rows whose category was predicted, unweighted."""
    rate: float
    """The weighted share of rows that are exactly right."""
    low: float
    high: float

    @property
    def small_base(self) -> bool:
        return self.scores.rows < SMALL_BASE and self.low < self.high

    def __str__(self) -> str:
        limits = f"95% interval {interval(self.low, self.high)}"
        if self.small_base:
            return f"not known from only {self.scores.rows} audited rows ({limits})"
        return f"{percent(self.rate)} ({limits})"


@dataclass(frozen=True)
class Findings:
    source: str | None
    overall: Group
    breakdowns: list[Breakdown] = field(default_factory=list)
    nets: dict[str, list[str]] = field(default_factory=dict)
    """The categories under each net."""
    sentiment: list[Sentiment] = field(default_factory=list)
    weight: str | None = None
    accuracy: Accuracy | None = None
    details: dict[str, CategoryDetails] = field(default_factory=dict)
    method: str | None = None
    notes: list[str] = field(default_factory=list)
    multi_label: bool = False
    uncorrected_breakdowns: list[Breakdown] = field(default_factory=list)
    """`breakdowns` without the audit's correction. Empty unless a sample was audited."""
    is_masked: bool = True

    @property
    def groups(self) -> list[Group]:
        return [group for column in self.breakdowns for group in column.groups]

    @property
    def corrected(self) -> bool:
        return self.overall.audited > 0

    @property
    def has_small_audit(self) -> bool:
        is_exact = all(share.low == share.high for share in self.overall.shares)
        return self.corrected and self.overall.audited < SMALL_BASE and not is_exact

    @property
    def categories(self) -> list[Share]:
        return [share for share in self.overall.shares if share.category]

    @cached_property
    def outline(self) -> list[tuple[int, int]]:
        """A table's lines, with each net above its categories: the place in a group's `cells`, and the depth."""
        cells = self.overall.cells
        nets = sorted((k for k, cell in enumerate(cells) if cell.net), key=lambda k: -len(self.nets[cells[k].category]))
        under = {k: set(self.nets[cells[k].category]) for k in nets}
        paths = {k: [n for n in nets[: nets.index(k) + 1] if under[k] <= under[n]] for k in nets}
        for k, cell in enumerate(self.overall.shares):
            paths[k] = [*(n for n in nets if cell.category in under[n]), k]
        order = sorted(paths, key=lambda k: [(not cells[n].category, -round(cells[n].share, 12), n) for n in paths[k]])
        return [(k, len(paths[k]) - 1) for k in order]

    @property
    def basis(self) -> str:
        """What kind of figures these are. Every form of the report says so."""
        mentions = "A share counts the rows that mention a category, so the shares need not add up to 100%. "
        weighted = (
            f" Rows are weighted by “{self.weight}”, for an effective base of {self.overall.effective_base:,.0f}."
        )
        return (mentions if self.multi_label else "") + self._correction + (weighted if self.weight else "")

    @property
    def key_to_marks(self) -> str:
        return (
            "▲ and ▼ mark a share that is significantly above or below that of the column’s other groups together. "
            "If no groups truly differ, at most one report in twenty has any mark or trend. "
            f"A group with {'an effective' if self.weight else 'a'} base under {SMALL_BASE} is flagged, "
            "and gets an exact test."
        )

    @property
    def quote_warning(self) -> str:
        masking = ", with e-mail addresses and long numbers masked but not names" if self.is_masked else ""
        return f"This report quotes texts from the file{masking}: read them before you pass it on."

    @property
    def accuracy_title(self) -> str:
        return "Exactly right" if self.multi_label else "Accuracy"

    @property
    def _correction(self) -> str:
        if self.corrected:
            return (
                f"The shares are corrected for sorting errors by an audit of {self.overall.audited:,} "
                "random rows, and carry 95% intervals."
            ) + (" That is too few rows to rely on: label more of them." if self.has_small_audit else "")
        return (
            "The shares are uncorrected counts of automatic labels. Sorting errors can put them far "
            "from the truth, so they carry no interval. An audit of a random sample would correct them."
        )


MARKS = {1: "▲", -1: "▼", 0: ""}


def category_title(category: str | None, *, net: bool = False) -> str:
    return f"{category} (net)" if net and category and not category.endswith("(net)") else category or "(no category)"


def percent(value: float) -> str:
    return "<0.1%" if 0 < value < 0.0005 else f"{value:.1%}"


def interval(low: float, high: float) -> str:
    return f"{100 * low:.1f}–{high:.1%}"
