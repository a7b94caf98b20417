import json
from pathlib import Path

import polars as pl
import pytest

from seedsort import SeedsortError, build_report
from seedsort.reporting.numbers import NumberReader


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,500", "0,750", "2"], [1.5, 0.75, 2]),
        (["1,500", "2,25"], [1.5, 2.25]),
        (["1,500", "1,200,000"], [1500, 1_200_000]),
        (["1,500", "2,400.5", "0.5"], [1500, 2400.5, 0.5]),
        (["1.500", "2.400,5"], [1500, 2400.5]),
        (["1.500", "2"], [1.5, 2]),
        (["1 500,5", "2'400.5", "n/a", None], [1500.5, 2400.5, None, None]),
    ],
)
def test_unambiguous_cells_determine_the_decimal_mark(cells, expected):
    assert NumberReader(strict_column="w")(pl.Series(cells)).to_list() == expected


@pytest.mark.parametrize(
    "batches",
    [[["1,500", "3"]], [["1.500", "0,5"]], [["1,500", "0,5", "1,200,000"]], [["1,500", "0,5"], ["1,200,000"]]],
)
def test_an_ambiguous_weight_is_an_error_that_names_both_readings(batches):
    frames = [pl.DataFrame({"category": "a", "w": cells}) for cells in batches]
    with pytest.raises(SeedsortError, match=r"1\.5 or 1500"):
        build_report(frames, weight="w", quotes=False)


@pytest.mark.parametrize(
    ("cell", "decimal_mark", "other_mark"), [("1,500", "comma", "point"), ("1.500", "point", "comma")]
)
def test_the_option_resolves_an_ambiguous_weight(run, cell, decimal_mark, other_mark):
    Path("in.csv").write_text(f"text;category;w\nslow queue;a;{cell}\ncold soup;b;6\n")
    arguments = ["report", "in.csv", "--weight", "w", "--json"]
    assert "1.5 or 1500" in run(*arguments, status=2).stderr
    for mark, expected in [(decimal_mark, 1.5 / 7.5), (other_mark, 1500 / 1506)]:
        cells = json.loads(run(*arguments, "--decimal-mark", mark).stdout)["shares"]
        assert {one["category"]: one["share"] for one in cells}["a"] == pytest.approx(expected)


def test_bands_of_a_semicolon_file_use_the_decimal_comma(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text("category;size\n" + "".join(f"a;{whole},125\n" for whole in range(1, 60)))
    assert build_report(path, by="size", quotes=False).findings.groups[0].name == "under 10"
