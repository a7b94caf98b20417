import numpy as np

from seedsort import SeedClassifier, load

GERMAN = [
    "Mein Koffer ist nach dem Flug nicht angekommen",
    "Die Suppe an Bord war kalt und hat nicht geschmeckt",
    "Ich warte seit drei Tagen auf meine Reisetasche",
    "Das Frühstück bestand nur aus einem trockenen Brötchen",
]


def test_german_is_sorted_as_german_and_the_model_finds_its_encoder_again(tmp_path):
    model = SeedClassifier(["Gepäck", "Essen"]).fit(GERMAN)
    assert model.predict(GERMAN).tolist() == ["Gepäck", "Essen"] * 2
    model.save(tmp_path / "model")
    assert np.array_equal(load(tmp_path / "model").predict_proba(GERMAN), model.predict_proba(GERMAN))


def test_chinese():
    texts = ["球队昨晚赢得了冠军", "股票市场今天大跌"]
    assert SeedClassifier(["体育", "财经"]).fit_predict(texts).tolist() == ["体育", "财经"]
