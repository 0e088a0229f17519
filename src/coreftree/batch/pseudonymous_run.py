"""`resolve --pseudonyms`. Nothing is written until every document is read, since a name that is found in the
last one must be taken out of the first too. Meanwhile they wait in a temporary file that has no name.
"""

from __future__ import annotations

import pickle
import tempfile
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from coreftree.batch.inputs import RunInputs
from coreftree.batch.job import Job
from coreftree.batch.options import JobOptions, has_records
from coreftree.batch.output import OutputPart, rewritten_text
from coreftree.batch.pseudonymous_output import Held, lines_of
from coreftree.batch.run import Listener, Mapper, Tally
from coreftree.errors import CoreftreeError, about
from coreftree.files import atomic_write, check_writable, is_special
from coreftree.formats import check_apart, write_text
from coreftree.formats.json.records import dumps
from coreftree.formats.writing import is_packed, pack
from coreftree.languages import get_language
from coreftree.pseudonyms.changes import Concealer
from coreftree.pseudonyms.correspondents import correspondents
from coreftree.pseudonyms.roster import Roster
from coreftree.resolver.internals import entities_of
from coreftree.resolver.known_file import known_items
from coreftree.resolver.resolving import Resolver
from coreftree.resolver.result import Result
from coreftree.surface.known import KnownEntities
from coreftree.workers import batches

_TYPES = ("person", "organization", "place", "event", "object", "abstract", "animal")
_DEEPEST = 100


def _chosen_types(listing: str, known: Sequence[Any]) -> list[str]:
    """A misspelt type must not leave every name in place."""
    own = {str(item.get("type")).lower() for item in known if isinstance(item, Mapping) and item.get("type")}
    types = listing.lower().replace("organisation", "organization").replace(",", " ").split()
    if not types or not set(types) <= {*_TYPES, *own}:
        remedy = f"Give types between commas, from {', '.join(_TYPES)} and those of --known."
        raise CoreftreeError(f"--pseudonyms cannot be {listing!r}", remedy)
    return list(dict.fromkeys(types))


def _check_promise(options: JobOptions, *, resume: bool) -> None:
    """Refuse all that would write a name, or a piece of the original text."""
    if options.format != "txt" and not has_records(options.format):
        cause = f"{options.format} would show the names that --pseudonyms hides"
        raise CoreftreeError(
            cause, "Choose --to txt, json or csv, and resolve that output for other formats."
        )
    revealing = {"--explain": options.explain, "--chunk-size": options.chunk_size, "--quotes": options.quotes}
    for flag, given in revealing.items():
        if given:
            remedy = f"Write the pseudonyms first, and resolve that output with {flag}."
            raise CoreftreeError(f"{flag} would show the names that --pseudonyms hides", remedy)
    if resume:
        raise CoreftreeError(
            "--pseudonyms keeps no draft to resume, as that would hold names", "Start again."
        )


def _check_key(key: str, output: str, also_read: Sequence[str]) -> None:
    real = Path(key).resolve()
    if key == "-" or is_special(Path(key)) or (output != "-" and real.is_relative_to(Path(output).resolve())):
        raise CoreftreeError("the key would go out with the pseudonyms", "Give it a file elsewhere.", key)
    check_writable(key)
    check_apart(key, also_read)


def _check_depth(value: Any, room: int = _DEEPEST) -> None:
    """Fields are searched for names by recursion."""
    if not room:
        raise CoreftreeError(f"its fields nest more than {_DEEPEST} deep", "Flatten them, or leave them out.")
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            _check_depth(item, room - 1)


@dataclass(frozen=True)
class HoldingJob(Job):
    """It renders nothing yet, and gives back what the second pass needs."""

    def part(self, results: Sequence[Result], paths: Sequence[str]) -> OutputPart:
        held = []
        for result, path in zip(results, paths, strict=True):
            _check_depth(result.document.meta)
            edits = rewritten_text(result, self.options).edits if self.options.rewrites else ()
            others, language = list(correspondents(entities_of(result))), entities_of(result).language
            held.append(Held(path, result.document, result.entities, others, language, edits))
        return OutputPart("", held=held)


class PseudonymousRun:
    """`types` and `known` are as the command line gives them."""

    def __init__(
        self, resolver: Resolver, options: JobOptions, types: str, known: str | None, *, resume: bool
    ) -> None:
        _check_promise(options, resume=resume)
        items = list(known_items(known)) if known else []
        chosen = _chosen_types(types, items)
        with about(known, None):
            self._roster = Roster(chosen, items)
            # The user's own names help to find names. Those that `link` saved are matched by their evidence.
            own = KnownEntities(item for item in items if isinstance(item, str) or not item.get("evidence"))
        self._job, self._known = HoldingJob.of(resolver, options._replace(known=own)), known

    def write(
        self, inputs: RunInputs, output: str, key: str | None, *, mapper: Mapper, listener: Listener
    ) -> Tally:
        if key:
            _check_key(key, output, [*(file.path for file in inputs.files), *filter(None, [self._known])])
        roster, options = self._roster, self._job.options
        with tempfile.TemporaryFile() as spool, ExitStack() as stack:
            tally, messages = _read(self._job, inputs, roster, spool, mapper, listener)
            roster.settle()
            cleaner = Concealer(roster.vocabulary, roster.pseudonyms, (), get_language("xx"), everyone=True)
            # A message may quote a file's name or its text.
            listener.say("".join(cleaner.clean(message) + "\n" for message in messages))
            if not tally.resolved:
                raise CoreftreeError(f"none of the {tally.skipped:,} documents read could be resolved")
            if key:
                stream = stack.enter_context(atomic_write(key))
                Path(stream.name).chmod(0o600)
                stream.write("".join(map(dumps, roster.key)).encode(errors="backslashreplace"))
            lines = lines_of(_unspooled(spool, tally.resolved), roster, options)
            with warnings.catch_warnings(record=True) as caught:
                _write(lines, inputs, output, options.format, partial(cleaner.clean, is_address=True))
            listener.say("".join(cleaner.clean(f"warning: {each.message}\n") for each in caught))
        return tally


def _read(
    job: HoldingJob, inputs: RunInputs, roster: Roster, spool: IO[bytes], mapper: Mapper, listener: Listener
) -> tuple[Tally, list[str]]:
    tally, messages = Tally(), []
    with warnings.catch_warnings(record=True) as caught:
        for outcome in mapper(job, batches(inputs.documents, lambda unread: unread.size)):
            messages += [f"warning: {warning}" for warning in outcome.warnings]
            messages += [f"error: {failure}" for failure in outcome.failures]
            for held in outcome.part.held if outcome.part else ():
                entities = [*held.entities, *held.correspondents]
                pickle.dump((held, roster.add(held.document, entities, get_language(held.language))), spool)
            tally.resolved += outcome.resolved
            tally.skipped += len(outcome.failures)
            tally.tokens += outcome.tokens
            listener.advance(tally, outcome.tokens)
    return tally, [*(f"warning: {warning.message}" for warning in caught), *messages]


def _unspooled(spool: IO[bytes], count: int) -> Iterator[Any]:
    spool.seek(0)
    return (pickle.load(spool) for _ in range(count))


def _write(
    lines: Iterator[str], inputs: RunInputs, output: str, format: str, clean_name: Callable[[str], str]
) -> None:
    if inputs.copies:
        inputs.copies.rename(clean_name)
        with inputs.copies.made():
            inputs.copies.pack(lines, output)
    elif is_packed(format):
        pack(format, lines, output)
    else:
        write_text(lines, output)
