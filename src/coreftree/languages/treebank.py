"""How to read phrase structure trees: universal tags, head rules and relations."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Words = frozenset[str]


def category(label: str) -> str:
    """A phrase label without its function tags: NP for NP-SBJ-1."""
    return label.partition("-")[0].partition("=")[0] or label


class Search(NamedTuple):
    """One step of a head rule: the first child from that end with one of these labels."""

    direction: Literal["left", "right"]
    labels: Words


def from_left(labels: str) -> Search:
    return Search("left", frozenset(labels.split()))


def from_right(labels: str) -> Search:
    return Search("right", frozenset(labels.split()))


class Relation(NamedTuple):
    """The UD relation of a child to the head of its phrase. An empty set of labels matches any."""

    relation: str
    parents: Words
    children: Words
    side: Literal["before", "after", "right after", "either"] = "either"


@dataclass(frozen=True, eq=False)
class Treebank:
    """How to read a language's phrase structure trees."""

    upos: Mapping[str, str] = field(default_factory=dict)
    """The universal tag of each treebank tag."""
    features: Mapping[str, str] = field(default_factory=dict)
    """The UD morphology that a treebank tag implies."""
    reduce: Callable[[str], tuple[str, str]] | None = None
    """For a treebank that also has full morphological tags: the plain tag and UD morphology of any tag."""
    head_rules: Mapping[str, tuple[Search, ...]] = field(default_factory=dict)
    default_head: Literal["left", "right"] = "right"
    relations: tuple[Relation, ...] = ()
    """Tried in order; a child that matches none is a `dep`."""
    noun_phrases: Words = frozenset({"NP"})
    conjunctions: Words = frozenset({"CC", "CONJP"})
    pronoun_tags: Words = frozenset({"PRP", "PRP$"})
    possessive_tags: Words = frozenset()
    copulas: Words = frozenset()
    """Words that take the label COP in head rules and relations."""
