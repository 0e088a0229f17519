"""Nouns that describe what a name stands for: "Elixir is a band", and "the band" after that."""

from __future__ import annotations

from collections.abc import Iterator

from coreftree.languages.language import words
from coreftree.surface.columns import Columns
from coreftree.surface.english.words import TYPE_OF_NOUN
from coreftree.surface.spans import NameSpan
from coreftree.surface.words import LEGAL_FORMS, ORGANIZATION, PERSON, PLACE

_FIRMS = words("company firm corporation")
_SYNONYMS = {"airways": "airline", "airlines": "airline", "fc": "club", "afc": "club"}


def stated_nouns(c: Columns, span: NameSpan) -> Iterator[int]:
    """The nouns in "X is a band", "the band X", "the city of X" and "X, a band"."""
    governor = c.heads[span.head]
    if c.deprels[span.head].startswith("nsubj") and c.upos[governor] == "NOUN" and governor - span.end < 60:
        own = [c.deprels[t] for t in range(span.end, governor) if c.heads[t] == governor]
        if "cop" in own and "case" not in own and "not" not in c.lower[span.end : governor]:
            yield governor
    if c.upos[span.first - 1] == "NOUN" and c.words[span.first - 1].islower():
        yield span.first - 1
    elif c.lower[span.first - 1] == "of" and TYPE_OF_NOUN.get(c.lower[span.first - 2]) == PLACE:
        yield span.first - 2
    if c.words[span.end] == "," and c.lower[span.end + 1] in ("a", "an", "the"):
        for token in range(span.end + 2, min(c.size, span.end + 8)):
            if c.deprels[token] == "appos" and c.upos[token] == "NOUN":
                yield token
                break


def describing_nouns(c: Columns, span: NameSpan) -> set[str]:
    """The nouns by which a later description may point back to a name."""
    nouns = {c.lower[token] for token in stated_nouns(c, span) if c.tags[token] == "NN"}
    cut = next((place for place, word in enumerate(span.key) if word in ("of", "for")), len(span.key))
    noun = span.key[cut - 1]
    if len(span.key) > 1 and span.type != PERSON and (noun in _SYNONYMS or c.look_up(noun).category):
        nouns.add(_SYNONYMS.get(noun, noun))
    unknown = len(span.key) == 1 and not span.title and span.type_margin <= 1
    acts = c.deprels[span.head].startswith("nsubj") and (span.type == ORGANIZATION or unknown)
    return nouns | _FIRMS if acts or span.key[-1] in LEGAL_FORMS else nouns


def is_plain_description(c: Columns, token: int) -> bool:
    """Whether a noun has only "the" before it, and nothing after it that picks one out."""
    completed = any(
        c.heads[t] == token and c.deprels[t] in ("nmod", "acl", "acl:relcl", "appos", "flat")
        for t in range(token + 1, min(c.size, token + 6))
    )
    completed = completed or c.lower[token + 1] == "of"
    return c.lower[token - 1] == "the" and not completed and c.upos[token + 1] not in ("PROPN", "NUM")
