"""`coreftree distil`: from a teacher and texts without labels to a small model."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from coreftree.document import Document


def distil(
    texts: Annotated[
        list[str], typer.Argument(metavar="TEXTS...", help="Files or folders of text. They need no labels.")
    ],
    output: Annotated[str, typer.Option("--output", "-o", metavar="MODEL", help="Where to write the model.")],
    teacher: Annotated[str, typer.Option(metavar="MODEL", help="A model of encoder-trees.")] = "en-accurate",
    start_from: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL|none",
            help="The student to go on from. Default: en or xx, if it suits the teacher.",
        ),
    ] = None,
    labelled: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Documents with chains, to end the training on.")
    ] = None,
    dev: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Documents with chains that calibrate confidences."),
    ] = None,
    config: Annotated[str | None, typer.Option(metavar="TOML", help="A file of settings.")] = None,
    work: Annotated[
        str | None,
        typer.Option(metavar="FOLDER", help="Keeps checkpoints, so that the same command goes on."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="Sets the order of the documents.")] = 0,
    jobs: Annotated[
        int, typer.Option(metavar="N", min=0, help="Processes that parse the texts; 0 is one for each core.")
    ] = 1,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress.")] = False,
) -> None:
    """Teach a small, fast model what an accurate one makes of your texts."""
    from dataclasses import replace

    from coreftree import load
    from coreftree.files import check_writable
    from coreftree.formats import check_apart, iter_documents
    from coreftree.resolver.internals import model_of
    from coreftree.resolver.model_file import save_model
    from coreftree.training import distilling
    from coreftree.workers import count_jobs

    check_writable(output)
    check_apart(output, [*texts, *(labelled or ()), *(dev or ()), config or "", teacher, start_from or ""])

    def report(line: str) -> None:
        if not quiet:
            print(line, file=sys.stderr, flush=True)

    def read(paths: list[str] | None) -> Iterator[Document]:
        for path in paths or ():
            yield from iter_documents(path)

    source = model_of(load(teacher))
    cut = source.pipeline.settings.parser_free
    name = start_from or ("xx" if cut else "en")
    start = None if name == "none" else model_of(load(name))
    if start and not start_from and not distilling.suits(start, source, read(texts)):
        start = None
    fresh = "the teacher's own layers" if cut else "a pretrained encoder"
    report(f"starting from {name if start else fresh}")
    model = distilling.distil(
        read(texts), source, labelled=read(labelled), dev=read(dev), start=start, config=config, seed=seed,
        jobs=count_jobs(jobs), work=work, report=report,
    )  # fmt: skip
    names = [Path(path).name for path in (*texts, *(labelled or ()))]
    sources = model.card["sources"] or [*names, f"labelled by {Path(teacher).name}"]
    inherited = start.card.get("sources", ()) if start else ()
    save_model(replace(model, card={**model.card, "sources": [*sources, *inherited]}), output)
    report(f"wrote {output}")
