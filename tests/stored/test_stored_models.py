"""Models that release 0.1.0 stored open, and predict what they did then."""

import json

import pytest
from stored.pins import FOLDER, PROBES, TEXT, links, load, pinned_links, predictions

NEEDS_TORCH = {"deep-coref"}
NEURAL = {"deep-coref", "encoder-trees"}


@pytest.mark.parametrize("system", PROBES)
def test_a_model_of_format_1_predicts_what_it_did_when_it_was_stored(system):
    if system in NEEDS_TORCH:
        pytest.importorskip("torch")
        pytest.importorskip("transformers")
    pinned = json.loads((FOLDER / f"{system}-1.json").read_text())
    found = predictions(system)
    assert [row[:3] for row in found] == [row[:3] for row in pinned]
    # A network's sums depend on the runtime and on the processor.
    margin = 0.05 if system in NEURAL else 0.002
    for row, expected in zip(found, pinned, strict=True):
        assert row[3:] == pytest.approx(expected[3:], rel=1e-5, abs=margin), row[0]


def test_a_model_trained_on_predicted_layers_resolves_raw_text_as_it_did():
    assert links(load("predicted-layers")(TEXT)) == pinned_links()
