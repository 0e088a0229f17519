"""`coreftree resolve`: from texts or corpus files to chains."""

from __future__ import annotations

import os
import sys
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from coreftree.cli.train import Parser
from coreftree.errors import CoreftreeError

if TYPE_CHECKING:
    from coreftree.batch.run import Mapper


def resolve(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[INPUT]...",
            help="Documents, tables, corpus files, folders or globs. Default: standard input.",
        ),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            "--model",
            "-m",
            metavar="NAME|PATH",
            help="A bundled model, sieves, or a model file. Default: by each document's language.",
        ),
    ] = None,
    to: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT",
            help="txt (rewritten), html (a view), json, parquet, csv, tsv, xlsx, conll, conllu, e2e, brat, "
            "webanno or label-studio. Default: by -o, else as input.",
        ),
    ] = None,
    output: Annotated[
        str,
        typer.Option("--output", "-o", metavar="PATH", help="A file, or with --to txt a folder/ for copies."),
    ] = "-",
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
    mentions: Annotated[
        str | None, typer.Option(metavar="pronouns|all", help="What to rewrite. Default: pronouns.")
    ] = None,
    speakers: Annotated[
        bool, typer.Option("--speakers", help="Also rewrite I, we and you, where it is known who they are.")
    ] = False,
    entities: Annotated[bool, typer.Option("--entities", help="List each text's entities.")] = False,
    quotes: Annotated[bool, typer.Option("--quotes", help="List each quotation with its speaker.")] = False,
    chunk_size: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Cut into chunks of N characters, each naming its entities."),
    ] = None,
    known: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="Entities that you know, in JSON: name, aliases, type, gender, id."
        ),
    ] = None,
    pseudonyms: Annotated[
        str | None,
        typer.Option(metavar="TYPES", help="Number these in place of their names: person,organization."),
    ] = None,
    key: Annotated[
        str | None, typer.Option(metavar="FILE", help="Where to write who has which pseudonym.")
    ] = None,
    author: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who says I or we. Default: a record's author field.")
    ] = None,
    layers: Annotated[
        str, typer.Option(metavar="given|predicted", help="Use the input's own parses, or ignore them.")
    ] = "given",
    gold_mentions: Annotated[
        bool, typer.Option("--gold-mentions", help="Link the mentions that the input marks, and no others.")
    ] = False,
    language: Annotated[
        str | None,
        typer.Option(metavar="CODE", help="The input's language. Default: the model's, or else identified."),
    ] = None,
    parser: Parser = None,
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
        typer.Option(
            metavar="NAME",
            help="What the texts are written in: html, markdown, srt, vtt or text. Default: by format.",
        ),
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
    from coreftree.batch.inputs import open_inputs
    from coreftree.batch.job import Job
    from coreftree.batch.options import JobOptions, has_records
    from coreftree.batch.pseudonymous_run import PseudonymousRun
    from coreftree.batch.run import resolve_all
    from coreftree.cli.progress import Progress
    from coreftree.formats.source import InputFile
    from coreftree.formats.writing import default_output
    from coreftree.resolver.known_file import read_known
    from coreftree.resolver.loading import load

    if not inputs and sys.stdin.isatty():
        raise CoreftreeError("there is no input", 'Try: echo "Anna lost her keys." | coreftree resolve')
    if key and pseudonyms is None:
        raise CoreftreeError("--key has no pseudonyms to list", "Add --pseudonyms person.")
    mapper = _mapper(jobs, scheduler)
    file = None if output == "-" else output
    opened = open_inputs(
        inputs or ["-"],
        InputFile("", chains=gold_mentions, text_field=text_field, markup=markup),
        format=input_format,
        annotation=annotation,
        output=file,
        to=to,
        also_read=list(filter(None, [model, known])),
    )
    own, on_screen = opened.format, file is None and sys.stdout.isatty()
    listed = read_known(known) if known and pseudonyms is None else None
    options = JobOptions(
        "", threshold, explain, layers, gold_mentions, rewrite=rewrite, mentions=cast("Any", mentions),
        speakers=speakers, chunk_size=chunk_size, entities=entities, quotes=quotes, known=listed,
        author=author, copies=opened.copies is not None,
    )  # fmt: skip
    usual = "terminal" if formats.FORMATS[own].kind == "prose" and on_screen else default_output(own)
    if pseudonyms is not None:
        usual = "txt" if formats.FORMATS[own].kind == "prose" else usual if has_records(usual) else "json"
    chosen = formats.output_format(file, to, options.default_format(usual), own=own)
    options = options._replace(format=chosen, colour=chosen == "terminal" and not os.environ.get("NO_COLOR"))
    named = () if model is None else (model,)
    resolver = load(*named, language=language, parser=parser)
    progress = Progress(quiet=quiet or on_screen)
    try:
        if pseudonyms is None:
            job = Job.of(resolver, options)
            tally = resolve_all(job, opened, output, mapper=mapper, listener=progress, resume=resume)
        else:
            run = PseudonymousRun(resolver, options, pseudonyms, known, resume=resume)
            tally = run.write(opened, output, key, mapper=mapper, listener=progress)
    except KeyboardInterrupt:
        if file is not None and pseudonyms is None:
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
