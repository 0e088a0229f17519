"""Numba compilation that also works where the package cannot be written to."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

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


@intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """In compiled code, `prefetch(array, index)` starts to load an element that will soon be read."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        flag = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        # For reading, into every level of the cache, as data.
        builder.call(function, [address, flag(0), flag(3), flag(1)])

    return types.void(array, types.intp), generate
