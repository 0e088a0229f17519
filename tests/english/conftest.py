import pytest

import coreftree


@pytest.fixture(scope="session")
def en():
    return coreftree.load("en")
