"""Whether an English question leaves something for the earlier turns to supply."""

from __future__ import annotations

from coreftree.grammars.english.words import POINTING, ordinal
from coreftree.grammars.neutral import Grammar
from coreftree.languages.language import words

_LEANING = POINTING | words(
    "else other others another also too instead then next afterwards such one ones former latter"
)
_OF_TWO = words("both either neither")


def is_elliptical(grammar: Grammar, tokens: list[int], *, named: bool) -> bool:
    opening = [grammar.lower(token) for token in tokens[:2]]
    if opening in (["what", "about"], ["how", "about"]):
        return True
    if any(grammar.lower(t) in _LEANING and grammar.tag(t) not in ("WDT", "IN", "EX", "CD") for t in tokens):
        return True
    if _picks_from_earlier(grammar, tokens):
        return True
    # "What are the risks?" asks about something that it does not say.
    if named or any(map(grammar.is_proper, tokens)):
        return False
    nouns = [t for t in tokens if grammar.upos(t) == "NOUN" and grammar.relation(t) != "compound"]
    return all(_is_vague(grammar, noun) for noun in nouns) or any(
        _lacks_complement(grammar, noun) for noun in nouns
    )


def _picks_from_earlier(grammar: Grammar, tokens: list[int]) -> bool:
    """True of "Do both work?", "Which is cheaper?" and "the second one", where no choice is listed."""
    said = [grammar.lower(token) for token in tokens]
    if any(
        ordinal(said[place - 2 : place + 1]) is not None for place, word in enumerate(said) if word == "one"
    ):
        return True
    choosing = not _OF_TWO.isdisjoint(said) or said[:2] in (["which", "is"], ["which", "has"])
    return choosing and {"and", "or", "nor"}.isdisjoint(said)


def _is_vague(grammar: Grammar, noun: int) -> bool:
    """Whether a noun is only definite or asked for, and so sets no topic of its own."""
    modifiers = grammar.dependents(noun)
    determined = any(grammar.lower(t) in ("the", "some", "any", "what", "which", "many") for t in modifiers)
    return determined and not any(grammar.relation(t) == "compound" for t in modifiers)


def _lacks_complement(grammar: Grammar, noun: int) -> bool:
    modifiers = grammar.dependents(noun)
    completed = any(grammar.relation(t).startswith(("nmod", "acl", "compound")) for t in modifiers)
    return not completed and any(grammar.lower(t) == "the" for t in modifiers)
