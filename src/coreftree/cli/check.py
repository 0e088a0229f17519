"""`coreftree check`: what a corpus holds, and what in it would spoil a model."""

from __future__ import annotations

import json
from typing import Annotated

import typer

from coreftree.cli.train import Annotation, Config, LanguageCode, Layers, Parser, SystemName


def check(
    corpus: Annotated[
        list[str], typer.Argument(metavar="CORPUS...", help="Files or folders of documents with chains.")
    ],
    start_from: Annotated[
        str | None, typer.Option(metavar="NAME|PATH", help="The model that training would go on from.")
    ] = None,
    system: SystemName = None,
    language: LanguageCode = None,
    layers: Layers = "given",
    parser: Parser = None,
    config: Config = None,
    annotation: Annotation = "gold",
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Check a corpus as `train` would read it. The exit status is 1 if something in it would hurt."""
    from coreftree.document.excerpts import inert
    from coreftree.formats import write_text
    from coreftree.resolver.internals import model_of
    from coreftree.resolver.loading import load
    from coreftree.training.corpus import read_corpus
    from coreftree.training.plan import Plan

    start = model_of(load(start_from)) if start_from else None
    plan = Plan.of(system, language, layers, config, parser, start)
    report = plan.check(read_corpus(corpus, annotation)[0])
    text = json.dumps(report.to_dict(), indent=2) if as_json else str(report)
    write_text((inert(line) + "\n" for line in text.split("\n")), "-")
    if report.problems:
        raise typer.Exit(1)
