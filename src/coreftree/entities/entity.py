"""Entities, their names and their quotations, as the user gets them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from coreftree.document import Mention


@dataclass(frozen=True, slots=True)
class EntityName:
    """One occurrence of a proper name. Only a person's has parts, and a part that it lacks is empty."""

    text: str
    """The name without its title and without markup."""
    start: int
    end: int
    """Its characters in the source."""
    title: str = ""
    """The titles and role words just before `start`."""
    given: str = ""
    middle: str = ""
    surname: str = ""
    suffix: str = ""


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
    members: tuple[Entity, ...] = field(default=(), repr=False, hash=False)
    """For a group, such as the "they" of two people, the entities that it takes in."""
    names: tuple[EntityName, ...] = field(default=(), repr=False, hash=False)
    """Every occurrence of its proper names, in text order."""

    def to_dict(self) -> dict[str, Any]:
        return {
            **({} if self.id is None else {"id": self.id}),
            "name": self.name,
            "type": self.type,
            "named": self.named,
            "aliases": list(self.aliases),
            **({"members": [member.name for member in self.members]} if self.members else {}),
            "mentions": [{"start": m.start, "end": m.end, "text": m.text} for m in self.mentions],
        }

    def __str__(self) -> str:
        return self.name


def _set_state(entity: Entity, state: Sequence[Any]) -> None:
    """Fields are pickled by position, and earlier releases stored none for `members` and `names`."""
    for declared, value in zip(fields(Entity), [*state, (), ()], strict=False):
        object.__setattr__(entity, declared.name, value)


# Early releases of Python 3.11 replace a slotted dataclass's own method of this name.
Entity.__setstate__ = _set_state  # type: ignore[attr-defined]


@dataclass(frozen=True, slots=True)
class Quote:
    """A quotation, and who says it."""

    text: str
    """The words between the marks: `result.text[start:end]`."""
    start: int
    end: int
    speaker: Entity | None
    confidence: float | None
    """The probability that the speaker is right; None without one."""

    def to_dict(self) -> dict[str, Any]:
        place = {"start": self.start, "end": self.end, "text": self.text}
        return {**place, "speaker": self.speaker and self.speaker.name, "confidence": self.confidence}
