"""Select the model keywords that the summary of a file may show."""

import polars as pl

from seedsort.commands.text_file import TextFile
from seedsort.io.sampling import FairSample
from seedsort.model.base import TELLING_WORDS, Model
from seedsort.reporting.masking import mask_identifiers
from seedsort.reporting.quotes import select_present_keywords, truncate_texts

_SAMPLE_SIZE = 20_000


def find_file_keywords(model: Model, file: TextFile, count: int) -> dict[str, list[str]]:
    """Return up to `count` keywords for each category of `model`, all of which occur in a sample of `file`."""
    sample = FairSample(lambda rows: rows.head(_SAMPLE_SIZE), random_state=0)
    sample.add(pl.DataFrame(schema={"text": pl.String}))  # A file without rows yields no batch.
    for batch in file.batches():
        sample.add(batch.select("text"))
    texts = sample.rows().select(truncate_texts(pl.col("text"))).to_series()
    return select_present_keywords(model.telling_words(TELLING_WORDS), mask_identifiers(texts), count, model.language)
