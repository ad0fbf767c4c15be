"""The keyword arguments, and their checks."""

from __future__ import annotations

import operator
import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Literal, TypedDict, TypeVar

from ._errors import UsageError

Value = TypeVar("Value")
Path = str | os.PathLike[str]
Seeds = Mapping[Any, float] | Iterable[Hashable]


class GraphOptions(TypedDict, total=False):
    """How a graph is read and built; see `Graph`."""

    weight: Hashable
    undirected: bool
    reverse: bool
    repeats: Literal["merge", "count"]
    self_loops: Literal["keep", "drop"]
    nodes: int | Path | Iterable[Hashable] | None
    columns: Sequence[Hashable] | None
    input_format: str | None
    skip: int | None
    marked_rows: Literal["data", "comments"] | None
    member: str | None
    device: Literal["auto", "gpu", "cpu", "reference"]
    gpu: int | None
    blocks: int | None
    threads: int | None
    validate: bool


class QueryOptions(TypedDict, total=False):
    """How each of many queries is solved; see `Graph.solve`."""

    max_iter: int | None
    iterations: int | None
    prove_top: int | None
    method: Literal["auto", "power"]
    dangling: Literal["teleport", "uniform", "self", "leak"] | Mapping[Any, float]
    exclude_seeds: bool
    scale: Literal[1, "n"]


class SolveOptions(QueryOptions, total=False):
    """How one solve goes; see `Graph.solve`."""

    personalize: Seeds | None
    start: Any
    trace: bool


class Options(GraphOptions, SolveOptions, total=False):
    """Those of `pagerank`."""


def refuse_unknown(options: Mapping[str, object], known: frozenset[str]) -> None:
    if not known.issuperset(options):
        raise TypeError(f"unexpected keyword argument {min(set(options) - known)!r}")


def choose(name: str, given: Hashable, choices: Mapping[Any, Value]) -> Value:
    try:
        return choices[given]
    except (KeyError, TypeError):
        raise UsageError(f"{name} must be one of {', '.join(map(repr, choices))}, not {given!r}") from None


def whole(name: str, given: int, least: int, most: int = 2**63) -> int:
    number = operator.index(given)
    if not least <= number <= most:
        limit = f"{least} or more" if most == 2**63 else f"from {least} to {most:,}"
        raise UsageError(f"{name} must be {limit}, not {number}")
    return number


def whole_or_none(name: str, given: int | None, least: int, most: int = 2**63) -> int | None:
    return None if given is None else whole(name, given, least, most)
