import numpy as np
import polars as pl
import pytest

from seedsort import BTM, load
from seedsort.classifier.terms import Terms
from seedsort.reporting.quotes import words_by_category
from seedsort.text import Reader
from seedsort.text.corpus import Corpus
from seedsort.text.near_copies import texts_per_term

PRIVATE = "Please ring Ottoline Vasquith about booking 5520917 today"
COPIES = [
    f"RT @ann: {PRIVATE}",
    f"Fwd: Re: {PRIVATE}",
    PRIVATE.replace("today", "tonight"),
    PRIVATE.replace("ring", "do ring"),
    f"Can somebody on the late shift have a look at what this customer wrote last week? {PRIVATE}",
]


def counts(texts):
    corpus = Reader("en", keep_stop_words=True).read(pl.Series(texts))
    return dict(zip(corpus.words, texts_per_term(corpus).tolist(), strict=True))


@pytest.mark.parametrize("copies", [*([copy] for copy in COPIES), COPIES])
def test_near_copies_count_once(copies):
    found = counts([*copies, PRIVATE, "My booking was lost"])
    assert [found[word] for word in ("ottoline", "vasquith", "5520917")] == [1, 1, 1]
    assert found["booking"] == len(copies) + 2


def test_very_short_and_very_long_copies_count_once():
    assert counts(["Vasquith", "RT @ann: Vasquith"])["vasquith"] == 1
    long = " ".join(f"w{number}" for number in range(20_000))
    assert set(counts([long, f"see {long}"]).values()) == {1}


def test_templates_and_short_answers_keep_their_words():
    assert counts([f"Your parcel {number} has left our depot" for number in range(30)])["depot"] == 30
    assert counts(["refund", "refund please"])["refund"] == 2
    assert counts(["too slow", "the app is too slow"])["slow"] == 2


@pytest.mark.parametrize("seed", range(5))
def test_it_agrees_with_comparing_sets(seed):
    random = np.random.default_rng(seed)
    texts = [{f"w{word}" for word in random.choice(150, random.integers(3, 9), replace=False)} for _ in range(40)]
    texts += [text | {"added"} for text in texts[:15]]
    corpus = Corpus.from_tokens([sorted(text) for text in texts])
    for word, count in zip(corpus.words, texts_per_term(corpus), strict=True):
        holders = sorted((text for text in texts if word in text), key=len)
        are_copies = all(len(holders[0] & text) >= 0.7 * len(holders[0]) for text in holders)
        assert count == (1 if are_copies else len(holders))


def test_a_pair_of_common_words_in_one_text_is_not_kept():
    texts = ["ask for rose hill at the desk", "fwd: ask for rose hill at the desk", "one red rose", "up a steep hill"]
    terms = Terms.choose(Reader("en", keep_stop_words=True).read(pl.Series(texts)), [], 2, "en")
    assert sorted(terms.vocabulary.words) == ["hill", "rose"]
    assert not len(terms.pairs)


@pytest.mark.parametrize("in_parts", [False, True])
def test_btm_on_tokens_stores_no_word_of_near_copies(texts, in_parts, tmp_path):
    retweets = [f"RT @user{number} {PRIVATE}" for number in range(30)]
    parts = [[*texts, PRIVATE, "a zeppelin flew by"], [*COPIES, *retweets], ["we missed the zeppelin to Rome"]]
    model = BTM(4)
    for part in parts if in_parts else [[text for some in parts for text in some]]:
        model.partial_fit([text.split() for text in part])
    model.save(tmp_path / "a.seedsort")
    assert b"Vasquith" not in (tmp_path / "a.seedsort").read_bytes()
    assert "zeppelin" in load(tmp_path / "a.seedsort").vocabulary_


def test_a_report_tells_no_word_of_near_copies():
    rows = [(text, "a") for text in (PRIVATE, PRIVATE, *COPIES)] + [("late train", "b"), ("my train never came", "b")]
    rows += [("my booking was lost", "a")]
    words = words_by_category(pl.DataFrame(rows, ["text", "category"], orient="row"), 30, "en")
    assert "vasquith" not in words["a"]
    assert "train" in words["b"]
