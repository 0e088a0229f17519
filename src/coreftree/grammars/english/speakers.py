"""A name in the place of "I", "we" or "you", and its verbs in the third person."""

from __future__ import annotations

from collections.abc import Iterator

from coreftree.grammars.english.verbs import PAST_OR_PRESENT, spelled_out, third_singular
from coreftree.grammars.english.words import FLOATING
from coreftree.grammars.neutral import JOINED, Change, Grammar, Name
from coreftree.languages.language import words

SPEAKERS_POSSESSIVES = words("my mine our ours your yours")
_REFLEXIVES = words("myself ourselves yourself yourselves")
_REFLEXIVE_OF_SEX = {
    "masculine": "himself",
    "feminine": "herself",
    "neuter": "itself",
    "nonbinary": "themself",
}
_CLITICS = {"'m": "am", "'re": "are", "'ve": "have", "'ll": "will"}
_SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does"}
_UNCHANGED = words("was had did will would shall should can could may might must ca wo ought")
_SET_PHRASES = words("thank let excuse pardon bless")
"""Before "you", "me" or "us" they make a formula, in which no name can stand."""


def in_third_person(tokens: Grammar, token: int, name: Name, sex: str) -> list[Change]:
    """Nothing, unless every word that depends on the pronoun's person can be changed with it."""
    document, word = tokens.document, tokens.lower(token)
    start, end = document.starts[token], document.ends[token]
    following = tokens.lower(token + 1)
    if word in _REFLEXIVES or following in FLOATING | {"guys", "folks", "people", "who", word} | _REFLEXIVES:
        return []
    if tokens.lower(token - 1) in _SET_PHRASES or tokens.relation(token) == "reparandum":
        return []
    if not tokens.gap(token) and following not in (*_CLITICS, "'d") and JOINED.match(document.text, end):
        return []
    own = Change(start, end, name.text)
    listed = tokens.relation(token) == "conj" or following in ("and", "or")
    if listed or (word not in ("i", "we") and tokens.relation(token) != "nsubj" and document.heads):
        return [own] if following[:1] != "'" else []
    predicate = tokens.governor(token)
    if tokens.relation(token) != "nsubj" or (
        word == "we" and not name.plural and tokens.tag(predicate) == "NNS"
    ):
        return []  # "we are engineers"
    changes = [own]
    for verb in _finite_verbs(tokens, token, predicate):
        form = _agreeing(tokens, verb, plural=bool(name.plural))
        if form is None:
            return []
        if verb == token + 1 and tokens.lower(verb)[0] == "'":
            changes[0] = Change(start, document.ends[verb], f"{name.text} {form}")
        elif form != tokens.lower(verb):
            form = form.capitalize() if tokens.word(verb)[0].isupper() else form
            changes.append(Change(document.starts[verb], document.ends[verb], form))
    if following[:1] == "'" and changes[0] is own:
        return []
    for later in range(token + 1, tokens.sentence(token).stop):
        if tokens.lower(later) in ("i", "we", "you"):
            break
        if tokens.lower(later) in _REFLEXIVES and tokens.lower(later)[0] == {"i": "m", "we": "o"}.get(
            word, "y"
        ):
            if not (reflexive := "themselves" if name.plural else _REFLEXIVE_OF_SEX.get(sex)):
                return []
            changes.append(Change(document.starts[later], document.ends[later], reflexive))
    return sorted(changes)


def _finite_verbs(tokens: Grammar, subject: int, predicate: int) -> Iterator[int]:
    """The predicate's, and those of the predicates that share its subject: "we make and sell"."""

    def finite(head: int) -> int:
        helpers = (t for t in tokens.dependents(head) if t < head and tokens.relation(t) in ("aux", "cop"))
        return next(helpers, head)

    first = subject + 1 if tokens.lower(subject + 1)[:1] == "'" else finite(predicate)
    yield first
    for other in tokens.dependents(predicate):
        own_subject = any(tokens.relation(t) in ("nsubj", "expl") for t in tokens.dependents(other))
        if tokens.relation(other) == "conj" and not own_subject:
            verb = finite(other)
            present = first == predicate and tokens.tag(first) in ("VB", "VBP")
            shared = verb == other and not present  # "we will make and sell"
            if (
                tokens.lower(verb) in _SINGULAR and not (shared and tokens.lower(verb) in ("have", "do"))
            ) or (not shared and tokens.tag(verb) in ("VB", "VBP") and tokens.lower(verb) != "be"):
                yield verb


def _agreeing(tokens: Grammar, verb: int, *, plural: bool) -> str | None:
    word, tag = tokens.lower(verb), tokens.tag(verb)
    word = (spelled_out(tokens, verb, "d") or "") if word == "'d" else _CLITICS.get(word, word)
    if word in ("ai", "be") or not word.isalpha():
        return None
    if word in _SINGULAR:
        return _SINGULAR[word] if not plural or word == "am" else word
    if word in _UNCHANGED or tag in ("VBD", "VBN", "MD") or (plural and tag == "VBP"):
        return word
    return third_singular(word) if tag in ("VBP", "VB") and word not in PAST_OR_PRESENT else None
