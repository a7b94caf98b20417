import os
import subprocess
import sys

import polars as pl
import pytest

from seedsort.errors import SeedsortError
from seedsort.io import atomic_write, check_output, check_table_output, open_table, table_writer

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions, links and limits")
NAMES = ["out.csv", "out.csv.gz", "out.json", "out.parquet", "out.xlsx"]


def test_refusals_before_the_work(file, tmp_path):
    source = file("text\na\n")
    for path, options, cause in [
        (tmp_path / "." / source.name, {"inputs": [source]}, "also an input"),
        (tmp_path / "missing" / "out.csv", {}, "does not exist"),
        (tmp_path, {}, "is a folder"),
        (source, {"overwrite": False}, "already exists"),
        (tmp_path / "page.pdf", {"suffixes": [".html"]}, r"must end in \.html"),
        (tmp_path / ("a" * 300), {}, "could not be written"),
    ]:
        with pytest.raises(SeedsortError, match=cause):
            check_output(path, **options)
    check_output(None)
    check_output(tmp_path / "page.HTML", inputs=[source], overwrite=False, suffixes=[".html"])
    assert list(tmp_path.iterdir()) == [source]


@posix_only
@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_link_to_the_input_is_refused(file, tmp_path, link):
    source = file("text\na\n")
    link(source, tmp_path / "out.csv")
    with pytest.raises(SeedsortError, match="also an input"):
        check_table_output(tmp_path / "out.csv", open_table(source))


def test_what_a_workbook_cannot_hold_is_refused(file, tmp_path):
    out = tmp_path / "out.xlsx"
    long_cell = open_table(file("text\nshort\n" + "x" * 32_768))
    with pytest.raises(SeedsortError, match="Row 2 of column 'text'"):
        check_table_output(out, long_cell)
    with pytest.raises(SeedsortError, match="32,767"), table_writer(out) as write:
        write(long_cell.read())
    many_rows = open_table(file("a\n" * 1_048_576, "a.txt"))
    with pytest.raises(SeedsortError, match="1,048,575 rows"):
        check_table_output(out, many_rows)
    check_table_output(out, many_rows, rows=300)
    with pytest.raises(SeedsortError, match="format"):
        check_table_output(tmp_path / "out.xls", many_rows)
    assert not out.exists()


@posix_only
def test_permissions_and_links_are_kept(file, tmp_path):
    old = file("old")
    old.chmod(0o640)
    (tmp_path / "link.csv").symlink_to(old)
    for name in ("link.csv", "new.csv"):
        with atomic_write(tmp_path / name) as temporary:
            temporary.write_text("new")
    assert (old.read_text(), old.stat().st_mode & 0o777) == ("new", 0o640)
    assert (tmp_path / "new.csv").stat().st_mode == file("", "plain").stat().st_mode


@pytest.mark.parametrize("name", NAMES)
def test_an_interrupt_leaves_only_the_old_file(file, tmp_path, name):
    old = file("old", name)

    def interrupted():
        with table_writer(old) as write:
            write(pl.DataFrame({"text": ["a"]}))
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert list(tmp_path.iterdir()) == [old]
    assert old.read_text() == "old"


WRITE_UNTIL_KILLED = """
import contextlib, pathlib, sys
import polars as pl
from seedsort.io import table_writer
with contextlib.ExitStack() as stack:
    for path in sys.argv[1:]:
        stack.enter_context(table_writer(pathlib.Path(path)))(pl.select(n=pl.int_range(5000)))
    print("writing", flush=True)
    sys.stdin.read()
"""


def test_a_kill_leaves_the_old_files_whole(file, tmp_path):
    paths = [file("old", name) for name in NAMES]
    command = [sys.executable, "-c", WRITE_UNTIL_KILLED, *paths]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().strip() == b"writing"
        process.kill()
    assert [path.read_text() for path in paths] == ["old"] * len(paths)
    assert all(path.name.startswith(".") for path in set(tmp_path.iterdir()) - set(paths))


@posix_only
@pytest.mark.parametrize("batches", [1, 40])
def test_a_full_disk_leaves_the_old_files_whole(file, tmp_path, run_python, batches):
    paths = [file("old", name) for name in [*NAMES, "out.seedsort"]]
    printed = run_python(
        """
        import pathlib, resource, sys
        import numpy as np, polars as pl, xlsxwriter, safetensors.numpy
        from seedsort.errors import SeedsortError
        from seedsort.io import table_writer
        from seedsort.storage.model_file import write_model
        numbers = np.random.default_rng(0).random((int(sys.argv[1]), 20_000 // int(sys.argv[1])))
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
        for path in map(pathlib.Path, sys.argv[2:]):
            try:
                if path.suffix == ".seedsort":
                    write_model(path, {"numbers": numbers})
                with table_writer(path) as write:
                    for batch in numbers:
                        write(pl.DataFrame({"n": batch}))
            except SeedsortError as error:
                print(error)
        """,
        batches,
        *paths,
    )
    assert printed.count("The disk is full") == len(paths), printed
    assert {path: path.read_text() for path in tmp_path.iterdir()} == dict.fromkeys(paths, "old")


def test_a_closed_pipe_is_left_to_the_caller(monkeypatch):
    class Closed:
        def flush(self):
            raise BrokenPipeError

    with monkeypatch.context() as patch, table_writer(None) as write:
        patch.setattr(sys, "stdout", Closed())
        with pytest.raises(BrokenPipeError):
            write(pl.DataFrame({"text": ["a"]}))


def test_a_terminal_is_shown_a_texts_escapes_and_does_not_obey_them(monkeypatch, capsys):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    with table_writer(None) as write:
        write(pl.DataFrame({"text": ["\x1b[2Jlate\x07 café"]}))
    assert capsys.readouterr().out == "text\n\\x1b[2Jlate\\x07 café\n"
