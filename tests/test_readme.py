"""The examples of the README and the manual, run as they are printed."""

import pkgutil
import re
import runpy
import shlex
import shutil
from pathlib import Path

import polars as pl
import pytest

ROOT = Path(__file__).parent.parent
README = (ROOT / "README.md").read_text("utf-8")


def blocks(language, page=README):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def run_commands(run, page):
    commands = re.findall(r"(?:^|uv run )seedsort (.*)", "".join(blocks("sh", page)).replace("\\\n", ""), re.MULTILINE)
    return [run(*shlex.split(words, comments=True)) for words in commands if not words.startswith("review")]


def test_the_survey_page_goes_from_export_to_table(run, example):
    shutil.copytree(example.parent, "examples")
    assert len(run_commands(run, (ROOT / "docs" / "surveys.md").read_text("utf-8"))) == 4
    first = pl.read_excel("coded.xlsx").row(0, named=True)
    assert set(first["dislikes_category"].split("|")) == {"parking", "crowding"}
    assert (first["dislikes_sentiment"], first["dislikes_parking"]) == ("negative|negative", 1)


def test_the_commands_run_and_print_what_is_shown(run, example):
    shutil.copytree(example.parent, "examples")
    assert len(run_commands(run, README)) > 3
    first = pl.read_csv("coded.csv").row(0, named=True)
    shown = re.search(r"^\| Too busy.*", README, re.MULTILINE)[0]
    assert all(cell.replace("|", "\\|") in shown for cell in (first["dislikes"], first["category"], first["sentiment"]))


def test_ci_runs_the_readme_test_command():
    (command,) = re.findall(r"^pip install uv && python -m (uv run .*pytest)$", README, re.MULTILINE)
    assert command in (ROOT / ".ci" / "run").read_text("utf-8").splitlines()


def test_the_tool_install_selects_the_pinned_python():
    page = (ROOT / "docs" / "getting-started.md").read_text("utf-8")
    versions = re.findall(r"uv tool install (?:--python (\S+))?", page)
    assert set(versions) == {(ROOT / ".python-version").read_text("utf-8").strip()}


def test_the_python_runs(run, example):
    shutil.copytree(example.parent, "examples")
    scope = {}
    exec("\n".join(blocks("python")), scope)
    assert scope["model"].predict(["My suitcase never arrived"])[0] == "lost luggage"


@pytest.mark.parametrize("page", sorted((ROOT / "docs").glob("*.md")), ids=lambda page: page.stem)
def test_the_manual_names_real_functions_and_its_python_runs(page, run, example):
    text = page.read_text("utf-8")
    for name in re.findall(r"`(topics\.\w+\.[\w.]+)`", text):
        assert pkgutil.resolve_name(f"seedsort.{name}")
    if code := "\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)):
        run(
            "classify",
            example,
            "--seeds",
            example.with_name("seeds.yaml"),
            "-o",
            "sorted.csv",
            "--save",
            "airline.seedsort",
        )
        exec(code, {})


def test_the_reference_is_that_of_the_docstrings():
    written = runpy.run_path(str(ROOT / "docs" / "write_reference.py"))["reference"]()
    assert (ROOT / "docs" / "reference.md").read_text("utf-8") == written, "Run python docs/write_reference.py"
