"""Reproduce the tables and curves of both papers. docs/papers.md holds the results.

`--glove FILE` names the word vectors for the parts that run SeedBTM as published.
"""

import argparse
import sys
from pathlib import Path

import papers_seeded as seeded
import papers_svm as svm
from common import arguments

PARTS = {
    "defaults": seeded.defaults,
    "words": seeded.words,
    "seedbtm": seeded.seedbtm,
    "authors": seeded.authors,
    "curves": seeded.curves,
    "topics": svm.topics,
    "iterations": svm.iterations,
    "sizes": svm.sizes,
    "times": svm.times,
}
NEED_GLOVE = {"seedbtm", "authors", "curves"}


def main():
    own = argparse.ArgumentParser(add_help=False)
    own.add_argument("--glove", type=Path)
    options, sys.argv[1:] = own.parse_known_args()
    given = arguments(__doc__, PARTS)
    given.glove = options.glove
    if not given.glove and (needy := NEED_GLOVE & set(given.parts)):
        own.error(f"--glove is needed for {', '.join(sorted(needy))}")
    for part in given.parts:
        PARTS[part](given)


if __name__ == "__main__":
    main()
