"""Running an encoder's layers on ONNX Runtime. The graph is built here, and never read from a file."""

from __future__ import annotations

from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from coreftree.systems.encoder_trees.weights import EncoderWeights

_FUSED = "com.microsoft"
_ACTIVATIONS = {"gelu": ("Gelu", _FUSED), "gelu_new": ("FastGelu", _FUSED), "relu": ("Relu", "")}


class _GraphBuilder:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: dict[str, np.ndarray] = {}

    def node(self, kind: str, *inputs: str | np.ndarray, domain: str = "", **attributes: Any) -> str:
        output = f"{kind}{len(self.nodes)}"
        names = [given if isinstance(given, str) else f"{output}.{n}" for n, given in enumerate(inputs)]
        self.constants |= {
            n: given for n, given in zip(names, inputs, strict=True) if not isinstance(given, str)
        }
        self.nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output


class _EncoderBuilder(_GraphBuilder):
    def __init__(self, weights: EncoderWeights) -> None:
        super().__init__()
        self.weights = weights

    def dense(self, name: str, inputs: str) -> str:
        arrays = self.weights.arrays
        weight, bias = np.ascontiguousarray(arrays[f"{name}.weight"].T), arrays[f"{name}.bias"]
        if not self.weights.rounded:
            return self.node("Add", self.node("MatMul", inputs, weight), bias)
        smooth = self.node("Mul", inputs, 1 / arrays[f"{name}.smoothing"])
        # One scale for each window, so that a text's result does not depend on its neighbours.
        steps = arrays[f"{name}.steps"]
        return self.node("DynamicQuantizeMatMul", smooth, weight, steps, "", bias, domain=_FUSED)

    def norm(self, name: str, change: str, states: str) -> str:
        gain, bias = (self.weights.arrays[f"{name}.{kind}"] for kind in ("weight", "bias"))
        epsilon = float(self.weights.architecture.epsilon)
        return self.node("LayerNormalization", self.node("Add", change, states), gain, bias, epsilon=epsilon)

    def layer(self, number: int, states: str) -> tuple[str, str, str]:
        """The new states, and the queries and keys."""
        architecture = self.weights.architecture
        query, key, value = (self.dense(f"{number}.{name}", states) for name in ("query", "key", "value"))
        mixed = self.node(
            "MultiHeadAttention", query, key, value, domain=_FUSED, num_heads=architecture.heads
        )
        states = self.norm(f"{number}.mixed", self.dense(f"{number}.mix", mixed), states)
        kind, domain = _ACTIVATIONS[architecture.activation]
        wide = self.node(kind, self.dense(f"{number}.widen", states), domain=domain)
        return self.norm(f"{number}.narrowed", self.dense(f"{number}.narrow", wide), states), query, key

    def attention(self, query: str, key: str) -> str:
        """[pairs, 2, heads] How much of each mention's attention goes to the pieces of its partner."""
        heads = self.weights.architecture.heads
        split = np.array([-1, heads, self.weights.architecture.width // heads])
        asking = self.node(
            "Transpose", self.node("Reshape", self.node("MatMul", "means", query), split), perm=[1, 0, 2]
        )
        keys = self.node("Transpose", self.node("Reshape", key, split), perm=[1, 2, 0])
        shares = self.node("MatMul", self.node("Softmax", self.node("MatMul", asking, keys)), "cores")
        flat = self.node("Reshape", shares, np.array([heads, -1]))
        # Whole rows are far quicker to gather than single numbers.
        return self.node("Gather", self.node("Transpose", flat), "pairs", axis=0)


def _session(
    builder: _GraphBuilder, inputs: dict[str, int], outputs: list[str], *, pooled: bool = True
) -> Any:
    # The weights go to the runtime beside the graph, which would otherwise hold two more copies of them.
    large = {name: array for name, array in builder.constants.items() if array.ndim == 2}
    tensors = [numpy_helper.from_array(a, name) for name, a in builder.constants.items() if name not in large]
    for name, array in large.items():
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensors.append(
            TensorProto(name=name, dims=array.shape, data_type=kind, data_location=TensorProto.EXTERNAL)
        )
        tensors[-1].external_data.add(key="location", value="memory")
    graph = helper.make_graph(
        builder.nodes,
        "encoder",
        [helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items()],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
        tensors,
    )
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    options = onnxruntime.SessionOptions()
    # Callers run windows side by side. A pool of the runtime's own would not survive a fork.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern, options.enable_cpu_mem_arena = False, pooled
    options.log_severity_level = 4
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in large.values()]
    options.add_external_initializers(list(large), values)
    model = helper.make_model(graph, ir_version=8, opset_imports=versions).SerializeToString()
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class OnnxEncoder:
    """It never changes, so threads may share it."""

    def __init__(self, weights: EncoderWeights, attended: int) -> None:
        architecture, builder = weights.architecture, _EncoderBuilder(weights)
        states, found = "states", []
        for number in range(architecture.layers):
            states, query, key = builder.layer(number, states)
            if number >= architecture.layers - attended:
                found.append(builder.attention(query, key))
        inputs = dict.fromkeys(("states", "means", "cores"), TensorProto.FLOAT) | {"pairs": TensorProto.INT64}
        try:
            self._session = _session(builder, inputs, [states, *found])
        except Exception as error:  # The runtime's errors have no common class.
            raise ValueError(f"the encoder's arrays do not fit together: {error}") from None
        self._scale = np.float32((architecture.width // architecture.heads) ** -0.5)

    def __call__(
        self, states: np.ndarray, cores: np.ndarray, pairs: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """`cores` [mentions, pieces] marks each mention's pieces, and `pairs` [pairs, 2] joins mentions.

        Gives the top layer's states, and [pairs, layers * 2 * heads] the attention each way within a pair.
        """
        feed = {
            "states": states[None],
            "means": cores * (self._scale / cores.sum(1, keepdims=True)),
            "cores": np.ascontiguousarray(cores.T),
            "pairs": pairs * len(cores) + pairs[:, ::-1],
        }
        top, *shares = self._session.run(None, feed)
        attention = np.concatenate(shares, 1)
        return top[0], attention.reshape(len(pairs), attention.shape[1] * attention.shape[2])


class EightBitProduct:
    """A fixed matrix, given in steps, that multiplies rows about twice as fast as floats would."""

    def __init__(self, matrix: np.ndarray, steps: np.ndarray) -> None:
        builder = _GraphBuilder()
        output = builder.node(
            "DynamicQuantizeMatMul", "rows", np.ascontiguousarray(matrix.T), steps, domain=_FUSED
        )
        self._session = _session(builder, {"rows": TensorProto.FLOAT}, [output], pooled=False)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return self._session.run(None, {"rows": rows})[0]
