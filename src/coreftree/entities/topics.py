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
_TERMS = words("theory law principle doctrine rule bill declaration age battle treaty")
"""With their of-phrases, these make a term."""
_OPENERS = words("what who")
_BE = words("is are was were 's")


class Phrase(NamedTuple):
    start: int
    end: int
    head: int
    use: Use | None
    plural: bool
    weight: float
    """How strongly its message puts it forward."""


def phrases(c: Columns, uses: Uses, tokens: range) -> list[Phrase]:
    """A message's noun phrases, without what follows their heads. Parsers fare badly on questions, so these
    are read off the tags."""
    found: list[Phrase] = []
    for start, end in _spans(c, uses, tokens):
        use = uses.at.get(end - 1)
        use = use if use and use.kind != "pronoun" else None
        head = use.head if use else max(t for t in range(start, end) if t == start or c.upos[t] != "NUM")
        plural = c.tags[end - 1] in ("NNS", "NNPS")
        previous = found[-1] if found else None
        weight = _place_weight(c, start, end, previous) + (1 if use else _wording_weight(c, start, end, head))
        if previous and previous.end == start - 1 and c.lower[start - 1] == "and":
            found.append(Phrase(previous.start, end, previous.head, None, True, previous.weight + 0.5))
            weight = min(weight, previous.weight) - 0.1
        elif (
            previous
            and previous.end == start - 1
            and c.lower[start - 1] == "of"
            and c.lower[previous.head] in _TERMS
        ):
            found[-1] = previous._replace(end=end, weight=4)
            weight = 1
        found.append(Phrase(start, end, head, use, plural, weight))
    return found


def _spans(c: Columns, uses: Uses, tokens: range) -> Iterator[tuple[int, int]]:
    start = tokens.start
    while start < tokens.stop:
        token, end = start + (c.upos[start] == "DET" or c.tags[start] in ("PRP$", "WP$")), start
        while token < tokens.stop and (token == start or token not in c.sentence_starts):
            use = uses.at.get(token)
            if use and use.kind != "pronoun":
                if end > start and c.tags[end - 1] == "NNS":
                    break
                token = end = use.end
            elif _is_noun(c, token) or (c.upos[token] == "NUM" and end == token > start):
                if end == token > start and c.tags[end - 1] == "NNS":
                    break
                token = end = token + 1
            elif (c.words[token] == "-" and token > start and c.is_tight(token)) or (
                _is_modifier(c, token) and (end == start or c.words[token - 1] == "-")
            ):
                token += 1
            else:
                break
        if end > start:
            yield start, end
        start = max(end, start + 1)


def _is_modifier(c: Columns, token: int) -> bool:
    return c.upos[token] in ("ADJ", "NUM") or c.deprels[token] == "amod" or c.words[token + 1] == "-"


def _is_noun(c: Columns, token: int) -> bool:
    """Taggers take a rare noun for a verb or an adjective: "What is sourdough?", "Is rowing safe?"."""
    if c.upos[token] in ("NOUN", "PROPN"):
        return True
    asked = c.lower[token - 1] == "about" or (c.lower[token - 1] in _BE and c.lower[token - 2] == "what")
    alone = asked and c.words[token + 1] in ("?", ".", "")
    gerund = c.tags[token] == "VBG" and token - 1 in c.sentence_starts and c.upos[token - 1] == "AUX"
    return c.upos[token] in ("VERB", "ADJ", "X", "ADV") and (alone or gerund)


def _place_weight(c: Columns, start: int, end: int, previous: Phrase | None) -> float:
    before = c.lower[start - 1]
    opens = start in c.sentence_starts
    if opens or before == "about" or c.lower[end] in ("'s", "'"):
        return 3
    if before in ("of", "between"):
        return 2.7  # "the history of X" is about X
    if c.upos[start - 1] == "AUX" or before in _BE:
        # The subject of a question, or else a predicate: "Is X treatable?", but "It is a disease".
        inverted = (
            start - 1 in c.sentence_starts or c.tags[start - 2][:1] == "W" or c.tags[start - 3] == "WRB"
        )
        return 3 + (c.lower[start - 2] in _OPENERS and c.words[end] == "?") if inverted else 0.5
    if c.upos[start - 1] in ("ADP", "SCONJ"):
        return 2 if before in ("for", "on") and previous and previous.weight < 1.5 else 1
    if previous and previous.end == start:
        return 0.5
    return 3 if any(c.deprels[t].startswith("nsubj") for t in range(start, end)) else 2


def _wording_weight(c: Columns, start: int, end: int, head: int) -> float:
    word, opening = c.lower[head], c.lower[start]
    owned = c.lower[start - 1] in ("'s", "'") or opening in ("its", "their", "his", "her")
    completed = c.lower[end] in ("of", "between") and c.upos[end + 1] != "PRON"
    asked = opening in _ASKING or (c.lower[start - 1] in _ASKING - {"how"} and c.upos[start - 1] != "PRON")
    if owned or completed or asked or word in _ASPECTS or word.removesuffix("s") in _ASPECTS:
        return -2.5
    # "What are the side effects?" and "What is the best one?" ask about the topic before.
    superlative = any(c.tags[t] in ("JJS", "RBS") for t in range(start, end))
    return -1.3 * (opening == "the") - 0.7 * (opening == "the" and c.tags[head] == "NNS") - superlative
