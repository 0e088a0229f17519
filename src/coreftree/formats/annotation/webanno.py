"""Read WebAnno TSV 3, which INCEpTION exports: chain layers, and relation layers over spans or tokens.

The text between sentences becomes spaces.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator
from itertools import pairwise, zip_longest

from coreftree.document import Document
from coreftree.errors import CoreftreeError
from coreftree.formats.annotation import labels
from coreftree.formats.annotation.notes import ReadingNotes
from coreftree.formats.annotation.placing import unread_document
from coreftree.formats.annotation.standoff import Clusters, MarkedSpan, Standoff
from coreftree.formats.annotation.webanno_rows import (
    AnnotationLayer,
    TokenRow,
    WebAnnoSheet,
    read_sheet,
    unescaped,
)
from coreftree.formats.source import InputFile
from coreftree.formats.streams import blocks, check_decoded, shown
from coreftree.formats.unread import UnreadDocument

_FORMAT = re.compile(r"#FORMAT=WebAnno TSV 3")
_STACKED = re.compile(r"(?:\\.|[^\\|])+")
_NUMBERED = re.compile(r"(.*?)(?:\[(\d{1,9})\])?")
_CHAIN_LINK = re.compile(r"(.*)->(\d{1,9})-(\d{1,9})")
_SOURCE = re.compile(r"(\d+-\d+(?:\.\d+)?)(?:\[(\d{1,9})_(\d{1,9})\])?")
_MENTION_LAYER = re.compile(r"mention|markable|referent|coref", re.IGNORECASE)
_CHAIN_FEATURE = re.compile(
    r"(?:chain|cluster|coref(?:erence)?|group)_?(?:id|number)?|entity_?id", re.IGNORECASE
)
_EXPORT_AGAIN = "Export the document again, or correct the cell."


def recognises(head: str, path: str) -> bool:
    return bool(_FORMAT.match(head.lstrip()))


def cut_documents(pieces: Iterable[str], file: InputFile) -> Iterator[UnreadDocument]:
    notes = ReadingNotes(file.path)
    found = ((line, block) for line, block in blocks(pieces, _FORMAT, file.path) if block.strip())
    for position, (line, block) in enumerate(found, 1):
        check_decoded(block, file.path, line)
        if not recognises(block.lstrip("\ufeff"), file.path):
            remedy = "Export the document as WebAnno TSV 3.3."
            raise CoreftreeError("this does not begin with '#FORMAT=WebAnno TSV 3'", remedy, file.path, line)
        sheet, id = read_sheet(block, file.path, line), file.default_id(position)
        clusters = _standoff(sheet, notes).clusters(sheet.text, id) if file.chains else []
        yield unread_document(_document(sheet, id, clusters), clusters, "webanno", file, line)
    notes.report()


def _document(sheet: WebAnnoSheet, id: str, clusters: Clusters) -> Document:
    """A mention may be a part of a token, as "Anna" is of "Anna's". The token is then split."""
    edges = sorted({edge for cluster in clusters for mark in cluster for edge in mark.parts[0]})
    tokens = [
        piece
        for unit in sheet.units
        if unit.is_token and unit.start < unit.end
        for piece in pairwise(
            (unit.start, *edges[bisect_left(edges, unit.start + 1) : bisect_left(edges, unit.end)], unit.end)
        )
    ]
    starts, ends = tuple(start for start, _ in tokens), tuple(end for _, end in tokens)
    firsts = {bisect_left(starts, offset) for offset in sheet.sentence_offsets} - {len(tokens)}
    words = tuple(sheet.text[start:end] for start, end in tokens)
    return Document(id, sheet.text, words, starts, ends, tuple(sorted(firsts)))


def _standoff(sheet: WebAnnoSheet, notes: ReadingNotes) -> Standoff:
    standoff = Standoff(notes)
    used = [layer for layer in sheet.layers if next(_annotations(sheet, layer), None)]
    chains = [layer for layer in used if layer.kind == "CH"]
    read = [layer for layer in chains if labels.names_coreference(layer.name)] or chains
    for layer in read:
        _read_chains(sheet, layer, standoff)
    bases = set()
    for layer in used:
        if layer.kind == "RL" and layer.name != "Dependency":
            read.append(layer)
            if _read_relations(sheet, layer, standoff):
                bases.add(layer.features[-1].removeprefix("BT_"))
    for layer in used:
        has_mentions = _MENTION_LAYER.search(layer.name) or any(map(_CHAIN_FEATURE.fullmatch, layer.features))
        if layer.kind == "SP" and (has_mentions or layer.type in bases):
            _read_spans(sheet, layer, standoff)
        elif layer not in read:
            notes.left_out(f"the layer {shown(layer.name)}")
    return standoff


def _annotations(sheet: WebAnnoSheet, layer: AnnotationLayer) -> Iterator[tuple[TokenRow, tuple[str, ...]]]:
    """Each annotation of each row, as one value for each feature."""
    for unit in sheet.units:
        cells = unit.cells[layer.column : layer.column + len(layer.features)]
        if cells.count("_") < len(cells):
            for values in zip_longest(*map(_STACKED.findall, cells), fillvalue="*"):
                yield unit, values


def _value(cell: str) -> tuple[str, int]:
    """A feature's value, and the number that tells its annotation from others, or 0."""
    match = _NUMBERED.fullmatch(cell)
    assert match is not None
    return "" if match[1] in ("*", "_") else unescaped(match[1]), int(match[2] or 0)


