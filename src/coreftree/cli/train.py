"""`coreftree train`: from annotated documents to a model file."""

from __future__ import annotations

import sys
from typing import Annotated

import typer

SystemName = Annotated[
    str | None, typer.Option(metavar="NAME", help="The recipe, such as latent-trees. Default: softmax-trees.")
]
LanguageCode = Annotated[
    str | None, typer.Option(metavar="CODE", help="The language of the documents. Default: en.")
]
Layers = Annotated[
    str, typer.Option(metavar="given|predicted", help="Use the files' own parses, or the front end's.")
]
Parser = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Parse with this spaCy pipeline, stanza:CODE or udpipe:CODE."),
]
Config = Annotated[str | None, typer.Option(metavar="TOML", help="A file of settings.")]
Annotation = Annotated[
    str, typer.Option(metavar="gold|auto", help="Which files of an OntoNotes folder to read.")
]


def train(
    corpus: Annotated[
        list[str], typer.Argument(metavar="TRAIN...", help="Files or folders of documents with chains.")
    ],
    output: Annotated[str, typer.Option("--output", "-o", metavar="MODEL", help="Where to write the model.")],
    dev: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE", help="Documents that choose the epoch and root loss, and calibrate confidences."
        ),
    ] = None,
    start_from: Annotated[
        str | None,
        typer.Option(metavar="NAME|PATH", help="Go on from a bundled model, such as en, or a model file."),
    ] = None,
    system: SystemName = None,
    language: LanguageCode = None,
    layers: Layers = "given",
    parser: Parser = None,
    config: Config = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="Sets the order of the documents.")] = 0,
    jobs: Annotated[
        int,
        typer.Option(
            "--jobs",
            "-j",
            metavar="N",
            min=0,
            help="Processes that parse and extract features; 0 for all cores.",
        ),
    ] = 1,
    annotation: Annotation = "gold",
    dev_annotation: Annotated[
        str | None, typer.Option(metavar="gold|auto", help="The same for --dev. Default: as --annotation.")
    ] = None,
    work: Annotated[
        str | None,
        typer.Option(
            metavar="FOLDER", help="Keep checkpoints here, so that a stopped encoder-trees goes on."
        ),
    ] = None,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress.")] = False,
) -> None:
    """Train a resolver on documents with chains."""
    from coreftree.document.excerpts import inert
    from coreftree.training import train as training

    def report(line: str) -> None:
        if not quiet:
            print(inert(line), file=sys.stderr, flush=True)

    training.train(
        corpus,
        dev=dev or None,
        system=system,
        language=language,
        layers=layers,
        config=config,
        seed=seed,
        jobs=jobs,
        annotation=annotation,
        dev_annotation=dev_annotation,
        output=output,
        progress=report,
        start_from=start_from,
        parser=parser,
        work=work,
    )
    report(f"wrote {output}")
