"""What every estimator promises: scikit-learn's contract, one answer for one text, and a safe model file."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from seedsort import BTM, BTMSVM, SeedBTM, SeedClassifier, SeedTBTM, load

SEEDS = {
    "late flight": ["delay"],
    "lost luggage": {"seeds": ["bag"], "examples": ["Quixotic porters mislaid it"]},
    "refund": [],
    "rude staff": ["agent"],
    "seat comfort": [],
}
KINDS = {
    "best": SeedClassifier(SEEDS),
    "fast": SeedClassifier(SEEDS, effort="fast"),
    "corpus": SeedClassifier(SEEDS, embeddings="corpus"),
    "seedbtm": SeedBTM(SEEDS),
    "seedtbtm": SeedTBTM(SEEDS),
    "btmsvm": BTMSVM(10),
    "btm": BTM(6),
}
SECRET = "My bag holds a xylophonium"
COPIES = [SECRET, SECRET, f"RT @ann: {SECRET}", f"Fwd: {SECRET}, please find it"]


def fit(estimator, complaints):
    texts = [*complaints["text"], *COPIES]
    if isinstance(estimator, BTM | BTMSVM):
        return estimator.fit(texts, [*complaints["label"], *[None] * len(COPIES)])
    return estimator.fit(texts, authors=[*(complaints["channel"] + "_user_name"), *[None] * len(COPIES)])


def answers(model, texts, authors=None):
    return model.transform(texts) if isinstance(model, BTM) else model.predict_proba(texts, authors)


@pytest.fixture(scope="module", params=KINDS)
def model(request, complaints):
    return fit(clone(KINDS[request.param]).set_params(n_jobs=2), complaints)


@settings(derandomize=True, deadline=None, max_examples=15)
@given(data=st.data())
def test_one_text_one_answer(model, texts, data):
    text = st.sampled_from(texts) | st.text(max_size=20) | st.none()
    rows = data.draw(
        st.lists(st.tuples(text, st.sampled_from(["chat_user_name", "new", None])), min_size=1, max_size=8)
    )
    together = answers(model, *map(list, zip(*rows, strict=True)))
    assert np.allclose(together.sum(axis=1), 1)
    for row, (text, author) in enumerate(rows):
        assert np.array_equal(answers(model, [text], [author])[0], together[row])


def test_the_encoder_gives_a_text_one_vector_in_any_company(texts):
    from seedsort.encoders.hub import MINILM
    from seedsort.encoders.sentence_encoder import open_encoder

    encoder = open_encoder(MINILM)  # without the memory of earlier vectors
    assert np.array_equal(encoder.encode(texts[:60], 2)[::-3], encoder.encode(texts[:60][::-3], 1))


def test_a_fit_depends_on_neither_threads_nor_the_order_of_categories(model, complaints, texts):
    again = clone(model).set_params(n_jobs=1)
    if hasattr(again, "categories"):
        again.set_params(categories=dict(reversed(SEEDS.items())))
    assert np.array_equal(answers(fit(again, complaints), texts), answers(model, texts))


def test_saving_and_pickling_change_no_answer(model, texts, tmp_path):
    model.save(tmp_path / "model.seedsort")
    for copy in load(tmp_path / "model.seedsort"), pickle.loads(pickle.dumps(model)):
        assert type(copy) is type(model)
        assert np.array_equal(answers(copy, texts), answers(model, texts))


def test_a_model_file_holds_no_text_author_or_word_of_one_text(model, tmp_path):
    model.save(tmp_path / "model.seedsort")
    content = (tmp_path / "model.seedsort").read_bytes().lower()
    assert b"luggage" in content
    assert [word for word in (b"xylophonium", b"user_name", b"quixotic") if word in content] == []


@pytest.mark.parametrize(
    "column", [tuple, np.array, pd.Series, pl.Series, iter, lambda texts: pd.DataFrame({"a": texts})]
)
def test_any_column_will_do(model, texts, column):
    assert np.array_equal(answers(model, column(texts[:9])), answers(model, texts[:9]))


def test_a_clone_is_unfitted(model):
    with pytest.raises(NotFittedError):
        answers(clone(model), ["a text"])


def test_pipelines_and_searches(complaints):
    texts, labels = complaints["text"].to_list(), complaints["label"].to_numpy()
    search = GridSearchCV(make_pipeline(BTM(), LogisticRegression()), {"btm__n_topics": [1, 12]}, cv=2)
    assert search.fit(texts, labels).best_params_ == {"btm__n_topics": 12}
    numbers = np.unique(labels, return_inverse=True)[1] * 5
    search = GridSearchCV(
        make_pipeline(SeedClassifier()), {"seedclassifier__effort": ["best"]}, scoring="f1_macro", cv=2
    )
    assert search.fit(texts, numbers).best_score_ > 0.7
    assert search.classes_.tolist() == [0, 5, 10, 15, 20]
