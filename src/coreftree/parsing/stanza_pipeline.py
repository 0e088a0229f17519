"""A Stanza pipeline as a parser."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from coreftree.document import Document, Span
from coreftree.parsing.word_block import WordBlock

# Stanza's default pipelines also hold sentiment and constituents, which take long and are not used.
_PROCESSORS = ("tokenize", "mwt", "pos", "lemma", "depparse", "ner")
_COLUMNS = {"lemmas": "lemma", "tags": "xpos", "upos": "upos", "feats": "feats", "deprels": "deprel"}
_BATCH = 64


class StanzaPipeline:
    relations = ()
    """Stanza does not list them."""

    def __init__(self, pipeline: Any) -> None:
        self._pipeline = pipeline
        self.lang: str = pipeline.lang
        self.name = f"stanza:{self.lang}"

    def words(self, text: str) -> list[str]:
        parsed = self._pipeline(text, processors="tokenize")
        return [word.text for sentence in parsed.sentences for word in sentence.words]

    def parse(self, blocks: Iterable[WordBlock]) -> Iterator[Document]:
        """Stanza gets text, since it would not expand the contractions among given tokens."""
        texts = (" ".join(block.words) for block in blocks)
        while batch := list(islice(texts, _BATCH)):
            for parsed in self._pipeline.bulk_process(batch, processors=_PROCESSORS):
                yield _as_document(parsed.sentences, named="ner" in self._pipeline.processors)


def _as_document(sentences: list[Any], *, named: bool) -> Document:
    words: list[Any] = []
    heads: list[int] = []
    names: list[Span] = []
    for sentence in sentences:
        first = len(words)
        words += sentence.words
        heads += (first + word.head - 1 if word.head else -1 for word in sentence.words)
        # A name covers tokens, and a token such as "del" holds several words.
        names += (
            Span(first + name.words[0].id - 1, first + name.words[-1].id, name.type) for name in sentence.ents
        )
    layers: dict[str, Any] = {
        layer: column
        for layer, attribute in _COLUMNS.items()
        if any(column := tuple(getattr(word, attribute) or "" for word in words))
    }
    return Document.from_sentences(
        [[word.text for word in sentence.words] for sentence in sentences],
        heads=tuple(heads) if "deprels" in layers else None,
        names=tuple(names) if named else None,
        **layers,
    )
