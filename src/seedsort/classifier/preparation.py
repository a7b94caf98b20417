"""From texts as people send them to the words that count as evidence."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from seedsort.model.author_names import salt_of
from seedsort.model.categories import Categories
from seedsort.numerics import Array
from seedsort.text import clean
from seedsort.text.boilerplate import Boilerplate
from seedsort.text.denials import names_a_fault, without_denied
from seedsort.text.message import drop_salutations, message_of
from seedsort.text.names import spoken_name
from seedsort.text.non_answers import is_non_answer, is_non_answer_name

# "Nothing" is a real answer where a category such as "no complaints" or "couldn't be improved" waits for it.
_NOTHING_WRONG = re.compile(
    r"(no|nothing|none|(could|can|would) ?n[o']t|cannot)\b[\w ]{0,16}?\b"
    r"(improv|chang|complain|issues?|problems?|concerns?|suggestions?|dislike|wrong)\w*( needed)?"
)
_ONLY_PUNCTUATION = r"^\s*\p{P}[\p{P}\s]*$"


@dataclass(frozen=True)
class Prepared:
    messages: pl.Series
    """Without markup, quoted replies and boilerplate, but with their case and line breaks."""
    cleaned: pl.Series
    """What the models read. It is empty where a text holds no evidence."""
    is_non_answer: Array
    term_texts: pl.Series
    """The source of the words and word pairs: `cleaned`, unless `Preparation.reads_quoted_terms` is set."""


@dataclass(frozen=True)
class Preparation:
    boilerplate: Boilerplate
    real_answers: list[str]
    """Names and seeds, such as "no", that would otherwise pass for non-answers."""
    non_answer_classes: list[int]
    """The categories that take non-answers. With none, those get no category."""
    drops_denials: bool = True
    drops_salutations: bool = False
    reads_quoted_terms: bool = False
    """Whether words and word pairs come from the whole text, with its quoted replies and signature."""

    @classmethod
    def learn(cls, texts: pl.Series, labels: Array, categories: Categories, multi_label: bool) -> Preparation:
        names = [spoken_name(name) for name in categories.names]
        phrases = [*names, *(seed for leaf in categories.leaves for seed in leaf.seeds)]
        cleaned = clean(pl.Series(phrases))
        real_answers = cleaned.filter(is_non_answer(cleaned) & (cleaned != "").to_numpy()).unique().sort().to_list()
        classes = {
            place
            for place, name in enumerate(names)
            if is_non_answer_name(name) or _NOTHING_WRONG.fullmatch(cleaned[place])
        }
        labelled = texts.filter(labels >= 0)
        is_taught = is_non_answer(labelled) & (clean(labelled) != "").to_numpy()
        taught = np.bincount(labels[labels >= 0][is_taught], minlength=1)
        classes.update(np.flatnonzero(taught >= max(3, 0.2 * taught.sum())).tolist())
        boilerplate = Boilerplate.learn(drop_salutations(message_of(texts)), phrases, salt_of(texts.sort()))
        # "Not expensive" mentions the price, but "not lost" is no report of lost luggage.
        drops_denials = not multi_label or any(map(names_a_fault, names))
        return cls(boilerplate, real_answers, sorted(classes), drops_denials, drops_salutations=True)

    def prepare(self, texts: pl.Series) -> Prepared:
        messages = message_of(texts)
        messages = self.boilerplate.strip(drop_salutations(messages) if self.drops_salutations else messages)
        messages = without_denied(messages) if self.drops_denials else messages
        cleaned = clean(messages)
        if (is_empty := is_non_answer(messages)).any():
            is_typed = (cleaned != "") | messages.str.contains(_ONLY_PUNCTUATION).fill_null(False)
            is_empty = is_empty & (is_typed & ~cleaned.is_in(self.real_answers)).to_numpy()
            if not self.non_answer_classes:
                cleaned = cleaned.scatter(np.flatnonzero(is_empty), "")
        term_texts = clean(texts).zip_with(cleaned != "", cleaned) if self.reads_quoted_terms else cleaned
        return Prepared(messages, cleaned, is_empty, term_texts)


def prepare(preparation: Preparation | None, texts: pl.Series) -> Prepared:
    """A format 1 model has no preparation, and only cleans."""
    if preparation is None:
        return Prepared(texts, cleaned := clean(texts), np.zeros(len(texts), bool), cleaned)
    return preparation.prepare(texts)
