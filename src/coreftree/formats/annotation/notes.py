"""What a reader leaves out of a file, gathered into one warning of each kind."""

from __future__ import annotations

from collections import Counter

from coreftree.errors import warn

_NAMES_SHOWN = 8


class ReadingNotes:
    def __init__(self, path: str) -> None:
        self.path = path
        self._names: dict[str, Counter[str]] = {}
        self._lines: dict[str, int | None] = {}

    def add(self, what: str, name: str, line: int | None = None) -> None:
        """`what` has a `{}` for the list of all the names that were added with it."""
        self._names.setdefault(what, Counter())[name] += 1
        self._lines.setdefault(what, line)

    def left_out(self, name: str, line: int | None = None) -> None:
        self.add("left out annotations that are not coreference: {}", name, line)

    def report(self) -> None:
        for what, names in self._names.items():
            listed = [
                name if n == 1 else f"{name} ({n:,} times)" for name, n in names.most_common(_NAMES_SHOWN)
            ]
            more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
            warn(what.format(", ".join(listed) + more), path=self.path, line=self._lines[what])
