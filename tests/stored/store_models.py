"""Store one small model of each kind in the current format, with its answers. Run it once, when a format is fixed."""

from pathlib import Path

import polars as pl

from seedsort import BTM, BTMSVM, SeedBTM, SeedClassifier, SeedTBTM, Themes
from seedsort.storage.model_file import FORMAT_VERSION

EXAMPLES = Path(__file__).parents[2] / "examples"
ANSWERED = 30

if __name__ == "__main__":
    folder = Path(__file__).with_name(f"v{FORMAT_VERSION}")
    folder.mkdir()  # a released format's files are never written again
    rows = pl.read_csv(EXAMPLES / "airline.csv", infer_schema=False)
    texts, authors, seeds = rows["text"], rows["channel"] + "_user_name", EXAMPLES / "seeds.yaml"
    models = {
        "judged": SeedClassifier(seeds).fit(texts, authors=authors),
        "multilabel": SeedClassifier(seeds, multi_label=True, sentiment=True).fit(texts[:100]),
        "themes": Themes(5).fit(texts),
        "corpus": SeedClassifier(seeds, embeddings="corpus").fit(texts, authors=authors),
        "btm": BTM(5).fit(texts),
        "seedbtm": SeedBTM(seeds).fit(texts),
        "seedtbtm": SeedTBTM(seeds).fit(texts, authors=authors),
        "btmsvm": BTMSVM(5).fit(texts, rows["label"]),
    }
    answers = []
    for kind, model in models.items():
        model.save(folder / f"{kind}.seedsort")
        answers.append(model.predict_table(texts[:ANSWERED], authors[:ANSWERED]).with_columns(model=pl.lit(kind)))
    pl.concat(answers, how="diagonal").write_csv(folder / "answers.csv")
