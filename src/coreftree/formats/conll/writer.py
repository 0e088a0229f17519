"""Write CoNLL-2012: a new last column for a file that we read, or all columns for any other document."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import compress, count, repeat
from operator import ne

from coreftree.document import Document, Frame, Span
from coreftree.formats.brackets import mention_cells, span_cells
from coreftree.formats.conll.rows import BLANKS
from coreftree.formats.conllu.writer import add_other_links
from coreftree.formats.losses import Losses, cell, nested, surface
from coreftree.formats.provisional import with_tokens
from coreftree.formats.source import Source, has_own_chains, own_source


def render_documents(documents: Iterable[Document], predicted: bool) -> Iterator[str]:
    losses = Losses("conll")
    gap = ""
    for document in documents:
        source = own_source(document, "conll")
        if source is None:
            text = _whole(nested(surface(with_tokens(document), losses), losses))
            losses.add_predictions(document, predicted)
            add_other_links(losses, document)
        elif has_own_chains(document):
            text = source.raw
        else:
            text = _with_new_column(nested(surface(document, losses), losses), source)
        yield gap + text
        gap = "" if text.endswith("\n") else "\n"
    losses.report()


def coreference_column(document: Document, blank: str = "-") -> list[str]:
    labels = [chain.id or "" for chain in document.chains]
    if len(set(labels)) < len(labels) or not all(label.isascii() and label.isdigit() for label in labels):
        labels = [str(number) for number in range(len(labels))]
    spans = [
        (mention.token_start, mention.token_end, label, label)
        for label, chain in zip(labels, document.chains, strict=True)
        for mention in chain
    ]
    column = [blank] * len(document.words)
    for token, brackets in mention_cells(spans, "|").items():
        column[token] = brackets
    return column


def _with_new_column(document: Document, source: Source) -> str:
    numbers, old = source.layout
    blanks = Counter({blank: old.count(blank) for blank in ("-", "_", "")})
    new = coreference_column(document, blanks.most_common(1)[0][0])
    lines = source.raw.split("\n")
    for token in compress(count(), map(ne, old, new)):
        if old[token] in BLANKS and new[token] in BLANKS:
            continue
        line = lines[numbers[token]]
        end = len(line.rstrip() if old[token] else line.rstrip("\r "))
        lines[numbers[token]] = line[: end - len(old[token])] + new[token] + line[end:]
    return "\n".join(lines)


def _whole(document: Document) -> str:
    size = len(document.words)
    name, part = cell(document.id, "document"), document.part or 0
    blank = ("",) * size
    senses = [sense.rpartition(".")[2] for sense in document.senses or blank]
    columns = [
        [cell(word, "_") for word in document.words],
        _unspaced(document.tags or blank),
        ["-"] * size if document.constituents is None else span_cells(document.constituents, 0, size),
        _unspaced(document.lemmas or blank),
        ["-"] * size,
        _unspaced(senses),
        _unspaced(document.speakers or blank),
        ["-"] * size if document.names is None else span_cells(document.names, 0, size, bare=True),
    ]
    coreference = coreference_column(document)
    frames: dict[int, list[Frame]] = defaultdict(list)
    for frame in document.frames or ():
        frames[document.sentence_of(frame.predicate)].append(frame)
    prefix = re.sub(r"^#|\s", "_", name) + f"\t{part}"
    lines = [f"#begin document ({name}); part {part:03d}"]
    for sentence, (start, end) in enumerate(document.sentences):
        roles = [_role_column(frame, start, end) for frame in frames[sentence]]
        cells = [column[start:end] for column in columns]
        rows = zip(repeat(prefix), map(str, count()), *cells, *roles, coreference[start:end])
        lines += [*map("\t".join, rows), ""]
    return "\n".join([*lines, "#end document\n"])


def _unspaced(values: Iterable[str]) -> list[str]:
    return ["_".join(value.split()) or "-" for value in values]


def _role_column(frame: Frame, start: int, end: int) -> list[str]:
    spans = [*frame.roles, Span(frame.predicate, frame.predicate + 1, "V")]
    return span_cells(sorted(spans, key=lambda span: (span.start, -span.end)), start, end - start)
