#!/usr/bin/env python3
"""Times pr_gpu's reading of one generated graph in each format and packing, and prints Markdown."""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

PLAIN = "edge list"

# A shell command that makes each file from edges.txt, its name, and the plain file that it holds.
FILES = {
    PLAIN: ("true", "edges.txt", "edges.txt"),
    "CSV with weights": ("""awk 'BEGIN { print "from,to,w" } { print $1 "," $2 ",0.5" }' edges.txt >$F""", "w.csv", ""),
    "CSV, quoted, ends in columns 2 and 3": (
        r"""awk 'BEGIN { print "kind,from,to" } { print "\"link\",\"" $1 "\",\"" $2 "\"" }' edges.txt >$F""",
        "quoted.csv",
        "",
    ),
    "adjacency list": ("$P convert -q --format adjacency edges.txt | tail -n +2 >$F", "graph.adj", ""),
    "Hadoop records": ("$P convert -q --format hadoop edges.txt $F", "graph.hadoop", ""),
    "Matrix Market": ("$P convert -q edges.txt $F && sed -i '/^% pr_gpu/d' $F", "graph.mtx", ""),
    "zstd": ("zstd -q edges.txt", "edges.txt.zst", "edges.txt"),
    "gzip": ("gzip -1 -k edges.txt", "edges.txt.gz", "edges.txt"),
    "gzip, 8 parts": ("mkdir $F && split -d -n l/8 edges.txt $F/part- && gzip -1 $F/*", "parts", "edges.txt"),
}


def read_seconds(program: Path, path: Path) -> tuple[float, tuple[int, int, int]]:
    """And the graph's size."""
    options = ["--device", "cpu", "--iterations", "1", "--top", "1", "-q", "-o", "/dev/null", "--stats", "-"]
    stats = json.loads(subprocess.run([program, *options, path], stdout=subprocess.PIPE, check=True).stdout)
    return stats["seconds"]["read"], (stats["nodes"], stats["edges"], stats["dead_ends"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", nargs="?", default="crawl:2e7", help="an edge list, or KIND:EDGES")
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[1] / "build", help="the programs' folder")
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()
    program = options.build.resolve() / "pr_gpu"
    with tempfile.TemporaryDirectory(prefix="pr_gpu_formats_") as name:
        folder = Path(name)
        subprocess.run([options.build / "pr_gpu_bench", "--write", folder / "edges.txt", options.graph], check=True)
        for command, file, _ in FILES.values():
            subprocess.run(["sh", "-c", f'P="$0" F="$1"; {command}', program, file], cwd=folder, check=True)

        times: dict[str, list[float]] = {form: [] for form in FILES}
        expected = read_seconds(program, folder / "edges.txt")[1]
        for _ in range(options.runs):
            for form, (_, file, _) in FILES.items():
                seconds, size = read_seconds(program, folder / file)
                if size != expected:
                    raise SystemExit(f"{form} gave {size} nodes, edges and dead ends, not {expected}")
                times[form].append(seconds)
        sizes = {form: (folder / (plain or file)).stat().st_size / 1e6 for form, (_, file, plain) in FILES.items()}

    rates = {form: sizes[form] / statistics.median(times[form]) for form in FILES}
    print("| form | MB of text | MB/s | over the edge list |\n| --- | ---: | ---: | ---: |")
    for form, rate in rates.items():
        print(f"| {form} | {sizes[form]:.0f} | {rate:.0f} | {rate / rates[PLAIN]:.2f} |")


if __name__ == "__main__":
    main()
