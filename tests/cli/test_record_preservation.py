"""Every input record reaches the output once and unchanged, or is counted in a message."""

import csv
import re
from pathlib import Path

import openpyxl
import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from seedsort import SeedClassifier

HEADINGS = ["Case", "Kind", "2031", "7", "", "Comment", "Seen?"]
WORDS = ["Complaint", "Text", "Title", "Total", "Why?", "007", "2031", "-99", "", "cold soup", 'a 9" pan', "é; ü, 汉"]
CELLS = st.sampled_from(WORDS) | st.text('ab ,;"\n', max_size=6).map("x{}y".format)


@pytest.fixture(scope="module")
def model_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.seedsort"
    texts = ["cold soup again", "the soup was cold", "slow waiter again", "the waiter was slow"] * 5
    SeedClassifier(["soup", "waiter"], embeddings="corpus", judge="none").fit(texts).save(path)
    return path


@st.composite
def generate_tables(draw):
    header = draw(st.lists(st.sampled_from(HEADINGS), max_size=3, unique=True))
    header.insert(draw(st.integers(0, len(header))), "They said")
    row = st.lists(CELLS, min_size=len(header), max_size=len(header))
    return header, draw(st.lists(row | st.just([""] * len(header)), min_size=1, max_size=8))


def write_table(path, rows, separator):
    if path.suffix == ".xlsx":
        workbook = openpyxl.Workbook()
        for row in rows:
            workbook.active.append([cell or None for cell in row])
        workbook.save(path)
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=separator).writerows(rows)


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(generate_tables(), st.sampled_from([".csv", ".tsv", ".xlsx"]), st.booleans())
def test_each_record_is_written_once_or_counted(run, model_path, table, suffix, has_title):
    header, records = table
    titles = [["Spring wave"], []] if has_title else []
    write_table(path := Path(f"in{suffix}"), [*titles, header, *records], "\t" if suffix == ".tsv" else ",")
    result = run("predict", model_path, path, "--text", "They said", "--language", "en", "-o", "out.jsonl")

    counts = dict(re.findall(r"(Title rows|Rows of further)[^\n]*? counted: (\d+)", result.stderr))
    assert int(counts.get("Title rows", 0)) == has_title
    output = pl.read_ndjson("out.jsonl").rows() if Path("out.jsonl").stat().st_size else []
    width = len(header) - (header[-1] == "" and not any(record[-1] for record in records))
    written = [[cell or "" for cell in row[:width]] for row in output if any(row[:width])]
    expected = [record[:width] for record in records if any(record)]
    assert len(written) + int(counts.get("Rows of further", 0)) == len(expected)
    assert any(written == expected[start : start + len(written)] for start in range(3))
