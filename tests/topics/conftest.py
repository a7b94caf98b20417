import numpy as np
import pytest


@pytest.fixture(scope="session")
def planted():
    """Makes texts of one topic each, as tokens. Word 3 of topic 1 is `qbqd`, and common words start with `zz`."""

    def plant(topics, texts=1_500, common=0.0, stray=0.05, length=7, seed=0):
        random, letters = np.random.default_rng(seed), "abcdefghijklmnopqrst"
        truth = random.integers(topics, size=texts)
        shape = (texts, length)
        sources = np.where(random.random(shape) < stray, random.integers(topics, size=shape), truth[:, None])
        own = np.array([[f"q{topic}q{word}" for word in letters] for topic in letters])
        tokens = own[sources, random.integers(len(letters), size=shape)]
        return np.where(random.random(shape) < common, random.choice(["zza", "zzb"], shape), tokens).tolist(), truth

    return plant
