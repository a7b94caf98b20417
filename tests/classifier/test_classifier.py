import numpy as np
import pytest

from seedsort import SeedClassifier, SeedsortError, load

OFF_TOPIC = [
    f"{verb} the {dish} {how}"
    for verb in ("Bake", "Simmer", "Roast", "Grill", "Season")
    for dish in ("onions", "chicken", "potatoes", "tomato sauce")
    for how in ("with garlic and thyme", "in a hot pan of butter", "until golden, then add salt")
]


@pytest.fixture(scope="module")
def model(names, texts):
    return SeedClassifier(names).fit(texts)


def accuracy(predicted, truth):
    return np.mean(np.asarray(predicted) == np.asarray(truth))


def test_names_alone_sort_the_example(model, complaints):
    assert accuracy(model.predict(complaints["text"]), complaints["label"]) > 0.78


def test_the_student_nearly_agrees_without_the_encoder(names, texts, model, monkeypatch):
    best = model.predict(texts)
    fast = SeedClassifier(names, effort="fast").fit(texts)
    fast.predict(["load the encoder's first layer"])
    monkeypatch.setattr("seedsort.encoders.encoder.CachedEncoder.encode", None)
    assert accuracy(fast.predict(texts), best) > 0.85


def test_no_evidence_gives_no_category_and_the_class_shares(model):
    empty = [None, float("nan"), "", "  ", "?!"]
    assert model.predict(empty).tolist() == [""] * 5
    assert np.allclose(model.predict_proba(empty), model.model_.fit_summary.shares)
    assert model.predict([]).shape == (0,)


def test_the_encoder_decides_on_unseen_words_and_case_changes_nothing(model):
    assert model.predict(["rucksack vanished", "reimbursement"]).tolist() == ["lost luggage", "refund"]
    assert np.array_equal(model.predict_proba(["MY BAG IS GONE"]), model.predict_proba(["my bag is gone"]))


@pytest.mark.parametrize("few", [["football"], ["football"] * 50, ["football", "stock market", "tennis final"]])
def test_tiny_corpora_go_by_the_names(few):
    expected = ["business" if "stock" in text else "sport" for text in few]
    assert SeedClassifier(["sport", "business"]).fit_predict(few).tolist() == expected


def test_other_takes_later_texts_of_a_kind_that_the_fit_never_saw(complaints, tmp_path):
    rows = complaints.filter(complaints["label"].is_in(["late flight", "lost luggage", "seat comfort"]))
    SeedClassifier(sorted(set(rows["label"])), other=True).fit(rows["text"]).save(tmp_path / "model")
    strays = ["My cat is sick", "Who won the football match?", "How do I bake rye bread?", "Python raises a KeyError"]
    found = load(tmp_path / "model").predict([*strays, "My suitcase never arrived"])
    assert found.tolist() == [*["other"] * 4, "lost luggage"]


def test_a_category_that_no_text_is_about_stays_empty_but_usable(names, texts):
    model = SeedClassifier([*names, "astronomy"]).fit(texts)
    assert np.mean(model.predict(texts) == "astronomy") < 0.02
    assert model.predict(["the telescope found a distant galaxy"])[0] == "astronomy"
    assert any("astronomy" in note for note in model.notes_)


def test_notes_name_doubtful_seeds(texts):
    seeds = {"lost luggage": ["bag", "zeppelin"], "missing luggage": ["Bags"], "refund": []}
    notes = " ".join(SeedClassifier(seeds).fit(texts).notes_)
    assert "'zeppelin' (lost luggage)" in notes
    assert "'bag' ('lost luggage' and 'missing luggage')" in notes
    assert "nearly alike" in " ".join(SeedClassifier(["lost bag", "lost bags", "refund"]).fit(texts).notes_)


def test_other_takes_what_fits_nothing(names, texts):
    mixed = texts + OFF_TOPIC
    predicted = SeedClassifier(names, other=True).fit_predict(mixed)
    assert np.mean(predicted[len(texts) :] == "other") > 0.8
    assert np.mean(predicted[: len(texts)] == "other") < 0.12
    assert np.array_equal(SeedClassifier([*names, "other"]).fit_predict(mixed), predicted)


def test_not_and_requires(names, texts, model):
    seeds = dict.fromkeys(names) | {"refund": {"requires": ["refund"]}, "lost luggage": {"not": ["carousel"]}}
    ruled = SeedClassifier(seeds).fit(texts)
    assert all("refund" in text.lower() for text in np.array(texts)[ruled.predict(texts) == "refund"])
    assert ruled.predict(["I want it REFUNDED"])[0] == "refund"
    lost = names.index("lost luggage")
    probe = ["nothing came on the carousel"]
    assert ruled.predict_proba(probe)[0, lost] < model.predict_proba(probe)[0, lost] / 2


def test_children_give_a_parent_and_its_meaning(texts):
    seeds = {"baggage": {"children": ["problem"]}, "money back": {"children": ["problems"]}}
    table = SeedClassifier(seeds).fit(["my suitcase", "a refund"]).predict_table(["lost suitcase", "refund my money"])
    assert table.select("category", "parent").rows() == [("problem", "baggage"), ("problems", "money back")]


