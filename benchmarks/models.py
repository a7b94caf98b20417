"""How quickly each default model opens and runs, in CPU time on one thread, on the example's texts."""

import time
from pathlib import Path

import polars as pl

from seedsort.encoders.hub import DEFAULT_MODELS, JUDGE
from seedsort.encoders.judge import open_judge
from seedsort.encoders.sentence_encoder import open_encoder


def main():
    rows = pl.read_csv(Path(__file__).parent.parent / "examples" / "airline.csv")
    texts, hypotheses = rows["text"].to_list(), [f"This example is about {name}." for name in rows["label"]]
    for name in DEFAULT_MODELS:
        open_model = open_judge if name == JUDGE else open_encoder
        open_model(name)  # the first use fetches it and writes its graph
        start = time.process_time()
        model = open_model(name)
        if name == JUDGE:
            model.entailment([], [])  # it loads on first use
        opened = time.process_time()
        if name == JUDGE:
            model.entailment(texts, hypotheses, n_jobs=1)
        else:
            model.encode(texts, n_jobs=1)
        rate = len(texts) / (time.process_time() - opened)
        print(f"| `{name}` | {opened - start:.2f} s | {rate:,.0f} |")


if __name__ == "__main__":
    main()
