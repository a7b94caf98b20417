"""What the texts mean, whether or not there are categories yet: for search, themes and splitting."""

from functools import cached_property

import polars as pl

from seedsort.advice.sorted_texts import TextFeatures, embed
from seedsort.advice.themes import Theme, themes_in
from seedsort.classifier.classifier import Classifier, ClassifierSettings
from seedsort.encoders.source import is_word_table
from seedsort.errors import SeedsortError
from seedsort.numerics import Array
from seedsort.review.fits import Fitter
from seedsort.text import clean, resolve_language


class Meaning:
    """It shares the fitter's encoders, so no text is embedded twice."""

    def __init__(self, fitter: Fitter, settings: ClassifierSettings) -> None:
        self._fitter, self._settings = fitter, settings
        self.language = resolve_language(settings.language, fitter.texts.rows["text"])

    @cached_property
    def themes(self) -> list[Theme]:
        """Of all the texts."""
        fitter, embeddings = self._fitter, self._settings.embeddings
        return themes_in(
            fitter.texts.rows["text"],
            embeddings=embeddings,
            language=self.language,
            encoders=fitter.cache.encoders,
            n_jobs=fitter.n_jobs,
        )

    def similarity(self, phrase: str) -> Array:
        """Each distinct text's cosine to it."""
        features = self._fitter.features
        vectors = features.space.vectors if features else self._unsorted_vectors
        cosines: Array = vectors @ self._embed([phrase], features)[0]
        return cosines

    def nearest(self, texts: list[str], phrases: list[str]) -> list[int]:
        """The place of the phrase that is nearest to each text."""
        vectors = self._embed([*phrases, *texts], self._fitter.features)
        places: list[int] = (vectors[len(phrases) :] @ vectors[: len(phrases)].T).argmax(axis=1).tolist()
        return places

    @cached_property
    def _unsorted_vectors(self) -> Array:
        return self._embed(self._fitter.texts.distinct.to_list(), None)

    def _embed(self, texts: list[str], features: TextFeatures | None) -> Array:
        """As the first fit did, if there has been one."""
        fitter, embeddings, cleaned = self._fitter, self._settings.embeddings, clean(pl.Series(texts)).to_list()
        if features and isinstance(features.model, Classifier):
            return embed(features.model, cleaned, fitter.n_jobs)
        if is_word_table(embeddings):
            raise SeedsortError("Word vectors are read when the texts are first sorted. Add two categories first.")
        return fitter.cache.encoders.choose(embeddings, self.language).encode(cleaned, fitter.n_jobs)
