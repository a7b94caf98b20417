import openpyxl
import polars as pl
import pytest

from seedsort import SeedsortError
from seedsort.seeds import Category, add_seed, as_seeds, format_seeds, parse_seeds
from seedsort.seeds.categories import walk

FRAME = 'Code,Label,Net,Description\n007,late flight,Times,"Delays, at any stage"\n102,lost luggage,,\n'
LATE = Category("late flight", description="Delays, at any stage", code="007")
READ = (Category("Times", children=(LATE,)), Category("lost luggage", code="102"))


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "frame.csv").write_text(content, "utf-8")
        return as_seeds(tmp_path / "frame.csv")

    return read


def outline(seeds):
    found = [(one, above) for one, above in walk(seeds.categories) if not one.children]
    return ["/".join(one.name for one in reversed((leaf, *above))) for leaf, above in found]


def test_a_codeframe_in_csv_or_a_workbook(read, tmp_path):
    assert read(FRAME).categories == READ
    book = openpyxl.Workbook()
    book.active.append(["Definition", "Owner", "parent", "Name", "ID"])
    book.active.append(["Delays, at any stage", "ops", "Times", "late flight", "007"])
    book.active.append([None, "ops", None, "lost luggage", 102])
    book.save(tmp_path / "frame.xlsx")
    assert as_seeds(tmp_path / "frame.xlsx").categories == READ


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "Net;Label\nFood;taste\n;portion\nStaff;manner\n;Other\n",
            ["Food/taste", "Food/portion", "Staff/manner", "Other"],
        ),
        ("Code,Label\n,NET: Food\n1,taste\n9,Staff (NET)\n2,manner\n", ["Food/taste", "Staff/manner"]),
        ("Code,Label,Parent\n1,Food,\n2,taste,1\n3,salt,taste\n4,price,\n", ["Food/taste/salt", "price"]),
        ("Net,Label\nFood.,taste\nFood,salt\nMisc.,view\n", ["Food/taste", "Food/salt", "Misc./view"]),
        ("Net,Subnet,Label\nHotel,Food,taste\nHotel,,view\n", ["Hotel/Food/taste", "Hotel/view"]),
        ("Net,Label\nFood,quality\nRooms,quality\n", ["Food/Food: quality", "Rooms/Rooms: quality"]),
        ("Net,Label\nPrice,Price\nPrice,offers\nView,View\n", ["Price (net)/Price", "Price (net)/offers", "View"]),
        ("Category,Subcategory\nFood,taste\nFood,portion\n", ["Food/taste", "Food/portion"]),
        ("Theme,Code,Definition\nFood,taste,How it tastes\nFood,portion,\n", ["Food/taste", "Food/portion"]),
        ("Code,Description\n1,taste\n2,net promoter\n", ["taste", "net promoter"]),
        ("Label\ntaste\nprice\n", ["taste", "price"]),
        ("taste\nprice\n", ["taste", "price"]),
        ("taste, price\n", ["taste", "price"]),
        ("taste: [salty, bland]\nprice: [cheap, dear]\n", ["taste", "price"]),
    ],
)
def test_layouts(read, content, expected):
    assert outline(read(content)) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("101,taste\n102,price\n", "no column of names"),
        ("Code,Label\n1,taste\n1,price\n", "both have the code '1'"),
        ("Code,Label\n1,taste\n2,taste\n", "twice"),
        ("Code,Label\n1,taste\n2,\n3,price\n", "no label: '2'"),
        ("Code,Label\n=1+1,taste\n2,price\n", "formula"),
        ("Label,Net\ntaste,price\nprice,taste\n", "inside itself"),
    ],
)
def test_mistakes(read, content, message):
    with pytest.raises(SeedsortError, match=message):
        read(content)


def test_code_and_description_outlive_formatting_and_editing(read):
    seeds = read(FRAME)
    assert parse_seeds(format_seeds(seeds)) == as_seeds(seeds.to_dict()) == seeds
    text = "late flight:\n  description: Delays, at any stage\n  code: 007\nbags:\n"
    assert parse_seeds(text).categories[0] == LATE
    assert add_seed(text, "late flight", "delay") == text.replace("bags:", "  seeds: [delay]\nbags:")


def test_code_and_description_can_be_names_but_not_stray_keys():
    assert outline(parse_seeds("docs:\ncode: [bug]\ndescription: wording, typo\n")) == ["docs", "code", "description"]
    for stray in ("code: 104", "description: Queues and time spent waiting"):
        with pytest.raises(SeedsortError, match=r"line 2.*Indent it"):
            parse_seeds(f"waiting:\n{stray}\nprice:\n")


def test_codes_reach_the_output_the_saved_model_and_suggestions(run, example, tmp_path):
    (tmp_path / "frame.csv").write_text(FRAME)
    run("classify", example, "--seeds", "frame.csv", "--save", "m.seedsort", "-o", "first.csv")
    run("predict", "m.seedsort", example, "-o", "second.csv")
    for name in ("first.csv", "second.csv"):
        rows = pl.read_csv(name, infer_schema=False).select("category", "code", "parent").drop_nulls("category").rows()
        assert set(rows) == {("late flight", "007", "Times"), ("lost luggage", "102", "lost luggage")}
    run("suggest", "m.seedsort", example, "-o", "more.yaml")
    assert as_seeds("more.yaml").leaves()[0].details == LATE.details


def test_headings_with_no_rows_are_not_categories(read):
    with pytest.raises(SeedsortError, match="no categories"):
        read("Code,Label,Net,Description\n")


@pytest.mark.parametrize(("typed", "codes"), [(["1.0", "2.0"], ["1", "2"]), (["1.0", "1.1"], ["1.0", "1.1"])])
def test_whole_codes_lose_the_point_that_pandas_gave_them(read, typed, codes):
    assert [one.code for one in read("Code,Label\n{},late\n{},lost\n".format(*typed)).categories] == codes
