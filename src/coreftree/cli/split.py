"""`coreftree split`: from one corpus to train, dev and test."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

from coreftree.cli.train import Annotation


def split(
    corpus: Annotated[list[str], typer.Argument(metavar="CORPUS...", help="Files or folders of documents.")],
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FOLDER", help="Where to write the three files.")
    ] = ".",
    dev: Annotated[float, typer.Option(metavar="SHARE", help="The share of documents for dev.")] = 0.1,
    test: Annotated[float, typer.Option(metavar="SHARE", help="The share of documents for test.")] = 0.1,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="Sets which documents go where.")] = 0,
    to: Annotated[
        str | None, typer.Option(metavar="FORMAT", help="conll, conllu, e2e or json. Default: as the input.")
    ] = None,
    annotation: Annotation = "gold",
) -> None:
    """Divide a corpus into train, dev and test, by document."""
    from coreftree.training.splitting import write_splits

    written = write_splits(corpus, Path(output), dev=dev, test=test, seed=seed, to=to, annotation=annotation)
    for path, count in written.items():
        print(f"wrote {path}: {count:,} document{'s' * (count != 1)}", file=sys.stderr)
