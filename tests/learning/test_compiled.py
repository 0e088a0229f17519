"""Kernels run whatever state their cache is in."""

import os
import runpy

import numba
import numpy as np
import pytest

KERNELS = """
from coreftree.learning.compiled import compiled

@compiled
def double(x):
    return 2 * x

@compiled
def count(counter):
    counter[0] += double(1)
    if counter[0] > 2:
        raise ValueError("too many")
"""


@pytest.fixture
def new_process(tmp_path, monkeypatch):
    """Gives kernels that have nothing in memory, and so must read the cache."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    (source := tmp_path / "kernels.py").write_text(KERNELS)
    return lambda: runpy.run_path(str(source), run_name="coreftree")


def cache_files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.nb[ic]")}


@pytest.mark.parametrize("suffix", [".nbi", ".nbc"])
@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: bytes(len(data))])
def test_a_damaged_cache_is_made_again(new_process, tmp_path, suffix, damage):
    kernels = new_process()
    kernels["double"](1), kernels["count"](np.zeros(1))
    damaged = {path: damage(data) for path, data in cache_files(tmp_path).items() if path.suffix == suffix}
    assert len(damaged) == 2
    for path, data in damaged.items():
        path.write_bytes(data)
    kernels = new_process()
    kernels["count"](counter := np.zeros(1))
    assert counter[0] == kernels["double"](1) == 2
    assert not damaged.items() & cache_files(tmp_path).items()


def test_a_full_disk_does_not_stop_a_kernel(new_process, monkeypatch):
    def refuse(*paths):
        raise OSError(28, "No space left on device")

    kernels = new_process()
    monkeypatch.setattr(os, "replace", refuse)
    kernels["count"](counter := np.zeros(1))
    assert counter[0] == 2


def test_a_kernel_that_raises_has_run_once(new_process):
    with pytest.raises(ValueError, match="too many"):
        new_process()["count"](counter := np.ones(1))
    assert counter[0] == 3
