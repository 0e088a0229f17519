"""What `resolve` is asked to do with each document."""

from __future__ import annotations

from typing import NamedTuple


class JobOptions(NamedTuple):
    format: str
    """A format's name, or "terminal"."""
    threshold: float | None = None
    explain: bool = False
    layers: str = "given"
    gold_mentions: bool = False
    colour: bool = False
    rewrite: bool = False
    """Whether a record also gets the rewritten text and its edits."""

    @property
    def cut(self) -> float:
        """Rewriting weighs each link itself, and needs the unsure ones to know what belongs together."""
        return 0.0 if self.threshold is None or self.format == "txt" else self.threshold
