"""Every way to hand over a graph gives the ranks of that graph."""

import gzip
import os
from collections import defaultdict

import networkx as nx
import numpy as np
import pandas as pd
import pr_gpu
import pyarrow as pa
import pytest
import scipy.sparse as sp

from support import BASE, BASE_EDGES, BASE_RANKS, ROOT, close_to, exact_ranks, random_edges

SOURCES, TARGETS = map(list, zip(*BASE_EDGES, strict=True))
FRAME = pd.DataFrame({"target": TARGETS, "when": 5, "source": SOURCES})


def ranks(graph, **options):
    return dict(pr_gpu.pagerank(graph, **options).rank)


@pytest.mark.parametrize(
    "graph",
    [
        ROOT / "data/textbook.txt",
        str(ROOT / "data/textbook.txt"),
        BASE,
        defaultdict(set, {source: set(targets) for source, targets in BASE.items()}),
        {source: dict.fromkeys(targets, 2.5) for source, targets in BASE.items()},
        nx.to_dict_of_dicts(nx.DiGraph(BASE)),
        BASE_EDGES + BASE_EDGES[:1],
        set(BASE_EDGES),
        list(nx.DiGraph(BASE).edges(data=True)),
        tuple(zip(*BASE_EDGES, strict=True)),
        nx.DiGraph(BASE).adj,
        (SOURCES, TARGETS),
        np.array(BASE_EDGES),
        FRAME,
        FRAME.astype("category"),
        pa.Table.from_pandas(FRAME),
        pa.Table.from_pandas(FRAME.astype("category")),
        pa.concat_tables([pa.table({"a": SOURCES, "b": TARGETS})] * 2),
        nx.DiGraph(BASE),
        nx.DiGraph([*BASE_EDGES, ("A", "Z")]).subgraph("ABCD"),
    ],
    ids=lambda graph: type(graph).__name__,
)
def test_the_base_graph_has_its_known_ranks_in_every_form(graph):
    assert ranks(graph, beta=0.8) == close_to(BASE_RANKS)


@pytest.mark.parametrize("kind", ["i1", "u2", "i4", "u4", "i8", "u8", ">i8", "f8", "O"])
def test_arrays_of_any_type_and_layout_agree(kind):
    sources, targets, weights = random_edges(1)
    pairs = np.stack([sources, targets], axis=1).astype(kind)
    plain = exact_ranks(sources.tolist(), targets.tolist())
    for graph in (pairs, pairs.T, pairs[::-1], (pairs[:, 0], pairs[:, 1]), pd.DataFrame(pairs)):
        assert ranks(graph) == close_to(plain)
    weighted = exact_ranks(sources.tolist(), targets.tolist(), weights)
    assert ranks((*pairs.T, weights.astype("f2"))) == close_to(weighted)
    assert ranks((*pairs.T, weights), weight=False) == close_to(plain)


@pytest.mark.parametrize("numbers", [[-5, 0, 7, 2**62], [3, 2**40, 2**63, 2**64 - 1], [1, 3, 5, 900]])
def test_a_number_is_a_label_whatever_its_size(numbers):
    number_of = dict(zip("ABCD", numbers, strict=True))
    pairs = np.array([[number_of[end] for end in edge] for edge in BASE_EDGES], "i8" if numbers[0] < 0 else "u8")
    result = pr_gpu.pagerank(pairs, beta=0.8)
    assert list(result.rank) == numbers
    assert dict(result.rank) == close_to({number_of[label]: rank for label, rank in BASE_RANKS.items()})
    assert all(absent not in result.rank for absent in (4, -9, 2**70, "A"))


def test_declared_nodes_are_kept():
    expected = close_to(exact_ranks([0], [2], nodes=range(4)))
    assert ranks(([0], [2]), nodes=4) == expected
    assert ranks(([0], [2]), nodes=[1, 3]) == expected
    assert ranks([(0, 2)], nodes=4) == expected
    assert ranks({0: [2], 1: []}, nodes=[3]) == expected
    assert len(ranks(FRAME, nodes=["Z"])) == 5


@pytest.mark.parametrize("form", [sp.csr_array, sp.csc_matrix, sp.coo_array, sp.lil_matrix, sp.dok_array])
def test_a_matrix_entry_is_the_weight_from_its_row_to_its_column(form):
    sources, targets, weights = random_edges(2)
    matrix = form(sp.coo_array((weights, (sources, targets)), shape=(64, 64)))
    assert ranks(matrix) == close_to(exact_ranks(sources, targets, weights, range(64)))
    assert ranks(matrix, reverse=True) == close_to(exact_ranks(targets, sources, weights, range(64)))
    linked = close_to(exact_ranks(sources[weights > 0], targets[weights > 0], nodes=range(64)))
    assert ranks(matrix, weight=False) == linked
    assert ranks(matrix > 0) == linked


def test_a_matrix_with_repeats_adds_them_up_and_is_left_as_it_was():
    matrix = sp.csr_array(([1.0, 1, 1], [1, 1, 2], [0, 3, 3, 3]), shape=(3, 3))
    assert ranks(matrix) == close_to(exact_ranks([0, 0], [1, 2], [2, 1]))
    assert matrix.indices.tolist() == [1, 1, 2]


