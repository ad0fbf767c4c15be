"""The backend against NetworkX itself."""

import copy
import os
import pickle
import random
import re
import subprocess
import sys

import networkx as nx
import pytest

from support import close_to

pytestmark = pytest.mark.filterwarnings("ignore:Note. conversions to backend graphs")


def outcome(graph, backend, **arguments):
    try:
        return nx.pagerank(graph, backend=backend, **arguments)
    except (nx.PowerIterationFailedConvergence, ZeroDivisionError) as error:
        return type(error)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_seeded_graphs_and_arguments_give_networkxs_ranks_or_its_error(kind):
    chance = random.Random(1)
    labels = [*range(12), "a", (1, 2), 2.5]

    def vector():
        return {
            label: chance.choice([0, 1, 4.5]) for label in chance.sample([*labels, "no node"], chance.randint(1, 9))
        }

    kinds = set()
    for _ in range(40):
        graph = kind()
        graph.add_nodes_from(chance.sample(labels, 5))
        for _ in range(chance.randint(0, 40)):
            names = chance.sample(["weight", "cost"], chance.randint(0, 2))
            graph.add_edge(*chance.choices(labels, k=2), **{name: chance.choice([0, 1, 3, 0.25]) for name in names})
        # The later calls find the graph in NetworkX's cache.
        for weight in ("weight", None, "cost"):
            arguments = {name: vector() for name in ("personalization", "nstart", "dangling") if chance.random() < 0.4}
            arguments |= {"alpha": chance.choice([0, 0.5, 0.85, 1]), "tol": chance.choice([1e-2, 1e-6, 1e-10])}
            expected = outcome(graph, "networkx", weight=weight, **arguments)
            found = outcome(graph, "pr_gpu", weight=weight, **arguments)
            assert found == (close_to(expected, 1e-13) if isinstance(expected, dict) else expected)
            assert not isinstance(found, dict) or list(found) == list(graph)
            kinds.add(dict if isinstance(found, dict) else found)
    assert len(kinds) == 3


def test_a_cached_graph_can_be_changed_copied_and_pickled():
    graph = nx.path_graph(5, nx.DiGraph)
    nx.pagerank(graph, backend="pr_gpu")
    for other in (pickle.loads(pickle.dumps(graph)), copy.deepcopy(graph), graph):
        assert nx.pagerank(other, backend="pr_gpu") == close_to(nx.pagerank(other))
        other.add_edge(4, 2)
        assert nx.pagerank(other, backend="pr_gpu") == close_to(nx.pagerank(other))


def test_a_view_follows_its_graph():
    graph = nx.path_graph(5, nx.DiGraph)
    view = graph.subgraph([0, 1, 2])
    nx.pagerank(view, backend="pr_gpu")
    graph.add_edge(2, 1)
    assert nx.pagerank(view, backend="pr_gpu") == close_to(nx.pagerank(view))


def test_what_is_no_markov_chain_is_not_implemented():
    with pytest.raises(NotImplementedError):
        nx.pagerank(nx.DiGraph([(0, 1, {"weight": -1})]), backend="pr_gpu")


def test_networkxs_own_tests_pass_with_the_backend_doing_the_work(tmp_path):
    module = "networkx.algorithms.link_analysis.tests.test_pagerank"
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "-rP", "--log-level=DEBUG", "--pyargs", module],
        env={**os.environ, "NETWORKX_TEST_BACKEND": "pr_gpu", "NETWORKX_FALLBACK_TO_NX": "1"},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout
    assert not re.search("xfailed|skipped", run.stdout.splitlines()[-1])
    # Only what the tests use to make their graphs and matrices falls back.
    assert run.stdout.count("Using backend 'pr_gpu' for call to 'pagerank'") >= 18
    assert not re.search("[Ff]alling back.*call to 'pagerank'", run.stdout)
