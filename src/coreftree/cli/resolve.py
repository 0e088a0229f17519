"""`coreftree resolve`: from texts or corpus files to chains."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated

import typer

from coreftree.errors import CoreftreeError

if TYPE_CHECKING:
    from coreftree.batch.run import Mapper
    from coreftree.formats.unread import UnreadDocument

_LOOK_AHEAD = 1000


def resolve(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[INPUT]...",
            help="Documents, tables, corpus files, folders or globs. Default: standard input.",
        ),
    ] = None,
    model: Annotated[
        str,
        typer.Option("--model", "-m", metavar="NAME|PATH", help="A bundled model, sieves, or a model file."),
    ] = "en",
    to: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT",
            help="txt (rewritten), html (a view), json, parquet, csv, tsv, xlsx, conll, conllu, e2e, brat, "
            "webanno or label-studio. Default: by -o, else as input.",
        ),
    ] = None,
    output: Annotated[str, typer.Option("--output", "-o", metavar="PATH", help="Where to write.")] = "-",
    threshold: Annotated[
        float | None,
        typer.Option(
            metavar="P", help="Cut links less sure than this. Default: 0, or 0.5 for rewritten text."
        ),
    ] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Say why each link was made.")] = False,
    rewrite: Annotated[
        bool, typer.Option("--rewrite", help="Add the rewritten text and its edits to each record.")
    ] = False,
    layers: Annotated[
        str, typer.Option(metavar="given|predicted", help="Use the input's own parses, or ignore them.")
    ] = "given",
    gold_mentions: Annotated[
        bool, typer.Option("--gold-mentions", help="Link the mentions that the input marks, and no others.")
    ] = False,
    language: Annotated[
        str | None, typer.Option(metavar="CODE", help="The input's language. Default: the model's.")
    ] = None,
    input_format: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT", help="Such as txt, html, csv or conllu. Default: by content and extension."
        ),
    ] = None,
    annotation: Annotated[
        str, typer.Option(metavar="gold|auto", help="Which files of an OntoNotes folder to read.")
    ] = "gold",
    text_field: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The field or column that holds the text; the rest are kept."),
    ] = None,
    markup: Annotated[
        str | None,
        typer.Option(metavar="html|markdown|text", help="What the texts are written in. Default: by format."),
    ] = None,
    jobs: Annotated[
        int, typer.Option("--jobs", "-j", metavar="N", min=0, help="Processes to work on; 0 for all cores.")
    ] = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask cluster instead.")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on from where a run to the same -o was stopped.")
    ] = False,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress.")] = False,
) -> None:
    """Find the chains of mentions that refer to the same thing.

    A bad document is reported and skipped, and the exit status is then 1; it is 2 if none could be resolved.
    """
    from coreftree import formats
    from coreftree.batch.earlier_output import is_earlier_output
    from coreftree.batch.job import Job
    from coreftree.batch.options import JobOptions
    from coreftree.batch.output import has_records
    from coreftree.batch.run import resolve_all
    from coreftree.cli.progress import Progress
    from coreftree.files import check_writable
    from coreftree.formats.reading import cut_files, find_files
    from coreftree.formats.source import InputFile
    from coreftree.formats.table import format_by_extension
    from coreftree.formats.writing import default_output
    from coreftree.resolver.resolver import load

    if not inputs and sys.stdin.isatty():
        raise CoreftreeError("there is no input", 'Try: echo "Anna lost her keys." | coreftree resolve')
    sources = inputs or ["-"]
    mapper = _mapper(jobs, scheduler)
    file = None if output == "-" else output
    asked = formats.FORMATS.get(to or format_by_extension(output) or "")
    if file is not None:
        if not (asked and asked.save):
            check_writable(file)
        is_ours = partial(is_earlier_output, file, sources, input_format)
        formats.check_apart(file, [*sources, model], format=input_format, is_earlier_output=is_ours)
    # e2e output keeps the input's chains beside the new ones.
    chains = gold_mentions or (asked is not None and asked.name == "e2e")
    defaults = InputFile("", chains=chains, text_field=text_field, markup=markup)
    files = find_files(
        sources, defaults, format=input_format, annotation=annotation, output=file, every_kind=True
    )
    own, documents = _first_format(cut_files(files, input_format, allow_empty=True))
    is_prose = formats.FORMATS[own].kind == "prose"
    if gold_mentions and (is_prose or formats.FORMATS[own].kind == "table" or text_field is not None):
        raise CoreftreeError(
            "plain text marks no mentions", "Leave out --gold-mentions, or give a file with chains."
        )
    kinds = (formats.FORMATS[format_by_extension(each.path) or own].kind for each in files)
    if text_field is not None and is_prose and all(kind == "prose" for kind in kinds):
        raise CoreftreeError(f"{own} input has no fields to choose from", "Leave out --text-field.")
    on_screen = file is None and sys.stdout.isatty()
    fallback = "json" if rewrite else "terminal" if is_prose and on_screen else default_output(own)
    chosen = formats.output_format(file, to, fallback, own=own)
    if rewrite and chosen != "txt" and not has_records(chosen):
        raise CoreftreeError(f"{chosen} has no room for rewritten text", "Choose --to json, or --to txt.")
    colour = chosen == "terminal" and not os.environ.get("NO_COLOR")
    options = JobOptions(chosen, threshold, explain, layers, gold_mentions, colour, rewrite)
    job = Job.of(load(model, language=language), options)
    progress = Progress(quiet=quiet or on_screen)
    try:
        tally = resolve_all(
            job, documents, output, files=files, mapper=mapper, listener=progress, resume=resume
        )
    except KeyboardInterrupt:
        if file is not None:
            progress.say("stopped; the same command with --resume goes on from here\n")
        raise
    finally:
        progress.stop()
    progress.sum_up(tally)
    if tally.skipped:
        raise typer.Exit(1)


def _mapper(jobs: int, scheduler: str | None) -> Mapper:
    from coreftree.batch.dask_cluster import cluster_map
    from coreftree.workers import count_jobs, parallel_map

    if scheduler is None:
        return partial(parallel_map, jobs=count_jobs(jobs))
    if jobs != 1:
        raise CoreftreeError("--jobs has no say on a cluster", "Leave it out, and start more workers.")
    return partial(cluster_map, address=scheduler)


def _first_format(documents: Iterator[UnreadDocument]) -> tuple[str, Iterator[UnreadDocument]]:
    """The format of the first document that shows one, and all the documents again."""
    seen = []
    for document in islice(documents, _LOOK_AHEAD):
        seen.append(document)
        if document.format:
            break
    if not seen:
        raise CoreftreeError("the input holds no document", "Check that it is the right file.")
    return seen[-1].format or "json", chain(seen, documents)
