"""How long the review page's server takes on the largest file that it accepts."""

import json
import tempfile
import time
from functools import partial
from pathlib import Path

import polars as pl
from common import Table, arguments, names_of, read_set

from seedsort.classifier.classifier import ClassifierSettings
from seedsort.review.calls import call
from seedsort.review.session import Session
from seedsort.review.texts import MAX_ROWS
from seedsort.seeds import as_seeds, format_seeds


def timed(work, *given):
    """The result, and the seconds by the clock and of the processor."""
    wall, cpu = time.perf_counter(), time.process_time()
    result = work(*given)
    return result, (time.perf_counter() - wall, time.process_time() - cpu)


def ask(session, name, *given):
    return json.loads(json.dumps(call(session, "tab", name, list(given))))


def edit(session, *given):
    """With the two calls by which the page then redraws itself."""
    ask(session, *given)
    ask(session, "summary")
    ask(session, "texts_again", session.now.texts.ids[:50])


def write_files(given, folder):
    rows = pl.concat(read_set(given, name).select("text", "label") for name in ("huff10", "stackoverflow"))
    rows = rows.unique("text", maintain_order=True).sample(MAX_ROWS, shuffle=True, seed=0)
    rows.write_csv(folder / "texts.csv")
    (folder / "seeds.yaml").write_text(format_seeds(as_seeds(names_of(rows))), "utf-8")
    return rows


def measure(part, session, rows, first):
    ids, (one, other, third, *_) = session.now.texts.ids, names_of(rows)
    label = dict(rows.rows())
    refits = Table(f"Fits of {len(rows):,} rows, {part}", "step", "seconds", "CPU seconds", "% of the first fit")
    refits.add("first fit", *first, 100.0)

    def refit(title):
        seconds = timed(session.refit)[1]
        assert session.failure is None
        refits.add(f"refit after {title}", *seconds, 100 * seconds[0] / first[0])

    def correct(places):
        for place in places:
            ask(session, "code", [ids[place]], [[label[session.now.texts.distinct[place]], ""]])

    correct(range(25))
    refit("25 corrections")
    ask(session, "add_word", one, "seeds", "painting")
    refit("a new seed")
    ask(session, "add_category", "weather", [])
    refit("a new category")
    correct(range(25, 300))
    refit("300 corrections")

    quickest = min(seconds for seconds, *_ in refits.rows.values())
    answers = Table("Answers", "step", "ms", "CPU ms", "% of the quickest refit")
    for title, (work, *words) in {
        "search by word": (ask, "texts", {"search": "how"}, []),
        "search by meaning": (ask, "texts", {"search": "a holiday abroad", "by": "meaning"}, []),
        "three filters": (ask, "texts", {"category": one, "confidence": "low", "column": "label", "value": one}, []),
        "code a text": (edit, "code", ids[300:301], [[one, ""]]),
        "code 1,000 texts": (edit, "code", ids[1_000:2_000], [[one, ""]]),
        "undo": (edit, "undo"),
        "redo": (edit, "redo"),
        "remove a correction": (edit, "uncorrect", ids[:1]),
        "add a seed": (edit, "add_word", one, "seeds", "sculpture"),
        "describe": (edit, "set_detail", one, "description", "Works and those who make them"),
        "add a category": (edit, "add_category", "gardens", []),
        "nest": (edit, "nest", one, "group"),
        "rename": (edit, "rename", one, "renamed"),
        "merge": (edit, "merge", "renamed", other),
        "split": (edit, "split", other, [["first part", "music"], ["second part", "code"]]),
        "delete": (edit, "delete", third),
    }.items():
        wall, cpu = timed(work, session, *words)[1]
        answers.add(title, 1000 * wall, 1000 * cpu, 100 * wall / quickest)


if __name__ == "__main__":
    given = arguments(__doc__, ["single-label", "multi-label"])
    for part in given.parts:
        with tempfile.TemporaryDirectory() as name:
            rows = write_files(given, folder := Path(name))
            start = partial(Session, settings=ClassifierSettings(multi_label=part == "multi-label"))
            session, first = timed(start, folder / "texts.csv", folder / "seeds.yaml")
            measure(part, session, rows, first)
