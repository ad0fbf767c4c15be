#!/usr/bin/env python3
"""Times `pr_gpu explain` on the CPU beside the same analysis with igraph, checks that they agree, and prints Markdown.

The job is to go from an edge list to the count and the rank of its dead ends, its nodes without in-links and its
traps. pr_gpu's time is that of its whole process; igraph's leaves out starting Python and importing. It needs GNU time.
"""

import argparse
import json
import math
import tempfile
import time
from pathlib import Path

from peers import Igraph
from suite import edge_lists
from tools import Bench, Failed, Graph

# For each kind of finding, its count and its rank.
Findings = dict[str, tuple[int, float]]
KINDS = ["dead_ends", "without_in_links", "traps"]


def with_pr_gpu(bench: Bench, graph: Graph) -> tuple[Findings, float]:
    options = ["--device", "cpu", "--beta", bench.beta, "--format", "json"]
    output, seconds, _ = bench.execute(bench.program, "explain", *options, graph.path)
    found = json.loads(output)
    return {kind: (found[kind]["count"], found[kind]["rank"]) for kind in KINDS}, seconds - bench.overhead


def with_igraph(bench: Bench, graph: Graph) -> tuple[Findings, float]:
    """All that touches the edges runs in igraph's C."""
    repeats = graph.listed_edges > graph.edges
    peer = Igraph(argparse.Namespace(graph=str(graph.path), labelled=graph.labelled, repeats=repeats, beta=bench.beta))
    start = time.perf_counter()
    peer.load()
    ranks = peer.solve()
    out_degrees = peer.graph.outdegree()
    dead_ends = [rank for rank, degree in zip(ranks, out_degrees) if degree == 0]
    unlinked = [rank for rank, degree in zip(ranks, peer.graph.indegree()) if degree == 0]
    components = peer.graph.connected_components("strong").membership
    peer.graph.contract_vertices(components)
    exits = peer.graph.outdegree(loops=False)
    closed = [node for node, own in enumerate(components) if exits[own] == 0 and out_degrees[node] > 0]
    trapped = closed if len(exits) > 1 else []
    traps = len({components[node] for node in trapped}), math.fsum(ranks[node] for node in trapped)
    found = [(len(dead_ends), math.fsum(dead_ends)), (len(unlinked), math.fsum(unlinked)), traps]
    return dict(zip(KINDS, found)), time.perf_counter() - start


def row(bench: Bench, graph: Graph, runs: int) -> str:
    ours, theirs = math.inf, math.inf
    for _ in range(runs):
        found, seconds = with_pr_gpu(bench, graph)
        expected, peer_seconds = with_igraph(bench, graph)
        for kind in KINDS:
            # PRPACK stops at 1e-10.
            if found[kind][0] != expected[kind][0] or abs(found[kind][1] - expected[kind][1]) > 1e-8:
                raise Failed(f"{graph.name}: pr_gpu has {found[kind]} for {kind}, and igraph {expected[kind]}")
        ours, theirs = min(ours, seconds), min(theirs, peer_seconds)
    cells = [graph.name, f"{graph.edges:,}", f"{found['traps'][0]:,}", f"{ours:.3g}", f"{theirs:.3g}"]
    return f"| {' | '.join(cells)} | {theirs / ours:.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="real edge lists, plain or .xz")
    parser.add_argument("--kinds", nargs="*", help="generate only these of suite.py's graphs")
    parser.add_argument("--edges", type=float, nargs="+", default=[1e7], help="their sizes")
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[1] / "build")
    parser.set_defaults(site=None)
    parser.add_argument("--runs", type=int, default=3, help="the best of these counts")
    options = parser.parse_args()
    print("| graph | edges | traps | pr_gpu, s | igraph, s | ratio |\n| --- |" + " ---: |" * 5)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.build.resolve() / "pr_gpu", Path(folder), beta=0.85, time_limit=600)
        for name, path in edge_lists(options, bench.folder):
            print(row(bench, bench.describe(name, path), options.runs), flush=True)


if __name__ == "__main__":
    main()
