"""scikit-learn's conventions for arguments, and the columns that they become."""

import numpy as np
import polars as pl
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.model_selection import cross_validate
from sklearn.pipeline import make_pipeline

from seedsort import BTM, BTMSVM, SeedClassifier, SeedsortError, SeedTBTM
from seedsort.model.inputs import batches_of


def test_the_texts_may_be_passed_by_either_name(texts, names):
    model = SeedClassifier(names, embeddings="corpus")
    assert np.array_equal(model.fit(X=texts).predict(X=texts), model.fit(texts=texts).predict(texts=texts))
    assert BTM(3).fit(X=texts).score(X=texts) == BTM(3).fit(texts=texts).score(texts=texts)


def test_authors_are_routed_to_fit_and_score(texts, names, complaints):
    labels, (train, test) = complaints["label"].to_numpy(), (np.arange(0, 290, 2), np.arange(1, 290, 2))
    texts, model = np.array(texts), SeedTBTM(names, embeddings="corpus")
    direct = clone(model).fit(texts[train], authors=labels[train])  # each author writes on one subject
    expected = direct.score(texts[test], labels[test], authors=labels[test])
    assert expected != direct.score(texts[test], labels[test])
    with config_context(enable_metadata_routing=True):
        model.set_fit_request(authors=True).set_score_request(authors=True)
        for estimator in model, make_pipeline(model):
            found = cross_validate(estimator, texts, labels, cv=[(train, test)], params={"authors": labels})
            assert found["test_score"][0] == expected


def test_minus_one_is_no_label_only_beside_given_categories(texts, names, complaints):
    known, model = complaints["label"].to_list()[:40], SeedClassifier(names, embeddings="corpus")
    rest = len(texts) - len(known)
    expected = model.fit(texts, known + [None] * rest).predict_proba(texts)
    assert np.array_equal(model.fit(texts, known + [-1] * rest).predict_proba(texts), expected)
    assert model.score(texts, known + [-1] * rest) == model.score(texts[:40], known)
    signs = np.where(complaints["label"] == "refund", 1, -1)
    assert model.set_params(categories=None).fit(texts, signs).classes_.tolist() == [-1, 1]
    model.set_params(categories={"-1": ["flight"], "1": ["refund"]}).fit(texts, signs)
    assert model.score(texts, signs) == np.mean(model.predict(texts) == signs.astype(str))


def test_weights_count_in_the_svm_and_the_score(texts, complaints):
    labels = complaints["label"].to_numpy()
    plain, heavy = (BTMSVM(10).fit(texts, labels, sample_weight=np.where(labels == "refund", w, 1)) for w in (1, 20))
    assert (heavy.predict(texts) == "refund").sum() > (plain.predict(texts) == "refund").sum()
    assert plain.score(texts, labels, sample_weight=plain.predict(texts) == labels) == 1


def test_vectors_are_scaled_and_rows_of_no_weight_are_left_out():
    (batch,) = batches_of(["a", "b", "c"], weights=[2, 0, 1], vectors=pl.Series([[3, 4], [1, 1], [0, 0]]))()
    assert batch.schema == {"text": pl.String, "vector": pl.Array(pl.Float32, 2), "weight": pl.Float32}
    assert batch["text"].to_list() == ["a", "c"]
    np.testing.assert_allclose(batch["vector"].to_numpy(), [[0.6, 0.8], [0, 0]], atol=1e-6)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"sample_weight": [1]}, "2 texts but the weights"),
        ({"sample_weight": [1, -1]}, "negative"),
        ({"sample_weight": [1, None]}, "missing"),
        ({"sample_weight": [0, 0]}, "weight above 0"),
        ({"vectors": [1, 2]}, "2 texts but the vectors"),
        ({"vectors": [[1], [2, 3]]}, "not a dense array"),
        ({"vectors": [[1], [np.nan]]}, "missing"),
    ],
)
def test_bad_weights_and_vectors_are_refused(given, message):
    with pytest.raises(SeedsortError, match=message):
        SeedClassifier(["late", "lost"]).fit(["a late plane", "a lost bag"], **given)
