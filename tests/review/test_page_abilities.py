"""In a browser: building a codeframe, and coding texts with it."""

import io
import re

import polars as pl
from playwright.sync_api import expect

from seedsort.seeds import as_seeds


def test_categories_start_from_themes(start, visit, example, seeds):
    seeds.unlink()
    tab = visit(start(example))
    expect(tab("h1")).to_have_text("Themes")
    tab.enter(".themes [name=category]", "first theme").click(".themes button").settle(refit=True)
    made = as_seeds(seeds).leaves()
    assert [one.name for one in made] == tab.categories == tab.all(".made")
    assert made[0].name == "first theme"
    assert all(one.seeds for one in made)
    assert len(tab.open("first theme").texts) > 10


def test_a_leftover_theme_becomes_a_category(start, visit, example, seeds):
    seeds.write_text("# mine\nlate flight: [delay]\nrude staff:\nrefund:\n")
    tab = visit(start(example)).open("Leftovers").enter(".themes [name=category]", "refund")
    expect(tab("#error")).to_contain_text("already a category")
    tab.enter(".themes [name=category]", "something new").settle(refit=True)
    assert seeds.read_text().startswith("# mine\nlate flight: [delay]\nrude staff:\nrefund:\nsomething new: [")
    expect(tab.open("Moved")(".move").first).to_contain_text("something new")


def test_search_by_word_and_by_meaning(tab, source):
    rows = pl.read_csv(source)
    tab.open("All texts").press("f", *"BAG", "Enter")
    assert tab.texts == rows.filter(pl.col("text").str.contains(r"(?i)\bbag"))["text"].to_list() != []
    assert tab.enter("#search", "misplaced valise luggage").texts == []
    tab("[name=by]").select_option("meaning")
    label = dict(rows.select("text", "label").rows())
    assert [label[text] for text in tab.settle().texts[:3]] == ["lost luggage"] * 3


def test_filters_combine(tab):
    rows = pl.read_csv(io.BytesIO(tab.export()))
    tab.open("All texts")
    for name, value in [("category", "late flight"), ("confidence", "high"), ("column", "channel")]:
        tab(f"select[name={name}]").select_option(value)
        tab.settle()
    tab.enter("[name=value]", "chat")
    wanted = rows.filter(pl.col("confidence") >= 0.9, category="late flight", channel="chat")
    assert tab.texts == wanted["text"].to_list() != []


def test_many_texts_are_coded_and_undone_at_once(tab, saved):
    texts = tab.open("All texts").texts
    tab("li input").nth(1).click()
    tab("li input").nth(3).click(modifiers=["Shift"])
    tab.press("j", "j", "x", "4")
    assert saved() == dict.fromkeys([*texts[1:4], texts[5]], "refund")
    held = []
    tab.page.route("**/matching_ids?*", lambda request: held.append(request))
    tab.press("a").click("text=Select all 80").click("#selection >> text=rude staff")
    held[0].continue_()  # the click came before the selection was complete
    expect(tab("#status")).to_contain_text("Put 80 texts")
    assert list(saved().values()) == ["rude staff"] * 80
    tab.press("u")
    assert list(saved().values()) == ["refund"] * 4
    expect(tab.click("#more")(".said")).to_have_count(80)


def test_a_late_refresh_keeps_the_texts_that_were_added_meanwhile(tab):
    tab.open("All texts")
    held = []
    tab.page.route("**/texts_again?*", lambda request: held.append(request), times=1)
    with tab.page.expect_request("**/texts_again?*"):
        tab.page.keyboard.press("4")
    tab("#more").click()
    expect(tab(".said")).to_have_count(80)
    texts = tab.texts
    held[0].continue_()
    assert tab.settle().settle().texts == texts


def test_corrections_follow_a_rename_a_merge_and_a_delete(tab, seeds, saved):
    original, (first, second) = seeds.read_bytes(), tab.texts[:2]
    tab.press("4", "3").open("refund").click("text=Rename").pick("money")
    expect(tab("h1")).to_have_text("money")
    assert saved() == {first: "money", second: "rude staff"}
    tab.click("#actions >> text=Merge").pick("rude")
    assert set(saved().values()) == {"rude staff"}
    assert {"money", "voucher", "agent"} <= set(tab.all(".chip .name"))
    tab.page.once("dialog", lambda question: question.accept())
    tab.click("#actions >> text=Delete")
    assert (saved(), tab.categories) == ({}, ["late flight", "lost luggage", "seat comfort"])
    tab.press("u", "u", "u")
    assert (seeds.read_bytes(), saved()) == (original, {first: "refund", second: "rude staff"})


