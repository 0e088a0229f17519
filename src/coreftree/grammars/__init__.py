"""What naming and rewriting must know about each language. One that names no grammar gets the neutral one."""

from functools import cache
from pkgutil import resolve_name

from coreftree.document import Document
from coreftree.grammars.neutral import Change, Grammar, Kind, Name
from coreftree.languages import get_language

__all__ = ["Change", "Grammar", "Kind", "Name", "grammar_for"]


def grammar_for(document: Document, language: str) -> Grammar:
    return _grammar_class(language)(document)


@cache
def _grammar_class(language: str) -> type[Grammar]:
    name = get_language(language).grammar
    return resolve_name(name) if name else Grammar
