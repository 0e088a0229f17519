"""Mentions, the chains that they form, and the links that a resolver drew between them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Mention:
    """A stretch of text that refers to something. Make one with `Document.mention`.

    All ends are exclusive. Two mentions are equal when they cover the same tokens and characters.
    """

    text: str
    start: int
    """Offset in `Document.text`, so that `document.text[start:end] == text`."""
    end: int
    token_start: int
    token_end: int
    parts: tuple[tuple[int, int], ...] = ()
    """The token ranges of a discontinuous mention; empty for any other."""
    head: int | None = field(default=None, compare=False)
    """The document's index of the head token, where the file or the resolver names one."""
    confidence: float | None = field(default=None, compare=False)
    """The probability that this mention's link is right; None for the first of a chain."""
    fields: tuple[tuple[str, str], ...] = field(default=(), compare=False, repr=False)
    """What else the file says about the mention, such as CorefUD's `etype`."""

    @property
    def tokens(self) -> Sequence[int]:
        if not self.parts:
            return range(self.token_start, self.token_end)
        return [token for start, end in self.parts for token in range(start, end)]

    @property
    def order(self) -> tuple[int, int]:
        """The sort key of text order: the earlier start, then the longer span."""
        return self.token_start, -self.token_end

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Chain:
    """The mentions of one entity, in text order."""

    mentions: tuple[Mention, ...]
    main_index: int = field(default=0, compare=False)
    id: str | None = field(default=None, compare=False)
    """The entity's label in the file that it came from."""

    @property
    def main(self) -> Mention:
        """The mention that names the entity best."""
        return self.mentions[self.main_index]

    def __iter__(self) -> Iterator[Mention]:
        return iter(self.mentions)

    def __len__(self) -> int:
        return len(self.mentions)

    def __str__(self) -> str:
        return f"{self.main.text}: [{', '.join(mention.text for mention in self.mentions)}]"


@dataclass(frozen=True, slots=True)
class Link:
    """An arc of the coreference tree."""

    antecedent: Mention
    anaphor: Mention
