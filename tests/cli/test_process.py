"""What only a real process shows: imports, signals, pipes, and life without a network."""

import os
import platform
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from seedsort.encoders.hub import DEFAULT_MODELS, MINILM, ModelFiles

COMMAND = [sys.executable, "-m", "seedsort"]
FULL = "Error: The disk is full. Free some space, or write somewhere else."
posix_only = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals")


def seedsort(*words, before="", **environment):
    script = f"import sys; {before}\nfrom seedsort.cli import main; main()"
    command = [sys.executable, "-c", script, *map(str, words)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | environment, check=False)


@pytest.mark.parametrize("words", ["--help", "--version", "classify --help", "classify in.csv", "topics -k x"])
def test_help_and_usage_errors_import_nothing_heavy(words):
    done = seedsort(*words.split(), before="sys.modules.update(numpy=None, polars=None, rich=None)")
    assert "seedsort" in done.stdout + done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(platform.machine().lower() not in ("x86_64", "amd64"), reason="only x86 has AVX2")
def test_a_processor_without_avx2_is_told_what_to_install(example):
    # Polars reads the processor's flags through this function, so it is replaced before Polars is imported.
    old_processor = (
        "import importlib.util as util, os\n"
        "folder = os.path.dirname(util.find_spec('polars').origin)\n"
        "spec = util.spec_from_file_location('polars._cpu_check', folder + '/_cpu_check.py')\n"
        "spec.loader.exec_module(check := sys.modules.setdefault(spec.name, util.module_from_spec(spec)))\n"
        "check._read_cpu_flags = lambda: {flag: flag != 'avx2' for flag in flags}\n"
        "flags = __import__('_polars_runtime_32').BUILD_FEATURE_FLAGS.replace('+', '').split(',')"
    )
    done = seedsort("report", example, before=old_processor)
    assert (done.returncode, "polars[rtcompat]" in done.stderr, "Traceback" in done.stderr) == (2, True, False)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_printing_to_a_full_disk_is_one_message(example):
    with Path("/dev/full").open("w") as full:
        command = [*COMMAND, "report", example, "--predicted", "label"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr.splitlines()) == (2, [FULL])


def test_a_small_classify_imports_neither_numba_nor_scikit_learn_and_opens_no_connection(example):
    ModelFiles(MINILM, None, "").folder(*DEFAULT_MODELS[MINILM].files)
    guard = (
        "sys.modules.update(numba=None, sklearn=None); import socket; socket.socket.connect = socket.getaddrinfo = None"
    )
    assert seedsort("classify", example, "--categories", "delay, luggage", before=guard).returncode == 0


def test_a_first_run_with_no_network_names_the_ways_forward_and_they_work(example, tmp_path):
    offline = {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    words = "classify", example, "--categories", "delay, luggage", "--quiet"
    done = seedsort(*words, **offline)
    assert done.returncode == 2
    assert "--embeddings FOLDER" in done.stderr
    assert seedsort(*words, "--embeddings", "corpus", **offline).returncode == 0

    source = ModelFiles(MINILM, None, "").folder(*DEFAULT_MODELS[MINILM].files)
    folder = shutil.copytree(source, tmp_path / "encoder", ignore=shutil.ignore_patterns("model.onnx"))
    assert "--judge none" in seedsort(*words, "--embeddings", folder, **offline).stderr
    first = seedsort(*words, "--embeddings", folder, "--judge", "none", "--save", tmp_path / "model", **offline)
    moved = folder.rename(tmp_path / "moved")
    assert (
        seedsort("predict", tmp_path / "model", example, "--embeddings", moved, **offline).stdout == first.stdout != ""
    )


def test_german_needs_no_torch(tmp_path):
    (path := tmp_path / "in.txt").write_text("Mein Koffer ist weg\nDas Essen war leider kalt\n")
    done = seedsort("classify", path, "--categories", "Gepäck, Essen", before="sys.modules.update(torch=None)")
    assert [line.split(",")[1] for line in done.stdout.splitlines()] == ["category", "Gepäck", "Essen"]


@pytest.fixture
def long_file(tmp_path, texts):
    (path := tmp_path / "in.txt").write_text("".join(f"{text} {n}\n" for n in range(100) for text in texts), "utf-8")
    return path


@posix_only
def test_ctrl_c_in_the_middle_of_a_write_keeps_the_earlier_output(long_file, tmp_path, texts):
    from seedsort import SeedClassifier

    SeedClassifier(["delay", "luggage"]).fit(texts).save(tmp_path / "model")
    (out := tmp_path / "out.csv").write_text("earlier")
    before = set(tmp_path.iterdir())
    process = subprocess.Popen(
        [*COMMAND, "predict", tmp_path / "model", long_file, "-o", out],
    )
    while set(tmp_path.iterdir()) == before and process.poll() is None:
        time.sleep(0.05)
    time.sleep(1)
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130
    assert (out.read_text(), set(tmp_path.iterdir())) == ("earlier", before)


@posix_only
def test_an_interrupt_that_a_library_turns_into_its_own_error(example):
    before = """
import os, signal, time, seedsort.commands.classify
def loading(*_):
    try:
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(60)
    except KeyboardInterrupt:
        raise ImportError("initialization failed") from None
seedsort.commands.classify.fit_classifier = lambda *_, **__: loading()"""
    done = seedsort("classify", example, "--categories", "a, b", before=before.strip())
    assert (done.returncode, done.stderr) == (130, "Interrupted.\n")


@posix_only
def test_a_reader_that_stops_early_causes_no_traceback(long_file):
    words = [*COMMAND, "topics", long_file, "-k", "3", "--quiet"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"text,category")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
