"""`classify` on real texts, through the command line, beside what a user would otherwise run."""

import tempfile
import time
from pathlib import Path

from common import Table, arguments, macro_f1, names_of, read_set, seedsort, sorted_by
from floors import FLOAT32, INT8, embedding_rate

HEADLINE_NAMES = "politics, entertainment, wellness, travel, style, parenting, food, business, sports, crime"
TONE = ["tweet_sentiment", "review_sentences", "sms_spam", "tweet_emotion", "github_issues"]
TEXTS_EMBEDDED = 4_000
TEXTS_FOR_BART = 24


def seconds_to_sort(rows, names, folder, *options):
    rows.select("text").write_csv(source := folder / "texts.csv")
    return seedsort("classify", source, "--categories", names, "-o", folder / "out.csv", "--quiet", *options)[1]


def embedding(given, folder):
    """The peers run on a sample, before and after seedsort, and are scaled up."""
    table = Table("Beside embedding every text", "set and effort", "seconds", "times float32", "times int8 in batches")
    for name in ("huff10", "headlines"):
        rows = read_set(given, name)
        names, sample = (
            HEADLINE_NAMES if name == "headlines" else ",".join(names_of(rows)),
            rows["text"][:TEXTS_EMBEDDED],
        )

        def peers(rows=rows, sample=sample):
            return [len(rows) / embedding_rate(sample.to_list(), file) for file in (FLOAT32, INT8)]

        before = peers()
        ours = {effort: seconds_to_sort(rows, names, folder, "--effort", effort) for effort in ("auto", "fast")}
        theirs = [(first + second) / 2 for first, second in zip(before, peers(), strict=True)]
        for effort, seconds in ours.items():
            table.add(f"{name}, {effort}", seconds, *(peer / seconds for peer in theirs))


def cache(given, folder):
    rows = read_set(given, "stackoverflow")
    *fewer, last = names_of(rows)
    first, again = (
        seconds_to_sort(rows, ",".join(names), folder, "--cache", folder) for names in (fewer, [*fewer, last])
    )
    Table("With --cache, and one name added", "set", "first run", "rerun", "ratio").add(
        "stackoverflow", first, again, first / again
    )


def transformer(given, folder):
    """bart-large-mnli's pipeline at its defaults, once it is loaded, on each set's first texts. It needs PyTorch."""
    from transformers import pipeline

    bart = pipeline("zero-shot-classification", "facebook/bart-large-mnli")
    table = Table("Texts a second", "set", "bart-large-mnli", "seedsort", "ratio")
    for name in TONE:
        rows = read_set(given, name)
        bart(rows["text"][-1], names_of(rows))
        start = time.perf_counter()
        bart(rows["text"][:TEXTS_FOR_BART].to_list(), names_of(rows))
        theirs = TEXTS_FOR_BART / (time.perf_counter() - start)
        ours = len(rows) / seconds_to_sort(rows, ",".join(names_of(rows)), folder)
        table.add(name, theirs, ours, ours / theirs)


def transformer_accuracy(given, _):
    from transformers import pipeline

    bart = pipeline("zero-shot-classification", "facebook/bart-large-mnli")
    table = Table("Macro-F1 on each set's first 100 texts", "set", "bart-large-mnli", "seedsort")
    for name in TONE:
        rows = read_set(given, name)
        theirs = [found["labels"][0] for found in bart(rows["text"][:100].to_list(), names_of(rows))]
        table.add(
            name, *(macro_f1(rows["label"][:100], guess[:100]) for guess in (theirs, sorted_by(rows)["category"]))
        )
    table.add_mean("tone", TONE)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (embedding, cache, transformer, transformer_accuracy)}
    given = arguments(__doc__, parts)
    with tempfile.TemporaryDirectory() as scratch:
        for part in given.parts:
            parts[part](given, Path(scratch))
