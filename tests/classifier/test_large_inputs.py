"""The paths that large inputs take, with the bounds lowered so that small ones take them too."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedsort import BTM, SeedClassifier
from seedsort.encoders.encoder import CachedEncoder
from seedsort.encoders.hub import MINILM
from seedsort.model import sample


@settings(derandomize=True, deadline=None, max_examples=10)
@given(st.integers(200, 5_000))
def test_a_sample_is_fair_keeps_rare_labels_and_ignores_the_batching(size):
    rows = pl.DataFrame({"text": [str(row) for row in range(5_000)], "label": [None] * 4_999 + ["rare"]})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sample, "SAMPLE_TEXTS", 400)
        whole, sliced = (sample.draw_sample(lambda n=n: rows.iter_slices(n), 0) for n in (5_000, size))
    assert whole.rows.equals(sliced.rows)
    assert (len(whole.rows), whole.total, whole.rows["label"].count()) == (400, 5_000, 1)
    assert whole.rows["text"].cast(int).mean() == pytest.approx(2_500, abs=250)


@pytest.mark.usefixtures("small_budget")
def test_auto_sends_only_the_unsure_texts_of_a_large_file_to_the_encoder(complaints, names, monkeypatch):
    rows = complaints.join(pl.DataFrame({"day": range(20)}), how="cross")
    random = np.random.default_rng(0)
    texts = [" ".join(random.permutation(text.split())) for text in rows["text"]]
    model = SeedClassifier(names, judge="none", embeddings=MINILM).fit(texts)
    asked, encode = [], CachedEncoder.encode
    monkeypatch.setattr(
        CachedEncoder, "encode", lambda self, some, *rest: asked.extend(some) or encode(self, some, *rest)
    )
    together = model.predict_proba(texts)
    assert 0.01 < len(asked) / len(texts) < 0.1
    assert np.mean(model.classes_[together.argmax(axis=1)] == rows["label"].to_numpy()) > 0.7
    assert np.array_equal(model.predict_proba(texts[::-97]), together[::-97])


def test_fast_effort_embeds_only_a_sample_and_asks_no_second_encoder(complaints, names, monkeypatch):
    rows, random = pl.concat([complaints] * 30), np.random.default_rng(0)
    texts = [" ".join(random.permutation(text.split())) for text in rows["text"]]
    asked, encode = set(), CachedEncoder.encode
    monkeypatch.setattr(
        CachedEncoder, "encode", lambda self, some, n_jobs=None: asked.update(some) or encode(self, some, n_jobs)
    )
    model = SeedClassifier(names, effort="fast", judge="none").fit(texts)
    assert model.score(texts, rows["label"]) > 0.7
    assert len(asked) < 0.8 * len(set(texts))
    assert model.model_.second_encoder is None


def test_topics_count_the_texts_beyond_the_sample(texts, monkeypatch):
    monkeypatch.setattr(sample, "SAMPLE_TEXTS", 1_000)
    once, often = (BTM(4).fit(texts * copies).model_.totals.sum() for copies in (1, 20))
    assert often == pytest.approx(20 * once, rel=0.15)
