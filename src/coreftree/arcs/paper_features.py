"""The 70 basic features of Fernandes et al. 2014, Table 2. Each id starts with the table's own."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from coreftree.arcs.features import Feature, of_mention, of_pair, of_word, ternary, up_to
from coreftree.arcs.pairs import Pairs
from coreftree.arcs.rules import apply_rules
from coreftree.mentions.labels import Labels
from coreftree.mentions.morphology import FEMININE, MASCULINE
from coreftree.mentions.table import Mentions
from coreftree.mentions.tokens import NONE

_MAX_EDITS = 8
_CONTEXT = {
    "prev2": ("two before", -2),
    "prev1": ("before", -1),
    "next1": ("after", 1),
    "next2": ("two after", 2),
}


def neighbour(step: int) -> Callable[[Mentions], np.ndarray]:
    """The token that many places before or after each mention."""
    return lambda m: m.tokens.near(m.start if step < 0 else m.end - 1, step)


def _neighbour_tag(step: int) -> Callable[[Mentions], Labels]:
    return lambda m: m.tokens.tag[neighbour(step)(m)]


def _edit_distance(pairs: Pairs, column: Labels) -> np.ndarray:
    names = np.array(column.names, object)
    lengths = np.fromiter(map(len, column.names), np.intp, len(names))
    first, second = column.ids[pairs.i], column.ids[pairs.j]
    distance = np.where(first == second, 0, _MAX_EDITS)
    # Strings of very different lengths are past the limit without a look at their letters.
    close = np.flatnonzero((first != second) & (np.abs(lengths[first] - lengths[second]) < _MAX_EDITS))
    if len(close):
        strings = names[first[close]].tolist(), names[second[close]].tolist()
        distance[close] = cpdist(*strings, scorer=Levenshtein.distance, score_cutoff=_MAX_EDITS - 1)
    return distance


def _predicate(m: Mentions, step: int) -> np.ndarray:
    """The nearest predicate before or after each mention, within its sentence."""
    tokens = m.tokens
    predicates = np.zeros(tokens.count + 1, bool)
    predicates[[frame.predicate for frame in tokens.document.frames or ()]] = True
    found = (tokens.last_up_to if step < 0 else tokens.first_from)(predicates)[neighbour(step)(m)]
    return np.where(tokens.sentence[found] == m.sentence, found, NONE)


def _roles(m: Mentions) -> dict[int, dict[int, str]]:
    """For each mention, its role towards each predicate of which it heads an argument."""
    tokens = m.tokens
    by_head: dict[int, dict[int, str]] = {}
    for frame in tokens.document.frames or ():
        for start, end, label in frame.roles:
            head = tokens.document.dependency_head(range(start, end))
            by_head.setdefault(head, {})[frame.predicate] = label
    return {mention: by_head[head] for mention, head in enumerate(m.head.tolist()) if head in by_head}


def _role(m: Mentions, step: int) -> Labels:
    roles = _roles(m)
    return Labels.of(
        [roles.get(k, {}).get(predicate, "") for k, predicate in enumerate(_predicate(m, step).tolist())]
    )


def _role_pair(pairs: Pairs) -> Labels:
    roles = _roles(pairs.mentions)
    with_role = np.isin(pairs.mentions.index, list(roles))
    names, codes = [""], np.zeros(len(pairs.i), np.intp)
    applies = (pairs.i != NONE) & pairs.both(with_role) & (pairs.sentence_distance == 0)
    for arc in np.flatnonzero(applies).tolist():
        first, second = roles[pairs.i[arc]], roles[pairs.j[arc]]
        if shared := first.keys() & second.keys():
            codes[arc] = len(names)
            names.append(f"{first[min(shared)]} and {second[min(shared)]}")
    return Labels.named(names, codes)


def _pronoun_gender(m: Mentions) -> np.ndarray:
    gender = m.agreement.gender * m.pronoun
    return (gender == MASCULINE) + 2 * (gender == FEMININE)


def _names_between(pairs: Pairs) -> np.ndarray:
    m = pairs.mentions
    person = m.name_type.is_("PERSON") & m.largest
    applies = pairs.pronouns | person[pairs.i] | person[pairs.j]
    return np.where(applies, np.clip(pairs.between(person), 0, 4) + 1, 0)


def _same_speaker(pairs: Pairs) -> np.ndarray:
    m = pairs.mentions
    return ternary(pairs.both(m.speaker_id != 0), pairs.same(m.speaker_id))


LEXICAL = (
    of_word("L1", "{who}'s head word is {}", lambda m: m.head),
    of_pair("L2", "the two [do not ]have the same words", lambda p: p.same_text),
    of_pair("L3", "the head words [do not ]match", lambda p: p.same_head),
    of_pair("L4", "the two pronouns are [not ]the same", lambda p: ternary(p.pronouns, p.same_text)),
    of_pair(
        "L5",
        "the two noun phrases are [not ]the same",
        lambda p: ternary(p.both(~p.mentions.pronoun), p.same_text),
    ),
    *(
        of_word(f"L6_{name}", f"the word {place} {{who}} is {{}}", neighbour(step))
        for name, (place, step) in _CONTEXT.items()
    ),
    of_mention("L7", "{who}'s length in tokens is {}", lambda m: m.length, bounds=(2, 3, 4, 5, 7, 10, 16)),
    of_pair(
        "L8",
        "the head words' edit distance is {}",
        lambda p: _edit_distance(p, p.mentions.key_word),
        bounds=up_to(_MAX_EDITS),
    ),
    of_pair(
        "L9",
        "the edit distance without determiners is {}",
        lambda p: _edit_distance(p, p.mentions.bare_text),
        bounds=up_to(_MAX_EDITS),
    ),
    of_mention("L10", "{who} is [not ]definite", lambda m: m.determiner.is_("definite")),
    of_mention("L11", "{who} is [not ]demonstrative", lambda m: m.determiner.is_("demonstrative")),
    of_pair("L12", "the heads are [not ]both proper nouns", lambda p: p.names),
    of_pair(
        "L13", "the two names are [not ]the same", lambda p: ternary(p.both(p.mentions.named), p.same_text)
    ),
    of_pair(
        "L14", "the names' heads [do not ]match", lambda p: ternary(p.both(p.mentions.named), p.same_head)
    ),
)

SYNTACTIC = (
    of_mention("Sy1", "{who}'s head is tagged {}", lambda m: m.tokens.tag[m.head]),
    *(
        of_mention(f"Sy2_{name}", f"the tag {place} {{who}} is {{}}", _neighbour_tag(step))
        for name, (place, step) in _CONTEXT.items()
    ),
    of_mention("Sy3", "{who} is [not ]a pronoun", lambda m: m.pronoun),
    of_mention(
        "Sy4",
        (
            "{who} is no masculine or feminine pronoun",
            "{who} is a masculine pronoun",
            "{who} is a feminine pronoun",
        ),
        _pronoun_gender,
    ),
    of_pair(
        "Sy5",
        "the pronouns [do not ]agree in gender",
        lambda p: ternary(p.pronouns, p.agree(p.mentions.agreement.gender)),
    ),
    of_pair(
        "Sy6",
        "the pronouns [do not ]agree in number",
        lambda p: ternary(p.pronouns, p.agree(p.mentions.agreement.number)),
    ),
    of_mention("Sy7", "{who} is [not ]a name", lambda m: m.named),
    of_pair("Sy8", "the two are [not ]both names", lambda p: p.both(p.mentions.named)),
    of_word("Sy9_prev", "the predicate before {who} is {}", lambda m: _predicate(m, -1), layer="frames"),
    of_word("Sy9_next", "the predicate after {who} is {}", lambda m: _predicate(m, 1), layer="frames"),
    of_pair(
        "Sy10",
        "the pronouns [do not ]agree in number, gender and person",
        lambda p: ternary(p.pronouns, p.agreeing),
    ),
    of_mention(
        "Sy11", "the number of noun phrases around {who} is {}", lambda m: m.embedding, bounds=up_to(4)
    ),
    of_mention(
        "Sy12", "the number of noun phrases inside {who} is {}", lambda m: m.contained, bounds=up_to(5)
    ),
)

SEMANTIC = (
    of_pair(
        "Se1",
        "the rules [do not ]put the two in one chain",
        lambda p: p.same(apply_rules(p.mentions).cluster),
    ),
    of_mention(
        "Se2",
        "the sense of {who}'s head is {}",
        lambda m: m.tokens.column(m.tokens.document.senses)[m.head],
        layer="senses",
    ),
    of_mention("Se3", "{who}'s type of name is {}", lambda m: m.name_type, layer="names"),
    of_pair(
        "Se4",
        "the names are [not ]of one type",
        lambda p: ternary(p.both(p.mentions.name_type.ids != 0), p.same(p.mentions.name_type)),
        layer="names",
    ),
    of_mention(
        "Se5_prev", "{who}'s role for the predicate before it is {}", lambda m: _role(m, -1), layer="frames"
    ),
    of_mention(
        "Se5_next", "{who}'s role for the predicate after it is {}", lambda m: _role(m, 1), layer="frames"
    ),
    of_pair("Se6", "their roles for one predicate are {}", _role_pair, layer="frames"),
    of_pair("Se7", "the two [do not ]have the same speaker", _same_speaker, layer="speakers"),
    of_pair("Se8", "one is [not ]an alias of the other", lambda p: p.alias),
)

POSITIONAL = (
    of_pair(
        "P1", "the distance in sentences is {}", lambda p: p.sentence_distance, bounds=(1, 2, 3, 4, 6, 10, 20)
    ),
    of_pair(
        "P2",
        "the number of mentions between them is {}",
        lambda p: p.j - p.i - 1,
        bounds=(*up_to(9), 12, 16, 24, 48, 96),
    ),
    of_pair(
        "P3",
        ("", *(f"the number of people named between them is {count}" for count in (0, 1, 2, 3, "4 or more"))),
        _names_between,
        layer="names",
    ),
    of_pair("P4", "the two are [not ]in apposition", lambda p: p.apposition),
)

PAPER_FEATURES: tuple[Feature, ...] = (*LEXICAL, *SYNTACTIC, *SEMANTIC, *POSITIONAL)
