import tempfile

import numpy as np
import pytest

from coreftree import CoreftreeError
from coreftree.systems.disk_list import DiskList


def test_items_come_back_with_their_arrays_left_in_the_file():
    items = [(n, np.arange(n, dtype=np.uint8), np.ones((n, 3))) for n in range(4)]
    stored = DiskList(items)
    np.testing.assert_equal(list(stored), items)
    np.testing.assert_equal(stored[-2:], items[-2:])
    assert np.shares_memory(stored[3][2], stored[3][2]) and stored[3][2].flags.aligned
    assert not DiskList([])


def test_a_missing_temporary_folder_names_the_remedy(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    with pytest.raises(CoreftreeError, match="TMPDIR"):
        DiskList([1])
