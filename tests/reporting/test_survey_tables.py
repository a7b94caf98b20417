import json

import openpyxl
import polars as pl
import pytest

from seedsort.commands.report import build_report
from seedsort.errors import SeedsortError

ANSWERS = pl.DataFrame(
    [
        ("north", "new", 1, "taste|portions|waiting", "food|service", "negative|positive|negative"),
        ("north", "old", 3, "waiting|manners|taste", "service|food", "negative|neutral|positive"),
        ("south", "new", 2, "portions", "food", "negative"),
        ("south", "old", 1, "price|waiting", "price|service", "positive|negative"),
        ("south", "old", 3, None, None, None),
    ],
    ["region", "customer", "w", "category", "parent", "sentiment"],
    orient="row",
)


def overall(cells):
    return {cell["category"]: cell["share"] for cell in cells if cell["by"] is None}


@pytest.mark.parametrize("batch", [1, 5])
def test_a_net_counts_a_row_once(batch):
    found = build_report(ANSWERS.iter_slices(batch), weight="w", quotes=False).to_dict()
    assert overall(found["nets"]) == pytest.approx({"food": 0.6, "service": 0.5})
    assert {"portions", "taste"} <= set(found["net_categories"]["food"])
    assert found["notes"] == ["The file does not show which net holds 'manners'. --model would settle it."]


def test_a_row_corrected_by_hand_counts_in_its_new_net():
    source = pl.DataFrame({"category": [*"aaabb"], "parent": ["one", "one", "two", "two", "two"]})
    assert overall(build_report(source, quotes=False).to_dict()["nets"]) == pytest.approx({"one": 0.6, "two": 0.4})


def test_each_mention_has_its_own_sentiment():
    first, *rest = build_report(ANSWERS, weight="w", quotes=False).to_dict()["sentiment"]
    assert first == {"category": "waiting", "mentions": 3, "share": 0.5, "negative": 1, "neutral": 0, "positive": 0}
    [taste] = (one for one in rest if one["category"] == "taste")
    assert (taste["negative"], taste["positive"]) == (0.25, 0.75)


def test_a_blank_weight_leaves_its_row_out_and_a_decimal_comma_is_read():
    source = pl.DataFrame({"category": [*"abb"], "w": ["0,5", "1,5", None]})
    found = build_report(source, weight="w", quotes=False).to_dict()
    assert overall(found["shares"]) == {"a": 0.25, "b": 0.75}
    assert found["notes"] == ["Rows left out, as their 'w' is blank or zero: 1."]


def test_each_of_several_sorted_columns_has_its_report():
    source = pl.DataFrame(
        {"liked": ["the soup"], "disliked": ["the queue"]}
        | {"liked_category": "food", "liked_confidence": 0.9, "liked_sentiment": "positive"}
        | {"disliked_category": "waiting", "disliked_confidence": 0.8, "disliked_sentiment": "negative"}
    )
    for options in ({"text": "disliked"}, {"predicted": "disliked_category"}):
        found = build_report(source, **options).findings
        assert [(one.category, one.negative) for one in found.sentiment] == [("waiting", 1)]
        assert found.details["waiting"].typical[0].text == "the queue"
    with pytest.raises(SeedsortError, match=r"liked_category.*disliked_category"):
        build_report(source)


@pytest.mark.filterwarnings("ignore:.*extension is not supported")  # openpyxl cannot keep data bars.
def test_page_workbook_and_json_hold_one_banner(run, browser, tmp_path):
    pl.concat([ANSWERS] * 40).with_columns(text=pl.lit("an answer")).write_csv("out.csv")
    for name in ("r.html", "r.xlsx", "r.json"):
        run("report", "out.csv", "--by", "region", "--by", "customer", "--weight", "w", "--no-quotes", "-o", name)
    found = json.loads((tmp_path / "r.json").read_text())
    groups = [None, "south", "north", "old", "new"]
    titles = {"shares": lambda name: name or "(no category)", "nets": "{} (net)".format}
    cells = {(title(one["category"]), one["group"]): one for key, title in titles.items() for one in found[key]}
    assert [cells["taste", group]["by"] for group in groups] == [None, "region", "region", "customer", "customer"]
    assert [cells["taste", group]["base"] for group in groups] == [200, 120, 80, 120, 80]
    assert [cells["taste", group]["differs"] for group in groups] == [0, -1, 1, 0, 0]
    lines = {title for title, _ in cells}

    book = openpyxl.load_workbook(tmp_path / "r.xlsx")
    rows = {first.value: rest for first, *rest in book["Banner"].rows}
    assert [cell.value for cell in rows["Category"]] == ["All", *groups[1:]]
    for title in lines:
        for group, cell in zip(groups, rows[title], strict=True):
            assert cell.value == pytest.approx(cells[title, group]["share"])
            assert ("▲" in cell.number_format) - ("▼" in cell.number_format) == cells[title, group]["differs"]
    assert [row[0] for row in book["Sentiment"].values][1:] == [one["category"] for one in found["sentiment"]]

    with browser.new_context(viewport={"width": 375, "height": 800}) as context:
        page = context.new_page()
        page.goto((tmp_path / "r.html").as_uri())
        shown = page.locator(".banner tbody tr:not(.base)").evaluate_all(
            "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
        )
        assert {title: rest for title, *rest in shown} == {
            title: [f"{cells[title, group]['share']:.1%}" for group in groups] for title in lines
        }
        assert page.locator(".banner td.above").count() == sum(cell["differs"] > 0 for cell in cells.values())
        assert page.locator(".scatter .dot").count() == len(found["sentiment"])
        edges = page.locator(".banner tbody td").evaluate_all("all => all.map(td => td.getBoundingClientRect().right)")
        assert 0 < min(edges) <= max(edges) <= 375
