import datetime as dt
import gzip
import io
import json
import sys
import zipfile
from decimal import Decimal

import openpyxl
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedsort.errors import SeedsortError
from seedsort.io import as_text, decoding, find_column, find_text_column, open_table, table_writer
from seedsort.io.formulas import guarded

SUFFIXES = [".csv", ".tsv", ".csv.gz", ".json", ".jsonl", ".jsonl.gz", ".parquet", ".xlsx"]


def save(path, *frames):
    with table_writer(path) as write:
        for frame in frames:
            write(frame)
    return path


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(derandomize=True, deadline=None, database=None, max_examples=20)
@given(texts=st.lists(st.none() | st.text(min_size=1) | st.text('=<r>/"\r\n, _x0', min_size=1), min_size=2))
def test_texts_survive_writing_and_reading(tmp_path_factory, suffix, texts):
    frame = pl.DataFrame({"id": [f"00{n}" for n in range(len(texts))], "text": pl.Series(texts, dtype=str)})
    path = save(tmp_path_factory.getbasetemp() / f"round{suffix}", frame[:1], frame[1:])
    expected = frame.with_columns(guarded(frame["text"])) if "sv" in suffix else frame
    assert open_table(path).read().rows() == expected.rows()


TYPED = pl.DataFrame(
    {
        "text": ["late", None],
        "count": [3, None],
        "id": [2**60 + 1, 2],
        "share": [0.25, float("inf")],
        "flag": [True, False],
        "day": [dt.date(2024, 3, 1), None],
        "at": [dt.datetime(2024, 3, 1, 9, 30), None],
        "zoned": [dt.datetime(2024, 3, 1, 9, 30, tzinfo=dt.UTC), None],
        "clock": [dt.time(9, 30), None],
        "wait": [dt.timedelta(minutes=5), None],
        "price": [Decimal("1.10"), None],
        "tags": [["a", "é"], []],
        "user": [{"name": "x"}, None],
        "raw": [b"ab", None],
        "kind": pl.Series(["a", "b"], dtype=pl.Categorical),
        "nothing": [None, None],
    }
)


def test_parquet_keeps_every_type(tmp_path):
    assert open_table(save(tmp_path / "a [1].parquet", TYPED[:1], TYPED[1:])).read().equals(TYPED)


@pytest.mark.parametrize("suffix", [".csv", ".json", ".xlsx"])
def test_types_are_written_sensibly_elsewhere(tmp_path, suffix):
    back = open_table(save(tmp_path / f"a{suffix}", TYPED)).read()
    row = {column.name: as_text(column)[0] for column in back}
    assert back.shape == TYPED.shape
    assert (row["count"], row["id"], row["day"]) == ("3", str(2**60 + 1), "2024-03-01")
    assert (row["at"], row["clock"], row["price"]) == ("2024-03-01 09:30:00", "09:30:00", "1.10")
    assert (json.loads(row["tags"]), json.loads(row["user"])) == (["a", "é"], {"name": "x"})


def test_txt_output_keeps_the_added_columns(tmp_path):
    path = save(tmp_path / "a.txt", pl.DataFrame({"text": ["a, b"], "category": ["c"]}))
    assert path.read_text("utf-8") == "text\tcategory\na, b\tc\n"


def test_an_empty_text_is_still_a_row_of_the_output(file, tmp_path):
    frame = open_table(file("a\n\nb\n", "a.txt")).read().with_columns(category=None)
    assert open_table(save(tmp_path / "out.csv", frame)).read().height == 3


def test_workbook_cells_stay_text(tmp_path):
    texts = ["=1+1", "+1", "@a", "{=SUM(A1)}", "https://example.com", "007", "<r><t>x</t></r>"]
    sheet = openpyxl.load_workbook(save(tmp_path / "a.xlsx", pl.DataFrame({"=text": texts}))).active
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet["A"]] == [
        (text, "s", None) for text in ["=text", *texts]
    ]


@pytest.mark.parametrize("above", [[], [["Export"], []], [[], [], ["Export"], ["Made on", "Monday"]]])
def test_a_sheet_with_titles_and_mixed_columns(tmp_path, above):
    day = dt.date(2024, 3, 1)
    rows = [["id", "text", "score", "day", "mixed"], [1, "NA", 2.5, day, 7], [], [2, "null", "NA", day, "x"]]
    table = open_table(workbook(tmp_path / "a.xlsx", data=above + rows))
    assert table.columns == rows[0]
    assert table.read().rows() == [(1, "NA", "2.5", day, "7"), (2, "null", "NA", day, "x")]


def test_mixed_cells_keep_their_digits_and_dates(tmp_path):
    cells = [0.1234567890123, 12345678901234, dt.datetime(2024, 3, 1, 9, 30), True, "x"]
    table = open_table(workbook(tmp_path / "a.xlsx", data=[["text"], *([cell] for cell in cells)]))
    expected = ["0.1234567890123", "12345678901234", "2024-03-01 09:30:00", "true", "x"]
    assert table.read()["text"].to_list() == expected


