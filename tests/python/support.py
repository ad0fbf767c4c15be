"""Known values, and an oracle that shares nothing with the package."""

import os
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
# The CMake build that the tests of the C++ package install.
BUILD = Path(os.environ.get("PR_GPU_BUILD", ROOT / "build-test")).resolve()

# Mining of Massive Datasets, chapter 5, at beta 0.8.
BASE = {"A": ["B", "C", "D"], "B": ["A", "D"], "C": ["A"], "D": ["B", "C"]}
BASE_EDGES = [(source, target) for source, targets in BASE.items() for target in targets]
BASE_RANKS = {"A": 9 / 28, "B": 19 / 84, "C": 19 / 84, "D": 19 / 84}


def close_to(expected, within=1e-11):
    return pytest.approx(expected, abs=within)


def exact_ranks(sources, targets, weights=None, nodes=(), beta=0.85):
    """By a dense linear solve. Without weights, repeats count once."""
    labels = list(dict.fromkeys([*nodes, *sources, *targets]))
    place = {label: i for i, label in enumerate(labels)}
    links = np.zeros((len(labels), len(labels)))
    for i, (source, target) in enumerate(zip(sources, targets, strict=True)):
        cell = place[target], place[source]
        links[cell] = 1 if weights is None else links[cell] + weights[i]
    links[:, links.sum(axis=0) == 0] = 1
    ranks = np.linalg.solve(np.eye(len(labels)) - beta * links / links.sum(axis=0), np.ones(len(labels)))
    return dict(zip(labels, ranks / ranks.sum(), strict=True))


def random_edges(seed, nodes=60, edges=300):
    """With repeats, loops, dead ends and weights of 0."""
    random = np.random.default_rng(seed)
    weights = random.choice([0, 0.5, 1, 7], edges)
    return random.integers(0, nodes - 10, edges), random.integers(0, nodes, edges), weights
