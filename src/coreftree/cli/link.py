"""`coreftree link`: from texts, or the records of `resolve`, to the entities of the whole collection."""

from __future__ import annotations

import os
import sys
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from coreftree.cli.train import Parser
from coreftree.errors import CoreftreeError, about


def link(
    inputs: Annotated[
        list[str],
        typer.Argument(metavar="INPUT...", help="Documents, folders, or the output of resolve --entities."),
    ],
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="PATH", help="A .jsonl file, or a folder for two tables.")
    ] = "-",
    to: Annotated[str | None, typer.Option(metavar="json|csv", help="Default: by -o.")] = None,
    known: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="An earlier output, or your own entities. Ids are kept."),
    ] = None,
    threshold: Annotated[float, typer.Option(metavar="P", help="Make no link less sure than this.")] = 0.5,
    model: Annotated[
        str | None, typer.Option("--model", "-m", metavar="NAME|PATH", help="What resolves the texts.")
    ] = None,
    language: Annotated[str | None, typer.Option(metavar="CODE", help="The texts' language.")] = None,
    parser: Parser = None,
    input_format: Annotated[
        str | None, typer.Option(metavar="FORMAT", help="Default: by content and extension.")
    ] = None,
    text_field: Annotated[
        str | None, typer.Option(metavar="NAME", help="The field or column that holds the text.")
    ] = None,
    markup: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="What the texts are written in: html, markdown, srt, vtt or text."),
    ] = None,
    jobs: Annotated[
        int, typer.Option("--jobs", "-j", metavar="N", min=0, help="Processes that resolve; 0 for all cores.")
    ] = 1,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress.")] = False,
) -> None:
    """Find which people, organisations and places of different documents are the same.

    A bad document is reported and skipped, and the exit status is then 1; it is 2 if none could be read.
    """
    from coreftree.batch.run import Tally
    from coreftree.cli.link_inputs import read_batch
    from coreftree.cli.progress import Progress
    from coreftree.formats.reading import cut_files, find_files
    from coreftree.formats.source import InputFile
    from coreftree.linking.collection import Collection
    from coreftree.linking.output import MemberFile, write_lines, write_tables
    from coreftree.resolver.known_file import known_items
    from coreftree.workers import batches, count_jobs, parallel_map

    targets = _targets(output, to, inputs, input_format)
    defaults = InputFile("", chains=False, text_field=text_field, markup=markup)
    files = find_files(inputs, defaults, format=input_format, annotation="gold", every_kind=True)
    own = {Path(path).resolve() for path in (*targets, *filter(None, [known]))}
    unread = cut_files(
        [f for f in files if Path(f.path).resolve() not in own], input_format, allow_empty=True
    )
    collection = Collection(threshold=threshold)
    with about(known, None):
        collection.know(known_items(known) if known else ())
    progress, tally = Progress(quiet=quiet), Tally()
    with ExitStack() as stack:
        stack.callback(progress.stop)
        members = MemberFile(stack.enter_context(tempfile.TemporaryFile()))
        reader = partial(read_batch, (model, language, parser))
        work = batches(unread, lambda document: document.size)
        for read, failures, tokens in parallel_map(reader, work, count_jobs(jobs)):
            for document, entities in read:
                members.add(document.name, collection.add(document, entities))
            progress.say("".join(f"error: {failure}\n" for failure in failures))
            tally.resolved, tally.skipped = tally.resolved + len(read), tally.skipped + len(failures)
            tally.tokens += tokens
            progress.advance(tally, tokens)
        if not tally.resolved:
            raise CoreftreeError(
                "the input holds no document that can be read", "Check that it is the right one."
            )
        (write_tables if len(targets) == 2 else write_lines)(collection.entities(), members, output)
    if tally.skipped:
        print(f"linked {tally.resolved:,} documents, skipped {tally.skipped:,}", file=sys.stderr)
        raise typer.Exit(1)


def _targets(output: str, to: str | None, inputs: list[str], format: str | None) -> list[str]:
    """The files to write, once it is clear that they can be written and are no inputs."""
    from coreftree.files import check_writable
    from coreftree.formats import check_apart
    from coreftree.linking.output import TABLES, is_earlier_output

    if to not in (None, "json", "jsonl", "csv"):
        raise CoreftreeError(f"cannot write the format {to!r}", "Choose json or csv.")
    is_folder = output != "-" and (output.endswith("/") or os.path.isdir(output) or not Path(output).suffix)  # noqa: PTH112
    if output.lower().endswith(".csv") or (to == "csv" and not is_folder):
        raise CoreftreeError("entities and mentions make two tables", "Give a folder for them with -o.")
    if output == "-":
        return []
    as_tables = is_folder and to in (None, "csv") and not Path(output).is_char_device()
    targets = [str(Path(output, name)) for name in TABLES] if as_tables else [output]
    if as_tables and Path(output).is_file():
        raise CoreftreeError(
            "cannot write two tables: this is a file", "Give a folder, or --to json.", output
        )
    for target in targets:
        check_writable(target if not as_tables or Path(output).is_dir() else str(Path(output)))
        check_apart(target, inputs, format=format, is_earlier_output=partial(is_earlier_output, target))
    return targets