def test_a_far_cell_with_only_a_style_is_no_obstacle(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = "text", "late"
    book.active["XFD1048576"].number_format = "0.00"
    book.save(tmp_path / "a.xlsx")
    assert open_table(tmp_path / "a.xlsx").read().rows() == [("late",)]


def test_a_sheet_of_notes_is_passed_over(tmp_path):
    path = workbook(tmp_path / "a.xlsx", About=[["Exported on Monday"]], data=[["id", "text"], [1, "a"]])
    assert open_table(path).read().rows() == [(1, "a")]


def test_several_sheets(tmp_path):
    path = workbook(tmp_path / "a.xlsx", March=[["text"], ["a"]], April=[["text"], ["b"]])
    with pytest.raises(SeedsortError, match=r"'March', 'April'\. Pass --sheet"):
        open_table(path)
    with pytest.raises(SeedsortError, match="Did you mean 'April'"):
        open_table(path, sheet="Aprl")
    assert open_table(path, sheet="april ").read().item() == "b"


@pytest.mark.parametrize(
    "content",
    [
        '[{"text": "a"}, {"text": "b"}]',
        '["a", "b"]',
        '{"count": 2, "data": [{"text": "a"}, {"text": "b"}]}',
        '{"text": ["a", "b"]}',
        '{"text": {"0": "a", "1": "b"}}',
        '{"text": "a"}\r\n\r\n{"text": "b"}',
        '\ufeff"a"\n"b"\n',
    ],
)
def test_json_layouts(file, content):
    if not content.startswith("{"):
        assert open_table(file(content, "a.jsonl")).read()["text"].to_list() == ["a", "b"]
    assert open_table(file(content, "a.json")).read().to_dict(as_series=False) == {"text": ["a", "b"]}


@pytest.mark.parametrize("block_bytes", [16, 4096])
def test_json_lines_with_late_keys_and_mixed_types(file, monkeypatch, block_bytes):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", block_bytes)
    rows = [
        {"id": 1, "n": 1, "x": [1], "big": 2**63 + 1, "none": {}},
        {"id": "b", "n": 2.5, "x": 'a "b"', "late": {"k": [1]}},
        {"id": True, "n": float("nan"), "x": {"q": 'a "b"'}, "text": "cut \ud83d"},
    ]
    frame = open_table(file("\n".join(map(json.dumps, rows)), "a.jsonl")).read()
    assert frame["id"].to_list() == ["1", "b", "true"]
    assert frame["n"].to_list() == [1, 2.5, None]
    assert (frame["x"][0], frame["x"][1], json.loads(frame["x"][2])) == ("[1]", 'a "b"', {"q": 'a "b"'})
    assert int(frame["big"][0]) == 2**63 + 1
    assert (frame["late"][1], frame["text"][2]) == ({"k": [1]}, "cut ?")


def test_odd_json_values_reach_parquet(file, tmp_path):
    frame = open_table(file(json.dumps({"id": 10**45, "extra": {"a": [{}]}}), "a.jsonl")).read()
    assert open_table(save(tmp_path / "a.parquet", frame)).read().rows() == [(str(10**45), '{"a": [{}]}')]


def test_a_workbook_that_declares_too_many_strings(tmp_path):
    with zipfile.ZipFile(workbook(tmp_path / "a.xlsx", data=[["text"]])) as old:
        parts = {name: old.read(name) for name in old.namelist()}
    parts["xl/sharedStrings.xml"] = b'<sst uniqueCount="99999999999"></sst>'
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as new:
        for name, content in parts.items():
            new.writestr(name, content)
    with pytest.raises(SeedsortError, match="declares more strings"):
        open_table(tmp_path / "a.xlsx")


def test_bad_json_names_its_line(file):
    with pytest.raises(SeedsortError, match="Line 3 "):
        open_table(file('{"text": "a"}\n\n{"text": "b\n', "a.jsonl")).read()


@pytest.mark.parametrize("suffix", [".csv", ".jsonl.gz", ".parquet"])
def test_batches_are_bounded_ordered_and_repeatable(tmp_path, suffix):
    frame = pl.select(id=pl.int_range(120_000).cast(str), text=pl.lit('say "hi",\nplease'))
    table = open_table(save(tmp_path / f"a{suffix}", frame))
    assert 60_000 < table.estimated_rows < 300_000
    assert all(0 < batch.height <= 50_000 for batch in table.batches())
    assert table.read(["text", "id"]).equals(frame.select("text", "id"))


def test_a_folder_and_a_pattern(file, tmp_path):
    file("text,id\nsecond,2\n", "b.csv")
    file('{"id": 1, "text": "first"}', "a.jsonl")
    file("not data", "_SUCCESS")
    assert open_table(tmp_path).read().rows() == [("1", "first"), ("2", "second")]
    assert open_table(tmp_path / "*.csv").paths == [tmp_path / "b.csv"]
    file("tweet\nthird\n", "c.csv")
    with pytest.raises(SeedsortError, match=r"c\.csv has the columns 'tweet'"):
        open_table(tmp_path)


def test_a_missing_file_or_unknown_format(file, tmp_path):
    file("text\na\n")
    with pytest.raises(SeedsortError, match=r"Did you mean 'texts\.csv'"):
        open_table(tmp_path / "text.csv")
    with pytest.raises(SeedsortError, match="format"):
        open_table(file("a", "a.docx"))


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        (b"id,text\n1,late\n", [("1", "late")]),
        (gzip.compress(b"id,text\n1,late\n", mtime=0), [("1", "late")]),
        (b'tweet\n"late, again"\n', [("late, again",)]),
        (b"football\nlate, again\n", [("football",), ("late, again",)]),
        (b"late, again\nlost, again\n", [("late, again",), ("lost, again",)]),
        (b"bad review\ngood crew\n", [("bad review",), ("good crew",)]),
        (b'{"text": "a"}\n{"text": "b"}\n', [("a",), ("b",)]),
    ],
)
def test_standard_input_can_be_read_twice(monkeypatch, content, rows):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    table = open_table("-")
    assert table.read().rows() == table.read().rows() == rows
    (spool,) = table.paths
    del table
    assert not spool.exists()


