"""Entities from the records that `coreftree resolve --entities` wrote."""

from __future__ import annotations

import json
from typing import Any

from coreftree.document import Mention
from coreftree.entities.entity import Entity


def recorded_entities(field: Any, text: str) -> list[Entity] | None:
    """None unless the field is one of ours, for this very text. A table holds it as JSON."""
    try:
        listed = json.loads(field) if isinstance(field, str) else field
        return [_entity(fields, text) for fields in listed] if isinstance(listed, list) else None
    except (ValueError, TypeError, KeyError, RecursionError):
        return None


def _entity(fields: Any, text: str) -> Entity:
    # A record counts characters only, and linking needs no tokens.
    mentions = tuple(Mention(m["text"], m["start"], m["end"], 0, 0) for m in fields["mentions"])
    name, kind, aliases, id = fields["name"], fields["type"], tuple(fields["aliases"]), fields.get("id")
    if not all(isinstance(value, str) for value in (name, kind or "", *aliases)):
        raise TypeError(name)
    if not isinstance(id, str | int | None) or any(text[m.start : m.end] != m.text for m in mentions):
        raise ValueError(name)
    return Entity(name=name, type=kind, aliases=aliases, mentions=mentions, id=id, named=fields["named"])
