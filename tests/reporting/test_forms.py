import json

import openpyxl
import polars as pl
import pytest

from seedsort.commands.audit import audit
from seedsort.commands.report import build_report

MARKUP = '"></svg></style><script>window.ran = 1</script><img src=missing.png> {{ 7 * 7 }}'


def make_report(categories=2, by="team", **options):
    names = [MARKUP, "=SUM(A1:A9)", *(f"category {k}" for k in range(2, categories))]
    source = pl.DataFrame(
        {
            "text": f"<r>{MARKUP} {'long' * 30} {row}</r>",
            "author": "private-author",
            "team": [MARKUP, *"abcdefg"][row % 8],
            "date": f"2025-{row % 7 + 1:02}-15",
            "category": names[row % categories],
            "confidence": row / 600,
        }
        for row in range(600)
    )
    sheet = audit(source, n=100, text="text").sample
    sheet = sheet.with_columns(label=source["category"].gather(sheet["row"] - 1).scatter(0, "new"))
    return build_report(source, by=by, audit=sheet, **options)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


@pytest.mark.parametrize(("categories", "by"), [(2, "date"), (150, "team")])
def test_page_shows_markup_as_text_asks_for_nothing_and_fits(page, tmp_path, categories, by):
    path = tmp_path / "report.html"
    make_report(categories, by).save(path)
    requests, messages = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: messages.append(message.text))
    page.goto(path.as_uri())
    assert (requests, messages) == ([path.as_uri()], [])
    assert page.locator("script, img").count() == 0
    assert page.locator(".shares tbody tr").count() == categories + 1
    assert MARKUP in page.locator(".shares tbody th").all_inner_texts()
    assert MARKUP in page.locator("blockquote").first.inner_text()
    assert page.locator("polyline").count() == (3 if by == "date" else 0)
    assert "private-author" not in page.content()
    for width in (1280, 700, 360):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_page_is_dark_on_a_dark_screen_but_not_on_paper(page):
    page.set_content(make_report(quotes=False).to_html())
    background = "getComputedStyle(document.body).backgroundColor"
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(background) == "rgb(20, 24, 30)"
    page.emulate_media(media="print")
    assert page.evaluate(background) == "rgb(255, 255, 255)"
    assert page.locator("blockquote").count() == 0


def test_only_a_group_that_stands_out_is_marked(page):
    teams = ["even"] * 800 + ["only a"] * 100 + ["only b"] * 100
    categories = [*"ab"] * 400 + ["a"] * 100 + ["b"] * 100
    source = pl.DataFrame({"text": [f"text {row}" for row in range(1000)], "team": teams, "category": categories})
    sheet = audit(source).sample
    sheet = sheet.with_columns(label=source["category"].gather(sheet["row"] - 1))
    for filled in (None, sheet):
        page.set_content(build_report(source, by="team", audit=filled, quotes=False).to_html())
        cells = page.locator(".banner tbody tr:not(.base) td")
        marks = cells.evaluate_all("cells => cells.map(cell => cell.className.match(/above|below|$/)[0])")
        assert sorted([marks[1:4], marks[5:]]) == [["", "above", "below"], ["", "below", "above"]]


def test_a_notebook_and_the_report_keep_their_own_styles(page):
    shown = make_report(quotes=False)._repr_html_()
    page.set_content(f"<style>h1 {{ display: none }}</style><h2>Notebook</h2>{shown}")
    assert page.frame_locator("iframe").locator("h1").is_visible()
    assert page.evaluate("getComputedStyle(document.querySelector('h2')).fontSize") == "24px"


@pytest.mark.filterwarnings("ignore:.*extension is not supported")  # openpyxl cannot keep data bars.
def test_workbook_and_json_hold_the_same_figures_and_no_formula(tmp_path):
    report = make_report()
    report.save(tmp_path / "report.xlsx")
    report.save(tmp_path / "report.json")
    book = openpyxl.load_workbook(tmp_path / "report.xlsx")
    assert book.sheetnames == ["Shares", "Banner", "Groups", "Accuracy", "Mistakes", "Words", "Texts", "About"]
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    assert MARKUP in book["Texts"]["C2"].value
    assert book["Shares"]["B2"].number_format == "0.0%"
    rows = [(None, *row) for row in list(book["Shares"].values)[1:]] + list(book["Groups"].values)[1:]
    for row, share in zip(rows, json.loads((tmp_path / "report.json").read_text())["shares"], strict=True):
        assert row[:5] == pytest.approx([share[key] for key in ("group", "category", "share", "low", "high")])
