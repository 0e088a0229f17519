"""The front ends, by the names that languages give."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from coreftree.document import Document
from coreftree.parsing import chinese
from coreftree.parsing.front_end import PREDICTED, load_front_end


class FrontEndEntry(NamedTuple):
    parse: Callable[[Iterable[Document], bool], Iterator[Document]]
    """Takes the documents, and whether to keep the layers that they have."""
    adds: frozenset[str] = frozenset()
    """The layers that it can add to a document that has a tree of its own."""
    adopt: Callable[[Document], Document] | None = None
    """Puts the parse of a spaCy Doc into UD. Without it, a Doc is parsed anew."""


FRONT_ENDS = {
    "en": FrontEndEntry(
        lambda documents, keep: load_front_end().parse(documents, keep_layers=keep), PREDICTED
    ),
    "zh": FrontEndEntry(lambda documents, keep: chinese.parse(documents), adopt=chinese.adopt),
}
