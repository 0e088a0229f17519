import pytest
import spacy

import coreftree


@pytest.fixture(scope="session")
def en_core_web_sm():
    """Loads a new pipeline on each call."""
    pytest.importorskip("en_core_web_sm")
    return lambda: spacy.load("en_core_web_sm")


@pytest.fixture
def model_file(tmp_path):
    """A model that is not bundled, and that links otherwise than `en` does."""
    path = tmp_path / "own.coreftree"
    coreftree.load("sieves").save(path)
    return path
