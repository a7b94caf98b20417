"""Several categories a text, and sentiment, in Python."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

from seedsort import SeedClassifier, SeedsortError, load, suggest
from seedsort.classifier.clause_prototypes import decorrelate_prototypes
from seedsort.numerics import unit

EXAMPLES = Path(__file__).parents[2] / "examples"
SURVEY = pl.read_csv(EXAMPLES / "survey.csv", infer_schema=False)
ANSWERS = pl.concat([SURVEY["likes"], SURVEY["dislikes"]]).to_list()
CELLS = pl.concat([SURVEY["likes_label"], SURVEY["dislikes_label"]]).to_list()
LISTS = [[] if cell in (None, "(none)") else cell.split("|") for cell in CELLS]
TRUTH = (BINARIZER := MultiLabelBinarizer()).fit_transform(LISTS)
NAMES = BINARIZER.classes_.tolist()
MEAL = "Tasty food but rude waiters and a huge bill"
ASPECTS = ["food", "service", "price", "parking"]


@pytest.fixture(scope="module")
def model():
    return SeedClassifier(EXAMPLES / "codeframe.csv", multi_label=True).fit(ANSWERS)


def f1(predicted, rows=slice(None)):
    return f1_score(TRUTH[rows], predicted[rows], average="micro")


def test_names_give_every_category_with_honest_shares(model):
    predicted = model.predict(ANSWERS)
    assert model.classes_.tolist() == NAMES
    assert f1(predicted) > 0.75
    assert predicted.sum() == pytest.approx(TRUTH.sum(), rel=0.2)
    assert model.predict_proba(ANSWERS).sum(axis=1).max() > 1.5


def test_one_text_is_three_findings_each_with_its_tone_and_clause():
    table = SeedClassifier(ASPECTS, multi_label=True, sentiment=True).fit([MEAL]).predict_table([MEAL], explain=True)
    found = set(zip(*(table[name][0].split("|") for name in ("category", "sentiment", "because")), strict=True))
    assert {finding for finding in found if finding[0] != "price"} == {
        ("food", "positive", "Tasty food"),
        ("service", "negative", "rude waiters"),
    }
    assert [clause for name, _, clause in found if name == "price"] == ["a huge bill"]


def test_sentiment_needs_no_second_category():
    texts = ["The service was dreadful.", "The service was lovely.", "Drinks cost far too much.", None]
    table = SeedClassifier(ASPECTS, sentiment=True).fit(texts).predict_table(texts)
    assert table["category"].to_list() == ["service", "service", "price", None]
    assert table["sentiment"].to_list() == ["negative", "positive", "negative", None]


def test_sentiment_is_refused_with_no_judge():
    with pytest.raises(SeedsortError, match="needs a judge"):
        SeedClassifier(ASPECTS, sentiment=True, judge="none").fit([MEAL])


def test_the_table_lists_the_surest_first_with_the_least_confidence(model):
    table, chances = model.predict_table(ANSWERS, indicators=True), model.predict_proba(ANSWERS)
    assert np.array_equal(table[NAMES].to_numpy(), model.predict(ANSWERS))
    for row, (cell, confidence, code) in enumerate(table.select("category", "confidence", "code").rows()):
        own = [chances[row, NAMES.index(name)] for name in cell.split("|")] if cell else []
        assert own == sorted(own, reverse=True)
        assert confidence == (round(own[-1], 4) if own else None)
        assert len(code.split("|") if code else []) == len(own)
    sure = model.predict(ANSWERS, min_confidence=0.8)
    assert np.array_equal(sure, model.predict(ANSWERS) & (chances.round(4) >= 0.8))
    assert 0 < sure.sum() < model.predict(ANSWERS).sum()


@settings(derandomize=True, deadline=None, max_examples=10)
@given(st.lists(st.integers(0, 59), min_size=1, max_size=6))
def test_one_text_one_answer(model, rows):
    assert np.array_equal(model.predict_proba([ANSWERS[row] for row in rows]), model.predict_proba(ANSWERS[:60])[rows])


def test_a_saved_model_gives_the_same_and_its_student_nearly(model, tmp_path):
    model.save(tmp_path / "model")
    assert load(tmp_path / "model").predict_table(ANSWERS).equals(model.predict_table(ANSWERS))
    assert f1(load(tmp_path / "model").set_params(effort="fast").predict(ANSWERS)) > 0.7
    assert "staff" in suggest(model, ANSWERS).seeds


def test_other_is_for_texts_with_no_category_and_requires_holds():
    seeds = {"food": None, "service": {"requires": ["waiters"]}, "price": None}
    texts = [MEAL, "The service was slow", "We drove home through the mountains", ""]
    found = SeedClassifier(seeds, multi_label=True, other=True).fit(texts).predict_table(texts)["category"]
    assert "service" in found[0]
    assert "other" not in found[0]
    assert found[1:].to_list() == ["other", "other", None]


def test_labels_help_in_every_form(model):
    rest = slice(150, None)
    matrix = np.where(np.arange(len(TRUTH))[:, None] < 150, TRUTH, -1)
    lists = LISTS[:150] + [None] * (len(LISTS) - 150)
    taught = [SeedClassifier(NAMES, multi_label=True).fit(ANSWERS, y).predict(ANSWERS) for y in (matrix, lists)]
    assert np.array_equal(*taught)
    assert f1(taught[0], rest) > f1(SeedClassifier(NAMES, multi_label=True).fit_predict(ANSWERS), rest)


def test_the_first_label_moves_few_answers(model):
    first = SeedClassifier(EXAMPLES / "codeframe.csv", multi_label=True).fit_predict(ANSWERS, LISTS[:1] + [None] * 463)
    assert (first != model.predict(ANSWERS)).any(axis=1).mean() < 0.04


def test_labels_for_one_category_alone_do_not_spread_it(model):
    picked = [names if "parking" in names else None for names in LISTS]
    predicted = SeedClassifier(EXAMPLES / "codeframe.csv", multi_label=True).fit_predict(ANSWERS, picked)
    assert predicted[:, NAMES.index("parking")].sum() < 1.5 * TRUTH[:, NAMES.index("parking")].sum()
    assert f1(predicted) > f1(model.predict(ANSWERS)) - 0.03


def test_a_matrix_alone_trains_as_in_scikit_learn():
    trained = SeedClassifier(multi_label=True).fit(ANSWERS[::2], TRUTH[::2])
    assert trained.classes_.tolist() == list(range(len(NAMES)))
    assert f1(trained.predict(ANSWERS), slice(1, None, 2)) > 0.65
    assert trained.score(ANSWERS[1::2], TRUTH[1::2]) > 0.45
    assert trained.validation_["micro_f1"] > 0.5


def test_examples_teach_names_that_are_mere_codes():
    seeds = {
        code: {"examples": [text for text, names in zip(ANSWERS, LISTS, strict=True) if names == [name]][:4]}
        for code, name in (("A", "parking"), ("B", "swimming pool"), ("C", "price"))
    }
    predicted = SeedClassifier(seeds, multi_label=True).fit_predict(ANSWERS)
    truth = TRUTH[:, [NAMES.index(name) for name in ("parking", "swimming pool", "price")]]
    assert f1_score(truth, predicted, average="macro") > 0.55


@pytest.mark.usefixtures("small_budget")
def test_a_large_file_gets_a_student():
    random = np.random.default_rng(0)
    texts = [" ".join(random.permutation((text or "").split())) for text in ANSWERS * 12]
    fitted = SeedClassifier(NAMES, multi_label=True, judge="none").fit(texts)
    assert fitted.model_.unsure_below is not None
    assert f1(fitted.predict(texts[: len(TRUTH)])) > 0.55


def test_corpus_vectors_need_no_encoder():
    assert f1(SeedClassifier(NAMES, multi_label=True, embeddings="corpus").fit_predict(ANSWERS)) > 0.35


def test_a_name_that_holds_the_separator_is_refused():
    with pytest.raises(SeedsortError, match="Rename it"):
        SeedClassifier(["food|drink", "price"], multi_label=True).fit([MEAL])


def test_decorrelation_moves_similar_prototypes_apart():
    prototypes = unit(np.array([[1, 0.3, 0], [1, -0.3, 0], [0, 0, 1], [0, 0, 0]]))
    moved = decorrelate_prototypes(prototypes)
    assert moved[0] @ moved[1] < prototypes[0] @ prototypes[1] - 0.3
    assert np.allclose(moved[2:], prototypes[2:])


def test_long_letters_get_no_category_from_their_salutation_or_by_chance():
    points = {"parking": "There is nowhere to park.", "trees": "Please plant more trees.", "noise": "It is too loud."}
    filler = ["I have lived here for years.", "I read the leaflet.", "Thank you for your time.", "We met on Monday."]
    filler += ["My family agrees with me.", "I look forward to your reply.", "Please forgive the length of this."]
    random, expected = np.random.default_rng(0), list(points) * 10
    letters = [
        "Dear City Council,\n" + " ".join(random.permutation([*random.choice(filler, 5, replace=False), points[name]]))
        for name in expected
    ]
    model = SeedClassifier([*points, "city government", "schools"], multi_label=True).fit(letters)
    assert (model.predict_table(letters)["category"] == pl.Series(expected)).sum() >= 25


def test_a_multi_label_fit_with_corpus_vectors_has_a_student_on_the_command_line(run):
    words = "--text", "likes", "--seeds", EXAMPLES / "codeframe.csv", "--multi-label", "--embeddings", "corpus"
    assert "parking" in run("classify", EXAMPLES / "survey.csv", *words).stdout
