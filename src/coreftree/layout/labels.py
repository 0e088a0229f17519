"""Transcripts: a label such as "[09:14] Mona:" names a speaker, and is not said by anyone."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from coreftree.document.lines import UNSPACED, Line, ends_sentence, is_uncased, lines_of
from coreftree.document.structure import Cover, Splice, Structure, Turn
from coreftree.languages.particles import PARTICLES
from coreftree.layout.words import ENDS_NO_NAME, NARRATION, SIGNPOSTS, SPOKEN, THIRD_PERSON

_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?:\s?(?i:[ap]\.?m\b\.?))?"
_MOMENT = rf"(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}},?[ T])?{_CLOCK}"
_TIME = rf"[\[(]?{_MOMENT}(?: ?(?:-->|[-–]) ?{_CLOCK})?[\])]?"
_PART = r"[^\W\d_][\w.'’·-]{0,30}+"
_NAME = rf"(?P<name>{_PART}(?: (?:{_PART}|#?\d{{1,3}}(?!:?\d))){{0,4}}?)"
_ROLE = r"(?P<role>, [^\W\d_][^:\d]{0,40}?| ?[(（][^()（）:]{1,40}[)）]| ?\[[^\[\]:]{1,40}\])?"
_COLON = rf"(?::[*_]{{0,2}}(?:\s++|$)|(?:(?<!\d)：|：(?!\d\d)|(?<={UNSPACED.pattern}):)[*_]{{0,2}}\s*+)"
_LABEL = re.compile(
    rf"(?:>> ?)?(?:(?P<before>{_TIME})\s*+(?:[-–|]\s*+)?)?[*_]{{0,2}}{_NAME}{_ROLE}[*_]{{0,2}}"
    rf"(?:\s*+(?:[-–]\s)?(?P<after>{_TIME}))? ?{_COLON}(?:{_TIME}\s++)?"
)
# The exports of meeting and chat programs: a line with a name and a time, or a nickname in angle brackets.
_TIMED_LINE = re.compile(
    rf"(?:(?P<before>{_TIME})\s++)?{_NAME}(?(before)|\s++(?:[-–—]\s)?(?P<after>{_TIME}))$"
)
_NICKNAME = re.compile(rf"(?P<before>{_TIME})\s++<[@+]?(?P<name>[^\s<>]{{1,30}})>\s++")
_LEADING_TIME = re.compile(rf"{_TIME}(?:\s++|$)")

_LONGEST_TURN = 30
"""Lines, on average."""
_FEW_SPEAKERS = 8
_LONGEST_UNSPACED = 6
"""Characters, in a Chinese name or role."""
_STOP_WITHIN = re.compile(r"[^\s.]{6}\. ")
_QUOTATION_MARKS = tuple('"“「『«')
_PREAMBLE = 200
"""The characters before the first label that make a transcript part of a longer text."""


class _Label(NamedTuple):
    line: int
    end: int
    name: str
    timed: bool


def with_labels_read(structure: Structure, *, surely_spoken: bool = False) -> Structure:
    """Take the labels out of a transcript. Any other text stays as it is."""
    if structure.turns or not (":" in structure.prose or "：" in structure.prose):
        return structure
    lines, code = lines_of(structure.prose), Cover(structure.code)
    labels = [
        label
        for index, line in enumerate(lines)
        if (label := _label(index, line))
        and not code.overlaps(start := structure.source_start(line.start), start + 1)
    ]
    labels = _likely(labels, lines)
    if not labels or not (surely_spoken or _is_transcript(labels, lines)):
        return structure
    names = _full_names({label.name for label in labels})
    starts = [_speech_start(label, lines) for label in labels]
    ends = [
        lines[index].start if index < len(lines) else len(structure.prose)
        for index in _turn_ends(labels, lines)
    ]
    turns = tuple(
        Turn(structure.source_start(start), structure.source_end(end), names[label.name])
        for label, start, end in zip(labels, starts, ends, strict=True)
        if start < end
    )
    return replace(structure.spliced(_splices(labels, lines)), turns=turns)


def _label(index: int, line: Line) -> _Label | None:
    head = line.text[:160]
    if ":" not in head and "：" not in head:
        return None
    match = _LABEL.match(head) or _NICKNAME.match(head) or _TIMED_LINE.match(head)
    if not match:
        return None
    name = match["name"]
    if not _is_name(name) or SPOKEN.search(match.groupdict().get("role") or ""):
        return None
    timed = bool(match["before"] or match.groupdict().get("after"))
    return _Label(index, line.start + match.end(), name, timed)


def _is_name(name: str) -> bool:
    words = name.split()
    if (words[0].lower() in SIGNPOSTS and name != "A") or words[-1].lower() in ENDS_NO_NAME:
        return False
    if len(words) > 1 and any(word[0].islower() and word not in PARTICLES for word in words):
        return False
    is_long = any(len(UNSPACED.findall(part)) > _LONGEST_UNSPACED for part in name.split("·"))
    return not (is_long or NARRATION.search(name) or _STOP_WITHIN.search(name))


def _likely(labels: list[_Label], lines: list[Line]) -> list[_Label]:
    """A wrapped sentence may start a line with a name and a colon, but seldom with the same one twice."""
    counts = Counter(label.name for label in labels)
    labelled = {label.line for label in labels}

    def is_sure(label: _Label) -> bool:
        index = label.line
        if label.end >= lines[index].end and index + 1 in labelled and counts[label.name] == 1:
            return False  # Nothing is said, so this heads the fields below it.
        # Where no capitals tell a name from a clause, a quotation after the colon shows a story.
        if is_uncased(label.name[-1]) and _first_words(label, lines).startswith(_QUOTATION_MARKS):
            return False
        opens = not index or lines[index].gap or index - 1 in labelled or ends_sentence(lines[index - 1].text)
        return (
            label.timed
            or (counts[label.name] > 1 and not label.name.islower())
            or (opens and len(label.name) < 40)
        )

    return list(filter(is_sure, labels))


def _is_transcript(labels: list[_Label], lines: list[Line]) -> bool:
    names = Counter(label.name for label in labels)
    said = [_first_words(label, lines) for label in labels]
    spoken = sum(bool(SPOKEN.search(words)) for words in said)
    sentences = sum(ends_sentence(words) or len(words.split()) > 5 for words in said)
    if 2 * sum(label.timed for label in labels) > len(labels):
        if len(labels) == 1:
            return bool(spoken) and not _has_preamble(labels, lines)
        return bool(spoken) or 2 * sentences >= len(labels)
    if labels[-1].line - labels[0].line > _LONGEST_TURN * len(labels):
        return False
    if len(names) < 2:
        return len(labels) > 2 and 2 * spoken >= len(labels)
    if 2 * len(names) <= len(labels) + 1 or max(names.values()) > 2:
        # Records of "Key: value" lines, and the parameters in a manual, repeat their labels too.
        named = len(names) <= _FEW_SPEAKERS and not any(name[0].islower() for name in names)
        is_bulk = 4 * (labels[-1].line + 1 - labels[0].line) > len(lines) or len(lines) < _LONGEST_TURN
        return (named and is_bulk and 2 * sentences >= len(labels)) or 4 * spoken >= len(labels)
    # Where hardly anyone speaks twice, only the words tell a talk from a glossary.
    close = labels[-1].line - labels[0].line < 4 * len(labels)
    close &= 2 * _single_paragraphs(labels, lines) >= len(labels) - 1
    personal = spoken + sum(bool(THIRD_PERSON.match(words)) for words in said[1:])
    whole = sum(words[:1].isupper() or is_uncased(words[:1]) or bool(SPOKEN.search(words)) for words in said)
    return close and 3 * personal >= len(labels) and 2 * whole > len(labels)


def _has_preamble(labels: list[_Label], lines: list[Line]) -> bool:
    return lines[labels[0].line].start - lines[0].start > _PREAMBLE


def _paragraph_end(label: _Label, lines: list[Line], limit: int) -> int:
    """The line after the first paragraph that a label introduces."""
    first = label.line + (label.end >= lines[label.line].end)
    return next((index for index in range(first + 1, limit) if lines[index].gap), limit)


def _single_paragraphs(labels: list[_Label], lines: list[Line]) -> int:
    return sum(_paragraph_end(label, lines, after.line) == after.line for label, after in pairwise(labels))


def _turn_ends(labels: list[_Label], lines: list[Line]) -> Iterator[int]:
    """The line after each turn. Where a report quotes an exchange, its own paragraphs are nobody's turn."""
    is_quoted = (
        _has_preamble(labels, lines) and 3 * _single_paragraphs(labels, lines) >= 2 * (len(labels) - 1) > 0
    )
    for label, limit in zip(labels, [*(label.line for label in labels[1:]), len(lines)], strict=True):
        end = _paragraph_end(label, lines, limit) if is_quoted else limit
        for index in range(end + 1, limit + 1):
            if index == limit or lines[index].gap:
                if not any(SPOKEN.search(line.text) for line in lines[end:index]):
                    break
                end = index
        yield end