def _extend(standoff: Standoff, id: Hashable, unit: TokenRow, label: str) -> None:
    mark = standoff.marks.get(id) or MarkedSpan([(unit.start, unit.end)], label, unit.line)
    start, end = mark.parts[0]
    standoff.marks[id] = mark._replace(parts=[(min(start, unit.start), max(end, unit.end))])


def _read_chains(sheet: WebAnnoSheet, layer: AnnotationLayer, standoff: Standoff) -> None:
    links: dict[tuple[int, int], tuple[str, int]] = {}
    for unit, values in _annotations(sheet, layer):
        features = dict(zip(layer.features, values, strict=True))
        if not (link := _CHAIN_LINK.fullmatch(features.get("referenceRelation", ""))):
            cause = f"{shown(' '.join(values))} in the layer {layer.name} has no link such as '*->1-2'"
            raise standoff.error(cause, _EXPORT_AGAIN, unit.line)
        place = int(link[2]), int(link[3])
        _extend(standoff, (layer.type, place), unit, _value(features.get("referenceType", "*"))[0])
        links[place] = _value(link[1])[0], unit.line
    piece = before = (-1, 0)
    for place in sorted(links):
        if before[0] != place[0]:
            piece = place
        elif labels.denies_identity(links[before][0]):
            standoff.notes.left_out(f"the link {shown(links[before][0])}", links[before][1])
            piece = place
        standoff.put_in((layer.type, piece), (layer.type, place))
        before = place


def _span_id(type: str, unit: str, number: int) -> str:
    return f"{type.rpartition('.')[2]} {f'[{number}]' if number else f'at {unit}'}"


def _read_relations(sheet: WebAnnoSheet, layer: AnnotationLayer, standoff: Standoff) -> bool:
    """Whether any of them is coreference."""
    base, trusted = layer.features[-1].removeprefix("BT_"), labels.names_coreference(layer.name)
    # Tokens are no layer of the file's own, so only a relation's ends show which of them are mentions.
    is_over_tokens = all(other.type != base for other in sheet.layers)
    tokens = {unit.id: unit for unit in sheet.units} if is_over_tokens else {}
    found = False
    for unit, (*values, source) in _annotations(sheet, layer):
        if not (match := _SOURCE.fullmatch(source)):
            cause = f"{shown(source)} in the layer {layer.name} is no token such as '2-1' or '2-1[3_0]'"
            raise standoff.error(cause, _EXPORT_AGAIN, unit.line)
        label = " ".join(filter(None, (_value(value)[0] for value in values)))
        if not label or labels.denies_identity(layer.name):
            label = layer.name
        ends = _span_id(base, match[1], int(match[2] or 0)), _span_id(base, unit.id, int(match[3] or 0))
        if standoff.link(*ends, label, unit.line, trusted=trusted):
            found = True
            for id, row in zip(ends, (tokens.get(match[1]), tokens.get(unit.id)), strict=True):
                if row:
                    _extend(standoff, id, row, "")
    return found


def _read_spans(sheet: WebAnnoSheet, layer: AnnotationLayer, standoff: Standoff) -> None:
    # A slot feature takes two columns: its roles, then its targets under the name of their type.
    plain = [at for at, name in enumerate(layer.features) if "." not in name]
    chain = next((at for at in plain if _CHAIN_FEATURE.fullmatch(layer.features[at])), None)
    for unit, cells in _annotations(sheet, layer):
        number = _value(cells[plain[0] if plain else 0])[1]
        id = _span_id(layer.type, unit.id, number)
        label = next((_value(cells[at])[0] for at in plain if at != chain), "")
        if id not in standoff.marks:
            if chain is not None and (name := _value(cells[chain])[0]):
                standoff.put_in((layer.type, name), id)
            for name, cell in zip(layer.features, cells, strict=True):
                if name.startswith("ROLE_") and not cell.startswith("_"):
                    standoff.notes.left_out(f"the link feature of {shown(layer.name)}", unit.line)
        _extend(standoff, id, unit, label)
