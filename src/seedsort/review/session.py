"""One review: edits that are saved at once, their undoing, and the latest fit. It knows nothing of the web."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from threading import Event, Lock, RLock
from typing import Any

from seedsort.classifier.classifier import ClassifierSettings
from seedsort.commands.sorting import Outputs, sort_file
from seedsort.commands.text_file import TextFile
from seedsort.errors import SeedsortError
from seedsort.model.base import PredictOptions
from seedsort.review.checks import check_change, check_form
from seedsort.review.command import classify_command
from seedsort.review.files import Content, Files
from seedsort.review.fits import Fitter
from seedsort.review.history import Change, History, Step
from seedsort.review.meaning import Meaning
from seedsort.review.progress import Progress
from seedsort.review.snapshot import Snapshot, predicted_cells
from seedsort.review.texts import read_texts, stamps
from seedsort.review.work import Work
from seedsort.runtime.engine import Threads


class Session:
    """Edits return at once, and may come while `refit` runs in another thread. Readers take `now`, which is frozen."""

    def __init__(
        self,
        source: str | Path,
        seeds: Path | None = None,
        corrections: Path | None = None,
        *,
        settings: ClassifierSettings | None = None,
        cache: Path | None = None,
        n_jobs: int | None = None,
        **columns: Any,
    ) -> None:
        """`columns` are the options of `TextFile.open`."""
        self._source, self._options = str(source), {**columns, "cache": cache}
        self.file = TextFile.open(source, corrections=None, **columns)
        self._stamps = stamps(self.file.table.paths)
        seeds = seeds or _seeds_beside(Path(source))
        settings = settings or ClassifierSettings()
        self.files = Files(seeds, corrections, settings, self.file.table.paths, columns.get("encoding"))
        work, texts = self.files.read(), read_texts(self.file)
        check_form(work)
        self.fitter = Fitter(texts, n_jobs, cache)
        fit = self.fitter.fit(work) if work.can_be_fitted else None
        self.now = Snapshot.first(texts, Meaning(self.fitter, settings), work, fit)

        self.histories: defaultdict[str, History] = defaultdict(History)
        self.progress = Progress()
        self.progress.note_fit(self.now, has_new_seeds=True)
        self.changed = Event()
        """Set whenever a refit is due."""
        self._unreadable: str | None = None
        self._fitted: tuple[Work, str | None] = work, None  # what the latest refit was given, and why it failed
        self._renamings: list[Mapping[str, str]] = []
        self._round_is_over = False
        self._editing, self._fitting = RLock(), Lock()

    @property
    def is_fitting(self) -> bool:
        return self._fitted[0] is not self.now.work

    @property
    def failure(self) -> str | None:
        """Why the files cannot be read, or their present content cannot be fitted."""
        return self._unreadable or (None if self.is_fitting else self._fitted[1])

    @property
    def command(self) -> str:
        return classify_command(self._source, self._options, self.files, self.now.work)

    def edit(self, tab: str, make: Callable[..., Change], *arguments: object) -> Change | None:
        """`make` is a function of `coding` or `organising`. None if there was nothing to change."""
        with self._editing:
            self._read()
            change = make(self.now, *arguments)
            if (step := self._save(self._checked(change))) is None:
                return None
            self.histories[tab].done.append(step)
            self.histories[tab].undone.clear()
            return step.change

    def undo(self, tab: str) -> Change:
        return self._reverse(self.histories[tab].done, self.histories[tab].undone, "undo")

    def redo(self, tab: str) -> Change:
        return self._reverse(self.histories[tab].undone, self.histories[tab].done, "redo")

    def end_round(self) -> None:
        """What the round moved stays on show until the next change."""
        self._round_is_over = True

    def reread(self) -> None:
        """Take up what was changed in an editor. If that cannot be read, `failure` says why."""
        with self._editing:
            try:
                self._read()
            except SeedsortError as error:
                self._unreadable = str(error)

    def refit(self) -> None:
        """Bring the fit up to date. If that fails, the last one stays and `failure` says why."""
        with self._fitting:
            with self._editing:
                work, renamed = self.now.work, len(self._renamings)
                if not self.is_fitting:
                    return
            try:
                fit = self.fitter.fit(work) if work.can_be_fitted else None
            except SeedsortError as error:
                self._fitted = work, str(error)
                return
            except Exception:
                self._fitted = work, "The refit failed, but your changes are saved. Start `seedsort review` again."
                raise
            with self._editing:
                before, cells = self.now, predicted_cells(self.now.texts, fit)
                for names in self._renamings[renamed:]:  # those made while it was fitting
                    cells = before.renamed(cells, names)
                now = replace(before, fit=fit, predicted=cells, revision=before.revision + 1)
                self.now = now if before.fit else now.with_new_round()
                same_seeds = fit and before.fit and fit.work.seeds == before.fit.work.seeds
                self.progress.note_fit(self.now, has_new_seeds=not same_seeds)
                self._fitted = work, None

    def export(self, path: Path) -> None:
        """Write what `command` would."""
        if stamps(self.file.table.paths) != self._stamps:
            raise SeedsortError(
                f"{self.file.table.name} has changed since this review began. Start `seedsort review` again."
            )
        with self._editing:
            self._read()
        self.refit()
        if failure := self._fitted[1]:
            raise SeedsortError(failure)
        if (fit := self.now.fit) is None:
            raise SeedsortError("There is nothing to sort by yet. Add at least two categories.")
        file, n_jobs = replace(self.file, corrections=fit.work.usable), self.fitter.n_jobs
        sort_file(file, fit.result.model, PredictOptions(n_jobs=n_jobs), 1, Outputs(path), Threads(n_jobs))

    def _read(self) -> None:
        work, self._unreadable = self.files.read(), None
        if work is not self.now.work:
            self._take_up(work, {})

    def _reverse(self, source: list[Step], target: list[Step], verb: str) -> Change:
        with self._editing:
            self._read()
            if not source:
                raise SeedsortError(f"There is nothing to {verb} in this tab. Earlier changes are in the files.")
            step = source[-1]
            try:
                change, work = self._checked(step.reversal(self.now.work))
            except SeedsortError as error:
                source.pop()  # or it would bar the way to every earlier step
                raise SeedsortError(
                    f"“{step.change.title}” stays as it is, for later work elsewhere depends on it. {error}"
                ) from None
            is_untouched = self.files.seeds_content() == step.contents[1] and change.seeds == step.old_seeds
            reversal = self._save((change, work), step.contents[:1] if is_untouched else None)
            source.pop()
            target.extend([reversal] if reversal else [])
            return change

    def _checked(self, change: Change) -> tuple[Change, Work]:
        """The change without what is so already, and its result."""
        old = self.now.work
        rows = {key: row for key, row in change.rows.items() if old.corrections.by_key.get(key) != row}
        change = replace(change, rows=rows, seeds=None if change.seeds == old.seeds else change.seeds)
        work = change.applied_to(old)
        if change.seeds is not None:
            check_change(self.now, work)
        return change, work

    def _save(self, checked: tuple[Change, Work], content: tuple[Content] | None = None) -> Step | None:
        (change, work), before = checked, self.now
        if change.seeds is None and not change.rows:
            return None
        old_content = self.files.seeds_content()
        self.files.write(work, change.renamed, content)
        self.progress.note_answers(before, [] if change.seeds else change.rows)
        self._take_up(work, change.renamed)
        old_rows = {key: before.work.corrections.by_key.get(key) for key in change.rows}
        return Step(change, before.work.seeds, old_rows, (old_content, self.files.seeds_content()))

    def _take_up(self, work: Work, renamed: Mapping[str, str]) -> None:
        now = self.now.with_new_round() if self._round_is_over else self.now
        self._round_is_over = False
        self._renamings += [renamed] if renamed else []
        self.progress.note_renaming(renamed)
        predicted, round_start = (now.renamed(cells, renamed) for cells in (now.predicted, now.round_start))
        self.now = replace(now, work=work, predicted=predicted, round_start=round_start, revision=now.revision + 1)
        self.changed.set()


def _seeds_beside(source: Path) -> Path:
    if str(source) == "-" or not source.is_file():
        raise SeedsortError("Say where the categories are to be kept, as in --seeds seeds.yaml.")
    return source.with_suffix(".seeds.yaml")
