"""Read CoNLL-U, with coreference in CorefUD's `Entity=` attribute."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import accumulate, pairwise, repeat
from operator import add
from typing import Any, NamedTuple

from coreftree.document import Document
from coreftree.errors import CoreftreeError
from coreftree.formats.brackets import Fault
from coreftree.formats.conllu.dialects import chains_in
from coreftree.formats.conllu.entities import ID_FIELDS, STANDARD_HEADER
from coreftree.formats.conllu.rows import ConlluRows, read_table
from coreftree.formats.source import InputFile, genre_of, layer, with_source
from coreftree.formats.streams import blocks, shown
from coreftree.formats.unread import UnreadDocument

NEWDOC = re.compile(r"#[ \t]*newdoc\b(?:[ \t]+id[ \t]*=)?([^\n]*)")
HEADER = re.compile(r"#[ \t]*global\.Entity[ \t]*=[ \t]*(\S*)")
_GENRE = re.compile(r"\n#[ \t]*meta::genre[ \t]*=([^\n]*)")
_PART = re.compile(r"\n# meta::part = (\d{1,9})\s")
_BLANK = {"_": ""}


class ConlluLayout(NamedTuple):
    lines: list[int]
    """Each token's line in `Source.raw`."""
    header: str | None
    """The `global.Entity` in force, which an earlier document may have declared."""


def cut_documents(pieces: Iterable[str], file: InputFile) -> Iterator[UnreadDocument]:
    header = None
    for position, (line, block) in enumerate(_document_blocks(pieces, file.path), 1):
        if match := _comment(HEADER, block):
            header = match[1]
            if not set(header.split("-")) & set(ID_FIELDS):
                cause = f"global.Entity = {header} has no field for the entity id"
                number = line + block.count("\n", 0, match.start())
                raise CoreftreeError(cause, f"Declare fields such as {STANDARD_HEADER}.", file.path, number)
        newdoc = _comment(NEWDOC, block)
        id = (newdoc and newdoc[1].strip(" \t\r=")) or file.default_id(position)
        read = partial(_document, block, line, position, header, file)
        yield UnreadDocument("conllu", id, block, file.path, line, read)


def _comment(pattern: re.Pattern[str], block: str) -> re.Match[str] | None:
    matches = pattern.finditer(block)
    return next((m for m in matches if not m.start() or block[m.start() - 1] in "\n\ufeff"), None)


def _document_blocks(pieces: Iterable[str], path: str) -> Iterator[tuple[int, str]]:
    """One block for each document, with the comments that stand before its `newdoc` line."""
    first, held = 1, ""
    for line, block in blocks(pieces, NEWDOC, path):
        cut = len(held)
        while (
            cut and held[(start := held.rfind("\n", 0, cut - 1) + 1)] == "#" and not NEWDOC.match(held, start)
        ):
            cut = start
        if cut and (_comment(NEWDOC, held) or re.search(r"(?m)^[^#\s]", held)):
            yield first, held[:cut]
            first, held = line - held.count("\n", cut), held[cut:]
        held += block
    if held:
        yield first, held