def test_opposite_weights_add_up_even_where_all_are_one():
    matrix = sp.csr_array([[0, 1, 1], [1, 0, 0], [0, 0, 0]])
    for graph in (matrix, {0: {1: 1, 2: 1}, 1: {0: 1}}, nx.DiGraph(matrix), [(0, 1, 1), (0, 2, 1), (1, 0, 1)]):
        assert ranks(graph, undirected=True) == close_to(exact_ranks([0, 0, 1, 2], [1, 2, 0, 0], [2, 1, 2, 1]))
        assert ranks(graph, undirected=True, weight=False) == close_to(exact_ranks([0, 0, 1, 2], [1, 2, 0, 0]))


def test_text_and_numbers_are_different_labels():
    for table in (pa.table({"a": [2], "b": ["02"]}), pd.DataFrame({"a": [2], "b": ["02"]})):
        assert ranks(table) == close_to(exact_ranks([2], ["02"]))


def test_a_table_has_weights_only_if_asked():
    sources, targets, weights = random_edges(3)
    frame = pd.DataFrame({"cost": weights, "b": targets, "a": sources})
    for table in (frame, pa.Table.from_pandas(frame)):
        assert ranks(table, columns=("a", "b")) == close_to(exact_ranks(sources, targets))
        assert ranks(table, columns=("a", "b"), weight="cost") == close_to(exact_ranks(sources, targets, weights))


def test_the_options_that_shape_a_graph_do_so_in_memory():
    sources, targets, _ = random_edges(4)
    links = sources != targets
    both = np.concatenate([sources, targets[links]]), np.concatenate([targets, sources[links]])
    for graph in ((sources, targets), list(zip(sources.tolist(), targets.tolist(), strict=True))):
        assert ranks(graph, undirected=True, repeats="count") == close_to(exact_ranks(*both, np.ones(len(both[0]))))
        expected = exact_ranks(targets[links], sources[links], nodes=sources)
        assert ranks(graph, reverse=True, self_loops="drop") == close_to(expected)


def test_files_take_the_options_of_the_command_line(tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"a title\nw,x,y\n2,caf\xe9,b\n6,caf\xe9,c\n"))
    (tmp_path / "nodes.txt").write_text("lonely\n")
    found = ranks([tmp_path / "a.csv.gz"], columns=("x", 3), weight="w", skip=1, nodes=tmp_path / "nodes.txt")
    cafe = os.fsdecode(b"caf\xe9")
    assert found == close_to(exact_ranks([cafe, cafe], ["b", "c"], [2, 6], ["lonely"]))


@pytest.mark.parametrize(
    ("graph", "options", "error", "words"),
    [
        ("absent.txt", {}, pr_gpu.Error, "cannot open absent.txt"),
        ({}, {}, pr_gpu.Error, "no nodes"),
        (np.zeros((0, 2), int), {}, pr_gpu.Error, "no nodes"),
        (5, {}, TypeError, "no graph"),
        ({"a": "bc"}, {}, TypeError, "one string"),
        ([(1, 2, 3, 4)], {}, TypeError, "an edge is"),
        ([(1, 2, "heavy")], {}, TypeError, "number"),
        ([(1, 2, -1)], {}, ValueError, "finite weight"),
        (([1], [2], [np.nan]), {}, ValueError, "finite weight"),
        (([1, 2], [2]), {}, ValueError, "one length"),
        (([1], [2]), {"nodes": 2}, ValueError, "number of nodes"),
        (([-1], [0]), {"nodes": 2}, ValueError, "negative"),
        ((np.array([1.5]), np.array([2.0])), {}, ValueError, "whole number"),
        ((np.array([1], "u8"), np.array([2], "i8")), {}, ValueError, "uint64"),
        (np.eye(2, dtype=int), {}, ValueError, "does not say"),
        (np.ones((5, 5), int), {}, ValueError, "does not say"),
        (sp.csr_array((2, 3)), {}, ValueError, "square"),
        (pd.DataFrame({"a": ["x", None], "b": ["y", "z"]}), {}, ValueError, "lacks a source"),
        ((pd.Series(["a", "b"]), pd.Series(["b", None])), {}, ValueError, "lacks a source"),
        ((np.ma.array([1, 2], mask=[0, 1]), np.array([2, 3])), {}, ValueError, "lacks a source"),
        ([("a", float("nan"))], {}, ValueError, "lacks a source"),
        (nx.path_graph(3).edges, {}, TypeError, "give the graph"),
        (pd.Series({"a": ["b"]}), {}, TypeError, "a dict"),
        ({1: pd.Series([2, 3])}, {}, TypeError, "a list, or a dict"),
        (list(np.array([[0, 1], [1, 2], [2, 0]])), {}, ValueError, "edges or columns"),
        (((0, 1, 2), (1, 2, 0)), {}, ValueError, "edges or columns"),
        (pa.table({"a": [1, None], "b": [2, 3]}), {}, ValueError, "lacks a source"),
        (pd.DataFrame({"a": [1], "b": [2], "c": [3]}), {}, pr_gpu.Error, "with columns A,B"),
        (FRAME, {"weight": "cost"}, ValueError, "no column 'cost'"),
        (BASE, {"skip": 1}, ValueError, "for files"),
        (BASE, {"device": "tpu"}, ValueError, "device must be"),
        (BASE, {"alpha": 0.5}, TypeError, "alpha"),
    ],
)
def test_bad_input_is_named(graph, options, error, words):
    with pytest.raises(error, match=words):
        pr_gpu.pagerank(graph, **options)
