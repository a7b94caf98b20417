"""Against real worker processes on loopback."""

import socket

import numpy as np
import pandas as pd
import psutil
import pytest

from seedsort import BTM, SeedClassifier, SeedsortError
from seedsort.model.base import PredictOptions
from seedsort.model.inputs import batches_of
from seedsort.model.results import Predictor
from seedsort.runtime import cluster

distributed = pytest.importorskip("distributed", reason="needs the extra `dask`")


@pytest.fixture(scope="module")
def client():
    with cluster.engine_for("local", 2) as engine:
        yield engine.client


@pytest.fixture(scope="module")
def model(names, texts):
    return SeedClassifier(names).fit(texts)


def test_topics_are_identical(client, texts):
    there, here = (BTM(5, client=where).fit(texts * 30) for where in (client, None))
    assert np.array_equal(there.components_, here.components_)
    assert np.array_equal(there.transform(texts), here.transform(texts))


def test_a_dask_column_gives_the_same_model_and_answers(client, names, texts, model):
    import dask.dataframe

    column = dask.dataframe.from_pandas(pd.Series(texts), npartitions=3)
    there = SeedClassifier(names, client=client).fit(column)
    assert np.array_equal(there.predict_proba(column), model.predict_proba(texts))


def test_the_command_writes_the_same_file(client, run, example, model):
    model.save("model")
    there = run("predict", "model", example, "--scheduler", client.scheduler.address)
    assert there.stdout == run("predict", "model", example).stdout


def test_several_categories_and_sentiment_are_identical(client, names, texts):
    here = SeedClassifier(names, multi_label=True, sentiment=True).fit(texts[:30])
    expected = here.predict_table(texts[:10], explain=True)
    assert here.set_params(client=client).predict_table(texts[:10], explain=True).equals(expected)


def test_a_worker_killed_mid_run_changes_nothing(client, texts, model):
    import os

    batches = next(iter(batches_of(texts)())).iter_slices(10)
    found = Predictor(model.model_, PredictOptions()).over(Predictor.decisions, batches, cluster.Cluster(client))
    first = next(found)
    psutil.Process(next(iter(client.run(os.getpid).values()))).kill()
    assert np.array_equal(np.concatenate([one.probabilities for one in (first, *found)]), model.predict_proba(texts))


def test_a_scheduler_that_cannot_be_reached(texts, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 1)
    with socket.socket() as reserved:  # our own port, on which nothing listens
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(SeedsortError, match="cannot be reached"):
            BTM(3, client=f"tcp://127.0.0.1:{reserved.getsockname()[1]}").fit(texts)
