"""UD morphology as small integers. Each attribute is a set of bits, and the empty set means unknown."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from coreftree.languages.language import parse_features

MASCULINE, FEMININE, NEUTER = 1, 2, 4
SINGULAR, PLURAL, DUAL = 1, 2, 4
FIRST, SECOND, THIRD = 1, 2, 4
ANIMATE, INANIMATE = 1, 2
PERSONAL, DEMONSTRATIVE, RELATIVE, INDEFINITE, ARTICLE = range(1, 6)

_BITS = {
    "Gender": {"Masc": MASCULINE, "Fem": FEMININE, "Neut": NEUTER, "Com": MASCULINE | FEMININE},
    "Number": {"Sing": SINGULAR, "Plur": PLURAL, "Ptan": PLURAL, "Dual": DUAL},
    "Person": {"1": FIRST, "2": SECOND, "3": THIRD},
    "Animacy": {"Hum": ANIMATE, "Anim": ANIMATE, "Inan": INANIMATE, "Nhum": INANIMATE},
}
_PRONOUN_TYPES = {
    "": 0, "Prs": PERSONAL, "Emp": PERSONAL, "Dem": DEMONSTRATIVE, "Rel": RELATIVE, "Int": RELATIVE,
    "Art": ARTICLE,
}  # fmt: skip


class Morphology(NamedTuple):
    gender: int
    number: int
    person: int
    animacy: int
    pronoun_type: int
    possessive: int
    reflexive: int
    definite: int
    """1 for a definite form and 2 for an indefinite one."""


@lru_cache(maxsize=20_000)
def parse_morphology(feats: str) -> Morphology:
    features = parse_features(feats)

    def bits(name: str) -> int:
        # A possessive pronoun refers to the possessor, whatever the possessed noun makes it agree with.
        values = features.get(f"{name}[psor]") or features.get(name, "")
        return sum({_BITS[name].get(value, 0) for value in values.split(",")}) & 7

    return Morphology(
        bits("Gender"),
        bits("Number"),
        bits("Person"),
        bits("Animacy"),
        _PRONOUN_TYPES.get(features.get("PronType", "").split(",")[-1], INDEFINITE),
        features.get("Poss") == "Yes",
        features.get("Reflex") == "Yes",
        {"Def": 1, "Ind": 2}.get(features.get("Definite", ""), 0),
    )


def describe(bits: int, *names: str) -> str:
    """A set of bits in words, given the name of each bit."""
    return " or ".join(name for place, name in enumerate(names) if bits >> place & 1)
