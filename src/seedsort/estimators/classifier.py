"""The default classifier as an estimator."""

from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import Any, Self

from seedsort.classifier.classifier import ClassifierSettings
from seedsort.classifier.fitting import fit_classifier
from seedsort.classifier.training_set import given_seeds
from seedsort.estimators.base import TextClassifier, takes_texts
from seedsort.estimators.label_matrices import indicator_matrix, label_cells
from seedsort.model.base import Effort


@dataclass(repr=False, eq=False)
class SeedClassifier(TextClassifier):
    """Sort texts by category names, seed words, labels, or any mix of them.

    Parameters
    ----------
    categories : a list of names, a mapping as in a seeds file, or a seeds file's path.
        If None, the labels given to `fit` are the categories.
    other : whether texts that fit no category get `other`.
    multi_label : whether a text gets every category that it mentions, or none.
    sentiment : whether `predict_table` gives the tone towards each of a text's categories.
    effort : which texts reach the encoder when predicting: all (`best`), none (`fast`),
        or all of a small corpus and the least sure of a large one (`auto`).
    embeddings : a sentence-transformers name or folder, a GloVe or word2vec file, `corpus`,
        or any object with `encode(texts) -> array`.
    judge : the entailment model that gives a second opinion: `auto`, `none`, a name or a folder.
        Or the URL of an OpenAI-compatible server, with `judge_model` as the name of its model.
    language : a code such as `de`. It is detected if None.
    n_jobs : threads; None is every core. Results do not depend on it.
    cache : a folder that keeps vectors and the judge's scores between runs.
    client : a Dask client, a scheduler's address or `local`, to predict there.
    """

    settings_type = ClassifierSettings

    categories: Any = None
    _: KW_ONLY
    other: bool = False
    multi_label: bool = False
    sentiment: bool = False
    effort: Effort = "auto"
    embeddings: Any = None
    judge: str = "auto"
    judge_model: str | None = None
    language: str | None = None
    n_jobs: int | None = None
    cache: Path | str | None = None
    client: Any = None
    random_state: int | None = 0

    @takes_texts
    def fit(
        self, X: Any, y: Any = None, authors: Any = None, *, sample_weight: Any = None, vectors: Any = None
    ) -> Self:
        """`y` has None or `""` where a text's category is unknown. `vectors` has a ready embedding for each text.

        With `multi_label`, `y` has a list of names for each text, or is a matrix of 0 and 1 as `predict` gives it.
        """
        settings = self._settings()
        self._note_label_type(y if self.categories is None and not self.multi_label else None)
        if self.multi_label:
            if self.categories is None and (matrix := indicator_matrix(y)) is not None:
                columns = list(getattr(y, "columns", range(matrix.shape[1])))
                settings = replace(settings, categories=list(map(str, columns)))
                self._note_label_type(columns)
            seeds = given_seeds(settings)
            names = [leaf.name for leaf in seeds.leaves()] if seeds else []
            y = label_cells(y, sorted(names, key=int if self._label_type == "int" else str))
        self._cache.encoders.disk.keep_in(self.cache)
        batches = self._labelled_batches(X, y, authors, sample_weight, vectors)
        self.model_ = fit_classifier(batches, settings, self._cache, self.n_jobs)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = self.multi_label
        return tags

    def _run(self, *args: Any, **kwargs: Any) -> list[Any]:
        self._fitted.use_cache(self.cache)
        return super()._run(*args, **kwargs)

    @property
    def expected_accuracy_(self) -> list[float] | None:
        """The low and high end of the accuracy or micro-F1 to expect on the unlabelled texts."""
        return self._fitted.fit_summary.expected_accuracy
