"""Format 3: the parts that models share, and the default classifier. docs/model-format.md describes each key."""

from seedsort.classifier.cascade import Cascade, PairSelection
from seedsort.classifier.classifier import Classifier, ClassifierSettings
from seedsort.classifier.clause_scores import ClauseScorer
from seedsort.classifier.excerpts import Excerpts
from seedsort.classifier.judging import JudgeRecord
from seedsort.classifier.linear_model import LinearModel, Student
from seedsort.classifier.novelty import Novelty
from seedsort.classifier.preparation import Preparation
from seedsort.classifier.second_encoder import SecondEncoder
from seedsort.classifier.terms import Terms
from seedsort.encoders.source import EncoderRecord
from seedsort.encoders.word_table import WordTable
from seedsort.model.author_names import AuthorTable
from seedsort.model.base import FitSummary
from seedsort.model.calibration import Calibration, OneVsRest
from seedsort.model.categories import Categories
from seedsort.model.reference import Reference
from seedsort.seeds import Category, Seeds
from seedsort.storage.parts import Part, Value
from seedsort.text.boilerplate import Boilerplate
from seedsort.text.corpus import Vocabulary

WORDS = Value(lambda vocabulary: vocabulary.words, Vocabulary)
TUPLE = Value(list, tuple)
NAME_ONLY = Value(lambda value: value if isinstance(value, str) else None)  # a user's own object is not stored
CATEGORY_LIST: Value = Value(lambda some: list(map(CATEGORY.write, some)), lambda some: tuple(map(CATEGORY.read, some)))
CATEGORY: Part = Part(
    Category,
    "name",
    "code",
    "description",
    seeds=("seeds", TUPLE),
    requires=("requires", TUPLE),
    children=("children", CATEGORY_LIST),
    **{"not": ("against", TUPLE)},
)
SEEDS = Value(lambda seeds: CATEGORY_LIST.write(seeds.categories), lambda some: Seeds(CATEGORY_LIST.read(some)))
CATEGORIES = Part(Categories, "language", "lexicon", "reads_names", seeds=("seeds", SEEDS))
SUMMARY = Part(FitSummary, "classes", "shares", "words", "parents", "notes", "validation", "expected_accuracy")
AUTHORS = Part(AuthorTable, "salt", "keys", "rows")
ENCODER = Part(EncoderRecord, "name", "revision", "probe", "plain", "batched")
BOILERPLATE = Part(Boilerplate, "hashes", "salt")
CALIBRATION = Part(Calibration, "scale", "smoothing")
REFERENCE = Part(Reference, "mean", "centres", "texts", "held_out", "unfamiliar", "unfamiliar_below")
TERMS = Part(Terms, "pairs", words=("vocabulary", WORDS), idf="rarity")
LINEAR = Part(LinearModel, "vector_weights", "term_weights", "bias", "clause_weight")

_JUDGE = Part(JudgeRecord, "name", "revision", "only_english_rows")
_CLAUSES = Part(ClauseScorer, "prototypes", "keyword_bonus", "none_level", "temperature", "competition")
_PREPARATION = Part(
    Preparation,
    "real_answers",
    "non_answer_classes",
    "drops_denials",
    "drops_salutations",
    "reads_quoted_terms",
    boilerplate=("boilerplate", BOILERPLATE),
)
_SELECTION = Part(PairSelection, "candidate_count", "min_logit", "max_margin", "is_residual")
_CASCADE = Part(
    Cascade,
    "floor",
    "levels",
    "weight",
    judge=("record", _JUDGE),
    selector=("selector", LINEAR),
    selection=("selection", _SELECTION),
)
_SETTINGS = Part(
    ClassifierSettings,
    "categories",
    "other",
    "effort",
    "language",
    "random_state",
    "judge",
    "judge_model",
    "multi_label",
    "sentiment",
    embeddings=("embeddings", NAME_ONLY),
)
CLASSIFIER = Part(
    Classifier,
    "unsure_below",
    settings=("settings", _SETTINGS),
    summary=("fit_summary", SUMMARY),
    categories=("categories", CATEGORIES),
    encoder=("knowledge", ENCODER),
    word_vectors=("knowledge", Part(WordTable, "vectors", words=("vocabulary", WORDS))),
    terms=("terms", TERMS),
    teacher=("teacher", LINEAR),
    student=("student", Part(Student, terms=("terms", TERMS), linear=("head", LINEAR))),
    authors=("authors", AUTHORS),
    calibration=("calibration", CALIBRATION),
    one_vs_rest=("calibration", Part(OneVsRest, "scale", "intercept", "thresholds")),
    preparation=("preparation", _PREPARATION),
    excerpts=("excerpts", Part(Excerpts, "prototypes", "corrects_spelling")),
    second_encoder=("second_encoder", Part(SecondEncoder, "centre", encoder=("record", ENCODER))),
    cascade=("cascade", _CASCADE),
    clauses=("clause_scorer", _CLAUSES),
    novelty=("novelty", Part(Novelty, "centres", "novel_below")),
    sentiment_judge=("sentiment_judge", _JUDGE),
    reference=("reference", REFERENCE),
)
