import numpy as np
import polars as pl
import pytest

from seedsort import BTM, SeedClassifier, SeedsortError, Themes, check_drift, suggest
from seedsort.advice.drift import _is_significant
from seedsort.model.reference import Reference
from seedsort.numerics import unit
from seedsort.text import clean

DISHES = ["soup", "curry", "risotto", "omelette", "lasagne", "pancakes", "stew", "pie", "bread", "noodles"]
WAYS = ["How long should I cook {} in the oven?", "Is there a vegetarian recipe for {}", "Best spices to season {}"]
RECIPES = [way.format(dish) for dish in DISHES for way in WAYS]


@pytest.fixture(scope="module")
def parts(complaints):
    shuffled = complaints["text"].shuffle(0).to_list()
    return shuffled[:220], shuffled[220:]


@pytest.fixture(scope="module", params=["classifier", "themes"])
def model(request, parts, names):
    return (Themes(5, n_jobs=1) if request.param == "themes" else SeedClassifier(names, judge="none", n_jobs=1)).fit(
        parts[0]
    )


def test_a_new_subject_is_listed_with_its_count_and_texts(model, parts):
    found = check_drift(model, [*parts[1], *RECIPES, *RECIPES, "", None], n_jobs=1)
    (theme,) = found.themes
    assert found.has_drifted
    assert found.unfamiliar > 2 * found.usual
    assert theme.texts == pytest.approx(2 * len(RECIPES), abs=6)
    assert len(theme.typical) == 3
    assert set(theme.typical) <= set(RECIPES)


def test_more_texts_of_the_same_kind_have_not_drifted(model, parts):
    for some in (*parts, parts[1][:1], ["", "n/a"], parts[1][:1] * 50):
        assert repr(check_drift(model, some, n_jobs=1)) == "No drift found."


def test_predict_speaks_only_of_drift(model, parts, run):
    model.save("model")
    pl.DataFrame({"text": parts[1]}).write_csv("same.csv")
    pl.DataFrame({"text": [*parts[1], *RECIPES]}).write_csv("new.csv")
    assert "drifted" not in run("predict", "model", "same.csv").stderr
    assert repr(check_drift("model", "new.csv")) in run("predict", "model", "new.csv").stderr
    assert "New theme" in repr(check_drift("model", "new.csv"))
    assert "drifted" not in run("predict", "model", "new.csv", "--effort", "fast").stderr
    assert run("predict", "model", "-", stdin="text\n").stdout.startswith("text,")


def test_suggest_lists_a_new_theme_whole_though_its_texts_fit_a_name(parts, names):
    model = SeedClassifier([*names, "food and cooking"], judge="none", n_jobs=1).fit(parts[0])
    largest = suggest(model, [*parts[1], *RECIPES], n_jobs=1).themes[0]
    assert set(largest.typical) <= set(RECIPES)
    assert largest.texts >= 0.8 * len(RECIPES)


def test_no_centre_is_the_vector_of_a_text_or_of_its_copies(texts):
    private = "Zebulon Quarrington of Thistlewick wants his kidney biopsy results sent to Ottilie"
    copies = [f"{start} {private} {end}" for start in ("", "RT", "Fwd:", "hello") for end in ("", "today", "thanks")]
    fitted = Themes(5, n_jobs=1).fit([*copies, *texts]).model_
    points = fitted.reference.points(fitted.knowledge.encoder.encode(clean(pl.Series([private, *texts])).to_list()))
    familiarity = fitted.reference.familiarity(points)
    assert familiarity[0] < 0.6
    assert familiarity.max() < 0.9


def test_the_test_fires_by_chance_as_rarely_as_it_claims():
    random, fired = np.random.default_rng(0), []
    for _ in range(400):
        threshold = np.sort(random.random(30))[2]
        reference = Reference(np.zeros(1), unit(np.ones((1, 1))), 270, 30, 3, threshold)
        fired.append(
            [_is_significant(reference, (random.random(200) ** power <= threshold).sum(), 200) for power in (1, 6)]
        )
    by_chance, when_shifted = np.mean(fired, axis=0)
    assert by_chance <= 0.02
    assert when_shifted > 0.9


def test_a_model_with_no_reference_says_what_to_fit(texts):
    for fitted in (BTM(3, n_jobs=1).fit(texts), Themes(2, n_jobs=1).fit(texts[:50])):
        with pytest.raises(SeedsortError, match="100 different texts"):
            check_drift(fitted, texts)
