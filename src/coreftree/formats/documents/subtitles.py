"""The speech in SubRip and WebVTT subtitles. A sentence may run on from one cue into the next."""

from __future__ import annotations

import re
from dataclasses import replace
from html import unescape

from coreftree.document.layout import finished, with_labels_read
from coreftree.document.layout.text_lines import Line, lines_of
from coreftree.document.structure import ProseBuilder, Structure, Turn

_TIME = r"(?:\d{1,3}:)?\d\d?:\d\d(?:[.,]\d{1,3})?"
_TIMING = re.compile(rf"{_TIME}\s*-->\s*{_TIME}")
_SRT = re.compile(rf"\s*+\d++[ \t]*+\r?\n{_TIMING.pattern}")
_VTT = re.compile(r"\s*+WEBVTT(?:\s|$)")
_NO_SPEECH = re.compile(
    r"<v(?:\.[^\s<>]*+)?\s++(?P<voice>[^<>]{1,200})>|</?\w[^<>]{0,200}>|\{\\[^{}]{0,200}\}"
    r"|\[[^\[\]]{1,60}\]|\([A-Z ]{2,60}\)|[♪♫]|(?P<reference>&#?\w{1,31};)"
)
_NEW_SPEAKER = re.compile(r"(?:[-–]|>>|&gt;&gt;)\s*+(?=\D)")


def is_srt(head: str, path: str) -> bool:
    return bool(_SRT.match(head))


def is_vtt(head: str, path: str) -> bool:
    return bool(_VTT.match(head))


def read_subtitles(text: str, markup: str) -> Structure:
    builder = ProseBuilder(text, markup)
    voices: list[tuple[int, str]] = []
    lines = lines_of(text)
    in_cue = False
    for index, line in enumerate(lines):
        is_number = line.text.isdigit() and any(_TIMING.match(n.text) for n in lines[index + 1 : index + 2])
        if _TIMING.match(line.text):
            in_cue = True
        elif is_number or (line.gap and markup == "vtt"):
            in_cue = False
        elif in_cue:
            _add_speech(line, builder, voices)
    builder.end_block()
    ends = [*(start for start, _ in voices[1:]), len(text)]
    turns = tuple(Turn(start, end, name) for (start, name), end in zip(voices, ends, strict=False))
    structure = with_labels_read(replace(builder.build(), turns=turns), surely_spoken=True)
    return finished(replace(structure, turns=_merged(structure.turns)))


def _add_speech(line: Line, builder: ProseBuilder, voices: list[tuple[int, str]]) -> None:
    done = line.start
    if dash := _NEW_SPEAKER.match(line.text):
        builder.end_block()
        done += dash.end()
    for match in _NO_SPEECH.finditer(builder.text, done, line.end):
        builder.keep(done, match.start())
        done = match.end()
        if match["voice"]:
            voices.append((done, unescape(match["voice"]).strip()))
        elif match["reference"]:
            builder.put(*match.span(), unescape(match[0]).strip("\u200e\u200f").replace("\xa0", " "))
    builder.keep(done, line.end)
    if builder.in_block:
        builder.break_line(None)


def _merged(turns: tuple[Turn, ...]) -> tuple[Turn, ...]:
    """Each cue names its speaker anew, also in the middle of a sentence."""
    merged: list[Turn] = []
    for turn in turns:
        if merged and merged[-1].speaker == turn.speaker:
            merged[-1] = merged[-1]._replace(end=turn.end)
        else:
            merged.append(turn)
    return tuple(merged)
