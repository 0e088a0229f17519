"""Matrix products in which a row's result does not depend on the other rows.

BLAS sums a row in an order that depends on its place in the matrix and on the number of threads, so a close
call in the parser would go one way or the other by which documents share a batch. Here each sum runs
from first to last. The weights are also laid out once, which BLAS would do on every step of an LSTM.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from coreftree.learning.compiled import compiled

# A tile of sums fills 12 of AVX2's 16 registers. The inputs of a block of rows stay in the L2 cache.
_ROWS, _COLUMNS, _BLOCK = 6, 16, 96


@intrinsic
def _add_tile(typing: Any, out: Any, x: Any, panels: Any, row: Any, panel: Any) -> Any:
    """One tile of `_add_product`, as vector instructions: Numba's own loops keep no sums in registers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        out, x, panels = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args, arguments[:3], strict=False)
        )
        row, panel = arguments[3:]
        number, vector = row.type, ir.VectorType(ir.FloatType(), _COLUMNS)
        lanes = ir.VectorType(ir.IntType(32), _COLUMNS)(None)
        multiply_add = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(vector, [vector] * 3), f"llvm.fmuladd.v{_COLUMNS}f32"
        )

        def at(pointer: Any, count: Any, size: Any) -> Any:
            return builder.gep(pointer, [builder.mul(count, size)])

        def columns(pointer: Any, count: Any) -> Any:
            return builder.bitcast(at(pointer, count, number(_COLUMNS)), vector.as_pointer())

        (height, width), depth = cgutils.unpack_tuple(builder, out.shape), builder.extract_value(x.shape, 1)
        # Past the last row, a tile works that row out again, and stores the same values twice.
        rows = [builder.add(row, number(step)) for step in range(_ROWS)]
        last = builder.sub(height, number(1))
        rows = [builder.select(builder.icmp_signed("<", own, last), own, last) for own in rows]
        inputs = [at(x.data, own, depth) for own in rows]
        targets = [columns(at(out.data, own, width), panel) for own in rows]
        sums = [cgutils.alloca_once_value(builder, builder.load(target, align=4)) for target in targets]
        first = at(panels.data, builder.mul(panel, depth), number(_COLUMNS))
        with cgutils.for_range(builder, depth) as loop:
            weights = builder.load(columns(first, loop.index), align=4)
            for own, total in zip(inputs, sums, strict=True):
                value = builder.load(builder.gep(own, [loop.index]))
                alone = builder.insert_element(vector(None), value, number(0))
                spread = builder.shuffle_vector(alone, alone, lanes)
                builder.store(builder.call(multiply_add, [spread, weights, builder.load(total)]), total)
        for target, total in zip(targets, sums, strict=True):
            builder.store(builder.load(total), target, align=4)

    return types.void(out, x, panels, types.intp, types.intp), generate


@compiled
def _add_product(out: np.ndarray, x: np.ndarray, panels: np.ndarray) -> None:
    for block in range(0, len(out), _BLOCK):
        for panel in range(len(panels)):
            for row in range(block, min(block + _BLOCK, len(out)), _ROWS):
                _add_tile(out, x, panels, row, panel)


class Dense:
    """`x @ weights.T + bias`, in single precision."""

    def __init__(self, weights: np.ndarray, bias: np.ndarray | float = 0.0) -> None:
        self._size, self._depth = weights.shape
        self._width = self._size + -self._size % _COLUMNS
        padded = np.zeros((self._width, self._depth), np.float32)
        padded[: self._size] = weights
        self._panels = np.ascontiguousarray(padded.reshape(-1, _COLUMNS, self._depth).transpose(0, 2, 1))
        self._bias = np.zeros(self._width, np.float32)
        self._bias[: self._size] = bias

    def __call__(self, x: np.ndarray) -> np.ndarray:
        return self.padded(x)[:, : self._size]

    def padded(self, x: np.ndarray) -> np.ndarray:
        """The result with some columns of zeros after it, as `add_to` needs it."""
        out = np.empty((len(x), self._width), np.float32)
        out[:] = self._bias
        self.add_to(out, x)
        return out

    def add_to(self, out: np.ndarray, x: np.ndarray) -> None:
        """Add the product, without the bias."""
        # The kernel checks no bounds.
        fits = x.shape == (len(out), self._depth) and out.shape[1:] == (self._width,)
        if not (fits and out.flags.c_contiguous and out.dtype == np.float32):
            raise ValueError(f"cannot add the product of {x.shape} and {self._panels.shape} to {out.shape}")
        _add_product(out, np.ascontiguousarray(x, np.float32), self._panels)
