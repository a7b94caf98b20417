"""How often the corrected shares' 95% intervals hold the truth, and how wide they are.

    python benchmarks/audit_coverage.py FOLDER

FOLDER holds classified files, NAME.csv, with the columns `text`, `label` and `category`. The groups
are the values of `airline` where there is one, and otherwise thirds by the length of the text.
In a file with `|` in a cell, rows have several categories, and a blank label means none.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import binomtest

from seedsort.model.label_sets import split_labels
from seedsort.reporting.shares import audit_counts, corrected_shares
from seedsort.reporting.weights import row_sums

HEADINGS = ["coverage", "worst group", "worst cell", "width", "audit only", "its coverage"]


def read(path: Path) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's group, and its predicted and true categories as indicator matrices."""
    frame = pl.read_csv(path, infer_schema=False)
    frame = (frame if frame["label"].str.contains("|", literal=True).any() else frame.drop_nulls("label")).fill_null("")
    if "airline" in frame.columns:
        group = np.unique(frame["airline"].to_numpy(), return_inverse=True)[1]
    else:
        rank = frame["text"].str.len_chars().rank("ordinal").to_numpy().astype(np.int64) - 1
        group = rank * 3 // frame.height
    cells = [split_labels(cell) or () for cell in [*frame["category"], *frame["label"]]]
    names = sorted({name for cell in cells for name in cell})
    predicted, label = np.split(np.array([[name in cell for name in names] for cell in cells]), 2)
    return group, predicted, label


def wilson(counts: np.ndarray, sampled: np.ndarray, known: dict) -> np.ndarray:
    """The low and high limits that the audit alone gives."""

    def limits(hits: int, rows: int) -> tuple[float, float]:
        if (hits, rows) not in known:
            known[hits, rows] = binomtest(hits, rows).proportion_ci(method="wilson") if rows else (0, 1)
        return known[hits, rows]

    groups = zip(counts.tolist(), sampled.tolist(), strict=True)
    return np.array([[limits(hits, rows) for hits in row] for row, rows in groups]).transpose(2, 0, 1)


def simulate(group: np.ndarray, predicted: np.ndarray, label: np.ndarray, audits: int, rows: int) -> list:
    """The figures under HEADINGS, over the categories that truly occur."""
    member = np.eye(group.max() + 1, dtype=np.int64)[:, group]  # groups by rows
    sizes, counts, occurs = member.sum(axis=1), member @ predicted, label.any(axis=0)
    truth = (member @ label / sizes[:, None])[:, occurs]
    multi_label = bool((label.sum(axis=1) != 1).any())
    random, known, intervals, one_row = np.random.default_rng(0), {}, [], row_sums(1)
    for _ in range(audits):
        drawn = random.choice(len(label), min(rows, len(label)), replace=False)
        audited, given, truly = member[:, drawn], predicted[drawn], label[drawn]
        audit = audit_counts(group[drawn], len(sizes), given, truly, row_sums(np.ones(len(drawn))))
        shares = corrected_shares(counts[..., None] * one_row, sizes[:, None] * one_row, audit, multi_label=multi_label)
        intervals.append([[shares.low, shares.high], wilson(audited @ truly, audited.sum(axis=1), known)])
    low, high = np.array(intervals)[..., occurs].transpose(2, 1, 0, 3, 4)
    held, held_alone = ((low <= truth + 1e-12) & (truth <= high + 1e-12)).mean(axis=1)
    width, width_alone = (high - low).mean(axis=(1, 2, 3))
    return [held.mean(), held.mean(axis=1).min(), held.min(), width, width_alone, held_alone.mean()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--audits", type=int, default=200)
    parser.add_argument("--rows", type=int, default=300)
    options = parser.parse_args()
    paths = sorted(options.folder.glob("*.csv"))
    if not paths:
        parser.error(f"{options.folder} holds no .csv file")

    print(f"{options.audits} audits of {options.rows} rows; all figures in percent\n")
    print("| set | accuracy | shares | " + " | ".join(HEADINGS) + " |\n" + "|---" * (len(HEADINGS) + 3) + "|")
    for path in paths:
        group, predicted, label = read(path)
        for scope, groups in [("overall", np.zeros_like(group)), ("per group", group)]:
            figures = simulate(groups, predicted, label, options.audits, options.rows)
            cells = " | ".join(f"{100 * figure:.1f}" for figure in figures)
            print(f"| {path.stem} | {100 * (predicted == label).all(axis=1).mean():.0f} | {scope} | {cells} |")


if __name__ == "__main__":
    main()
