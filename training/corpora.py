"""Encode and judge the training sets once, so that an episode needs only array operations."""

import json
import pickle
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse
from sets import FIELD, MULTI_LABEL, OTHER_LANGUAGES, SUITE, TONE, get_fold

from seedsort.classifier.cascade import PairSelection
from seedsort.classifier.classifier import ClassifierSettings
from seedsort.classifier.clause_scores import Segments
from seedsort.classifier.config import DEFAULTS, Config
from seedsort.classifier.features import FitCache, extract_features
from seedsort.classifier.judging import hypotheses_of
from seedsort.classifier.label_model.name_signals import standardize_scores
from seedsort.classifier.training_set import read_training_set
from seedsort.model.inputs import batches_of
from seedsort.numerics import unit

ROW_COUNT = 1_000
LARGE_ROW_COUNT = 6_000
PROJECTED_DIMENSION = 320
POLARITY_NAMES = {
    "semeval14_restaurants": ("positive", "neutral", "negative"),
    "semeval16_laptops": ("satisfied", "neutral", "dissatisfied"),
    "oats_hotels": ("praise", "information", "complaint"),
    "oats_coursera": ("liked it", "no opinion", "did not like it"),
    "sentihood": ("good", "neutral", "bad"),
}
RENAMED = {
    "review_sentences": {"positive": "worth the money", "negative": "not worth the money"},
    "tweet_sentiment": {"positive": "supportive", "neutral": "factual", "negative": "critical"},
    "sms_spam": {"ham": "personal message", "spam": "advertising"},
    "app_reviews": {"problem discovery": "bug report", "rating": "general opinion", "information seeking": "question"},
}


@dataclass(frozen=True)
class Recipe:
    """One variant of one set."""

    set_name: str
    variant: str
    group: str
    row_count: int = ROW_COUNT


@dataclass(frozen=True)
class EncodedCorpus:
    recipe: Recipe
    fold: int
    is_multi_label: bool
    truth: np.ndarray
    first_vectors: np.ndarray
    first_prototypes: np.ndarray
    joint_vectors: np.ndarray | None
    """Both encoders' vectors, projected to `PROJECTED_DIMENSION`, or None without a second encoder."""
    joint_prototypes: np.ndarray | None
    terms: sparse.csr_array
    words: sparse.csr_array
    keywords: np.ndarray
    authors: np.ndarray
    is_residual: np.ndarray
    other: int | None
    log_odds: np.ndarray | None
    """The judge's, with NaN where it was not asked."""
    segment_offsets: np.ndarray | None
    segment_vectors: np.ndarray | None
    """In the space of `joint_vectors`."""
    segment_keywords: np.ndarray | None


def list_recipes(data_directory):
    groups = {"subject": SUITE + OTHER_LANGUAGES, "field": FIELD, "tone": TONE, "multi-label": MULTI_LABEL}
    recipes = [Recipe(name, "plain", group) for group, names in groups.items() for name in names]
    recipes += [Recipe(name, "large", "large", LARGE_ROW_COUNT) for name in [*SUITE, "crisis6_other"]]
    recipes += [Recipe(name, "large", "large", 3_000) for name in ("huff10_authors", "newsgroup_subjects_authors")]
    recipes += [Recipe(name, "corpus", "subject", 3_000) for name in ("searchsnippets", "crisis6", "stackoverflow")]
    recipes += [Recipe(name, "polarity", "tone", 400) for name in POLARITY_NAMES]
    recipes += [Recipe(name, "renamed", "tone", 400) for name in RENAMED]
    recipes += [Recipe(name, "joined", "multi-label", 600) for name in MULTI_LABEL]
    described = [name for name in MULTI_LABEL if (data_directory / f"{name}.descriptions.json").exists()]
    return recipes + [Recipe(name, "described", "multi-label") for name in described]


