"""The shape of a language's facts. Every default is what suits a language known only through UD."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Words = frozenset[str]


def words(listing: str) -> Words:
    return frozenset(listing.split())


def table(groups: Mapping[str, str]) -> dict[str, str]:
    """Expand {"key key ...": value} into one entry for each key."""
    return {key: value for keys, value in groups.items() for key in keys.split()}


class Search(NamedTuple):
    """One step of a head rule: the first child from that end with one of these labels."""

    direction: Literal["left", "right"]
    labels: Words


def from_left(labels: str) -> Search:
    return Search("left", words(labels))


def from_right(labels: str) -> Search:
    return Search("right", words(labels))


class Relation(NamedTuple):
    """The UD relation of a child to the head of its phrase. An empty set of labels matches any."""

    relation: str
    parents: Words
    children: Words
    side: Literal["before", "after", "either"] = "either"


@dataclass(frozen=True, eq=False)
class Treebank:
    """How to read a language's phrase structure trees."""

    upos: Mapping[str, str] = field(default_factory=dict)
    """The universal tag of each treebank tag."""
    features: Mapping[str, str] = field(default_factory=dict)
    """The UD morphology that a treebank tag implies."""
    head_rules: Mapping[str, tuple[Search, ...]] = field(default_factory=dict)
    default_head: Literal["left", "right"] = "right"
    relations: tuple[Relation, ...] = ()
    """Tried in order; a child that matches none is a `dep`."""
    noun_phrases: Words = words("NP")
    conjunctions: Words = words("CC CONJP")
    pronoun_tags: Words = words("PRP PRP$")
    possessive_tags: Words = frozenset()
    copulas: Words = frozenset()
    """Words that take the label COP in head rules and relations."""


@dataclass(frozen=True, eq=False)
class Language:
    """All words are in the form that `normalise` gives."""

    code: str
    name: str
    normalise: Callable[[str], str] = str.lower
    treebank: Treebank = field(default_factory=Treebank)
    pronouns: Mapping[str, str] = field(default_factory=dict)
    """The UD morphology of each pronoun. It overrides the file's."""
    determiners: Mapping[str, str] = field(default_factory=dict)
    """definite, indefinite, demonstrative, quantifier or negative. Other words go by their morphology."""
    possessive_marks: Words = frozenset()
    speech_verbs: Words = frozenset()
    impersonal_pronouns: Words = frozenset()
    """Pronouns that can be empty subjects, like the "it" of "it is raining"."""
    impersonal_predicates: Words = frozenset()
    raising_verbs: Words = frozenset()
    """Verbs whose subject is empty before a clause: "it seems that..."."""
    titles: Mapping[str, str] = field(default_factory=dict)
    """Words before a person's name, with the gender that they imply: Masc, Fem or none."""
    company_suffixes: Words = frozenset()
    contrasts: Words = frozenset()
    """Modifiers that set a thing apart from another of its kind."""
    lexicon: str | None = None
    """The bundled table of gender, number, animacy and class."""
    front_end: str | None = None
    """What parses plain text in this language."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The language's own values for the settings of `latent-trees`."""
