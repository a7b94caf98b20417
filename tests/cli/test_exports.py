"""Exports, from the command line to the result and on to its checks."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import polars as pl
import pytest

from seedsort import SeedClassifier
from seedsort.commands.corrections import Corrections
from seedsort.errors import SeedsortError

SORT = ["--categories", "late, bag"]
TEXTS = ["so late again today", '=HYPERLINK("a","my bag")', "@airline my bag is gone", "-late as ever, Ann"]
ROWS = [
    ["ResponseId", "Q2", "truth"],
    ["Response ID", "Was your bag late?", "Truth"],
    ['{"ImportId":"_recordId"}', '{"ImportId":"QID2_TEXT"}', '{"ImportId":"truth"}'],
    *([f"R{number}", text, "bag" if "bag" in text else "late"] for number, text in enumerate(TEXTS)),
    ["Total", "", ""],
]


def write_csv(path, rows, encoding="utf-8-sig"):
    with Path(path).open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=";"))


def test_a_survey_export_is_sorted_audited_and_reported(run):
    write_csv("in.csv", ROWS)
    summary = run("classify", "in.csv", *SORT, "-o", "out.csv").stderr
    assert "Sorted the column 'Q2' (Was your bag late?)" in summary
    assert "not sorted or counted: 3" in summary
    rows = read_csv("out.csv")
    assert [row[:3] for row in rows] == [[f"'{cell}" if cell[:1] == "=" else cell for cell in row] for row in ROWS]
    assert [row[3] for row in rows] == ["category", "", "", "late", "bag", "bag", "late", ""]
    assert json.loads(run("evaluate", "out.csv", "--label", "truth", "--json").stdout)["rows"] == 4

    run("audit", "out.csv", "-o", "audit.csv")
    header, *drawn = read_csv("audit.csv")
    assert sorted(row[:2] for row in drawn) == [["3", TEXTS[0]], *([str(n), f"'{TEXTS[n - 3]}"] for n in (4, 5, 6))]
    # Some spreadsheets save the apostrophe, and some do not.
    labelled = [[row, text.lstrip("'") if row == "4" else text, ROWS[int(row)][2]] for row, text, _ in drawn]
    write_csv("audit.csv", [header, *labelled])
    assert "(4 of 4" in run("evaluate", "out.csv", "--label", "truth").stdout
    done = run("report", "out.csv", "--audit", "audit.csv")
    assert "Accuracy 100.0%" in done.stdout
    assert "no category" not in done.stdout + done.stderr


def test_records_hold_no_subheaders(run):
    write_csv("in.csv", ROWS)
    assert "left out" in run("classify", "in.csv", *SORT, "-o", "out.parquet").stderr
    assert pl.read_parquet("out.parquet")["Q2"].to_list() == TEXTS


def test_the_sorted_sheet_of_a_workbook_is_found_again(run):
    book = openpyxl.Workbook()
    book.active.append(["Wave 2"])
    sheet = book.create_sheet("answers")
    for row in ROWS[:4] + ROWS[5:]:
        sheet.append(row)
    book.save("in.xlsx")
    run("classify", "in.xlsx", "--sheet", "answers", *SORT, "-o", "out.xlsx")
    assert openpyxl.load_workbook("out.xlsx").sheetnames == book.sheetnames
    assert "(3 of 3" in run("evaluate", "out.xlsx", "--label", "truth").stdout


def test_corrections_go_by_name_and_keep_their_other_columns(run):
    write_csv("in.csv", ROWS)
    write_csv("fixes.csv", [["note", "Category", "text"], ["sure", "late", f"'{TEXTS[1]}"], ["ask", "", "unsure"]])
    run("classify", "in.csv", *SORT, "--corrections", "fixes.csv", "-o", "out.csv")
    assert read_csv("out.csv")[4][3] == "late"
    Corrections.read(path := Path("fixes.csv")).with_category(TEXTS[1], None).with_category("new", "bag").write(path)
    assert read_csv(path) == [
        ["note", "Category", "text"],
        ["sure", "", f"'{TEXTS[1]}"],
        ["ask", "", "unsure"],
        ["", "bag", "new"],
    ]


@pytest.mark.parametrize("seeds_encoding", ["utf-8", "cp850"])
def test_encoding_holds_for_the_texts_and_for_seeds_that_are_not_unicode(run, seeds_encoding):
    write_csv("in.csv", [["id", "text"], [1, "late £5"], [2, "bag ø"]], "cp850")
    Path("seeds.yaml").write_text("late £:\nbag ø:\n", seeds_encoding)
    options = ["--seeds", "seeds.yaml", "--language", "en", "--encoding", "cp850"]
    run("classify", "in.csv", *options, "-o", "out.csv")
    assert [row[1:3] for row in read_csv("out.csv")[1:]] == [["late £5", "late £"], ["bag ø", "bag ø"]]


@pytest.mark.parametrize(
    ("heading", "values", "groups"),
    [
        ("app", ["14.2.10", "14.2.11"], ["14.2.10", "14.2.11"]),
        ("OS version", ["14.10.12", "2025.1.3"], ["14.10.12", "2025.1.3"]),
        ("Datum", ["14.2.10", "14.2.11"], ["2010-02", "2011-02"]),
        ("wait_time", ["30000", "45000"], ["30000", "45000"]),
        ("time_to_update", ["30000", "45000"], ["30000", "45000"]),
        ("StartTime", ["30000", "45000"], ["1982-02", "2023-03"]),
        ("when", ["2025/03/01 9:00:00 AM GMT+1", "2025/09/01 3:05:00 p.m. GMT-3:30"], ["2025-03", "2025-09"]),
    ],
)
def test_only_dates_are_grouped_as_dates(run, heading, values, groups):
    pl.DataFrame({heading: values, "category": "a"}).write_csv("out.csv")
    shown = run("report", "out.csv", "--by", heading).stdout
    assert all(f"{heading}: {group}" in shown for group in groups)


def test_half_an_emoji_is_no_obstacle(run):
    texts = ["late \ud83d", "bag \udc00"]
    assert list(SeedClassifier(["late", "bag"]).fit(texts).predict(texts[:2])) == ["late", "bag"]
    with pytest.raises(SeedsortError, match="unprintable"):
        SeedClassifier(["late\ud83d", "bag"]).fit(texts)


def test_a_report_is_written_though_the_reader_of_the_table_has_gone(example, tmp_path):
    command = [sys.executable, "-m", "seedsort", "classify", example, *SORT, "--report", tmp_path / "page.html"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
    assert "late" in (tmp_path / "page.html").read_text("utf-8")


def test_any_letter_is_printed_under_a_windows_code_page(tmp_path):
    pl.DataFrame({"category": ["行李", "bagaż"]}).write_csv(path := tmp_path / "out.csv")
    command, environment = [sys.executable, "-m", "seedsort", "report", path], {"PYTHONIOENCODING": "cp1252"}
    assert (
        "行李" in subprocess.run(command, capture_output=True, env=os.environ | environment, check=True).stdout.decode()
    )
