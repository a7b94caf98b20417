"""Draw a blind random sample of a sorted file, for a person to label."""

from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path

import polars as pl

from seedsort.commands.sorting_model import GivenModel, is_multi_label, opened
from seedsort.errors import SeedsortError
from seedsort.io import atomic_write, check_output, table_writer
from seedsort.io.formulas import STARTS_LIKE_FORMULA
from seedsort.io.frames import Rows
from seedsort.io.sampling import FairSample
from seedsort.io.source import CsvStyle
from seedsort.reporting.audit_workbook import write_audit_workbook
from seedsort.reporting.intervals import audit_margin
from seedsort.reporting.sorted_file import UNREADABLE, SortedFile
from seedsort.seeds import unify

_MOST_ROWS = 1_000_000  # A workbook holds little more.


@dataclass(frozen=True)
class Audit:
    sample: pl.DataFrame
    """`row` (1 is the first under the heading), the text and an empty `label`, in random order."""
    population: int
    categories: list[str]
    multi_label: bool = False

    @property
    def margin(self) -> float:
        """The 95% margin on a share of one half from the sample alone. Most shares get a smaller one."""
        return audit_margin(self.sample.height, self.population)


def audit(
    source: Rows,
    output: str | PathLike[str] | None = None,
    *,
    n: int = 300,
    text: str | None = None,
    predicted: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    model: GivenModel = None,
    single_label: bool = False,
    multi_label: bool = False,
    random_state: int = 0,
) -> Audit:
    """Draw `n` rows, and write them to `output` (.xlsx, .csv or .tsv), which must not exist.

    `model`, `single_label` and `multi_label` are as in `evaluate`.
    """
    if not 1 <= n <= _MOST_ROWS:
        raise SeedsortError(f"An audit takes 1 to {_MOST_ROWS:,} rows, not {n:,}. Try -n 300.")
    described = opened(model)
    file = SortedFile(
        source,
        sheet,
        predicted,
        text=text,
        encoding=encoding,
        multi_label=is_multi_label(described, single_label=single_label, multi_label=multi_label),
    )
    if output is not None:
        check_output(Path(output), inputs=file.paths, overwrite=False, suffixes=(".xlsx", ".csv", ".tsv"))
    modelled = list(described.telling_words(0)) if described else []
    drawn = file.read_with(partial(_draw, file, file.text_column(), modelled, n, random_state))
    if output is not None:
        _write(drawn, Path(output), file.csv_style)
    return drawn


def _draw(file: SortedFile, text: str, modelled: list[str], n: int, random_state: int) -> Audit:
    sample, population = FairSample(lambda rows: rows.head(n), random_state), 0
    for batch in file.batches(text=text):
        readable = batch.filter(~UNREADABLE)
        sample.add(readable.select("row", "text"))
        population += readable.height
    if not population:
        raise SeedsortError(f"The column {text!r} holds no text to label. Name another with --text.")
    heading = "text" if text.strip().casefold() in ("row", "label") else text
    rows = sample.rows().rename({"text": heading}).with_columns(label=pl.lit(None, pl.String))
    categories = sorted(set(unify([*file.categories, *modelled]).values()), key=str.casefold)
    return Audit(rows, population, categories, file.multi_label)


def _write(drawn: Audit, path: Path, style: CsvStyle) -> None:
    if path.suffix.lower() == ".xlsx":
        with atomic_write(path, private=True) as draft:
            write_audit_workbook(drawn.sample, drawn.categories, draft, multi_label=drawn.multi_label)
    else:
        with table_writer(path, style=style, guard=STARTS_LIKE_FORMULA, private=True) as write:
            write(drawn.sample)
