import numpy as np
import pytest

from seedsort import BTMSVM, SeedBTM, SeedTBTM
from seedsort.errors import SeedsortError
from seedsort.text.corpus import Corpus
from seedsort.topics.seeded_inference import relative_delta
from seedsort.topics.svm import SVMSettings
from seedsort.topics.svm_fitting import Trainer

NAMES = np.array(["qaqa", "qbqa", "qcqa"])  # one word of each planted topic
OFFLINE = {"embeddings": "corpus", "language": "en"}


def joined(tokens):
    return [" ".join(text) for text in tokens]


@pytest.mark.parametrize("as_published", [False, True])
@pytest.mark.parametrize("method", [SeedBTM, SeedTBTM])
def test_one_seed_each_finds_the_planted_categories(planted, method, as_published):
    tokens, truth = planted(3, 600)
    model = method(list(NAMES), as_published=as_published, **OFFLINE)
    assert np.mean(model.fit_predict(joined(tokens)) == NAMES[truth]) > 0.97


@pytest.mark.parametrize("as_published", [False, True])
def test_a_vector_file_guides_seeds_that_no_text_holds(planted, tmp_path, as_published):
    tokens, truth = planted(3, 600)
    names, path = np.array(["red", "green", "blue"]), tmp_path / "glove.txt"
    entries = [
        (word, topic) for topic, name in enumerate(names) for word in (name, NAMES[topic], f"{NAMES[topic][:3]}b")
    ]
    path.write_text("".join(f"{word} {' '.join(map(str, np.eye(3)[topic] + 0.1))}\n" for word, topic in entries))
    model = SeedBTM(list(names), embeddings=path, as_published=as_published, language="en")
    assert np.mean(model.fit_predict(joined(tokens)) == names[truth]) > 0.95


def test_a_word_counts_by_its_nearest_seed_however_unlike_the_others_are():
    words = np.eye(5)
    half_way = (words[0] + words[4]) / 2**0.5
    delta = relative_delta(words, [words[:4], half_way[None]])
    assert delta.argmax(axis=1).tolist() == [0, 0, 0, 0, 1]


def test_words_that_all_categories_use_go_to_the_large_one(planted):
    tokens, truth = planted(3, 6_000, common=0.2)
    kept = (truth == 1) | (np.arange(len(truth)) % 8 == 0)
    texts = np.array(joined(tokens))[kept]
    model = SeedBTM(list(NAMES), **OFFLINE).fit(texts)
    assert np.mean(model.predict(texts) == NAMES[truth[kept]]) > 0.97
    assert model.predict_proba(["zza zzb"])[0, 1] > 0.6


@pytest.mark.parametrize("as_published", [False, True])
def test_authors_decide_what_words_leave_open(planted, as_published):
    tokens, truth = planted(3, 900, common=0.15, stray=0.3, length=5)
    texts, authors = joined(tokens), [f"writer{topic}-{row % 5}" for row, topic in enumerate(truth)]
    options = {"as_published": as_published, **OFFLINE}
    alone = SeedBTM(list(NAMES), **options).fit_predict(texts)
    model = SeedTBTM(list(NAMES), **options).fit(texts, authors=authors)
    assert np.mean(model.predict(texts, authors) == NAMES[truth]) > np.mean(alone == NAMES[truth]) + 0.03
    by_writer = model.predict_proba(["zza zzb"] * 3, [f"writer{topic}-0" for topic in range(3)])
    assert by_writer.argmax(axis=0).tolist() == [0, 1, 2]


@pytest.mark.parametrize("method", [SeedBTM, SeedTBTM, BTMSVM])
def test_threads_change_no_digit(planted, method):
    tokens, truth = planted(3, 5_000)
    texts, labels = joined(tokens), [*NAMES[truth[:300]], *[None] * 4_700]
    authors = [f"writer{row % 50}" for row in range(len(texts))]
    options = {"language": "en"} if method is BTMSVM else {"categories": list(NAMES), **OFFLINE}
    models = (method(n_jobs=threads, **options).fit(texts, labels, authors) for threads in (1, 2))
    np.testing.assert_array_equal(*(model.predict_proba(texts, authors) for model in models))


@pytest.mark.parametrize("options", [{}, {"as_published": True, "max_iter": 50}])
@pytest.mark.parametrize("classes", [2, 5])
def test_unlabelled_texts_teach_the_machine_words_that_no_labelled_text_has(planted, classes, options):
    tokens, truth = planted(classes, 800)
    labelled = joined([word for word in text if word[-1] < "k"] for text in tokens[:100])
    asked = joined([word for word in text if word[-1] >= "k"] or text for text in tokens[100:])
    model = BTMSVM(classes, language="en", **options)
    model.fit(labelled + joined(tokens[100:]), [*truth[:100], *[None] * 700])
    assert np.mean(model.predict(asked) == truth[100:]) > 0.9
    assert model.validation_["accuracy"] > 0.85
    empty, explained = model.explain(["", "qaqa qaqb qaqc qbqa"])
    assert (empty, model.explain([""])) == ([], [[]])
    assert {word[:2] for word in explained} == {"qa"}


def test_the_machine_works_from_one_label_a_class(planted):
    tokens, truth = planted(3, 600, stray=0)
    labels = np.full(600, None)
    labels[np.unique(truth, return_index=True)[1]] = NAMES
    assert np.mean(BTMSVM(3, language="en").fit_predict(joined(tokens), labels) == NAMES[truth]) > 0.95


def test_no_landmark_is_one_texts_vector():
    points = np.repeat(np.random.default_rng(0).random((200, 8), np.float32), np.arange(200) % 4 + 1, axis=0)
    corpus = Corpus.from_tokens([[str(row)] for row in range(len(points))])
    landmarks = Trainer(points, np.arange(len(points)) % 2, 2, SVMSettings(), corpus).fit().landmarks
    assert len(landmarks) > 10
    assert np.linalg.norm(landmarks[:, None] - points, axis=2).min() > 0.01


def test_no_landmark_is_made_of_near_copies():
    points, labels = np.random.default_rng(0).random((6, 8), np.float32), np.arange(6) % 2
    for common, landmarks in ((["ring", "ann", "vasquith"], 0), ([], 1)):
        corpus = Corpus.from_tokens([[*common, str(row)] for row in range(6)])
        assert len(Trainer(points, labels, 2, SVMSettings(), corpus).landmarks) == landmarks


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (SeedBTM(["qaqa", "absent"], **OFFLINE), "no word of the category 'absent'"),
        (SeedBTM(list(NAMES), epsilon=0, **OFFLINE), "epsilon"),
        (SeedBTM(["qaqa", "other"], **OFFLINE), "no `other`"),
        (BTMSVM(C=0), "C is 0"),
    ],
)
def test_bad_settings_are_refused(planted, model, message):
    tokens, truth = planted(3, 100)
    with pytest.raises(SeedsortError, match=message):
        model.fit(joined(tokens), NAMES[truth])


def test_a_seed_has_the_vector_of_its_own_spelling(tmp_path):
    (path := tmp_path / "glove.txt").write_text("media 1 0 0\nmedium 0 1 0\npaper 1 0 0\nsmall 0 1 0\nsize 0 1 0.1\n")
    texts = ["paper news", "old news, paper on today", "small shirt", "red shirt too small today"]
    model = SeedBTM(["media", "size"], embeddings=path, as_published=True).fit(texts)
    assert model.predict(["paper", "small"]).tolist() == ["media", "size"]
    assert model.predict_proba(["paper"])[0, 0] > 0.9
