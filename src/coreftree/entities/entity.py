"""An entity, as the user gets it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from coreftree.document import Mention


@dataclass(frozen=True, slots=True)
class Entity:
    """A person, organisation, place or other thing that a text refers to."""

    name: str
    """Its fullest clean name. Without one, the noun phrase or the pronoun that says most."""
    type: str | None
    aliases: tuple[str, ...]
    """The other names and defined terms that the text has for it, in their order."""
    mentions: tuple[Mention, ...] = field(repr=False, hash=False)
    """In text order."""
    id: str | int | None = None
    """That of a known entity."""
    named: bool = True
    """Whether `name` is a proper name."""

    def to_dict(self) -> dict[str, Any]:
        return {
            **({} if self.id is None else {"id": self.id}),
            "name": self.name,
            "type": self.type,
            "named": self.named,
            "aliases": list(self.aliases),
            "mentions": [{"start": m.start, "end": m.end, "text": m.text} for m in self.mentions],
        }

    def __str__(self) -> str:
        return self.name
