"""Numba compilation that also works where its cache is damaged or cannot be written."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from traceback import walk_tb
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic, overload

Function = TypeVar("Function", bound=Callable[..., Any])

# Checks for division by zero would keep loops from vector instructions; C wrappers only cost time to compile.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(function: Function) -> Function:
    """Compile on first call. Numba caches beside the source or, failing that, in the user's cache folder.

    Have the caller make every array: a kernel that calls `np.zeros` takes a tenth of a second more to load.
    """
    kernel = _kernel(function)

    @wraps(function)
    def run(*arguments: Any) -> Any:
        nonlocal kernel
        try:
            return kernel(*arguments)
        except Exception as error:  # A damaged file gives errors of many classes.
            if not _raised_while_loading(error):
                raise
        kernel = _kernel(function, anew=True)
        with suppress(OSError):  # The disk may be too full for the new cache.
            return kernel(*arguments)
        kernel = njit(**_OPTIONS)(function)
        return kernel(*arguments)

    # A kernel that calls this one compiles it into its own code, and so reads only its own cache.
    overload(run, jit_options=_OPTIONS, strict=False)(lambda *arguments: function)
    return cast(Function, run)


def _kernel(function: Callable[..., Any], *, anew: bool = False) -> Any:
    try:
        kernel = njit(cache=True, **_OPTIONS)(function)
        if anew:
            kernel.recompile()  # This empties the cache's index.
    except (RuntimeError, OSError):
        # No folder is writable. A shared temporary folder is no substitute: the cache holds code.
        return njit(**_OPTIONS)(function)
    return kernel


def _raised_while_loading(error: Exception) -> bool:
    """Machine code calls none of Numba's Python, so the kernel has then not begun to change its arrays."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__))
    return any(module.startswith("numba.") for module in modules)


@intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """In compiled code, `prefetch(array, index)` starts to load an element that will soon be read."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        flag = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        # For reading, into every level of the cache, as data.
        builder.call(function, [address, flag(0), flag(3), flag(1)])

    return types.void(array, types.intp), generate
