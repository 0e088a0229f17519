"""Each document's entities for `coreftree link`: from its record if that has them, or else from a model."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from coreftree.batch.job import Failure
from coreftree.document import Document
from coreftree.entities.entity import Entity
from coreftree.errors import CoreftreeError, warn
from coreftree.formats.unread import UnreadDocument
from coreftree.linking.records import recorded_entities
from coreftree.resolver.loading import load
from coreftree.resolver.resolving import Resolver

Read = tuple[Document, list[Entity]]


@cache
def _resolver(model: str | None, language: str | None, parser: str | None) -> Resolver:
    return load(*filter(None, [model]), language=language, parser=parser)


@cache
def _warn_once(path: str) -> None:
    warn(
        "its records list no entities, so they are resolved again; `resolve --entities` saves that", path=path
    )


def read_batch(
    model: tuple[str | None, str | None, str | None], batch: list[UnreadDocument]
) -> tuple[list[Read], list[Failure], int]:
    """The documents in their order, those that failed, and how many words were read.

    `model` is a name, a language and a parser.
    """
    documents, entities, failures = {}, {}, []
    for index, unread in enumerate(batch):
        try:
            documents[index] = document = unread.document()
        except CoreftreeError as error:
            failures.append(Failure(unread.id, error))
            continue
        if (listed := recorded_entities(document.meta.get("entities"), document.text)) is not None:
            entities[index] = listed
        elif unread.format == "json" and '"chains": [{"main"' in unread.raw:
            _warn_once(unread.path)
    if texts := {index: documents[index] for index in documents if index not in entities}:
        for index, outcome in _resolved(_resolver(*model), texts):
            if isinstance(outcome, CoreftreeError):
                failures.append(Failure(batch[index].id, outcome))
            else:
                entities[index] = outcome
    read = [(documents[index], entities[index]) for index in sorted(entities)]
    return read, failures, sum(len(document.words or document.text.split()) for document, _ in read)


def _resolved(
    resolver: Resolver, texts: dict[int, Document]
) -> Iterator[tuple[int, list[Entity] | CoreftreeError]]:
    """Texts are parsed together, so it takes a run of each alone to tell which is at fault."""
    try:
        found = [list(result.entities) for result in resolver.pipe(texts.values())]
    except CoreftreeError as error:
        for index, text in texts.items():
            yield from _resolved(resolver, {index: text}) if len(texts) > 1 else [(index, error)]
    else:
        yield from zip(texts, found, strict=True)
