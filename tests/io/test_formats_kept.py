"""Results that open where they came from."""

import datetime as dt
import re
import sys
import zipfile
from decimal import Decimal

import openpyxl
import polars as pl
import pyarrow as pa
import pyreadstat
import pytest
import xlsxwriter
from pyarrow import parquet

from seedsort.errors import SeedsortError
from seedsort.io import as_text, check_table_output, find_text_column, open_table, table_writer
from seedsort.io.formulas import guarded


def extend(source, target):
    """Add two columns, as sorting does."""
    table = open_table(source, sheet="answers" if source.suffix.startswith(".xls") else None)
    check_table_output(target, table)
    with table_writer(target, table) as write:
        for rows, is_data in table.parts():
            added = pl.DataFrame({"category": ["a <b> & c"] * len(rows), "confidence": 0.5})
            write(rows.hstack(added if is_data else added.clear(len(rows))))
    return target


@pytest.mark.parametrize(
    ("content", "name", "start"),
    [
        ("id;text\n1;für\n".encode(), "a.csv", b"id;text;"),
        ("id;text\n1;für\n".encode("utf-8-sig"), "a.csv", b"\xef\xbb\xbfid;text;"),
        ("id,text\n1,für die Größe\n".encode("cp1252"), "a.csv", b"\xef\xbb\xbfid,text,"),
        ("id\ttext\n1\tfür\n".encode("utf-16"), "a.csv", b"\xef\xbb\xbfid\ttext\t"),
        ("id\ttext\n1\tfür\n".encode(), "a.tsv", b"id,text,"),
    ],
)
def test_a_csv_keeps_its_separator_and_marks_utf8_where_excel_needs_it(file, tmp_path, content, name, start):
    written = extend(file(content, name), tmp_path / "out.csv").read_bytes()
    assert written.startswith(start)
    assert "für".encode() in written


@pytest.mark.parametrize(
    "cell", ["=1+1", "\t=A1", "+SUM(A1)", "-2+3+cmd|' /C calc'!A0", "@SUM (A1)", "-1+\nNOW()", "＝A1"]
)
def test_a_cell_that_would_run_is_guarded_once(cell):
    assert guarded(guarded(pl.Series([cell, None]))).to_list() == [f"'{cell}", None]


@pytest.mark.parametrize("cell", ["@united my bag", "-5", "+44 (0)20 7946", "-late (again)", "a=b", "SUM(A1)"])
def test_other_cells_stay_as_they_are(cell):
    assert guarded(pl.Series([cell])).item() == cell


def test_a_heading_is_guarded_too(file, tmp_path):
    assert extend(file("=A1,text\n1,late\n"), tmp_path / "out.csv").read_text("utf-8").startswith("'=A1,text")


@pytest.fixture
def workbook(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "in.xlsx") as book:
        book.add_worksheet("notes").write(0, 0, "keep me")
        sheet, bold = book.add_worksheet("answers"), book.add_format({"bold": True})
        sheet.write("B1", "March")
        sheet.write_row("B3", ["Region", "Share", "Link", "Comment"], bold)
        sheet.merge_range("B4:B5", "North", bold)
        sheet.write("B7", "South")
        for row in (4, 5, 7):
            sheet.write_formula(f"C{row}", "=1/8", book.add_format({"num_format": "0.0%"}), 0.125)
            sheet.write_url(f"D{row}", "https://example.com", string="ticket")
            sheet.write(f"E{row}", f"it came {row} days late")
            sheet.write_blank(f"F{row}", None, bold)
            sheet.write_blank(f"K{row}", None, bold)
        sheet.write("B8", "Total")
        sheet.set_column("D:D", options={"hidden": True})
        sheet.set_column("F:Z", options={"hidden": True})
        sheet.autofilter("B3:E7")
    return path


def test_a_workbook_keeps_all_but_gains_columns(workbook, tmp_path):
    book = openpyxl.load_workbook(out := extend(workbook, tmp_path / "out.xlsx"))
    sheet = book["answers"]
    assert [cell.value for cell in sheet["F"]] == [None, None, "category", *["a <b> & c"] * 2, None, "a <b> & c", None]
    assert (sheet["G4"].value, sheet["G3"].font.bold, sheet["K4"].font.bold) == (0.5, True, True)
    assert (sheet["C4"].value, sheet["C4"].number_format) == ("=1/8", "0.0%")
    assert sheet["D4"].hyperlink.target == "https://example.com"
    assert [sheet.column_dimensions[column].hidden for column in "DFH"] == [True, False, True]
    assert (str(sheet.merged_cells), sheet.auto_filter.ref) == ("B4:B5", "B3:G7")
    assert (book["notes"]["A1"].value, sheet["B1"].value) == ("keep me", "March")
    back = open_table(out, usual_column="^confidence$").read()
    assert back.select("Region", "Share").rows() == [("North", 0.125), ("North", 0.125), ("South", 0.125)]


def rewritten(path, target, change):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name).decode()) if "worksheets/sheet" in name else old.read(name))
    return target


