"""Documents that come through a pipe, taken as they arrive rather than in full batches."""

from __future__ import annotations

import io
import os
import stat
import sys
import threading
from collections.abc import Iterable, Iterator
from queue import Empty, Queue

from coreftree.formats.unread import UnreadDocument

_PAUSE_SECONDS = 0.005
"""A writer that is silent for this long may be waiting for an answer."""
_HELD = 8


def unbuffer_piped_input() -> bool:
    """Whether standard input is a pipe or the like. If so, reading it now gives whatever has arrived."""
    try:
        descriptor = sys.stdin.fileno()
        if stat.S_ISREG(os.fstat(descriptor).st_mode):
            return False
    except (OSError, ValueError, AttributeError):
        return False
    # A buffered stream waits until it is full, and its lock would stop Python from ending while it waits.
    sys.stdin = io.TextIOWrapper(io.FileIO(descriptor, closefd=False))
    return True


class Arrivals:
    """A thread does the reading, since only so can every system tell that a pipe has paused."""

    def __init__(self, documents: Iterable[UnreadDocument]) -> None:
        self._queue: Queue[UnreadDocument | BaseException | None] = Queue(_HELD)
        self._ended = False
        threading.Thread(target=self._read, args=(documents,), daemon=True).start()

    def _read(self, documents: Iterable[UnreadDocument]) -> None:
        try:
            for document in documents:
                self._queue.put(document)
        except BaseException as error:
            self._queue.put(error)
        self._queue.put(None)

    @property
    def is_waiting(self) -> bool:
        """Whether the pipe is still open, and holds nothing."""
        return not self._ended and self._queue.empty()

    def bursts(self) -> Iterator[Iterator[UnreadDocument]]:
        """The documents between one pause and the next. Read each burst to its end."""
        while not self._ended:
            yield self._burst(self._queue.get())

    def _burst(self, item: UnreadDocument | BaseException | None) -> Iterator[UnreadDocument]:
        while item is not None:
            if isinstance(item, BaseException):
                raise item
            yield item
            try:
                item = self._queue.get(timeout=_PAUSE_SECONDS)
            except Empty:
                return
        self._ended = True
