"""Fetching, converting and running an encoder."""

import json
import os
import shutil
import subprocess
import sys

import huggingface_hub
import numpy as np
import pytest
from systems.encoder_trees.tiny import DEV, conll, make_encoder, train

import coreftree
from coreftree import CoreftreeError, CoreftreeWarning
from coreftree.systems.encoder_trees.hub import Repository
from coreftree.systems.encoder_trees.runtime import OnnxEncoder
from coreftree.systems.encoder_trees.stored import Design

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from coreftree.systems.encoder_trees.layout import Layout  # noqa: E402
from coreftree.systems.encoder_trees.tunable import TunableEncoder, _attend_each, _attend_padded  # noqa: E402

PIECES = np.arange(5, 30)
CORES, PAIRS = np.eye(25, dtype=np.float32), np.array([[3, 1], [20, 7], [24, 0]])


def tunable(weights, tuned_layers=0):
    return TunableEncoder(weights, Design("tiny", None, 0, 2, tuned_layers, 2, 2, 400, 8, [], []))


@pytest.mark.parametrize("kind", ["Bert", "Roberta", "XLMRoberta", "Camembert", "Electra"])
def test_both_runtimes_compute_what_transformers_does(tmp_path, kind):
    folder = make_encoder(tmp_path, kind)
    reference = transformers.AutoModel.from_pretrained(folder, attn_implementation="eager").requires_grad_(
        False
    )
    expected = reference(torch.tensor(PIECES)[None], output_hidden_states=True, output_attentions=True)
    shares = [
        layer[0].numpy()[:, a, b].T for layer in expected.attentions[:2] for a, b in (PAIRS.T, PAIRS.T[::-1])
    ]
    weights = Repository(folder).load(2)
    for read in (OnnxEncoder(weights, 2), tunable(weights).read):
        states, attention = read(weights.embed(PIECES), CORES, PAIRS)
        assert states == pytest.approx(expected.hidden_states[2][0].numpy(), abs=1e-4)
        assert attention == pytest.approx(np.hstack(shares), abs=1e-4)


def test_8_bits_stay_near_32_forwards_and_backwards(folder):
    weights = Repository(folder).load(2)
    encoder = tunable(weights, 2)
    divisors, embedded = encoder.divisors([PIECES]), weights.embed(PIECES)
    exact, rounded = (
        OnnxEncoder(w, 2)(embedded, CORES, PAIRS)[0] for w in (weights, weights.in_8_bits(divisors))
    )
    assert 0 < np.linalg.norm(exact - rounded) < 0.1 * np.linalg.norm(exact)

    def gradient():
        states, _ = encoder.run(range(2), torch.tensor(embedded), Layout([CORES], [PAIRS], encoder.device))
        parts = torch.autograd.grad(states[:, 0].sum(), list(encoder.parameters.values()))
        return torch.cat([part.flatten() for part in parts])

    before = gradient()
    encoder.round_frozen(divisors)
    assert 0.95 < torch.cosine_similarity(before, gradient(), 0) < 1


def test_padded_windows_attend_on_a_gpu_as_single_ones_do_on_a_cpu():
    layout = Layout([CORES, CORES[:7, :7]], [PAIRS, PAIRS[:1]], torch.device("cpu"))
    query, key, value = torch.randn(3, 32, 2, 4, generator=torch.Generator().manual_seed(0))
    padded = _attend_padded(query, key, value, layout, layout.padding)
    assert torch.allclose(padded, _attend_each(query, key, value, layout.lengths), atol=1e-5)


def test_weights_in_shards_and_a_bare_vocabulary(folder, tmp_path):
    sharded = make_encoder(tmp_path, max_shard_size="10KB")
    (tmp_path / "tokenizer.json").unlink()
    assert not (tmp_path / "model.safetensors").exists()
    ours, theirs = Repository(folder).load(3), Repository(sharded).load(3)
    assert ours.fingerprint == theirs.fingerprint
    assert json.loads(ours.tokenizer)["model"] == json.loads(theirs.tokenizer)["model"]


def test_pytorch_resolves_when_a_device_is_named(resolver, tmp_path, monkeypatch, cache):
    resolver.save(tmp_path / "model")
    monkeypatch.setenv("COREFTREE_DEVICE", "cpu:0")
    monkeypatch.delattr(OnnxEncoder, "__call__")
    assert conll(coreftree.load(tmp_path / "model")) > 90


