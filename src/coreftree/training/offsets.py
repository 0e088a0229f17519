"""Finding character offsets that miss their words, and the slip that would explain them."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field

from coreftree.document import Document
from coreftree.languages.clitics import clitic_cuts

# Each slip, with what must be added to a mention's start and end to mend it.
_SLIPS = {
    (0, 1): "Ends are exclusive: add 1 to each end (and to each start, if that is 1 too small as well).",
    (-1, 0): "Offsets count from 0: take 1 from each start (and each end, if that is 1 too large as well).",
    (1, 0): "Add 1 to each start.",
    (0, -1): "Take 1 from each end.",
}
_DRIFT = (
    "Count the characters of the text as it is stored, from 0: not bytes or UTF-16 units, and with CRLF as 2."
)
_LEAST_SHARE = 0.1
_LETTERS = re.compile(r"[\w\u064b-\u0652]{0,40}")
# From Thai up, many scripts put no space between words.
_FIRST_UNSPACED, _HANGUL = "\u0e00", range(0xAC00, 0xD7A4)


def _is_spaced(character: str) -> bool:
    cased = character.lower() != character.upper()
    return cased or (character.isalpha() and (character < _FIRST_UNSPACED or ord(character) in _HANGUL))


def _cuts(text: str, offset: int) -> bool:
    if not (0 < offset < len(text) and _is_spaced(text[offset - 1]) and _is_spaced(text[offset])):
        return False
    before, after = _LETTERS.match(text[max(0, offset - 40) : offset][::-1]), _LETTERS.match(text, offset)
    assert before and after
    # An Arabic clitic is a mention of its own.
    return text[offset].isascii() or len(before[0]) not in clitic_cuts(before[0][::-1] + after[0])


@dataclass
class OffsetCheck:
    """Of documents whose chains came as character offsets."""

    mentions: int = 0
    cutting: int = 0
    """Mentions that begin or end inside a word."""
    trailing: int = 0
    """Mentions that end in a comma or a stop."""
    cased: bool = False
    mended: Counter[tuple[int, int]] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)

    def add(self, document: Document) -> None:
        text = document.text
        for mention in () if document.tokenised else (m for chain in document.chains for m in chain):
            start, end = mention.start, mention.end
            self.mentions += 1
            where = f"{mention.text[:40]!r} at [{start}, {end}] of document {document.name!r}"
            if _cuts(text, start) or _cuts(text, end):
                self.cutting += 1
                self.cased |= mention.text.lower() != mention.text.upper()
                self.examples.setdefault("cutting", where)
                self.mended.update(
                    (a, b) for a, b in _SLIPS if not _cuts(text, start + a) and not _cuts(text, end + b)
                )
            elif mention.text[-1:] in ",.;:!?":
                self.trailing += 1
                self.examples.setdefault("trailing", where)

    def problems(self) -> list[str]:
        least = max(2, _LEAST_SHARE * self.mentions)
        if self.cutting >= least:
            slip = max(_SLIPS, key=self.mended.__getitem__)
            explained = self.mended[slip] > 0.8 * self.cutting
            # In Arabic or Korean a mention may well be part of a written word.
            if explained or self.cased or self.cutting > 0.6 * self.mentions:
                return [
                    f"{self.cutting:,} of {self.mentions:,} mentions begin or end inside a word, such as "
                    f"{self.examples['cutting']}, so the model would learn from fragments. "
                    + (_SLIPS[slip] if explained else _DRIFT)
                ]
        if self.trailing >= least:
            return [
                f"{self.trailing:,} of {self.mentions:,} mentions end in a comma or a stop, such as "
                f"{self.examples['trailing']}. If the ends are 1 too large, take 1 from each."
            ]
        return []
