"""Stream a file through a model to its outputs: the step that `classify`, `predict` and `topics` share."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from seedsort.commands.text_file import TextFile
from seedsort.errors import SeedsortError
from seedsort.io import check_output, check_table_output, table_writer
from seedsort.io.table import Part
from seedsort.io.writers import holds_extra_rows, loses_formats
from seedsort.model.base import Model, PredictOptions
from seedsort.model.label_sets import NONE, SEPARATOR
from seedsort.model.results import Predictor
from seedsort.reporting.columns import new_column_names
from seedsort.runtime.engine import Engine
from seedsort.runtime.progress import task
from seedsort.storage.models import save_model


@dataclass(frozen=True)
class Outputs:
    table: Path | None = None
    """None is standard output."""
    model: Path | None = None
    report: Path | None = None
    draft: Path | None = None

    def check(self, file: TextFile, inputs: Iterable[Path] = ()) -> None:
        """Refuse, before the long work, whatever could not be written or would overwrite an input."""
        taken = [*file.table.paths, *inputs]
        if len({path.resolve() for path in self.paths}) < len(self.paths):
            raise SeedsortError(f"Two outputs are the same file: {', '.join(map(str, self.paths))}. Give each its own.")
        check_table_output(self.table, file.table)
        for path in self.paths:
            check_output(path, inputs=taken, overwrite=path is not self.draft)
        if self.report is not None:
            from seedsort.commands.report import check_report_path

            check_report_path(self.report, file.table.paths)

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.table, self.model, self.report, self.draft) if path is not None]


@dataclass
class Summary:
    model: Model
    counts: Counter[str | None] = field(default_factory=Counter)
    """Texts of each category. None counts those that have none."""
    texts: int = 0
    by_column: dict[str, Counter[str | None]] = field(default_factory=dict)
    """The same counts for each of several columns."""
    min_confidence: float = 0
    extra_rows: int = 0
    """Subheaders and totals."""
    notes: list[str] = field(default_factory=list)
    typical: dict[str, list[str]] = field(default_factory=dict)
    written: list[Path] = field(default_factory=list)

    def count(self, cells: pl.Series) -> None:
        """`cells` are in the order of `TextFile.batch_of`."""
        self.texts += len(cells)
        rows = len(cells) // max(len(self.by_column), 1)
        parts = [(counts, cells.slice(place * rows, rows)) for place, counts in enumerate(self.by_column.values())]
        for counts, some in [(self.counts, cells), *parts]:
            for cell, count in some.replace(NONE, None).value_counts().rows():
                names = cell.split(SEPARATOR) if cell and self.model.is_multi_label else [cell]
                counts.update(dict.fromkeys(names, count))


def sort_file(
    file: TextFile, model: Model, options: PredictOptions, top: int, outputs: Outputs, engine: Engine
) -> Summary:
    if outputs.model is not None:
        save_model(outputs.model, model)  # first, so that a later failure does not lose the fit
    predictor = Predictor(model, options, top)
    starts = [f"{name}_" for name in file.separate_texts] or [""]
    names = new_column_names(file.table.columns, [start + name for start in starts for name in predictor.columns])
    by_column = {name: Counter[str | None]() for name in file.separate_texts}
    summary = Summary(model, by_column=by_column, min_confidence=options.min_confidence, written=outputs.paths)
    if list(names) != list(names.values()):
        summary.notes.append(f"The file has such a column already, so the new ones are {', '.join(names.values())}.")

    with ExitStack() as stack:
        # The report reads its own copy, for standard output cannot be read back.
        for_report = Path(stack.enter_context(TemporaryDirectory())) / "sorted.parquet" if outputs.report else None
        closed_pipe = None
        with ExitStack() as writers:
            write = writers.enter_context(table_writer(outputs.table, file.table))
            keep = writers.enter_context(table_writer(for_report)) if for_report else None
            advance = writers.enter_context(task("Sorting", file.table.estimated_rows))
            for rows, added, is_data in _sorted_parts(file, predictor, engine):
                try:
                    if not closed_pipe and (is_data or holds_extra_rows(outputs.table)):
                        write(rows.hstack(_side_by_side(added, starts).rename(names)))
                except BrokenPipeError as error:
                    if not keep:
                        raise
                    closed_pipe = error  # `head` has all that it wants, but the report needs the rest
                if is_data:
                    if keep:
                        keep(_for_report(file, rows, added))
                    summary.count(added["category"])
                else:
                    summary.extra_rows += len(rows)
                advance(len(rows))
        if for_report and outputs.report:
            from seedsort.commands.report import build_report

            build_report(for_report, text="text", by="question" if file.separate_texts else None, model=model).save(
                outputs.report
            )
    if closed_pipe:
        raise closed_pipe
    summary.notes += _notes_on_file(file, outputs.table, summary.extra_rows)
    if summary.counts.keys() == {None} and not (model.is_multi_label or options.min_confidence):
        summary.notes.append(
            "Check that the column holds texts. If it does, give more: "
            "a method that has only words knows just those that several texts share."
        )
    return summary


def _side_by_side(added: pl.DataFrame, starts: list[str]) -> pl.DataFrame:
    """The results for each column of texts, under names that start with its own."""
    rows = len(added) // len(starts)
    parts = [added.slice(place * rows, rows).select(pl.all().name.prefix(start)) for place, start in enumerate(starts)]
    return pl.DataFrame([column for part in parts for column in part])


def _for_report(file: TextFile, rows: pl.DataFrame, added: pl.DataFrame) -> pl.DataFrame:
    """A row for each text. Several columns become groups, so that the report compares them."""
    questions = pl.Series(file.separate_texts or [""]).repeat_by(len(rows)).explode(empty_as_null=False)
    results = added.select(pl.col("^(category|confidence|sentiment|parent)$"))
    return results.with_columns(text=file.batch_of(rows)["text"], question=questions)


def _notes_on_file(file: TextFile, output: Path | None, extra_rows: int) -> list[str]:
    notes = [f"Sorted the column{'s' * (len(file.texts) > 1)} {file.described}{' as one text' * file.join}."]
    if extra_rows:
        fate = "kept in the output" if holds_extra_rows(output) else "left out, as this format holds only records"
        notes.append(f"Rows of further headings or of totals, which were not sorted or counted: {extra_rows}, {fate}.")
    if loses_formats(file.table, output):
        notes.append(f"{output} has only the cells' values. Formats and other sheets carry over from one .xlsx file.")
    return notes


def _sorted_parts(
    file: TextFile, predictor: Predictor, engine: Engine
) -> Iterator[tuple[pl.DataFrame, pl.DataFrame, bool]]:
    """Each part of the table, its new columns, and whether it is data. They are blank beside subheaders and totals."""
    under_way: deque[Part] = deque()

    def batches() -> Iterator[pl.DataFrame]:
        has_data = False
        for rows, is_data in file.table.parts():
            under_way.append((rows, is_data))
            if is_data:
                has_data = True
                yield file.batch_of(rows)
        if not has_data:  # the output still gets its header
            under_way.append((rows := file.table.read(), True))
            yield file.batch_of(rows)

    def extra_parts(added: pl.DataFrame) -> Iterator[tuple[pl.DataFrame, pl.DataFrame, bool]]:
        while under_way and not under_way[0][1]:
            rows, _ = under_way.popleft()
            yield rows, added.clear(len(rows) * max(len(file.separate_texts), 1)), False

    for added in predictor.over(Predictor.table, batches(), engine):
        yield from extra_parts(added)
        yield under_way.popleft()[0], added, True
    yield from extra_parts(added)
