"""A built graph, and the one-call interface to it."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import NotConvergedError, UsageError
from ._inputs import convert
from ._options import GraphOptions, Options, QueryOptions, Seeds, SolveOptions, choose, refuse_unknown, whole_or_none
from ._result import Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

_GRAPH_OPTIONS = frozenset(GraphOptions.__annotations__)
_QUERY_OPTIONS = frozenset(QueryOptions.__annotations__)
_SOLVE_OPTIONS = frozenset(SolveOptions.__annotations__)
_DEVICES = dict(_core.Device.__members__)
_METHODS = dict(_core.Method.__members__)
_DANGLING = dict(_core.Dangling.__members__)


def _settings(beta: float, tol: float, options: QueryOptions, seeds: int = 0) -> _core.SolveOptions:
    dangling = options.get("dangling", "teleport")
    top = whole_or_none("prove_top", options.get("prove_top"), 1)
    return _core.SolveOptions(
        float(beta),
        float(tol),
        whole_or_none("max_iter", options.get("max_iter"), 1),
        whole_or_none("iterations", options.get("iterations"), 1),
        # Seeds that are left out may be anywhere in the order that is to be proved.
        top + seeds if top and options.get("exclude_seeds") else top,
        choose("method", options.get("method", "auto"), _METHODS),
        choose("dangling", dangling if isinstance(dangling, str) else "uniform", _DANGLING),
    )


class Graph:
    """A graph that is built once, and stays on its device for any number of solves.

    Args:
        graph: One of these:

            - a path, or a list of paths, in any format that the command line reads. Its labels are strings.
            - a dict from each source to a list of its targets, or to a dict of their weights.
            - `(sources, targets)` or `(sources, targets, weights)`, or one array of shape (m, 2) or (2, m). Arrays on
              a GPU, as CuPy's and PyTorch's are, stay there.
            - a list, or any iterable, of `(source, target)` or `(source, target, weight)`.
            - a square SciPy sparse matrix, whose entry (i, j) is the weight of the link from i to j.
            - a pandas or Arrow table with a row for each edge.
            - a NetworkX graph. Its edges weigh their `weight` attribute or 1, and parallel ones add up.
        weight: The column of a file or table, which otherwise has no weights; or the attribute of a NetworkX graph.
            False ignores the weights of any graph in memory.
        undirected: Each edge goes both ways.
        reverse: Each edge goes the other way.
        repeats: "merge" edges that are listed twice, or "count" them. Weights always add up.
        self_loops: "keep" or "drop".
        nodes: Nodes that may have no edges: their labels, a number n for 0 to n - 1, or a file beside a file of edges.
        columns: The source's and the target's, for a file or table whose names do not tell. A file's count from 1.
        input_format, skip, marked_rows, member: For files, as on the command line.
        device: "auto" takes the GPU where it pays; or "gpu", "cpu" or "reference".
        gpu: The card, from 0.
        blocks: Solve in that many by that many blocks, as is done anyway where memory is short.
        threads: By default as many as pay. It changes no result.
        validate: Check every result against the serial reference.
    """

    __slots__ = ("_nodes", "_solver")

    def __init__(self, graph: object, **options: Unpack[GraphOptions]) -> None:
        refuse_unknown(options, _GRAPH_OPTIONS)
        device = choose("device", options.get("device", "auto"), _DEVICES)
        gpu = whole_or_none("gpu", options.get("gpu"), 0, 1023)
        blocks = whole_or_none("blocks", options.get("blocks"), 1, 1024)
        threads = whole_or_none("threads", options.get("threads"), 1, 1024)
        edges, take_nodes = convert(graph, options, threads)
        self._solver = _core.Solver(edges, device, gpu, blocks, bool(options.get("validate")), threads)
        self._nodes = take_nodes()

    @property
    def nodes(self) -> int:
        """How many there are."""
        return self._solver.size[0]

    @property
    def edges(self) -> int:
        """How many there are, with repeats merged."""
        return self._solver.size[1]

    @property
    def dead_ends(self) -> int:
        """How many nodes have no links out."""
        return self._solver.size[2]

    @property
    def device(self) -> str:
        """Where it lies: "gpu", "cpu" or "reference"."""
        return self._solver.device

    def __repr__(self) -> str:
        return f"Graph(nodes={self.nodes}, edges={self.edges}, device={self.device!r})"

    def solve(self, beta: float = 0.85, tol: float = 1e-12, **options: Unpack[SolveOptions]) -> Result:
        """Ranks the nodes. Other threads run meanwhile, and Ctrl-C stops it.

        Args:
            beta: The chance of following a link, from 0 to 1.
            tol: Stop when a power step moves the ranks by at most this, in L1.
            max_iter: Give up after that many passes. By default a run that would converge is never cut off.
            iterations: Take exactly that many power steps, whatever `tol` is.
            prove_top: Stop as soon as the order of that many highest ranks is proved.
            method: "auto" takes the fastest route, and "power" only power steps.
            personalize: Jump only to these: a list of labels, or a dict of their weights.
            exclude_seeds: Leave those, and nodes without rank, out of `top()` and `to_pandas()`.
            dangling: Where a dead end's rank goes: "teleport" (as jumps do), "uniform", "self", "leak", or a dict of
                weights by label.
            start: The ranks to start from: a `Result`, a dict, or an array in the order of the labels.
            scale: "n" multiplies the ranks by the number of nodes.
            trace: Keep each power step's sums in the result.

        Raises:
            NotConvergedError: It stopped above `tol`. The error has the result.
        """
        refuse_unknown(options, _SOLVE_OPTIONS)
        personalize, dangling, start = options.get("personalize"), options.get("dangling"), options.get("start")
        seeds = [] if personalize is None else self._seeds(personalize)
        if options.get("exclude_seeds") and not seeds:
            raise UsageError("exclude_seeds needs seeds; give personalize")
        outcome = self._solver.solve(
            _settings(beta, tol, options, len(seeds)),
            seeds,
            None if dangling is None or isinstance(dangling, str) else self._spread(dangling),
            None if start is None else self._start(start),
            bool(options.get("trace")),
        )
        return self._result(outcome, seeds, options)

    def solve_each(
        self, queries: Iterable[Seeds], beta: float = 0.85, tol: float = 1e-12, **options: Unpack[QueryOptions]
    ) -> Iterator[Result]:
        """Yields the result for each query, which is what `solve()` takes as `personalize`.

        Eight queries share each pass over the edges, and only those are held at a time. The other arguments are
        those of `solve()`, but for `start`, `trace` and a dict as `dangling`.
        """
        refuse_unknown(options, _QUERY_OPTIONS)
        if not isinstance(options.get("dangling", ""), str):
            raise UsageError("queries take a mode as dangling; use solve() for weights")
        _settings(beta, tol, options)
        return self._solve_batches(map(self._seeds, queries), beta, tol, options)

    def _solve_batches(
        self, queries: Iterator[list[tuple[int, float]]], beta: float, tol: float, options: QueryOptions
    ) -> Iterator[Result]:
        while batch := list(itertools.islice(queries, _core.BATCH)):
            outcomes = self._solver.solve_each(_settings(beta, tol, options, max(map(len, batch))), batch)
            for outcome, seeds in zip(outcomes, batch, strict=True):
                yield self._result(outcome, seeds, options)

    def _result(self, outcome: _core.Outcome, seeds: list[tuple[int, float]], options: QueryOptions) -> Result:
        scale = choose("scale", options["scale"], {1: 1, "n": self.nodes}) if "scale" in options else 1
        excluded = [node for node, _ in seeds] if options.get("exclude_seeds") else None
        result = Result(self._nodes, outcome, scale, excluded)
        if shortfall := outcome.shortfall:
            raise NotConvergedError(shortfall.replace("--max-iter", "max_iter").replace("--", ""), result)
        return result

    def _seeds(self, seeds: Any) -> list[tuple[int, float]]:
        if isinstance(seeds, (str, bytes)) or not isinstance(seeds, Iterable):
            seeds = [seeds]
        if hasattr(seeds, "index") and hasattr(seeds, "items") and seeds.index.dtype.kind in "iu":
            raise UsageError("a Series with numbers as its index may hold labels or weights; give a list or a dict")
        if not hasattr(seeds, "items"):
            labels = list(seeds)
            seeds = dict.fromkeys(labels, 1)
            if len(seeds) < len(labels) == self.nodes or any(isinstance(label, (bool, np.bool_)) for label in seeds):
                raise UsageError("seeds are a list of labels or a dict of their weights, and no vector over the nodes")
        weighed = []
        for label, weight in seeds.items():
            node = self._nodes.find(label)
            if node is None:
                raise UsageError(f"{label!r} is not a node; the labels are such as {self._nodes.some(_FIRST)[0]!r}")
            if not 0 <= weight < math.inf:
                raise UsageError(f"the weight of {label!r} must be finite, and 0 or more, not {weight}")
            weighed.append((node, float(weight)))
        if not weighed:
            raise UsageError("there is no seed; give at least one")
        return weighed

    def _spread(self, weights: Mapping[Any, float]) -> NDArray[np.float64]:
        spread = np.zeros(self.nodes)
        for node, weight in self._seeds(weights):
            spread[node] = weight
        return spread

    def _start(self, start: Any) -> NDArray[np.float64]:
        """NaN stands for a node that it lacks."""
        if isinstance(start, Result):
            start = start.array if start._nodes is self._nodes else start.rank
        if not hasattr(start, "items"):
            return np.ascontiguousarray(start, np.float64)
        known = dict(start.items())
        return np.array([known.get(label, math.nan) for label in self._nodes.all()], np.float64)


_FIRST = np.zeros(1, np.uint32)


def pagerank(graph: object, beta: float = 0.85, tol: float = 1e-12, **options: Unpack[Options]) -> Result:
    """Ranks the nodes of a graph, in fp64 and with a proven bound on the error.

    >>> pagerank({"a": ["b", "c"], "b": ["c"], "c": ["a"]}).top(1)[0][0]
    'c'

    It takes the graphs and the arguments of `Graph`, and those of `Graph.solve`.
    """
    if not options:
        return (graph if isinstance(graph, Graph) else Graph(graph)).solve(beta, tol)
    building = cast(GraphOptions, {name: value for name, value in options.items() if name in _GRAPH_OPTIONS})
    solving = cast(SolveOptions, {name: value for name, value in options.items() if name not in building})
    # Before a long read.
    refuse_unknown(solving, _SOLVE_OPTIONS)
    _settings(beta, tol, solving)
    if isinstance(graph, Graph) and building:
        raise UsageError(f"the graph is built already; give {min(building)} to Graph()")
    return (graph if isinstance(graph, Graph) else Graph(graph, **building)).solve(beta, tol, **solving)
