"""PageRank on an NVIDIA GPU or on all CPU cores: fp64 ranks with a proven error bound, the same bits on every run.

`pagerank` ranks a graph in one call, and `Graph` keeps one built for many solves.
"""

import os

from . import _core
from ._errors import CheckError, Error, NotConvergedError, UsageError
from ._graph import Graph, pagerank
from ._options import whole as _whole
from ._result import Result, Step

__all__ = [
    "CheckError",
    "Error",
    "Graph",
    "NotConvergedError",
    "Result",
    "Step",
    "UsageError",
    "describe_build",
    "pagerank",
    "set_limits",
]
__version__: str = _core.VERSION


def describe_build() -> str:
    """The CUDA version and the architectures that were built in, or "no CUDA"."""
    return _core.describe_build()


def set_limits(*, memory: int | None = None, scratch: str | os.PathLike[str] | None = None) -> None:
    """Limits all of pr_gpu in this process. Not while another thread is using it.

    Args:
        memory: The bytes that its graphs and results may take together. A file that needs more is ranked in blocks.
        scratch: The folder for what does not fit; by default $TMPDIR, or else /var/tmp.
    """
    if memory is not None:
        _core.set_memory_limit(_whole("memory", memory, _core.LEAST_MEMORY))
    if scratch is not None:
        _core.set_scratch_folder(scratch)
