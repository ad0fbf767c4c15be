"""Solves, their results, and living in a Python process."""

import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pr_gpu
import pytest

from support import BASE, BASE_RANKS, ROOT, close_to, random_edges


def test_a_result_has_its_certificate_and_views_of_one_array():
    result = pr_gpu.pagerank(BASE, beta=0.8, tol=1e-8, trace=True)
    assert (result.converged, result.iterations) == (True, 20)
    assert result.delta == pytest.approx(5.5e-9, rel=1e-2)
    assert 0 < sum(abs(result.rank[label] - rank) for label, rank in BASE_RANKS.items()) <= result.error_bound < 3e-8
    assert result.trace[0] == close_to((1, 0, 0.2, 1))
    assert np.asarray(result) is result.array
    assert not result.array.flags.owndata
    assert list(result.rank.items()) == list(zip(result.labels, result.array, strict=True))
    assert [label for label, _ in result.top(99)] == list("ABCD") == result.to_pandas()["label"].tolist()
    assert result.top(1) == [("A", result.rank["A"])]
    assert result.top(0) == []


def test_the_module_and_its_command_give_the_same_bits(tmp_path):
    path = tmp_path / "g.txt"
    np.savetxt(path, np.stack(random_edges(5, 3000, 15000)[:2], axis=1), "%d")
    command = [Path(sys.executable).with_name("pr_gpu"), path]
    rows = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    result = pickle.loads(pickle.dumps(pr_gpu.pagerank(path)))
    assert dict(result.rank) == {label: float(rank) for label, rank in map(str.split, rows)}
    assert [label for label, _ in pr_gpu.pagerank(path).top(len(rows))] == [row.split()[0] for row in rows]


def test_not_converging_raises_an_error_that_carries_the_result():
    with pytest.raises(pr_gpu.NotConvergedError, match="raise max_iter") as caught:
        pr_gpu.pagerank(BASE, beta=0.8, max_iter=2)
    result = pickle.loads(pickle.dumps(caught.value)).result
    assert (result.converged, result.iterations, result.rank["A"]) == (False, 2, close_to(0.31))


def test_the_wider_model_has_its_known_values():
    graph = pr_gpu.Graph(BASE, validate=True)
    first = graph.solve(0.8, personalize=["B", "D"], exclude_seeds=True)
    assert graph.solve(0.8, iterations=1, scale="n").rank["A"] == close_to(4 * 7 / 20)
    assert graph.solve(0.8, start=graph.solve(0.8)).iterations == 1
    assert graph.solve(0.8, start={"A": 27, "B": 19, "gone": 5}).iterations == 1
    assert graph.solve(0.8, prove_top=1).iterations < 8
    assert first.top() == [("A", close_to(54 / 210)), ("C", close_to(38 / 210))]
    dead_end = {**BASE, "C": []}
    assert pr_gpu.pagerank(dead_end, beta=1, iterations=1, dangling="leak").rank_sum == close_to(3 / 4)
    trap = {"A": 15 / 148, "B": 19 / 148, "C": 95 / 148, "D": 19 / 148}
    for options in ({"dangling": "self"}, {"dangling": {"C": 3}}, {"dangling": "self", "blocks": 2}):
        assert dict(pr_gpu.pagerank(dead_end, beta=0.8, **options).rank) == close_to(trap)


def test_queries_in_batches_match_single_solves():
    graph = pr_gpu.Graph(random_edges(6, 400, 3000), nodes=400)
    queries = [{seed: 1, seed + 1: 3} for seed in range(19)]
    for query, result in zip(queries, graph.solve_each(iter(queries)), strict=True):
        assert result.array == close_to(graph.solve(personalize=query, method="power").array)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"beta": 2}, "^beta must be"),
        ({"max_iter": 0}, "max_iter must be"),
        ({"max_iter": 3, "iterations": 3}, "leave out max_iter"),
        ({"personalize": ["Z"]}, "'Z' is not a node"),
        ({"personalize": []}, "no seed"),
        ({"personalize": {"A": 0}}, "one above 0"),
        ({"personalize": {"A": -1}}, "0 or more"),
        ({"personalize": pd.Series(["A"])}, "labels or weights"),
        ({"personalize": np.array([0, 0, 1, 0])}, "no vector"),
        ({"exclude_seeds": True}, "needs seeds"),
        ({"start": [1, 2]}, "each node"),
        ({"start": {"Z": 1}}, "some node"),
    ],
)
def test_wrong_arguments_are_named(options, words):
    with pytest.raises(pr_gpu.UsageError, match=words):
        pr_gpu.pagerank(BASE, **options)


def test_another_thread_runs_during_a_solve_and_ctrl_c_ends_it():
    graph = pr_gpu.Graph(BASE)
    # A process that was started in the background ignores it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        graph.solve(iterations=10**12)
    assert dict(graph.solve(0.8).rank) == close_to(BASE_RANKS)


def test_threads_may_share_a_graph():
    graph = pr_gpu.Graph(random_edges(7, 3000, 30000))
    betas = np.linspace(0.1, 0.9, 24)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(graph.solve, betas))
    for beta, result in zip(betas, together, strict=True):
        assert np.array_equal(result.array, graph.solve(beta).array)


def top_with_threads():
    return pr_gpu.pagerank(random_edges(8, 30000, 400000), threads=2).top(1)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_can_use_threads_too():
    expected = top_with_threads()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(top_with_threads).get(60) == expected


def test_a_memory_limit_sends_a_file_through_scratch_space(tmp_path):
    (tmp_path / "g.txt").write_text("".join(f"{node} {node // 2}\n" for node in range(600_000)))
    program = "import pr_gpu; pr_gpu.set_limits(memory=64 << 20, scratch='{}'); print(pr_gpu.pagerank('g.txt').top(1))"

    def run(scratch):
        return subprocess.run([sys.executable, "-c", program.format(scratch)], cwd=tmp_path, capture_output=True)

    assert run(".").stdout.startswith(b"[('0', ")
    assert b"absent" in run("absent").stderr.splitlines()[-1]


def test_importing_needs_only_numpy_and_the_version_is_the_projects():
    program = "import sys, pr_gpu; print(pr_gpu.__version__, {'networkx', 'pandas', 'scipy'} & set(sys.modules))"
    version, heavy = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.split()
    assert heavy == "set()"
    assert f"VERSION {version} " in (ROOT / "CMakeLists.txt").read_text()
