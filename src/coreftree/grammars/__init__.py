"""What rewriting must know about each language. A language without an entry gets the neutral grammar."""

from coreftree.document import Document
from coreftree.grammars.chinese import Chinese
from coreftree.grammars.english import English
from coreftree.grammars.neutral import Change, Grammar, Kind, Name

__all__ = ["Change", "Grammar", "Kind", "Name", "grammar_for"]

GRAMMARS: dict[str, type[Grammar]] = {"en": English, "zh": Chinese}


def grammar_for(document: Document, language: str) -> Grammar:
    return GRAMMARS.get(language, Grammar)(document)
