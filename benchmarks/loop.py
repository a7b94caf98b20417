"""What the analyst's loop gains, with gold labels standing in for the user."""

import numpy as np
from common import CACHE, Table, arguments, macro_f1, names_of, read_set
from sets import SUITE

from seedsort import suggest
from seedsort.advice.worth_checking import ROUND, worth_checking
from seedsort.classifier.classifier import ClassifierSettings
from seedsort.commands.corrections import Corrections
from seedsort.review.fits import Fitter
from seedsort.review.texts import Texts
from seedsort.review.work import Work
from seedsort.seeds import as_seeds
from seedsort.text import Reader

CORRECTIONS = 100


def first_fit(rows):
    fitter = Fitter(Texts(rows.select("text")), None)
    fitter.cache = CACHE
    return fitter, refit(fitter, names_of(rows), Corrections())


def refit(fitter, seeds, corrections):
    return fitter.fit(Work(as_seeds(seeds), corrections, ClassifierSettings()))


def score(rows, fit, kept=None):
    scored = rows.with_columns(category=fit.table["category"].fill_null(""))
    scored = scored if kept is None else scored.filter(kept)
    return macro_f1(scored["label"], scored["category"])


def with_suggestions(rows, fitter, fit):
    """One round. A suggestion is accepted if most texts that hold it truly are of its category."""
    offered = suggest(fit.result.model, rows["text"]).seeds
    reader = Reader(fit.result.model.language, [one.seed for some in offered.values() for one in some])
    corpus, truth = reader.read(rows["text"]), rows["label"].to_numpy()
    held, place = corpus.counts().tocsc(), {word: place for place, word in enumerate(corpus.words)}

    def is_right(seed, name):
        holders = held[:, [place[reader.term_of_seed[seed]]]].indices
        return 2 * np.count_nonzero(truth[holders] == name) > len(holders)

    accepted = {name: [one.seed for one in some if is_right(one.seed, name)] for name, some in offered.items()}
    after = refit(fitter, accepted, Corrections())
    share = sum(map(len, accepted.values())) / sum(map(len, offered.values()))
    return score(rows, fit), score(rows, after), 100 * share


def with_corrections(rows, fitter, fit):
    """Every text that the page offers gets its true label, and counts as one even if it was right already."""
    seeds, corrections, after, wrong = as_seeds(names_of(rows)), Corrections(), fit, 0
    for _ in range(CORRECTIONS // ROUND):
        for row in fitter.texts.first_rows[worth_checking(after.result)].tolist():
            corrections = corrections.with_category(rows["text"][row], rows["label"][row])
            wrong += after.table["category"][row] != rows["label"][row]
        after = refit(fitter, seeds, corrections)
    uncorrected = ~fitter.texts.row_keys.is_in(list(corrections.by_key))
    return score(rows, fit, uncorrected), score(rows, after, uncorrected), 100 * wrong / CORRECTIONS


def gains(given, title, last_heading, improve):
    table = Table(title, "set", "before", "after", "gain", last_heading)
    for name in SUITE:
        rows = read_set(given, name)
        before, after, share = improve(rows, *first_fit(rows))
        table.add(name, before, after, after - before, share)
    table.add_mean("mean", SUITE)


if __name__ == "__main__":
    given = arguments(__doc__, ["suggestions", "corrections"])
    if "suggestions" in given.parts:
        gains(given, "Macro-F1 with one round of suggestions", "% accepted", with_suggestions)
    if "corrections" in given.parts:
        gains(given, f"Macro-F1 on the other rows with {CORRECTIONS} corrections", "% wrong", with_corrections)
