"""Models that the releases stored open, and score each arc as they did then. Their chains may change."""

import pytest
from stored.pins import PROBES, TEXT, arc_scores, load, pinned

import coreftree

NEURAL = {"deep-coref-1", "encoder-trees-1", "adapters-2", "distilled-2"}


@pytest.mark.parametrize("name", PROBES)
def test_a_model_scores_arcs_as_it_did_when_it_was_stored(name, tmp_path, monkeypatch):
    monkeypatch.setenv("COREFTREE_CACHE", str(tmp_path))
    if name == "deep-coref-1":
        pytest.importorskip("torch")
    found, expected = arc_scores(name), pinned("arc-scores")[name]
    assert [row[:2] for row in found] == [row[:2] for row in expected]
    # A network's sums depend on the runtime and on the processor, and more so in 8 bits.
    for (words, arcs, total), (_, _, before) in zip(found, expected, strict=True):
        margin = 0.05 * arcs if name in NEURAL else 0.002
        assert total == pytest.approx(before, rel=1e-5, abs=margin), words


@pytest.mark.parametrize("name", ["predicted-layers-1", "predicted-layers-2", "distilled-2"])
def test_a_model_resolves_raw_text_and_can_be_saved_again(name, tmp_path):
    resolver = load(name)
    result = resolver(TEXT)
    assert any({"John Weber", "He"} <= {mention.text for mention in chain} for chain in result.chains)
    resolver.save(tmp_path / "again")
    again = coreftree.load(tmp_path / "again")
    assert again(TEXT).to_dict() == result.to_dict()
    assert again.info()["training"] == resolver.info()["training"] != {}
