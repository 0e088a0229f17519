"""Read the `Entity=` attribute of CorefUD (Nedoluzhko et al. 2022) into chains."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from coreftree.document import Chain, Document, Mention
from coreftree.document.limits import MAX_NESTING
from coreftree.formats.brackets import BALANCE, TOO_DEEP, Fault, chains_of
from coreftree.formats.streams import shown

STANDARD_HEADER = "eid-etype-head-other"
ID_FIELDS = ("eid", "GRP")
_ATTRIBUTE = re.compile(r"(?:^|\|)Entity=([^|]*)")
_BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_PART = re.compile(r"(.+)\[(\d{1,6})/(\d{1,6})\]")


@dataclass(slots=True)
class _Draft:
    """A mention whose brackets have not all been met."""

    label: str
    size: int
    values: list[str]
    start: int
    ranges: list[tuple[int, int]] = field(default_factory=list)


def read_chains(document: Document, misc: Sequence[str], header: str, fault: Fault) -> tuple[Chain, ...]:
    reader = _Reader(document, header.split("-"), fault)
    for token in [token for token, attributes in enumerate(misc) if "Entity=" in attributes]:
        for value in _ATTRIBUTE.findall(misc[token]):
            reader.read(token, value)
    return reader.finish()


class _Reader:
    def __init__(self, document: Document, names: list[str], fault: Fault) -> None:
        self.document, self.names, self.fault = document, names, fault
        self.id_field = next(index for index, name in enumerate(names) if name in ID_FIELDS)
        self.head_field = names.index("head") if "head" in names else None
        self.other_fields = [(at, name) for at, name in enumerate(names) if name not in (*ID_FIELDS, "head")]
        self.mentions: dict[str, list[Mention]] = {}
        self.opened: dict[str, list[_Draft]] = {}
        self.waiting: dict[str, list[_Draft]] = {}
        """Discontinuous mentions between two of their parts."""
        self.unfinished = 0

    def read(self, token: int, value: str) -> None:
        done = 0
        while match := _BRACKET.match(value, done):
            done = match.end()
            values = (match[1] or match[3]).split("-", len(self.names) - 1)
            label = values[self.id_field] if self.id_field < len(values) else values[0]
            part = _PART.fullmatch(label) if label.endswith("]") else None
            label, index, size = (part[1], int(part[2]), int(part[3])) if part else (label, 1, 1)
            if not label or not 1 <= index <= size:
                raise self.fault(token, f"the bracket {shown(match[0])} has no valid entity id", BALANCE)
            if match[1]:
                self._open(token, label, index, size, values)
            if match[2] or match[3]:
                self._close(token, label)
        if done < len(value):
            cause = f"cannot read the brackets of Entity={shown(value)}"
            raise self.fault(token, cause, "Write brackets such as '(e1-person-1', 'e1)' or '(e2--1)'.")

    def _open(self, token: int, label: str, index: int, size: int, values: list[str]) -> None:
        if index == 1:
            draft = _Draft(label, size, values, token)
            self.unfinished += 1
            if self.unfinished > MAX_NESTING:
                raise self.fault(token, f"{TOO_DEEP} in Entity=", BALANCE)
        else:
            waiting = self.waiting.get(label, [])
            fits = [
                at for at, held in enumerate(waiting) if (len(held.ranges) + 1, held.size) == (index, size)
            ]
            if not fits:
                cause = f"part {index}/{size} of a mention of {label} does not follow its part {index - 1}"
                raise self.fault(token, cause, "Number the parts of a discontinuous mention in text order.")
            draft = waiting.pop(fits[0])
            # As in Udapi, the last part that has fields names the head.
            draft.start, draft.values = token, values if len(values) > 1 else draft.values
        self.mentions.setdefault(label, [])
        self.opened.setdefault(label, []).append(draft)

    def _close(self, token: int, label: str) -> None:
        if not self.opened.get(label):
            raise self.fault(token, f"the bracket '{label})' closes a mention that was never opened", BALANCE)
        draft = self.opened[label].pop()
        draft.ranges.append((draft.start, token + 1))
        if len(draft.ranges) < draft.size:
            self.waiting.setdefault(label, []).append(draft)
        else:
            self.unfinished -= 1
            self.mentions[label].append(self._mention(draft))

    def _mention(self, draft: _Draft) -> Mention:
        ranges = merged(draft.ranges) if draft.size > 1 else draft.ranges
        values = draft.values
        fields = [(name, values[at]) for at, name in self.other_fields if at < len(values) and values[at]]
        return self.document.mention(
            ranges[0][0],
            ranges[-1][1],
            parts=tuple(ranges) if len(ranges) > 1 else (),
            head=self._head(draft, ranges),
            fields=tuple(fields),
        )

    def _head(self, draft: _Draft, ranges: list[tuple[int, int]]) -> int | None:
        if self.head_field is None or self.head_field >= len(draft.values):
            return None
        value = draft.values[self.head_field]
        if not value:
            return None
        position = int(value) if value.isdecimal() and len(value) < 10 else 0
        for start, end in ranges:
            if 0 < position <= end - start:
                return start + position - 1
            position -= end - start
        cause = f"the head {shown(value)} of a mention of {draft.label} is not the number of one of its words"
        remedy = "Count from 1 within the mention, and check the fields against '# global.Entity'."
        raise self.fault(draft.start, cause, remedy)

    def finish(self) -> tuple[Chain, ...]:
        for drafts in self.opened.values():
            for draft in drafts:
                cause = f"the bracket '({draft.label}' opens a mention that is never closed"
                raise self.fault(draft.start, cause, BALANCE)
        for drafts in self.waiting.values():
            for draft in drafts:
                cause = f"a mention of {draft.label} has only {len(draft.ranges)} of its {draft.size} parts"
                raise self.fault(draft.start, cause, "Add the missing part, or correct the count.")
        return chains_of(self.mentions)


def merged(ranges: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Ranges in order, with those that touch joined: a mention is its set of tokens."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted(ranges):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined
