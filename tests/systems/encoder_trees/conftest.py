import pytest
from systems.encoder_trees.tiny import DEV, TRAIN, make_encoder, train


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return make_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def resolver(folder):
    return train(folder, TRAIN, DEV, epochs=2, learning_rate=0.003)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("COREFTREE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"
