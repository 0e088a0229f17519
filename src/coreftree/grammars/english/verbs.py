"""The verb after an English pronoun: its contraction, and its agreement with a singular name."""

from __future__ import annotations

from coreftree.grammars.english.words import (
    ADVERBS,
    FLOATING,
)
from coreftree.grammars.neutral import Change, Grammar, Name
from coreftree.languages.language import words

SINGULAR_VERBS = {"are": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}
PAST_OR_PRESENT = words("put cut let set hit shut hurt quit read cost spread bet")
_PAST_OR_BARE = PAST_OR_PRESENT | words("come run become")


def spelled_out(tokens: Grammar, token: int, clitic: str) -> str | None:
    """The verb that a contraction stands for. 's stays as it is where it may be "is" or "has"."""
    if clitic not in ("s", "d"):
        return {"ll": "will", "re": "are", "ve": "have"}[clitic]
    verb = _after_adverbs(tokens, token)
    word, tag = tokens.lower(verb), tokens.tag(verb)
    past = tag in ("VBN", "VBD") or word.endswith("ed")
    if clitic == "d":
        if word in _PAST_OR_BARE:
            return None
        if word == "been" or "better" in (word, tokens.lower(token + 1)) or (past and tag != "VB"):
            return "had"
        return "would" if tag in ("VB", "VBP") or word in ("be", "have", "like", "rather") else None
    if word in ("been", "got", "had", "become"):
        return "has"
    if tokens.upos(verb) == "ADJ" or (tag and not past and word not in _PAST_OR_BARE) or word.endswith("ing"):
        return "is"
    if tokens.deprel(token) == "aux" and any(
        tokens.relation(t) in ("obj", "ccomp") for t in tokens.dependents(verb)
    ):
        return "has"
    passive = tokens.deprel(token) == "aux:pass" and (
        tokens.lower(verb + 1) in ("by", "of", "as") or word == "called"
    )
    return "is" if passive else "'s"


def can_be_singular(tokens: Grammar, token: int) -> bool:
    """Whether nothing but the first verb shows that "they" is plural."""
    rest = range(token + 1, tokens.sentence(token).stop)
    if tokens.lower(token + 1) in FLOATING or tokens.lower(token + 2) in ("all", "both", "each"):
        return False
    if any(
        tokens.lower(t) == "themselves" or (tokens.lower(t), tokens.lower(t + 1)) == ("each", "other")
        for t in rest
    ):
        return False
    if tokens.lower(token - 2 if tokens.lower(token - 1) == "n't" else token - 1) in SINGULAR_VERBS:
        return False  # a question
    if tokens.tag(tokens.governor(token)) == "NNS":
        return False  # "they are engineers"
    first = _after_adverbs(tokens, token)
    return not any(_is_second_verb(tokens, later, first) for later in range(first + 1, rest.stop))


def _is_second_verb(tokens: Grammar, token: int, first: int) -> bool:
    """Whether the token is a plural verb that shares the first one's subject: "they make and sell"."""
    verb = tokens.governor(token) if tokens.relation(token) in ("aux", "cop") else token
    if tokens.relation(verb) != "conj" or any(tokens.relation(t) == "nsubj" for t in tokens.dependents(verb)):
        return False
    mistagged = tokens.tag(token) == "VB" and tokens.tag(first) == "VBP" and tokens.governor(token) == first
    return mistagged or tokens.tag(token) == "VBP" or tokens.lower(token) == "were"


def with_singular_verb(tokens: Grammar, token: int, name: Name) -> Change | None:
    """Turn "they are" into "Acme is"."""
    document = tokens.document
    start, verb = document.starts[token], _after_adverbs(tokens, token)
    word, tag = tokens.lower(verb), tokens.tag(verb)
    alone = Change(start, start + len("they"), name.text)
    if tokens.upos(token - 1) == "AUX" and tokens.governor(token - 1) > token:
        return alone  # "Where did they go?"
    if word not in SINGULAR_VERBS and (tag in ("VBD", "VBN", "MD") or (word.endswith("ed") and not tag)):
        return alone
    if name.plural is None:
        return alone if agreeing(tokens, word, name) else None
    if word not in SINGULAR_VERBS and (tag != "VBP" or word in _PAST_OR_BARE or not word.isalpha()):
        return None
    verb_start = document.starts[verb]
    if document.text[verb_start : verb_start + len(word)] != word:
        return None
    between = document.text[alone.end : verb_start]
    return Change(start, verb_start + len(word), name.text + between + third_singular(word))


def agreeing(tokens: Grammar, plural_verb: str, name: Name) -> str | None:
    """For a name of doubtful number, the plural verb stays only if the name has a plural form."""
    last = name.end - 1
    return plural_verb if tokens.tag(last) in ("NNS", "NNPS") or " and " in name.text else None


def _after_adverbs(tokens: Grammar, token: int) -> int:
    for following in range(token + 1, token + 4):
        if tokens.lower(following) not in ADVERBS and tokens.upos(following) != "ADV":
            return following
    return token + 4


def third_singular(verb: str) -> str:
    if verb in SINGULAR_VERBS:
        return SINGULAR_VERBS[verb]
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "x", "z", "ch", "sh", "go", "do")) else "s")
