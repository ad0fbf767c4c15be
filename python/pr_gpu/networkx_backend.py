"""`networkx.pagerank(G, backend="pr_gpu")`. It takes NetworkX's own power steps, so the ranks agree to rounding."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping
from typing import Any

import networkx as nx

from ._errors import NotConvergedError, UsageError
from ._graph import Graph

Vector = Mapping[Any, float] | None


class BackendGraph:
    """What NetworkX keeps in a graph's cache until the graph changes.

    NetworkX may hand it to a call with another `weight`, so it builds a graph for each on need.
    """

    __networkx_backend__ = "pr_gpu"

    def __init__(self, original: Any) -> None:
        self.original = original
        self._built: dict[Hashable, Graph] = {}

    def __reduce__(self) -> tuple[type[BackendGraph], tuple[None], dict[str, Any]]:
        """The original can still be copied and pickled, cache and all."""
        return BackendGraph, (None,), {"original": self.original}

    def is_directed(self) -> bool:
        return bool(self.original.is_directed())

    def is_multigraph(self) -> bool:
        return bool(self.original.is_multigraph())

    def built(self, weight: Hashable) -> Graph:
        # A view is frozen, and its cache is not cleared when the graph behind it changes.
        if weight not in self._built or nx.is_frozen(self.original):
            self._built[weight] = Graph(self.original, weight=False if weight is None else weight)
        return self._built[weight]


def convert_from_nx(graph: Any, *_: object, **__: object) -> BackendGraph:
    return BackendGraph(graph)


def convert_to_nx(value: object, **_: object) -> object:
    return value.original if isinstance(value, BackendGraph) else value


def _over_nodes(graph: Any, vector: Mapping[Any, float]) -> dict[Any, float]:
    """Labels that are no nodes do not count."""
    return {label: value for label, value in vector.items() if label in graph}


def pagerank(
    G: BackendGraph,
    alpha: float = 0.85,
    personalization: Vector = None,
    max_iter: int = 100,
    tol: float = 1.0e-6,
    nstart: Vector = None,
    weight: Hashable = "weight",
    dangling: Vector = None,
) -> dict[Any, float]:
    """As `networkx.pagerank`. For a negative weight or value, or an alpha outside [0, 1], it is not implemented."""
    graph = G.original
    if len(graph) == 0:
        return {}
    seeds = None if personalization is None else _over_nodes(graph, personalization)
    spread = None if dangling is None else _over_nodes(graph, dangling)
    if seeds is not None and sum(seeds.values()) == 0:
        raise ZeroDivisionError
    start = None
    if nstart is not None or seeds is not None:
        start = [1.0] * len(graph) if nstart is None else [nstart.get(node, 0) for node in graph]
    # NetworkX divides by these sums, and its ranks are then NaN.
    is_hopeless = (spread is not None and sum(spread.values()) == 0) or (start is not None and sum(start) == 0)
    if is_hopeless or max_iter <= 0 or not tol > 0:
        raise nx.PowerIterationFailedConvergence(max_iter)
    try:
        result = G.built(weight).solve(
            alpha,
            math.nextafter(len(graph) * tol, 0),
            max_iter=max_iter,
            method="power",
            personalize=seeds,
            dangling="teleport" if spread is None else spread,
            start=start,
        )
    except NotConvergedError:
        raise nx.PowerIterationFailedConvergence(max_iter) from None
    except UsageError as error:
        raise NotImplementedError(str(error)) from error
    return dict(zip(result.labels, result.array.tolist(), strict=True))