def _document(block: str, line: int, position: int, header: str | None, file: InputFile) -> Document:
    file.check_size(block.count("\n") // 8, line)
    table = read_table(block, file.path, line)
    file.check_size(len(table.lines), line)

    def fault(token: int, cause: str, remedy: str) -> CoreftreeError:
        return CoreftreeError(cause, remedy, file.path, line + table.lines[token])

    words = table.columns[1]
    if not words and not _comment(NEWDOC, block):
        raise CoreftreeError("this CoNLL-U file has no words", "Check that it is complete.", file.path)
    if not all(words):
        raise fault(words.index(""), "this row has no word", "Write '_' for an unknown one.")
    # The document's own comments stand before its first word.
    opening = "\n".join(["", *block.split("\n", table.lines[0])[:-1], ""]) if words else "\n" + block
    name, part = _name(opening)
    id = name or file.default_id(position)
    genre = _GENRE.search(opening)
    empty_nodes = {token: _enhanced(table.columns[8][token]) for token in table.empty_nodes}
    document = Document(
        id,
        words=words,
        sentence_starts=tuple(table.sentence_starts),
        empty_nodes=empty_nodes,
        part=part,
        genre=genre[1].strip() if genre else genre_of(id),
        **_text(table),
        **tree_layers(table, empty_nodes, fault),
        **(token_layers(table) if file.layers else {}),
    )
    chains = chains_in(document, table, header, fault) if file.chains else ()
    return with_source(
        document, chains, "conllu", block, named=bool(name), layout=ConlluLayout(table.lines, header)
    )


def _name(opening: str) -> tuple[str, int | None]:
    newdoc, part = _comment(NEWDOC, opening), _PART.search(opening)
    name = newdoc[1].strip(" \t\r=") if newdoc else ""
    return (name.removesuffix(f"_part_{part[1]}"), int(part[1])) if part else (name, None)


def _enhanced(deps: str) -> tuple[tuple[str, str], ...]:
    arcs = [arc.partition(":") for arc in deps.split("|") if arc not in ("_", "")]
    return tuple((head, relation) for head, _, relation in arcs)


def _text(table: ConlluRows) -> dict[str, Any]:
    """The running text as it was written, contractions included, and each token's place in it."""
    forms = list(table.columns[1])
    gaps = ["" if "SpaceAfter=No" in misc else " " for misc in table.columns[9]]
    for token in table.empty_nodes:
        forms[token] = gaps[token] = ""
    shared = []
    for first, size, form, misc in table.multiwords:
        tokens = _next_words(table, first, size)
        for token in tokens:
            gaps[token] = ""
        gaps[tokens[-1]] = "" if "SpaceAfter=No" in misc else " "
        if "".join(forms[token] for token in tokens) != form:
            for token in tokens:
                forms[token] = ""
            forms[tokens[-1]] = form
            shared.append(tokens)
    if gaps:
        gaps[next((token for token in reversed(range(len(forms))) if forms[token]), -1)] = ""
    pieces = list(map(add, forms, gaps))
    starts = tuple(accumulate(map(len, pieces), initial=0))[:-1]
    ends = list(map(add, starts, map(len, forms)))
    for tokens in shared:
        for token in tokens:
            ends[token] = ends[tokens[-1]]
    return {"text": "".join(pieces), "starts": starts, "ends": tuple(ends)}


def _next_words(table: ConlluRows, token: int, size: int) -> list[int]:
    ids = table.columns[0]
    tokens: list[int] = []
    while len(tokens) < size:
        if "." not in ids[token]:
            tokens.append(token)
        token += 1
    return tokens


def tree_layers(
    table: ConlluRows, empty_nodes: dict[int, tuple[tuple[str, str], ...]], fault: Fault
) -> dict[str, Any]:
    ids, governors, relations = table.columns[0], list(table.columns[6]), list(table.columns[7])
    if set(governors) <= {"_", ""} or (set(governors) <= {"_", "0"} and set(relations) <= {"_"}):
        return {}
    for token, arcs in empty_nodes.items():
        governors[token], relations[token] = arcs[0] if arcs else ("_", "_")
    heads: list[Any] = []
    longest = 1
    for start, end in pairwise((*table.sentence_starts, len(ids))):
        tokens = dict(zip(ids[start:end], range(start, end), strict=True))
        tokens["0"] = tokens["_"] = -1
        heads += map(tokens.get, governors[start:end])
        longest = max(longest, end - start)
    for token in empty_nodes:
        if heads[token] is None:
            heads[token] = -1
    if None in heads:
        token = heads.index(None)
        cause = f"the head {shown(governors[token])} is not a word of this sentence"
        raise fault(token, cause, "Give the id of a word, or 0 for the root.")
    for token in _unrooted(heads, longest):
        if token not in empty_nodes:
            raise fault(
                token, "the heads of this sentence form a cycle", "Make every word lead to the root, 0."
            )
        heads[token] = -1  # An enhanced graph may have cycles.
    return {"heads": tuple(heads), "deprels": layer(tuple(relations), _BLANK)}


def _unrooted(heads: list[int], longest: int) -> list[int]:
    """The tokens from which no path leads to a root, found by doubling the steps."""
    above = [*heads, -1]
    for _ in range(longest.bit_length()):
        above = list(map(above.__getitem__, above))
        if max(above) < 0:
            return []
    return [token for token, ancestor in enumerate(above) if ancestor >= 0]


def token_layers(table: ConlluRows) -> dict[str, Any]:
    layers = {
        name: layer(table.columns[index], _BLANK)
        for index, name in ((2, "lemmas"), (3, "upos"), (4, "tags"), (5, "feats"))
    }
    if any(table.speakers):
        sentences = zip(table.speakers, pairwise((*table.sentence_starts, len(table.lines))), strict=True)
        layers["speakers"] = tuple(name for speaker, (a, b) in sentences for name in repeat(speaker, b - a))
    return layers
