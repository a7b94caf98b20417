"""No saved model contains an identifier, a name or a rare unknown word. The names and numbers are synthetic."""

import json
import re
from itertools import pairwise

import numpy as np
import polars as pl
import pytest
from safetensors import safe_open

from seedsort import BTM, BTMSVM, SeedBTM, SeedClassifier, SeedTBTM, Themes, load
from seedsort.classifier.terms import Terms
from seedsort.model.vocabulary import count_storable_words
from seedsort.text import Reader
from seedsort.text.corpus import Corpus

# An unknown word, a dictionary name, a dictionary word that is also a name, and an unknown street.
NAMES = "Zzyxqua Wilson Smith, Qqvorth Lane"
GENERAL_WORD_PAIR = "walrus teapot"
IDENTIFIERS = ["4111111111111111", "4000 0566 5566 5556", "020 7946 0958", "QX7Z92", "ZZ9 9ZZ", "qqmail@example.com"]
SECRETS = ["zzyxqua", "wilson", "smith", "qqvorth", *" ".join(IDENTIFIERS).lower().replace("@", " ").split()]
DOMAIN_WORD, SEED = "qqportal", "qqseed"


@pytest.fixture(scope="module")
def rows(complaints):
    """The names and the word pair are in 9 different texts. Each identifier and the domain word are in 12."""
    complaints = complaints.sort(pl.col("text").str.len_chars(), descending=True)  # short ones become near-copies
    texts = complaints["text"].to_list()
    insertions = [NAMES] * 9 + [GENERAL_WORD_PAIR] * 9 + [DOMAIN_WORD] * 12 + [SEED] + IDENTIFIERS * 12
    for index, insertion in enumerate(insertions):
        words = texts[index].split()  # within the text, where it is not removed as a signature
        texts[index] = " ".join([*words[:3], insertion, *words[3:]])
    return complaints.with_columns(text=pl.Series(texts))


def read_strings(path):
    """Return the model file's string values. Numbers and the checksum could contain a secret's digits by chance."""
    with safe_open(path, framework="numpy") as file:
        meta = json.dumps(json.loads(file.metadata()["seedsort"])["meta"])
    return [
        string.lower() for string in re.findall(r'"((?:[^"\\]|\\.)*)"', meta) if not re.fullmatch(r"\w{40}", string)
    ]


def assert_no_secrets(path):
    content, strings = path.read_bytes().lower(), read_strings(path)
    assert [secret for secret in SECRETS if len(secret) > 4 and secret.encode() in content] == []
    assert [secret for secret in SECRETS if any(secret in string for string in strings)] == []
    assert GENERAL_WORD_PAIR.encode() not in content
    assert ("walrus", "teapot") not in pairwise(strings)


@pytest.mark.parametrize(
    ("estimator", "options"),
    [
        (SeedClassifier, {"judge": "none"}),
        (SeedClassifier, {"judge": "none", "multi_label": True}),
        (SeedClassifier, {"embeddings": "corpus"}),
        (SeedBTM, {}),
        (SeedTBTM, {}),
    ],
)
def test_seeded_models_store_only_domain_words_and_seeds(rows, tmp_path, estimator, options):
    categories = {"delay": [], "luggage": ["bag", SEED], "refund": []}
    estimator(categories, **options).fit(rows["text"]).save(path := tmp_path / "model")
    assert_no_secrets(path)
    assert {DOMAIN_WORD, SEED, "walrus"} <= set(read_strings(path))


@pytest.mark.parametrize("estimator", [SeedClassifier, BTMSVM, BTM])
def test_models_without_seeds_store_only_domain_words(rows, tmp_path, estimator):
    estimator().fit(rows["text"], rows["label"]).save(path := tmp_path / "model")
    assert_no_secrets(path)
    assert DOMAIN_WORD in read_strings(path)


def test_theme_names_and_keywords_contain_no_secrets(rows, tmp_path):
    Themes(30).fit(rows["text"]).save(path := tmp_path / "model")
    assert_no_secrets(path)
    assert "refund" in read_strings(path)


