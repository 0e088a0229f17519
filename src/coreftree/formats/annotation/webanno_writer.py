"""Write WebAnno TSV 3.3, with chains in the Coreference layer that INCEpTION has built in."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

from coreftree.document import Document
from coreftree.files import StrPath
from coreftree.formats.annotation.folder import OutputFolder
from coreftree.formats.annotation.offsets import Range, utf16_length
from coreftree.formats.annotation.placing import clusters_of, without_markup
from coreftree.formats.losses import Losses
from coreftree.formats.provisional import with_tokens

_HEADER = (
    "#FORMAT=WebAnno TSV 3.3\n"
    "#T_CH=de.tudarmstadt.ukp.dkpro.core.api.coref.type.CoreferenceLink|referenceRelation|referenceType\n\n"
)
_IN_TEXT = re.compile(r"[\\\x00-\x0a\x0c-\x1f]")
_IN_VALUE = re.compile(r"[\\\[\]|_;*\t\n\r]|->")
_LETTERS = {"\t": "t", "\n": "n", "\f": "f", "\r": "r", "\b": "b"}


def write(documents: Iterable[Document], path: StrPath) -> None:
    losses = Losses("webanno")
    with OutputFolder(path, "webanno", ".tsv") as folder:
        for document in map(without_markup, documents):
            folder.add(document, {".tsv": "".join(_lines(with_tokens(document), losses))})
    losses.report()


def _escaped(text: str, reserved: re.Pattern[str]) -> str:
    return reserved.sub(lambda match: "\\" + _LETTERS.get(match[0], match[0]), text)


def _sentences(document: Document) -> list[list[Range]]:
    """The tokens as the text has them: no empty nodes, and one for all the words of a contraction."""
    sentences, done = [], 0
    for first, last in document.sentences:
        tokens = []
        for start, end in zip(document.starts[first:last], document.ends[first:last], strict=True):
            word = document.text[max(start, done) : end]
            if word.strip():
                tokens.append((end - len(word.lstrip()), done := end - len(word) + len(word.rstrip())))
        if tokens:
            sentences.append(tokens)
    return sentences


def _lines(document: Document, losses: Losses) -> Iterator[str]:
    text, sentences = document.text, _sentences(document)
    starts, ends = ([token[side] for tokens in sentences for token in tokens] for side in (0, 1))
    links: dict[int, list[tuple[str, str]]] = {}
    for chain, cluster in enumerate(clusters_of(document, losses, gaps=False), 1):
        for place, mark in enumerate(cluster, 1):
            (start, end), label = mark.parts[0], _escaped(mark.label, _IN_VALUE) or "*"
            for offset in starts[bisect_right(ends, start) : bisect_left(starts, end)]:
                links.setdefault(offset, []).append((f"*->{chain}-{place}", f"{label}[{chain}]"))
    yield _HEADER
    done = counted = 0
    for number, tokens in enumerate(sentences, 1):
        yield "\n"
        for line in text[tokens[0][0] : tokens[-1][1]].split("\n"):
            yield f"#Text={_escaped(line, _IN_TEXT)}\n"
        for place, (start, end) in enumerate(tokens, 1):
            begin = counted + utf16_length(text[done:start])
            done, counted = end, begin + utf16_length(text[start:end])
            cells = map("|".join, zip(*links.get(start, [("_", "_")]), strict=True))
            word = _escaped(text[start:end], _IN_TEXT)
            yield "\t".join([f"{number}-{place}", f"{begin}-{counted}", word, *cells, "\n"])