def test_a_few_labels_or_examples_teach_meaningless_names(complaints, texts, names):
    coded = complaints["label"].replace(names, list("ABCDE")).to_list()
    labelled = SeedClassifier(list("ABCDE")).fit(texts, coded[:50] + [None] * (len(texts) - 50))
    assert accuracy(labelled.predict(texts[50:]), coded[50:]) > 0.7
    examples = {
        code: {"examples": [t for t, c in zip(texts[:50], coded, strict=False) if c == code]} for code in "ABCDE"
    }
    assert accuracy(SeedClassifier(examples).fit_predict(texts[50:]), coded[50:]) > 0.7


def test_with_every_label_it_is_supervised_and_calibrated(complaints):
    seen, unseen = complaints[:220], complaints[220:]
    model = SeedClassifier().fit(seen["text"], seen["label"])
    score = model.score(unseen["text"], unseen["label"])
    assert score > 0.8
    assert model.validation_["accuracy"] == pytest.approx(score, abs=0.12)
    assert model.predict_proba(unseen["text"]).max(axis=1).mean() == pytest.approx(score, abs=0.1)


def test_authors_count_only_where_they_say_something(complaints, names, texts, model):
    telling = [f"{label} {row % 3}" for row, label in enumerate(complaints["label"])]
    helped = SeedClassifier(names).fit(texts, authors=telling)
    plain = accuracy(model.predict(texts), complaints["label"])
    assert accuracy(helped.predict(texts, telling), complaints["label"]) > plain + 0.05
    assert np.array_equal(helped.predict_proba(texts[:5], ["a stranger"] * 5), helped.predict_proba(texts[:5]))
    silent = [row % 15 for row in range(len(texts))]
    assert accuracy(SeedClassifier(names).fit_predict(texts, authors=silent), complaints["label"]) > plain - 0.03


def test_runners_up_and_deciding_words(model):
    table = model.predict_table(["They lost my suitcase", None], top=2, explain=True)
    first = table.row(0, named=True)
    assert first["category"] == "lost luggage" != first["category_2"]
    assert first["confidence"] > first["confidence_2"]
    assert "suitcase" in first["because"]
    assert set(table.row(1)) == {None}
    assert model.explain(["They lost my suitcase"]) == [first["because"].split(", ")]


def test_corpus_vectors_need_no_encoder_and_know_only_their_words(example, complaints):
    model = SeedClassifier(example.with_name("seeds.yaml"), embeddings="corpus").fit(complaints["text"])
    assert model.score(complaints["text"], complaints["label"]) > 0.55
    assert model.predict(["rucksack vanished"])[0] == ""


def test_corpus_vectors_find_a_name_that_no_text_uses_by_its_spelling(texts):
    model = SeedClassifier(["luggage", "refunders"], embeddings="corpus").fit(texts)
    assert model.predict(["I want a refund"])[0] == "refunders"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("one text",), "list"),
        ((["", None],), "empty"),
        (([],), "no texts"),
        ((["a", "b"], ["sport"]), "2 texts but 1 label"),
        ((["a", "b"], ["sprot", None]), "Did you mean 'sport'"),
        ((["x" * 1_000_001],), "limit"),
        (([["a", "b"]],), "strings"),
    ],
)
def test_bad_input_says_what_to_do(arguments, message):
    with pytest.raises(SeedsortError, match=message):
        SeedClassifier(["sport", "business"]).fit(*arguments)


def test_one_category_keeps_its_texts_whether_or_not_others_are_there(complaints):
    luggage = complaints.filter(label="lost luggage")["text"].to_list()
    model = SeedClassifier(["lost luggage"], other=True)
    assert np.mean(model.fit_predict(luggage) == "other") < 0.1
    set_aside = model.fit_predict(luggage + OFF_TOPIC) == "other"
    assert set_aside[: len(luggage)].mean() < 0.15
    assert set_aside[len(luggage) :].all()


def test_labels_give_their_own_shares_and_words(complaints, texts):
    portrait = SeedClassifier().fit(texts, complaints["label"]).model_.fit_summary
    assert np.allclose(portrait.shares, [(complaints["label"] == name).mean() for name in portrait.classes], atol=0.005)


def test_a_foreign_minority_is_sorted_as_well_as_the_rest(names, texts, complaints):
    german = [f"Mein Koffer ist seit {days} Tagen verschwunden" for days in range(2, 12)]
    french = [f"Je veux être remboursé de mes {euros} euros, rendez-moi mon argent" for euros in range(50, 60)]
    predicted = SeedClassifier(names).fit_predict(texts + german + french)
    assert accuracy(predicted[len(texts) :], ["lost luggage"] * 10 + ["refund"] * 10) > 0.9
    assert accuracy(predicted[: len(texts)], complaints["label"]) > 0.75


def test_slips_in_python_get_a_hint(names, texts):
    with pytest.raises(SeedsortError, match="as a list"):
        SeedClassifier("late flight, refund").fit(texts)
    with pytest.raises(SeedsortError, match="not their numbers"):
        SeedClassifier(names).fit(texts, np.arange(len(texts)) % 2)


def test_labels_for_some_categories_do_not_starve_the_rest(model, complaints, names, texts):
    some = [label if label in names[:2] and row % 2 else None for row, label in enumerate(complaints["label"])]
    before, after = model.predict(texts), SeedClassifier(names).fit_predict(texts, some)
    assert np.isin(after, names[2:]).sum() >= 0.9 * np.isin(before, names[2:]).sum()
