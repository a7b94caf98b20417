"""After any edits, undos, second tabs and restarts, the files say what the page shows, and Export is its command."""

import random
import shlex
from collections import Counter
from itertools import repeat
from pathlib import Path

import polars as pl
import pytest
from playwright.sync_api import expect

from seedsort import SeedsortError
from seedsort.review.calls import call
from seedsort.seeds import as_seeds
from seedsort.seeds.categories import FIELDS, walk

NAMES = ["food", "Wi-Fi", "pets: dogs", "café", "no", "007", "refund", "late flight"]
WORDS = ["meal", "gate", "#fail", "it's late", "a, b", "bag"]
TONES = ["positive", "neutral", "negative"]


def any_edit(chance, summary, ids):
    """A call that the page could send. Some must be refused."""
    name, other = (chance.choice(summary["categories"])["name"] for _ in range(2))
    some, (new, newer) = chance.sample(ids, chance.choice([1, 1, 4])), chance.sample(NAMES, 2)
    key, word = chance.choice(["seeds", "not"]), chance.choice(WORDS)
    edits = [
        *[("code", some, [[name, ""]]), ("undo",)] * 4,
        *[("redo",), ("confirm", some), ("uncorrect", some)],
        *[("add_word", name, key, word), ("drop_word", name, key, word), ("set_detail", name, "description", word)],
        *[("add_category", new, [word]), ("rename", name, new), ("merge", name, other), ("delete", name)],
        *[("nest", name, new), ("nest", name, ""), ("split", name, [[new, word], [newer]])],
        *[("mark", some, name, chance.random() < 0.7)] * 4 * summary["multiLabel"],
        *[("set_sentiment", some, "", chance.choice(TONES))] * 2 * summary["sentiment"],
    ]
    return chance.choice(edits)


def shown_categories(summary):
    listed = (one for one in summary["categories"] if one["isInFile"])
    return [(one["name"], one["depth"], one["description"], one["words"]) for one in listed]


def stored_categories(seeds):
    return [
        (one.name, len(above), one.description, {key: getattr(one, field) for key, field in FIELDS.items()})
        for one, above in walk(as_seeds(seeds, at_least=0).categories)
    ]


def check_export(session, run):
    session.export(Path("export.csv"))
    run(*shlex.split(session.command)[1:], "--threads", 1)
    assert Path("export.csv").read_bytes() == Path("sorted.csv").read_bytes()
    rows = pl.read_csv("export.csv", infer_schema=False).fill_null("")
    shown = call(session, "", "texts", [{}, []])["texts"]
    for text, row in zip(shown, rows.rows(named=True), strict=True):
        tones = row["sentiment"].split("|") if "sentiment" in row else repeat("")
        assert dict(text["answer"]) == dict(
            zip(filter(None, row["category"].replace("(none)", "").split("|")), tones, strict=False)
        )


@pytest.mark.parametrize(
    ("seed", "settings"),
    [(0, {}), (1, {"other": True}), (2, {"multi_label": True, "sentiment": True, "judge": "auto"})],
)
def test_long_sequences_of_calls(start, source, seeds, saved, run, seed, settings):
    pl.read_csv(source).head(30).write_csv(source)
    chance, session, done = random.Random(seed), start(**settings), Counter()

    def state():
        return stored_categories(seeds), saved(), {text: tone for text, tone in saved("sentiment").items() if tone}

    for step in range(1, 151):
        tab, before = chance.choice("ab"), state()
        name, *arguments = any_edit(chance, call(session, tab, "summary", []), session.now.texts.ids[:12])
        if name in ("delete", "merge") and len(session.now.work.seeds.leaves()) < 4:
            continue
        try:
            call(session, tab, name, arguments)
        except SeedsortError:
            assert state() == before
            continue
        after = state()
        done[name] += after != before
        if name not in ("code", "mark", "confirm", "set_sentiment", "uncorrect", "delete", "undo", "redo"):
            assert after[1].keys() == before[1].keys()
        if after != before and chance.random() < 0.3:
            back, forth = ("redo", "undo") if name == "undo" else ("undo", "redo")
            call(session, tab, back, [])
            assert state() == before
            call(session, tab, forth, [])
            assert state() == after
        if chance.random() < 0.03:
            session = start(**settings)
        elif step % 25 == 0:
            session.refit()

        summary, corrected = call(session, tab, "summary", []), call(session, tab, "texts", [{"view": "corrected"}, []])
        assert (summary["failure"], summary["unknown"]) == (None, [])
        assert shown_categories(summary) == after[0]
        cells = {text["text"]: "|".join(name for name, _ in text["answer"]) or "(none)" for text in corrected["texts"]}
        assert cells == after[1]
    assert len(+done) >= 10
    check_export(session, run)


def test_a_sequence_of_keys_in_two_tabs(start, visit, source, seeds, saved, run):
    pl.read_csv(source).head(30).write_csv(source)
    chance, names = random.Random(0), iter(NAMES)
    for _ in range(2):
        first = visit(start()).open("All texts")
        tabs = [first, visit(first.page.url)]
        for step in range(12):
            tab = chance.choice(tabs)
            if step == 6:
                tab.open(chance.choice(tab.categories)).click("text=Rename").pick(next(names)).open("All texts")
            tab.press(*chance.choices(["1", "2", "3", "4", "Enter", "j", "k", "x", "Delete", "u", "r"], k=4))
        for tab in tabs:
            tab.settle(refit=True)
        for tab in tabs:
            corrected = tab.settle()("li:has(.corrected)")
            expect(corrected).to_have_count(len(saved()))
            texts, given = (corrected.locator(part).all_text_contents() for part in (".said", ".verdict .name"))
            assert dict(zip(texts, given, strict=True)) == saved() != {}
            assert tab.categories == [leaf.name for leaf in as_seeds(seeds).leaves()]
        run(*shlex.split(first("#command").inner_text())[1:])
        assert first.export() == Path("sorted.csv").read_bytes()
        assert first.all(".verdict .name") == pl.read_csv("sorted.csv")["category"].to_list()
        for tab in tabs:
            tab.page.close()
