import enum
import os
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

BATCH: int
LEAST_MEMORY: int
VERSION: str

class Device(enum.Enum):
    auto = 0
    gpu = 1
    cpu = 2
    reference = 3

class Method(enum.Enum):
    auto = 0
    power = 1

class Dangling(enum.Enum):
    teleport = 0
    uniform = 1
    self = 2
    leak = 3

class Values(enum.Enum):
    IGNORED = 0
    WEIGHTS = 1
    ATTRIBUTES = 2
    PARALLEL_ATTRIBUTES = 3

class ReadOptions:
    format: str
    undirected: bool
    reverse: bool
    drop_loops: bool
    columns: list[str]
    weight: str
    count_repeats: bool
    skip: int | None
    marked_rows_are_data: bool | None
    members: str

class Edges: ...

class TextLabels:
    def __len__(self) -> int: ...
    def __getitem__(self, node: int, /) -> str: ...
    def tolist(self) -> list[str]: ...
    def search(self, label: bytes, /) -> int | None: ...

class SolveOptions:
    def __init__(
        self,
        beta: float,
        tolerance: float,
        max_steps: int | None,
        exact_steps: int | None,
        prove_order: int | None,
        method: Method,
        dangling: Dangling,
        /,
    ) -> None: ...

class Outcome:
    @property
    def shortfall(self) -> str | None: ...
    @property
    def trace(self) -> list[tuple[int, float, float, float]]: ...
    @property
    def figures(self) -> tuple[bool, int, float, float | None, float]: ...
    def take_ranks(self) -> NDArray[np.float64]: ...

class Solver:
    def __init__(
        self, edges: Edges, device: Device, gpu: int | None, blocks: int | None, validate: bool, threads: int | None, /
    ) -> None: ...
    @property
    def size(self) -> tuple[int, int, int]: ...
    @property
    def device(self) -> str: ...
    def solve(
        self,
        options: SolveOptions,
        seeds: Sequence[tuple[int, float]],
        spread: NDArray[np.float64] | None,
        start: NDArray[np.float64] | None,
        trace: bool,
        /,
    ) -> Outcome: ...
    def solve_each(self, options: SolveOptions, seeds: Sequence[Sequence[tuple[int, float]]], /) -> list[Outcome]: ...

def describe_build() -> str: ...
def set_memory_limit(size: int, /) -> None: ...
def set_scratch_folder(path: str | os.PathLike[str], /) -> None: ...
def input_formats() -> list[str]: ...
def read(paths: Sequence[Any], node_files: Sequence[Any], options: ReadOptions, threads: int | None, /) -> Edges: ...
def from_arrays(arrays: Sequence[Any], nodes: int | None, options: ReadOptions, threads: int | None, /) -> Edges: ...
def from_matrix(offsets: Any, columns: Any, values: Any, options: ReadOptions, threads: int | None, /) -> Edges: ...
def from_adjacency(
    declared: Iterable[Any], rows: Iterable[Any], values: Values, attribute: object, options: ReadOptions, /
) -> tuple[Edges, list[Any], dict[Any, int]]: ...
def from_rows(
    declared: Iterable[Any], rows: Iterable[Any], takes_weights: bool, options: ReadOptions, /
) -> tuple[Edges, list[Any], dict[Any, int]]: ...
def edge_columns(names: Sequence[str], options: ReadOptions, /) -> list[int]: ...
def take_labels(edges: Edges, /) -> TextLabels: ...
def take_numbers(edges: Edges, /) -> NDArray[np.uint64]: ...
def highest(
    ranks: NDArray[np.float64], top: int, excluded: Sequence[int], without_zeros: bool, labels: TextLabels | None, /
) -> tuple[NDArray[np.uint32], NDArray[np.float64]]: ...
