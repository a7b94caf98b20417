"""Texts and names as people write them, at default settings, with the real encoders and judge."""

import numpy as np
import pytest

from seedsort import SeedClassifier, SeedsortError, load
from seedsort.text.spelling import corrected

PRAISE = ["wonderful", "a delight", "first rate", "better than I had hoped"]
BLAME = ["dreadful", "a disgrace", "a let-down", "the worst I have known"]
THINGS = ["The soup", "Our room", "The film", "This phone"]
OPINIONS = [f"{thing} was {verdict}." for verdicts in (PRAISE, BLAME) for thing in THINGS for verdict in verdicts]
FOOTER = "\n\nKind regards,\nThe Travel Desk\nFor refunds and compensation, please contact our billing department."


@pytest.fixture(scope="module")
def model(names, texts):
    return SeedClassifier(names).fit(texts)


def share_of(predicted, truth):
    return np.mean(np.asarray(predicted) == np.asarray(truth))


@pytest.mark.parametrize("names", [["positive", "negative"], ["would recommend", "would not recommend"]])
def test_tone_is_read_though_the_texts_cluster_by_subject(names):
    assert share_of(SeedClassifier(names).fit_predict(OPINIONS), np.repeat(names, 16)) > 0.9


def test_a_saved_model_keeps_its_judge_and_can_do_without(model, texts, tmp_path):
    model.save(path := tmp_path / "model")
    assert np.array_equal(load(path).predict_proba(texts[:40]), model.predict_proba(texts[:40]))
    assert not np.array_equal(load(path, judge="none").predict_proba(texts[:40]), model.predict_proba(texts[:40]))


def test_a_judge_that_cannot_be_had_stops_the_fit(names, texts, tmp_path):
    with pytest.raises(SeedsortError, match="judge"):
        SeedClassifier(names, judge=tmp_path / "nowhere").fit(texts)


def test_a_signature_changes_nothing_and_is_not_stored(model, names, texts, tmp_path):
    signed = [text + FOOTER for text in texts]
    fitted = SeedClassifier(names).fit(signed)
    assert share_of(fitted.predict(signed), model.predict(texts)) > 0.97
    fitted.save(path := tmp_path / "model")
    assert b"billing department" not in path.read_bytes()


def test_the_point_of_a_long_text_decides(model):
    greeting = "Hello there, I hope that you and the whole team are keeping well this fine week. " * 12
    assert model.predict([greeting + "My suitcase never arrived."])[0] == "lost luggage"


def test_a_file_of_one_category_is_not_split(names, complaints):
    luggage = complaints.filter(label="lost luggage")["text"]
    assert share_of(SeedClassifier(names).fit_predict(luggage), "lost luggage") > 0.85


def test_non_answers_get_no_category_unless_one_is_for_them(model, names):
    empty = ["n/a", "No comment.", "asdf", "-"]
    assert model.predict(empty).tolist() == [""] * 4
    few = SeedClassifier([*names, "no answer"]).fit(["My bag is gone", *empty])
    assert few.predict(empty).tolist() == ["no answer"] * 4


def test_a_text_that_fits_no_name_gets_low_confidence(model):
    off_topic, clear = model.predict_proba(["Love it", "They lost my suitcase"]).max(axis=1)
    assert off_topic < 0.6 < 0.8 < clear


def test_coded_names_are_read_as_words_and_a_catch_all_takes_the_rest():
    fitted = SeedClassifier(["01 - LostLuggage", "02 - LateFlight", "99 - Other"])
    predicted = fitted.fit_predict(["my suitcase never came", "we landed four hours late", "I adore my cat"])
    assert predicted.tolist() == ["01 - LostLuggage", "02 - LateFlight", "99 - Other"]


def test_the_expected_accuracy_holds_and_confidence_is_near_it(model, complaints):
    low, high = model.expected_accuracy_
    accuracy = model.score(complaints["text"], complaints["label"])
    assert low <= accuracy <= high <= low + 0.2501
    assert model.predict_proba(complaints["text"]).max(axis=1).mean() == pytest.approx(accuracy, abs=0.12)


def test_only_unknown_words_one_slip_from_a_common_one_are_mended():
    ranks = {"luggage": 0, "refund": 1, "flight": 2}
    assert corrected(["my lugage, a refudn, fligt, zzyzx"], ranks, {"fligt"}) == ["my luggage, a refund, fligt, zzyzx"]


def test_a_name_that_shares_the_corpus_subject_does_not_take_the_file(names, texts, complaints):
    on_subject = [f"Airline flight: {text}" for text in texts]
    predicted = SeedClassifier([*names, "airline travel"]).fit_predict(on_subject)
    assert share_of(predicted, complaints["label"]) > 0.6


def test_the_expected_accuracy_holds_for_labels_that_were_chosen_for_being_hard(model, names, texts, complaints):
    is_hard = model.predict_proba(texts).max(axis=1).argsort().argsort() < 80
    labelled = SeedClassifier(names).fit(texts, np.where(is_hard, complaints["label"], None))
    (low, high), rest = labelled.expected_accuracy_, complaints.filter(~is_hard)
    assert low <= labelled.score(rest["text"], rest["label"]) <= high


@pytest.mark.parametrize("is_informative", [True, False])
def test_training_reads_quoted_replies_only_if_they_predict_the_labels(complaints, is_informative):
    others = complaints["text"].shuffle(0)
    replies = [f"That is the {number}th time this has happened to me" for number in range(len(others))]
    parts = zip(*((replies, complaints["text"]) if is_informative else (complaints["text"], others)), strict=True)
    threads = [f"{own}\n> {quoted}" for own, quoted in parts]
    model = SeedClassifier().fit(threads[:230], complaints["label"][:230])
    assert model.model_.preparation.reads_quoted_terms == is_informative
    assert model.score(threads[230:], complaints["label"][230:]) > 0.4
