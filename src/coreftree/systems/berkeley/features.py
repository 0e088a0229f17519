"""The SURFACE and FINAL features of Durrett & Klein 2013."""

from __future__ import annotations

import numpy as np

from coreftree.arcs.features import Feature, Values, of_mention, of_pair, of_word, ternary, up_to
from coreftree.arcs.pairs import Pairs
from coreftree.arcs.paper_features import neighbour
from coreftree.mentions.labels import Labels
from coreftree.mentions.morphology import describe
from coreftree.mentions.table import Mentions
from coreftree.mentions.tokens import NONE


def ancestry(m: Mentions, levels: int) -> Labels:
    """The tag of each governor above the head, and the side on which it stands."""
    tokens = m.tokens
    token, steps = m.head, []
    for _ in range(levels):
        governor = tokens.governor[token]
        steps.append(np.where(governor == NONE, NONE, 2 * tokens.tag.ids[governor] + (governor > token)))
        token = governor
    names = [f"{tag} to the {side}" for tag in tokens.tag.names for side in ("left", "right")] + ["the root"]
    paths, rows = np.unique(np.stack(steps, axis=1), axis=0, return_inverse=True)
    said = [", then ".join(names[step] for step in path) for path in paths.tolist()]
    return Labels.named(said, rows.ravel())


def string_within(pairs: Pairs, inner: np.ndarray, outer: np.ndarray) -> np.ndarray:
    """Whether one side's words stand, in a row, among the other's."""
    text, within = pairs.mentions.text, pairs.same_text.copy()
    possible = np.flatnonzero(pairs.head_within(inner, outer) & ~within)
    parts, wholes = text[inner[possible]].strings(), text[outer[possible]].strings()
    within[possible] = [f" {part} " in f" {whole} " for part, whole in zip(parts, wholes, strict=True)]
    return within


def _named_bits(bits: np.ndarray, *names: str) -> Labels:
    return Labels.named([describe(code, *names) or "unknown" for code in range(8)], bits)


def gender(m: Mentions) -> Labels:
    return _named_bits(m.agreement.gender, "masculine", "feminine", "neuter")


def number(m: Mentions) -> Labels:
    return _named_bits(m.agreement.number, "singular", "plural", "dual")


def _for_nouns(pairs: Pairs, holds: np.ndarray) -> np.ndarray:
    return ternary(~pairs.mentions.pronoun[pairs.j], holds)


def _for_pronouns(pairs: Pairs, attribute: np.ndarray) -> Values:
    return (attribute[pairs.i] + 1) * pairs.mentions.pronoun[pairs.j]


def _antecedent_is(*names: str) -> tuple[str, ...]:
    return "", *(f"the antecedent is {describe(code, *names)}" if code else "" for code in range(8))


def _speakers(pairs: Pairs) -> np.ndarray:
    m = pairs.mentions
    conversation = len(set(m.tokens.document.speakers or ()) - {""}) > 1
    return pairs.pronouns * (1 + pairs.same(m.speaker_id) + 2 * conversation)


class _NounWord(Feature):
    """A word feature that is blank on a pronoun, whose citation form stands for its words."""

    def phrase(self, values: Values, row: int, who: str) -> str:
        assert isinstance(values, Labels)
        return super().phrase(values, row, who) if values.at(row) else ""


def _except_pronouns(feature: Feature) -> Feature:
    def token(m: Mentions) -> np.ndarray:
        assert feature.token is not None
        return np.where(m.pronoun, NONE, feature.token(m))

    return _NounWord(feature.id, feature.says, lambda m: m.tokens.word[token(m)], token=token)


OWN_WORDS = (
    of_word("head", "{who}'s head word is {}", lambda m: m.head),
    of_word("first", "{who}'s first word is {}", lambda m: m.start),
    of_word("last", "{who}'s last word is {}", lambda m: m.end - 1),
)
NEIGHBOURS = (
    of_word("before", "the word before {who} is {}", neighbour(-1)),
    of_word("after", "the word after {who} is {}", neighbour(1)),
)
LENGTH = of_mention("length", "{who}'s length in tokens is {}", lambda m: m.length, bounds=up_to(20))
PARENT = of_mention("parent", "above {who} stands {}", lambda m: ancestry(m, 1))
ANCESTRY = of_mention("ancestry", "above {who} stands {}", lambda m: ancestry(m, 2))
NESTED = of_pair("nested", "the anaphor is [not ]inside the antecedent", lambda p: p.nested)

SURFACE: tuple[Feature, ...] = (
    of_mention("type", "{who} is a {}", lambda m: m.citation.where(m.pronoun, m.kind)),
    *map(_except_pronouns, OWN_WORDS),
    *NEIGHBOURS,
    LENGTH,
    of_pair("mentions", "the distance in mentions is {}", lambda p: p.j - p.i, bounds=up_to(10)),
    of_pair("sentences", "the distance in sentences is {}", lambda p: p.sentence_distance, bounds=up_to(10)),
    of_pair("same_text", "the two [do not ]have the same words", lambda p: _for_nouns(p, p.same_text)),
    of_pair("same_head", "the head words [do not ]match", lambda p: _for_nouns(p, p.same_head)),
)

FINAL: tuple[Feature, ...] = (
    *SURFACE,
    PARENT,
    ANCESTRY,
    NESTED,
    of_pair(
        "gender",
        _antecedent_is("masculine", "feminine", "neuter"),
        lambda p: _for_pronouns(p, p.mentions.agreement.gender),
    ),
    of_pair(
        "number",
        _antecedent_is("singular", "plural", "dual"),
        lambda p: _for_pronouns(p, p.mentions.agreement.number),
    ),
    of_pair(
        "speaker",
        (
            "",
            "the pronouns have different speakers, in an article",
            "the pronouns have one speaker, in an article",
            "the pronouns have different speakers, in a conversation",
            "the pronouns have one speaker, in a conversation",
        ),
        _speakers,
    ),
    of_pair(
        "text_in_antecedent",
        "the anaphor's words are [not ]part of the antecedent",
        lambda p: _for_nouns(p, string_within(p, p.j, p.i)),
    ),
    of_pair(
        "text_in_anaphor",
        "the antecedent's words are [not ]part of the anaphor",
        lambda p: _for_nouns(p, string_within(p, p.i, p.j)),
    ),
    of_pair(
        "word_in_antecedent",
        "the anaphor's head word is [not ]in the antecedent",
        lambda p: _for_nouns(p, p.head_within(p.j, p.i)),
    ),
    of_pair(
        "word_in_anaphor",
        "the antecedent's head word is [not ]in the anaphor",
        lambda p: _for_nouns(p, p.head_within(p.i, p.j)),
    ),
)
