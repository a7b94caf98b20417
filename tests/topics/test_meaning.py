import pickle

import numpy as np
import polars as pl
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from seedsort import BTM, SeedsortError, Themes, load, suggest
from seedsort.advice.themes import themes_in
from seedsort.topics import meaning
from seedsort.topics.clustering import _ward_merges


@pytest.fixture(scope="module")
def themes(texts):
    return Themes(n_jobs=1).fit(texts)


def test_themes_are_the_human_categories_and_named_so(themes, texts, complaints):
    found = themes.predict(texts)
    by_words = BTM(5, n_jobs=1).fit_transform(texts).argmax(axis=1)
    assert 4 <= themes.n_topics_ <= 8
    score = normalized_mutual_info_score(complaints["label"], found)
    assert score > max(0.55, normalized_mutual_info_score(complaints["label"], by_words))
    for word, label in (("bag", "lost luggage"), ("refund", "refund"), ("seat", "seat comfort")):
        typical = next(some for name, some in themes.typical_texts_.items() if word in name)
        assert complaints.filter(pl.col("text").is_in(typical))["label"].mode()[0] == label
    words = [word for some in themes.telling_words(30).values() for word in some]
    assert len(words) == len(set(words))


def test_a_saved_model_gives_each_text_the_same_answer_alone(themes, texts, tmp_path, run):
    themes.save(path := tmp_path / "themes.seedsort")
    loaded, expected = load(path), themes.predict_table(texts[:20], explain=True)
    assert isinstance(loaded, Themes)
    assert pl.concat(loaded.predict_table([text], explain=True) for text in texts[:20]).equals(expected)
    assert "bag" in loaded.explain(["they lost my bag"])[0]
    assert loaded.predict(["", None, "n/a"]).tolist() == ["", "", ""]
    assert expected["category"][0] in run("predict", path, "-", stdin=f'text\n"{texts[0]}"\n').stdout
    with pytest.raises(SeedsortError, match="--draft"):
        suggest(loaded, texts)


def test_threads_change_nothing(themes, texts):
    np.testing.assert_array_equal(Themes(n_jobs=2).fit(texts).transform(texts), themes.transform(texts))


def test_no_text_or_private_word_is_kept(texts, tmp_path):
    private = "Zebulon Quarrington of Thistlewick lost his tartan bag"
    copies = [private, f"RT {private}", f"{private}!!", f"Fwd: {private} today"]
    fitted = Themes(40, n_jobs=1).fit([*texts, *copies])
    fitted.save(tmp_path / "model")
    for kept in ((tmp_path / "model").read_bytes(), pickle.dumps(fitted)):
        assert b"refund" in kept
        assert not any(word.encode() in kept.lower() for word in ("zebulon", "thistlewick", texts[0].lower()))


def test_a_signature_is_no_theme(texts):
    signature = "Please consider the environment before printing this message, says Northwind Travel Limited."
    signed = [f"{text}\n\n{signature}" if row % 2 else text for row, text in enumerate(texts)]
    assert "environment" not in str(Themes(5, n_jobs=1).fit(signed).telling_words(30))


def test_a_large_file_is_clustered_by_a_sample(texts, monkeypatch):
    monkeypatch.setattr(meaning, "TEXTS_CLUSTERED", 100)
    fitted = Themes(3, n_jobs=1).fit(texts)
    assert 100 < len(fitted.model_.knowledge.encoder.cache.known) < 150  # the rest are the phrases of names


@pytest.mark.parametrize(
    ("some", "count"),
    [(["one"], None), (["my bag"] * 9, None), (["my bag", "a seat"], 2), (list("abcdefghij"), None), (list("abc"), 3)],
)
def test_a_few_texts_get_themes(some, count):
    fitted = Themes(count, n_jobs=1).fit(some)
    assert np.isfinite(fitted.transform(some)).all()
    assert len(set(fitted.predict(some))) == fitted.n_topics_ == (count or fitted.n_topics_)


def test_plain_texts_get_themes_with_counts(texts):
    found = themes_in(pl.Series(texts * 2), 5, n_jobs=1)
    assert sum(theme.texts for theme in found) == pytest.approx(2 * len(texts), abs=10)
    assert all(theme.seeds and set(theme.typical) <= set(texts) for theme in found)


@pytest.mark.parametrize("seed", range(5))
def test_merges_are_those_of_scipy(seed):
    points = np.random.default_rng(seed).normal(size=(40, 4))
    for count, groups in zip((12, 3), _ward_merges(points, np.ones(40), [3, 12]), strict=True):
        assert adjusted_rand_score(fcluster(linkage(points, "ward"), count, "maxclust"), groups) == 1
