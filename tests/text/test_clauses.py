import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedsort.text.clauses import clauses, sentences
from seedsort.text.denials import without_denied


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tasty food but rude waiters and a huge bill", ["tasty food", "rude waiters", "a huge bill"]),
        ("economy, war, health care", ["economy", "war", "health care"]),
        ("jobs, war, and taxes", ["jobs", "war", "taxes"]),
        ("Nice room; however, no towels\nBad view", ["Nice room", "no towels", "Bad view"]),
        ("Well, the bill was 1,200.50", None),
        ("friendly and helpful staff", None),
        ("the nurses were kind and very caring", None),
        ("the terms and conditions are unclear", None),
        ("nothing but trouble", None),
    ],
)
def test_a_clause_holds_one_finding(text, expected):
    assert clauses(pl.Series([text]))[0].to_list() == (expected or [text])


def test_sentences_know_their_rows():
    pieces, rows = sentences(pl.Series(["dr. no came at 3.30, e.g. late. why?! ask him", None, "好。不好"]))
    assert pieces.to_list() == ["dr. no came at 3.30, e.g. late.", "why?!", "ask him", "", "好。", "不好"]
    assert rows.tolist() == [0, 0, 0, 1, 2, 2]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from([*",.;\n\x1f ", " and ", " but ", " food ", " the "])).map("".join), max_size=4)
)
def test_clauses_are_parts_of_their_text_and_lose_no_finding(texts):
    pieces, rows = clauses(pl.Series(texts, dtype=pl.String))
    for row, text in enumerate(texts):
        own = pieces.filter(rows == row).to_list()
        assert own
        assert all(piece in text for piece in own)
        assert "".join(own).count("food") == text.count("food")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The parcel was not damaged, it came a week late", "it came a week late"),
        ("it's not about the price, the app keeps freezing", "the app keeps freezing"),
        ("No problem with the room but breakfast was cold", "breakfast was cold"),
        ("It isn't the food, it's the noise", "it's the noise"),
        ("Price is not the issue. Nobody answers the phone", "Nobody answers the phone"),
        ("The train was delayed, not cancelled", "The train was delayed"),
        ("my bag did not arrive, I am furious", None),
        ("not happy, the room was cold", None),
        ("My plan was not cancelled, you charged me", None),
        ("It was cancelled not delayed. Book me a hotel", None),
        ("I hope it is not lost, it holds my keys", None),
        ("No delay at all, thanks", None),
        ("My card is not lost", None),
    ],
)
def test_only_a_mere_denial_is_dropped(text, expected):
    assert without_denied(pl.Series([text]))[0] == (expected or text)
