"""The people whom a document names outside its prose: its speakers, its author and a mail's recipients."""

from __future__ import annotations

from collections.abc import Iterator
from email.utils import getaddresses

from coreftree.entities.entities import Entities
from coreftree.entities.entity import Entity
from coreftree.pseudonyms.vocabulary import keys_of
from coreftree.surface.words import PERSON


def correspondents(entities: Entities) -> Iterator[Entity]:
    """Those that are not among its entities. A label such as "Interviewer" or "Speaker 2" names nobody."""
    meta = entities.view.source.meta
    fields = [value for name in ("from", "to", "cc") if isinstance(value := meta.get(name), str)]
    listed = [(name, PERSON) for field in fields for name, address in getaddresses([field]) if "@" in address]
    labelled = [(each.label, each.type or PERSON) for each in entities.surface.outside if each.names]
    seen = [(set(keys_of(e.name)), e.type) for e in entities.public.values() if e.named]
    for name, kind in (*listed, *labelled):
        keys = set(keys_of(name))
        if keys and not any(keys <= other and kind == its_kind for other, its_kind in seen):
            seen.append((keys, kind))
            yield Entity(name=name, type=kind, aliases=(), mentions=())
