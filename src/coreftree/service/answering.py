"""What a worker process does with a batch of requests."""

from __future__ import annotations

import gc
import json
import pickle
import sys
import traceback
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from coreftree.batch.options import JobOptions
from coreftree.batch.output import record_of
from coreftree.document import Document
from coreftree.errors import CoreftreeError
from coreftree.formats.json.format import cut_documents
from coreftree.formats.json.records import dumps
from coreftree.formats.source import InputFile
from coreftree.linking.link import link
from coreftree.resolver.resolving import Resolver
from coreftree.resolver.result import Result
from coreftree.service.bodies import LinkBody, RequestBody, ResolveBody, StandaloneBody
from coreftree.workers import with_warnings

_PICKLES: dict[str, bytes] = {}
_RESOLVERS: dict[str, Resolver] = {}


class Reply(NamedTuple):
    status: int
    content: bytes

    @classmethod
    def refusal(cls, status: int, cause: str, remedy: str) -> Reply:
        return cls(status, json.dumps({"cause": cause, "remedy": remedy}).encode() + b"\n")


def take_models(models: Mapping[str, bytes]) -> None:
    """Give this process the pickled resolvers by their names, the default first."""
    _PICKLES.update(models)
    # Imports leave half a million objects, which the collector would search over and over.
    gc.set_threshold(20_000)


def answer(bodies: Sequence[RequestBody]) -> list[Reply]:
    """Texts with the same settings are resolved together, which is quicker and gives the same result."""
    groups: dict[str | int, list[int]] = {}
    for index, body in enumerate(bodies):
        groups.setdefault(repr(_settings(body)) if isinstance(body, ResolveBody) else index, []).append(index)
    replies: dict[int, Reply] = {}
    for indices in groups.values():
        replies.update(zip(indices, _replies([bodies[index] for index in indices]), strict=True))
    return [replies[index] for index in range(len(bodies))]


def _replies(group: Sequence[RequestBody]) -> list[Reply]:
    try:
        answers, caught = with_warnings(lambda bodies: list(_answers(bodies)), group)
        if len(group) == 1 or not caught:
            warned = {"warnings": list(dict.fromkeys(map(str, caught)))} if caught else {}
            return [Reply(200, dumps(fields | warned).encode()) for fields in answers]
    except Exception as error:
        if len(group) == 1:
            return [_failure(error)]
    # A warning or an error may quote a text, so it must reach only the client that sent it.
    return [reply for body in group for reply in _replies([body])]


def _failure(error: Exception) -> Reply:
    if isinstance(error, CoreftreeError):
        return Reply.refusal(422, error.cause, error.remedy)
    # The error's message may quote the text, so the log gets only its type and its place in the code.
    place = "".join(traceback.format_tb(error.__traceback__))
    print(f"error: a request failed with {type(error).__name__}\n{place}", file=sys.stderr)
    remedy = "This is a fault in coreftree; please report it with the request."
    return Reply.refusal(500, f"resolving failed with {type(error).__name__}", remedy)


def _answers(group: Sequence[RequestBody]) -> Iterator[dict[str, Any]]:
    first = group[0]
    resolver = _resolver(first.model)
    if isinstance(first, StandaloneBody):
        rewritten = resolver.standalone(first.messages, known=first.known)
        edits = [edit._asdict() for edit in rewritten.edits]
        yield {"rewritten": str(rewritten), "edits": edits, "needs_context": rewritten.needs_context}
    elif isinstance(first, LinkBody):
        results = resolver.pipe(first.texts, markup=first.markup)
        linked = link(results, known=first.known, threshold=first.threshold)
        yield {"entities": [entity.to_dict() for entity in linked]}
    elif isinstance(first, ResolveBody):
        bodies = [body for body in group if isinstance(body, ResolveBody)]
        yield from map(_record, resolver.pipe(map(_input, bodies), **_settings(first)[1]), bodies)


def _resolver(name: str | None) -> Resolver:
    name = next(iter(_PICKLES)) if name is None else name
    if name not in _RESOLVERS:
        _RESOLVERS[name] = pickle.loads(_PICKLES[name])
    return _RESOLVERS[name]


def _input(body: ResolveBody) -> Document:
    """It is read as a line of a file would be, so that it gets the same record."""
    line = json.dumps(body.model_dump(include={"id", "text", "turns"}, exclude_none=True))
    [unread] = cut_documents([line], InputFile("document", chains=False))
    return unread.document()


def _settings(body: ResolveBody) -> tuple[str | None, dict[str, Any]]:
    """The model, and the options of its `pipe`."""
    return body.model, {
        "threshold": body.threshold or 0.0,
        **body.model_dump(include={"known", "author", "markup"}),
    }


def _record(result: Result, body: ResolveBody) -> dict[str, Any]:
    options = JobOptions("json", **body.model_dump(include=set(JobOptions._fields)))
    fields = record_of(result, options)
    if body.view:
        fields["view"] = result.to_html()
    return fields
