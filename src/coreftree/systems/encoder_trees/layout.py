"""Several windows on a device: end to end for the dense layers, and padded to one length for attention."""

from __future__ import annotations

import os
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from coreftree.errors import CoreftreeError

# A GPU's attention kernels want lengths that are multiples of this.
_ALIGNMENT = 16


def device() -> torch.device:
    chosen = os.environ.get("COREFTREE_DEVICE") or ("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.zeros(1, device=chosen).cpu().to(chosen).device
    except (RuntimeError, AssertionError, ImportError):
        raise CoreftreeError(
            f"PyTorch cannot use the device {chosen!r}",
            "Set COREFTREE_DEVICE to cpu, or to a GPU such as cuda:0.",
        ) from None


def has_bfloat16(target: torch.device) -> bool:
    """Whether it multiplies in 16 bits several times as fast as in 32."""
    if target.type == "cuda":
        return torch.cuda.get_device_capability(target) >= (8, 0)
    # Older releases of PyTorch cannot tell.
    capabilities: dict[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
    return target.type == "cpu" and bool(capabilities.get("avx512_bf16"))


def moved(values: np.ndarray, target: torch.device) -> Tensor:
    tensor = torch.as_tensor(values)
    # A copy from ordinary memory would wait for all the work that the GPU has been given.
    return tensor.pin_memory().to(target, non_blocking=True) if target.type == "cuda" else tensor.to(target)


class Layout:
    def __init__(
        self, cores: Sequence[np.ndarray], pairs: Sequence[np.ndarray], target: torch.device
    ) -> None:
        """Each window's `cores` and `pairs` are as for `OnnxEncoder`."""
        counts, lengths = np.array([some.shape for some in cores]).T
        self._single = len(cores) == 1
        self.lengths: list[int] = lengths.tolist()
        count, length = (n if self._single else n + -n % _ALIGNMENT for n in (counts.max(), lengths.max()))
        marks = np.zeros((len(cores), count, length), bool)
        for window, some in zip(marks, cores, strict=True):
            window[: some.shape[0], : some.shape[1]] = some
        self.marks = moved(marks, target).float()
        """[windows, mentions, pieces]"""
        self.means = self.marks / self.marks.sum(2, keepdim=True).clamp(min=1)
        real = np.arange(length) < lengths[:, None]
        self._places = moved(np.flatnonzero(real), target)
        self.padding = None if self._single else moved(real, target).float().log()[:, None, None]
        """To add to attention's logits."""
        cells = [(some + n * count) * count + some[:, ::-1] for n, some in enumerate(pairs)]
        self.pairs = moved(np.concatenate(cells).astype(np.int64), target)
        """[pairs, 2] Each way, a place in [windows, mentions, mentions]."""

    @classmethod
    def plain(cls, lengths: Sequence[int], target: torch.device) -> Layout:
        """Of windows with so many pieces, whose attention nobody reads."""
        return cls(
            [np.ones((1, length)) for length in lengths], [np.zeros((0, 2), int)] * len(lengths), target
        )

    def padded(self, rows: Tensor) -> Tensor:
        if self._single:
            return rows[None]
        windows, _, length = self.marks.shape
        blank = rows.new_zeros(windows * length, *rows.shape[1:])
        return blank.index_copy_(0, self._places, rows).unflatten(0, (windows, length))

    def packed(self, windows: Tensor) -> Tensor:
        return windows[0] if self._single else windows.flatten(0, 1).index_select(0, self._places)
