"""What `resolve` is asked to do with each document."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple

from coreftree.errors import CoreftreeError
from coreftree.formats import FORMATS

_NO_FLAGS = ("format", "colour", "copies")


def has_records(format: str) -> bool:
    """Whether the format has room for further fields, such as explanations."""
    return format in FORMATS and FORMATS[format].kind in ("records", "table")


class JobOptions(NamedTuple):
    """Each field is the flag of that name."""

    format: str
    """A format's name, or "terminal"."""
    threshold: float | None = None
    explain: bool = False
    layers: str = "given"
    gold_mentions: bool = False
    colour: bool = False
    rewrite: bool = False
    mentions: Literal["pronouns", "all"] | None = None
    speakers: bool = False
    chunk_size: int | None = None
    entities: bool = False
    known: Any = None
    author: str | None = None
    copies: bool = False
    """Whether the output is a folder, with a rewritten copy of each file."""
    quotes: bool = False

    @property
    def rewrites(self) -> bool:
        """Whether a record gets the rewritten text and its edits."""
        return self.rewrite or self.speakers or self.mentions is not None

    @property
    def cut(self) -> float:
        """Rewriting weighs each link itself, and needs the unsure ones to know what belongs together."""
        return 0.0 if self.threshold is None or self.format == "txt" else self.threshold

    def default_format(self, usual: str) -> str:
        """`usual`, unless it has no room for what is asked."""
        listed = self.quotes or (self.entities and (usual != "terminal" or self.rewrites))
        if self.rewrite or self.chunk_size or listed:
            return "json"
        if self.rewrites:
            return "txt" if usual == "terminal" else "json"
        return usual

    def check(self) -> None:
        if self.mentions not in (None, "pronouns", "all"):
            raise CoreftreeError(f"--mentions cannot be {self.mentions!r}", "Choose pronouns or all.")
        if has_records(self.format):
            return
        if (self.rewrites or self.chunk_size) and self.format != "txt":
            cause = f"{self.format} has no room for rewritten text or chunks"
            raise CoreftreeError(cause, "Choose --to json, or --to txt.")
        if self.quotes and self.format != "html":
            raise CoreftreeError(f"{self.format} has no room for quotations", "Choose --to json.")
        if self.entities and self.format not in ("html", "terminal"):
            raise CoreftreeError(f"{self.format} has no room for entities", "Choose --to json.")

    def flags(self) -> dict[str, Any]:
        """The values that bear on a file's content, by their flags."""
        values = self._asdict() | {"known": self.known and repr(self.known.entities)}
        return {f"--{name.replace('_', '-')}": values[name] for name in values if name not in _NO_FLAGS}