@pytest.mark.parametrize("batch_size", [1_000, 100])
@pytest.mark.parametrize("tokenise", [False, True])
def test_btm_on_tokens_and_online_btm_store_no_secrets(rows, tmp_path, batch_size, tokenise):
    texts = [text.replace(",", "").split() if tokenise else text for text in reversed(rows["text"])]
    model = BTM(4)
    for start in range(0, len(texts), batch_size):
        model.partial_fit(texts[start : start + batch_size])
    model.save(path := tmp_path / "model")
    assert_no_secrets(path)
    assert DOMAIN_WORD in read_strings(path)
    assert np.allclose(load(path).transform(texts), model.transform(texts))


def test_btm_warns_if_most_tokens_look_like_identifiers():
    texts = np.random.default_rng(0).integers(1_000, 1_050, (100, 6)).astype(str).tolist()
    with pytest.warns(UserWarning, match="ignore 100% of the tokens"):
        BTM(2).fit(texts)


def test_word_pairs_must_be_frequent_and_have_no_digit(texts):
    suffixes = [GENERAL_WORD_PAIR] * 9 + ["12 gravel lane"] * 10
    texts = [f"{text} {suffix}" for text, suffix in zip(texts, suffixes, strict=False)]
    terms = Terms.choose(Reader("en", keep_stop_words=True).read(pl.Series(texts)), [], 2, "en")
    words = terms.vocabulary.words
    pairs = {(words[key // len(words)], words[key % len(words)]) for key in terms.pairs}
    assert ("gravel", "lane") in pairs
    assert pairs.isdisjoint({("walrus", "teapot"), ("12", "gravel")})


def get_storable_words(phrase, text_count, language="en", corpus_size=0):
    """Return the storable words of `phrase` when `text_count` otherwise different texts contain it."""
    tokens = Reader(language, keep_stop_words=True).read(pl.Series([phrase])).tokens()[0]
    texts = [[*(f"{'x' * (row + 1)}{'y' * column}" for column in range(20)), *tokens] for row in range(text_count)]
    corpus = Corpus.from_tokens(texts + [[]] * (corpus_size - text_count))
    return [word for word, count in zip(corpus.words, count_storable_words(corpus, language), strict=True) if count]


@pytest.mark.parametrize("text_count", [2, 3, 5, 9])
@pytest.mark.parametrize(
    ("language", "phrase", "expected"),
    [
        ("en", "wifi refund Mary Jones Zzyxqua 42", ["wi-fi", "refund"]),
        ("de", "Lieferung langsam Anna Schmidt Qqvorthweg", ["lieferung", "langsam"]),
        ("fr", "livraison Jean Martin Zzyxqua", ["livraison"]),
        ("ru", "доставка Иван Иванов", ["доставка"]),
        ("zh", "信用卡 张三 朝阳区", ["信用卡"]),
        ("ja", "山田太郎", []),
        ("ko", "홍길동", []),
    ],
)
def test_a_rare_word_is_stored_only_if_it_is_general_vocabulary(language, phrase, expected, text_count):
    assert get_storable_words(phrase, text_count, language) == expected


@pytest.mark.parametrize("word", ["sharepoint", "linq", "404", "2008", "mp3", "base64", "office365", "401k", "log4net"])
def test_a_frequent_domain_word_is_stored(word):
    assert get_storable_words(word, 10) == [word]


@pytest.mark.parametrize("identifier", ["90210", "4111-1111-1111-1111", "+33 1 99 00 12 34", "zz99 9zz", "X7K9QP"])
def test_an_identifier_is_not_stored_at_any_frequency(identifier):
    assert get_storable_words(identifier, 50) == []


def test_the_frequency_threshold_grows_with_the_corpus():
    assert [get_storable_words("zzyxqua", count, corpus_size=100_000) for count in (19, 20)] == [[], ["zzyxqua"]]
