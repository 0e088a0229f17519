"""What a linked entity saves, so that a later run can tell which of its documents' entities are this one."""

from __future__ import annotations

import base64
import struct
from typing import NamedTuple

from coreftree.linking.context import CAST, NEAR, TOPIC

_VERSION = "1"
_ROWS = (TOPIC, CAST, NEAR)


class Evidence(NamedTuple):
    """As text: the version, the marks and each sample, in little-endian Base64 between full stops.

    Users keep these strings, so the hashes and widths of `context` can change only with a new version.
    """

    marks: tuple[int, ...] = ()
    """One for each member that the entity ever had."""
    samples: tuple[tuple[int, ...], ...] = ()
    """The contexts of a few members, as `Profiles.sample` gives them."""

    def __str__(self) -> str:
        fields = [struct.pack(f"<{len(self.marks)}Q", *self.marks), *map(_packed, self.samples)]
        return ".".join([_VERSION, *(base64.b64encode(field).decode() for field in fields)])

    @classmethod
    def read(cls, text: str) -> Evidence:
        """Raises `ValueError` for anything that `str` did not give."""
        version, *fields = text.split(".")
        if version != _VERSION:
            raise ValueError(version)
        marks, *samples = (base64.b64decode(field, validate=True) for field in fields)
        try:
            return cls(struct.unpack(f"<{len(marks) // 8}Q", marks), tuple(map(_unpacked, samples)))
        except struct.error as error:
            raise ValueError(text) from error


def _packed(sample: tuple[int, ...]) -> bytes:
    """The gender, how many terms each row has, and the terms."""
    gender, *terms = sample
    rows = (terms[:TOPIC], terms[TOPIC:-NEAR], terms[-NEAR:])
    used = list(filter(None, terms))
    return struct.pack(f"<4B{len(used)}I", gender, *(len(row) - row.count(0) for row in rows), *used)


def _unpacked(data: bytes) -> tuple[int, ...]:
    gender, *sizes = data[:4]
    terms, sample = struct.unpack(f"<{sum(sizes)}I", data[4:]), [gender]
    for size, width in zip(sizes, _ROWS, strict=True):
        if size > width or gender > 2:
            raise ValueError(data)
        sample += [*terms[:size], *[0] * (width - size)]
        terms = terms[size:]
    return tuple(sample)
