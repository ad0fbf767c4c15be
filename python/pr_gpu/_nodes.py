"""A graph's labels, by node and the other way round."""

from __future__ import annotations

import operator
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core

Labels = Sequence[Any] | NDArray[Any] | _core.TextLabels


class Nodes:
    """Numbers and the labels of a file stay in their arrays until all of them are asked for."""

    __slots__ = ("_index", "labels")

    def __init__(self, labels: Labels, index: dict[Any, int] | None = None) -> None:
        """An array of labels holds ascending integers."""
        self.labels = labels
        self._index = index

    def __len__(self) -> int:
        return len(self.labels)

    def __reduce__(self) -> tuple[type[Nodes], tuple[Labels]]:
        return Nodes, (self.all() if isinstance(self.labels, _core.TextLabels) else self.labels,)

    def all(self) -> Sequence[Any]:
        """In the order of the nodes, as Python's own objects."""
        if isinstance(self.labels, Sequence):
            return self.labels
        labels: list[Any] = self.labels.tolist()
        return labels

    def some(self, nodes: NDArray[np.uint32]) -> list[Any]:
        if isinstance(self.labels, np.ndarray):
            numbers: list[int] = self.labels[nodes].tolist()
            return numbers
        return [self.labels[node] for node in nodes.tolist()]

    def find(self, label: Hashable) -> int | None:
        if self._index is None:
            if isinstance(self.labels, (np.ndarray, range)):
                return _find_number(self.labels, label)
            # A file's labels are sorted, unless names stand for them.
            if isinstance(self.labels, _core.TextLabels):
                if not isinstance(label, str):
                    return None
                node = self.labels.search(label.encode(errors="surrogateescape"))
                if node is not None:
                    return node
            self._index = {name: node for node, name in enumerate(self.all())}
        return self._index.get(label)


def _find_number(numbers: NDArray[Any] | range, label: Any) -> int | None:
    try:
        number = operator.index(label)
    except TypeError:
        return None
    if not int(numbers[0]) <= number <= int(numbers[-1]):
        return None
    node = number if isinstance(numbers, range) else int(numbers.searchsorted(numbers.dtype.type(number)))
    return node if int(numbers[node]) == number else None
