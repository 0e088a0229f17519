import pytest

import coreftree


@pytest.fixture(scope="session")
def fast():
    """These tests ask what rules decide, so the quickest model serves."""
    return coreftree.load("en-fast")
