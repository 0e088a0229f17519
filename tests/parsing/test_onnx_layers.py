import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coreftree.parsing.front_end import load_front_end
from coreftree.parsing.onnx_layers import BiLstm, Dense


@given(st.integers(1, 200), st.integers(1, 40), st.integers(1, 40))
def test_a_product_is_right_and_each_row_is_as_if_alone(rows, depth, size):
    random = np.random.default_rng(0)
    x, weights = (random.standard_normal((height, depth), np.float32) for height in (rows, size))
    bias = random.standard_normal(size, np.float32)
    dense = Dense(weights, bias)
    together = dense(x)
    np.testing.assert_allclose(together, x @ weights.T + bias, atol=1e-4)
    for row in range(0, rows, 7):
        assert np.array_equal(dense(x[row : row + 1])[0], together[row])


def test_the_encoder_computes_what_pytorch_trained():
    torch = pytest.importorskip("torch")
    torch.manual_seed(0)
    layers = torch.nn.ModuleList(torch.nn.LSTM(width, 4, bidirectional=True) for width in (5, 8))
    sequences = [torch.randn(length, 5) for length in (20, 6, 3, 3, 1)]
    with torch.no_grad():
        expected = torch.cat([(first := layers[0](x)[0]) + layers[1](first)[0] for x in sequences])
    encoder = BiLstm({f"stack.{name}": value.numpy() for name, value in layers.state_dict().items()}, "stack")
    encoded = encoder(torch.cat(sequences).numpy(), np.arange(33), np.array([20, 6, 3, 3, 1]))
    np.testing.assert_allclose(encoded, expected.numpy(), atol=1e-5)


def test_the_network_gives_the_same_bits_in_any_batch():
    network = load_front_end()._network
    words = "Anna lost her keys , and Ben found them under the old sofa .".split()  # noqa: SIM905
    windows = [words[start:] for start in range(len(words))]
    for window, together in zip(windows, network.split(windows), strict=True):
        assert np.array_equal(network.split([window])[0], together)
    for window, together in zip(windows, network.annotate(windows), strict=True):
        assert np.array_equal(network.annotate([window])[0], together)
