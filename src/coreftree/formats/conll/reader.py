"""Read CoNLL-2012 files (Pradhan et al. 2012) and their looser relatives.

Coreference is the last column, and a closing bracket ends its chain's latest open mention. A row of 5 to 11
columns has document, part, word number and word, then tag and parse. In one of 2 to 4, the word comes just
before coreference. A row of any width may instead open with the word's number and the word.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import compress, count, pairwise
from typing import NamedTuple

from coreftree.document import Chain, Document, Mention
from coreftree.document.limits import MAX_NESTING
from coreftree.errors import CoreftreeError, warn
from coreftree.formats.brackets import BALANCE, TOO_DEEP, Fault, chains_of
from coreftree.formats.conll.layers import read_layers, ud_layers
from coreftree.formats.conll.rows import BLANKS, ConllRows, read_table
from coreftree.formats.conll.words import split_fields
from coreftree.formats.source import InputFile, genre_of, with_source
from coreftree.formats.streams import blocks, shown
from coreftree.formats.unread import UnreadDocument

BEGIN = re.compile(r"#[ \t]*begin document([^\n]*)\n?")
_END = re.compile(r"\n[ \t]*#[ \t]*end document[^\n]*")
_PART = re.compile(r";\s*(?:part\s*(\d{1,9}))?$")
_BRACKET = re.compile(r"\((\d+)(\))?|(\d+)\)|[|_\s]")
_ROW = re.compile(r"\S+[ \t]+\d+[ \t]+\d+[ \t]+\S+[ \t]|\d+\t\S+\t")
_MARKED = re.compile(r"[|_]*(?:(?:\(\d++\)?|\d++\))[|_]*)+")


class ConllLayout(NamedTuple):
    """Where the coreference column stands in `Source.raw`."""

    lines: Sequence[int]
    cells: tuple[str, ...]


def cut_documents(pieces: Iterable[str], file: InputFile) -> Iterator[UnreadDocument]:
    prelude, position = "", 0
    for line, block in blocks(pieces, BEGIN, file.path):
        if not (begin := BEGIN.match(block.lstrip("\ufeff \t"))):
            prelude = block
            _skip_stray_lines(block, file.path, line)
            continue
        position += 1
        id = _name(begin[1])[0] or file.default_id(position)
        read = partial(_document, prelude, block, line, position, file)
        yield UnreadDocument("conll", id, block, file.path, line, read)
        prelude = ""
    if not position:
        raise CoreftreeError(
            "there is no '#begin document' line, so this is not a CoNLL-2012 file",
            "Put each document between '#begin document (NAME); part 000' and '#end document'. "
            "If this is plain text, name the file's format: txt.",
            file.path,
        )


def _skip_stray_lines(text: str, path: str, line: int) -> None:
    rows = enumerate((row.strip(" \t\r\ufeff\x1a") for row in text.split("\n")), line)
    stray = [(number, row) for number, row in rows if row and row[0] != "#"]
    for number, row in stray:
        if _ROW.match(row + "\t") or _MARKED.fullmatch(row.rpartition("\t")[2]):
            cause = "this row stands outside any document"
            raise CoreftreeError(cause, "Put '#begin document (NAME); part 000' before it.", path, number)
    if stray:
        more = f" and {len(stray) - 1} more" if len(stray) > 1 else ""
        cause = f"skipped the stray line {shown(stray[0][1])}{more} outside any document"
        warn(cause, path=path, line=stray[0][0])


def _document(prelude: str, block: str, line: int, position: int, file: InputFile) -> Document:
    begin, end = BEGIN.search(block), _END.search(block)
    assert begin is not None
    name, part = _name(begin[1])
    if end is None:
        cause = f"the document {shown(name) + ' ' if name else ''}that begins here has no '#end document'"
        raise CoreftreeError(cause, "If the file is not cut off, add that line.", file.path, line)
    file.check_size(block.count("\n") // 2, line)
    skipped = prelude.count("\n")
    table = read_table(block[begin.end() : end.start() + 1], skipped + 1, file.path, line - skipped)
    file.check_size(len(table.lines), line)
    if block[end.end() :].strip():
        _skip_stray_lines(block[end.end() :], file.path, line + block.count("\n", 0, end.end()))

    def fault(token: int, cause: str, remedy: str) -> CoreftreeError:
        return CoreftreeError(cause, remedy, file.path, line - skipped + table.lines[token])

    id = name or file.default_id(position)
    numbered = _begins_with_numbers(table)
    words = table.columns[1] if numbered else _words(table, fault)
    layers = (ud_layers if numbered else read_layers)(table, fault) if file.layers else {}
    if analysed := split_fields(words):
        words, layers["spaces"] = analysed.words, analysed.spaces
        if file.layers:
            layers["lemmas"] = analysed.lemmas
    document = Document.from_sentences(
        (words[a:b] for a, b in pairwise((*table.sentence_starts, len(words)))),
        id=id,
        part=part,
        genre=genre_of(id),
        **layers,
    )
    chains = _chains(document, table.coreference, fault)
    if file.chains and not chains:
        _warn_of_other_column(table, fault)
    layout = ConllLayout(table.lines, table.coreference)
    return with_source(document, chains, "conll", prelude + block, named=bool(name), layout=layout)


def _name(header: str) -> tuple[str, int | None]:
    name, part = header.strip(), None
    if match := _PART.search(name):
        name, part = name[: match.start()].rstrip(), int(match[1]) if match[1] else None
    return name[1:-1].strip() if name.startswith("(") and name.endswith(")") else name, part


def _begins_with_numbers(table: ConllRows) -> bool:
    """Whether a row is the word's number and then the word, as in CoNLL-U and SemEval-2010."""
    columns = table.columns
    return (
        len(columns) > 2
        and all(map(str.isdigit, columns[0]))
        and not all(map(str.isdigit, columns[1]))
        and not all(map(str.isdigit, columns[2]))
        and all(columns[1])
        and all(columns[0][start] in ("0", "1") for start in table.sentence_starts)
    )


