from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from seedsort.model.metrics import Confusion, score


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from([*"abcd", None])), min_size=1))
def test_scores_agree_with_scikit_learn(pairs):
    truth, guess = [label for label, _ in pairs], [guess or "" for _, guess in pairs]
    macro = precision_recall_fscore_support(truth, guess, labels=sorted(set(truth)), average="macro", zero_division=0)
    micro = precision_recall_fscore_support(truth, guess, labels=[*"abcd"], average="micro", zero_division=0)
    scores = score(Counter(pairs))
    assert scores.accuracy == pytest.approx(accuracy_score(truth, guess))
    assert (scores.macro_precision, scores.macro_recall, scores.macro_f1) == pytest.approx(macro[:3])
    assert (scores.micro_precision, scores.micro_recall, scores.micro_f1) == pytest.approx(micro[:3])


def test_spellings_of_a_label_are_one_category():
    scores = score({("Sport", "sport"): 3, ("SPORT ", "news"): 1, ("sport", "news"): 1, ("news", None): 1})
    assert [(row.category, row.rows) for row in scores.categories] == [("sport", 5), ("news", 1)]
    assert scores.confusions == [Confusion("sport", "news", 2), Confusion("news", None, 1)]
