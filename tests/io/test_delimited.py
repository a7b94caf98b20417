import csv
import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedsort.errors import SeedsortError
from seedsort.io import decoding, find_text_column, open_table, table_writer

HEADER = ["id", "words", "amount"]
ROWS = [
    ("007", "The café was shut, again", "1e5"),
    ("00123", 'She said "no"; then left', "NA"),
    ("3", "null", None),
    ("4", "two\nlines – it’s fine", "2"),
]


def delimited(rows=(HEADER, *ROWS), separator=",", ending="\n", **options):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, lineterminator="\r\n", **options).writerows(rows)
    return buffer.getvalue().replace("\r\n", ending)


CLEAN = delimited()
FORMS = {
    "clean": CLEAN,
    "semicolons": delimited(separator=";"),
    "tabs": delimited(separator="\t"),
    "pipes": delimited(separator="|"),
    "sep line": "sep=;\r\n" + delimited(separator=";"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": delimited(separator="\t", ending="\r\n").encode("utf-16"),
    "utf-16 with no bom": CLEAN.encode("utf-16-le"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": delimited(ending="\r\n"),
    "doubled cr": delimited(ending="\r\r\n"),
    "cr": delimited(ending="\r"),
    "no last line end": CLEAN.rstrip(),
    "gzip": gzip.compress(CLEAN.encode()),
    "title": "Customer export\n" + CLEAN,
    "title with a comma": "Export, March 2024\n\n" + delimited(separator=";"),
    "padded titles": "Customer export,,\nCreated,2024-03-01,\n,,\n" + CLEAN,
    "blank lines first": "\n\n" + CLEAN,
    "trailing empty column": delimited([[*row, None] for row in (HEADER, *ROWS)]),
    "trailing separator on rows only": delimited([HEADER, *([*row, None] for row in ROWS)]),
    "short rows": CLEAN.replace("null,", "null"),
    "groups above the header": "About,,Sums\n" + CLEAN,
    "fence": f"```csv\n{CLEAN}```\n",
    "quoted empty rows": CLEAN + '"","",""\n',
    "a line of spaces": CLEAN.replace("3,null", "   \n3,null"),
    "empty rows": CLEAN.replace("3,null", "\n,,\n3,null") + ",,\n\n",
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("block_bytes", [None, 48])
def test_every_form_reads_as_the_clean_file(file, monkeypatch, form, block_bytes):
    if block_bytes and "1252" not in form:
        monkeypatch.setattr(decoding, "BLOCK_BYTES", block_bytes)
    table = open_table(file(FORMS[form]))
    assert table.columns == HEADER
    assert table.read().rows() == ROWS
    assert find_text_column(table, None) == "words"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize(
    "text",
    [
        "It’s “late” – again…",
        "Die Größe der Straße ist schön",
        "Très déçu, où est mon bagage à Noël ?",
        "¿Dónde está mi maleta, señor?",
        "Zürich",
    ],
)
def test_western_texts_keep_their_letters(file, text, encoding):
    assert open_table(file(f"text\n{text}\n".encode(encoding))).read()["text"].to_list() == [text]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("我的行李丢了，航班也晚点了三个小时", "gb18030"),
        ("Мой багаж потерян, рейс задержан", "cp1251"),
        ("\x1b[31mred\x1b[0m é 😀", "utf-8"),
        ("मेरा सामान खो गया", "utf-8"),
    ],
)
def test_other_scripts(file, text, encoding):
    assert open_table(file(f"{text}\n".encode(encoding), "a.txt")).read().item() == text


def test_the_first_accent_may_come_late(file):
    content = "text\n" + "a plain row of text\n" * 250_000 + "the café’s shut\n"
    assert open_table(file(content.encode("cp1252"))).read()["text"][-1] == "the café’s shut"


def test_mixed_encodings_name_the_line(file):
    path = file(("text\n" + "très déçu\n" * 20_000).encode() + "café au lait\n".encode("cp1252"))
    with pytest.raises(SeedsortError, match="line 20,002"):
        open_table(path).read()


@pytest.mark.parametrize(
    "texts",
    [
        ["late, again", "fine", "bag lost, no help, sad"],
        ["late, again", "lost, again", "rude, again"],
        ["late,again", "lost,again"],
        ["Question, where is my bag", "late, again"],
        ["a; b", "c | d", "e\tf"],
        ['a 5" screen', '"Great" service, they said', '"never closed', "next"],
        ["first", "", "NA", " spaces "],
    ],
)
@pytest.mark.parametrize("header", ["text", "remark"])
def test_one_column_keeps_its_punctuation(file, header, texts):
    table = open_table(file("\n".join([header, *texts]) + "\n"))
    assert table.read().to_dict(as_series=False) == {header: texts}


def test_one_column_below_a_title(file):
    assert open_table(file("My export\n\ntext\nlate, again\n")).read().rows() == [("late, again",)]


@pytest.mark.parametrize("separator", [",", "\t"])
def test_stray_quotes_swallow_no_rows(file, separator):
    texts = ['a 5" screen', '"Great" service', '"never closed', 'say "hi"', "last"]
    lines = [f"id{separator}text", *(f"{index}{separator}{text}" for index, text in enumerate(texts))]
    assert open_table(file("\n".join(lines))).read()["text"].to_list() == texts


def test_tabs_with_no_quoting(file):
    table = open_table(file('id\ttext\n1\t"it begins\n2\tit ends"\n', "a.tsv"))
    assert table.read()["text"].to_list() == ['"it begins', 'it ends"']


def test_a_row_with_too_many_cells_names_its_line(file):
    with pytest.raises(SeedsortError, match=r"Line 4 .* 3 cells, but the header has 2"):
        open_table(file('id,text\n1,"a\nb"\n2,late, again\n3,fine\n')).read()


def test_a_header_narrower_than_every_row_is_no_title(file):
    with pytest.raises(SeedsortError, match="Line 2"):
        open_table(file("id,words\n1,late, again\n2,lost, again\n")).read()


@pytest.mark.parametrize(
    "content", ["1,my bag is lost\n2,so late\n", "a,bag lost\nb,late\na,rude\n", "1,review\n2,so late\n"]
)
def test_no_header_keeps_the_first_row(file, content):
    table = open_table(file(content))
    assert table.columns == ["column_1", "column_2"]
    assert table.read().height == content.count("\n")


def test_a_doubtful_header_is_not_guessed(file):
    table = open_table(file("my bag is lost\nthe flight was late, again\n"))
    with pytest.raises(SeedsortError, match="could be a header or a text"):
        find_text_column(table, None)
    assert find_text_column(table, "My bag is lost") == "my bag is lost"


@pytest.mark.parametrize("header", [",text", "note,text,note,,,n", "*,text,^a$", "x^,text"])
def test_odd_headers_are_written_as_they_came(file, tmp_path, header):
    content = f"{header}\n" + ",".join(["1", "hello there", *"abcd"][: header.count(",") + 1]) + "\n"
    with table_writer(tmp_path / "out.csv") as write:
        write(open_table(file(content)).read())
    assert (tmp_path / "out.csv").read_text("utf-8") == content


def test_lines_are_never_sniffed(file):
    lines = ["text", "a,b", '"quoted"', "", "x\ty"]
    assert open_table(file("\r\n".join(lines), "a.txt")).read()["text"].to_list() == lines


@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a.json", "a.jsonl", "a.xlsx", "a.parquet", "a.csv.gz"])
def test_an_empty_file(file, name):
    with pytest.raises(SeedsortError, match=r"empty|damaged"):
        open_table(file(b"", name))


def test_a_header_alone(file):
    table = open_table(file("id,text\n"))
    assert list(table.batches()) == []
    assert table.read().shape == (0, 2)
    with pytest.raises(SeedsortError, match="no rows"):
        find_text_column(open_table(file("id,said\n")), None)


def test_a_gzip_file_cut_short(file):
    with pytest.raises(SeedsortError, match="cut short"):
        open_table(file(gzip.compress(CLEAN.encode())[:-12], "a.csv.gz")).read()


cells = st.text('ab é,;\t|"\n\\😀', min_size=1, max_size=8)


@settings(derandomize=True, deadline=None, database=None, max_examples=120)
@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=8), st.sampled_from(",;|"), st.integers(16, 99))
def test_any_cells_survive_any_block_size(tmp_path_factory, rows, separator, block_bytes):
    rows = [(str(index), *row) for index, row in enumerate(rows)]
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(delimited([["id", "text", "note"], *rows], separator).encode("utf-8-sig"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decoding, "BLOCK_BYTES", block_bytes)
        assert open_table(path).read().rows() == rows


def test_a_markdown_fence_is_no_row(file):
    assert open_table(file("```csv\nid,text\n1,late again\n```\n")).read().rows() == [("1", "late again")]


def test_a_character_cut_short_before_plain_text_is_refused(file, monkeypatch):
    monkeypatch.setattr("seedsort.io.decoding.BLOCK_BYTES", 4)
    with pytest.raises(SeedsortError, match="not text"):
        open_table(file(b"abcdefg\xc3abcdefgh\xa9\n", "texts.txt"), encoding="utf-8").read()
