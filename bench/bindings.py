#!/usr/bin/env python3
"""Times the Python package on the CPU beside igraph, SciPy and NetworkX, from each one's own input to the ranks.

A GRAPH is an edge list of numbers. Conversion is timed, and a time counts only if the ranks agree.
"""

import argparse
import importlib
import statistics
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import pr_gpu
import scipy.sparse
from numpy.typing import NDArray

igraph = importlib.import_module("igraph")
BETA = 0.85
# NetworkX needs about 500 bytes and 2 microseconds to hold an edge.
MOST_NETWORKX_EDGES = 4_000_000


def best_of(runs: int, work: Callable[[], Any]) -> tuple[float, NDArray[np.float64]]:
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        ranks = work()
        seconds.append(time.perf_counter() - start)
    return min(seconds), np.asarray(list(ranks.values()) if isinstance(ranks, dict) else ranks)


def ratio(runs: int, peer: Callable[[], Any], *ours: Callable[[], Any]) -> list[float]:
    peer_seconds, expected = best_of(runs, peer)
    ratios = []
    for work in ours:
        seconds, ranks = best_of(runs, work)
        if not np.abs(ranks - expected).sum() < 1e-8:
            raise SystemExit("the ranks differ from the peer's")
        ratios.append(peer_seconds / seconds)
    return ratios


def igraph_ranks(nodes: int, pairs: NDArray[np.int64]) -> Any:
    """igraph takes zipped lists several times faster than the array itself."""
    return igraph.Graph(nodes, zip(*pairs.T.tolist()), directed=True).pagerank(damping=BETA)


def scipy_power_steps(matrix: Any) -> NDArray[np.float64]:
    """To the same tolerance. The transpose is a view, and the shares are scaled, not the matrix."""
    nodes = matrix.shape[0]
    degrees = np.asarray(matrix.sum(axis=1)).ravel()
    factors = BETA / np.maximum(degrees, 1)
    dead_ends = np.flatnonzero(degrees == 0)
    links_in = matrix.T
    ranks = np.full(nodes, 1 / nodes)
    while True:
        after: NDArray[np.float64] = links_in @ (ranks * factors)
        after += (1 - BETA + BETA * ranks[dead_ends].sum()) / nodes
        ranks -= after
        if np.abs(ranks, out=ranks).sum() <= 1e-12:
            return after
        ranks = after


def against_networkx(runs: int, graph: Any) -> list[float]:
    """With NetworkX's own default tolerance."""

    def first_call() -> Any:
        graph.__networkx_cache__.clear()
        return nx.pagerank(graph, backend="pr_gpu")

    return ratio(runs, lambda: nx.pagerank(graph), first_call, lambda: nx.pagerank(graph, backend="pr_gpu"))


def measure(path: Path, runs: int) -> tuple[int, list[float]]:
    listed = pd.read_csv(path, sep=r"\s+", comment="#", header=None).to_numpy()
    numbers, ends = np.unique(listed, return_inverse=True)
    nodes = len(numbers)
    matrix = scipy.sparse.csr_array((np.ones(len(listed)), tuple(ends.reshape(-1, 2).T)), shape=(nodes, nodes))
    matrix.data[:] = 1
    pairs = np.stack(matrix.nonzero(), axis=1).astype(np.int64)
    ratios = ratio(
        runs,
        lambda: igraph_ranks(nodes, pairs),
        lambda: pr_gpu.pagerank(pairs, nodes=nodes, device="cpu"),
    )
    ratios += ratio(runs, lambda: scipy_power_steps(matrix), lambda: pr_gpu.pagerank(matrix, device="cpu"))
    if len(pairs) <= MOST_NETWORKX_EDGES:
        ratios += against_networkx(runs, nx.DiGraph(pairs.tolist()))
    return len(pairs), ratios


def small_calls() -> None:
    random = np.random.default_rng(1)
    similarity = random.random((20, 20)) * (1 - np.eye(20))
    graphs = {
        "a dict of lists, 4 links a node": {node: random.choice(20, 4, replace=False).tolist() for node in range(20)},
        "edge arrays, likewise": (np.arange(80) // 4, random.integers(0, 20, 80)),
        "a SciPy matrix of all 380 weights": scipy.sparse.csr_array(similarity),
        "a NetworkX graph, likewise": nx.from_numpy_array(similarity, create_using=nx.DiGraph),
    }
    print("\n| 20 nodes | µs a call |\n| --- | ---: |")
    for name, graph in graphs.items():
        timer = timeit.Timer("pagerank(graph)", globals={"pagerank": pr_gpu.pagerank, "graph": graph})
        print(f"| {name} | {min(timer.repeat(7, 500)) / 500 * 1e6:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", metavar="GRAPH", nargs="*", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    nx.config.warnings_to_ignore.add("cache")
    print("| graph | edges | arrays over igraph | matrix over SciPy | over NetworkX | cached |")
    print("| --- |" + " ---: |" * 5)
    rows = []
    for path in options.graphs:
        edges, ratios = measure(path, options.runs)
        rows.append(ratios)
        cells = [f"{ratio:.2f}" for ratio in ratios] + [""] * (4 - len(ratios))
        print(f"| {path.name.split('.')[0]} | {edges:,} | {' | '.join(cells)} |", flush=True)
    columns = [[row[column] for row in rows if column < len(row)] for column in range(4)]
    means = "".join(f" {statistics.geometric_mean(column):.2f} |" for column in columns if column)
    print("| geometric mean | |" + means)
    small_calls()


if __name__ == "__main__":
    main()
