"""Who speaks in the body of an e-mail: its sender, and the authors of the mails that it quotes."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from coreftree.document.lines import Line, lines_of
from coreftree.document.structure import Splice, Structure, Turn
from coreftree.formats.documents.speakers import speaker_name

_LONGEST_SIGNATURE = 10
_QUOTE_MARKS = re.compile(r"(?:>[ \t]*+)*+")
_WROTE = re.compile(
    r"(?:(?:On|At) .{0,80}\d(?:\s?(?i:[ap]\.?m\.?))?(?: [A-Z]{2,4}T)?,? (?=[^\d<]++(?:<|wr|$))"
    r"|On [^,]{1,30}, (?=\D))?"
    r"(?P<who>[^<>:]{0,80}?(?:<[^<>]{1,100}>)?),? ?(?:wrote|writes):$"
)
_RULE = re.compile(
    r"-{2,} ?(?i:original message|forwarded (?:message|by))\b.*|_{10,}|Begin forwarded message:"
)
_FIELD = re.compile(r"\*?(From|Sent|Date|To|Cc|Bcc|Subject|Reply-To|Importance|Attachments):\*?\s*+(.*)")


def with_replies(structure: Structure, sender: str, quoted: Callable[[int], int]) -> Structure:
    """Quote marks, "Anna wrote:" and earlier headers tell who speaks. They and signatures are no prose."""
    lines = lines_of(structure.prose)
    marks = [_QUOTE_MARKS.match(line.text)[0] for line in lines]  # type: ignore[index]
    texts = [line.text[len(mark) :] for line, mark in zip(lines, marks, strict=True)]
    depths = [
        mark.count(">") + quoted(structure.source_start(n.start))
        for n, mark in zip(lines, marks, strict=True)
    ]
    speakers = {0: sender}
    splices: list[Splice] = []
    turns: list[Turn] = []
    index = 0
    while index < len(lines):
        line, depth = lines[index], depths[index]
        count, name = _introduction(texts[index : index + 12], lines[index : index + 12])
        if texts[index] == "--" and (signed := _signature(texts, depths, lines, index)):
            count = signed
        if count:
            following = next((at for at in range(index + count, len(lines)) if texts[at]), index)
            # An earlier mail follows its introduction either quoted, or as it is and to the end.
            if name:
                speakers[max(depth, depths[following])] = name
            splices.append(Splice(line.start, lines[index + count - 1].end, is_markup=True))
        else:
            splices.append(Splice(line.start, line.start + len(marks[index]), is_markup=True))
            if texts[index]:
                speaker = speakers.setdefault(depth, f"Speaker {depth + 1}")
                start, end = (
                    structure.source_start(line.end - len(texts[index])),
                    structure.source_end(line.end),
                )
                if turns and turns[-1].speaker == speaker:
                    start = turns.pop().start
                turns.append(Turn(start, end, speaker))
        index += count or 1
    return replace(structure.spliced(splices), turns=tuple(turns))


def _signature(texts: list[str], depths: list[int], lines: list[Line], start: int) -> int:
    """How many lines a signature takes, from its "--" to the end of what its author wrote. 0 if too many."""
    for index in range(start + 1, start + _LONGEST_SIGNATURE + 2):
        rest = slice(index, index + 12)
        if (
            index == len(lines)
            or depths[index] != depths[start]
            or _introduction(texts[rest], lines[rest])[0]
        ):
            return index - start
    return 0


def _introduction(texts: list[str], lines: list[Line]) -> tuple[int, str]:
    """How many of these lines introduce an earlier mail, and who wrote it."""
    if _RULE.fullmatch(texts[0]):
        return 1, ""
    fields = [_FIELD.match(text) for text in texts]
    if fields[0] and fields[0][1] == "From" and len(fields) > 1 and fields[1]:
        count = 1
        # A long list of addresses wraps, so a line belongs to the headers while a field follows it.
        while count < len(texts) and (fields[count] or (not lines[count].gap and any(fields[count:][:3]))):
            count += 1
        return count, speaker_name(fields[0][2])
    for count in (1, 2) if texts[0].startswith("On ") else (1,):
        text = " ".join(texts[:count])
        wrote = text.endswith(("wrote:", "writes:")) and len(text) < 250 and _WROTE.match(text)
        if wrote and ("<" in text or wrote.start("who") or wrote["who"].istitle()):
            return count, speaker_name(wrote["who"])
    return 0, ""
