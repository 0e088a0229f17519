"""Writing an ONNX graph and opening it on ONNX Runtime.

The field numbers are those of onnx.proto. The onnx package would write them too, but importing it takes
over a second, which every run of the default model would pay.
"""

from __future__ import annotations

import struct
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from coreftree.onnx_runtime import onnxruntime

FUSED = "com.microsoft"
"""The domain of the runtime's own operators."""
_TYPES = {"float32": 1, "int8": 3, "int32": 6, "int64": 7}
_IR_VERSION, _OPERATOR_SETS = 8, {"": 17, FUSED: 1}

Value = int | float | str | bytes


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _message(*fields: tuple[int, Value | Sequence[Value]]) -> bytes:
    """Protobuf's wire format. A list stands for a repeated field."""
    parts = []
    for number, values in fields:
        for value in [values] if isinstance(values, int | float | str | bytes) else values:
            if isinstance(value, int):
                parts += [_varint(number << 3), _varint(value)]
            elif isinstance(value, float):
                parts += [_varint(number << 3 | 5), struct.pack("<f", value)]
            else:
                data = value.encode() if isinstance(value, str) else value
                parts += [_varint(number << 3 | 2), _varint(len(data)), data]
    return b"".join(parts)


def _attribute(name: str, value: int | float | str | list[int]) -> bytes:
    field, kind = {float: (2, 1), int: (3, 2), str: (4, 3), list: (8, 7)}[type(value)]
    return _message((1, name), (field, value), (20, kind))


def _tensor(name: str, array: np.ndarray, *, inline: bool) -> bytes:
    elsewhere = _message((13, _message((1, "location"), (2, "memory"))), (14, 1))
    head = _message((1, array.shape), (2, _TYPES[array.dtype.name]), (8, name))
    return head + (_message((9, array.tobytes())) if inline else elsewhere)


def _port(name: str, kind: str) -> bytes:
    return _message((1, name), (2, _message((1, _message((1, _TYPES[kind]))))))


class GraphBuilder:
    def __init__(self) -> None:
        self._nodes: list[bytes] = []
        self._constants: dict[str, np.ndarray] = {}

    def node(self, kind: str, *inputs: str | np.ndarray, domain: str = "", **attributes: Any) -> str:
        """Add an operator on named values and arrays, and give the name of its output."""
        output, names = f"{kind}{len(self._nodes)}", []
        for number, given in enumerate(inputs):
            names.append(given if isinstance(given, str) else f"{output}.{number}")
            if not isinstance(given, str):
                self._constants[names[-1]] = np.ascontiguousarray(given)
        settings = [_attribute(*item) for item in attributes.items()]
        self._nodes.append(_message((1, names), (2, output), (4, kind), (5, settings), (7, domain)))
        return output

    def session(self, inputs: Mapping[str, str], outputs: Sequence[str], *, pooled: bool = True) -> Any:
        """`inputs` has each one's dtype. A `pooled` session keeps its working memory between runs."""
        # Matrices go to the runtime beside the graph, which would otherwise hold two more copies of them.
        matrices = {name: array for name, array in self._constants.items() if array.ndim > 1}
        graph = _message(
            (1, self._nodes),
            (2, "graph"),
            (5, [_tensor(name, array, inline=array.ndim < 2) for name, array in self._constants.items()]),
            (11, [_port(*item) for item in inputs.items()]),
            (12, [_port(name, "float32") for name in outputs]),
        )
        sets = [_message((1, domain), (2, version)) for domain, version in _OPERATOR_SETS.items()]
        options = onnxruntime.SessionOptions()
        # Callers run windows side by side. A pool of the runtime's own would not survive a fork.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern, options.enable_cpu_mem_arena = False, pooled
        options.log_severity_level = 4
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in matrices.values()]
        options.add_external_initializers(list(matrices), values)
        model = _message((1, _IR_VERSION), (7, graph), (8, sets))
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
