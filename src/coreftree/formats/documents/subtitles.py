"""The speech in SubRip and WebVTT subtitles. A sentence may run on from one cue into the next."""

from __future__ import annotations

import re
from dataclasses import replace
from html import unescape
from itertools import pairwise

from coreftree.document.lines import Line, lines_of
from coreftree.document.structure import ProseBuilder, Structure, Turn
from coreftree.errors import CoreftreeError
from coreftree.formats.documents.speakers import speaker_name
from coreftree.layout import finished, with_labels_read

_TIME = r"(?:\d{1,3}:)?\d\d?:\d\d(?:[.,:]\d{1,3})?"
_TIMING = re.compile(rf"{_TIME}\s*--?>\s*{_TIME}")
_WORD_TIME = re.compile(rf"<{_TIME}>")
_SRT = re.compile(rf"\s*+\d++[ \t]*+\r?\n{_TIMING.pattern}")
_VTT = re.compile(r"\s*+WEBVTT(?:\s|$)")
_NO_SPEECH = re.compile(
    r"<v(?:\.[^\s<>]*+)?\s++(?P<voice>[^<>]{1,200})>|(?P<voice_end></v>)"
    r"|<r[tp](?:[.\s][^<>]{0,200})?>(?:[^<]++|<(?!/r[tp]>|/ruby>))*+|</?\w[^<>]{0,200}>|\{\\[^{}]{0,200}\}"
    r"|\[[^\[\]]{1,60}\]|\([A-Z ]{2,60}\)|[♪♫]|(?P<reference>&#?\w{1,31};)"
)
_EMPTY_LINE = re.compile(r"\n\r?\n|\r\r")
_NEW_SPEAKER = re.compile(r"(?:[-–]|>>|&gt;&gt;)\s*+(?=\D)")


def is_srt(head: str, path: str) -> bool:
    return bool(_SRT.match(head))


def is_vtt(head: str, path: str) -> bool:
    return bool(_VTT.match(head))


class _Voices:
    """A voice speaks up to its end tag, or to the end of its cue."""

    def __init__(self) -> None:
        self.current = ""
        self._changes: list[tuple[int, str]] = []

    def speak(self, offset: int) -> None:
        if not self._changes or self._changes[-1][1] != self.current:
            self._changes.append((offset, self.current))

    def turns(self, length: int) -> tuple[Turn, ...]:
        changes = pairwise([*self._changes, (length, "")])
        return tuple(Turn(start, end, name) for (start, name), (end, _) in changes if name)


def read_subtitles(text: str, markup: str) -> Structure:
    builder = ProseBuilder(text, markup)
    voices = _Voices()
    lines = lines_of(text)
    if not any(_TIMING.match(line.text) for line in lines) and lines and not is_vtt(text, ""):
        remedy = "If it is plain text, give --input-format txt."
        raise CoreftreeError("these subtitles have no cue, such as '00:00:01,000 --> 00:00:02,000'", remedy)
    # YouTube's automatic captions time each word, scroll, and pad their cues with lines of one space.
    scrolls, last = bool(_WORD_TIME.search(text)), ""
    in_cue = False
    for index, line in enumerate(lines):
        if _TIMING.match(line.text):
            in_cue, voices.current = True, ""
        elif _is_cue_number(lines, index, markup) or (
            markup == "vtt" and line.gap and _ends_cue(text, lines, index)
        ):
            in_cue = False
        elif in_cue and not (scrolls and line.text == last):
            _add_speech(line, builder, voices)
            last = _NO_SPEECH.sub("", line.text) if scrolls else ""
    builder.end_block()
    turns = voices.turns(len(text))
    structure = with_labels_read(replace(builder.build(), turns=turns), surely_spoken=True)
    return finished(replace(structure, turns=turns or _merged(structure.turns)))


def _is_cue_number(lines: list[Line], index: int, markup: str) -> bool:
    """A number that ends a cue's text is speech. SubRip files may lack the blank line between cues."""
    line = lines[index]
    if not line.text.isdigit() or index + 1 == len(lines) or not _TIMING.match(lines[index + 1].text):
        return False
    is_first = index > 0 and bool(_TIMING.match(lines[index - 1].text))
    return line.gap or (markup == "srt" and not lines[index + 1].gap and not is_first)


def _ends_cue(text: str, lines: list[Line], index: int) -> bool:
    """Whether the blank line before this one does. One of spaces may open a cue's text."""
    before = lines[index - 1]
    return not _TIMING.match(before.text) or bool(_EMPTY_LINE.search(text, before.end, lines[index].start))


def _add_speech(line: Line, builder: ProseBuilder, voices: _Voices) -> None:
    def keep(start: int, end: int) -> None:
        if builder.text[start:end].strip():
            voices.speak(start)
        builder.keep(start, end)

    done = line.start
    if dash := _NEW_SPEAKER.match(line.text):
        builder.end_block()
        done += dash.end()
    for match in _NO_SPEECH.finditer(builder.text, done, line.end):
        keep(done, match.start())
        done = match.end()
        if match["voice"] or match["voice_end"]:
            voices.current = speaker_name(unescape(match["voice"] or ""))
        elif match["reference"]:
            voices.speak(match.start())
            builder.put(*match.span(), unescape(match[0]).strip("\u200e\u200f").replace("\xa0", " "))
    keep(done, line.end)
    if builder.in_block:
        builder.break_line(None)


def _merged(turns: tuple[Turn, ...]) -> tuple[Turn, ...]:
    """Each cue may label its speaker anew, also in the middle of a sentence."""
    merged: list[Turn] = []
    for turn in turns:
        if merged and merged[-1].speaker == turn.speaker:
            merged[-1] = merged[-1]._replace(end=turn.end)
        else:
            merged.append(turn)
    return tuple(merged)
