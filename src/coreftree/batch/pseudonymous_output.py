"""What a run with pseudonyms writes of each document. A record is built anew from fields that are known to be
clean, so that a field that is added to other records cannot carry a name into these.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any, NamedTuple

from coreftree.batch.options import JobOptions
from coreftree.batch.output import copy_of, joined_texts
from coreftree.document import Document, Mention
from coreftree.entities.entity import Entity
from coreftree.formats import FORMATS
from coreftree.formats.json.format import record
from coreftree.formats.source import Source
from coreftree.formats.tables.rows import TableRow
from coreftree.formats.writing import line_for
from coreftree.languages import get_language
from coreftree.languages.clitics import JOINTS
from coreftree.pseudonyms.changes import Concealer
from coreftree.pseudonyms.roster import Member, Roster
from coreftree.rewriting.rewritten import Edit, Rewritten


class Held(NamedTuple):
    """A resolved document that waits for its pseudonyms."""

    path: str
    document: Document
    entities: Sequence[Entity]
    correspondents: Sequence[Entity]
    language: str
    edits: Sequence[Edit]
    """Those that name its pronouns, if that was asked for."""


class _Concealed:
    def __init__(self, held: Held, members: list[Member], roster: Roster) -> None:
        owners = [(roster.owners[each.number], each) for each in members if each.number in roster.owners]
        self.held, self._pseudonyms = held, {id(each.entity): roster.pseudonyms[n] for n, each in owners}
        hidden = [(n, each.whole) for n, each in owners]
        self._concealer = Concealer(roster.vocabulary, roster.pseudonyms, hidden, get_language(held.language))
        changes = self._concealer.changes(held.document)
        self.text = text = Rewritten.apply(held.document.text, changes)
        others = self._concealer.beside(held.document, changes, held.edits)
        # The edits count in the text with pseudonyms, so that no `original` holds a name.
        self.rewritten = Rewritten.apply(text, ((*self._range(a, b), new) for a, b, new in others))

    def _range(self, start: int, end: int) -> tuple[int, int]:
        """A range that ends within a name takes in the whole pseudonym."""
        first, last = self.text.to_rewritten(start), self.text.to_rewritten(end)
        if self.text.to_original(last) < end:
            last = self.text.edits[bisect_left(self.text.edits, end, key=attrgetter("end"))].new_end
        return first, last

    def _mention(self, mention: Mention) -> dict[str, Any]:
        start, end = self._range(mention.start, mention.end)
        start = end - len(self.text[start:end].lstrip(JOINTS))
        return {"start": start, "end": end, "text": self.text[start:end]}

    def _name(self, entity: Entity) -> str:
        return self._pseudonyms.get(id(entity)) or self._concealer.clean(entity.name)

    def _entity(self, entity: Entity) -> dict[str, Any]:
        return {
            "name": self._name(entity),
            "type": entity.type,
            "named": entity.named,
            "aliases": []
            if id(entity) in self._pseudonyms
            else list(map(self._concealer.clean, entity.aliases)),
            **({"members": list(map(self._name, entity.members))} if entity.members else {}),
            "mentions": list(map(self._mention, entity.mentions)),
        }

    def _chains(self, given: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        for chain, fields in zip(self.held.document.chains, given, strict=True):
            pairs = zip(chain, fields["mentions"], strict=True)
            mentions = [self._mention(mention) | {"confidence": own["confidence"]} for mention, own in pairs]
            yield {"main": chain.main_index, "mentions": mentions}

    def record(self, options: JobOptions) -> dict[str, Any]:
        own, clean = record(self.held.document, tokens=False), self._concealer.clean_value
        fields = {"id": clean(own["id"], is_address=True), "text": str(self.text)}
        fields |= {name: own[name] for name in ("language", "part", "markup") if name in own}
        fields["chains"] = list(self._chains(own["chains"]))
        if "speakers" in own:
            fields["speakers"] = [[*self._range(a, b), clean(name)] for a, b, name in own["speakers"]]
        if "meta" in own:
            fields["meta"] = clean(own["meta"])
        if options.rewrites or FORMATS[options.format].kind == "table":
            fields["rewritten"] = str(self.rewritten)
        if options.rewrites:
            fields["edits"] = [edit._asdict() for edit in self.rewritten.edits]
        if options.entities:
            fields["entities"] = list(map(self._entity, self.held.entities))
        return fields

    def as_row(self) -> Document:
        """What a table's writer reads beside the record: the document's own row, if it has one."""
        source, text, clean = self.held.document.source, self.held.document.text, self._concealer.clean_value
        if not (isinstance(source, Source) and isinstance(row := source.layout, TableRow)):
            return Document.from_text("")
        cells = tuple(str(self.text) if cell == text else clean(cell) for cell in row.cells)
        row = row._replace(header=tuple(map(clean, row.header)), cells=cells)
        return Document.from_text("", source=replace(source, layout=row))


def lines_of(
    waiting: Iterable[tuple[Held, list[Member]]], roster: Roster, options: JobOptions
) -> Iterator[str]:
    concealed = (_Concealed(held, members, roster) for held, members in waiting)
    if options.copies:
        return (copy_of(each.held.document, each.rewritten, each.held.path) for each in concealed)
    if options.format == "txt":
        return joined_texts((each.held.document, each.rewritten) for each in concealed)
    return (line_for(options.format, each.as_row(), each.record(options)) for each in concealed)
