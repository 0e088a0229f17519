"""`coreftree resolve`: from texts or corpus files to chains."""

from __future__ import annotations

import os
import sys
from typing import Annotated

import typer

from coreftree.errors import CoreftreeError


def resolve(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[INPUT]...", help="Texts, corpus files or folders. Default: standard input."),
    ] = None,
    model: Annotated[
        str,
        typer.Option("--model", "-m", metavar="NAME|PATH", help="A bundled model, sieves, or a model file."),
    ] = "en",
    to: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT",
            help="json, txt (rewritten text), html, conll, conllu or e2e. Default: by -o, else as the input.",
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
        typer.Option(metavar="FORMAT", help="txt, json, conll, conllu or e2e. Default: by content."),
    ] = None,
    annotation: Annotated[
        str, typer.Option(metavar="gold|auto", help="Which files of an OntoNotes folder to read.")
    ] = "gold",
) -> None:
    """Find the chains of mentions that refer to the same thing."""
    from itertools import chain

    from coreftree import formats
    from coreftree.files import check_writable
    from coreftree.systems.output import render_results
    from coreftree.systems.resolver import load

    if not inputs and sys.stdin.isatty():
        raise CoreftreeError("there is no input", 'Try: echo "Anna lost her keys." | coreftree resolve')
    if output != "-":
        check_writable(output)
    chosen = formats.output_format(None if output == "-" else output, to, "")
    resolver = load(model, language=language)
    documents = formats.iter_documents(
        inputs or "-", format=input_format, annotation=annotation, allow_empty=True
    )
    first = next(documents, None)
    if first is None:
        raise CoreftreeError("the input holds no document", "Check that it is the right file.")
    if gold_mentions and formats.format_of(first) == "txt":
        raise CoreftreeError(
            "plain text marks no mentions", "Leave out --gold-mentions, or give a file with chains."
        )
    if not chosen:
        on_screen = output == "-" and sys.stdout.isatty()
        own = formats.format_of(first)
        chosen = own if own != "txt" else "terminal" if on_screen else "json"
    # Rewriting weighs each link itself, and needs the unsure ones to know which mentions belong together.
    cut = 0.0 if threshold is None or chosen == "txt" else threshold
    results = resolver.pipe(
        chain([first], documents), threshold=cut, layers=layers, gold_mentions=gold_mentions
    )
    colour = not os.environ.get("NO_COLOR")
    formats.write_text(
        render_results(results, chosen, threshold=threshold, explain=explain, colour=colour), output
    )
