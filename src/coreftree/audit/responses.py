"""A system's chains and links, from a model or from a file, on the tokens of the key."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from coreftree.audit.corpus import (
    Annotated,
    Entities,
    Files,
    Range,
    entities_of,
    name_of,
    partition,
    read_side,
)
from coreftree.document import Document, Link, Mention
from coreftree.errors import CoreftreeError, warn
from coreftree.files import StrPath
from coreftree.languages import Language, get_language
from coreftree.resolver.internals import model_of
from coreftree.resolver.loading import load
from coreftree.resolver.resolving import Resolver
from coreftree.resolver.result import Result
from coreftree.scoring.alignment import align
from coreftree.scoring.metrics import DocumentCounts, Scores, count_document
from coreftree.scoring.metrics.significance import TRUSTED_DOCUMENTS
from coreftree.scoring.pairing import pair_documents
from coreftree.scoring.sources import Side

METRICS = ("muc", "bcub", "ceafe", "lea", "mentions")
MATCHING = "exact spans, without singletons"


class Answer(NamedTuple):
    entities: Entities
    links: dict[Range, Range]
    """Each anaphor's antecedent."""


@dataclass(frozen=True)
class Subject:
    """The system under audit: a model to run, or the response that some system gave."""

    resolver: Resolver | None
    response: Files | None
    name: str
    layers: str = "given"

    @classmethod
    def of(
        cls,
        model: Resolver | StrPath | None,
        response: Files | None,
        *,
        language: str | None = None,
        layers: str = "given",
    ) -> Subject:
        if (model is None) == (not response):
            remedy = "Give either --model, such as en or a model file, or a file of predicted chains."
            raise CoreftreeError("the audit needs one system", remedy)
        if model is None:
            return cls(None, response, name_of(response or ()))
        if isinstance(model, Resolver):
            return cls(model, None, model.info()["system"], layers)
        return cls(load(model, language=language), None, Path(model).name, layers)

    def language(self, chosen: str | None) -> Language:
        if self.resolver is None:
            return get_language(chosen or "en")
        own = model_of(self.resolver).pipeline.language
        return own if own.learned_tags else get_language(chosen or own.code)

    @property
    def settings(self) -> dict[str, str]:
        if self.resolver is None:
            return {"response": self.name, "matching": MATCHING}
        return {"model": self.name, "layers": self.layers, "matching": MATCHING}

    def predictions(self, keys: Sequence[Document]) -> tuple[list[Document | None], Side]:
        """The system's version of each document, and where to note what is odd about it."""
        if self.resolver is None:
            side = read_side(self.response or (), "response")
            return pair_documents(Side("key", None, list(keys)), side), side
        results = self.resolver.pipe(keys, layers=self.layers)
        return [result.document for result in results], Side("response", None, [])

    def answers(self, keys: Sequence[Document]) -> list[Answer]:
        """As a file holds them: each mention is linked to the one before it in its chain."""
        responses, side = self.predictions(keys)
        answers = [_answer(key, response, side) for key, response in zip(keys, responses, strict=True)]
        side.report()
        return answers

    def linked_answers(self, corpus: Sequence[Annotated]) -> list[Answer]:
        """With a model's own links."""
        if self.resolver is None:
            return self.answers([key.document for key in corpus])
        # Raw text is given raw: the key's tokens were split at the edges of its mentions.
        inputs = [key.for_model if key.given.tokenised else key.given for key in corpus]
        results = self.resolver.pipe(inputs, layers=self.layers)
        return [linked_answer(key.document, result) for key, result in zip(corpus, results, strict=True)]


def linked_answer(key: Document, result: Result) -> Answer:
    return _answer(key, result.document, Side("response", None, []), result.links)


def _answer(key: Document, response: Document | None, side: Side, links: Iterable[Link] = ()) -> Answer:
    if response is None:
        return Answer([], {})
    places = _places(key, response, side)
    entities = partition([places[m] for m in chain if m in places] for chain in response.chains)
    antecedents = {later: earlier for entity in entities for earlier, later in pairwise(entity)}
    for link in links:
        anaphor, antecedent = places.get(link.anaphor), places.get(link.antecedent)
        if anaphor in antecedents and anaphor and antecedent and antecedent != anaphor:
            antecedents[anaphor] = antecedent
    return Answer(entities, antecedents)


def _places(key: Document, response: Document, side: Side) -> dict[Mention, Range]:
    """The key's tokens that each mention of the response touches."""
    ours, theirs = align(key, response, side)
    marked = {ours.extent(m): (m.token_start, m.token_end) for chain in key.chains for m in chain}
    nodes = {gap: token for token, gap in ours.gaps.items()}
    places = {}
    for mention in (mention for chain in response.chains for mention in chain):
        extent = theirs.extent(mention)
        if extent in marked:
            places[mention] = marked[extent]
        elif tokens := [*ours.words_in(extent.ranges), *(nodes[gap] for gap in extent.gaps if gap in nodes)]:
            places[mention] = min(tokens), max(tokens) + 1
        else:
            side.note("mentions of text that the key lacks are left out", key.name)
    return places


def counted(document: Document, key: Entities, response: Entities) -> DocumentCounts:
    return DocumentCounts(count_document(key, response, METRICS), document.name, document.genre)


def scores_of(documents: Iterable[DocumentCounts]) -> Scores:
    return Scores(tuple(documents), METRICS, MATCHING)


def warn_of_few(documents: Mapping[str, int]) -> None:
    if few := [name for name, count in documents.items() if count < TRUSTED_DOCUMENTS]:
        warn(f"intervals need {TRUSTED_DOCUMENTS} documents, so these are too few to trust: {', '.join(few)}")


def score_answers(keys: Sequence[Document], answers: Sequence[Answer]) -> Scores:
    return scores_of(
        counted(key, entities_of(key), answer.entities) for key, answer in zip(keys, answers, strict=True)
    )
