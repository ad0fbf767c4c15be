#!/usr/bin/env python3
"""Times weights and personalised queries on the CPU beside igraph, and a warm start beside a cold one.

It needs igraph, and prints Markdown. Each result is checked against igraph's.
"""

import argparse
import importlib
import json
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from suite import head, row, unpacked

QUERIES = 64
TOP = 10
LIMIT = 1e-8  # igraph stops at 1e-10, and does not compensate its sums

Edges = list[tuple[int, int]]


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def write_rows(path: Path, rows: Iterable[Sequence[object]]) -> Path:
    path.write_text("".join("\t".join(map(str, cells)) + "\n" for cells in rows))
    return path


class Trial:
    """One graph, with its nodes numbered from 0."""

    def __init__(self, program: Path, path: Path, folder: Path) -> None:
        self.program = program
        self.folder = folder
        self.random = random.Random(1)
        pairs = [line.split()[:2] for line in path.read_text().splitlines() if not line.startswith("#")]
        numbers = {label: node for node, label in enumerate(sorted({end for pair in pairs for end in pair}, key=int))}
        self.edges: Edges = sorted({(numbers[source], numbers[target]) for source, target in pairs})
        self.graph = importlib.import_module("igraph").Graph(self.edges, directed=True)
        self.plain = write_rows(folder / "plain.txt", self.edges)

    def run(self, *arguments: object) -> tuple[list[list[str]], Any]:
        """Returns the rows of the result, and the stats."""
        ranks = self.folder / "ranks.tsv"
        command = [self.program, "--device", "cpu", "--quiet", "--stats", "-", "-o", ranks, *arguments]
        stats = json.loads(subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True).stdout)
        return [line.split("\t") for line in ranks.read_text().splitlines()], stats

    def weights(self) -> list[float]:
        weights = [self.random.randint(1, 100) for _ in self.edges]
        path = write_rows(self.folder / "weighted.txt", ((*edge, weight) for edge, weight in zip(self.edges, weights)))
        self.graph.es["weight"] = weights
        ours, theirs = [], []
        for _ in range(3):
            rows, stats = self.run("--weight", 3, path)
            expected, seconds = timed(lambda: self.graph.pagerank(weights="weight"))
            if sum(abs(float(rank) - expected[int(node)]) for node, rank in rows) > LIMIT:
                raise SystemExit("the weighted ranks differ from igraph's")
            ours.append(stats["seconds"]["solve"])
            theirs.append(seconds)
        return [statistics.median(ours), statistics.median(theirs) / statistics.median(ours)]

    def queries(self) -> list[float]:
        """Our time includes each query's top ten; igraph's does not."""
        seeds = [source for source, _ in self.random.sample(self.edges, QUERIES)]
        rows, stats = self.run("--top", TOP, "--queries", write_rows(self.folder / "q", enumerate(seeds)), self.plain)
        theirs = 0.0
        for query, seed in enumerate(seeds):
            expected, seconds = timed(lambda: self.graph.personalized_pagerank(reset_vertices=seed))
            theirs += seconds
            if max(abs(float(rank) - expected[int(node)]) for name, node, rank in rows if name == str(query)) > LIMIT:
                raise SystemExit("a query's ranks differ from igraph's")
        ours = stats["seconds"]["solve"] + stats["seconds"]["write"]
        return [ours, theirs / ours]

    def warm_start(self) -> list[str]:
        """The passes from uniform ranks and from the old ones, after 1% of the edges got a random target."""
        old = write_rows(self.folder / "old.tsv", self.run(self.plain)[0])
        edges = list(self.edges)
        for index in self.random.sample(range(len(edges)), len(edges) // 100):
            edges[index] = (edges[index][0], self.random.randrange(self.graph.vcount()))
        changed = write_rows(self.folder / "changed.txt", edges)
        starts: list[list[object]] = [[], ["--start", old]]
        return [
            " → ".join(str(self.run("--method", method, *start, changed)[1]["iterations"]) for start in starts)
            for method in ["auto", "power"]
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="edge lists of numbers, plain or .xz")
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[1] / "build", help="the programs' folder")
    options = parser.parse_args()
    times = ["weighted solve, s", "igraph over it", f"{QUERIES} queries, s", "igraph over them"]
    print(head("graph", *times, "passes, cold → warm: auto", "power"))
    for file in options.files:
        with tempfile.TemporaryDirectory(prefix="pr_gpu_model_") as folder:
            trial = Trial(options.build / "pr_gpu", unpacked(file, Path(folder) / "graph.txt"), Path(folder))
            print(row(file.name.partition(".")[0], *trial.weights(), *trial.queries(), *trial.warm_start()), flush=True)


if __name__ == "__main__":
    main()
