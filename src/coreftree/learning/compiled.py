"""Numba compilation that also works where the package cannot be written to."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])

# Checks for division by zero would keep loops from vector instructions; C wrappers only cost time to compile.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(function: Function) -> Function:
    """Compile on first call. Numba caches beside the source or, failing that, in the user's cache folder."""
    try:
        return cast(Function, njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:
        # Neither is writable. A shared temporary folder is no substitute: the cache holds code.
        return cast(Function, njit(**_OPTIONS)(function))
