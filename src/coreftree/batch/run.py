"""Many documents, from their files to one output: in order, in constant memory, and past any bad ones."""

from __future__ import annotations

import hashlib
import io
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from coreftree.batch.arrivals import Arrivals
from coreftree.batch.inputs import RunInputs
from coreftree.batch.job import Failure, Job, Outcome, fingerprint
from coreftree.batch.output import closing
from coreftree.batch.resumable import START_OVER, Packer, ResumableOutput, open_resumable
from coreftree.errors import CoreftreeError
from coreftree.files import is_special
from coreftree.formats import write_text
from coreftree.formats.conllu.writer import shift_entities
from coreftree.formats.losses import Loss, Losses
from coreftree.formats.unread import UnreadDocument
from coreftree.formats.writing import is_packed, pack
from coreftree.workers import batches

Mapper = Callable[[Job, Iterable[list[UnreadDocument]]], Iterator[Outcome]]
"""`map`, wherever it runs."""

# If so many fail before any succeeds, the fault lies with the model or the options.
_HOPELESS = 1000


@dataclass
class Tally:
    """How far a run has come."""

    resolved: int = 0
    skipped: int = 0
    tokens: int = 0
    entities: int = 0
    gap: str = ""


class Listener(Protocol):
    def say(self, text: str) -> None:
        """Lines for standard error."""

    def advance(self, tally: Tally, tokens: int) -> None:
        """A batch of so many tokens is done."""


def resolve_all(
    job: Job,
    inputs: RunInputs,
    output: str,
    *,
    mapper: Mapper,
    listener: Listener,
    resume: bool,
) -> Tally:
    """If no document succeeds, nothing is written."""
    run = _Run(job, inputs, mapper, listener)
    format = job.options.format
    packer: Packer | None = partial(pack, format) if is_packed(format) else None
    if output == "-" or (is_special(Path(output)) and not Path(output).is_dir()):
        if resume:
            raise CoreftreeError("--resume needs a regular file to write to", "Give one with -o.")
        if packer:
            packer((line for text in run.texts() for line in io.StringIO(text)), output)
        else:
            write_text(run.texts(), output, styled=format == "terminal")
        return run.tally
    with ExitStack() as stack:
        if inputs.copies:
            stack.enter_context(inputs.copies.made())
            packer = inputs.copies.pack
        resumable = stack.enter_context(open_resumable(output, pack=packer, inside=bool(inputs.copies)))
        if resume:
            run.catch_up(resumable.replay(_description(job, inputs)), output)
        else:
            resumable.start(_description(job, inputs))
        run.write(resumable)
    return run.tally


def _description(job: Job, inputs: RunInputs) -> dict[str, Any]:
    """What must stay the same for a run to be resumed, under the names that a refusal uses."""
    listing, files = hashlib.sha256(), inputs.files
    for file in files:
        size = os.path.getsize(file.path) if os.path.isfile(file.path) else None  # noqa: PTH113, PTH202
        # The draft of a folder's copies names each file by its whole path.
        listing.update(ascii((file.path if inputs.copies else Path(file.path).name, size)).encode())
    options = job.options
    return {
        "the release of coreftree": job.version,
        "the model, its language or its parser": hashlib.sha256(job.model).hexdigest(),
        "--text-field": files[0].text_field,
        "--markup": files[0].markup,
        "the output format": options.format,
        **options.flags(),
        "the input": listing.hexdigest(),
    }


def _batches(documents: Iterable[UnreadDocument]) -> Iterator[list[UnreadDocument]]:
    return batches(documents, lambda unread: unread.size)


class _Run:
    def __init__(self, job: Job, inputs: RunInputs, mapper: Mapper, listener: Listener) -> None:
        self._job, self._inputs, self._mapper, self._listener = job, inputs, mapper, listener
        self._unread = _batches(inputs.documents)
        self.tally = Tally()

    def catch_up(self, entries: Iterable[dict[str, Any]], output: str) -> None:
        """Pass over the batches that an earlier run finished, checking that they are still the same."""
        for entry in entries:
            for expected in entry["fingerprints"]:
                if fingerprint(next(self._unread, [])) != expected:
                    cause = "cannot resume: the input has changed since the run began"
                    raise CoreftreeError(cause, START_OVER, output)
            self._listener.say(entry["report"])
            self.tally = Tally(**entry["tally"])
        if self.tally.resolved:
            self._listener.say(f"resuming after {self.tally.resolved + self.tally.skipped:,} documents\n")

    def texts(self) -> Iterator[str]:
        yield from (text for text, _ in self._steps())
        yield closing(self._job.options.format)

    def write(self, resumable: ResumableOutput) -> None:
        for text, entry in self._steps():
            resumable.add(text, entry)
        resumable.finish(closing(self._job.options.format))

    def _outcomes(self) -> Iterator[Outcome | None]:
        """None says that a pipe's writer is silent, and so may be waiting to hear of a failure."""
        if not self._inputs.is_piped:
            yield from self._mapper(self._job, self._unread)
            return
        arrivals = Arrivals(self._inputs.documents)
        for burst in arrivals.bursts():
            yield from self._mapper(self._job, _batches(burst))
            if arrivals.is_waiting:
                yield None

    def _steps(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each batch's text and journal entry. Failures are held back until some document succeeds."""
        losses = Losses(self._job.options.format)
        failures: list[Failure] = []
        fingerprints = []
        for outcome in self._outcomes():
            if outcome is None:
                self._listener.say(_report(failures))
                self.tally, failures = replace(self.tally, skipped=self.tally.skipped + len(failures)), []
                continue
            for warning in outcome.warnings:
                if isinstance(warning, Loss):
                    losses.merge(warning)
                else:
                    warnings.warn(warning, stacklevel=2)
            failures += outcome.failures
            fingerprints.append(outcome.fingerprint)
            if not outcome.resolved and not self.tally.resolved:
                if len(failures) >= _HOPELESS:
                    break
                continue
            report = _report(failures)
            text = self._advance(outcome, len(failures))
            yield text, {"fingerprints": fingerprints, "report": report, "tally": asdict(self.tally)}
            self._listener.say(report + (outcome.part.aside if outcome.part else ""))
            self._listener.advance(self.tally, outcome.tokens)
            failures, fingerprints = [], []
        if not self.tally.resolved:
            raise self._nothing_resolved(failures)
        losses.report()

    def _advance(self, outcome: Outcome, skipped: int) -> str:
        before, part = self.tally, outcome.part
        if part is None:
            self.tally = replace(before, skipped=before.skipped + skipped)
            return ""
        self.tally = Tally(
            before.resolved + outcome.resolved,
            before.skipped + skipped,
            before.tokens + outcome.tokens,
            before.entities + part.entities,
            part.gap,
        )
        return (before.gap if before.resolved else part.opening) + shift_entities(part.text, before.entities)

    def _nothing_resolved(self, failures: list[Failure]) -> CoreftreeError:
        """One message for one fault, however many documents have it."""
        first = failures[0].error if failures else None
        if (
            first
            and all(error.remedy == first.remedy for _, error in failures)
            and (first.path is None or all(error.cause == first.cause for _, error in failures))
        ):
            more = f" The same goes for the next {len(failures) - 1:,}." if len(failures) > 1 else ""
            return CoreftreeError(first.cause, first.remedy + more, first.path, first.line)
        self._listener.say(_report(failures))
        count = self.tally.skipped + len(failures)
        return CoreftreeError(f"none of the {count:,} documents read could be resolved")


def _report(failures: list[Failure]) -> str:
    return "".join(f"error: {failure}\n" for failure in failures)
