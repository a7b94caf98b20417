"""Files as survey tools, help desks and spreadsheets export them."""

import json

import polars as pl
import pytest

from seedsort.errors import SeedsortError
from seedsort.io import decoding, find_text_column, open_table

TEXTS = ["The parcel came a week late", "Nobody answered the phone", "I was charged twice for it"]


def sheet(*above, row="{number},{text}", below=()):
    rows = [row.format(number=number, text=text) for number, text in enumerate(TEXTS, start=1)]
    return "\n".join([*above, *rows, *below]) + "\n"


def texts_of(table, name=None):
    name = find_text_column(table, name)
    return table.read([name])[name].to_list()


def extra_rows(table):
    return sum(len(rows) for rows, is_data in table.parts() if not is_data)


IMPORT_IDS = '"{""ImportId"":""_recordId""}","{""ImportId"":""QID7_TEXT""}"'
SUBHEADERS = {
    "three rows": (sheet("ResponseId,Q7", "Response ID,Tell us more", IMPORT_IDS), 2),
    "ids alone": (sheet("ResponseId,Q7", IMPORT_IDS), 1),
    "two rows": (sheet("ResponseId,Q7", "Response ID,Tell us more"), 1),
    "codes and questions": (sheet("Q1,Q2", "How old are you?,What happened?"), 1),
    "open-ended": (sheet("Respondent ID,What happened?", ",Open-Ended Response"), 1),
    "a last question that spans columns": (
        sheet(
            "ID,What happened?,How did you order?,,", ",Open-Ended Response,Shop,Web,Post", row="{number},{text},,,Post"
        ),
        1,
    ),
    "units": (sheet("weight,text", "kg,"), 1),
    "in another language": (sheet("ID,Wo?,,Warum?", ",Laden,Web,Offene Antwort", row="{number},Laden,,{text}"), 1),
}


@pytest.mark.parametrize("form", SUBHEADERS)
@pytest.mark.parametrize("block_bytes", [20, 4096])
def test_further_header_rows_are_kept_but_are_no_data(file, monkeypatch, form, block_bytes):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", block_bytes)
    content, count = SUBHEADERS[form]
    table = open_table(file(content))
    assert (texts_of(table), extra_rows(table)) == (TEXTS, count)


def test_a_column_can_be_named_by_its_question(file):
    assert texts_of(open_table(file(SUBHEADERS["three rows"][0])), "tell us more") == TEXTS


def test_two_open_questions_are_listed_with_their_wording(file):
    ids = IMPORT_IDS.replace("_recordId", "QID6_TEXT")
    with pytest.raises(SeedsortError, match=r"'Q6' \(Likes\), 'Q7' \(Dislikes\)\. Pass --text"):
        texts_of(open_table(file(sheet("Q6,Q7", "Likes,Dislikes", ids, row="{text},{text}"))))


@pytest.mark.parametrize("first", ["n/a,none,Nothing to add", ",4,The id was lost", "7,4,comment"])
def test_an_odd_first_answer_is_data(file, first):
    table = open_table(file(sheet("id,age,comment", first, row="{number},4,{text}")))
    assert (len(texts_of(table)), extra_rows(table)) == (4, 0)


@pytest.mark.parametrize(
    "below",
    [
        [",Total,6"],
        ["Grand Total,,6"],
        ["TOTAL:,,"],
        ["Summe,,"],
        ["Total (3 rows),,€6.00"],
        [",,6"],
        [",Total,6.0E+00"],
        ["Total,,6", "Average,,2", "Exported on Monday,,"],
    ],
)
@pytest.mark.parametrize("block_bytes", [20, 4096])
def test_totals_are_kept_but_are_no_data(file, monkeypatch, below, block_bytes):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", block_bytes)
    table = open_table(file(sheet("id,text,amount", row="{number},{text},{number}", below=below)))
    assert (texts_of(table), extra_rows(table)) == (TEXTS, len(below))


@pytest.mark.parametrize("last", ["4,Total,2", "4,Average,", ",Total disaster,6", "4,,6", "Total,It never came,6"])
def test_an_answer_is_no_total(file, last):
    assert extra_rows(open_table(file(sheet("id,text,amount", row="{number},{text},{number}", below=[last])))) == 0


def test_a_total_beside_a_column_that_was_filled_down(file):
    content = sheet("id,text,amount,unit", row="{number},{text},{number},euro", below=[",Total,6,euro"])
    assert texts_of(open_table(file(content))) == TEXTS


def test_cr_line_ends_with_a_line_feed_in_a_heading(file):
    assert texts_of(open_table(file(sheet('id,"Why?|(if any)"').replace("\n", "\r").replace("|", "\n")))) == TEXTS


def test_a_total_below_many_rows(file):
    table = open_table(file("text,amount\n" + "it never came,2\n" * 5000 + "Total,10000\n"))
    assert (len(texts_of(table)), extra_rows(table)) == (5000, 1)


@pytest.mark.parametrize(
    "content",
    [
        "Who,Shop,Web,What happened?\na,Shop,,It never came at all\nb,,Web,It came a week late\n",
        "Who,Other,Customer feedback\na,Other,It never came at all\nb,Post,It came a week late\n",
        sheet("Who,2023,2024,Said", row="a,{number},4,{text}"),
        sheet("2023,2024,Said", row="{number},4,{text}"),
        sheet("Who,1,2,Comment", row="a,{number},1,{text}"),
    ],
)
def test_a_header_with_numbers_or_words_that_recur(file, content):
    assert open_table(file(content)).columns == content.partition("\n")[0].split(",")


