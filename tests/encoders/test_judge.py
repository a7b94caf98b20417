import pickle
import shutil
import sys

import numpy as np
import pytest

from seedsort.encoders.hub import DEFAULT_MODELS, JUDGE
from seedsort.encoders.judge import MAX_TEXT_TOKENS, encode_pair, open_judge
from seedsort.errors import SeedsortError

LOST, LUGGAGE, FOOD = "They lost my suitcase", "This example is about luggage.", "This example is about food."


@pytest.fixture(scope="module")
def judge():
    return open_judge()


def test_it_reads_subjects_and_negation(judge):
    texts = [LOST, LOST, "The food was not good", "The food was not good"]
    scores = judge.entailment(texts, [LUGGAGE, FOOD, "The food is bad.", "The food is good."])
    assert scores.dtype == np.float32
    assert (scores > 0).tolist() == [True, False, True, False]
    assert (judge.name, judge.revision) == (JUDGE, DEFAULT_MODELS[JUDGE].revision)
    assert judge.entailment([], []).shape == (0,)


def test_a_pair_has_one_score_in_any_company(judge, texts):
    together = judge.entailment(texts[:40], [LUGGAGE] * 40, n_jobs=2)
    other = pickle.loads(pickle.dumps(judge))
    assert np.array_equal(together[::-4], other.entailment(texts[:40][::-4], [LUGGAGE] * 10, n_jobs=1))


def test_a_long_text_is_cut_and_a_hypothesis_never(judge):
    long = "They lost my suitcase. " * 5_000
    assert (judge.entailment([long, long, ""], [LUGGAGE, FOOD, FOOD]) > 0).tolist()[:2] == [True, False]
    tokenizer = judge._network.tokenizer
    for words in (3, 400):
        tokens = encode_pair(tokenizer, long[:5_000], "food " * words + "end", 512).tokens
        assert (tokens.count("▁food"), len(tokens)) == (words, min(512, MAX_TEXT_TOKENS + words + 4))
    with pytest.raises(SeedsortError, match="Shorten"):
        judge.entailment([LOST], ["food " * 600])


def test_another_model_has_its_own_order_of_labels():
    judge = open_judge("cross-encoder/nli-deberta-v3-xsmall")
    scores = judge.entailment(["A man eats a pizza."] * 2, ["A man eats food.", "Nobody is eating."])
    assert scores[0] > 0 > scores[1]
    assert (judge.reads("en"), judge.reads("de"), len(judge.revision)) == (True, False, 40)


def test_a_folder_gives_the_same_scores_and_its_card_the_languages(judge, copy_of):
    copy = open_judge(str(folder := copy_of(JUDGE)))
    assert copy.entailment([LOST], [LUGGAGE]) == judge.entailment([LOST], [LUGGAGE])
    assert (copy.reads("en"), copy.reads("de"), judge.reads("de")) == (True, False, False)
    (folder / "README.md").write_text("---\nlanguage: [de, fr]\n---\n")
    assert (copy.reads("en"), copy.reads("de")) == (False, True)

    (folder / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(SeedsortError, match=r"cannot be read.*whole copy"):
        open_judge(str(folder))
    shutil.rmtree(folder)
    with pytest.raises(SeedsortError, match=r"not a folder.*--judge none"):
        open_judge(str(folder))


def test_a_model_of_another_kind_is_refused(tmp_path, monkeypatch):
    (tmp_path / "config.json").write_text('{"id2label": {"0": "NEGATIVE", "1": "POSITIVE"}}')
    with pytest.raises(SeedsortError, match="not an entailment model"):
        open_judge(str(tmp_path))
    (tmp_path / "config.json").write_text('{"model_type": "bart", "id2label": {"0": "neutral", "1": "ENTAILMENT"}}')
    monkeypatch.setitem(sys.modules, "seedsort.encoders.torch_judge", None)
    with pytest.raises(SeedsortError, match=r"extra \[torch\].*--judge none"):
        open_judge(str(tmp_path))
