"""The categories as terms: those of their names and seeds, and of their `not` and `requires` rules."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from seedsort.errors import SeedsortError
from seedsort.model.calibration import RULED_OUT
from seedsort.numerics import Array
from seedsort.seeds import Category, Seeds, name_key
from seedsort.seeds.categories import walk
from seedsort.text import Reader, clean
from seedsort.text.corpus import Corpus, Vocabulary
from seedsort.text.lexicon import LEXICON
from seedsort.text.names import is_catch_all, spoken_name

OTHER = "other"
AGAINST_WEIGHT = 6.0
_NEUTRAL = frozenset({"neutral", "neither", "normal", "no emotion", "no sentiment", "no opinion"})
_NEGATION = re.compile(r"^(?:not?|non)[ -]*(?:an? )?")


def is_other(category: Category) -> bool:
    return name_key(category.name) == OTHER and not category.seeds and not category.children


def catch_all_of(seeds: Seeds) -> Category | None:
    """`other`, or else a top-level category such as "99 - Other" or "Miscellaneous"."""
    unseeded = [one for one in seeds.categories if not one.seeds and not one.children]
    by_name = (one for one in sorted(unseeded, key=lambda one: one.name) if is_catch_all(one.name))
    return next(filter(is_other, seeds.leaves()), None) or next(by_name, None)


def with_other(seeds: Seeds) -> Seeds:
    if any(name_key(leaf.name) == OTHER for leaf in seeds.leaves()) or catch_all_of(seeds):
        return seeds
    return Seeds((*seeds.categories, Category(OTHER)))


@dataclass(frozen=True)
class Categories:
    seeds: Seeds
    language: str
    lexicon: int = LEXICON
    reads_names: bool = False
    """Whether a name is read as words without its code, and any catch-all acts as `other`."""

    def spoken(self, name: str) -> str:
        return spoken_name(name) if self.reads_names else name

    @cached_property
    def leaves(self) -> list[Category]:
        """By name, so that the order in which they were listed cannot matter."""
        return sorted(self.seeds.leaves(), key=lambda leaf: leaf.name)

    @cached_property
    def names(self) -> list[str]:
        return [leaf.name for leaf in self.leaves]

    @cached_property
    def lineages(self) -> list[tuple[Category, ...]]:
        """Each leaf, then its ancestors."""
        above = {category.name: ancestors for category, ancestors in walk(self.seeds.categories)}
        return [(leaf, *above[leaf.name]) for leaf in self.leaves]

    @cached_property
    def other(self) -> int | None:
        found = catch_all_of(self.seeds)
        return self.leaves.index(found) if found and (self.reads_names or is_other(found)) else None

    @cached_property
    def is_residual(self) -> Array:
        """True for a category that is what the others leave: `other`, "neutral", or "not X" beside "X"."""
        names = clean(pl.Series([self.spoken(name) for name in self.names])).to_list()
        negated = [_NEGATION.sub("", name) for name in names]
        return np.array(
            [
                place == self.other or (not leaf.seeds and (name in _NEUTRAL or (rest != name and rest in names)))
                for place, (leaf, name, rest) in enumerate(zip(self.leaves, names, negated, strict=True))
            ]
        )

    @property
    def parents(self) -> list[str] | None:
        """A top-level leaf is its own parent."""
        if all(len(lineage) == 1 for lineage in self.lineages):
            return None
        return [lineage[:2][-1].name for lineage in self.lineages]

    @cached_property
    def name_words(self) -> list[list[str]]:
        names = pl.Series(["" if place == self.other else self.spoken(name) for place, name in enumerate(self.names)])
        telling = Reader(self.language, lexicon=self.lexicon).read(names).tokens()
        every = Reader(self.language, keep_stop_words=True, lexicon=self.lexicon).read(names).tokens()
        return [some or all_words for some, all_words in zip(telling, every, strict=True)]  # "IT" is a name

    @cached_property
    def reader(self) -> Reader:
        typed = [
            phrase
            for lineage in self.lineages
            for one in lineage
            for phrase in (*one.seeds, *one.against, *one.requires)
        ]
        return Reader(
            self.language,
            [*typed, *(word for words in self.name_words for word in words)],
            keep_stop_words=True,
            lexicon=self.lexicon,
        )

    @cached_property
    def typed_terms(self) -> dict[str, str]:
        """Each term as the user spelt it. A lemma can mean something else: "media" becomes "medium"."""
        phrases = clean(pl.Series([phrase for leaf in self.leaves for phrase in (leaf.name, *leaf.seeds)]))
        words = sorted({word for phrase in phrases for word in re.findall(r"\w+", phrase)})
        lemmas = self.reader.split(pl.Series(words, dtype=pl.String)).tokens()
        typed = {lemma[0]: word for word, lemma in zip(words, lemmas, strict=True) if len(lemma) == 1}
        return {term: " ".join(typed.get(word, word) for word in term.split()) for term in self.terms.words}

    @cached_property
    def content_reader(self) -> Reader:
        return Reader(self.language, self.reader.term_of_seed, lexicon=self.lexicon)

    def without_examples(self) -> Categories:
        """Examples are texts, and a model keeps no text."""
        return replace(self, seeds=self.seeds.changed(lambda one: replace(one, examples=())))

    @cached_property
    def terms(self) -> Vocabulary:
        return Vocabulary(sorted(set(self.reader.term_of_seed.values())))

    def check_usable(self) -> None:
        for leaf in self.leaves:
            if not any(clean(pl.Series([leaf.name, *leaf.seeds, *leaf.examples]))):
                raise SeedsortError(
                    f"The category {leaf.name!r} has no word to go by. Give it a seed word or an example."
                )

    def _membership(self, phrases: list[list[str]]) -> sparse.csr_array:
        """Terms by lists of phrases."""
        term_of = self.reader.term_of_seed
        lists = [sorted({term_of[phrase] for phrase in some if phrase in term_of}) for some in phrases]
        return sparse.csr_array(Corpus.from_tokens(lists).in_vocabulary(self.terms).counts().T)

    def held_terms(self, corpus: Corpus) -> sparse.csr_array:
        return corpus.in_vocabulary(self.terms).counts().sign()

    def hits(self, corpus: Corpus, by_rarity: bool = True) -> Array:
        """Texts by categories, from 0 to 1: how much of the name a text holds, or 1 if it holds a seed.

        Without `by_rarity` a name's words count alike, and a text's hits do not depend on the other texts.
        """
        held = self.held_terms(corpus)
        idf = np.sqrt(np.log((len(corpus) + 2) / (held.sum(axis=0) + 1))) ** by_rarity
        in_name = sparse.diags_array(idf) @ self._membership(self.name_words)
        of_name = (held @ in_name).toarray() / np.maximum(in_name.sum(axis=0), 1e-9)
        of_seeds = (held @ self._membership([list(leaf.seeds) for leaf in self.leaves])).toarray()
        hits = np.asarray(np.minimum(np.square(of_name) + of_seeds, 1), np.float32)
        for short, long in self._nested_names:  # only the longer name's extra words can tell the two apart
            has_long = hits[:, long] > 0.99
            hits[:, long] = np.maximum(hits[:, long], hits[:, short])
            hits[has_long, short] = 0
        return hits

    @cached_property
    def _nested_names(self) -> list[tuple[int, int]]:
        words = list(map(set, self.name_words))
        return [(a, b) for a, short in enumerate(words) for b, long in enumerate(words) if short and short < long]

    @cached_property
    def _conditions(self) -> tuple[sparse.csr_array, sparse.csr_array, Array] | None:
        against = [[word for one in lineage for word in one.against] for lineage in self.lineages]
        required = [
            (place, list(one.requires))
            for place, lineage in enumerate(self.lineages)
            for one in lineage
            if one.requires
        ]
        if not required and not any(against):
            return None
        owners = np.eye(len(self.leaves), dtype=np.float32)[[place for place, _ in required]]
        return self._membership(against), self._membership([words for _, words in required]), owners

    def rules(self, corpus: Corpus) -> Array:
        """What `not` and `requires`, a leaf's own and its ancestors', add to each text's logits."""
        if self._conditions is None:
            return np.zeros((len(corpus), len(self.leaves)), np.float32)
        against, required, owners = self._conditions
        held = self.held_terms(corpus)
        unmet = ((held @ required).toarray() == 0).astype(np.float32) @ owners
        return np.asarray(RULED_OUT * np.sign(unmet) - AGAINST_WEIGHT * np.sign((held @ against).toarray()), np.float32)
