"""A collection's entities and mentions, as JSON lines or as two tables."""

from __future__ import annotations

import csv
import io
import json
from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from coreftree.entities.entity import Entity
from coreftree.files import atomic_write, writing
from coreftree.formats.json.records import dumps
from coreftree.formats.streams import text_pieces, write_text
from coreftree.formats.tables.delimited import no_formula
from coreftree.linking.collection import CollectedEntity
from coreftree.linking.link import ENTITY_FIELDS, entity_record, member_record

TABLES = ("entities.csv", "mentions.csv")
_MENTION_FIELDS = ("entity", "document", "start", "end", "text")


class MemberFile:
    """The members wait on disk while they are linked, since their mentions would fill the memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._ends = file, array("q", [0])

    def add(self, document: str, entities: Iterable[Entity]) -> None:
        for entity in entities:
            written = self._file.write(json.dumps(member_record(document, entity)).encode())
            self._ends.append(self._ends[-1] + written)

    def of(self, entity: CollectedEntity) -> Iterator[dict[str, Any]]:
        for number in entity.members:
            self._file.seek(self._ends[number])
            yield json.loads(self._file.read(self._ends[number + 1] - self._ends[number]))


def write_lines(entities: Iterable[CollectedEntity], members: MemberFile, path: str) -> None:
    write_text((dumps(entity_record(e) | {"members": list(members.of(e))}) for e in entities), path)


def write_tables(entities: Iterable[CollectedEntity], members: MemberFile, folder: str) -> None:
    with writing(folder):
        Path(folder).mkdir(exist_ok=True)
    with atomic_write(Path(folder, TABLES[0])) as nodes, atomic_write(Path(folder, TABLES[1])) as edges:
        nodes.write(_rows([ENTITY_FIELDS]))
        edges.write(_rows([_MENTION_FIELDS]))
        for entity in entities:
            aliases = ";".join(alias.replace(";", ",") for alias in entity.aliases)
            nodes.write(_rows([(entity_record(entity) | {"aliases": aliases}).values()]))
            edges.write(
                _rows(
                    (entity.id, member["document"], mention["start"], mention["end"], mention["text"])
                    for member in members.of(entity)
                    for mention in member["mentions"]
                )
            )


def _rows(rows: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(no_formula, row) for row in rows)
    return text.getvalue().encode(errors="backslashreplace")


def is_earlier_output(path: str) -> bool:
    """Whether a file begins as ours do, so that it may be written again inside a folder of inputs."""
    head = next(text_pieces(path, lenient=True), "").partition("\n")[0].strip()
    return head in (",".join(ENTITY_FIELDS), ",".join(_MENTION_FIELDS)) or '"evidence": "1.' in head
