"""Read a filled audit sheet, and match it to the file that it was drawn from."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches

import polars as pl

from seedsort.errors import SeedsortError, did_you_mean
from seedsort.io import as_text, find_column
from seedsort.io.columns import listed
from seedsort.io.frames import Rows, open_rows
from seedsort.model.label_sets import label_lists
from seedsort.reporting.sorted_file import UNREADABLE
from seedsort.seeds import name_key

_EDITED_SHARE = 0.05
_SLIP_SIMILARITY = 0.8
_COMPARED_CHARACTERS = 200
_START_AGAIN = "Give the file that it was drawn from, or draw a new sheet with `seedsort audit`."


@dataclass(frozen=True)
class AuditSheet:
    rows: pl.DataFrame
    """`row`, `quoted` and `label`, which is null where it was left blank."""
    text_heading: str


def read_audit_sheet(source: Rows, encoding: str | None = None) -> AuditSheet:
    table = open_rows(source, encoding=encoding, may_be_unicode=True)
    try:
        row, label = find_column(table.columns, "row"), find_column(table.columns, "label")
        text = next(name for name in table.columns if name not in (row, label))
    except SeedsortError, StopIteration:
        raise SeedsortError(
            "An audit sheet has the columns 'row', the text and 'label', but this one has "
            f"{listed(table.columns)}. Give a sheet that `seedsort audit` made."
        ) from None
    frame = table.read([row, text, label])
    cells = pl.DataFrame({"row": as_text(frame[row]), "quoted": as_text(frame[text])})
    cells = cells.with_columns(label=as_text(frame[label]))
    cells = cells.with_columns(pl.col("row", "label").str.strip_chars().replace("", None))
    cells = cells.with_columns(pl.when(label_lists(cells["label"]).is_not_null()).then("label"))  # "|" is blank too
    cells = cells.filter(pl.col("row").is_not_null() | pl.col("label").is_not_null())
    rows = cells.with_columns(row=pl.Series(map(_row_number, cells["row"]), dtype=pl.Int64))

    labelled = rows.drop_nulls("label")
    if labelled.is_empty():
        raise SeedsortError("The audit sheet has no labels yet. Fill in its 'label' column, and save it.")
    if not (twice := labelled.filter(pl.col("row").is_duplicated())).is_empty():
        raise SeedsortError(f"The audit sheet labels row {twice['row'][0]} twice. Delete one of the two.")
    return AuditSheet(rows, text)


def match_rows(sheet: AuditSheet, drawn: pl.DataFrame, notes: list[str]) -> pl.DataFrame:
    """The file's `drawn` rows that have a usable `label`, and some weight. The texts must be those on the sheet."""
    rows = sheet.rows.join(drawn.with_columns(found=True), on="row", how="left", maintain_order="left")
    same = [bool(found) and _same_text(a, b) for found, a, b in rows.select("found", "text", "quoted").rows()]
    different = rows.filter(~pl.Series(same))
    if different.height > _EDITED_SHARE * rows.height:
        raise SeedsortError(
            f"The audit sheet is from another file: {different.height:,} of its {rows.height:,} texts, "
            f"such as that of row {different['row'][0]}, are not in their rows here. {_START_AGAIN}"
        )
    if different.height:
        notes.append(
            f"Audit rows left out, as their text is not the file's: {different.height:,}, "
            f"such as row {different['row'][0]}."
        )
    if blank := rows["label"].null_count():
        notes.append(
            f"The audit has no label on {blank:,} of its {rows.height:,} rows. The correction holds "
            "if those were skipped by chance, and not because they were hard to label."
        )
    usable = rows.filter(pl.Series(same), ~UNREADABLE, pl.col("weight") > 0).drop_nulls("label")
    if usable.is_empty():
        raise SeedsortError(f"No labelled row of the audit sheet has its text in this file. {_START_AGAIN}")
    return usable.sort("row")


def check_labels(audited: pl.DataFrame, known: Collection[str], notes: list[str]) -> None:
    """Refuse a label that looks like a slip for a known category. Any other is a new category."""
    names = {name_key(name): name for name in known}
    new: dict[str, str] = {}
    for row, label in audited.select("row", "labels").explode("labels", empty_as_null=False).rows():
        key = name_key(label)
        if key in names or key in new:
            continue
        if near := get_close_matches(key, names, n=1, cutoff=_SLIP_SIMILARITY):
            raise SeedsortError(
                f"The audit sheet labels row {row} {label!r}, which is not a category. "
                f"Did you mean {names[near[0]]!r}? Correct it, or keep it with --new-category {label!r}."
            )
        new[key] = label
    notes.extend(
        f"The audit's label {label!r} was never predicted, and counts as a category of its own."
        + did_you_mean(label, known)
        for label in new.values()
    )


def _row_number(cell: str | None) -> int:
    if match := re.fullmatch(r"(\d{1,15}|\d{1,3}(?:[,. ]\d{3}){1,4})(?:[.,]0{1,2})?", cell or ""):
        return int(re.sub(r"\D", "", match[1]))
    raise SeedsortError(
        f"The audit sheet has {repr(cell) if cell else 'a blank'} in its 'row' column. "
        "Put back the number that `seedsort audit` wrote there, or delete that line."
    )


def _same_text(original: str | None, quoted: str | None) -> bool:
    """Equal, but for what a spreadsheet does to a text that it opens and saves."""
    original, quoted = original or "", re.sub(r"_x[0-9A-F]{4}_", "", quoted or "")
    if _kept(original, r"[\W_]") == _kept(quoted, r"[\W_]"):
        return True
    if original.lstrip("' \t\r\n").startswith(("=", "+", "-", "@")) and quoted.startswith(("#", "Err:")):
        return True  # Taken for a formula.
    if not original.isascii() and (plain := _kept(original, r"[^0-9A-Za-z]")):
        return plain == _kept(quoted, r"[^0-9A-Za-z]")  # Saved in another encoding.
    return False


def _kept(text: str, dropped: str) -> str:
    return re.sub(dropped, "", text).lstrip("0")[:_COMPARED_CHARACTERS].casefold()
