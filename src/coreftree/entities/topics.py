"""What each message of a chat is about. Follow-up questions lean on that more than prose does on nearness."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from coreftree.entities.columns import Columns
from coreftree.entities.referents import Use
from coreftree.entities.uses import Uses
from coreftree.languages.language import words

_ASKING = words("what which whose how many much any some other no")
_ASPECTS = words(
    "kind type sort example history origin cause effect benefit advantage disadvantage difference role use "
    "purpose way thing fact information detail overview list part feature characteristic importance meaning "
    "definition impact people time year day question idea pro con reason version"
)
"""Nouns that ask about a topic, and are seldom one."""
_LEFT = ("compound", "amod", "nummod", "det", "nmod:poss", "nmod:desc")


class Phrase(NamedTuple):
    start: int
    end: int
    head: int
    use: Use | None
    plural: bool
    weight: float
    """How strongly its message puts it forward."""


def phrases(c: Columns, uses: Uses, tokens: range) -> Iterator[Phrase]:
    """The noun phrases of a message, without what follows their heads."""
    children: dict[int, list[int]] = {}
    for token in tokens:
        children.setdefault(c.heads[token], []).append(token)
    for head in tokens:
        use = uses.at.get(head)
        if use and (use.kind == "pronoun" or use.head != head):
            continue
        nominal = c.upos[head] in ("NOUN", "PROPN") or (c.tags[head] == "VBG" and c.deprels[head] == "nsubj")
        if (
            not (use or nominal)
            or c.deprels[head] in ("flat", "nmod:desc")
            or (not use and c.deprels[head] == "compound")
        ):
            continue
        start, end = (use.first, use.end) if use else (head, head + 1)
        while start > tokens.start and _modifies(c, start - 1, end):
            start -= 1
        while (
            end < tokens.stop
            and c.heads[end] == head
            and c.deprels[end] in ("flat", "nummod", "dep")
            and c.words[end].isalnum()
        ):
            end += 1
        weight = _weight(c, head, start, children) + bool(use)
        plural = c.tags[end - 1] in ("NNS", "NNPS") or c.tags[head] == "NNS"
        yield Phrase(start, end, head, use, plural, weight)
        last = max((t for t in children.get(head, ()) if c.deprels[t] == "conj"), default=head)
        if (
            last > head
            and "and" in c.lower[end:last]
            and c.upos[last] in ("NOUN", "PROPN")
            and last - head < 8
        ):
            stop = uses.at[last].end if last in uses.at else last + 1
            yield Phrase(start, stop, head, None, True, weight + 0.5)


def _modifies(c: Columns, token: int, end: int) -> bool:
    tied = c.words[token] == "-" or c.words[token + 1] == "-" or c.tags[token] == "POS"
    inside = token < c.heads[token] < end and (c.deprels[token] in _LEFT or c.deprels[token] == "advmod")
    return (tied or inside) and c.tags[token] != "WRB"


def _weight(c: Columns, head: int, start: int, children: dict[int, list[int]], depth: int = 0) -> float:
    own = children.get(head, [])
    deprel, governor = c.deprels[head], c.heads[head]
    marks = {c.lower[t] for t in own if c.deprels[t] == "case"}
    if deprel == "nmod:poss" or (deprel == "nmod" and marks & {"of", "about", "between", "for", "on"}):
        role = 2.5  # "the history of X" and "X's history" are about X
    elif "about" in marks or deprel.startswith("nsubj") or (deprel == "root" and c.subject(head) < 0):
        role = 3
    elif deprel == "root":  # "What is X?" has X for its predicate as often as for its subject
        role = 3 if c.lower[c.subject(head)] in ("what", "who") else 0.5
    elif deprel == "conj" and depth < 3 and c.upos[governor] in ("NOUN", "PROPN"):
        role = _weight(c, governor, governor, children, depth + 1) - 0.5
    else:
        role = {"obj": 2, "compound": 0.5}.get(deprel, 1)
    if c.upos[head] == "PROPN":
        return role
    word, opening = c.lower[head], c.lower[start]
    completed = any(
        c.deprels[t] in ("nmod:poss", "nmod") and (t < head or c.lower[head + 1] == "of") for t in own
    )
    if completed or word in _ASPECTS or word.removesuffix("s") in _ASPECTS or opening in _ASKING:
        return role - 2.5
    # "What are the side effects?" asks about the topic before.
    return role - 1.2 * (opening == "the" and c.tags[head] == "NNS") - 0.4 * (opening == "the")
