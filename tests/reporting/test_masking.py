"""A report or summary shows no identifier, and no word from another file."""

from pathlib import Path

import openpyxl
import polars as pl
import pytest

from seedsort import SeedClassifier, build_report
from seedsort.reporting.masking import mask_identifiers


def mask_text(text):
    return mask_identifiers(pl.Series([text])).item()


@pytest.mark.parametrize(
    "address",
    [
        "a.b+tag@mail.example.org",
        "O'X@EXAMPLE.COM",
        "büro@bücher.example",
        "user [at] example [dot] org",
        "a%40b.example",
    ],
)
def test_email_addresses_are_masked(address):
    assert mask_text(f"Write to <{address}>.") == "Write to <[e-mail]>."


@pytest.mark.parametrize(
    "number",
    [
        *["4111111111111111", "4111 1111 1111 1111", "4111-1111-1111-1111", "4111.1111.1111.1111", "3782 822463 10005"],
        *["4111\u00a01111\u00a01111\u00a01111", "4111 - 1111 - 1111 - 1111", "4111\n1111\n1111\n1111"],
        *["555-0142", "(202) 555-0142", "202.555.0142", "+1 (202) 555-0142", "1-800-555-0100", "202–555–0142"],
        *["+44 (0)20 7946 0958", "(+44) 7700 900123", "07700900123", "030/1234567", "01.99.00.12.34", "01 99 00 12 34"],
        *["+33.1.99.00.12.34", "01-12-20-12-34", "０９０-１２３４-５６７８", "٠٥٠١٢٣٤٥٦٧", "123-45-6789", "31926819"],
        *["GB82 WEST 1234 5698 7654 32", "DE89370400440532013000", "nl91 abna 0417 1643 00", "12-11-20 31926819"],
    ],
)
def test_phone_card_and_account_numbers_are_masked(number):
    assert mask_text(f"Use {number}. 2 days, $20.") == "Use [number]. 2 days, $20."
    assert mask_text(f"{number} $20") == "[number] $20"


@pytest.mark.parametrize(
    "value",
    [
        *["$1,299.99", "1.299,99 €", "1 250 000 EUR", "$1234567", "12,345,678", "12345.67", "₹12,50,000", "1000000"],
        *["19.99 24.99 5.50", "$1,000-$2,000", "1500-2000", "2025-03-24", "24/03/2025", "3/24/25 10:45", "24.03.2025"],
        *["2025-03-24T10:15:30Z", "20250324", "2019-2024", "2022 2023 2024", "March 24 2025", "in 2019. 300 came"],
        *["01/03/2025 - 15/03/2025", "01.03.2025-15.03.2025", "09:00-17:30", "flight BA2490", "v14.2.10", "@airline"],
    ],
)
def test_prices_dates_and_years_are_kept(value):
    assert mask_text(f"It was {value}, really") == f"It was {value}, really"


def read_outputs(stem):
    cells = [cell for sheet in openpyxl.load_workbook(f"{stem}.xlsx") for row in sheet.values for cell in row]
    return Path(f"{stem}.html").read_text("utf-8"), " ".join(cell for cell in cells if isinstance(cell, str))


@pytest.mark.parametrize(("options", "is_shown"), [([], False), (["--no-mask"], True)])
def test_quotes_keywords_and_group_names_are_masked_by_default(run, options, is_shown):
    texts = ["Charged twice on 5500 0055 5555 5559 for $18.50", "Refund 5500005555555559, reply to me@example.org"]
    texts += ["My card 5500005555555559 was declined at the desk", "The suitcase is lost"]
    senders = ["one@example.org", "two@example.org"] * 2
    pl.DataFrame({"text": texts, "sender": senders, "category": [*"aaab"]}).write_csv("in.csv")
    for suffix in ("html", "xlsx"):
        run("report", "in.csv", "--by", "sender", "-o", f"out.{suffix}", *options)
    for output in read_outputs("out"):
        assert {secret in output for secret in ("5555559", "5555 5559", "me@example", "two@example")} == {is_shown}
        assert ("[e-mail] 2" in output) != is_shown
        assert "$18.50" in output


@pytest.mark.parametrize("prefix", ["word " * 54, "word" + " " * 989])
def test_truncation_leaves_no_part_of_an_identifier(prefix):
    rows = pl.DataFrame({"text": [f"{prefix}5500 0055 5555 5559 and more", f"{prefix}private@example.org"]})
    quotes = build_report(rows.with_columns(category=pl.Series([*"ab"]))).findings.details.values()
    assert not any(secret in details.typical[0].text for details in quotes for secret in ("5500", "priv"))


def test_predict_shows_only_keywords_of_its_input(run, texts):
    model = SeedClassifier({"first": ["bag"], "second": ["late"]}, embeddings="corpus").fit(texts)
    model.save("model.seedsort")
    present, *absent = model.telling_words(6)["first"]
    pl.DataFrame({"text": [f"Where is my {present}?", "So very late"]}).write_csv("new.csv")
    result = run("predict", "model.seedsort", "new.csv", "-o", "out.csv", "--report", "out.xlsx")
    keywords = dict(openpyxl.load_workbook("out.xlsx")["Words"].values)
    assert keywords["first"] == present
    [summary_line] = [line for line in result.stderr.splitlines() if line.startswith("first")]
    assert absent
    assert summary_line.partition("%")[2].strip() == present
