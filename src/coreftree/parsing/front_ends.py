"""What a front end must supply, and finding the one that a language names."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pkgutil import resolve_name
from typing import Any, NamedTuple

from coreftree.document import Document
from coreftree.languages import Language
from coreftree.parsing.spacy_docs import from_spacy, with_universal_relations


class FrontEndEntry(NamedTuple):
    parse: Callable[[Iterable[Document], bool], Iterator[Document]]
    """Takes the documents, and whether to keep the layers that they have."""
    adds: frozenset[str] = frozenset()
    """The layers that it can add to a document that has a tree of its own."""
    adopt: Callable[[Document], Document] | None = None
    """Puts the parse of a spaCy Doc into UD. Without it, a Doc is parsed anew."""
    with_parser: Callable[[Any, Iterable[Document]], Iterator[Document]] | None = None
    """Parses with the user's spaCy pipeline, for a language in which that takes more than the usual steps."""


def front_end_of(language: Language) -> FrontEndEntry | None:
    entry: FrontEndEntry | None = resolve_name(language.front_end) if language.front_end else None
    return entry


def adopt_doc(doc: Any, language: Language, id: str) -> Document:
    """A spaCy Doc as a document, with its parse if the language's models can use it."""
    front_end = front_end_of(language)
    # spaCy's English models do not use UD relations, so that front end parses anew.
    adopt = front_end.adopt if front_end else with_universal_relations
    document = from_spacy(doc, id=id, layers=adopt is not None)[0]
    return adopt(document) if adopt else document
