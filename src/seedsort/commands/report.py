"""Build the report of a sorted file."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import polars as pl

from seedsort.commands.sorting_model import GivenModel, ancestors_in, is_multi_label, opened
from seedsort.errors import SeedsortError, abridged
from seedsort.io import check_output
from seedsort.io.frames import Rows
from seedsort.model.base import TELLING_WORDS
from seedsort.reporting import Findings, Group, Report
from seedsort.reporting.accuracy import measure_accuracy
from seedsort.reporting.audit_sheet import check_labels, match_rows, read_audit_sheet
from seedsort.reporting.breakdowns import break_down
from seedsort.reporting.dates import DateOrder, Period, names_a_date
from seedsort.reporting.group_shares import Layout
from seedsort.reporting.groups import Grouping, find_groups
from seedsort.reporting.masking import mask_identifiers, mask_names
from seedsort.reporting.nets import Nets
from seedsort.reporting.numbers import DecimalMark
from seedsort.reporting.quotes import CategoryDetails, category_details, select_present_keywords, words_by_category
from seedsort.reporting.report import SUFFIXES
from seedsort.reporting.sentiment import sentiments
from seedsort.reporting.sorted_file import SortedFile, describe_given_rows
from seedsort.reporting.tally import Tally, take_tally
from seedsort.seeds import unify

_TELLING_WORDS = 10
_MOST_SHARES = 1_000_000  # A workbook holds little more.


def check_report_path(path: str | PathLike[str], inputs: Sequence[Path] = ()) -> None:
    """Refuse, before any long work, a path that `Report.save` would refuse."""
    check_output(Path(path), inputs=inputs, suffixes=SUFFIXES)


def build_report(
    source: Rows,
    *,
    text: str | None = None,
    by: str | Sequence[str] | None = None,
    weight: str | None = None,
    decimal_mark: DecimalMark | None = None,
    period: Period | None = None,
    date_order: DateOrder | None = None,
    audit: Rows | None = None,
    new_categories: Sequence[str] = (),
    model: GivenModel = None,
    single_label: bool = False,
    multi_label: bool = False,
    predicted: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    language: str | None = None,
    quotes: bool = True,
    mask: bool = True,
    random_state: int = 0,
) -> Report:
    """Each category's share, overall and `by` one column or several, corrected if there is a filled `audit` sheet.

    The file is read once, in batches. Shares count every row; telling words and quoted texts come from
    a random sample, and `quotes=False` leaves both out. `new_categories` are labels on the sheet that
    are meant, though they look like slips for predicted categories. Where rows have several categories
    (see `evaluate`), a share is that of the rows that mention the category.

    `mask` replaces e-mail addresses and phone, card and account numbers in quoted texts, keywords and group names.
    `decimal_mark`, "point" or "comma", says how to read an ambiguous number such as 1,250 in `weight` or `by`.
    """
    _check_options(by, period, date_order, decimal_mark)
    described = opened(model)
    filled = None if audit is None else read_audit_sheet(audit, encoding)
    file = SortedFile(
        source,
        sheet,
        predicted,
        text=text,
        likely_text=filled.text_heading if filled else None,
        encoding=encoding,
        multi_label=is_multi_label(described, single_label=single_label, multi_label=multi_label),
    )
    inputs = (*file.paths, *(Path(path) for path in (audit, model) if isinstance(path, str | PathLike)))
    columns = [file.column(name) for name in ([by] if isinstance(by, str) else by or [])]
    weight = None if weight is None else file.column(weight)
    if text is not None or quotes or filled:
        text = file.text_column(exclude=[*columns, *filter(None, [weight])])
    words = described.telling_words(TELLING_WORDS) if described else {}

    # Among several columns, --period does not say which one holds the dates.
    must_be_dates = bool(period) and len(set(columns)) == 1

    def read_tally() -> tuple[Nets, Tally]:
        nets = Nets(ancestors_in(described))
        return nets, take_tally(
            file,
            text=text,
            by={name: must_be_dates or names_a_date(name) for name in columns},
            weight=weight,
            nets=nets,
            decimal_mark=decimal_mark,
            drawn_rows=filled.rows["row"].to_list() if filled else [],
            random_state=random_state,
        )

    nets, tally = file.read_with(read_tally)
    _check_model_fits(tally.categories, list(words))
    categories = [*tally.categories, *words, *new_categories]
    notes = list(file.notes)
    audited = None
    if filled:
        audited = match_rows(filled, tally.drawn, notes)
        audited = audited.with_columns(labels=file.names_in(audited["label"]))
        check_labels(audited, categories, notes)
        categories += audited["labels"].explode(empty_as_null=False).to_list()
    if not categories:
        raise SeedsortError(
            f"No row has a category in {file.results.predicted!r}. Name another column with --predicted."
        )
    names = unify(categories)

    layout = Layout(names, nets.members(sorted(set(names.values()))), file.multi_label)
    if unclear := [repr(name) for name in layout.categories if nets.is_unclear(name)]:
        notes.append(f"The file does not show which net holds {abridged(unclear, 5)}. --model would settle it.")
    groupings = [
        find_groups(
            column.rows(),
            period,
            date_order,
            column.name or "",
            must_be_dates=must_be_dates,
            read_number=column.read_number,
        )
        for column in tally.columns
    ]
    _check_groups(groupings, layout, period)
    if mask:
        groupings = [_mask_group_names(grouping) for grouping in groupings]
    notes += _describe_assumed_order(tally, groupings)
    overall, breakdowns = break_down(tally, groupings, layout, audited)
    is_sample_audited = audited is not None and audited.height < tally.readable_rows
    findings = Findings(
        source=" · ".join(filter(None, [file.name, file.results.text])) or None,
        overall=overall,
        breakdowns=breakdowns,
        nets=layout.nets,
        sentiment=sentiments(tally.sentiment, names, tally.total("all", "weight"), notes),
        weight=weight,
        accuracy=None if audited is None else measure_accuracy(audited, names, tally.readable_rows - tally.known),
        details=_details(tally.sample, overall, names, words, language, mask=mask) if quotes else {},
        method=described.describe() if described else None,
        notes=notes,
        multi_label=file.multi_label,
        uncorrected_breakdowns=break_down(tally, groupings, layout, None)[1] if is_sample_audited else [],
        is_masked=mask,
    )
    notes += _notes_on_rows(tally, findings)
    return Report(findings, inputs)


def _check_options(by: object, period: str | None, date_order: str | None, decimal_mark: str | None) -> None:
    if decimal_mark not in (None, "point", "comma"):
        raise SeedsortError(f"decimal_mark must be 'point' or 'comma'; got {decimal_mark!r}.")
    if period not in (None, "week", "month"):
        raise SeedsortError(f"The period is 'week' or 'month', not {period!r}.")
    if date_order not in (None, "dmy", "mdy"):
        raise SeedsortError(f"The date order is 'dmy' or 'mdy', not {date_order!r}.")
    if not by and (period or date_order):
        raise SeedsortError("--period and --date-order apply to a column of dates. Name it with --by.")


def _check_model_fits(predicted: list[str], modelled: list[str]) -> None:
    name = unify(predicted + modelled)
    if predicted and modelled and {name[n] for n in predicted}.isdisjoint(name[n] for n in modelled):
        raise SeedsortError(
            f"The model has none of this file's categories, such as {predicted[0]!r}. "
            "Give the model that sorted the file, or leave --model out."
        )


def _check_groups(groupings: list[Grouping], layout: Layout, period: Period | None) -> None:
    if period and not any(grouping.period == period for grouping in groupings):
        raise SeedsortError(
            "--period needs a --by column of dates, such as 2025-03-31, 31/03/2025 or 31 March 2025. "
            "Choose another column, or leave --period out."
        )
    groups = sum(len(grouping.names) for grouping in groupings)
    if groups * len(layout.names) > _MOST_SHARES:
        raise SeedsortError(
            f"{groups:,} groups by {len(layout.categories):,} categories are too many to report. "
            "Give --by a column with fewer values."
        )


def _mask_group_names(grouping: Grouping) -> Grouping:
    """Periods and bands, which come first, keep their names."""
    offset = len(grouping.starts) + grouping.band_count
    return replace(grouping, names=grouping.names[:offset] + mask_names(grouping.names[offset:]))


def _describe_assumed_order(tally: Tally, groupings: list[Grouping]) -> list[str]:
    return [
        f"The periods in {column.name!r} have no year. They are assumed to run from "
        f"{grouping.names[0]} to {grouping.names[len(grouping.starts) - 1]}."
        for column, grouping in zip(tally.columns, groupings, strict=True)
        if not grouping.has_years
    ]


def _details(
    sample: pl.DataFrame,
    overall: Group,
    names: dict[str, str],
    model_words: dict[str, list[str]],
    language: str | None,
    *,
    mask: bool,
) -> dict[str, CategoryDetails]:
    sample = sample.with_columns(pl.col("category").replace(names))
    if mask:
        sample = sample.with_columns(mask_identifiers(sample["text"]))
    if model_words:
        keywords = {names[name]: words for name, words in model_words.items()}
        words = select_present_keywords(keywords, sample["text"], _TELLING_WORDS, language)
    else:
        words = words_by_category(sample, _TELLING_WORDS, language)
    categories = [share.category for share in overall.shares if share.category]
    quotes = 3 if len(categories) <= 20 else 1
    return {
        name: category_details(sample.filter(pl.col("category") == name), words.get(name, []), quotes)
        for name in categories
    }


def _notes_on_rows(tally: Tally, found: Findings) -> list[str]:
    notes, overall = [], found.overall
    if tally.weightless:
        notes.append(f"Rows left out, as their {found.weight!r} is blank or zero: {tally.weightless:,}.")
    if not (last := overall.shares[-1]).category and not found.multi_label:
        notes.append(
            f"Rows with no category, as their text gave too little to go on: {last.counted:,}. "
            "Shares are out of all rows, these included."
            + (
                " The correction leaves there those without any word, and those labelled (none)."
                if overall.audited
                else ""
            )
        )
    if tally.known:
        notes.append(f"{describe_given_rows(tally.known)} The shares include them.")
    if overall.audited and (unreached := sum(not group.audited for group in found.groups)):
        notes.append(
            f"Groups with no audited row: {unreached:,}. Their shares assume the same sorting errors "
            "as elsewhere, and their intervals rule nothing out."
        )
    return notes
