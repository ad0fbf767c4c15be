#!/usr/bin/env python3
"""Times pr_gpu on the CPU beside each installed peer, from a text file to ranks, and prints Markdown.

igraph and NetworKit are used if this Python can import them, and GAP if its binary is given. It needs GNU time.
"""

import argparse
import importlib.util
import lzma
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from tools import Bench, Failed, Graph, Run

# The name, the generator's kind and its labels.
GENERATED = [
    *((kind, kind, "numbers") for kind in ["crawl", "rmat", "uniform", "grid", "star", "dead-ends"]),
    ("crawl-urls", "crawl", "urls"),
    ("crawl-sparse", "crawl", "sparse"),
]
MOST_LEAVES = 1e7
OURS = "pr_gpu"
OUR_POWER = "pr_gpu power"
RATIOS = ["load", "solve", "file to file", "auto over power"]

Tool = Callable[[Graph], Run]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="real edge lists with tabs, plain or .xz")
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[1] / "build", help="the programs' folder")
    parser.add_argument("--edges", type=float, nargs="+", default=[3e7], help="the sizes of the generated graphs")
    parser.add_argument("--kinds", nargs="*", choices=[name for name, _, _ in GENERATED], help="generate only these")
    parser.add_argument("--site", type=Path, help="the edge list that crawls copy (default: a synthetic one)")
    parser.add_argument("--beta", type=float, default=0.85)
    parser.add_argument("--gap", type=Path, help="GAP's pr, built with its scores in double")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--seconds", type=float, default=4, help="repeat a tool, up to 9 times, for about this long")
    parser.add_argument("--time-limit", type=float, default=600, help="for one run, in seconds")
    return parser.parse_args()


def unpacked(path: Path, to: Path) -> Path:
    if path.suffix != ".xz":
        return path
    with lzma.open(path) as packed, to.open("wb") as plain:
        shutil.copyfileobj(packed, plain)
    return to


def edge_lists(options: argparse.Namespace, folder: Path) -> Iterator[tuple[str, Path]]:
    """Each takes the place of the one before."""
    path = folder / "graph.txt"
    for file in options.files:
        yield file.name.partition(".")[0], unpacked(file, path)
    site = ["--site", unpacked(options.site, folder / "site.txt")] if options.site else []
    for name, kind, labels in GENERATED:
        for edges in options.edges if options.kinds is None or name in options.kinds else []:
            recipe = f"{kind}:{min(edges, MOST_LEAVES) if kind == 'star' else edges}"
            generate: list[Any] = [options.build / "pr_gpu_bench", *site, "--labels", labels, "--write", path, recipe]
            subprocess.run(generate, check=True)
            yield name, path


def find_tools(options: argparse.Namespace, bench: Bench) -> dict[str, Tool]:
    tools: dict[str, Tool] = {
        OURS: partial(bench.pr_gpu, method="auto"),
        OUR_POWER: partial(bench.pr_gpu, method="power"),
    }
    if options.no_peers:
        return tools
    if options.gap:
        tools["GAP"] = partial(bench.gap, binary=options.gap.resolve())
    for peer in ["igraph", "NetworKit"]:
        if importlib.util.find_spec(peer.lower()):
            tools[peer] = partial(bench.python_peer, peer=peer.lower())
    return tools


def median_run(runs: list[Run]) -> Run:
    return Run(
        statistics.median(run.load for run in runs),
        statistics.median(run.solve for run in runs),
        None if runs[0].write is None else statistics.median(run.write or 0 for run in runs),
        statistics.median(run.total for run in runs),
        runs[0].passes,
        max(run.peak_bytes for run in runs),
        runs[0].note,
    )


def row(*cells: object) -> str:
    return "| " + " | ".join(f"{cell:#.3g}" if isinstance(cell, float) else str(cell or "") for cell in cells) + " |"


def head(*names: str) -> str:
    return row(*names) + "\n" + row(*["---"] * len(names))


def measure(graph: Graph, tools: dict[str, Tool], seconds: float) -> dict[str, Run]:
    """The tools take turns, so that a change in the machine's mood reaches them all."""
    runs: dict[str, list[Run]] = {name: [] for name in tools}
    for _ in range(9):
        for name in [name for name, done in runs.items() if sum(run.total for run in done) <= seconds]:
            try:
                runs[name].append(tools[name](graph))
            except Failed as failure:
                if name in (OURS, OUR_POWER):
                    raise SystemExit(f"{name} failed on {graph.name}: {failure}") from None
                print(row(graph.name, name, *[""] * 7, f"no result: {failure}"), flush=True)
                del runs[name]
    medians = {name: median_run(done) for name, done in runs.items()}
    for name, run in medians.items():
        times = [run.load, run.solve, run.write, run.total]
        print(row(graph.name, name, *times, run.passes, run.peak_bytes >> 20, len(runs[name]), run.note), flush=True)
    return medians


def ratios(runs: dict[str, Run]) -> list[float | None]:
    """How many times faster pr_gpu is than the best peer at each of RATIOS."""
    ours = runs[OURS]
    peers = [run for name, run in runs.items() if name not in (OURS, OUR_POWER)]
    return [
        min((peer.load / ours.load for peer in peers), default=None),
        min((peer.solve / ours.solve for peer in peers), default=None),
        min((peer.total / ours.total for peer in peers), default=None),
        runs[OUR_POWER].solve / ours.solve,
    ]


def print_ratios(results: list[tuple[Graph, dict[str, Run]]]) -> None:
    print("\n" + head("graph", "edges", *RATIOS, "memory over budget"))
    for graph, runs in results:
        budget = 13 * graph.listed_edges + 128 * graph.nodes + graph.label_bytes
        print(row(graph.name, f"{graph.edges:,}", *ratios(runs), runs[OURS].peak_bytes / budget))
    columns = [[ratio for ratio in column if ratio] for column in zip(*(ratios(runs) for _, runs in results))]
    print(row("geometric mean", "", *(statistics.geometric_mean(column) if column else "" for column in columns), ""))


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory(prefix="pr_gpu_suite_") as folder:
        bench = Bench(options.build / "pr_gpu", Path(folder), options.beta, options.time_limit)
        tools = find_tools(options, bench)
        print("Times are medians in seconds, and memory is the peak in MiB.\n")
        print(head("graph", "tool", "load", "solve", "write", "total", "passes", "memory", "runs", "notes"))
        graphs = (bench.describe(name, path) for name, path in edge_lists(options, bench.folder))
        print_ratios([(graph, measure(graph, tools, options.seconds)) for graph in graphs])


if __name__ == "__main__":
    main()
