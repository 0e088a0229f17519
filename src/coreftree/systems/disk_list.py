"""A list in a temporary file, so that a corpus and its features need not fit in memory."""

from __future__ import annotations

import mmap
import pickle
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeVar

from coreftree.document import Document
from coreftree.errors import CoreftreeError

Item = TypeVar("Item")

_ALIGNMENT = 16
_COLUMNS = ("words", "lemmas", "tags", "upos", "feats", "deprels", "speakers")


class DiskList(Sequence[Item]):
    """Each access unpickles an item, whose arrays are views of the file that the system pages in and out.

    The file has no name, so nobody else can write to it, and it goes when the process ends, however it ends.
    """

    def __init__(self, items: Iterable[Item]) -> None:
        self._places: list[list[slice]] = []
        with _disk():
            file = tempfile.TemporaryFile()  # noqa: SIM115 (an OSError from `items` is not the disk's)
        with file:
            end = 0
            for item in items:
                arrays: list[pickle.PickleBuffer] = []
                rest = pickle.dumps(item, 5, buffer_callback=arrays.append)
                self._places.append([])
                with _disk():
                    for part in (memoryview(rest), *(array.raw() for array in arrays)):
                        self._places[-1].append(slice(end, end + len(part)))
                        end += file.write(part) + file.write(bytes(-len(part) % _ALIGNMENT))
                    file.flush()
            # Mapped for writing only because Numba would compile its kernels again for read-only arrays.
            self._data = memoryview(mmap.mmap(file.fileno(), 0) if end else b"")

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        rest, *arrays = self._places[int(index)]
        return pickle.loads(self._data[rest], buffers=[self._data[place] for place in arrays])


def lean(document: Document) -> Document:
    """Without what only writers need, and with each distinct string once: far quicker to unpickle."""
    given = {name: getattr(document, name) for name in _COLUMNS}
    columns: dict[str, Any] = {
        name: column and tuple(map(sys.intern, map(str, column))) for name, column in given.items()
    }
    # GAP keeps its labels in `meta`, and a partly marked corpus what it leaves out.
    kept = ("pronoun", "candidates", "guidelines", "unmarked")
    meta = {key: document.meta[key] for key in kept if key in document.meta}
    return replace(document, source=None, meta=meta, **columns)


@contextmanager
def _disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"cannot write a temporary file: {error.strerror or error}"
        raise CoreftreeError(cause, "Set TMPDIR to a folder with room for 1 KB a token.") from None
