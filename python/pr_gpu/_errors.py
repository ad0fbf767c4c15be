"""What can go wrong."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._result import Result


class Error(Exception):
    """Bad input, or a failure of I/O or of the device."""


class UsageError(Error, ValueError):
    """An argument that is out of range, or that contradicts another."""


class CheckError(Error):
    """A result that failed its validation, or a step that did not conserve the rank sum."""


class NotConvergedError(Error):
    """A solve that stopped above its tolerance. `result` has its last ranks, and their error bound."""

    def __init__(self, message: str, result: Result) -> None:
        super().__init__(message, result)
        self.result = result

    def __str__(self) -> str:
        return str(self.args[0])
