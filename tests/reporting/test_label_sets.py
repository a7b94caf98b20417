import json

import openpyxl
import polars as pl
import pytest
from sklearn.metrics import precision_recall_fscore_support
from sklearn.preprocessing import MultiLabelBinarizer

from seedsort import SeedClassifier, SeedsortError, audit, build_report, evaluate
from seedsort.model.label_sets import join_labels, label_lists, split_labels


@pytest.fixture
def survey(example):
    """Each row is predicted rightly, or loses a category, or gains one."""
    rows = pl.read_csv(example.with_name("survey.csv")).select("site", text="dislikes", label="dislikes_label")
    changes = [lambda names: names, lambda names: names[1:], lambda names: dict.fromkeys([*names, "staff"])]
    cells = [join_labels(changes[row % 3](split_labels(cell)), if_none="") for row, cell in enumerate(rows["label"])]
    return rows.with_columns(category=pl.Series(cells))


def true_shares(rows):
    mentions = label_lists(rows["label"]).explode(empty_as_null=True).fill_null("")
    return {name: count / rows.height for name, count in mentions.value_counts().rows()}


def test_cells():
    cells = pl.Series([" b | a|B ", "(None)", "", "|", None, "a|(none)"])
    assert label_lists(cells).to_list() == [["b", "a"], [], None, None, None, ["a"]]
    assert (join_labels(["b", "a"]), join_labels([])) == ("b|a", "(none)")


def test_scores_are_scikit_learns(survey):
    found = evaluate(survey, label="label")
    binarizer = MultiLabelBinarizer().fit(label_lists(survey["label"]).to_list())
    true, given = (binarizer.transform([split_labels(cell) or () for cell in survey[c]]) for c in ("label", "category"))
    assert found.multi_label
    assert found.scores.accuracy == (true == given).all(axis=1).mean()
    for average in ("micro", "macro"):
        figures = [getattr(found.scores, f"{average}_{figure}") for figure in ("precision", "recall", "f1")]
        assert figures == pytest.approx(precision_recall_fscore_support(true, given, average=average)[:3])
    f1 = dict(zip(binarizer.classes_, precision_recall_fscore_support(true, given)[2], strict=True))
    assert {one.category: one.f1 for one in found.scores.categories} == pytest.approx(f1)


def test_a_blank_label_is_unknown_and_none_is_a_label():
    rows = pl.DataFrame({"label": ["(none)", "(none)", None, "a"], "category": [None, "a", "a", "a"]})
    scores = evaluate(rows, label="label").scores
    assert (scores.rows, scores.correct, scores.micro_precision, scores.micro_recall) == (3, 2, 0.5, 1)


def test_the_flag_or_a_model_keeps_a_name_whole(run, texts):
    pl.DataFrame({"text": ["bag", "late"], "label": ["a|b", "c"], "category": ["a|b", "c"]}).write_csv("sorted.csv")
    SeedClassifier({"d": ["bag"], "c": ["late"]}, embeddings="corpus").fit(texts).save("m.seedsort")
    for words, names in [([], "a b c"), (["--single-label"], "a|b c"), (["--model", "m.seedsort"], "a|b c")]:
        scored = json.loads(run("evaluate", "sorted.csv", "--label", "label", "--json", *words).stdout)["categories"]
        shares = json.loads(run("report", "sorted.csv", "--json", *words).stdout)["shares"]
        assert {one["category"] for one in scored} == {one["category"] for one in shares} - {"d"} == set(names.split())


def test_a_full_audit_gives_the_true_shares_of_mentions(survey):
    sheet = audit(survey, n=survey.height).sample
    sheet = sheet.with_columns(label=survey["label"].gather(sheet["row"] - 1))
    report = build_report(survey, audit=sheet, by="site")
    for group in [report.findings.overall, *report.findings.groups]:
        truth = true_shares(survey.filter(site=group.name) if group.name else survey)
        for share in group.shares:
            assert (share.low, share.share, share.high) == pytest.approx([truth.get(share.category, 0)] * 3)
    assert "mention each category" in report.to_html()


def test_uncorrected_shares_count_each_mention(survey):
    found = build_report(survey.with_columns(category="label")).findings
    assert {share.category: share.share for share in found.overall.shares} == pytest.approx(true_shares(survey))
    assert all(one.typical for one in found.details.values())


def test_with_one_category_a_row_an_audit_may_find_rows_that_have_none():
    rows = pl.DataFrame({"text": ["bag", "late", "hello", "hi"], "category": ["a", "b", "a", None]})
    sheet = rows.with_row_index("row", 1).select("row", "text", label=pl.Series(["a", "b", "(none)", "(none)"]))
    shares = build_report(rows, audit=sheet).findings.overall.shares
    assert {share.category: share.share for share in shares} == pytest.approx({"a": 0.25, "b": 0.25, "": 0.5})


def test_the_sheet_offers_single_names_and_catches_a_slip_among_several(survey, tmp_path):
    drawn = audit(survey, tmp_path / "audit.xlsx", n=5)
    offered = [name for (name,) in openpyxl.load_workbook(tmp_path / "audit.xlsx")["categories"].values]
    assert set(offered[1:]) == {name or "(none)" for name in true_shares(survey)}
    with pytest.raises(SeedsortError, match="Did you mean 'parking'"):
        build_report(survey, audit=drawn.sample.with_columns(label=pl.lit("price|parkng")))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["wait|queue", "wait|queue", "food"], {"wait|queue", "food"}),
        (["wait | queue", "food", "food"], {"wait | queue", "food"}),
        (["bill|tax", "bill|tip", "bill|tip"], {"bill|tax", "bill|tip"}),
        (["wait|food", "wait|food", "Food"], {"wait", "Food"}),
        (["wait|food", "food|wait", "food|wait"], {"wait", "food"}),
    ],
)
def test_a_name_is_split_only_if_its_parts_occur_independently(cells, expected):
    rows = pl.DataFrame({"text": ["one", "two", "three"], "label": cells, "category": cells})
    names = [
        [share.category for share in build_report(rows, quotes=False).findings.categories],
        [score.category for score in evaluate([rows[:1], rows[1:]], label="label").scores.categories],
        audit(rows, text="text").categories,
    ]
    assert [set(map(str.lower, some)) for some in names] == [set(map(str.lower, expected))] * 3


def test_multi_label_forces_the_split_and_an_iterator_needs_the_choice():
    rows = pl.DataFrame({"category": ["wait|queue"] * 2})
    assert len(build_report(rows, multi_label=True, quotes=False).findings.categories) == 2
    with pytest.raises(SeedsortError, match="single_label=True or multi_label=True"):
        build_report(rows.iter_slices(1), quotes=False)
