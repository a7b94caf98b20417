"""BTM beside an earlier release's, on the workloads of speed.py: btm_releases.py DATA EARLIER_CHECKOUT/src"""

import argparse
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
from common import Table, read_set
from speed import WORKLOADS, labelled_tokens, quality

RUNS = 15
# Each release runs in a process of its own, and the two take turns, so that they meet the same noise.
WORKER = """
import pickle, sys, time
from seedsort import BTM

while sys.stdin.buffer.peek():
    tokens, topics, seed, threads = pickle.load(sys.stdin.buffer)
    start = time.perf_counter(), time.process_time()
    model = BTM(topics, n_jobs=threads, random_state=seed).fit(tokens)
    spent = time.perf_counter() - start[0], time.process_time() - start[1]
    fitted = list(model.vocabulary_), model.components_, model.topic_shares_, model.transform(tokens)
    pickle.dump((spent, fitted), sys.stdout.buffer)
    sys.stdout.flush()
"""


def start_worker(environment):
    return subprocess.Popen(
        [sys.executable, "-c", WORKER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | environment
    )


def fit_in(worker, *job):
    pickle.dump(job, worker.stdin)
    worker.stdin.flush()
    return pickle.load(worker.stdout)


def compare(workers, rows, topics, threads):
    """Times faster by the clock and in CPU time, then the mean likelihood and NMI of each release."""
    tokens, labels = labelled_tokens(rows)
    for worker in workers:
        fit_in(worker, tokens[:500], topics, 0, threads)  # loads the kernels
    runs = [[fit_in(worker, tokens, topics, seed, threads) for worker in workers] for seed in range(RUNS)]
    before, now = np.median([[spent for spent, _ in run] for run in runs], axis=0)
    scores = np.mean([[quality(tokens, labels, *fitted) for _, fitted in run] for run in runs], axis=0)
    return before / now, scores


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("earlier", help="the folder that holds the earlier release's package")
    parser.add_argument("--threads", type=int, default=2)
    given, ratios = parser.parse_args(), []
    headings = "times faster", "in CPU time", "likelihood: earlier, now", "NMI: earlier, now"
    table = Table(f"BTM from lists of tokens, {RUNS} runs, threads: {given.threads}", "set, topics", *headings)
    with start_worker({"PYTHONPATH": given.earlier}) as earlier, start_worker({}) as current:
        for name, topics in WORKLOADS:
            faster, scores = compare([earlier, current], read_set(given, name), topics, given.threads)
            ratios.append(faster)
            shown = "{:.3f}, {:.3f}".format(*scores[:, 0]), "{:.1f}, {:.1f}".format(*scores[:, 1])
            table.add(f"{name}, {topics}", *(f"{ratio:.2f}" for ratio in faster), *shown)
    print("\nGeometric mean: {:.2f} times faster, {:.2f} in CPU time.".format(*np.exp(np.log(ratios).mean(axis=0))))


if __name__ == "__main__":
    main()
