import json

import pytest
from stored.pins import FOLDER, PROBES, predictions


@pytest.mark.parametrize("system", PROBES)
def test_a_model_of_format_1_predicts_what_it_did_when_it_was_stored(system):
    pinned = json.loads((FOLDER / f"{system}-1.json").read_text())
    found = predictions(system)
    assert [row[:3] for row in found] == [row[:3] for row in pinned]
    for row, expected in zip(found, pinned, strict=True):
        assert row[3:] == pytest.approx(expected[3:], rel=1e-5, abs=0.002), row[0]
