"""A file of known entities, for `resolve --known`."""

from __future__ import annotations

import json
import re

from coreftree.entities.known import KnownEntities
from coreftree.errors import CoreftreeError
from coreftree.formats.streams import text_pieces

_VALUE = re.compile(r"\S")
_REMEDY = 'Give a JSON list, or one object a line, such as {"name": "Norvale Inc.", "aliases": ["Norvale"]}.'


def read_known(path: str) -> KnownEntities:
    """A JSON list of entities, or JSON objects one after another."""
    text, decoder = "".join(text_pieces(path)), json.JSONDecoder()
    items, place = [], 0
    try:
        while start := _VALUE.search(text, place):
            value, place = decoder.raw_decode(text, start.start())
            items += value if isinstance(value, list) else [value]
    except json.JSONDecodeError as error:
        raise CoreftreeError(f"this is not JSON: {error.msg}", _REMEDY, path, error.lineno) from None
    except RecursionError:
        raise CoreftreeError("its JSON nests too deeply", _REMEDY, path) from None
    if not items:
        raise CoreftreeError("it lists no entity", _REMEDY, path)
    try:
        return KnownEntities(items)
    except CoreftreeError as error:
        raise CoreftreeError(error.cause, error.remedy, path) from None
