import openpyxl
import polars as pl
import pytest
from click.testing import CliRunner

from seedsort.cli.audit import command
from seedsort.commands.audit import audit
from seedsort.commands.report import build_report
from seedsort.errors import SeedsortError

TRUTH = ["refund", "late, again"] * 100
SORTED = pl.DataFrame(
    {
        "message": [f"=message {row}\r\ncafé 😡 " for row in range(200)],
        "category": ["refund"] * 60 + TRUTH[60:],
        "confidence": 0.5,
    }
)


@pytest.fixture
def filled():
    sample = audit(SORTED, n=80).sample
    return sample.with_columns(label=pl.Series(TRUTH).gather(sample["row"] - 1))


def shares(sheet, source=SORTED, **options):
    return build_report(source, audit=sheet, quotes=False, **options).to_dict()["shares"]


def first_label(sheet, label):
    return sheet.with_columns(sheet["label"].clone().scatter(0, label))


def test_sheet_is_blind_repeatable_and_never_overwritten(tmp_path):
    SORTED.write_csv(tmp_path / "out.csv")
    result = CliRunner().invoke(command, [str(tmp_path / "out.csv"), "-n", "50", "-o", str(tmp_path / "a.csv")])
    assert "±11.7%" in result.stderr
    sheet = pl.read_csv(tmp_path / "a.csv")
    assert sheet.columns == ["row", "message", "label"]
    assert sheet["label"].null_count() == sheet["row"].n_unique() == 50
    assert sheet["message"].equals("'" + SORTED["message"].gather(sheet["row"] - 1))
    assert sheet["row"].equals(audit(SORTED, n=50).sample["row"])
    assert not sheet["row"].equals(audit(SORTED, n=50, random_state=1).sample["row"])
    with pytest.raises(SeedsortError, match="exists"):
        audit(SORTED, tmp_path / "a.csv")


def test_rows_with_nothing_to_read_are_not_drawn():
    drawn = audit(pl.DataFrame({"text": ["fine", None, "?!", "zxq"], "category": ["a", None, None, None]}))
    assert sorted(drawn.sample["row"]) == [1, 4]
    assert drawn.margin == 0


def test_workbook_has_a_drop_down_and_survives_being_filled(tmp_path, filled):
    audit(SORTED, tmp_path / "a.xlsx", n=80)
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    [drop_down] = book.active.data_validations.dataValidation
    assert (str(drop_down.sqref), drop_down.errorStyle) == ("C2:C81", "warning")
    assert [cell.value for cell in book["categories"]["A"][1:]] == ["late, again", "refund"]
    for row, text, label in book.active.iter_rows(min_row=2):
        assert text.data_type == "s"
        label.value = TRUTH[row.value - 1]
    book.save(tmp_path / "a.xlsx")
    assert shares(tmp_path / "a.xlsx") == shares(filled)


def test_a_resorted_and_resaved_sheet_gives_the_same_shares(tmp_path, filled):
    changed = filled.sort("label", "row").select(
        pl.col("label").str.to_uppercase() + " ",
        pl.col("row").cast(pl.Float64),
        "message",
        remark=pl.lit("ok"),
    )
    changed = changed.with_columns(changed["message"].scatter(range(10), "#NAME?"))
    (tmp_path / "a.csv").write_bytes(changed.write_csv(separator=";").encode("cp1252", "replace"))
    assert shares(tmp_path / "a.csv") == shares(filled)


def test_a_half_filled_sheet_uses_what_is_there(filled):
    half = filled.with_columns(filled["label"].clone().scatter(range(40, 80), None))
    assert shares(half) == shares(filled.head(40))


@pytest.mark.parametrize("other", [SORTED.reverse(), SORTED.head(100), SORTED.slice(1)])
def test_a_sheet_from_another_file_is_refused(filled, other):
    with pytest.raises(SeedsortError, match="another file"):
        shares(filled, other)


def test_a_slip_is_refused_but_a_new_category_is_possible(filled):
    with pytest.raises(SeedsortError, match="Did you mean 'refund'"):
        shares(first_label(filled, "refnud"))
    for label, options in [("food", {}), ("refunded", {"new_categories": ["Refunded"]})]:
        new = shares(first_label(filled, label), **options)[-1]
        assert (new["category"].lower(), new["counted"]) == (label, 0)
        assert 0 < new["low"] <= new["share"] < new["high"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda sheet: sheet.with_columns(label=pl.lit("")), "no labels yet"),
        (lambda sheet: sheet.drop("row"), "has the columns"),
        (lambda sheet: pl.concat([sheet, sheet.head(1)]), "twice"),
        (lambda sheet: sheet.with_columns(row=pl.lit("x")), "'row' column"),
    ],
)
def test_spoilt_sheets(filled, spoil, message):
    with pytest.raises(SeedsortError, match=message):
        shares(spoil(filled))
