import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from seedsort.io.sampling import FairSample

ROWS = pl.DataFrame({"row": range(400_000)}).with_columns(rare=pl.col("row") >= 399_990)


def draw(batch_size):
    sample = FairSample(lambda rows: rows.filter(pl.int_range(pl.len()).over("rare") < 200), 0, pl.col("rare"))
    for batch in ROWS.iter_slices(batch_size):
        sample.add(batch)
    return sample.rows()


@settings(max_examples=8, derandomize=True, deadline=None)
@given(st.integers(5_000, 300_000))
def test_the_size_of_batches_changes_nothing(batch_size):
    assert draw(batch_size).equals(draw(len(ROWS)))


def test_even_the_first_rows_are_spread_over_the_file():
    assert 170_000 < draw(20_000)["row"].head(100).mean() < 230_000


def test_exempt_rows_stay_however_late_they_come():
    assert dict(draw(20_000)["rare"].value_counts().rows()) == {False: 200, True: 10}
