"""What a corpus's own labels mean, as learned from its chains. A model stores it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from os.path import commonprefix
from typing import Any

from coreftree.languages.treebank import Relation, Search, Treebank, category

# The labels of the phrases that are read off the tags of a document without trees.
CHUNK, SENTENCE = "noun chunk", "whole sentence"


@dataclass(frozen=True)
class TagSet:
    upos: Mapping[str, str] = field(default_factory=dict)
    """The universal tag that each tag is nearest to. Empty if only the labels of names were foreign."""
    head_last: bool = True
    """Whether a noun stands nearer the end of its mention than the start."""
    before: tuple[str, ...] = ()
    """The tags of the words that belong to the mention of a noun that they precede."""
    after: tuple[str, ...] = ()
    noun_phrases: tuple[str, ...] = ()
    adposition_phrases: tuple[str, ...] = ()
    """Phrases that hold a mention and one function word."""
    other_phrases: tuple[str, ...] = ()
    pronouns: Mapping[str, str] = field(default_factory=dict)
    """The pronoun list: each word with the commonest form of its paradigm, as "mich" with "ich"."""
    names: Mapping[str, str] = field(default_factory=dict)
    """The labels of names that are mentions, each with the label it is read as: PERSON for people."""

    def tagged(self, *upos: str) -> frozenset[str]:
        return frozenset(category(tag) for tag, universal in self.upos.items() if universal in upos)

    def nearest(self, tag: str) -> str:
        """Fine-grained tags spell out a word's class first, so a new one goes by how it begins."""
        if tag in self.upos:
            return tag
        shared, known = max((len(commonprefix([tag, known])), known) for known in self.upos)  # noqa: RUF071
        return known if shared > 1 else tag

    def treebank(self) -> Treebank:
        """Head rules and relations that turn the corpus's trees into something like UD's."""
        nouns, pronouns = self.tagged("NOUN", "PROPN"), self.tagged("PRON")
        phrases, adpositional = frozenset({*self.noun_phrases, CHUNK}), frozenset(self.adposition_phrases)
        nominal, clauses = phrases | adpositional, frozenset({*self.other_phrases, SENTENCE})
        anywhere = frozenset[str]()
        side = Search("right" if self.head_last else "left", nouns)
        of_nominal = side, Search("left", phrases), side._replace(labels=pronouns)
        of_clause = Search("left", self.tagged("VERB")), Search("left", clauses | self.tagged("X"))
        return Treebank(
            upos=self.upos,
            reduce=lambda tag: (self.nearest(tag), ""),
            head_rules=dict.fromkeys(clauses, of_clause) | dict.fromkeys(nominal, of_nominal),
            default_head=side.direction,
            relations=(
                Relation("cc", anywhere, self.tagged("CCONJ")),
                Relation("case", anywhere, self.tagged("ADP")),
                Relation("det", nominal, self.tagged("DET")),
                Relation("amod", nominal, self.tagged("ADJ")),
                Relation("compound", nominal, nouns),
                Relation("nmod:poss", nominal, pronouns),
                Relation("nmod", nominal, nominal),
                Relation("acl", nominal, clauses),
                Relation("nsubj", anywhere, nouns | pronouns | phrases, "before"),
                Relation("obj", anywhere, nouns | pronouns | phrases),
                Relation("obl", anywhere, adpositional),
                Relation("advcl", anywhere, clauses),
            ),
            noun_phrases=phrases,
            conjunctions=self.tagged("CCONJ"),
            pronoun_tags=frozenset(tag for tag, universal in self.upos.items() if universal == "PRON"),
        )

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any] | None) -> TagSet | None:
        if stored is None:
            return None
        values: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()
        }
        return cls(**values)
