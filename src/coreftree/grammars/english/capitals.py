"""Tell the capitals that belong to an English name from those that it owes to its place."""

from __future__ import annotations

from coreftree.grammars.english.words import (
    FUNCTION_WORDS,
)
from coreftree.grammars.neutral import Grammar, Pieces

_NATIONAL = ("an", "ans", "ese", "ish", "french", "dutch", "greek", "swiss", "thai", "arab", "arabic", "i")
_CASE_WINDOW = 300
"""Tokens on each side that are searched for another spelling of a word."""


def in_natural_case(tokens: Grammar, pieces: Pieces) -> Pieces:
    cased = []
    for token, piece in pieces:
        if lowers(tokens, token):
            piece = piece.lower()
        elif tokens.is_proper(token) and piece.isupper() and _is_shouted(tokens, token):
            piece = piece.title()
        cased.append((token, piece))
    return tuple(cased)


def lowers(tokens: Grammar, token: int) -> bool:
    """Whether a word owes its capitals to its place: the start of a sentence, or a heading."""
    word, lower = tokens.word(token), tokens.lower(token)
    # Taggers often take a plural for a name when it opens a sentence.
    doubtful = tokens.tag(token) == "NNPS" and not tokens.is_proper(token + 1) and tokens.is_initial(token)
    if word == "I" or not word[:1].isupper() or (tokens.is_proper(token) and not doubtful):
        return False
    if lower in FUNCTION_WORDS:
        return tokens.is_initial(token) or not tokens.is_proper(token + 1)
    if tokens.is_proper(token + 1) and not tokens.is_initial(token):
        return False
    near = range(max(0, token - _CASE_WINDOW), min(tokens.size, token + _CASE_WINDOW))
    if lower in tokens.document.words[near.start : near.stop]:
        return tokens.is_initial(token) or _in_heading(tokens, token)
    if doubtful or _fills_line(tokens, token):
        return False
    if not word.istitle():
        return len(word) > 4 and word.isupper() and _in_heading(tokens, token)
    if lower.endswith(_NATIONAL) and (tokens.upos(token) == "ADJ" or lower.endswith("ans")):
        return False
    elsewhere = any(tokens.word(t) == word and t != token and not tokens.is_initial(t) for t in near)
    return not elsewhere and (tokens.is_initial(token) or _in_heading(tokens, token))


def _fills_line(tokens: Grammar, token: int) -> bool:
    """Nothing tells whether the one word of a list's item is a name, so it stays as it is written."""
    return (
        len(tokens.sentence(token)) < 3
        and "\n" in tokens.gap(token)
        and not tokens.lower(token).endswith("s")
    )


def _in_heading(tokens: Grammar, token: int) -> bool:
    return not any(
        tokens.word(t).islower() and len(tokens.word(t)) > 4 for t in tokens.sentence(token)
    ) and not any(
        tokens.word(t).islower() and tokens.upos(t) in ("VERB", "AUX", "NOUN") for t in tokens.sentence(token)
    )


def _is_shouted(tokens: Grammar, token: int) -> bool:
    """Whether a name in capitals is no acronym: the text also writes it plainly, or it is a full name."""
    words = tokens.document.words[max(0, token - _CASE_WINDOW) : token + _CASE_WINDOW]
    full = any(tokens.is_proper(t) and tokens.word(t).isupper() for t in (token - 1, token + 1))
    person = any(tokens.entity_type(t) == "person" for t in (token - 1, token, token + 1))
    word = tokens.word(token)
    return word.title() in words or (full and person and bool(word.strip("IVX.")))
