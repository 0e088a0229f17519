"""What a worker does with a batch: read its documents, resolve them and render them."""

from __future__ import annotations

import hashlib
import pickle
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple, Self

from coreftree._version import __version__
from coreftree.batch.options import JobOptions
from coreftree.batch.output import OutputPart, render_part
from coreftree.document import Document
from coreftree.errors import CoreftreeError
from coreftree.formats.unread import UnreadDocument
from coreftree.resolver.resolving import Resolver
from coreftree.resolver.result import Result
from coreftree.workers import with_warnings

# Python catches warnings for a whole process, and a Dask worker may have several threads.
_ONE_AT_A_TIME = threading.Lock()


class Failure(NamedTuple):
    id: str
    error: CoreftreeError

    def __str__(self) -> str:
        return f"skipped {self.id!r}: {self.error}"


class Outcome(NamedTuple):
    fingerprint: str
    part: OutputPart | None
    """None if every document failed."""
    resolved: int
    tokens: int
    failures: list[Failure]
    warnings: list[Any]


def fingerprint(batch: Sequence[UnreadDocument]) -> str:
    digest = hashlib.sha256()
    for unread in batch:
        digest.update(f"{unread.id}\0{unread.raw}\0".encode(errors="surrogatepass"))
    return digest.hexdigest()


@lru_cache(maxsize=2)
def _resolver(model: bytes) -> Resolver:
    return pickle.loads(model)


@dataclass(frozen=True)
class Job:
    model: bytes
    """The resolver as this program pickled it: a bundled model's name, or all of any other."""
    options: JobOptions
    version: str

    @classmethod
    def of(cls, resolver: Resolver, options: JobOptions) -> Self:
        # Wrong options are refused now, rather than once for each document.
        options.check()
        resolver.pipe([], threshold=options.threshold or 0.0, layers=options.layers, author=options.author)
        return cls(pickle.dumps(resolver), options, __version__)

    def __call__(self, batch: Sequence[UnreadDocument]) -> Outcome:
        if self.version != __version__:
            cause = f"a worker has coreftree {__version__}, and this is {self.version}"
            raise CoreftreeError(cause, "Install the same release everywhere.")
        with _ONE_AT_A_TIME:
            _resolver(self.model)
            outcome, caught = with_warnings(self._run, batch)
        return outcome._replace(warnings=caught + outcome.warnings)

    def _run(self, batch: Sequence[UnreadDocument]) -> Outcome:
        documents: dict[int, Document] = {}
        errors: dict[int, Exception] = {}
        for index, unread in enumerate(batch):
            try:
                documents[index] = unread.document()
            except Exception as error:
                errors[index] = error
        render = partial(self._render, batch)
        try:
            (part, tokens), caught = with_warnings(render, documents)
        except Exception as error:
            errors |= dict.fromkeys(documents, error) if len(documents) == 1 else _faults(render, documents)
            good = {index: document for index, document in documents.items() if index not in errors}
            (part, tokens), caught = with_warnings(render, good)
        failures = [_failure(batch[index], errors[index]) for index in sorted(errors)]
        return Outcome(fingerprint(batch), part, len(batch) - len(errors), tokens, failures, caught)

    def _render(
        self, batch: Sequence[UnreadDocument], documents: dict[int, Document]
    ) -> tuple[OutputPart | None, int]:
        if not documents:
            return None, 0
        options = self.options
        piped = _resolver(self.model).pipe(
            documents.values(),
            threshold=options.cut,
            layers=options.layers,
            gold_mentions=options.gold_mentions,
            known=options.known,
            author=options.author,
        )
        results = list(piped)
        part = self.part(results, [batch[index].path for index in documents])
        return part, sum(len(result.document.words) for result in results)

    def part(self, results: Sequence[Result], paths: Sequence[str]) -> OutputPart:
        return render_part(results, self.options, paths)


def _faults(
    render: Callable[[dict[int, Document]], object], documents: dict[int, Document]
) -> dict[int, Exception]:
    """Documents are parsed together, so it takes a run of each alone to tell which are at fault."""
    errors = {}
    for index, document in documents.items():
        try:
            with_warnings(render, {index: document})
        except Exception as error:
            errors[index] = error
    return errors


def _failure(unread: UnreadDocument, error: Exception) -> Failure:
    if not isinstance(error, CoreftreeError):
        remedy = (
            "Split it into several documents."
            if isinstance(error, MemoryError)
            else "This is a fault in coreftree; please report it with the document."
        )
        error = CoreftreeError(f"resolving failed with {error!r}", remedy, unread.path, unread.line)
    return Failure(unread.id, error.with_traceback(None))
