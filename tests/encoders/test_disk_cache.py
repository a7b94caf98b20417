import os
import subprocess
import sys

import numpy as np
import pytest

from seedsort import SeedsortError
from seedsort.encoders.disk_cache import FILE_NAME, DiskCache
from seedsort.encoders.judge import Judge
from seedsort.encoders.sentence_encoder import SentenceEncoder
from seedsort.model.embedding_space import neighbour_graph

WRITER = """
import sys, numpy as np
from pathlib import Path
from seedsort.encoders.disk_cache import DiskCache
for start in range(0, 10**6, 500):
    numbers = [*range(start, start + 500)]
    DiskCache(Path(sys.argv[1])).answers("n", lambda some: np.float32(some)[:, None].repeat(99, 1), numbers, 0)
    print(start, flush=True)
"""


def repeated(numbers):
    return np.float32(numbers)[:, None].repeat(99, 1)


def test_a_second_run_gives_the_same_bytes_and_reads_no_text_again(run, texts, tmp_path, monkeypatch):
    (tmp_path / "in.txt").write_text("\n".join(texts[:30]), "utf-8")
    words = "classify", "in.txt", "--categories", "delay, luggage"
    plain, first = run(*words), run(*words, "--cache", "kept")
    read, encode, entailment = [], SentenceEncoder.encode, Judge.entailment
    monkeypatch.setattr(SentenceEncoder, "encode", lambda self, some, n_jobs: read.extend(some) or encode(self, some))
    monkeypatch.setattr(
        Judge, "entailment", lambda self, some, *rest: read.extend(some) or entailment(self, some, *rest)
    )
    assert run(*words, "--cache", "kept").stdout == first.stdout == plain.stdout
    assert len(set(read)) == 1  # the probe
    assert os.name == "nt" or not (tmp_path / "kept" / FILE_NAME).stat().st_mode & 0o077


def test_neighbours_are_searched_once_for_the_same_points(tmp_path, monkeypatch):
    points = np.random.default_rng(0).standard_normal((300, 8), np.float32)
    plain, first = neighbour_graph(points), neighbour_graph(points, disk=DiskCache(tmp_path))
    other = neighbour_graph(points[::-1], disk=DiskCache(tmp_path))
    monkeypatch.setattr("seedsort.model.embedding_space._nearest", None)
    again = neighbour_graph(points, disk=DiskCache(tmp_path))
    assert [(graph != plain).nnz > 0 for graph in (first, again, other)] == [False, False, True]


def test_a_changed_model_gets_no_old_answers(tmp_path):
    DiskCache(tmp_path).answers("n", repeated, [1, 2], 5)
    assert DiskCache(tmp_path).answers("n", lambda some: -repeated(some), [1, 2], 5)[:, 0].tolist() == [-1, -2]


def test_the_size_is_limited(tmp_path):
    cache = DiskCache(tmp_path, most_bytes=200_000)
    for start in range(0, 5_000, 100):
        assert cache.answers("n", repeated, [*range(start, start + 100)], 0)[0, 0] == start
    assert (tmp_path / FILE_NAME).stat().st_size < 300_000


def test_two_processes_share_it_and_a_kill_does_no_damage(tmp_path):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, tmp_path], stdout=subprocess.PIPE) for _ in range(2)]
    for writer in writers:
        assert [int(writer.stdout.readline()) for _ in range(4)] == [0, 500, 1_000, 1_500]
    for writer in writers:
        writer.kill()
        writer.communicate()
    asked, numbers = [], [*range(20_000)]
    found = DiskCache(tmp_path).answers("n", lambda some: asked.extend(some) or repeated(some), numbers, 0)
    assert np.array_equal(found, repeated(numbers))
    assert 1_999 not in asked


def test_a_file_that_is_no_cache_gets_a_message(tmp_path):
    (tmp_path / FILE_NAME).write_text("not a database, but long enough to be read as one")
    with pytest.raises(SeedsortError, match="cannot be used"):
        DiskCache().keep_in(tmp_path)
