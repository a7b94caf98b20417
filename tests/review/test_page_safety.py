"""In a browser: the page never loses, misplaces or gives away a person's work."""

import os
import shlex
import stat
from pathlib import Path

import polars as pl
import pytest
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=window.ran=1>"


def test_the_page_needs_its_token(tab, saved):
    text = tab.texts[0]
    tab.press("4")
    address = tab.page.url.partition("?")[0]
    for query in ["", "?token=", "?token=wrong"]:
        assert tab.page.goto(address + query).status == 403
        assert tab.page.request.get(f"{address}export{query}").status == 403
        assert tab.page.request.post(f"{address}call/undo{query}", data=[]).status == 403
    assert saved() == {text: "refund"}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_corrections_and_audit_sheets_are_private(tab, seeds, run):
    tab.press("1")
    Path("sorted.csv").write_bytes(tab.export())
    for name in ["audit.csv", "audit.xlsx"]:
        run("audit", "sorted.csv", "-n", 20, "-o", name)
    for path in [seeds.with_suffix(".corrections.csv"), Path("audit.csv"), Path("audit.xlsx")]:
        assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_tab_from_an_earlier_run_corrects_nothing(tab, start, serve, source, saved):
    tab.open("All texts")
    pl.read_csv(source).reverse().write_csv(source)
    serve(start())
    tab.press("4")
    expect(tab("#error")).to_contain_text("earlier run")
    expect(tab("#status")).to_contain_text("Not saved")
    assert saved() == {}
    expect(tab(".corrected")).to_have_count(0)


def test_each_tab_undoes_only_its_own_work(tab, visit, saved):
    first, second, third = tab.open("All texts").texts[:3]
    other = visit(tab.page.url)
    tab.press("1", "2")
    other.press("j", "4", "3")
    tab.press("u")
    expect(tab("#error")).to_contain_text("corrected again")
    tab.page.reload()
    tab.settle().press("u")
    assert saved() == {second: "refund", third: "rude staff"}
    assert first not in other.open("Corrected").texts


def test_a_double_click_corrects_one_text(tab, saved):
    text = tab.texts[0]
    tab(".numbered button").nth(3).dblclick(delay=60)
    tab.settle()
    assert saved() == {text: "refund"}


def test_typing_outlasts_a_refit(tab, seeds, saved):
    tab.open("refund").enter("[name=seeds]", "credit")
    tab.page.keyboard.type("pay")
    tab.settle(refit=True)
    expect(tab("#status")).to_contain_text("moved")
    tab.page.keyboard.type("s 1 2 u")
    tab.press("Enter")
    assert "credit, pays 1 2 u]" in seeds.read_text()
    assert saved() == {}


def test_corrections_of_a_removed_category_are_kept_aside(tab, start, visit, seeds, saved, run):
    first, second = tab.texts[:2]
    tab.press("4", "1")
    seeds.write_text("late flight:\nlost luggage:\nmoney:\n")
    tab = visit(start())
    expect(tab(".unknown")).to_contain_text("refund")
    run(*shlex.split(tab("#command").inner_text())[1:])
    assert tab.export() == Path("sorted.csv").read_bytes()
    assert saved() == {first: "refund", second: "late flight"}
    tab.click("text=Move to…").pick("money")
    assert (saved()[first], tab.all(".unknown")) == ("money", [])


def test_a_mended_seeds_file_exports_again(tab, seeds):
    good, before = seeds.read_text(), tab.export()
    seeds.write_text(good + "refund:\n")
    tab.click("#export")
    expect(tab("#error")).to_contain_text("seeds.yaml")
    seeds.write_text(good)
    assert tab.export() == before
    expect(tab("#error")).to_have_count(0)


def test_undo_restores_the_list_and_the_status(tab, saved):
    texts, verdicts = tab.texts, tab.all(".verdict")
    tab.press("5").settle(refit=True).click("#undo").settle(refit=True)
    assert (tab.texts, tab.all(".verdict")) == (texts, verdicts)
    assert tab.all("li[aria-current=true] .said") == texts[:1]
    expect(tab("#status")).to_have_text("Undid: Put a text in seat comfort. 0 texts moved in this round.")


def test_enter_on_the_undo_button_undoes(tab, saved):
    tab.press("1", "2").click("#undo").press("Enter")
    assert saved() == {}
    tab.press("Enter")
    assert saved() == {}


@pytest.mark.parametrize("more", ["", "food:\nwifi:\npets:\ntoilets:\nparking:\nlounge:\n"])
def test_each_number_gives_the_category_beside_it(start, visit, seeds, saved, more):
    seeds.write_text(seeds.read_text() + more)
    tab = visit(start())
    for place, text in enumerate(tab.texts[:5]):
        shown = dict(zip(tab.all(".numbered kbd"), tab.all(".numbered .name"), strict=True))
        tab.settle(refit=place == 2).press(key := list(shown)[-1 - place])
        assert saved()[text] == shown[key]


def test_the_picker_follows_the_arrows(tab, saved):
    text = tab.texts[0]
    tab.press("/", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp")
    expect(tab("#matches [aria-selected=true]")).to_have_text("rude staff")
    tab.press("Enter")
    assert saved() == {text: "rude staff"}


def test_moved_has_every_refit_of_the_round(tab):
    moved = tab.open("refund").texts[:2]
    tab.press("1").settle(refit=True).press("2").settle(refit=True)
    assert set(moved) <= set(tab.open("Moved").texts)
    expect(tab(".move").filter(has_text="refund→late flight")).to_have_count(1)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_the_seeds_file_keeps_its_encoding_and_line_ends(start, visit, seeds, encoding):
    typed = "# déjà vu, café, crème brûlée\r\nlate flight: [delay]\r\nrefund: [money]\r\n"
    seeds.write_bytes(typed.encode(encoding))
    visit(start()).open("refund").enter("[name=seeds]", "remboursé")
    assert seeds.read_bytes() == typed.replace("money", "money, remboursé").encode(encoding)


def test_markup_stays_text(start, visit, source, seeds):
    pl.read_csv(source).select(pl.col("text") + MARKUP).write_csv(source)
    seeds.write_text(f'"late {MARKUP}": ["</button>{MARKUP}"]\nlost luggage:\n')
    tab = visit(start()).click("#categories a")
    expect(tab(".chip .name")).to_have_text(f"</button>{MARKUP}")
    expect(tab(".said").first).to_contain_text(MARKUP)
    expect(tab.press("1")("#status")).to_contain_text(MARKUP)
    tab.press("/")
    assert (tab("img").count(), tab.page.evaluate("window.ran")) == (0, None)
