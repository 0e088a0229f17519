"""The English front end: it gives documents the tokens, sentences and layers that they lack."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from coreftree.document import Document
from coreftree.document.batches import batches
from coreftree.document.document import NO_PARSE
from coreftree.parsing.names import find_names
from coreftree.parsing.network import FrontEndNetwork, Words
from coreftree.parsing.plain_text import check_size, with_tokens
from coreftree.parsing.sentences import find_sentences
from coreftree.parsing.syntax import parse_sentences
from coreftree.parsing.tokens import tokenise

BUNDLED = Path(__file__).resolve().parents[1] / "bundled" / "front-end-en"
PREDICTED = frozenset({"tags", "upos", "feats", "heads", "deprels", "entity_types", "names"})


@lru_cache(maxsize=4)
def _load(folder: Path) -> FrontEnd:
    return FrontEnd(FrontEndNetwork(folder))


def load_front_end(folder: Path | None = None) -> FrontEnd:
    """The front end in `folder`, or the bundled one. It is loaded once, and threads may share it."""
    return _load(BUNDLED if folder is None else Path(folder).resolve())


class FrontEnd:
    def __init__(self, network: FrontEndNetwork) -> None:
        self._network = network

    def parse(self, documents: Iterable[Document], *, keep_layers: bool = True) -> Iterator[Document]:
        """Fill in the layers PREDICTED, lazily and in order. Short documents are read ahead in batches.

        Given tokens and sentences never change. Without `keep_layers`, only speakers are kept.
        """
        for group in batches(_prepare(document, keep_layers) for document in documents):
            unsplit = [i for i, document in enumerate(group) if not document.sentence_starts]
            for i, starts in zip(
                unsplit, find_sentences(self._network, [group[i] for i in unsplit]), strict=True
            ):
                group[i] = replace(group[i], sentence_starts=starts)
            yield from self._annotate(group)

    def _annotate(self, group: list[Document]) -> Iterator[Document]:
        visible = [None if document.layers >= PREDICTED else _visible(document) for document in group]
        sentences = [
            [] if seen is None else _sentences(document, seen)
            for document, seen in zip(group, visible, strict=True)
        ]
        rows = iter(parse_sentences(self._network, [words for some in sentences for words in some]))
        for document, seen, some in zip(group, visible, sentences, strict=True):
            if seen is None:
                yield document
            else:
                table = np.concatenate([np.empty((0, 4), np.int32), *islice(rows, len(some))])
                yield _merge(document, self._layers(document, seen, table))

    def _layers(self, document: Document, seen: np.ndarray, table: np.ndarray) -> dict[str, Any]:
        network, count = self._network, len(document.words)
        tag, entity, deprel, offset = table.T

        def column(labels: Sequence[str], numbers: np.ndarray) -> tuple[str, ...]:
            values = np.full(count, "", object)
            values[seen] = np.array(labels, object)[numbers]
            return tuple(values)

        heads = np.full(count, -1)
        heads[seen] = np.where(offset == 0, -1, seen[np.arange(len(seen)) + offset])
        xpos, upos, feats = zip(*network.tags, strict=True)
        # The first word of a name is a name too, though its ending may suggest another tag: "Margarethe".
        proper = (np.array(upos) == "PROPN")[tag]
        later = np.flatnonzero((offset == -1) & proper & (deprel == network.deprels.index("flat")))
        later = later[~proper[later - 1] & (entity[later - 1] == network.entity_types.index(""))]
        later = later[np.array([document.words[token].istitle() for token in seen[later - 1]], bool)]
        tag[later - 1], entity[later - 1] = tag[later], entity[later]
        layers: dict[str, Any] = {
            "tags": column(xpos, tag),
            "heads": tuple(heads.tolist()),
            "deprels": column(network.deprels, deprel),
            "entity_types": column(network.entity_types, entity),
        }
        names = tuple(find_names(document.words, **layers))
        return {**layers, "upos": column(upos, tag), "feats": column(feats, tag), "names": names}


def _prepare(document: Document, keep_layers: bool) -> Document:
    if not document.tokenised:
        return with_tokens(document, tokenise)
    check_size(document, len(document.words))
    return document if keep_layers else replace(document, **NO_PARSE)


def _visible(document: Document) -> np.ndarray:
    """The tokens that the parser reads."""
    return np.delete(np.arange(len(document.words)), list(document.empty_nodes))


def _sentences(document: Document, seen: np.ndarray) -> list[Words]:
    tokens = seen.tolist()
    words = [document.words[token] for token in tokens]
    edges = [0, *(bisect_left(tokens, start) for start in document.sentence_starts), len(tokens)]
    return [words[a:b] for a, b in pairwise(edges) if a < b]


def _merge(document: Document, layers: dict[str, Any]) -> Document:
    if document.heads is not None and document.deprels is None:
        # A predicted relation describes the predicted arc, and says nothing of another.
        layers["deprels"] = tuple(
            deprel if given == head else "root" if given < 0 else "dep"
            for given, head, deprel in zip(document.heads, layers["heads"], layers["deprels"], strict=True)
        )
    return replace(document, **{name: layers[name] for name in PREDICTED - document.layers})
