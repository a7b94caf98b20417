"""The choice of the header row and of the text column."""

import io
import sys

import openpyxl
import pytest

from seedsort.commands.text_file import TextFile
from seedsort.errors import SeedsortError

ANSWERS = ["The lid came off in the post", "Nobody picked up the phone", "It was billed twice this month"]


@pytest.fixture(params=[",", ";", "\t", "xlsx"])
def open_rows(request, file, tmp_path):
    """Return a function that saves rows in each format and opens them."""

    def save_and_open(rows, text=None):
        if request.param != "xlsx":
            return TextFile.open(file("".join(request.param.join(row) + "\n" for row in rows)), text=text)
        workbook = openpyxl.Workbook()
        for row in rows:
            workbook.active.append([cell or None for cell in row])
        workbook.save(tmp_path / "rows.xlsx")
        return TextFile.open(tmp_path / "rows.xlsx", text=text)

    return save_and_open


def read_texts(text_file):
    return [text for batch in text_file.batches() for text in batch["text"] if text]


@pytest.mark.parametrize("word", ["Feedback", "Question", "Text"])
@pytest.mark.parametrize("index", [0, 2])
def test_an_answer_that_is_a_usual_heading_is_a_record(open_rows, word, index):
    answers = [*ANSWERS[:index], word, *ANSWERS[index:]]
    assert read_texts(open_rows([["What brought you here?"], *([answer] for answer in answers)])) == answers


def test_a_usual_heading_after_a_blank_answer_is_a_record(open_rows):
    rows = [["What brought you here?"], [], ["Text"], *([answer] for answer in ANSWERS)]
    assert read_texts(open_rows(rows)) == ["Text", *ANSWERS]


@pytest.mark.parametrize("kind", ["Review", "Tweet"])
@pytest.mark.parametrize("last_heading", ["Paid", "2031", "7"])
@pytest.mark.parametrize("blank_index", [1, 2, 9])
@pytest.mark.parametrize("text", [None, "they said"])
def test_the_first_row_is_the_header_despite_blank_rows_and_numbers(open_rows, kind, last_heading, blank_index, text):
    rows = [["Case", "Kind", "They said", last_heading]]
    rows += [[f"C-{n}", kind if n == 1 else "Fault", answer, "no"] for n, answer in enumerate(ANSWERS)]
    rows.insert(blank_index, [""] * 4)
    assert read_texts(open_rows(rows, text)) == ANSWERS


def test_an_unnamed_column_does_not_make_the_header_a_title(open_rows):
    rows = [["Case", "", "They said"], *([f"C-{n}", "Complaint", answer] for n, answer in enumerate(ANSWERS))]
    assert read_texts(open_rows(rows)) == ANSWERS


def test_a_remark_beside_one_column_is_not_the_header(open_rows):
    rows = [["They said", ""], [ANSWERS[0], ""], [ANSWERS[1], ""], ["Too dear", "Call back"]]
    assert read_texts(open_rows(rows, "They said")) == [*ANSWERS[:2], "Too dear"]


def test_title_rows_are_counted_in_a_message(open_rows, caplog):
    rows = [["Spring wave"], ["Made by", "Kim"], [], ["id", "site", "said"]]
    with caplog.at_level("INFO", "seedsort"):
        assert read_texts(open_rows(rows + [["1", "North", answer] for answer in ANSWERS])) == ANSWERS
    assert "not classified or counted: 2, starting with 'Spring wave'" in caplog.text


def test_two_candidate_headers_are_listed_and_text_selects_one(open_rows):
    rows = [["Reason for calling"], [ANSWERS[0]], [], ["Comment"], [ANSWERS[1]]]
    with pytest.raises(SeedsortError, match="could be 'Reason for calling', or the later row 'Comment'"):
        open_rows(rows)
    assert read_texts(open_rows(rows, "reason for calling")) == [ANSWERS[0], "Comment", ANSWERS[1]]
    assert read_texts(open_rows(rows, "comment")) == [ANSWERS[1]]


@pytest.mark.parametrize("first", [ANSWERS[2], "Where is my order?"])
def test_text_selects_a_column_by_number_where_there_is_no_header(open_rows, first):
    rows = [[first], [ANSWERS[0]], [ANSWERS[1]]]
    with pytest.raises(SeedsortError, match="--text column_N"):
        open_rows(rows)
    assert read_texts(open_rows(rows, "column_1")) == [first, *ANSWERS[:2]]


def test_a_question_above_a_table_could_be_a_title_or_a_header(open_rows):
    rows = [["How did we do?"], ["Who", "Said"], *(["Kim", answer] for answer in ANSWERS)]
    with pytest.raises(SeedsortError, match="or the later row 'Who', 'Said'"):
        open_rows(rows)
    assert read_texts(open_rows(rows, "Said")) == ANSWERS


@pytest.mark.parametrize("first_score", ["n/a", "3"])
def test_a_first_record_is_not_promoted_above_an_unnamed_column(open_rows, first_score):
    scores = [first_score, "4", "5"]
    rows = [["Who", "", "Score", "Said"], *(["Kim", "Text", *pair] for pair in zip(scores, ANSWERS, strict=True))]
    assert read_texts(open_rows(rows)) == ANSWERS


def test_text_selects_a_header_directly_below_a_title(open_rows):
    assert read_texts(open_rows([["Spring wave"], ["Said"], *([answer] for answer in ANSWERS)], "said")) == ANSWERS


def test_text_does_not_select_a_record_below_a_clear_header(open_rows):
    with pytest.raises(SeedsortError, match="The columns are 'Case', 'Kind'"):
        open_rows([["Case", "Kind"], ["C-1", "Fault"], [], ["C-2", "Review"]], "Review")


def test_text_makes_a_row_of_numbers_the_header(open_rows):
    assert read_texts(open_rows([["1", "2"], *(["5", answer] for answer in ANSWERS)], "2")) == ANSWERS


def test_text_names_the_header_of_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\n".join(["They said", *ANSWERS]).encode())))
    assert read_texts(TextFile.open("-", text="They said")) == ANSWERS


@pytest.mark.parametrize("answers", [["wrong size", "broken lid"], ["Price", "Delay"]])
@pytest.mark.parametrize(
    ("heading", "values"),
    [
        ("Passenger", ["Ada Mary King Noel", "Jan Piet Van Dam"]),
        ("Full name", ["maria de la luz", "jan van der berg"]),
        ("Item", ["Blue cotton shirt", "Red wool scarf"]),
        ("Job title", ["Head Baker", "Pilot"]),
    ],
)
def test_names_beside_short_answers_are_not_chosen(open_rows, heading, values, answers):
    with pytest.raises(SeedsortError, match=f"'{heading}', 'Why'"):
        open_rows([[heading, "Why"], *zip(values, answers, strict=True)])


def test_sentences_are_chosen_beside_long_names(open_rows):
    rows = [["Passenger", "Why"], *([f"Ada Mary King {last}", text] for last, text in zip("ABC", ANSWERS, strict=True))]
    assert read_texts(open_rows(rows)) == ANSWERS
