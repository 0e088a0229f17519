"""`coreftree.link`, and the entities that it gives."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from coreftree.entities.entity import Entity
from coreftree.errors import CoreftreeError
from coreftree.linking.collection import THRESHOLD, CollectedEntity, Collection

if TYPE_CHECKING:
    from coreftree.resolver.result import Result

ENTITY_FIELDS = ("id", "name", "type", "aliases", "confidence", "evidence")


@dataclass(frozen=True, slots=True)
class LinkedEntity:
    """A person, organisation, place or other named thing of a whole collection."""

    id: str | int
    name: str
    type: str | None
    aliases: tuple[str, ...]
    confidence: float | None
    """The probability of the least sure link that holds it together; None if it needs no link."""
    evidence: str = field(repr=False)
    """Hashes of its documents and of their words, by which a later run knows it again."""
    members: list[tuple[int, Entity]] = field(repr=False, hash=False)
    """Its entity in each document, with the index of that document's result."""

    def to_dict(self) -> dict[str, Any]:
        """What to save, and to give back as one of `known`."""
        members = [member_record(*member) for member in self.members]
        return entity_record(self) | {"members": members}

    def __str__(self) -> str:
        return self.name


def entity_record(entity: LinkedEntity | CollectedEntity) -> dict[str, Any]:
    return {name: getattr(entity, name) for name in ENTITY_FIELDS} | {"aliases": list(entity.aliases)}


def member_record(document: int | str, entity: Entity) -> dict[str, Any]:
    mentions = [{"start": m.start, "end": m.end, "text": m.text} for m in entity.mentions]
    return {"document": document, "name": entity.name, "mentions": mentions}


def link(
    results: Iterable[Result],
    *,
    known: Iterable[LinkedEntity | Mapping[str, Any] | str] | None = None,
    threshold: float = THRESHOLD,
) -> list[LinkedEntity]:
    """The named entities of a collection: the known ones, then those with the most members first.

    `results` is read once, so `resolver.pipe(texts)` needs no list. Entities in `known`, such as an earlier
    run's, keep their ids and names. No link less sure than `threshold` is made.
    """
    if isinstance(known, str | bytes | Mapping) or not isinstance(known, Iterable | None):
        raise CoreftreeError(f"known cannot be a {type(known).__name__}", "Give a list of entities.")
    collection, members = Collection(threshold), []
    collection.know(entity_record(item) if isinstance(item, LinkedEntity) else item for item in known or ())
    for index, result in enumerate(results if isinstance(results, Iterable) else [None]):
        if not hasattr(result, "entities"):
            raise CoreftreeError("link takes a list of results", "Try `link(resolver.pipe(texts))`.")
        members += [(index, entity) for entity in collection.add(result.document, result.entities)]
    return [
        LinkedEntity(
            e.id, e.name, e.type, e.aliases, e.confidence, e.evidence, [members[n] for n in e.members]
        )
        for e in collection.entities()
    ]
