"""Runs pr_gpu and each peer on one graph, for suite.py, and checks what they give."""

import json
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

TOLERANCE = 1e-12


class Failed(Exception):
    """A tool gave no result, or a wrong one."""


@dataclass(frozen=True)
class Graph:
    name: str
    path: Path
    reference: Path  # its ranks
    error_bound: float  # of those
    nodes: int
    edges: int
    listed_edges: int
    label_bytes: int
    labelled: bool  # otherwise the labels are the numbers from 0 to nodes - 1


@dataclass(frozen=True)
class Run:
    load: float  # seconds to read and build
    solve: float
    write: float | None
    total: float
    passes: int | None
    peak_bytes: int
    note: str = ""


@dataclass(frozen=True)
class Bench:
    program: Path
    folder: Path
    beta: float
    time_limit: float

    @property
    def most_passes(self) -> int:
        """Twice what the slowest graph needs. A peer whose own rounding keeps it from the tolerance ends here."""
        return round(60 / (1 - self.beta))

    @cached_property
    def overhead(self) -> float:
        """The seconds that the wrappers in execute() take."""
        return min(self.execute("true")[1] for _ in range(9))

    def execute(self, *command: object) -> tuple[str, float, int]:
        """Returns the output, the seconds and the peak memory."""
        memory = self.folder / "memory"
        measured = ["time", "-f", "%M", "-o", memory, "timeout", self.time_limit, *command]
        start = time.perf_counter()
        done = subprocess.run([str(word) for word in measured], capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if done.returncode == 124:
            raise Failed(f"not done in {self.time_limit:.0f} s")
        if done.returncode != 0:
            raise Failed((done.stderr.strip() or f"status {done.returncode}").splitlines()[-1])
        return done.stdout, seconds, 1024 * int(memory.read_text())

    def check(self, graph: Graph, limit: float) -> None:
        self.execute(self.program, "compare", "--tol", limit, self.folder / "ranks.tsv", graph.reference)

    def describe(self, name: str, path: Path) -> Graph:
        """Solves it with the serial reference."""
        reference = self.folder / "reference.tsv"
        command = [self.program, "--device", "reference", "--beta", self.beta, "-o", reference, "--stats", "-", path]
        done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=True)
        stats = json.loads(done.stdout)
        repeats = int(re.findall(r"\(([\d,]+) repeats? merged", done.stderr)[0].replace(",", ""))
        nodes, edges = stats["nodes"], stats["edges"]
        label_bytes, labelled = 0, False
        with reference.open("rb") as lines:
            for line in lines:
                label = line.partition(b"\t")[0]
                label_bytes += len(label)
                labelled = labelled or not label.isdigit() or int(label) >= nodes
        return Graph(name, path, reference, stats["error_bound"], nodes, edges, edges + repeats, label_bytes, labelled)

    def pr_gpu(self, graph: Graph, method: str) -> Run:
        """Its total is the whole process; the peers' is the sum of their phases."""
        options = ["--device", "cpu", "--method", method, "--beta", self.beta, "--tol", TOLERANCE, "--stats", "-"]
        ranks = self.folder / "ranks.tsv"
        ranks.unlink(missing_ok=True)
        output, seconds, peak = self.execute(self.program, *options, "-o", ranks, graph.path)
        total = seconds - self.overhead
        stats = json.loads(output)
        self.check(graph, stats["error_bound"] + graph.error_bound)
        phase = stats["seconds"]
        return Run(phase["read"] + phase["build"], phase["solve"], phase["write"], total, stats["iterations"], peak)

    def python_peer(self, graph: Graph, peer: str) -> Run:
        options = ["--beta", self.beta, "--tol", TOLERANCE, "--max-iter", self.most_passes]
        options += ["--labelled"] * graph.labelled + ["--repeats"] * (graph.listed_edges > graph.edges)
        script = Path(__file__).with_name("peers.py")
        ranks = self.folder / "ranks.tsv"
        ranks.unlink(missing_ok=True)
        output, _, peak = self.execute(sys.executable, script, peer, graph.path, ranks, *options)
        self.check(graph, 1e4 * graph.error_bound)  # PRPACK stops at 1e-10, and neither compensates its sums
        phase = json.loads(output)
        total = phase["load"] + phase["solve"] + phase["write"]
        note = "stalled above the tolerance" if phase["passes"] == self.most_passes else ""
        return Run(phase["load"], phase["solve"], phase["write"], total, phase["passes"], peak, note)

    def gap(self, graph: Graph, binary: Path) -> Run:
        """It writes no ranks and solves a slightly easier problem, so only its own verifier can check it."""
        if graph.labelled:
            raise Failed("it reads only dense numbers")
        if self.beta != 0.85:
            raise Failed("its β is fixed at 0.85")
        link = self.folder / "graph.el"
        link.unlink(missing_ok=True)
        link.symlink_to(graph.path.resolve())
        options = ["-n", 1, "-i", self.most_passes, "-t", TOLERANCE, "-l", "-v"]
        output, _, peak = self.execute(binary, "-f", link, *options)
        phase = {name: float(seconds) for name, seconds in re.findall(r"^(\w+) Time: +(\S+)", output, re.M)}
        load, passes = phase["Read"] + phase["Build"], len(re.findall(r"^ +\d+ +\S+$", output, re.M))
        note = "" if "PASS" in output else "its verifier failed; counted all the same"
        return Run(load, phase["Trial"], None, load + phase["Trial"], passes, peak, note)
