"""Running an encoder's layers on ONNX Runtime. The graph is built here, and never read from a file."""

from __future__ import annotations

import numpy as np

from coreftree.learning.onnx_graph import FUSED, GraphBuilder
from coreftree.systems.encoder_trees.weights import EncoderWeights

_ACTIVATIONS = {"gelu": ("Gelu", FUSED), "gelu_new": ("FastGelu", FUSED), "relu": ("Relu", "")}


class _EncoderBuilder(GraphBuilder):
    def __init__(self, weights: EncoderWeights) -> None:
        super().__init__()
        self.weights = weights

    def dense(self, name: str, inputs: str) -> str:
        arrays = self.weights.arrays
        weight, bias = arrays[f"{name}.weight"].T, arrays[f"{name}.bias"]
        if not self.weights.rounded:
            return self.node("Add", self.node("MatMul", inputs, weight), bias)
        smooth = self.node("Mul", inputs, 1 / arrays[f"{name}.smoothing"])
        # One scale for each window, so that a text's result does not depend on its neighbours.
        steps = arrays[f"{name}.steps"]
        return self.node("DynamicQuantizeMatMul", smooth, weight, steps, "", bias, domain=FUSED)

    def norm(self, name: str, change: str, states: str) -> str:
        gain, bias = (self.weights.arrays[f"{name}.{kind}"] for kind in ("weight", "bias"))
        epsilon = float(self.weights.architecture.epsilon)
        return self.node("LayerNormalization", self.node("Add", change, states), gain, bias, epsilon=epsilon)

    def layer(self, number: int, states: str) -> tuple[str, str, str]:
        """The new states, and the queries and keys."""
        architecture = self.weights.architecture
        query, key, value = (self.dense(f"{number}.{name}", states) for name in ("query", "key", "value"))
        mixed = self.node("MultiHeadAttention", query, key, value, domain=FUSED, num_heads=architecture.heads)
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


class OnnxEncoder:
    """It never changes, so threads may share it."""

    def __init__(self, weights: EncoderWeights, attended: int) -> None:
        architecture, builder = weights.architecture, _EncoderBuilder(weights)
        states, found = "states", []
        for number in range(architecture.layers):
            states, query, key = builder.layer(number, states)
            if number >= architecture.layers - attended:
                found.append(builder.attention(query, key))
        inputs = dict.fromkeys(("states", "means", "cores"), "float32") | {"pairs": "int64"}
        try:
            self._session = builder.session(inputs, [states, *found])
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
        attention = np.concatenate(shares or [np.empty((len(pairs), 0, 0), np.float32)], 1)
        return top[0], attention.reshape(len(pairs), attention.shape[1] * attention.shape[2])


class EightBitProduct:
    """A fixed matrix, given in steps, that multiplies rows about twice as fast as floats would."""

    def __init__(self, matrix: np.ndarray, steps: np.ndarray) -> None:
        builder = GraphBuilder()
        output = builder.node("DynamicQuantizeMatMul", "rows", matrix.T, steps, domain=FUSED)
        self._session = builder.session({"rows": "float32"}, [output], pooled=False)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return self._session.run(None, {"rows": rows})[0]
