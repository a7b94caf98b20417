"""An audit sheet as a workbook, with the categories in a drop-down."""

from pathlib import Path

import polars as pl

from seedsort.model.label_sets import NONE, SEPARATOR
from seedsort.reporting.sheets import TEXT, Column, add_table, new_workbook

HOW_TO_LABEL = f"Give every category that the text mentions, joined by {SEPARATOR}, or {NONE} if it mentions none."
_KEPT_AS_TYPED = TEXT | {"num_format": "@"}


def write_audit_workbook(sample: pl.DataFrame, categories: list[str], path: Path, *, multi_label: bool) -> None:
    """`sample` has three columns: the row's number, its text and the label to fill in."""
    row, text, label = sample.columns
    columns = [
        Column(row, 9, {"num_format": "0"}),
        Column(text, 90, _KEPT_AS_TYPED),
        Column(label, 32, _KEPT_AS_TYPED),
    ]
    with new_workbook(path) as book:
        sheet = add_table(book, "audit", columns, sample.iter_rows())
        categories = [*categories, NONE] if multi_label else categories
        if not categories:
            return
        # A list written into the drop-down itself could hold no comma, and only 255 characters.
        add_table(book, "categories", [Column("category", 32, TEXT)], ([name] for name in categories)).hide()
        drop_down: dict[str, object] = {
            "validate": "list",
            "source": f"=categories!$A$2:$A${len(categories) + 1}",
            "error_type": "warning",
            "error_title": "A new category",
            "error_message": "No text was sorted into this category. Keep it if it is the true one.",
        }
        if multi_label:  # joined names are not in the list, and must not each bring up a warning
            drop_down |= {"show_error": False, "input_message": HOW_TO_LABEL}
        sheet.data_validation(1, 2, sample.height, 2, drop_down)