def test_resolving_imports_neither_pytorch_nor_transformers(resolver, tmp_path, cache):
    resolver.save(tmp_path / "model")
    program = (
        "import sys; sys.modules['torch'] = sys.modules['transformers'] = None; import coreftree; "
        "result = coreftree.load(sys.argv[1])('Anna lost her keys.'); result.explain(10)"
    )
    subprocess.run([sys.executable, "-c", program, tmp_path / "model"], check=True)


def test_the_converted_encoder_is_kept_and_a_damaged_copy_is_made_again(
    resolver, tmp_path, monkeypatch, cache
):
    resolver.save(tmp_path / "model")
    expected = coreftree.load(tmp_path / "model")(DEV[0]).to_dict()
    (kept,) = cache.iterdir()
    whole = kept.read_bytes()
    for damaged in (whole[:-100], whole[:-100] + bytes(100)):
        kept.write_bytes(damaged)
        assert coreftree.load(tmp_path / "model")(DEV[0]).to_dict() == expected
        assert kept.read_bytes() == whole
    monkeypatch.delattr(Repository, "load")
    assert coreftree.load(tmp_path / "model")(DEV[0]).to_dict() == expected


def test_a_cache_that_cannot_be_written_costs_only_a_warning(resolver, tmp_path, cache):
    resolver.save(tmp_path / "model")
    cache.write_text("a file")
    with pytest.warns(CoreftreeWarning, match="COREFTREE_CACHE"):
        assert conll(coreftree.load(tmp_path / "model")) > 90


def test_the_encoder_may_move_but_not_change(resolver, folder, tmp_path, monkeypatch, cache):
    resolver.save(tmp_path / "model")
    monkeypatch.setenv("COREFTREE_ENCODER", str(shutil.copytree(folder, tmp_path / "moved")))
    assert coreftree.load(tmp_path / "model")(DEV[0]).to_dict() == resolver(DEV[0]).to_dict()
    shutil.rmtree(cache)
    monkeypatch.setenv("COREFTREE_ENCODER", make_encoder(tmp_path / "other", seed=1))
    with pytest.raises(CoreftreeError, match="not those of the encoder that this model was trained with"):
        coreftree.load(tmp_path / "model")


def test_a_model_finds_its_own_among_several_encoders(resolver, folder, tmp_path, monkeypatch, cache):
    resolver.save(tmp_path / "model")
    folders = make_encoder(tmp_path / "other", seed=1), str(shutil.copytree(folder, tmp_path / "moved"))
    monkeypatch.setenv("COREFTREE_ENCODER", os.pathsep.join(folders))
    assert not cache.exists()
    assert coreftree.load(tmp_path / "model")(DEV[0]).to_dict() == resolver(DEV[0]).to_dict()


def test_an_encoder_that_cannot_be_downloaded(monkeypatch):
    def unreachable(*arguments, **options):
        raise ConnectionError("no route\nand many more lines")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", unreachable)
    with pytest.raises(CoreftreeError, match=r"^cannot download the encoder some/name \(no route\)\. Check"):
        train("some/name")


def test_pickled_weights_and_an_encoders_own_code_are_refused(folder, tmp_path):
    pickled, custom = (shutil.copytree(folder, tmp_path / name) for name in ("pickled", "custom"))
    torch.save(transformers.AutoModel.from_pretrained(folder).state_dict(), pickled / "pytorch_model.bin")
    (pickled / "model.safetensors").unlink()
    (custom / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (custom / "config.json").write_text(
        json.dumps({"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}})
    )
    for refused in (pickled, custom):
        with pytest.raises(CoreftreeError, match=r"cannot load the encoder|coreftree cannot run"):
            train(str(refused))
    assert not (tmp_path / "ran").exists()


def test_an_encoder_of_another_family_or_an_unknown_device(folder, tmp_path, monkeypatch):
    transformers.GPT2Config().save_pretrained(tmp_path / "gpt")
    with pytest.raises(CoreftreeError, match="gpt2 model that coreftree cannot run"):
        train(str(tmp_path / "gpt"))
    monkeypatch.setenv("COREFTREE_DEVICE", "abacus")
    with pytest.raises(CoreftreeError, match="cannot use the device 'abacus'"):
        train(folder, encoder_layers=1)
