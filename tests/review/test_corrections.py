import csv
from pathlib import Path

import polars as pl

from seedsort.commands.corrections import Corrections, text_keys

STORED = Path(__file__).parents[1] / "stored" / "v1" / "corrections.csv"


def test_corrections_start_no_formula_and_survive_a_spreadsheet(tmp_path):
    awkward = pl.Series(["=SUM(A1) late", "@desk -my bag", '\t+1, "café"\r\nagain; ok', "007", "'tis late"])
    corrections, path = Corrections(), tmp_path / "corrections.csv"
    for text in awkward:
        corrections = corrections.with_category(text, "late flight")
    corrections.write(path)
    rows = list(csv.reader(path.read_text("utf-8-sig").splitlines()))
    assert all(cell[0].isalpha() or cell[0] == "'" for row in rows for cell in row)
    with path.open("w", encoding="cp1252", newline="") as file:
        csv.writer(file, delimiter=";").writerows([rows[0], *([text.lstrip("'"), name] for text, name in rows[:0:-1])])
    assert Corrections.read(path).by_key.keys() == set(text_keys(awkward))


def test_columns_go_by_name_and_the_users_own_are_kept(tmp_path):
    (path := tmp_path / "corrections.csv").write_text("Who;Category;Text\nme;refund;pay up\n;refund;so late\nme;a;b\n")
    edited = Corrections.read(path).with_category("so late", "delay").with_category("b", None)
    edited.with_category("new", "refund").write(path)
    assert path.read_text("utf-8-sig").replace('"', "").splitlines() == [
        *("Who;Category;Text", "me;refund;pay up", ";delay;so late", "me;;b", ";refund;new")
    ]


def test_stored_corrections_act_exactly_as_labels(example, seeds, run):
    stored = dict(pl.read_csv(STORED).rows())
    rows = pl.read_csv(example).select("text", known=pl.col("text").replace_strict(stored, default=None)).reverse()
    assert rows["known"].count() == len(stored) == 3
    rows.write_csv("texts.csv")
    common = ["classify", "texts.csv", "--text", "text", "--seeds", seeds]
    assert run(*common, "--corrections", STORED).stdout == run(*common, "--label", "known").stdout


def test_classify_refuses_to_lose_or_ignore_corrections(example, seeds, run):
    (path := Path("corrections.csv")).write_bytes(STORED.read_bytes())
    common = ["classify", example, "--corrections", path]
    assert "also an input" in run(*common, "--seeds", seeds, "-o", path, status=2).stderr
    assert "Only --method auto" in run(*common, "--seeds", seeds, "--method", "seedbtm", status=2).stderr
    assert "not a category" in run(*common, "--categories", "food, wifi", status=2).stderr
