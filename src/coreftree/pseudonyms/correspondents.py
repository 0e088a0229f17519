"""The people whom a document names outside its prose: its speakers, its author and a mail's recipients."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from email.utils import getaddresses

from coreftree.document import Document
from coreftree.entities.entity import Entity
from coreftree.pseudonyms.vocabulary import is_distinctive, word_key, word_ranges


def _keys(name: str) -> frozenset[str]:
    return frozenset(word_key(name[start:end]) for start, end in word_ranges(name))


def correspondents(document: Document, entities: Sequence[Entity]) -> Iterator[Entity]:
    """Those that are not among its entities. A label such as "Interviewer" or "Speaker 2" names nobody."""
    fields = [value for name in ("from", "to", "cc") if isinstance(value := document.meta.get(name), str)]
    listed = [name for field in fields for name, address in getaddresses([field]) if "@" in address]
    labels = [
        label for label in (*dict.fromkeys(document.speakers or ()), document.meta.get("author")) if label
    ]
    seen = [_keys(entity.name) for entity in entities if entity.named]
    for name in filter(None, (*listed, *(label for label in labels if isinstance(label, str)))):
        keys = _keys(name)
        if (name in listed or any(map(is_distinctive, keys))) and not any(keys <= other for other in seen):
            seen.append(keys)
            yield Entity(name=name, type="person", aliases=(), mentions=())
