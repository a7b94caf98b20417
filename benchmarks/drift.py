"""How often `predict` lists a category that the fit never saw as a new theme, and how often it speaks in vain."""

import numpy as np
from common import CACHE, Table, arguments, read_set

from seedsort import Themes, check_drift

SETS = ["banking77", "clinc150", "stackoverflow"]
SIZES = {"usual": (4_000, 1_000), "small": (1_000, 400)}  # the texts of the fit, and of a new file
CATEGORIES = 20
NEW_SHARE = 0.05


def trial(rows, category, fitted, later, seed):
    """Whether the category is listed, its count as a share of the truth, and whether a file without it is flagged."""
    rows = rows.sample(fraction=1, shuffle=True, seed=seed)
    known, new = rows.filter(rows["label"] != category), rows.filter(rows["label"] == category)
    new = new.head(round(NEW_SHARE * later))
    model = Themes(1)  # what a model keeps of its texts does not depend on its categories
    model._cache = CACHE
    model.fit(known["text"][:fitted])
    usual = known["text"][fitted : fitted + later]
    themes = check_drift(model, [*usual[len(new) :], *new["text"]]).themes
    counts = [theme.texts for theme in themes if np.isin(theme.typical, new["text"]).mean() > 0.5]
    return 100 * bool(counts), 100 * sum(counts) / len(new) or np.nan, 100 * check_drift(model, usual).has_drifted


def main():
    given = arguments(__doc__, list(SIZES))
    for part in given.parts:
        fitted, later = SIZES[part]
        title = f"Fitted on {fitted:,} texts; files of {later:,}; {CATEGORIES} categories a set"
        table = Table(title, "set", "listed, %", "its count, % of the truth", "speaks with nothing new, %")
        for name in SETS:
            rows = read_set(given, name)
            categories = np.random.default_rng(1).permutation(sorted(set(rows["label"])))[:CATEGORIES]
            trials = [trial(rows, str(one), fitted, later, seed) for seed, one in enumerate(categories)]
            table.add(name, *np.nanmean(trials, axis=0))


if __name__ == "__main__":
    main()
