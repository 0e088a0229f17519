"""A user's pipeline as a front end. A document keeps its text, tokens, sentences, speakers and chains."""

from __future__ import annotations

import re
import threading
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from coreftree.document import Document, Span
from coreftree.document.document import NO_PARSE
from coreftree.document.prose import ProseView
from coreftree.errors import CoreftreeError
from coreftree.parsing.plain_text import block_starts, check_size, with_tokens
from coreftree.parsing.retokenising import onto_words, word_ends
from coreftree.parsing.spacy_docs import foreign_relations
from coreftree.parsing.spacy_pipelines import load_pipeline, parser_name
from coreftree.parsing.word_block import WordBlock

_COLUMNS = ("lemmas", "tags", "upos", "feats", "deprels")
_PIECE = re.compile(r"\S(?:.{0,5000}(?=\s|$)|.{0,5000})", re.DOTALL)
_WORD = re.compile(r"\S+")
_CLOSERS = frozenset("”’」』）)")
_LONGEST_SENTENCE = 150
# No pipeline promises to be safe in threads.
_LOCK = threading.Lock()


class SpacyParser:
    stops = frozenset("。！？!?.؟।")
    """Tokens that end a sentence."""
    finds_sentences = True
    """Whether the parser may also start a sentence elsewhere."""

    def __init__(self, parser: Any) -> None:
        self.pipeline, self.name = load_pipeline(parser), parser_name(parser)

    def parse(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Tag and parse anew, lazily and in order."""
        for document in documents:
            with _LOCK:
                if not document.tokenised:
                    document = with_tokens(document, self.tokenise)
                check_size(document, len(document.words))
                parsed = self._annotate(replace(document, **NO_PARSE))
            yield self.to_universal(parsed) if parsed.words else parsed

    def readable(self, text: str) -> str:
        """The text as the pipeline gets it, of the same length. spaCy cannot hash half a surrogate pair."""
        return text.encode("utf-8", "replace").decode()

    def tokenise(self, text: str, *, edges: Iterable[int] = ()) -> Iterator[tuple[int, int]]:
        """The start and end of each word. None holds white space or crosses an offset in `edges`."""
        cuts = sorted(edges)
        for piece in _PIECE.finditer(text):
            start, end = piece.span()
            readable = self.readable(piece[0])
            ends = {start + at for at in word_ends(readable, self.pipeline.words(readable))}
            ends.update(cuts[bisect_left(cuts, start) : bisect_left(cuts, end)])
            for first, last in pairwise(sorted({start, end, *ends})):
                yield from (word.span() for word in _WORD.finditer(text, first, last))

    def to_universal(self, document: Document) -> Document:
        """The pipeline's parse in UD's terms. One that is not in them is refused."""
        remedy = "Give a pipeline with a tagger and a parser that were trained on a UD treebank."
        if document.deprels is None or document.upos is None:
            lacking = "dependencies" if document.deprels is None else "universal tags (token.pos_)"
            raise CoreftreeError(f"the parser {self.name!r} gives no {lacking}", remedy)
        deprels = tuple("root" if deprel == "ROOT" else deprel for deprel in document.deprels)
        labels = self.pipeline.relations or (deprels if len(deprels) > 50 else ())
        if foreign := foreign_relations(labels):
            cause = f"the parser {self.name!r} has relations that are not UD's, such as {foreign[0]!r}"
            raise CoreftreeError(cause, remedy)
        return replace(document, deprels=deprels)

    def ends_sentence(self, document: Document, token: int) -> bool:
        following = document.words[token + 1 : token + 2] or ("",)
        spaced = document.text[document.ends[token] : document.ends[token] + 1].isspace()
        word = document.words[token]
        return word in self.stops and not following[0][:1].islower() and (spaced or not word.isascii())

    def _sure_starts(self, document: Document, inside: set[int]) -> tuple[int, ...]:
        """After a full stop and any closing marks, at a new block, and where the speaker changes."""
        blocks, document = set(block_starts(document)), ProseView(document).document
        words, speakers = document.words, document.speakers
        starts: list[int] = []
        stopped = False
        for token, word in enumerate(words):
            closes = word[:1] in _CLOSERS or word[:1] in self.stops
            gap = document.text[document.ends[token - 1] : document.starts[token]]
            if token not in inside and (
                not starts
                or (stopped and not closes)
                or token in blocks
                or gap.count("\n") > 1
                or (speakers and speakers[token] != speakers[token - 1])
                or token - starts[-1] >= _LONGEST_SENTENCE
            ):
                starts.append(token)
            stopped = self.ends_sentence(document, token) or (stopped and closes)
        return tuple(starts)

    def _annotate(self, document: Document) -> Document:
        # No sentence starts inside a mention: several formats could not hold that.
        inside = {t for c in document.chains for m in c for t in range(m.token_start + 1, m.token_end)}
        free = self.finds_sentences and not document.sentence_starts
        starts = set(document.sentence_starts or self._sure_starts(document, inside))
        count, empty = len(document.words), document.empty_nodes
        ranges = pairwise((*sorted(starts), count))
        blocks = [block for a, b in ranges if (block := [t for t in range(a, b) if t not in empty])]
        columns: dict[str, list[Any]] = {}
        names: list[Span] | None = None
        parses = self._parse_blocks(ProseView(document).document, blocks, free, inside)
        for tokens, parsed in zip(blocks, parses, strict=True):
            for layer in parsed.layers.intersection(_COLUMNS):
                column = columns.setdefault(layer, [""] * count)
                for token, value in zip(tokens, getattr(parsed, layer), strict=True):
                    column[token] = value
            for token, head in zip(tokens, parsed.heads or (), strict=False):
                columns.setdefault("heads", [-1] * count)[token] = tokens[head] if head >= 0 else -1
            if parsed.names is not None:
                names = names or []
                names += (Span(tokens[a], tokens[b - 1] + 1, label) for a, b, label in parsed.names)
            if free:
                starts.update({tokens[start] for start in parsed.sentence_starts} - inside)
        layers: dict[str, Any] = {layer: tuple(column) for layer, column in columns.items()}
        layers["names"] = None if names is None else tuple(names)
        return replace(document, sentence_starts=tuple(sorted(starts)), **layers)

    def _parse_blocks(
        self, document: Document, blocks: Sequence[list[int]], free: bool, inside: set[int]
    ) -> Iterator[Document]:
        """The parse of each run of tokens, with just those tokens."""

        def words(tokens: list[int]) -> list[str]:
            return [self.readable(document.words[token].strip()) or "_" for token in tokens]

        def given(tokens: list[int]) -> WordBlock:
            starts = [True, *(None if free and t not in inside else False for t in tokens[1:])]
            return WordBlock(words(tokens), self.spaces(document, tokens), starts)

        for tokens, parsed in zip(blocks, self.pipeline.parse(map(given, blocks)), strict=True):
            yield onto_words(parsed, words(tokens))

    def spaces(self, document: Document, tokens: list[int]) -> list[bool]:
        return [document.text[document.ends[token] : document.ends[token] + 1].isspace() for token in tokens]
