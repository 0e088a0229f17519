"""The layers, text and rows of a WebAnno TSV 3 file."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from coreftree.errors import CoreftreeError
from coreftree.formats.annotation.offsets import utf16_length
from coreftree.formats.source import check_length
from coreftree.formats.streams import shown

_LAYER = re.compile(r"#T_(SP|CH|RL)=(.+)")
_UNIT = re.compile(r"(\d+-\d+)(\.\d+)?[\t ]+(\d{1,9})-(\d{1,9})[\t ]")
_ESCAPE = re.compile(r"\\(->|u[0-9a-fA-F]{4}|[\\\[\]|_;*\"tnfrb\x00-\x1f])")
_CONTROLS = {"t": "\t", "n": "\n", "f": "\f", "r": "\r", "b": "\b"}
_CUT_OFF = "Check that the file is not cut off."


class AnnotationLayer(NamedTuple):
    kind: str
    """SP for spans, CH for chains, RL for relations."""
    type: str
    features: list[str]
    column: int

    @property
    def name(self) -> str:
        return self.type.rpartition(".")[2]


class TokenRow(NamedTuple):
    """The row of a token, or of a part of one, with its characters in the rebuilt text."""

    id: str
    start: int
    end: int
    cells: list[str]
    line: int

    @property
    def is_token(self) -> bool:
        return "." not in self.id


@dataclass
class WebAnnoSheet:
    path: str
    layers: list[AnnotationLayer] = field(default_factory=list)
    units: list[TokenRow] = field(default_factory=list)
    sentence_offsets: list[int] = field(default_factory=list)
    text: str = ""

    @property
    def width(self) -> int:
        return sum(len(layer.features) for layer in self.layers)


def unescaped(text: str) -> str:
    def plain(escape: re.Match[str]) -> str:
        code = escape[1]
        return chr(int(code[1:], 16)) if code[0] == "u" else _CONTROLS.get(code, code)

    if "\\" not in text:
        return text
    # Versions before 3.2 escape as Java does, with two escapes for a character past U+FFFF.
    return _ESCAPE.sub(plain, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def read_sheet(block: str, path: str, first_line: int) -> WebAnnoSheet:
    sheet = WebAnnoSheet(path)
    sentences: list[tuple[list[str], list[tuple[int, str]]]] = []
    for line, row in enumerate(block.lstrip("\ufeff").split("\n"), first_line):
        row = row.removesuffix("\r").lstrip(" ")
        if layer := _LAYER.match(row):
            type, *features = filter(None, layer[2].strip().split("|"))
            sheet.layers.append(AnnotationLayer(layer[1], type, features or [""], sheet.width))
        elif row.startswith("#Text="):
            if not sentences or sentences[-1][1]:
                sentences.append(([], []))
            sentences[-1][0].append(unescaped(row.removeprefix("#Text=")))
        elif row.strip() and not row.startswith("#"):
            if not sentences or not _UNIT.match(row):
                remedy = "Begin each sentence with '#Text=', and each row as in '1-1<tab>0-4<tab>Anna'."
                raise CoreftreeError(f"{shown(row)} is not a token's row of WebAnno TSV", remedy, path, line)
            sentences[-1][1].append((line, row))
    pieces, size, counted = [], 0, 0
    for lines, rows in sentences:
        if not rows:
            raise CoreftreeError(f"the sentence {shown(lines[0])} has no tokens", _CUT_OFF, path, line)
        text = "\n".join(lines).strip()
        # The file lacks what stood between sentences, and tells only its length.
        begin = _offsets(rows[0][1])[0]
        gap = begin - counted if begin >= counted else 1
        check_length(size + gap + len(text), path, rows[0][0])
        sheet.sentence_offsets.append(size + gap)
        _add_units(sheet, rows, text, size + gap)
        pieces += [" " * gap, text]
        size, counted = size + gap + len(text), begin + utf16_length(text)
    sheet.text = "".join(pieces)
    if rest := sheet.text[max((unit.end for unit in sheet.units), default=0) :].strip():
        cause = f"the rows end before the sentence does, and leave out {shown(rest)}"
        raise CoreftreeError(cause, _CUT_OFF, path, sheet.units[-1].line)
    return sheet


def _offsets(row: str) -> tuple[int, int]:
    match = _UNIT.match(row)
    assert match is not None
    return int(match[3]), int(match[4])


def _utf16_slice(text: str, start: int, end: int) -> str:
    return text.encode("utf-16-le")[2 * max(start, 0) : 2 * max(end, 0)].decode("utf-16-le", "ignore")


def _add_units(sheet: WebAnnoSheet, rows: list[tuple[int, str]], text: str, offset: int) -> None:
    """Tokens are found by their words: scripts that write this format seldom count offsets as Java does."""
    start = end = token_begin = 0
    width, first = sheet.width, _offsets(rows[0][1])[0]
    for line, row in rows:
        id, _, word, *cells = [*(row.split("\t") if "\t" in row else row.split()), ""]
        if len(cells) <= width or not all(cells[:width]) or any(map(str.strip, cells[width:])):
            cause = (
                f"this row has {sum(map(bool, cells))} columns of annotation, and the header declares {width}"
            )
            raise CoreftreeError(cause, "Give every feature a column, with '_' for none.", sheet.path, line)
        (begin, stop), word = _offsets(row), word.strip()
        # Only an annotation of no width, or one of white space, has no word.
        if not word and (covered := _utf16_slice(text, begin - first, stop - first).strip()):
            cause = f"this row's token is empty, though its offsets cover {shown(covered)}"
            raise CoreftreeError(cause, "Put the token's word in the third column.", sheet.path, line)
        # The specification has a token's word escaped, and not every version of the tools does so.
        spellings = sorted({word, unescaped(word)}, key=lambda form: utf16_length(form) != stop - begin)
        if "." in id:
            least, most = start + len(_utf16_slice(text[start:end], 0, begin - token_begin)), end
        else:
            least, most, token_begin = end, len(text), begin
        found = [(at, form) for form in spellings if (at := text.find(form, least, most)) >= 0]
        if not found:
            cause = f"the token {shown(word)} is not what follows in its sentence's '#Text='"
            raise CoreftreeError(cause, "Export the document again, or correct the row.", sheet.path, line)
        at, form = found[0]
        if "." not in id:
            start, end = at, at + len(form)
        cells = [cell.strip() for cell in cells[:width]]
        sheet.units.append(TokenRow(id.strip(), offset + at, offset + at + len(form), cells, line))