def test_a_split_hands_each_correction_to_the_nearest_part(start, visit, seeds, saved):
    seeds.write_text("trouble: [delay, suitcase]\nrefund:\n")
    tab = visit(start()).open("All texts")
    bag, late = (tab.enter("#search", word).press("ArrowDown", "1").texts[0] for word in ["suitcase", "delay"])
    tab.open("trouble").click("#actions >> text=Split")
    expect(tab("#split")).to_be_visible()
    *themes, first, second = tab("[name=part]").all()
    for field, name in [*((theme, "") for theme in themes), (first, "lost luggage"), (second, "late flight")]:
        field.fill(name)
    tab.click("#split button")
    assert saved() == {bag: "lost luggage", late: "late flight"}
    assert tab.categories == ["trouble", "lost luggage", "late flight", "refund"]
    expect(tab(".corrected")).to_have_count(2)


def test_categories_nest(tab):
    tab.open("refund").click("#actions >> text=Group").pick("service")
    tab.open("rude staff").click("#actions >> text=Group").pick("service")
    assert tab.all("[data-depth='1'] .name") == ["rude staff", "refund"]
    assert ("refund", "service") in pl.read_csv(io.BytesIO(tab.export())).select("category", "parent").rows()
    tab.click("#actions >> text=Group").click("#matches >> text=(no group)")
    assert tab.all("[data-depth='1'] .name") == ["refund"]


def test_a_category_is_edited_and_shows_its_notes(tab, seeds):
    tab.open("late flight")
    word = tab(".suggestion .name").first.inner_text()
    tab.click(".suggestion").click("[aria-label='Drop delay']").enter("[name=description]", "Not on time")
    tab.enter("[name=not]", "bag").enter("[name=requires]", "flight").enter("[name=seeds]", "zeppelin")
    edited = as_seeds(seeds).leaves()[0]
    assert (edited.description, edited.against, edited.requires) == ("Not on time", ("bag",), ("flight",))
    assert (edited.seeds[0], *edited.seeds[-2:]) == ("waiting", word, "zeppelin")
    expect(tab("#advice .caution").filter(has_text="zeppelin")).to_be_visible()
    tab.page.reload()
    expect(tab("[name=description]")).to_have_value("Not on time")
    assert tab.all("[data-list=not] .name") == ["bag"]


def test_skip_remove_and_redo(tab, saved):
    skipped, second, third = tab.texts[:3]
    tab.press("s", "1", "2", "k", "k", "Delete")
    assert saved() == {third: "lost luggage"}
    tab.press("u")
    assert saved() == {second: "late flight", third: "lost luggage"}
    tab.press("r")
    assert saved() == {third: "lost luggage"}
    tab.click("#more")
    expect(tab(".corrected")).to_have_count(0)
    expect(tab(".said").first).to_be_visible()
    assert skipped not in tab.texts


def test_reload_and_back_keep_the_view(tab):
    whole = tab.open("lost luggage").texts
    found = tab.enter("#search", "suitcase").texts
    tab.page.reload()
    expect(tab(".said")).to_have_text(found)
    expect(tab("#search")).to_have_value("suitcase")
    tab.page.go_back()
    expect(tab(".said")).to_have_text(whole)
    expect(tab("#search")).to_have_value("")
    assert 0 < len(found) < len(whole)


def test_a_narrow_window_reaches_everything(tab, saved):
    tab.page.set_viewport_size({"width": 360, "height": 700})
    for view in ["Themes", "All texts", "To check", "refund"]:
        tab.click("#menu").open(view)
        expect(tab("nav")).to_be_hidden()
        assert tab.page.evaluate("document.documentElement.scrollWidth") <= 360
    tab.click(".numbered >> text=late flight")
    assert saved() == {tab.texts[0]: "late flight"}


def test_checks_give_the_accuracy_and_what_more_would_gain(tab, saved):
    checked = tab.open("Spot check").texts
    expect(tab("#progress")).to_contain_text(re.compile("Not known yet.*Not known yet"))
    tab.press(*["Enter"] * 20, *["/", *"other", "Enter"] * 4, "/", *"other", "Enter")
    expect(tab(".said").first).not_to_have_text(checked[0])
    assert set(tab.texts).isdisjoint(checked)
    assert list(saved()) == checked
    expect(tab("#accuracy")).to_contain_text(re.compile(r"Probably [67]\d% to [89]\d%.*20 of 25"))
    expect(tab("#payoff")).to_contain_text("Your last 25 corrections moved")
