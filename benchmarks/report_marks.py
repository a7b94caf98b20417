"""How often a report marks a difference or a trend that is not there, and how often it finds one that is."""

from datetime import date
from string import ascii_lowercase

import numpy as np
import polars as pl
from common import Table, arguments, read_set

from seedsort import audit, build_report

REPORTS = 100
ROWS = 2000
DAYS = pl.date_range(date(2025, 1, 1), date(2025, 9, 4), eager=True)  # The last month is unfinished.
CASES = {
    "groups": {"by": "group"},
    "dates": {"by": "date"},
    "three columns, weighted": {"by": ["group", "date", "age"], "weight": "weight"},
    "groups, 300 rows audited": {"by": "group", "audited": 300},
    "three columns, weighted, 300 rows audited": {"by": ["group", "date", "age"], "weight": "weight", "audited": 300},
    "groups, every row audited": {"by": "group", "audited": ROWS},
    "60 rows in groups": {"by": "group", "row_count": 60},
    "60 rows in groups, weighted": {"by": "group", "weight": "weight", "row_count": 60},
    "300 rows in 25 groups": {"by": "branch", "row_count": 300},
    "120 rows by date": {"by": "date", "row_count": 120},
    "120 rows in named weeks": {"by": "week", "row_count": 120},
    "120 rows in named weeks, weighted, 40 audited": {
        "by": "week",
        "weight": "weight",
        "audited": 40,
        "row_count": 120,
    },
}


def with_errors(labels, random):
    """A quarter of the rows get another row's category."""
    return np.where(random.random(len(labels)) < 0.25, random.permutation(labels), labels)


def figures(rows, random, audited=0, **options):
    sheet = None
    if audited:
        sheet = audit(rows, n=audited, text="text", random_state=int(random.integers(2**31))).sample
        sheet = sheet.with_columns(label=rows["label"].gather(sheet["row"] - 1))
    names = rows["label"].unique().to_list()
    return build_report(rows, audit=sheet, new_categories=names, quotes=False, **options).to_dict()


def false_marks(given):
    sets = ["airline", "agnews", "banking77"]
    table = Table(
        f"Reports of {REPORTS} with any mark or trend (or unconfirmed difference), on shuffled rows", "by", *sets
    )
    known = {name: read_set(given, name).select("text", "label") for name in sets}

    def find_claims(name, seed, row_count=ROWS, **options):
        random = np.random.default_rng(seed)
        rows = known[name].sample(row_count, seed=seed[-1])
        rows = rows.with_columns(
            category=with_errors(rows["label"].to_numpy().astype(str), random),
            group=random.choice([*"abcdef"], row_count, p=[0.35, 0.25, 0.2, 0.12, 0.06, 0.02]),
            date=DAYS.gather(random.integers(len(DAYS), size=row_count)),
            age=random.integers(18, 88, row_count),
            weight=random.lognormal(0, 0.6, row_count),
            branch=random.choice([*ascii_lowercase[:25]], row_count),
        ).with_columns(week=pl.col("date").dt.strftime("%G-W%V"))
        found = figures(rows, random, **options)
        return bool(found["findings"]), bool(found["unconfirmed"])

    def count_claims(name, case, options):
        marked, unconfirmed = np.sum([find_claims(name, [case, k], **options) for k in range(REPORTS)], axis=0)
        return f"{marked} ({unconfirmed})" if "audited" in options else marked

    for case, (title, options) in enumerate(CASES.items()):
        table.add(title, *(count_claims(name, case, options) for name in sets))


def power(given):
    table = Table(f"Reports of {REPORTS} that mark 55% against 45%, drawn in two groups of 3,000", "report", "marked")

    def is_marked(seed, options):
        random, group = np.random.default_rng(seed), np.repeat(["x", "y"], 3000)
        others = random.choice([*"bcdefghij"], 6000)
        label = np.where(random.random(6000) < np.where(group == "x", 0.55, 0.45), "a", others)
        rows = pl.DataFrame({"group": group, "label": label, "weight": random.lognormal(0, 0.6, 6000)})
        rows = rows.with_columns(
            text=pl.format("text {}", pl.int_range(6000)),
            category=with_errors(label, random) if "audited" in options else label,
        )
        cells = figures(rows, random, by="group", **options)["shares"]
        return {one["group"]: one["differs"] for one in cells if one["category"] == "a"} == {None: 0, "x": 1, "y": -1}

    for title, options in {
        "plain": {},
        "weighted": {"weight": "weight"},
        "with sorting errors, 300 rows audited": {"audited": 300},
        "with sorting errors, every row audited": {"audited": 6000},
    }.items():
        table.add(title, sum(is_marked(seed, options) for seed in range(REPORTS)))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (power, false_marks)}
    given = arguments(__doc__, parts)
    for part in given.parts:
        parts[part](given)
