"""The two files that a review edits. Each edit starts from what is on disk, so an editor can be open too."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from seedsort.classifier.classifier import ClassifierSettings
from seedsort.commands.corrections import Corrections
from seedsort.errors import SeedsortError
from seedsort.io import atomic_write, check_output
from seedsort.io.output import writing
from seedsort.io.source import Source
from seedsort.review.work import Work
from seedsort.seeds import Seeds, as_seeds, format_seeds, read_seeds_text
from seedsort.seeds.codeframe import is_codeframe
from seedsort.seeds.editing import rewritten, write_seeds_text

Content = bytes | None
"""Of a file. None if it does not exist."""


class Files:
    def __init__(
        self,
        given: Path,
        corrections: Path | None,
        settings: ClassifierSettings,
        inputs: list[Path],
        encoding: str | None,
    ) -> None:
        """`given` is a seeds file, which need not exist yet, or a codeframe."""
        self.given, self.corrections = given, corrections or given.with_suffix(".corrections.csv")
        self.edited = given.with_suffix(".seeds.yaml") if given.exists() and is_codeframe(given, encoding) else given
        """Where edits go. A codeframe is never written to: its first edit makes a seeds file beside it."""
        if self.seeds != given:
            raise SeedsortError(
                f"An earlier review of {given} saved its edits in {self.edited}. "
                f"Go on with --seeds {self.edited} --corrections {self.corrections}, or delete that file."
            )
        check_output(self.edited, inputs=inputs, suffixes=None if given.exists() else [".yaml", ".yml"])
        check_output(self.corrections, inputs=[*inputs, given], suffixes=[".csv"])
        self._encoding = encoding
        self._work = Work(Seeds(()), Corrections(), settings)
        self._read: dict[str, Content] = {"seeds": None, "corrections": None}

    @property
    def seeds(self) -> Path:
        return self.edited if self.edited.exists() else self.given

    def seeds_content(self) -> Content:
        return _content(self.edited)

    def read(self) -> Work:
        """The same object for as long as the files stay the same."""
        seeds, corrections = _content(self.seeds), _content(self.corrections)
        if seeds != self._read["seeds"]:
            found = Seeds(()) if seeds is None else as_seeds(self.seeds, at_least=0, encoding=self._encoding)
            self._work, self._read["seeds"] = replace(self._work, seeds=found), seeds
        if corrections != self._read["corrections"]:
            listed = Corrections() if corrections is None else Corrections.read(self.corrections, self._encoding)
            self._work, self._read["corrections"] = replace(self._work, corrections=listed), corrections
        return self._work

    def write(self, work: Work, renamed: Mapping[str, str], earlier: tuple[Content] | None = None) -> None:
        """Both files change, or neither. `earlier` is a content of the seeds file that says what `work` does."""
        before = self.seeds_content()
        if earlier is not None:
            self._restore_seeds(*earlier)
        elif work.seeds != self._work.seeds:
            text = format_seeds(self._work.seeds) if before is None else read_seeds_text(self.edited, self._encoding)
            write_seeds_text(self.edited, rewritten(text, work.seeds, renamed), self._encoding)
        try:
            if work.corrections is not self._work.corrections:
                work.corrections.write(self.corrections)
        except BaseException:
            self._restore_seeds(before)
            raise
        self._work, self._read = work, {"seeds": _content(self.seeds), "corrections": _content(self.corrections)}

    def _restore_seeds(self, content: Content) -> None:
        if content is None:
            with writing(self.edited):
                self.edited.unlink(missing_ok=True)
        elif content != self.seeds_content():
            with atomic_write(self.edited) as draft:
                draft.write_bytes(content)


def _content(path: Path) -> Content:
    with Source(path, str(path)).reading("text"):
        return path.read_bytes() if path.exists() else None
