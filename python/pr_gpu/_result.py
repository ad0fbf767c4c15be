"""What a solve returns."""

from __future__ import annotations

from collections.abc import Hashable, ItemsView, Iterator, Mapping, Sequence, ValuesView
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._nodes import Nodes
from ._options import whole

if TYPE_CHECKING:
    import pandas


class Step(NamedTuple):
    """The sums over the ranks that one power step wrote. `step` is its number among all passes."""

    step: int
    dead_end_mass: float
    delta: float
    rank_sum: float


class _Values(ValuesView[float]):
    _mapping: Ranks

    def __iter__(self) -> Iterator[float]:
        ranks: list[float] = self._mapping._array.tolist()
        return iter(ranks)


class _Items(ItemsView[Any, float]):
    _mapping: Ranks

    def __iter__(self) -> Iterator[tuple[Any, float]]:
        return zip(self._mapping, self._mapping.values(), strict=True)


class Ranks(Mapping[Any, float]):
    """Each node's rank by its label. It is a view of the result's array."""

    __slots__ = ("_array", "_nodes")

    def __init__(self, nodes: Nodes, array: NDArray[np.float64]) -> None:
        self._nodes = nodes
        self._array = array

    def __getitem__(self, label: Hashable) -> float:
        node = self._nodes.find(label)
        if node is None:
            raise KeyError(label)
        return self._array.item(node)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._nodes.all())

    def __len__(self) -> int:
        return len(self._array)

    def values(self) -> ValuesView[float]:
        return _Values(self)

    def items(self) -> ItemsView[Any, float]:
        return _Items(self)

    def __repr__(self) -> str:
        return repr(dict(self.items())) if len(self) <= 20 else f"<the ranks of {len(self):,} nodes>"


class Result:
    """The ranks of one solve, and its certificate. It stays valid after further solves.

    Attributes:
        array: The ranks in the order of `labels`, as the solver wrote them. `numpy.asarray(result)` is the same array.
        converged: Whether `delta` is within the tolerance.
        iterations: The passes over the edges.
        delta: How far the last power step moved the ranks, in L1.
        error_bound: A proven bound on the L1 distance to the exact ranks; None at beta = 1.
        rank_sum: 1, unless rank leaks or is scaled.
        trace: The power steps, if the solve was given `trace=True`.
    """

    __slots__ = ("_excluded", "_nodes", "array", "converged", "delta", "error_bound", "iterations", "rank_sum", "trace")

    def __init__(self, nodes: Nodes, outcome: _core.Outcome, scale: int, excluded: list[int] | None) -> None:
        self._nodes = nodes
        self._excluded = excluded
        self.array: NDArray[np.float64] = outcome.take_ranks()
        self.converged, self.iterations, self.delta, self.error_bound, self.rank_sum = outcome.figures
        self.trace: list[Step] = [Step(*step) for step in outcome.trace]
        if scale != 1:
            self.array *= scale
            self.rank_sum *= scale
            self.error_bound = self.error_bound and self.error_bound * scale

    @property
    def rank(self) -> Mapping[Any, float]:
        """Each node's rank by its label."""
        return Ranks(self._nodes, self.array)

    @property
    def labels(self) -> Sequence[Any] | NDArray[Any]:
        """The label of each item of `array`."""
        labels = self._nodes.labels
        return labels if isinstance(labels, np.ndarray) else self._nodes.all()

    def top(self, k: int = 10) -> list[tuple[Any, float]]:
        """The `k` highest ranks with their labels, highest first.

        Equal ranks come in the order of `labels`, or for a file as the command line writes them. After a solve with
        `exclude_seeds`, the seeds and nodes without rank are left out.
        """
        nodes, ranks = self._highest(k)
        return list(zip(self._nodes.some(nodes), ranks.tolist(), strict=True))

    def to_pandas(self) -> pandas.DataFrame:
        """The columns `label` and `rank`, with the rows of `top()` for all nodes."""
        import pandas

        nodes, ranks = self._highest(len(self.array))
        labels = self._nodes.labels
        in_order = labels[nodes] if isinstance(labels, np.ndarray) else self._nodes.some(nodes)
        return pandas.DataFrame({"label": in_order, "rank": ranks}, copy=False)

    def _highest(self, k: int) -> tuple[NDArray[np.uint32], NDArray[np.float64]]:
        text = self._nodes.labels if isinstance(self._nodes.labels, _core.TextLabels) else None
        count = whole("k", min(k, len(self.array)), 0)
        return _core.highest(self.array, count, self._excluded or [], self._excluded is not None, text)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.array, dtype) if copy else np.asarray(self.array, dtype)

    def __repr__(self) -> str:
        return (
            f"Result(nodes={len(self.array)}, converged={self.converged}, iterations={self.iterations}, "
            f"delta={self.delta:.3g}, top={self.top(3)})"
        )
