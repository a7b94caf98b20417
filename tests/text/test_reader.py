import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedsort import SeedsortError
from seedsort.text import Reader, clean, detect_language, has_foreign_minority, resolve_language


def words(text, language="en", seeds=()):
    return Reader(language, seeds).read(pl.Series([text])).tokens()[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#LostLuggage again @Someone https://example.org/x?y=1", ["lose", "luggage"]),
        ("FISH &amp; CHIPS 🎉", ["fish", "chip"]),
        ("RT the world's interest", ["world", "interest"]),
        ("They cancelled it<br/>", ["cancel"]),
        ("C++ or C# for my 401k", ["c++", "c#", "401k"]),
        ("?!…", []),
    ],
)
def test_english_words(text, expected):
    assert words(text) == expected


def test_other_scripts_keep_their_words_whole():
    assert "सामान" in words("मेरा सामान खो गया", "hi")
    assert "行李" in words("我的行李丢了", "zh")
    assert words("die Häuser", "de") == ["haus"]


def test_a_seed_is_found_in_any_case_or_inflection_and_is_never_a_stop_word():
    found = words("IT was BOOKING at Baggage Claims", seeds=["IT", "book", "baggage claim"])
    assert found == ["it", "book", "baggage", "claim", "baggage claim"]


@pytest.mark.parametrize(
    ("language", "text", "now", "before"),
    [
        ("de", "die Zeit", ["zeit"], []),
        ("fr", "trop cher", ["cher"], []),
        ("nb", "og", [], ["og"]),
        ("sr", "али", [], ["али"]),
        ("en", "İzmir", ["izmir"], ["i\u0307zmir"]),
    ],
)
def test_stop_lists_and_case_by_the_version_of_the_lexicon(language, text, now, before):
    assert words(text, language) == now
    assert Reader(language, lexicon=1).read(pl.Series([text])).tokens() == [before]


def test_a_turkish_seed_is_found_in_capitals():
    assert words("IŞIK İNTERNET", "tr", seeds=["ışık", "internet"]) == ["ışık", "internet"]


def test_a_phrase_does_not_run_from_one_text_into_the_next():
    corpus = Reader("en", ["baggage claim"]).read(pl.Series(["my baggage", "claim it"]))
    assert corpus.tokens() == [["baggage"], ["claim"]]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.none() | st.text(max_size=30) | st.sampled_from(["a #BigBag", "big bags &amp; more"]), max_size=6))
def test_a_text_reads_the_same_in_any_batch(texts):
    reader = Reader("en", ["big bag"])
    together = reader.read(pl.Series(texts, dtype=pl.String)).tokens()
    assert together == [reader.read(pl.Series([text], dtype=pl.String)).tokens()[0] for text in texts]


def test_only_letters_and_digits_are_evidence():
    assert clean(pl.Series([None, " ", "...", "@name", "NA", "007"])).to_list() == ["", "", "", "", "na", "007"]


@pytest.mark.parametrize(
    ("texts", "language"),
    [
        (["Mein Koffer ist weg", "Der Flug hatte Verspätung", "Das Essen war kalt"], "de"),
        (["行李丢了", "航班延误了"], "zh"),
        (["मेरा सामान खो गया"], "hi"),
        (["USB C cable 2m", "Lego Duplo", "Nescafe Gold 200g", "Air Max 90", "Eau de toilette 50ml"], "en"),
        (["football"], "en"),
        (["Service client nul", "Pas de place pour les bagages", "Prix trop élevé", "Très bon service"], "fr"),
        (["мой рейс задержали"], "ru"),
        (
            ["Nespresso Vertuo", "DeLonghi Magnifica", "Asus Zenbook", "Barilla spaghetti", "Ikea Malm", "Bosch GSR"],
            "en",
        ),
        (["", "?"], "en"),
    ],
)
def test_language(texts, language):
    assert detect_language(pl.Series(texts)) == language


def test_a_foreign_minority_is_found_but_jargon_does_not_load_the_detector(texts, monkeypatch):
    french = ["Les sièges sont trop petits", "Je voudrais être remboursé", "Ma valise a été perdue à Lyon"]
    assert has_foreign_minority(pl.Series([*texts, *texts, *french * 10]))
    monkeypatch.setattr("seedsort.text.language._detector", None)
    jargon = pl.Series([*texts, *["kubectl rollout fails with istio"] * 60])
    assert (detect_language(jargon), has_foreign_minority(jargon)) == ("en", False)


def test_a_language_as_people_type_it():
    assert {resolve_language(typed, None) for typed in ("de", "DE-at", "German")} == {"de"}
    with pytest.raises(SeedsortError, match="german"):
        resolve_language("germn", None)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"ab1st'+#_ .", "'ll", "'s"]), max_size=12).map("".join))
def test_a_text_has_the_same_words_alone_as_among_others(text):
    assert words(text) == Reader("en").read(pl.Series([text, "é"])).tokens()[0]
