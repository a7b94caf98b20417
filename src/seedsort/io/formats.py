"""Which format a file's name stands for."""

from pathlib import Path
from typing import Literal

Format = Literal["csv", "tsv", "lines", "json", "jsonl", "parquet", "excel", "spss"]

_TEXT: dict[str, Format] = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".txt": "lines",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
}
WRITTEN: dict[str, Format] = {
    **_TEXT,
    **{f"{suffix}.gz": kind for suffix, kind in _TEXT.items()},
    ".parquet": "parquet",
    ".pq": "parquet",
    ".xlsx": "excel",
    ".sav": "spss",
}
READ: dict[str, Format] = {**WRITTEN, **dict.fromkeys([".xlsm", ".xlsb", ".xls", ".ods"], "excel"), ".zsav": "spss"}

USUAL_SUFFIXES = ".csv, .tsv, .xlsx, .json, .jsonl, .parquet, .sav or .txt"


def suffix_of(path: Path) -> str:
    """The extension in lower case, such as `.csv` or `.csv.gz`."""
    count = 2 if path.suffix.lower() == ".gz" else 1
    return "".join(path.suffixes[-count:]).lower()