def _warn_of_other_column(table: ConllRows, fault: Fault) -> None:
    columns = [(0, column) for column in table.columns[3:]]
    for first, cells in (*columns, *((start, column) for start, roles in table.roles for column in roles)):
        marked = [token for token, cell in enumerate(cells, first) if cell not in BLANKS]
        if marked and all(_MARKED.fullmatch(cells[token - first]) for token in marked):
            place = fault(marked[0], "no chains were read: coreference must stand in the last column", "")
            warn(place.cause, path=place.path, line=place.line)
            return


def _words(table: ConllRows, fault: Fault) -> tuple[str, ...]:
    if not table.lines:
        return ()
    remedy = "A row has a document, a part, a word number, a word, any other columns, and coreference last."
    if not table.columns:
        raise fault(0, "this row has only one column", remedy)
    if len(table.columns) >= 4 and not all(map(str.isdigit, table.columns[2])):
        token = next(token for token, cell in enumerate(table.columns[2]) if not cell.isdigit())
        raise fault(token, f"the third column has {shown(table.columns[2][token])} for a word number", remedy)
    words = table.columns[:4][-1]
    if not all(words):
        gap = fault(words.index(""), "this row has no word, so it was read as '_'", "")
        warn(gap.cause, path=gap.path, line=gap.line)
    return tuple(word or "_" for word in words) if "" in words else words


@lru_cache(maxsize=1 << 14)
def _brackets(cell: str) -> tuple[tuple[str, bool, bool], ...] | None:
    """Each bracket of a coreference cell as (chain, opens, closes)."""
    found, done = [], 0
    while match := _BRACKET.match(cell, done):
        done = match.end()
        if label := match[1] or match[3]:
            found.append((label, bool(match[1]), bool(match[2] or match[3])))
    return tuple(found) if done == len(cell) else None


def _chains(document: Document, cells: tuple[str, ...], fault: Fault) -> tuple[Chain, ...]:
    mentions: dict[str, list[Mention]] = {}
    opened: dict[str, list[int]] = {}
    depth = 0
    for token in compress(count(), [cell not in BLANKS for cell in cells]):
        brackets = _brackets(cells[token])
        if brackets is None:
            cause = f"the last column has {shown(cells[token])} where coreference belongs"
            raise fault(token, cause, "Write brackets such as '(12', '12)' or '(12)|(3', or '-' for none.")
        for label, opens, closes in brackets:
            if opens:
                if label not in mentions:
                    mentions[label], opened[label] = [], []
                opened[label].append(token)
                depth += 1
                if depth > MAX_NESTING:
                    raise fault(token, f"{TOO_DEEP} in the coreference column", BALANCE)
            if closes:
                if not opened.get(label):
                    raise fault(
                        token, f"the bracket '{label})' closes a mention that was never opened", BALANCE
                    )
                depth -= 1
                mentions[label].append(document.mention(opened[label].pop(), token + 1))
    if depth:
        token, label = min((starts[0], label) for label, starts in opened.items() if starts)
        raise fault(token, f"the bracket '({label}' opens a mention that is never closed", BALANCE)
    return chains_of(mentions)
