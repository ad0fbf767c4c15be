"""Ranks one edge list with igraph or NetworKit, for suite.py, and prints the seconds of each phase as JSON.

Each gets its fastest reader for the file, is spared what the file does not need, and writes its ranks unsorted.
Importing it is not timed.
"""

import argparse
import importlib
import json
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any


class Igraph:
    """PRPACK, whose tolerance is fixed at 1e-10."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.library = importlib.import_module("igraph")
        self.options = options
        self.graph: Any = None
        self.passes: int | None = None

    def load(self) -> None:
        if self.options.labelled:
            self.graph = self.library.Graph.Read_Ncol(self.options.graph, weights=False)
        else:
            self.graph = self.library.Graph.Read_Edgelist(self.options.graph)
        if self.options.repeats:
            self.graph.simplify(loops=False)

    def solve(self) -> Sequence[float]:
        return self.graph.pagerank(damping=self.options.beta)  # type: ignore[no-any-return]

    def labels(self) -> Iterable[tuple[object, int]]:
        names = self.graph.vs["name"] if self.options.labelled else range(self.graph.vcount())
        return ((name, node) for node, name in enumerate(names))


class Networkit:
    """Power steps, with dead ends spread and the change measured in L1. Its reader merges repeats."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.library = importlib.import_module("networkit")
        self.options = options
        self.reader = self.library.graphio.EdgeListReader("\t", 0, "#", not options.labelled, True)
        self.graph: Any = None
        self.passes: int | None = None

    def load(self) -> None:
        self.graph = self.reader.read(self.options.graph)

    def solve(self) -> Sequence[float]:
        centrality = self.library.centrality
        sinks = centrality.SinkHandling.DistributeSinks
        ranker = centrality.PageRank(self.graph, self.options.beta, self.options.tol, False, sinks)
        ranker.norm = centrality.Norm.L1_NORM
        ranker.maxIterations = self.options.max_iter
        ranker.run()
        self.passes = ranker.numberOfIterations()
        return ranker.scores()  # type: ignore[no-any-return]

    def labels(self) -> Iterable[tuple[object, int]]:
        if self.options.labelled:
            return self.reader.getNodeMap().items()  # type: ignore[no-any-return]
        return ((node, node) for node in range(self.graph.numberOfNodes()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=["igraph", "networkit"])
    parser.add_argument("graph")
    parser.add_argument("output", type=Path)
    parser.add_argument("--beta", type=float, required=True)
    parser.add_argument("--tol", type=float, required=True)
    parser.add_argument("--max-iter", type=int, required=True)
    parser.add_argument("--labelled", action="store_true", help="the labels are not the numbers from 0 to n - 1")
    parser.add_argument("--repeats", action="store_true", help="some edges are listed twice")
    options = parser.parse_args()
    peer: Igraph | Networkit = Igraph(options) if options.peer == "igraph" else Networkit(options)

    start = time.perf_counter()
    peer.load()
    loaded = time.perf_counter()
    ranks = peer.solve()
    solved = time.perf_counter()
    options.output.write_text("".join([f"{label}\t{ranks[node]!r}\n" for label, node in peer.labels()]))
    written = time.perf_counter()
    seconds = {"load": loaded - start, "solve": solved - loaded, "write": written - solved}
    print(json.dumps({"passes": peer.passes, **seconds}))


if __name__ == "__main__":
    main()
