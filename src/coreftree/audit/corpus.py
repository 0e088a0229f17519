"""Annotated documents as the audit sees them: entities as token ranges, mentions with heads and types."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np

from coreftree.caching import cached_property
from coreftree.document import Document
from coreftree.errors import CoreftreeError
from coreftree.languages import Language, get_language
from coreftree.mentions.spans import in_text_order, with_heads
from coreftree.mentions.table import Mentions
from coreftree.mentions.tag_learning import learn_language
from coreftree.mentions.tokens import Tokens
from coreftree.parsing.front_ends import front_end_of
from coreftree.resolver.internals import model_of, parsed_of
from coreftree.resolver.layers import has_tree, with_layers
from coreftree.resolver.loading import load
from coreftree.resolver.resolving import Resolver
from coreftree.scoring.sources import Item, Side

Range = tuple[int, int]
Entities = list[list[Range]]
Files = Item | Sequence[Item]

PROPER, NOMINAL, PRONOMINAL = TYPES = ("proper", "nominal", "pronominal")


class Facts(NamedTuple):
    """What the tables group a mention by. Words are normalised: in English, lower case."""

    text: str
    head: str
    type: str
    tag: str
    head_token: int


def text_order(span: Range) -> tuple[int, int]:
    return span[0], -span[1]


def partition(chains: Iterable[Iterable[Range]]) -> Entities:
    """Chains in text order, without singletons. A span that is repeated stays where it came first."""
    owners: dict[Range, int] = {}
    for number, chain in enumerate(chains):
        for span in chain:
            owners.setdefault(span, number)
    entities: dict[int, list[Range]] = {}
    for span in sorted(owners, key=text_order):
        entities.setdefault(owners[span], []).append(span)
    return [entity for entity in entities.values() if len(entity) > 1]


def entities_of(document: Document) -> Entities:
    return partition([(m.token_start, m.token_end) for m in chain] for chain in document.chains)


def numbered(entities: Entities) -> dict[Range, int]:
    return {span: number for number, entity in enumerate(entities) for span in entity}


@dataclass(frozen=True)
class Annotated:
    given: Document
    """As it was read."""
    document: Document
    """With a tree: its own, or else the front end's."""
    language: Language

    @property
    def for_model(self) -> Document:
        """A model may reuse the front end's parse, but reads foreign tags as it learned them itself."""
        return self.given if self.language.learned_tags else self.document

    @cached_property
    def entities(self) -> Entities:
        return entities_of(self.document)

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens(self.document, self.language)

    def describe(self, spans: Iterable[Range]) -> dict[Range, Facts]:
        if not (ranges := list(spans)):
            return {}
        mentions = Mentions(self.tokens, in_text_order(with_heads(self.tokens, ranges)))
        types = np.select([mentions.pronoun, mentions.proper], [PRONOMINAL, PROPER], NOMINAL)
        columns = (mentions.text.strings(), mentions.key_word.strings(), types.tolist())
        facts = map(Facts, *columns, self.tokens.tag[mentions.head].strings(), mentions.head.tolist())
        return dict(zip(zip(mentions.start.tolist(), mentions.end.tolist(), strict=True), facts, strict=True))

    def antecedents(self, facts: Mapping[Range, Facts]) -> dict[Range, Range]:
        """The antecedent that each mention should get, as in Martschat & Strube 2014.

        For a pronoun it is the nearest; for any other mention the nearest name, or else nominal.
        """
        antecedents = {}
        for entity in self.entities:
            last: dict[str, Range] = {}
            for earlier, anaphor in pairwise(entity):
                last[facts[earlier].type] = earlier
                informative = facts[anaphor].type != PRONOMINAL and (last.get(PROPER) or last.get(NOMINAL))
                antecedents[anaphor] = informative or earlier
        return antecedents


def _items(files: Files) -> Sequence[Item]:
    return files if isinstance(files, Sequence) and not isinstance(files, str) else [files]


def name_of(files: Files) -> str:
    names = [Path(item).absolute().name for item in _items(files) if isinstance(item, str | os.PathLike)]
    if len(names) > 3:
        return f"{names[0]} and {len(names) - 1} more"
    return ", ".join(names) or "given documents"


def read_side(files: Files, role: str) -> Side:
    """Documents that are known to have chains, or for the role "response" a system's predictions."""
    items = _items(files)
    side = Side.read(items[0] if len(items) == 1 else items, role, layers=True)
    if role != "response" and not any(len(chain) > 1 for d in side.documents for chain in d.chains):
        remedy = "Give annotated documents: chains of two or more mentions, in any format of docs/formats.md."
        raise CoreftreeError(f"the {role} has no chains", remedy, side.path)
    return side


def annotate(corpora: Sequence[Sequence[Document]], language: Language) -> list[list[Annotated]]:
    """Tags that the language's tables lack are learned from all the corpora, so that they mean one thing."""
    language = learn_language([document for corpus in corpora for document in corpus], language)
    return [
        list(
            map(
                Annotated,
                given,
                with_layers(given, language, "any", frozenset(), predicted=False),
                repeat(language),
            )
        )
        for given in corpora
    ]


def _tagged(document: Document, tagger: Resolver) -> Annotated:
    result = tagger(document, gold_mentions=True)
    return Annotated(document, parsed_of(result), get_language(result.language))


def read_annotated(
    files: Mapping[str, Files], language: Language, resolver: Resolver | None = None
) -> list[list[Annotated]]:
    """A corpus for each role. Without a bundled parser for the language, a model that needs none tags it."""
    corpora = [read_side(given, role).documents for role, given in files.items()]
    unparsed = any(not has_tree(document, "any") for corpus in corpora for document in corpus)
    front_end = front_end_of(language)
    if unparsed and not (front_end and front_end.adds):
        tagger = resolver or load("xx", language=language.code)
        if model_of(tagger).pipeline.settings.parser_free:
            return [[_tagged(document, tagger) for document in corpus] for corpus in corpora]
    return annotate(corpora, language)
