"""Encoders and vectors that the user brings."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone

from seedsort import SeedClassifier, SeedsortError, load
from seedsort.encoders.hub import MINILM
from seedsort.encoders.sentence_encoder import open_encoder


class Truncated:
    """The real encoder's first 200 dimensions, as lists. It notes what it is asked for."""

    def __init__(self):
        self.asked = []

    def encode(self, texts):
        self.asked += texts
        return (3 * open_encoder(MINILM).encode(texts)[:, :200]).tolist()


def test_any_object_with_encode_will_do(names, texts, complaints, tmp_path):
    encoder = Truncated()
    model = SeedClassifier(names, embeddings=encoder).fit(texts)
    assert model.score(texts, complaints["label"]) > 0.75
    clone(model).fit(texts)
    assert len(encoder.asked) == len(set(encoder.asked))
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(texts), model.predict(texts))

    model.save(path := tmp_path / "model.seedsort")
    assert np.array_equal(load(path, embeddings=Truncated()).predict_proba(texts), model.predict_proba(texts))
    with pytest.raises(SeedsortError, match="embeddings=OBJECT"):
        load(path).predict(texts)


def test_ready_vectors_spare_the_encoder_the_texts(names, texts, complaints):
    encoder, vectors = Truncated(), Truncated().encode(texts)
    seeds = dict.fromkeys(names) | {"refund": {"examples": ["Give me my money back"]}}
    model = SeedClassifier(seeds, embeddings=encoder).fit(texts, vectors=vectors)
    assert np.mean(model.predict(texts, vectors=vectors) == complaints["label"].to_numpy()) > 0.75
    assert not {text.lower() for text in texts} & set(encoder.asked)


@pytest.mark.parametrize("dimensions", [384, 100])
def test_vectors_of_another_encoder_are_refused(names, texts, dimensions):
    vectors = np.random.default_rng(0).normal(size=(len(texts), dimensions))
    with pytest.raises(SeedsortError, match="encoder that made them"):
        SeedClassifier(names).fit(texts, vectors=vectors)


def test_two_estimators_share_no_cache(names, texts):
    first, second = (SeedClassifier(names).fit(some) for some in (texts[:20], texts[20:40]))
    assert first.model_.knowledge.encoder is not second.model_.knowledge.encoder
