"""Who is "Person 1" in a whole run. It is linked first, so that one number means one entity throughout."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from coreftree.document import Document
from coreftree.entities.entity import Entity
from coreftree.errors import warn
from coreftree.languages import Language
from coreftree.linking.collection import Collection
from coreftree.linking.words import language_of, untitled
from coreftree.pseudonyms.changes import names_of
from coreftree.pseudonyms.edges import with_whole_names
from coreftree.pseudonyms.usage import Usage
from coreftree.pseudonyms.vocabulary import Vocabulary, is_distinctive, keys_of
from coreftree.surface.known import Known, checked_entity


def _is_name(alias: str) -> bool:
    """A known entity may also be "we" or "the Company", which tell nobody who it is."""
    language, keys = language_of(alias), keys_of(alias)
    is_term = alias.lower().startswith("the ") and not any(map(is_distinctive, keys))
    return not is_term and language.normalise(alias) not in language.pronouns


class Member(NamedTuple):
    """A named entity of one document."""

    number: int
    entity: Entity
    whole: Entity
    """The same with its names made whole. Linking reads the other, as it does in `coreftree link`."""


class Roster:
    """Give it every document with `add`, then call `settle`, and only then read its other members."""

    def __init__(self, types: Sequence[str], known: Sequence[Mapping[str, Any] | str]) -> None:
        self._types = types
        self._collection = Collection(by_name=True)
        self._collection.know(known)
        self._known: dict[Known, int] = {}
        for number, item in enumerate(known):
            self._known.setdefault(checked_entity(item, number + 1), number)
        own = (known for known, number in self._known.items() if not self._collection.was_saved(number))
        self._usage = Usage([name for known in own for name in (known.name, *known.aliases)])
        self._members: list[tuple[str | None, tuple[str, ...]]] = []
        self.vocabulary = Vocabulary()
        self.pseudonyms: list[str] = []
        self.owners: dict[int, int] = {}
        """For each member that is hidden, its place in `pseudonyms`."""
        self.key: list[dict[str, Any]] = []
        self._counts = Counter[str]()

    def add(self, document: Document, entities: Sequence[Entity], language: Language) -> list[Member]:
        named, first = list(self._collection.add(document, entities)), len(self._members)
        whole = with_whole_names(document.text, named, language)
        self._members += [(entity.type, names_of(entity)) for entity in whole]
        hidden = [name for e in whole if e.type in self._types for name in names_of(e)]
        self._usage.add(document.text, hidden, [e.name for e in whole if e.type not in self._types])
        return [Member(n, *pair) for n, pair in enumerate(zip(named, whole, strict=True), first)]

    def settle(self) -> None:
        """Known entities are numbered in their order, whether or not this run has them. Others follow."""
        self.vocabulary.widespread = self._usage.widespread()
        linked = list(self._collection.entities())
        members = {entity.known: entity for entity in linked}
        for known, number in self._known.items():
            # A name that the user lists without a type is there to be hidden.
            if known.type in self._types or not (known.type or self._collection.was_saved(number)):
                own = members[number].members if number in members else []
                kind = known.type or self._wanted(own) or self._types[0]
                self._enter(kind, known.id, known.name, list(filter(_is_name, known.aliases)), own)
        listed = len(self.pseudonyms)
        for entity in sorted((e for e in linked if e.members), key=lambda entity: entity.members[0]):
            if entity.members[0] not in self.owners and (wanted := self._wanted(entity.members)):
                kind = entity.type if entity.type and entity.type in self._types else wanted
                names = [name for member in entity.members for name in self._members[member][1]]
                is_whole = {entity.name, entity.name[slice(*untitled(entity.name)[:2])]} & set(names)
                self._enter(kind, entity.id, entity.name if is_whole else names[0], (), entity.members)
        if (new := len(self.pseudonyms) - listed) and any(
            map(self._collection.was_saved, self._known.values())
        ):
            remedy = "link these documents too, with the same --known, to keep them"
            warn(f"--known lacks {new:,} of the entities, so their numbers hold for this run only; {remedy}")

    def _wanted(self, members: list[int]) -> str | None:
        """One document that takes an entity for a person is enough."""
        return next((kind for member in members if (kind := self._members[member][0]) in self._types), None)

    def _enter(self, kind: str, id: object, name: str, aliases: Sequence[str], members: list[int]) -> None:
        owner = len(self.pseudonyms)
        self._counts[kind] += 1
        self.pseudonyms.append(f"{kind.capitalize()} {self._counts[kind]}")
        self.owners.update(dict.fromkeys(members, owner))
        found = (name for member in members for name in self._members[member][1])
        name, *others = dict.fromkeys((name, *aliases, *found))
        for each in (name, *others):
            self.vocabulary.add(owner, each, person=kind == "person")
        self.key.append({"pseudonym": self.pseudonyms[-1], "id": id, "name": name, "aliases": others})
