import os
import shutil
from pathlib import Path

import polars as pl
import pytest

from seedsort.encoders.disk_cache import DiskCache


@pytest.fixture(scope="session", autouse=True)
def shared_answers(pytestconfig):
    """Tests share a cache, so that the real models need not read the same examples again for every test."""
    keep_in, shared = DiskCache.keep_in, pytestconfig.cache.mkdir("answers")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(DiskCache, "keep_in", lambda cache, folder: keep_in(cache, folder or shared))
        yield


@pytest.fixture(scope="session")
def browser():
    """Real Chromium: the one on PATH, or else Playwright's own."""
    from playwright.sync_api import Error, sync_playwright

    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("No Chromium. Put one on PATH, or run `playwright install chromium`.")
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def example():
    return Path(__file__).parent.parent / "examples" / "airline.csv"


@pytest.fixture(scope="session")
def complaints(example):
    return pl.read_csv(example, infer_schema=False)


@pytest.fixture(scope="session")
def texts(complaints):
    return complaints["text"].to_list()


@pytest.fixture(scope="session")
def names(complaints):
    return sorted(set(complaints["label"]))


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run the command in this process, in an empty folder, and check its exit status."""
    from click.testing import CliRunner

    from seedsort.cli import seedsort

    monkeypatch.chdir(tmp_path)

    def run(*words, status=0, stdin=None):
        result = CliRunner().invoke(seedsort, list(map(str, words)), input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        return result

    return run