def read_rows(data_directory, recipe):
    """Return the recipe's rows and its categories."""
    rows = pl.read_csv(data_directory / f"{recipe.set_name}.csv.gz", infer_schema=False)
    if recipe.set_name == "clinc150" and recipe.variant == "plain":
        rows = rows.filter(pl.col("label") != "other")
    if recipe.variant == "polarity":
        names = dict(zip(("positive", "neutral", "negative"), POLARITY_NAMES[recipe.set_name], strict=True))
        polarities = pl.col("polarity").str.split("|").list.unique()
        label = polarities.list.first().replace_strict(names, default=None)
        rows = rows.filter(polarities.list.len() == 1).with_columns(label=label).drop_nulls("label")
    elif recipe.variant == "renamed":
        rows = rows.with_columns(pl.col("label").replace(RENAMED[recipe.set_name]))
    categories = dict.fromkeys(sorted({name for cell in rows["label"].drop_nulls() for name in cell.split("|")}))
    rows = rows.head(recipe.row_count)
    if recipe.variant == "joined":
        rows = join_texts(rows, np.random.default_rng(0).integers(len(rows) // 4, size=len(rows)))
    elif recipe.variant == "described":
        descriptions = json.loads((data_directory / f"{recipe.set_name}.descriptions.json").read_text("utf-8"))
        categories |= {name: {"description": text} for name, text in descriptions.items() if name in categories}
    return rows, categories


def join_texts(rows, group_indices):
    """Join the rows of each group into one text with all of their labels."""
    groups = rows.with_columns(group=group_indices).group_by("group", maintain_order=True)
    return groups.agg(pl.col("text").str.join("\n"), pl.col("label").drop_nulls().str.join("|"))


def encode_corpus(data_directory, recipe, cache):
    rows, categories = read_rows(data_directory, recipe)
    is_multi_label, is_large = recipe.group == "multi-label", recipe.variant == "large"
    embeddings = "corpus" if recipe.variant == "corpus" else None
    settings = ClassifierSettings(categories, embeddings=embeddings, multi_label=is_multi_label)
    config = Config(small_corpus_size=0, uses_second_encoder=False) if is_large else DEFAULTS
    authors = rows["author"] if "author" in rows.columns and is_large else None
    data = read_training_set(batches_of(rows["text"], authors), settings, cache.encoders, config)
    features = extract_features(data, cache, config, None)
    task = features.task

    # The labels are looked up after the features are computed, by the prepared text.
    label_of = dict(zip(data.preparation.prepare(rows["text"]).cleaned, rows["label"].fill_null(""), strict=True))
    truth = np.array([np.isin(data.categories.names, label_of[text].split("|")) for text in data.rows["text"]])
    log_odds = None
    if data.judge is not None and not is_large:
        scores, bias = standardize_scores(task.space.vectors @ task.prototypes.T, task.is_named)
        scores, selection = scores + 0.65 * bias + task.keywords, PairSelection(4, None, None, task.is_residual)
        if is_multi_label:
            scores, selection = task.clause_scores, PairSelection(3, -3.0, None, task.is_residual)
        is_selected = selection.select_pairs(scores, task.label_space, features.premises.segment_counts)
        judgements = data.judge.judge_pairs(features.premises, hypotheses_of(data.categories), is_selected, None)
        log_odds = np.where(judgements.is_judged, judgements.log_odds, np.nan)

    joint = segment_parts = (None, None, None)
    if task.has_second_encoder:
        spanned = np.vstack([task.space.vectors, 5 * task.prototypes])
        basis = np.linalg.eigh(spanned.T @ spanned)[1][:, -PROJECTED_DIMENSION:]
        joint = unit(task.space.vectors @ basis), task.prototypes @ basis
    if is_multi_label:
        segments = Segments.of(data.rows, features.embedder)
        vectors = features.embedder.vectors(segments.read) @ basis
        segment_parts = segments.offsets, vectors, segments.match_keywords(data.categories)
    return EncodedCorpus(
        recipe,
        get_fold(recipe.set_name),
        is_multi_label,
        truth,
        features.first_vectors,
        features.first_prototypes,
        *joint[:2],
        task.terms,
        task.words,
        task.keywords,
        task.authors,
        task.is_residual,
        task.other,
        log_odds,
        *segment_parts,
    )


def load_corpora(data_directory, cache_directory, recipes):
    """Encode each recipe that is not yet in `cache_directory`."""
    cache = FitCache()
    cache.encoders.disk.keep_in(cache_directory)
    corpora = []
    for recipe in recipes:
        path = cache_directory / f"{recipe.set_name}.{recipe.variant}.pickle"
        if not path.exists():
            path.write_bytes(pickle.dumps(encode_corpus(data_directory, recipe, cache)))
        corpora.append(pickle.loads(path.read_bytes()))
    return corpora