def test_a_sheet_whose_xml_has_a_prefix(workbook, tmp_path):
    def prefixed(xml):
        return re.sub(r"<(/?)(?=[a-z])", r"<\1x:", xml).replace("xmlns=", "xmlns:x=")

    out = extend(rewritten(workbook, tmp_path / "odd.xlsx", prefixed), tmp_path / "out.xlsx")
    assert openpyxl.load_workbook(out)["answers"]["G7"].value == 0.5


def test_an_excel_table_takes_in_the_new_columns_and_macros_are_left_out(tmp_path):
    (macros := tmp_path / "vbaProject.bin").write_bytes(b"macros")
    with xlsxwriter.Workbook(path := tmp_path / "in.xlsm") as book:
        columns = [{"header": "id"}, {"header": "text"}]
        book.add_worksheet("answers").add_table("A1:B3", {"data": [[1, "late"], [2, "lost"]], "columns": columns})
        book.add_vba_project(macros)
    (table,) = openpyxl.load_workbook(out := extend(path, tmp_path / "out.xlsx"))["answers"].tables.values()
    assert (table.ref, table.column_names) == ("A1:D3", ["id", "text", "category", "confidence"])
    with zipfile.ZipFile(out) as archive:
        assert not any(re.search(b"vbaProject|macro", archive.read(name)) for name in archive.namelist())


def test_days_counted_from_1904(tmp_path):
    book = openpyxl.Workbook()
    book.epoch = dt.datetime(1904, 1, 1)
    book.active.append(["day", "time"])
    book.active.append(row := (dt.date(2025, 3, 1), dt.time(9, 30)))
    book.save(tmp_path / "a.xlsx")
    assert open_table(tmp_path / "a.xlsx").read().rows() == [row]


def test_a_cell_is_measured_in_utf16_units(file, tmp_path):
    with pytest.raises(SeedsortError, match="32,767"):
        check_table_output(tmp_path / "out.xlsx", open_table(file("text\n" + "😀" * 16_384)))


def test_spss_keeps_its_codes_and_labels(tmp_path):
    codes = {1: "North", 9: "Refused"}
    pyreadstat.write_sav(
        pl.DataFrame({"area": [1.0, 2.0, 9.0], "q1": ["it came very late", "it was für nothing", ""]}),
        path := tmp_path / "in.sav",
        column_labels={"q1": "What happened?"},
        variable_value_labels={"area": codes},
        missing_ranges={"area": [9]},
        variable_measure={"area": "nominal"},
    )
    table = open_table(path)
    assert find_text_column(table, None) == table.column("what happened?") == "q1"
    assert table.read()["area"].to_list() == ["North", "2", None]
    back, metadata = pyreadstat.read_sav(extend(path, tmp_path / "out.sav"), user_missing=True, output_format="polars")
    assert back.row(2) == (9, "", "a <b> & c", 0.5)
    assert (metadata.variable_value_labels, metadata.column_labels[1]) == ({"area": codes}, "What happened?")
    assert (metadata.missing_ranges["area"], metadata.variable_measure["area"]) == ([{"lo": 9, "hi": 9}], "nominal")


def test_headings_become_spss_names_and_labels(file, tmp_path):
    table = open_table(extend(file("1st try,by,What happened?,what happened\nx,y,late,\n"), tmp_path / "out.sav"))
    assert table.columns[:4] == ["v1st_try", "vby", "What_happened", "what_happened_2"]
    assert table.read(["What happened?"]).item() == "late"


def test_spss_without_its_extra_or_damaged(file, tmp_path, monkeypatch):
    with pytest.raises(SeedsortError, match="cannot be read as an SPSS file"):
        open_table(file("text\n", "a.sav"))
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(SeedsortError, match="--extra spss"):
        check_table_output(tmp_path / "out.sav", open_table(file("text\nlate\n")))


def test_parquet_types_that_polars_lacks(tmp_path):
    columns = {
        "at": pa.array([dt.datetime(2025, 3, 1, 20, tzinfo=dt.UTC)], pa.timestamp("s", "+05:30")),
        "small": pa.array([Decimal("1.50")], pa.decimal256(10, 2)),
        "large": pa.array([Decimal(10**45)], pa.decimal256(50, 0)),
        "nested": pa.array([[{"price": Decimal(2)}]], pa.list_(pa.struct([("price", pa.decimal256(5, 0))]))),
    }
    parquet.write_table(pa.table(columns), tmp_path / "a.parquet")
    at, *others = (as_text(column).item() for column in open_table(tmp_path / "a.parquet").read())
    assert re.fullmatch(r"2025-03-02 01:30:00(\.0+)?\+05:30", at)
    assert others == ["1.50", str(10**45), '[{"price": "2"}]']


@pytest.mark.parametrize("pattern", ["", "**/*.parquet"])
def test_hive_folders_are_columns(tmp_path, pattern):
    rows = pl.DataFrame({"text": ["late", "lost"], "year": ["2024", "2025"], "area": ["North/East", None]})
    parquet.write_to_dataset(rows.to_arrow(), tmp_path / "set", partition_cols=["year", "area"])
    table = open_table(tmp_path / "set" / pattern)
    assert table.read().equals(rows)
    assert table.read(["year"])["year"].to_list() == ["2024", "2025"]