def _first_words(label: _Label, lines: list[Line]) -> str:
    line = lines[label.line]
    return line.text[label.end - line.start :] or "".join(
        n.text for n in lines[label.line + 1 : label.line + 2]
    )


def _speech_start(label: _Label, lines: list[Line]) -> int:
    alone = label.end >= lines[label.line].end and label.line + 1 < len(lines)
    return lines[label.line + 1].start if alone else label.end


def _full_names(names: set[str]) -> dict[str, str]:
    """Broadcasters write "ANNA BERG:" once, and "BERG:" or "AB:" from then on."""
    by_short_form: dict[str, list[str]] = {}
    for name in names:
        if " " in name:
            for short in (name.split()[-1], "".join(word[0] for word in name.split())):
                by_short_form.setdefault(short, []).append(name)
    return {
        name: full[0] if len(full := by_short_form.get(name, [])) == 1 and name[1:] else name
        for name in names
    }


def _splices(labels: list[_Label], lines: list[Line]) -> Iterator[Splice]:
    by_line = {label.line: label for label in labels}
    for index, line in enumerate(lines):
        if label := by_line.get(index):
            yield Splice(line.start, _speech_start(label, lines), is_markup=True)
        elif (time := _LEADING_TIME.match(line.text)) and (line.text[0] in "[(" or time[0] == line.text):
            yield Splice(line.start, line.start + time.end(), is_markup=True)