@pytest.mark.parametrize("content", ["2024,it never came\n2023,so late\n", "1,Where is it?\n2,so late\n"])
def test_years_and_questions_in_data(file, content):
    assert open_table(file(content)).read().height == 2


@pytest.mark.parametrize(
    ("content", "listed"),
    [
        ("Job title,Why\nBaker,broken lid\nPilot,wrong size\n", "'Job title', 'Why'"),
        ("Title,Why\nMr,broken lid\nDr,wrong size\n", "'Title', 'Why'"),
        (sheet("Text,Said", row="yes,{text}"), "'Text', 'Said'"),
    ],
)
def test_a_usual_name_beside_the_real_text_is_not_guessed(file, content, listed):
    with pytest.raises(SeedsortError, match=listed):
        find_text_column(open_table(file(content)), None)


def test_names_of_people_are_no_rivals(file):
    assert find_text_column(open_table(file("who,comment\nFirst Name,too slow\nOther Name,bad\n")), None) == "comment"


@pytest.mark.parametrize("name", ["What happened? (if any)", "What happened?", r"What happened?\n(if any)"])
def test_a_heading_with_a_line_break_can_be_named(file, name):
    assert texts_of(open_table(file(sheet('id,"What happened?\n(if any)"'))), name) == TEXTS


@pytest.mark.parametrize("name", [None, "post.full_text", "Post.Full_Text"])
@pytest.mark.parametrize("suffix", [".json", ".js", ".jsonl", ".csv"])
def test_a_text_inside_each_record(file, name, suffix):
    rows = [{"post": {"id": "1", "full_text": text, "quoted": {"text": "not this one at all"}}} for text in TEXTS]
    content = {
        ".json": json.dumps({"result": {"items": rows}}),
        ".js": f"window.YTD.tweets.part0 = {json.dumps(rows)}",
        ".jsonl": "\n".join(map(json.dumps, rows)),
        ".csv": pl.DataFrame({"post": [json.dumps(row["post"]) for row in rows]}).write_csv(),
    }
    assert texts_of(open_table(file(content[suffix], f"a{suffix}")), name) == TEXTS


def test_an_unknown_field_lists_the_fields(file):
    with pytest.raises(SeedsortError, match=r"Did you mean 'post\.body'"):
        texts_of(open_table(file('[{"post": {"body": "a"}}]', "a.json")), "post.bodyy")


@pytest.mark.parametrize(
    ("late", "expected"),
    [
        ({"new": 1}, {"new": 1}),
        ({"id": None, "new": 1}, {"new": 1}),
        ({"id": 2.5}, {"id": 2.5}),
        ({"tags": [1]}, {"tags": [1]}),
        ({"user": {"name": "b", "age": 3}}, {"user": {"name": "b", "age": 3}}),
        ({"text": "cut \ud83d"}, {"text": "cut ?"}),
    ],
)
@pytest.mark.parametrize("block_bytes", [512, 1 << 20])
def test_nothing_is_lost_from_a_late_row_of_json_lines(file, monkeypatch, late, expected, block_bytes):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", block_bytes)
    usual = {"id": 1, "text": 'a "b": 😀', "tags": [], "user": {"name": "a"}}
    table = open_table(file("\n".join(map(json.dumps, [*[usual] * 150, usual | late])), "a.jsonl"))
    assert table.read().row(-1, named=True).items() >= expected.items()
    assert table.read().height == 151


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Zgubiono mój bagaż, a lot był opóźniony", "cp1250"),
        ("Můj kufr se ztratil a let měl zpoždění", "cp1250"),
        ("Η βαλίτσα μου χάθηκε στο αεροδρόμιο", "cp1253"),
        ("Très déçu, où est mon bagage à Noël ?", "mac-roman"),
    ],
)
def test_legacy_encodings_are_detected_and_named(file, caplog, text, encoding):
    with caplog.at_level("INFO", "seedsort"):
        assert texts_of(open_table(file(f"text\n{text}\n".encode(encoding)))) == [text]
    assert "--encoding" in caplog.text


@pytest.mark.parametrize(("encoding", "saved"), [("cp1252", "cp1252"), ("utf-8", "utf-8-sig"), ("UTF16", "utf-16")])
def test_a_given_encoding_settles_it(file, encoding, saved):
    assert texts_of(open_table(file("text\nnaïve £5\n".encode(saved)), encoding=encoding)) == ["naïve £5"]


@pytest.mark.parametrize(
    ("encoding", "message"), [("cp9999", "not a known"), ("hex", "not a known"), ("ascii", "line 2")]
)
def test_a_wrong_encoding(file, encoding, message):
    with pytest.raises(SeedsortError, match=message):
        open_table(file("text\nnaïve\n"), encoding=encoding).read()


@pytest.mark.parametrize(
    "content",
    [
        "V1,V2,Q1\nResponseID,Name,What went wrong?\nR_1,Ann,late\nR_2,Bob,lost\n",
        "id,n,Q1\n1,5,late\n2,6,lost\nGrand Total,11,2 responses\n",
    ],
)
def test_an_older_qualtrics_subheader_and_a_total_that_counts_rows_are_not_data(file, content):
    assert open_table(file(content)).read()["Q1"].to_list() == ["late", "lost"]
