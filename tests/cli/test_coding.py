"""Coding a survey through the command line."""

import json
from pathlib import Path

import polars as pl
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
SURVEY = EXAMPLES / "survey.csv"
CODING = "--seeds", EXAMPLES / "codeframe.csv", "--multi-label"
BOTH = "--text", "likes", "--text", "dislikes"


def table(done):
    return pl.read_csv(done.stdout_bytes, infer_schema=False)


def test_two_questions_are_sorted_by_one_fit_and_predict_agrees(run):
    done = run("classify", SURVEY, *BOTH, *CODING, "--indicators", "--save", "model", "--report", "page.html")
    rows = table(done)
    assert len(rows) == len(pl.read_csv(SURVEY))
    assert set(rows["likes_category"][0].split("|")) == {"staff", "swimming pool"}
    assert set(rows["dislikes_category"][0].split("|")) == {"crowding", "parking"}
    assert (rows["likes_parking"][0], rows["dislikes_parking"][0], rows["dislikes_category"][2]) == ("0", "1", None)
    assert "dislikes" in Path("page.html").read_text("utf-8")
    assert run("predict", "model", SURVEY, *BOTH, "--indicators").stdout == done.stdout
    alone = table(run("predict", "model", SURVEY, "--text", "dislikes"))
    assert alone["category"].to_list() == rows["dislikes_category"].to_list()

    Path("out.csv").write_bytes(done.stdout_bytes)
    scores = run("evaluate", "out.csv", "--predicted", "likes_category", "--label", "likes_label", "--json")
    assert json.loads(scores.stdout)["micro_f1"] > 0.75


def test_join_reads_the_columns_as_one_text(run):
    Path("in.csv").write_text("a,b\nThe pool is warm,Nowhere to park\n,Nowhere to park\n")
    rows = table(run("classify", "in.csv", "--text", "a", "--text", "b", "--join", *CODING))
    assert [set(cell.split("|")) for cell in rows["category"]] == [{"swimming pool", "parking"}, {"parking"}]


def test_labels_and_corrections_stand_with_their_sentiment(run):
    Path("in.csv").write_text("text,known\nThe pool is lovely,\nToo dear,price|staff\nFine,(none)\nRude staff,\n")
    Path("fixes.csv").write_text("text,category,sentiment\nRude staff,staff|parking,|positive\n")
    words = "--label", "known", "--corrections", "fixes.csv", "--sentiment"
    rows = table(run("classify", "in.csv", *CODING, *words))
    found = [
        dict(zip(*((cell or "").split("|") for cell in row), strict=True))
        for row in rows["category", "sentiment"].rows()
    ]
    assert found[0] == {"swimming pool": "positive"}
    assert (set(found[1]), found[2]) == ({"price", "staff"}, {"(none)": ""})
    assert found[3] == {"staff": "negative", "parking": "positive"}
    assert rows["confidence"].is_null().to_list() == [False, True, True, True]


def test_train_learns_several_labels(run):
    done = run("train", SURVEY, "--text", "likes", "--label", "likes_label", "--multi-label", "--save", "model")
    assert "micro-F1" in done.stderr
    assert "|" in table(run("predict", "model", SURVEY, "--text", "likes"))["category"][0]


def test_the_summary_estimates_the_score_of_each_mode(run):
    words = "classify", SURVEY, "--text", "likes", *CODING[:2]
    assert "Expect an accuracy of" in run(*words).stderr
    assert "Expect a micro-F1 of" in run(*words, "--multi-label").stderr


def test_min_confidence_blanks_only_the_doubtful_rows(run, example):
    words = "classify", example, "--seeds", EXAMPLES / "seeds.yaml"
    every, sure = table(run(*words)), table(run(*words, "--min-confidence", 0.8))
    is_sure = every["confidence"].cast(float) >= 0.8
    assert 0 < is_sure.sum() < len(every)
    assert sure["category"].equals(every.select(pl.when(is_sure).then("category")).to_series())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--text", "likes", "--join"), "--join makes one text"),
        (("--text", "likes", "--text", "likes"), "Name each once"),
        ((*BOTH, "--label", "likes_label"), "cannot label several"),
        (("--text", "likes", "--label", "likes_label"), "pass --multi-label"),
        (("--text", "likes", "--multi-label", "--method", "seedbtm"), "no use for --multi-label"),
    ],
)
def test_options_that_conflict_say_what_to_do(run, words, message):
    assert message in " ".join(run("classify", SURVEY, *CODING[:2], *words, status=2).stderr.split())
