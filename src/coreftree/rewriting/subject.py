"""What a document is about: the first thing that its opening mentions and that it keeps coming back to.

Words are counted rather than mentions, since "oxygen" is in no chain, and a long text's chains break.
"""

from __future__ import annotations

import re

from coreftree.document.lines import UNSPACED
from coreftree.entities.entities import Entities

_OPENING = 50
"""Tokens."""
_STRETCH = 1000
"""Characters, or about a paragraph."""
_FEWEST, _SHARE = 5, 0.75
"""A subject comes at least so many times, and in this share of the stretches."""


def subject_of(entities: Entities) -> str:
    """The subject in the opening's words; "" for a text that has none, as most letters and stories do."""
    columns, grammar = entities.surface.columns, entities.grammar
    if len(set(entities.document.speakers or ()) - {""}) > 1:
        return ""  # A conversation opens with small talk.
    mentions = (reference.mention for profile in entities.profiles for reference in profile.references)
    text = entities.document.text.lower()
    for mention in sorted((m for m in mentions if m.token_start < _OPENING), key=lambda m: m.order):
        name = entities.description([mention])
        if name is None or len(name.text) < 2:
            continue
        if UNSPACED.search(name.text):
            patterns = [re.escape(name.text.lower())]
        else:
            nouns = (t for t in range(name.start, name.end) if columns.upos[t] in ("NOUN", "PROPN"))
            patterns = [rf"\b{re.escape(grammar.word(t).lower())}\b" for t in nouns]
        if any(_recurs(pattern, text) for pattern in patterns):
            return name.text
    return ""


def _recurs(pattern: str, text: str) -> bool:
    stretches = max(1, len(text) // _STRETCH)
    found = [match.start() * stretches // len(text) for match in re.finditer(pattern, text)]
    return len(found) >= _FEWEST and len(set(found)) >= _SHARE * stretches
