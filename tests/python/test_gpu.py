"""Graphs on a GPU, and arrays that already lie there."""

import ctypes
import os

import numpy as np
import pr_gpu
import pytest

from support import BASE, BASE_RANKS, close_to, random_edges


@pytest.fixture(autouse=True)
def gpu():
    try:
        pr_gpu.Graph(BASE, device="gpu")
    except pr_gpu.Error as error:
        assert "PR_GPU_REQUIRE_GPU" not in os.environ, error
        pytest.skip(str(error))


class SimulatedArray:
    """DLPack for memory from the CUDA runtime that a simulator has preloaded. The host cannot read that memory."""

    def __init__(self, values):
        self.values = np.ascontiguousarray(values)
        self.shape, self.dtype = self.values.shape, self.values.dtype
        self.address = ctypes.c_void_p()
        runtime, size = ctypes.CDLL(None), ctypes.c_size_t(self.values.nbytes)
        assert runtime.cudaMalloc(ctypes.byref(self.address), size) == 0
        assert runtime.cudaMemcpy(self.address, ctypes.c_void_p(self.values.ctypes.data), size, 1) == 0

    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, **_):
        capsule = self.values.__dlpack__()
        open_capsule = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        tensor = open_capsule(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
        # A DLTensor starts with its address and its kind of device.
        ctypes.c_void_p.from_address(tensor).value = self.address.value
        ctypes.c_int.from_address(tensor + 8).value = 2
        return capsule


@pytest.fixture(params=["simulated"] if "GPUSIM" in os.environ else ["cupy", "torch"])
def to_card(request):
    if request.param == "simulated":
        return SimulatedArray
    library = pytest.importorskip(request.param)
    return library.asarray if request.param == "cupy" else lambda values: library.as_tensor(values).cuda()


def test_the_base_graph_has_its_known_ranks():
    graph = pr_gpu.Graph(BASE, device="gpu")
    assert graph.device == "gpu"
    assert dict(graph.solve(0.8).rank) == close_to(BASE_RANKS)


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        (2, {}),
        (2, {"nodes": 2500, "reverse": True}),
        (2, {"undirected": True, "self_loops": "drop"}),
        (2, {"repeats": "count"}),
        (3, {"undirected": True}),
    ],
)
def test_arrays_on_the_card_give_the_ranks_of_those_on_the_host(to_card, columns, options):
    sources, targets, weights = random_edges(9, 2000, 9000)
    targets = np.where(targets % 3 == 0, sources + targets % 2, targets)
    spread = 1 if "nodes" in options else -(10**5)
    arrays = ((sources * spread).astype("i4"), targets * spread, weights.astype("f4"))[:columns]
    graph = pr_gpu.Graph(tuple(map(to_card, arrays)), **options)
    expected = pr_gpu.Graph(arrays, device="reference", **options)
    assert (graph.device, graph.edges, graph.dead_ends) == ("gpu", expected.edges, expected.dead_ends)
    assert dict(graph.solve(iterations=5).rank) == close_to(dict(expected.solve(iterations=5).rank), 1e-15)


@pytest.mark.parametrize(
    ("arrays", "options", "words"),
    [
        (([0], [5]), {"nodes": 5}, "number of nodes"),
        (([0], [1], [-1.0]), {}, "finite weight"),
        (([0.0], [1.0]), {}, "integers"),
        (([0], [1, 2]), {}, "one length"),
        (([0], [1]), {"device": "cpu"}, "copy them to the host"),
    ],
)
def test_bad_arrays_on_the_card_are_named(to_card, arrays, options, words):
    with pytest.raises(pr_gpu.UsageError, match=words):
        pr_gpu.Graph(tuple(to_card(np.array(array)) for array in arrays), **options)
