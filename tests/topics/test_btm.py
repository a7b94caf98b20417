import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from seedsort import BTM
from seedsort.errors import SeedsortError


def agreement(model, texts, truth):
    return adjusted_rand_score(truth, model.transform(texts).argmax(axis=1))


@pytest.mark.parametrize(("topics", "options"), [(3, {}), (18, {}), (3, {"as_published": True, "max_iter": 60})])
def test_planted_topics_are_recovered(planted, topics, options):
    texts, truth = planted(topics)
    model = BTM(topics, **options).fit(texts)
    assert agreement(model, texts, truth) > 0.98
    np.testing.assert_allclose(model.components_.sum(axis=1), 1, rtol=1e-4)
    np.testing.assert_allclose(model.topic_shares_, np.sort(np.bincount(truth))[::-1] / len(truth), atol=0.02)


@pytest.mark.parametrize("topics", [3, 6, 12])
def test_the_number_of_topics_is_found(planted, topics):
    assert BTM().fit(planted(topics)[0]).n_topics_ == pytest.approx(topics, rel=0.2)


@pytest.mark.parametrize("seed", range(3))
def test_the_number_of_topics_is_found_among_rare_words(planted, seed):
    texts, truth = planted(10, 1_500, length=2, seed=seed)
    rare = np.random.default_rng(seed).integers(150, size=(len(texts), 2))
    sparse = [
        [*text, f"{topic}-{own}", f"any{stray}"] for text, topic, (own, stray) in zip(texts, truth, rare, strict=True)
    ]
    assert 6 <= BTM().fit(sparse).n_topics_ <= 12


def test_threads_change_no_digit(planted):
    texts, _ = planted(5, 6_000)  # enough for two shards
    one, two = (BTM(5, n_jobs=threads).fit(texts) for threads in (1, 2))
    np.testing.assert_array_equal(one.components_, two.components_)
    np.testing.assert_array_equal(one.transform(texts), two.transform(texts))


def test_fitting_stops_on_convergence(planted):
    texts, _ = planted(4)
    assert BTM(4, max_iter=500).fit(texts).n_iter_ < 60
    assert BTM(4, max_iter=7).fit(texts).n_iter_ == 7


def test_perplexity_and_coherence_are_those_of_the_planted_model(planted):
    (texts, _), (unseen, _) = planted(4, stray=0), planted(4, stray=0, seed=1)
    model, flat = BTM(4).fit(texts), BTM(1).fit(texts)
    assert model.perplexity(unseen) == pytest.approx((4 * 20 * 20) ** 0.5, rel=0.02)
    assert flat.perplexity(unseen) == pytest.approx(80, rel=0.02)
    assert model.coherence(unseen).min() > 0.2 > 0 > flat.coherence(unseen).max()


@pytest.mark.parametrize("batches", [1, 3])
def test_the_background_soaks_up_common_words(planted, batches):
    texts, truth = planted(4, common=0.25)
    model = BTM(4, background=True)
    for start in range(batches):
        model.partial_fit(texts[start::batches])
    common = model.components_[:, [model.vocabulary_["zza"], model.vocabulary_["zzb"]]].sum(axis=1)
    assert common[-1] > 0.7
    assert common[:-1].max() < 0.06
    mixes = model.transform(texts)
    assert adjusted_rand_score(truth, mixes[:, :-1].argmax(axis=1)) > 0.95
    assert np.corrcoef(mixes[:, -1], np.char.startswith(texts, "zz").mean(axis=1))[0, 1] > 0.95


@pytest.mark.filterwarnings("ignore:transform and save ignore")  # the first batch is small, and in no dictionary
def test_partial_fit_learns_new_words_and_keeps_old_ones(planted):
    texts, truth = planted(4)
    model = BTM(4).partial_fit(texts[:60])
    before = model.perplexity(texts[1_000:])
    model.partial_fit([[*text, f"new{topic}"] for text, topic in zip(texts[60:160], truth[60:160], strict=True)])
    model.partial_fit(texts[160:1_000])
    assert model.perplexity(texts[1_000:]) < before
    assert agreement(model, texts + [[f"new{topic}"] for topic in range(4)] * 99, [*truth, *[0, 1, 2, 3] * 99]) > 0.98


def test_chinese_is_segmented_into_words():
    themes = [["足球", "比赛", "冠军", "球队", "教练"], ["股票", "银行", "基金", "投资", "利率"]]
    random = np.random.default_rng(0)
    texts = ["的".join(random.choice(themes[row % 2], 4, replace=False)) for row in range(80)]
    model = BTM(2).fit(texts)
    assert sorted(map(sorted, model.telling_words(5).values())) == sorted(map(sorted, themes))


def test_one_text_of_50000_words_takes_over_no_topic(planted):
    texts, truth = planted(4)
    long = np.random.default_rng(0).choice(np.ravel(texts), 50_000).tolist()
    model = BTM(4).fit([*texts, long])
    assert agreement(model, texts, truth) > 0.98
    assert model.transform([long]).max() < 1 / 3


@pytest.mark.parametrize(
    ("options", "texts", "message"),
    [
        ({"n_topics": 2}, [["a"], ["b"]], "no topics to find"),
        ({"n_topics": 5}, [["a", "b"]] * 3, "more topics"),
        ({"beta": 0}, [["a", "b"]], "above 0"),
        ({"as_published": True, "background": True}, [["a", "b"]], "no background"),
        ({}, [["a", "b"], "a b"], "one kind"),
    ],
)
def test_bad_input_is_refused(options, texts, message):
    with pytest.raises(SeedsortError, match=message):
        BTM(**options).fit(texts)
