"""Cell values are read and written unchanged, or the input is rejected."""

import datetime as dt
import json
import zipfile
from xml.etree import ElementTree

import openpyxl
import polars as pl
import pyreadstat
import pytest
import xlsxwriter

from seedsort.errors import SeedsortError
from seedsort.io import decoding, open_table, table_writer

LONG_ID = 9_007_199_254_740_993


def append_column(source, target, name="category"):
    table = open_table(source)
    with table_writer(target, table) as write:
        write(table.read().with_columns(pl.lit("new").alias(name)))
    return target


@pytest.mark.parametrize("valid", ["crème brûlée", "包裹丢了", "it’s late"])
@pytest.mark.parametrize("invalid", [b"\x80 5", b"\x93ok\x94", b"cut \xe2\x80", b"\x81"])
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_invalid_bytes_in_utf8_name_their_line(file, valid, invalid, name):
    with pytest.raises(SeedsortError, match="line 3"):
        open_table(file(f"text\n{valid}\n".encode() + invalid + b"\n", name)).read()


@pytest.mark.parametrize(
    "lines",
    [
        ["id,text,stars", "1,fine,4", '2,"Too small,1', "3,broken,2", '4,it is 12",5'],
        ["id;text", "1;fine", '2;"Too small, sadly', "", '3;it is 12"'],
        ["text,ref", "fine,R1", '"Too small,R2', 'it is 12",R3'],
        ["id,text,size", "1,fine,4", '2,"Too small,8', '3,too big,12"'],
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("block_bytes", [16, 4096])
def test_quotes_that_merge_rows_name_their_line(file, monkeypatch, lines, line_end, block_bytes):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", block_bytes)
    with pytest.raises(SeedsortError, match="quote at line 3 "):
        open_table(file(line_end.join(lines))).read()


@pytest.mark.parametrize(
    "content", ['text\nfine\n"Too small\nit is 12"\n', 'who,text\nKim,ok\nAl,"Small\nJo,it is 12"\n']
)
def test_quotes_that_may_merge_rows_are_logged_once(file, caplog, content):
    table = open_table(file(content))
    with caplog.at_level("INFO", "seedsort"):
        assert table.read().height == table.read().height == 2
    assert caplog.text.count("quote at line 3 ") == 1


@pytest.mark.parametrize("text", ["Hello, team\nThanks, Kim", "I paid\n1,500 euros", "one\ntwo,three", "a\n\nb\n"])
def test_a_multi_line_text_is_one_cell(file, caplog, text):
    with caplog.at_level("INFO", "seedsort"):
        assert open_table(file(f'id,text\n1,"{text}"\n2,fine\n')).read()["text"].to_list() == [text, "fine"]
    assert not caplog.text


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
@pytest.mark.parametrize("ids", [[LONG_ID, *[3] * 3_000, 2.5], [2.5, *[3] * 3_000, -LONG_ID], [LONG_ID * 10**6, 2.5]])
@pytest.mark.parametrize("block_bytes", [4096, 1 << 20])
def test_a_long_integer_among_floats_keeps_its_digits(file, monkeypatch, name, ids, block_bytes):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", block_bytes)
    records = [{"id": value, "user": {"ids": [value]}, "score": 0.5} for value in ids]
    content = json.dumps(records) if name == "a.json" else "\n".join(map(json.dumps, records))
    expected = [(str(value), {"ids": [str(value)]}, 0.5) for value in ids]
    assert open_table(file(content, name)).read().rows() == expected


def test_long_integers_alone_and_large_floats_stay_numbers(file):
    assert open_table(file(f'{{"id": {LONG_ID}}}', "a.jsonl")).read().item() == LONG_ID
    assert open_table(file('{"mass": 2.5e30}', "a.jsonl")).read().item() == 2.5e30


def test_floats_in_another_file_do_not_round_a_long_integer(file, tmp_path):
    file(f'{{"id": {LONG_ID}}}', "a.jsonl")
    file('{"id": 2.5}', "b.jsonl")
    assert open_table(tmp_path).read()["id"].to_list() == [str(LONG_ID), "2.5"]


@pytest.mark.parametrize(
    ("number_format", "values", "expected"),
    [
        ("000000", [42, 1234567, None, "none", 2.5], ["000042", "1234567", None, "none", "2.5"]),
        (r"00000\-0000", [21340042], ["02134-0042"]),
        ('"No. "0000;@', [7], ["No. 0007"]),
        ("00", [11, 12], [11, 12]),
        ("0.00", [3], [3]),
        ("#,##0", [3000], [3000]),
    ],
)
def test_zero_padded_numbers_are_read_as_displayed(tmp_path, number_format, values, expected):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row("C3", ["text", "code"])
        sheet.write_column("C4", ["too small"] * len(values))
        sheet.write_column("D4", values, workbook.add_format({"num_format": number_format}))
    assert open_table(path).read()["code"].to_list() == expected


@pytest.mark.parametrize("content", ["=LEN(A3)", "#N/A", 5])
@pytest.mark.parametrize("column", ["B", "C"])
def test_a_column_without_a_heading_is_not_overwritten(tmp_path, content, column):
    workbook = openpyxl.Workbook()
    for text in ["text", "too small", "too big"]:
        workbook.active.append([text])
    workbook.active[f"{column}3"] = content
    workbook.save(tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(append_column(tmp_path / "a.xlsx", tmp_path / "b.xlsx")).active
    assert sheet[f"{column}3"].value == content
    assert [cell.value for cell in list(sheet.columns)[-1]] == ["category", "new", "new"]


def test_a_table_column_name_keeps_its_line_break(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as workbook:
        options = {"data": [[1, "too small"]], "columns": [{"header": "id"}, {"header": "Why?\n(if any)"}]}
        workbook.add_worksheet().add_table("A1:B2", options)
    output = append_column(path, tmp_path / "b.xlsx", "Why?\n(if any)_category")
    with zipfile.ZipFile(output) as archive:
        columns = ElementTree.fromstring(archive.read("xl/tables/table1.xml")).iterfind(".//{*}tableColumn")
    names = [openpyxl.utils.escape.unescape(column.get("name")) for column in columns]
    assert names == [cell.value for cell in openpyxl.load_workbook(output).active[1]]
    assert names[2] == "Why?\n(if any)_category"


@pytest.mark.parametrize("seconds", [200_000.0, -90.0, 86_400.0])
@pytest.mark.parametrize("variable_format", ["TIME10", "DTIME12"])
def test_spss_durations_are_unchanged(tmp_path, seconds, variable_format):
    frame = pl.DataFrame({"wait": [seconds, 60.5, None], "start": 3_600.0, "day": 13_900_032_000.0, "text": "slow"})
    formats = {"wait": variable_format, "start": "TIME8", "day": "DATE11"}
    pyreadstat.write_sav(frame, path := tmp_path / "a.sav", variable_format=formats)
    output = append_column(path, tmp_path / "b.sav")
    written, metadata = pyreadstat.read_sav(output, disable_datetime_conversion=True, output_format="polars")
    assert written.drop("category").equals(frame)
    assert metadata.original_variable_types.items() >= formats.items()
    assert open_table(path).read().row(0)[:2] == (dt.timedelta(seconds=seconds), dt.time(1))
