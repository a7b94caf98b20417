"""Train the label model's networks: one without each source fold, and the shipped one on all folds."""

import argparse
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from scipy.sparse import issparse
from threadpoolctl import threadpool_limits

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))

from annotation import draw_coverage, draw_labels, judge_episode
from corpora import list_recipes, load_corpora
from episodes import draw_episode

from seedsort.classifier.label_model import network
from seedsort.classifier.label_model.inference import ROUND_COUNT, SIGNAL_COUNT, LabelModel
from seedsort.classifier.label_model.label_signals import LabelSignals

STATE_SIZE, MIXED_SIZE = 48, 32
LEARNING_RATE, WEIGHT_DECAY = 3e-3, 0.1
ROUND_WEIGHTS = (0.4, 0.4, 0.6, 1.0)
CLASS_BALANCE = 0.3
"""A single-label row's loss is weighted by its category's size to the power of minus this, or more."""
SIGNAL_NOISE = 0.2
"""The deviation of each episode's shift of each signal, without which the network recognises the training sets."""
NOISY_SIGNALS = slice(24, 83)  # Those of the names and the judge.
GROUP_SHARES = {"subject": 0.15, "large": 0.1, "field": 0.15, "tone": 0.3, "multi-label": 0.3}
SHIPPED = "all"
PREFIXES = [network.get_weight_prefix(is_multi_label) for is_multi_label in (False, True)]
DIFFERENCE_SCALE = 0.7


class Trainer:
    """Each label space's weights are the shared weights plus its own difference from them."""

    def __init__(self, initial_weights=None):
        generator = self.generator = torch.Generator().manual_seed(0)
        shapes = {"pair": (SIGNAL_COUNT, STATE_SIZE), "rest": (STATE_SIZE, 2)}
        shapes |= dict.fromkeys(("step", "category_step"), (STATE_SIZE, STATE_SIZE))
        shapes |= dict.fromkeys(("task", "error", "mix", "row", "category"), (STATE_SIZE, MIXED_SIZE))
        shapes |= {"direct": (STATE_SIZE,), "output": (MIXED_SIZE,), "skip": (SIGNAL_COUNT,)}
        self.weights = {
            f"{name}.weight": torch.randn(shape, generator=generator)
            / shape[0] ** 0.5
            * (0.6 if name in {"pair", "mix"} else 0.05)
            for name, shape in shapes.items()
        }
        # The first signal is a third of the previous logit, and the last is the stacked correction.
        self.weights["skip.weight"][[0, -1]] = torch.tensor([2.0, 0.5])
        self.weights |= {"pair.bias": torch.zeros(STATE_SIZE), "task.bias": torch.zeros(MIXED_SIZE)}
        self.weights["rest.bias"] = torch.tensor([0.6, -1.0])
        self.shared_names = list(self.weights)
        for prefix in PREFIXES:
            self.weights |= {prefix + name: torch.zeros_like(self.weights[name]) for name in self.shared_names}
        self.peak_rate = LEARNING_RATE if initial_weights is None else LEARNING_RATE / 4
        for name in self.shared_names if initial_weights else ():
            self.weights[name] = sum(initial_weights[prefix + name] for prefix in PREFIXES) / len(PREFIXES)
            for prefix in PREFIXES:
                self.weights[prefix + name] = (initial_weights[prefix + name] - self.weights[name]) / DIFFERENCE_SCALE
        self.average = {name: weight.clone() for name, weight in self.weights.items()}
        parameters = [weight.requires_grad_() for weight in self.weights.values()]
        self.optimizer = torch.optim.AdamW(
            parameters, LEARNING_RATE, (0.9, 0.98), weight_decay=WEIGHT_DECAY, fused=True
        )
        self.step_index = 0

    def combine_weights(self, weights, prefix):
        return {name: weights[name] + DIFFERENCE_SCALE * weights[prefix + name] for name in self.shared_names}

    def export_weights(self):
        return {
            prefix + name: weight
            for prefix in PREFIXES
            for name, weight in self.combine_weights(self.average, prefix).items()
        }

    def train_episode(self, episode, model, label_signals, coverage, progress):
        """Take one step. No gradient passes between rounds, because the signals are computed in NumPy."""
        logits, judge_signals = model.names.initial_logits, model.compute_judge_signals(None)
        prefix = network.get_weight_prefix(episode.task.label_space.is_multi_label)
        deviation = (
            SIGNAL_NOISE
            * (0.2 + label_signals.labels.scarcity)
            * (0.2 if episode.task.label_space.is_multi_label else 1)
        )
        noise = torch.zeros(2, SIGNAL_COUNT)
        noise[:, NOISY_SIGNALS].normal_(0, deviation, generator=self.generator)
        for round_index in range(ROUND_COUNT):
            if round_index == 1:
                judge_signals = model.compute_judge_signals(judge_episode(episode, logits, coverage))
            output = self.run_round(
                model.prepare_round(round_index, logits, label_signals, judge_signals), noise, prefix
            )
            loss = compute_loss(output, episode, label_signals.labels)
            (ROUND_WEIGHTS[round_index] * loss).backward()
            logits = output.detach().numpy()
        self.step_index += 1
        rate = self.peak_rate * min(self.step_index / 60, max(1 - progress, 0.03))
        self.optimizer.param_groups[0]["lr"] = rate
        torch.nn.utils.clip_grad_norm_(self.weights.values(), 2.0, error_if_nonfinite=True)
        self.optimizer.step()
        self.optimizer.zero_grad()
        for name, weight in self.weights.items():
            self.average[name].lerp_(weight.detach(), max(0.003, 5 / (self.step_index + 4)))
        return loss.item()

    def run_round(self, current, noise, prefix):
        arrays = {name: array.toarray() if issparse(array) else array for name, array in vars(current.inputs).items()}
        tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
        is_present = torch.from_numpy(arrays["signals"].any(axis=0))
        tensors["signals"] = torch.addcmul(noise[0] * is_present, tensors["signals"], (noise[1] / 2).exp())
        inputs = network.NetworkInput(**tensors)
        candidate_logits, rest = network.run_network(self.combine_weights(self.weights, prefix), inputs)
        logits = torch.from_numpy(current.previous_logits) * rest[:, :1] + rest[:, 1:]
        return logits.scatter(1, inputs.candidates, candidate_logits)


