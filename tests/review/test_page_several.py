"""In a browser: several categories a text, and the sentiment towards each."""

import io
import shlex
from pathlib import Path

import polars as pl
import pytest
from playwright.sync_api import expect


@pytest.fixture
def source(source):
    pl.read_csv(source).head(30).write_csv(source)
    return source


def exported(tab, run):
    """By text. It must equal what the command at the page's foot writes."""
    content = tab.export()
    run(*shlex.split(tab("#command").inner_text())[1:])
    assert content == Path("sorted.csv").read_bytes()
    return pl.read_csv(io.BytesIO(content)).rows_by_key("text", named=True, unique=True)


def answer_in(row):
    return dict(zip(row["category"].split("|"), row["sentiment"].split("|"), strict=True))


def test_categories_and_sentiments_by_keys(start, visit, saved, run):
    tab = visit(start(multi_label=True, sentiment=True, judge="auto")).open("All texts")
    first, second = tab.texts[:2]
    tab.press("n", "k", "1", "4", "2", "4", "+", "ArrowRight", "-", "j", "n")
    assert saved() == {first: "late flight|lost luggage", second: "(none)"}
    assert saved("sentiment") == {first: "positive|negative", second: ""}
    rows = exported(tab, run)
    assert answer_in(rows[first]) == {"late flight": "positive", "lost luggage": "negative"}
    assert rows[second]["category"] == "(none)"


def test_categories_and_sentiments_by_mouse(start, visit, saved, run):
    tab = visit(start(multi_label=True, sentiment=True, judge="auto")).open("All texts")
    text = tab.texts[0]
    tab.click("text=None applies").click(".said").click(".numbered >> text=refund").click(
        ".numbered >> text=rude staff"
    )
    tab.click("[aria-label='rude staff: positive']").settle(refit=True)
    assert (saved(), saved("sentiment")) == ({text: "refund|rude staff"}, {text: "|positive"})
    expect(tab("li[aria-current=true] .tone")).to_have_count(2)  # the model gives the one that was left open
    names, tones = (tab.all(f"li[aria-current=true] .verdict {part}") for part in (".name", ".tone"))
    assert answer_in(exported(tab, run)[text]) == dict(zip(names, tones, strict=True))


def test_a_selection_gains_a_category_and_keeps_its_others(start, visit, saved):
    tab = visit(start(multi_label=True)).open("All texts")
    first, second = tab.texts[:2]
    tab.press("n", "n", "k", "k", "1", "x", "j", "2", "x", "4")
    assert saved() == {first: "late flight|lost luggage|refund", second: "refund"}
    tab.press("4")
    assert saved() == {first: "late flight|lost luggage", second: "(none)"}
    tab.open("lost luggage").click("#actions >> text=Merge").pick("late flight")
    assert saved() == {first: "late flight", second: "(none)"}


def test_one_category_with_its_sentiment(start, visit, saved, run):
    tab = visit(start(sentiment=True, judge="auto"))
    text = tab.texts[0]
    tab.press("4", "0", "Enter")
    assert (saved(), saved("sentiment")) == ({text: "refund"}, {text: "neutral"})
    assert exported(tab, run)[text]["sentiment"] == "neutral"
