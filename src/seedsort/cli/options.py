"""The options that several commands share."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from seedsort.cli.display import begin

FILE = click.Path(path_type=Path)


def together(*decorators: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def decorate(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def _limit_threads(context: click.Context, _: click.Parameter, threads: int | None) -> int | None:
    if threads is not None:  # Polars and the tokenizer read these when they start
        os.environ.update(POLARS_MAX_THREADS=str(threads), RAYON_NUM_THREADS=str(threads))
    return threads


sorted_file = click.argument("source", metavar="OUT")
predicted = click.option("--predicted", metavar="COL", help="The column of predictions, if not seedsort's own.")
label_form = together(
    click.option("--single-label", is_flag=True, help="Read a cell as one name, even if it holds `|`."),
    click.option("--multi-label", is_flag=True, help="Split every cell at `|`. Default: as the cells suggest."),
    click.option("--model", metavar="MODEL", help="The model that sorted the file."),
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, with figures from 0 to 1.")
text = click.option(
    "--text", metavar="COL", help="The column of texts, if several could be meant, or a field a.b inside JSON."
)
several_texts = together(
    click.option(
        "--text",
        multiple=True,
        metavar="COL",
        help="The column of texts, or a field a.b inside JSON. Give it again to sort several, each on its own.",
    ),
    click.option("--join", is_flag=True, help="Read the --text columns as one text."),
)
sheet = click.option("--sheet", metavar="NAME", help="The sheet to read, if a workbook has several.")
encoding = click.option("--encoding", metavar="NAME", help="The file's encoding, such as cp1250. Default: detected.")
quiet = click.option("--quiet", is_flag=True, callback=begin, help="Print no progress or notes.")
random_state = click.option(
    "--random-state",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Another seed for what is drawn at random.",
)
texts = together(click.argument("source", metavar="TEXTS"), text, sheet, encoding)
texts_to_sort = together(click.argument("source", metavar="TEXTS"), several_texts, sheet, encoding)
author = click.option(
    "--author", metavar="COL", help="The column of authors, whose other texts then count as evidence."
)
label = click.option("--label", metavar="COL", help="A column of known categories. Blank cells are the unknown ones.")
other = click.option("--other", is_flag=True, help="Give `other` to texts that fit no category.")
multi_label = click.option("--multi-label", is_flag=True, help="Give every category that a text mentions, or none.")
sentiment = click.option("--sentiment", is_flag=True, help="Add the tone towards each of a text's categories.")
output = click.option(
    "-o", "--output", type=FILE, metavar="OUT", help="Where the table goes. Default: CSV on standard output."
)
save = click.option("--save", type=FILE, metavar="MODEL", help="Save the model, for `seedsort predict`.")
report = click.option("--report", type=FILE, metavar="PAGE.html", help="Write a report too.")
language = click.option("--language", metavar="CODE", help="The texts' language. Default: detected.")
embeddings = click.option(
    "--embeddings",
    metavar="NAME|PATH|corpus",
    help="An encoder's name or folder, a GloVe or word2vec file, or `corpus` to learn from the texts alone.",
)
judge = together(
    click.option(
        "--judge",
        default="auto",
        metavar="auto|none|NAME|FOLDER|URL",
        help="The entailment model that gives a second opinion, or an OpenAI-compatible server.",
    ),
    click.option("--judge-model", metavar="NAME", help="The model to ask, if --judge is a server."),
)
moved_judge = click.option("--judge", metavar="FOLDER|none", help="Where the model's judge is, if it has moved.")
cache = click.option("--cache", type=FILE, metavar="DIR", help="Keep vectors and the judge's scores here, for reruns.")
effort = click.option(
    "--effort",
    type=click.Choice(["auto", "fast", "best"], case_sensitive=False),
    help="Which texts reach the encoder: all of a small file and the least sure of a large one, none, or all.",
)
as_published = click.option("--as-published", is_flag=True, help="Run the method exactly as its paper prints it.")
n_topics = click.option("-k", "n_topics", type=click.IntRange(min=1), metavar="N", help="The number of topics.")
extra_columns = together(
    click.option(
        "--top",
        type=click.IntRange(min=1),
        default=1,
        metavar="N",
        help="Give each text's N best categories.",
    ),
    click.option(
        "--explain", is_flag=True, help="Add the words, or with several categories the clauses, that decided."
    ),
)
coding_columns = together(
    extra_columns,
    click.option("--indicators", is_flag=True, help="Add a 0/1 column for each category."),
    click.option(
        "--min-confidence",
        type=click.FloatRange(0, 1),
        default=0,
        metavar="P",
        help="Leave out a category whose confidence is under P, such as 0.7.",
    ),
)
threads = click.option(
    "--threads", type=click.IntRange(min=1), metavar="N", callback=_limit_threads, help="Default: every core."
)
running = together(
    threads,
    click.option("--scheduler", metavar="ADDRESS", help="A Dask scheduler to work on; `local` starts one."),
    quiet,
)
