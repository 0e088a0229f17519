import pytest
from systems.stories import VECTORS


@pytest.fixture(scope="session")
def vectors(tmp_path_factory):
    path = tmp_path_factory.mktemp("vectors") / "vectors.txt"
    path.write_text(VECTORS)
    return str(path)


@pytest.fixture(scope="session")
def neural():
    pytest.importorskip("torch")
    pytest.importorskip("transformers")
