"""The annotation layers of a CoNLL-2012 document, from whichever columns it has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any

from coreftree.document import Frame
from coreftree.errors import CoreftreeError
from coreftree.formats.brackets import BALANCE, Fault, read_spans
from coreftree.formats.conll.rows import BLANKS, FULL_WIDTH, ConllRows
from coreftree.formats.conllu.reader import token_layers, tree_layers
from coreftree.formats.conllu.rows import WIDTH, ConlluRows
from coreftree.formats.source import layer

_NAME = re.compile(r"\([A-Za-z][^()*]*\*?\)")


def ud_layers(table: ConllRows, fault: Fault) -> dict[str, Any]:
    """Of rows that begin with the word's number. Only CoNLL-U's ten columns say what they hold."""
    columns = table.columns
    if len(columns) != WIDTH or not all(head.isdigit() or head == "_" for head in columns[6]):
        return {}
    rows = ConlluRows(columns, table.lines, list(table.sentence_starts))
    return tree_layers(rows, {}, fault) | token_layers(rows)


def read_layers(table: ConllRows, fault: Fault) -> dict[str, Any]:
    columns = table.columns
    layers: dict[str, Any] = {}
    if len(columns) > 4:
        layers["tags"] = layer(columns[4])
    if len(columns) > 5 and any("*" in cell for cell in columns[5]):
        layers["constituents"] = read_spans(columns[5], 0, "parse", fault) or None
        _check_trees(columns[5], table.sentence_starts, fault)
    if len(columns) == FULL_WIDTH - 1:
        layers["lemmas"] = layer(columns[6])
        if senses := layer(columns[8]):
            pairs = zip(columns[6], senses, strict=True)
            layers["senses"] = tuple(f"{lemma}.{sense}" if sense else "" for lemma, sense in pairs)
        layers["speakers"] = layer(columns[9])
        names = read_spans(columns[10], 0, "name", fault)
        # In a parsed document a column of stars says that there are no names, not that nobody looked.
        layers["names"] = names if names or (layers.get("constituents") and "*" in columns[10]) else None
        layers["frames"] = tuple(_frames(table, fault)) or None
    elif cells := next((column for column in columns[6:] if any(map(_NAME.fullmatch, column))), None):
        # With fewer columns nothing says what each holds, so one that will not read as names is no fault.
        with suppress(CoreftreeError):
            layers["names"] = read_spans(cells, 0, "name", fault)
    return layers


def _check_trees(bits: tuple[str, ...], sentence_starts: tuple[int, ...], fault: Fault) -> None:
    for start, end in pairwise((*sentence_starts, len(bits))):
        tree = "".join(bits[start:end])
        if tree.count("(") != tree.count(")"):
            raise fault(start, "the parse brackets of the sentence that begins here do not balance", BALANCE)


def _frames(table: ConllRows, fault: Fault) -> Iterator[Frame]:
    framesets = table.columns[7]
    for start, columns in table.roles:
        for column in columns:
            spans = read_spans(column, start, "role", fault)
            verb = [token for span in spans if span.label == "V" for token in range(span.start, span.end)]
            if verb:
                predicate = next((token for token in verb if framesets[token] not in BLANKS), verb[0])
                yield Frame(predicate, tuple(span for span in spans if span.label != "V"))
