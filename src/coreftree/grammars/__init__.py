"""What naming and rewriting must know about each language. One that names no grammar gets the neutral one."""

from functools import cache
from pkgutil import resolve_name

from coreftree.document import Document
from coreftree.grammars.neutral import Change, Grammar, Kind, Name
from coreftree.grammars.without_tree import WithoutTree
from coreftree.languages import get_language

__all__ = ["Change", "Grammar", "Kind", "Name", "grammar_for"]


def grammar_for(document: Document, language: str) -> Grammar:
    facts = get_language(language)
    if facts.grammar is None and document.heads is None:
        return WithoutTree(document, facts)
    return _grammar_class(facts.grammar)(document)


@cache
def _grammar_class(name: str | None) -> type[Grammar]:
    return resolve_name(name) if name else Grammar
