import gzip
import sys
import zipfile

import openpyxl
import polars as pl
import pytest

from seedsort.io.limits import MB

OPEN_UNDER_A_CAP = """
import os, pathlib, resource, sys
os.environ["POLARS_MAX_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
from seedsort.errors import SeedsortError
from seedsort.io import open_table
from seedsort.storage.model_file import read_model
from seedsort.seeds import as_seeds
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
for path in map(pathlib.Path, sys.argv[1:]):
    try:
        {".yaml": as_seeds, ".seedsort": read_model}.get(path.suffix, open_table)(path)
    except SeedsortError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the cap on memory")
def test_files_past_a_limit_are_refused_in_little_memory_and_time(file, tmp_path, run_python):
    file(gzip.compress(b"a\n" * 2 * MB) * 1000, "rows.csv.gz")
    file(gzip.compress(b"a" * 4 * MB) * 1000, "line.txt.gz")
    file("a," * 20_000, "wide.csv")
    file('{"a":' + "[" * 100_000 + "]" * 100_000 + "}", "deep.jsonl")
    file("[" * 100_000, "deep.json")

    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "text"
    book.save(tmp_path / "corners.xlsx")
    with (
        zipfile.ZipFile(tmp_path / "corners.xlsx") as old,
        zipfile.ZipFile(tmp_path / "far.xlsx", "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"XFD1048576", b"b2" + b"9" * 25))
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 70 * MB)
    pl.DataFrame({"text": ["a" * 70 * MB]}).write_parquet(tmp_path / "packed.parquet", statistics=False)

    file((1 << 40).to_bytes(8, "little") + b'{"__metadata__":{"seedsort":"', "header.seedsort")

    aliases = [f"c{n}: &c{n} [{', '.join([f'*c{n - 1}'] * 9)}]" for n in range(1, 12)]
    file("\n".join(["c0: &c0 [a]", *aliases]), "aliases.yaml")
    file("a: " + "[" * 100_000, "deep.yaml")
    file("a: " + "b" * 2 * MB, "large.yaml")
    file("\n".join(f"name {n}" for n in range(1001)), "many.yaml")

    paths = sorted(tmp_path.iterdir())
    messages = run_python(OPEN_UNDER_A_CAP, *paths).splitlines()
    assert len(messages) == len(paths), messages
    for path, message in zip(paths, messages, strict=True):
        assert path.name in message
        assert "past the limit" in message
