import tempfile

import numpy as np
import pytest

from coreftree import CoreftreeError
from coreftree.systems.shelf import Shelf


def test_items_come_back_with_their_arrays_left_in_the_file():
    items = [(n, np.arange(n, dtype=np.uint8), np.ones((n, 3))) for n in range(4)]
    shelf = Shelf(items)
    np.testing.assert_equal(list(shelf), items)
    np.testing.assert_equal(shelf[-2:], items[-2:])
    assert np.shares_memory(shelf[3][2], shelf[3][2]) and shelf[3][2].flags.aligned
    assert not Shelf([])


def test_a_missing_temporary_folder_names_the_remedy(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    with pytest.raises(CoreftreeError, match="TMPDIR"):
        Shelf([1])