def compute_loss(logits, episode, labels):
    """Return the cross-entropy on the unlabelled rows. An episode of a few rows counts for less."""
    targets, weights = torch.from_numpy(episode.targets), torch.from_numpy(1.0 * ~labels.is_known).float()
    scale = min(1, float(weights.sum()) / 40) ** 0.5
    if episode.task.label_space.is_multi_label:
        losses = torch.nn.functional.binary_cross_entropy_with_logits(logits, targets, reduction="none").sum(1)
        scale *= 0.7 / max(1, float(targets.sum(1).mean()))
    else:
        losses = -(targets * logits.log_softmax(1)).sum(1)
        weights *= (targets @ (targets.sum(0) + 5)) ** -(CLASS_BALANCE * (1 + 1.5 * labels.scarcity))
    return scale * (weights * losses).sum() / weights.sum()


def compute_sampling_weights(corpora):
    """Give each group its share. A derived variant counts half as much as a set as published."""
    weights = np.array([1.0 if corpus.recipe.variant in {"plain", "large"} else 0.5 for corpus in corpora])
    groups = np.array([corpus.recipe.group for corpus in corpora])
    for group, share in GROUP_SHARES.items():
        weights[groups == group] *= share / max(weights[groups == group].sum(), 1)
    return weights / weights.sum()


def train_networks(corpora, trainers, episode_count, seed):
    """Run `trainers`, which are keyed by their held-out fold, on one stream of episodes."""
    random, weights = np.random.default_rng(seed), compute_sampling_weights(corpora)
    losses = defaultdict(list)
    for episode_index in range(1, episode_count + 1):
        corpus = corpora[random.choice(len(corpora), p=weights)]
        folds = [fold for fold in trainers if fold != str(corpus.fold)]
        if folds and (episode := draw_episode(corpus, random)) is not None:
            model = LabelModel(episode.task)
            labels = draw_labels(episode, model, random, has_labels=episode.needs_labels or random.random() < 0.6)
            inputs = LabelSignals(episode.task, model.corpus.unit_points, labels), draw_coverage(episode, random)
            for fold in folds:
                losses[fold].append(
                    trainers[fold].train_episode(episode, model, *inputs, episode_index / episode_count)
                )
        if episode_index % 250 == 0:
            print(episode_index, {fold: f"{np.mean(values[-500:]):.3f}" for fold, values in losses.items()}, flush=True)
    return {fold: trainer.export_weights() for fold, trainer in trainers.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the directory of NAME.csv.gz files")
    parser.add_argument("cache", type=Path, help="the directory for encoded sets and the fold networks")
    parser.add_argument("--folds", default=f"0,1,2,3,{SHIPPED}", help="the folds to hold out, one network each")
    parser.add_argument("--episodes", type=int, default=6_500)
    parser.add_argument("--resume", action="store_true", help="continue from the saved networks, at a lower rate")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the episode stream")
    arguments = parser.parse_args()
    corpora = load_corpora(arguments.data, arguments.cache, list_recipes(arguments.data))
    torch.set_num_threads(1)
    paths = {fold: arguments.cache / f"fold-{fold}.safetensors" for fold in arguments.folds.split(",")}
    if SHIPPED in paths:
        paths[SHIPPED] = Path(network.__file__).with_name(network.WEIGHTS_FILE)
    trainers = {fold: Trainer(load_file(path) if arguments.resume else None) for fold, path in paths.items()}
    with threadpool_limits(1):
        networks = train_networks(corpora, trainers, arguments.episodes, arguments.seed)
    for fold, weights in networks.items():
        save_file(weights, paths[fold])


if __name__ == "__main__":
    main()
