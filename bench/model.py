#!/usr/bin/env python3
"""Times weights and personalised queries on the CPU beside igraph, and a warm start beside a cold one.

It needs igraph, and prints Markdown. Each result is checked against igraph's.
"""

import argparse
import importlib
import json
import multiprocessing
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from suite import head, row, unpacked

QUERIES = 64
TOP = 10
QUERY_SECONDS = 5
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

    def igraph_queries(self, seeds: list[int], ours: list[dict[int, float]]) -> Iterator[float]:
        """The seconds of those that it finishes: for some seeds it runs for many minutes."""
        receiver, sender = multiprocessing.Pipe(duplex=False)

        def solve_from(first: int) -> None:
            for seed, ranks in zip(seeds[first:], ours[first:]):
                expected, seconds = timed(lambda: self.graph.personalized_pagerank(reset_vertices=seed))
                sender.send((max(abs(rank - expected[node]) for node, rank in ranks.items()), seconds))

        query = 0
        while query < len(seeds):
            child = multiprocessing.get_context("fork").Process(target=solve_from, args=(query,), daemon=True)
            child.start()
            while query < len(seeds) and receiver.poll(QUERY_SECONDS):
                difference, seconds = receiver.recv()
                if difference > LIMIT:
                    raise SystemExit("a query's ranks differ from igraph's")
                query += 1
                yield seconds
            child.kill()
            child.join()
            query += 1

    def queries(self) -> list[float | int]:
        """Our time includes each query's top ten. A query that igraph does not finish counts as its mean one."""
        seeds = [source for source, _ in self.random.sample(self.edges, QUERIES)]
        rows, stats = self.run("--top", TOP, "--queries", write_rows(self.folder / "q", enumerate(seeds)), self.plain)
        ranks = [
            {int(node): float(rank) for name, node, rank in rows if int(name) == query} for query in range(QUERIES)
        ]
        theirs = list(self.igraph_queries(seeds, ranks))
        ours = stats["seconds"]["solve"] + stats["seconds"]["write"]
        return [ours, QUERIES * statistics.mean(theirs) / ours, QUERIES - len(theirs)]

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


def measure(program: Path, file: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="pr_gpu_model_") as folder:
        trial = Trial(program, unpacked(file, Path(folder) / "graph.txt"), Path(folder))
        print(row(file.name.partition(".")[0], *trial.queries(), *trial.weights(), *trial.warm_start()), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="edge lists of numbers, plain or .xz")
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[1] / "build", help="the programs' folder")
    options = parser.parse_args()
    times = [f"{QUERIES} queries, s", "igraph over them", "unfinished", "weighted solve, s", "igraph over it"]
    print(head("graph", *times, "passes, cold → warm: auto", "power"), flush=True)
    for file in options.files:
        # A process of its own for each, since one that has started OpenMP's threads cannot fork.
        child = multiprocessing.get_context("fork").Process(target=measure, args=(options.build / "pr_gpu", file))
        child.start()
        child.join()
        if child.exitcode != 0:
            raise SystemExit(child.exitcode)


if __name__ == "__main__":
    main()
