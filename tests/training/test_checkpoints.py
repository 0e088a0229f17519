"""`train --work`."""

import pytest
from systems.encoder_trees.tiny import TRAIN, make_encoder

import coreftree
from coreftree.resolver.internals import model_of
from coreftree.systems.scorer import checksum


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return make_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture
def weights(encoder, tmp_path):
    def train(work, documents=TRAIN[:2], seed=0, progress=None, start=None, **config):
        design = {} if start else {"encoder": encoder, "tuned_layers": 1, "adapter_rank": 2}
        config = {**design, "epochs": 2, **config}
        options = {"config": config, "seed": seed, "progress": progress, "work": tmp_path / work}
        resolver = coreftree.train(documents, system="encoder-trees", start_from=start, **options)
        return resolver.info()["training"]["epoch"], checksum(model_of(resolver).scorer.state().arrays)

    return train


@pytest.fixture(params=["a new model", "a saved one that holds its encoder"])
def start(request, encoder, tmp_path):
    if request.param == "a new model":
        return None
    config = {"encoder": encoder, "tuned_layers": 1, "adapter_rank": 0, "epochs": 1}
    coreftree.train(TRAIN[:2], system="encoder-trees", config=config, output=tmp_path / "start")
    return tmp_path / "start"


def test_an_interrupted_training_goes_on_to_the_same_epoch_and_weights(weights, start, monkeypatch):
    def interrupt(line):
        if "pieces" in line:
            raise KeyboardInterrupt

    expected, log = weights("whole", start=start), []
    monkeypatch.setattr("coreftree.systems.encoder_trees.trainer._CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        weights("broken", start=start, progress=interrupt)
    assert weights("broken", start=start, progress=log.append) == expected
    assert any(line.startswith("going on from") for line in log)


def test_another_training_does_not_take_up_the_checkpoint(weights):
    corrected = [story.with_chains(story.chains[:1]) for story in TRAIN[:2]]
    changes = [{}, {"seed": 1}, {"learning_rate": 0.01}, {"documents": corrected}]
    assert len({weights("shared", **change) for change in changes}) == len(changes)


def test_a_system_without_checkpoints_says_so(tmp_path):
    with pytest.warns(coreftree.CoreftreeWarning, match="cort keeps no checkpoints"):
        coreftree.train(TRAIN[:2], system="cort", config={"epochs": 1}, work=tmp_path / "work")
    assert not (tmp_path / "work").exists()
