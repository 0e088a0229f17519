import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coreftree.parsing.dense import Dense
from coreftree.parsing.front_end import load_front_end


@given(st.integers(0, 200), st.integers(1, 40), st.integers(1, 40))
def test_a_product_is_right_and_each_row_is_as_if_alone(rows, depth, size):
    random = np.random.default_rng(0)
    x, weights = (random.standard_normal((height, depth), np.float32) for height in (rows, size))
    bias = random.standard_normal(size, np.float32)
    dense = Dense(weights, bias)
    together = dense(x)
    np.testing.assert_allclose(together, x @ weights.T + bias, atol=1e-4)
    for row in range(0, rows, 7):
        assert np.array_equal(dense(x[row : row + 1])[0], together[row])


def test_a_wrong_shape_never_reaches_the_kernel():
    with pytest.raises(ValueError, match="cannot add"):
        Dense(np.ones((4, 3)))(np.ones((2, 5)))


def test_the_network_gives_the_same_bits_in_any_batch():
    network = load_front_end()._network
    words = "Anna lost her keys , and Ben found them under the old sofa .".split()  # noqa: SIM905
    windows = [words[start:] for start in range(len(words))]
    for window, together in zip(windows, network.split(windows), strict=True):
        assert np.array_equal(network.split([window])[0], together)
