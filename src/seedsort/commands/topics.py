"""`topics`: find the topics in a file, and write them as categories or as a draft of seeds."""

from typing import Any

import numpy as np

from seedsort.advice.topic_draft import draft_seeds, own_words, typical_texts
from seedsort.commands.sorting import Outputs, Summary, sort_file
from seedsort.commands.text_file import TextFile
from seedsort.encoders.encoder import EncoderPool
from seedsort.errors import SeedsortError
from seedsort.io import atomic_write
from seedsort.model.base import PredictOptions
from seedsort.model.sample import draw_sample
from seedsort.runtime.cluster import engine_for
from seedsort.runtime.engine import Engine
from seedsort.text.excerpts import excerpt
from seedsort.topics.meaning import ThemeSettings, fit_themes

_TEXTS_LOOKED_AT = 20_000
_OPTIONS_OF = {"btm": ("window", "background", "as_published"), "meaning": ("embeddings",)}


def choose_method(method: str | None, settings: dict[str, Any], *, for_draft: bool) -> str:
    """The one that is named or whose options are given. Else BTM, which needs no download, or meaning for a draft."""
    given = {name: one for one, names in _OPTIONS_OF.items() for name in names if name in settings}
    method = method or next(iter(given.values()), "meaning" if for_draft else "btm")
    for name, owner in given.items():
        if owner != method:
            raise SeedsortError(
                f"--method {method} has no use for --{name.replace('_', '-')}. Leave it out, or use --method {owner}."
            )
    return method


def topics(
    file: TextFile,
    method: str | None,
    settings: dict[str, Any],
    options: PredictOptions,
    top: int,
    outputs: Outputs,
    scheduler: str | None,
) -> Summary:
    """`settings` has only those that the user gave."""
    method = choose_method(method, settings, for_draft=outputs.draft is not None)
    outputs.check(file)
    with engine_for(scheduler, options.n_jobs) as engine:
        found, seeds = _by_btm(file, settings, engine) if method == "btm" else _by_meaning(file, settings, options)
        if outputs.draft is not None:
            with atomic_write(outputs.draft) as temporary:
                temporary.write_text(draft_seeds(found.model.fit_summary, seeds, found.typical), "utf-8")
        summary = sort_file(file, found.model, options, top, outputs, engine)
    summary.typical = {name: [excerpt(text, 160) for text in texts] for name, texts in found.typical.items()}
    count = len(found.model.fit_summary.classes)
    chosen = "" if "n_topics" in settings else " (a guess from the texts; set it with -k)"
    summary.notes.append(" ".join([f"{count} topic{'s' * (count > 1)}{chosen}.", *found.notes]))
    return summary


def _by_meaning(
    file: TextFile, given: dict[str, Any], options: PredictOptions
) -> tuple[Summary, list[tuple[str, list[str]]]]:
    """What was found, and each topic's name and seeds for a draft."""
    settings = ThemeSettings(**given)
    settings.check()
    sample = draw_sample(file.batches, settings.random_state)
    model, typical = fit_themes(sample, settings, EncoderPool(), options.n_jobs)
    return Summary(model, typical=typical), list(model.telling_words().items())


def _by_btm(file: TextFile, given: dict[str, Any], engine: Engine) -> tuple[Summary, list[tuple[str, list[str]]]]:
    from seedsort.topics.btm import TopicSettings  # Numba is slow to import.
    from seedsort.topics.btm_fitting import check_settings, fit_topics

    settings = TopicSettings(**given)
    check_settings(settings)
    sample = draw_sample(file.batches, settings.random_state)
    model, corpus = fit_topics(file.batches, sample, settings, engine)
    corpus = corpus.take(np.arange(min(len(corpus), _TEXTS_LOOKED_AT)))
    quality = f"Perplexity {model.perplexity(corpus):,.0f}, NPMI coherence {model.coherence(corpus).mean():.2f}."
    return Summary(model, notes=[quality], typical=typical_texts(model, corpus, sample.rows["text"])), own_words(model)
