"""From each kind of graph that Python programs hold to edges. No library is imported to find out which it is."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from . import _core
from ._errors import UsageError
from ._nodes import Nodes
from ._options import GraphOptions, choose, whole, whole_or_none

# The labels of files and of arrays on a GPU are known only once the graph is built.
Converted = tuple[_core.Edges, Callable[[], Nodes]]

_MOST_NODES = 2**32 - 2
_FOR_FILES = ("input_format", "skip", "marked_rows", "member")
_DLPACK_HOST = (1, 3)


def _is_instance(graph: object, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(graph, getattr(sys.modules[module], name))


def _is_path(graph: object) -> bool:
    return isinstance(graph, (str, bytes, os.PathLike))


def _is_array(graph: object) -> bool:
    return hasattr(graph, "__array__") or hasattr(graph, "__dlpack__")


def _is_on_gpu(array: Any) -> bool:
    is_tensor = not isinstance(array, np.ndarray) and hasattr(array, "__dlpack_device__") and hasattr(array, "shape")
    return is_tensor and array.__dlpack_device__()[0] not in _DLPACK_HOST


def _has_nulls(array: Any) -> bool:
    """Arrow counts them in an attribute, and Polars in a method."""
    count: Any = getattr(array, "null_count", 0)
    return bool(count() if callable(count) else count)


def _without_gaps(array: Any) -> Any:
    if type(array) is not np.ndarray and (
        getattr(array, "hasnans", False) or _has_nulls(array) or np.ma.is_masked(array)
    ):
        raise UsageError("some edge lacks a source, a target or a weight; drop those edges first")
    return np.asarray(array)


def _on_host(column: Any) -> Any:
    """A list keeps its objects: NumPy would turn numbers among strings into strings."""
    if _is_array(column):
        return _without_gaps(column)
    items = np.fromiter(column, object)
    return np.array(column) if all(type(item) is int and abs(item) < 2**63 for item in items) else items


def _native(array: Any) -> Any:
    return array if array.dtype.isnative and array.flags.aligned else array.astype(array.dtype.newbyteorder("="))


def _is_uint64(kind: Any) -> bool:
    """PyTorch's types are not NumPy's."""
    return kind == np.uint64 if isinstance(kind, np.dtype) else str(kind).endswith("uint64")


def _as_weights(column: Any) -> Any:
    if _is_on_gpu(column):
        return column
    weights = _without_gaps(column)
    if weights.dtype.kind not in "biufO":
        raise TypeError(f"weights must be real numbers, not {weights.dtype}")
    return _native(weights if weights.dtype.kind in "iuf" and weights.itemsize in (4, 8) else weights.astype(float))


def _as_integers(column: Any) -> Any:
    """None if it holds anything else. Whole floats, as `numpy.loadtxt` gives them, count."""
    if column.dtype.kind == "f" and np.all(np.abs(column) <= 2**53) and np.all(column == np.floor(column)):
        return column.astype(np.int64)
    if column.dtype.kind == "f":
        raise UsageError("a source or a target is missing, or is no whole number; drop those edges, or convert them")
    if column.dtype.kind not in "iu":
        return None
    return _native(column if column.itemsize >= 4 else column.astype(np.int32))


class _Converter:
    __slots__ = ("options", "read", "threads", "weight")

    def __init__(self, options: GraphOptions, threads: int | None) -> None:
        self.options = options
        self.threads = threads
        self.weight = options.get("weight")
        read = self.read = _core.ReadOptions()
        if options:
            read.undirected = bool(options.get("undirected"))
            read.reverse = bool(options.get("reverse"))
            read.drop_loops = choose("self_loops", options.get("self_loops", "keep"), {"keep": False, "drop": True})
            read.count_repeats = choose("repeats", options.get("repeats", "merge"), {"merge": False, "count": True})

    def convert(self, graph: Any) -> Converted:
        if _is_path(graph):
            return self.files([graph])
        if isinstance(graph, (list, tuple)) and graph and all(_is_path(path) for path in graph):
            return self.files(graph)
        self.refuse(_FOR_FILES, "files")
        if _is_instance(graph, "pandas", "DataFrame"):
            return self.data_frame(graph)
        if _is_instance(graph, "pandas", "Series") or type(graph).__module__ == "networkx.classes.reportviews":
            raise TypeError(f"a {type(graph).__name__} does not say what graph it is; give the graph, a dict or a list")
        if hasattr(graph, "__arrow_c_stream__"):
            return self.arrow_table(graph)
        self.refuse(("columns",), "files and tables")
        is_matrix = "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(graph)
        if isinstance(graph, Mapping) and not is_matrix:
            return self.adjacency(graph, graph.items(), _core.Values.WEIGHTS)
        if _is_instance(graph, "networkx", "Graph"):
            values = _core.Values.PARALLEL_ATTRIBUTES if graph.is_multigraph() else _core.Values.ATTRIBUTES
            self.read.undirected &= graph.is_directed()
            return self.adjacency(graph, graph.adjacency(), values)
        if self.weight not in (None, True, False):
            raise UsageError("this graph's weights have no name; leave out weight, or give False to ignore them")
        if is_matrix:
            return self.matrix(graph)
        if _is_array(graph):
            return self.columns(_split(graph))
        if _are_columns(graph):
            return self.columns(graph)
        if isinstance(graph, Iterable):
            return _labelled(*_core.from_rows(self.declared(), graph, self.weight is not False, self.read))
        raise TypeError(f"a {type(graph).__name__} is no graph; see help(pr_gpu.Graph)")

    def refuse(self, names: Iterable[str], what: str) -> None:
        for name in names:
            if self.options.get(name) is not None:
                raise UsageError(f"{name} is for {what}; leave it out")

    def declared(self) -> Iterable[Any]:
        nodes = self.options.get("nodes")
        if _is_path(nodes):
            raise UsageError("a file of nodes goes with a file of edges; give their labels, or their number")
        if nodes is None:
            return ()
        if isinstance(nodes, Iterable):
            return nodes.tolist() if isinstance(nodes, np.ndarray) else nodes
        return range(whole("nodes", nodes, 1, _MOST_NODES))  # type: ignore[arg-type]

    def name_columns(self, spell: Callable[[Any], str]) -> None:
        columns = self.options.get("columns")
        if columns is not None and (isinstance(columns, str) or len(columns) != 2 or columns[0] == columns[1]):
            raise UsageError(f"columns must be a pair of two different ones, not {columns!r}")
        self.read.columns = [spell(column) for column in columns or ()]
        if self.weight is not None and self.weight is not False:
            self.read.weight = spell("weight" if self.weight is True else self.weight)

    def files(self, paths: Sequence[Any]) -> Converted:
        options, read = self.options, self.read
        self.name_columns(
            lambda column: column if isinstance(column, str) else str(whole("a column", column, 1, 65535))
        )
        formats = {name or None: name for name in ("", *_core.input_formats())}
        read.format = choose("input_format", options.get("input_format"), formats)
        read.skip = whole_or_none("skip", options.get("skip"), 0)
        marks = {None: None, "data": True, "comments": False}
        read.marked_rows_are_data = choose("marked_rows", options.get("marked_rows"), marks)
        read.members = options.get("member") or ""
        nodes: Any = options.get("nodes")
        if nodes is not None and not _is_path(nodes):
            raise UsageError("with a file of edges, nodes must be a file too")
        edges = _core.read(paths, [] if nodes is None else [nodes], read, self.threads)
        return edges, lambda: Nodes(_core.take_labels(edges))

    def adjacency(self, sources: Iterable[Any], rows: Iterable[Any], values: _core.Values) -> Converted:
        attribute = "weight" if self.weight is None or self.weight is True else self.weight
        if self.weight is False:
            attribute = None
            values = values if values is _core.Values.PARALLEL_ATTRIBUTES else _core.Values.IGNORED
        declared = sources if self.options.get("nodes") is None else [*self.declared(), *sources]
        return _labelled(*_core.from_adjacency(declared, rows, values, attribute, self.read))

    def matrix(self, matrix: Any) -> Converted:
        self.refuse(("nodes",), "lists of edges")
        if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
            raise UsageError(f"an adjacency matrix is square, and this one's shape is {matrix.shape}")
        if matrix.format == "csc":
            matrix = matrix.T
            self.read.reverse = not self.read.reverse
        rows = matrix.tocsr()
        if not rows.has_canonical_format:
            rows = rows.copy()
            rows.sum_duplicates()
        if self.weight is False and not rows.data.all():
            rows = rows != 0
        values = None if self.weight is False else _as_weights(rows.data)
        edges = _core.from_matrix(rows.indptr, rows.indices, values, self.read, self.threads)
        return edges, lambda: Nodes(range(matrix.shape[0]))

    def table_columns(self, names: Sequence[Any]) -> list[int]:
        def position(name: Any) -> str:
            if name not in names:
                raise UsageError(f"the table has no column {name!r}, only {', '.join(map(repr, names))}")
            return str(names.index(name) + 1)

        self.name_columns(position)
        return _core.edge_columns([str(name) for name in names], self.read)

    def data_frame(self, frame: Any) -> Converted:
        import pandas

        chosen = [frame.iloc[:, column] for column in self.table_columns(list(frame.columns))]
        if any(c.hasnans for c in chosen) or all(pandas.api.types.is_numeric_dtype(c) for c in chosen[:2]):
            return self.columns(chosen)
        codes, labels = pandas.concat(chosen[:2], ignore_index=True).factorize()
        return self.coded(codes, labels.tolist(), chosen[2:])

    def arrow_table(self, stream: Any) -> Converted:
        import pyarrow

        table = pyarrow.table(stream)
        chosen = [table.column(column) for column in self.table_columns(table.column_names)]
        chosen = [c.cast(c.type.value_type) if pyarrow.types.is_dictionary(c.type) else c for c in chosen]
        if any(c.null_count for c in chosen) or not all("string" in str(c.type) for c in chosen[:2]):
            return self.columns(chosen)
        kind = chosen[0].type
        ends = pyarrow.chunked_array(chosen[0].chunks + chosen[1].cast(kind).chunks, kind)
        coded = ends.dictionary_encode().combine_chunks()
        return self.coded(coded.indices.to_numpy(), coded.dictionary.to_pylist(), chosen[2:])

    def coded(self, codes: Any, labels: list[Any], weights: Sequence[Any]) -> Converted:
        """The codes are the sources' positions among the labels, and then the targets'."""
        if self.options.get("nodes") is not None:
            labels = list(dict.fromkeys([*labels, *self.declared()]))
        arrays = [*np.split(codes, 2), *map(_as_weights, weights)]
        return _core.from_arrays(arrays, len(labels), self.read, self.threads), lambda: Nodes(labels)

    def columns(self, columns: Sequence[Any]) -> Converted:
        weights = [] if self.weight is False else [_as_weights(column) for column in columns[2:]]
        nodes: Any = self.options.get("nodes")
        ends = list(columns[:2])
        if not any(map(_is_on_gpu, ends)):
            ends = [_on_host(column) for column in ends]
            if any(array.ndim != 1 or len(array) != len(ends[0]) for array in ends + weights):
                raise UsageError("the edges' arrays must have one dimension, and one length")
            numbers = [_as_integers(column) for column in ends]
            ends = [column if integers is None else integers for column, integers in zip(ends, numbers, strict=True)]
            if any(integers is None for integers in numbers) or isinstance(nodes, Iterable):
                rows = zip(*(array.tolist() for array in ends + weights), strict=True)
                return _labelled(*_core.from_rows(self.declared(), rows, True, self.read))
        count = whole_or_none("nodes", nodes, 1, _MOST_NODES)
        edges = _core.from_arrays(ends + weights, count, self.read, self.threads)
        kind = np.uint64 if any(_is_uint64(column.dtype) for column in ends) else np.int64
        return edges, lambda: Nodes(_core.take_numbers(edges).view(kind) if count is None else range(count))


def _labelled(edges: _core.Edges, labels: list[Any], index: dict[Any, int]) -> Converted:
    return edges, lambda: Nodes(labels, index)


def _are_columns(graph: object) -> bool:
    """Two or three sequences are columns, unless they are as short as edges. Then their types must tell."""
    if not isinstance(graph, (list, tuple)) or len(graph) not in (2, 3):
        return False
    if not all(_is_array(part) or isinstance(part, (list, tuple, range)) for part in graph):
        return False
    if any(part.shape[:1] not in ((2,), (3,)) if hasattr(part, "shape") else len(part) not in (2, 3) for part in graph):
        return all(_is_array(part) or len(part) == len(graph[0]) for part in graph) or isinstance(graph, tuple)
    if isinstance(graph, tuple) and not any(isinstance(part, tuple) for part in graph):
        return True
    if isinstance(graph, list) and not any(map(_is_array, graph)):
        return False
    raise UsageError(
        "these could be edges or columns; give a list of tuples for edges, or a tuple of arrays for columns"
    )


def _split(array: Any) -> list[Any]:
    if not _is_on_gpu(array):
        array = _without_gaps(array)
    shape = tuple(array.shape)
    if len(shape) != 2 or shape.count(2) != 1 or shape == (2, 3):
        raise UsageError(
            f"an array of the shape {shape} does not say which are its edges; give (sources, targets), "
            "(sources, targets, weights) or a SciPy sparse matrix"
        )
    return [array[:, 0], array[:, 1]] if shape[1] == 2 else [array[0], array[1]]


def convert(graph: object, options: GraphOptions, threads: int | None) -> Converted:
    return _Converter(options, threads).convert(graph)