def test_standard_output_is_csv_in_utf8(capsysbinary):
    frame = pl.DataFrame({"text": ["é, 😀"], "confidence": [0.5]})
    save(None, frame, frame)
    assert capsysbinary.readouterr().out.decode() == "text,confidence\n" + '"é, 😀",0.5\n' * 2


def test_as_text():
    assert as_text(pl.Series([3.0, 2.5, float("nan"), None])).to_list() == ["3", "2.5", None, None]
    assert as_text(pl.Series(["a", 3.0, None], dtype=pl.Object)).to_list() == ["a", "3", None]
    assert all(as_text(column).dtype == pl.String for column in TYPED)


def test_find_column():
    assert find_column(["id", "tweet "], "Tweet") == "tweet "
    with pytest.raises(SeedsortError, match="The columns are 'id', 'tweet '"):
        find_column(["id", "tweet "], "body")
    with pytest.raises(SeedsortError, match="could mean"):
        find_column(["Text", "TEXT"], "text")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("tweet_id,Tweet ,note\n1,a,this is a long note\n", "Tweet "),
        ("who,said,link\nAnn Lee,my bag never came,http://a.example/b\n", "said"),
        ("编号,句子\n1,我的行李丢了找不到\n", "句子"),
        ("review_id,review\n1,bad\n", "review"),
    ],
)
def test_the_only_text_column_is_found(file, content, expected):
    assert find_text_column(open_table(file(content)), None) == expected


def test_several_text_columns_are_listed(file):
    table = open_table(file("id,subject,body\n1,my bag is lost,it never came at all\n"))
    with pytest.raises(SeedsortError, match=r"'subject', 'body'\. Pass --text"):
        find_text_column(table, None)
    assert find_text_column(table, None, exclude=["Subject"]) == "body"


@pytest.mark.parametrize("name", ["", "a.b", "^a$"])
def test_odd_column_names_survive_parquet(tmp_path, name):
    frame = pl.DataFrame({"text": ["a"], name: pl.Series(["x"], dtype=pl.Enum(["y", "x"]))})
    table = open_table(save(tmp_path / "a.parquet", frame))
    assert table.read().schema == frame.schema
    assert table.read([name]).rows() == [("x",)]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(4, 5_000), st.sampled_from([0, 127, 255])), min_size=1, max_size=20))
def test_damaged_parquet_is_read_or_refused(tmp_path_factory, complaints, damage):
    complaints.write_parquet(buffer := io.BytesIO(), compression="uncompressed")
    content = bytearray(buffer.getvalue())
    for place, byte in damage:
        content[place] = byte
    (path := tmp_path_factory.mktemp("damaged") / "a.parquet").write_bytes(content)
    try:
        outcome = open_table(path).read().height
    except SeedsortError as error:
        outcome = str(error)
    assert outcome == complaints.height or "cannot be read as Parquet" in outcome


@pytest.mark.parametrize("kept_bytes", [0, 10_000, 1 << 20])
def test_json_lines_are_the_same_whether_or_not_they_stay_in_memory(file, monkeypatch, kept_bytes):
    monkeypatch.setattr("seedsort.io.decoding.BLOCK_BYTES", 1_000)
    monkeypatch.setattr("seedsort.io.json_rows._KEPT_BYTES", kept_bytes)
    rows = [{"id": number, "text": 'the "late": flight'} for number in range(2_000)]
    table = open_table(file("".join(json.dumps(row) + "\n" for row in rows), "texts.jsonl"))
    assert table.read().to_dicts() == table.read().to_dicts() == rows
