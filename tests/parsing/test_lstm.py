import numpy as np
import pytest

from coreftree.parsing.lstm import BiLstm


def test_the_encoder_computes_what_pytorch_trained():
    torch = pytest.importorskip("torch")
    torch.manual_seed(0)
    layers = torch.nn.ModuleList(torch.nn.LSTM(width, 4, bidirectional=True) for width in (5, 8))
    sequences = [torch.randn(length, 5) for length in (6, 3, 3, 1)]
    with torch.no_grad():
        expected = torch.cat([(first := layers[0](x)[0]) + layers[1](first)[0] for x in sequences])
    encoder = BiLstm({f"stack.{name}": value.numpy() for name, value in layers.state_dict().items()}, "stack")
    encoded = encoder(torch.cat(sequences).numpy(), np.arange(13), np.array([6, 3, 3, 1]))
    np.testing.assert_allclose(encoded, expected.numpy(), atol=1e-5)
