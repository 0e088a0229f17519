"""`coreftree corpus`: a public corpus as files to train and test on."""

from __future__ import annotations

import sys
from typing import Annotated

import typer


def corpus(
    name: Annotated[str, typer.Argument(metavar="NAME", help="ontogum, litbank, gap or qurana.")],
    output: Annotated[str, typer.Option("--output", "-o", metavar="DIR", help="The folder to write to.")],
    source: Annotated[
        str | None,
        typer.Option("--from", metavar="DIR|ARCHIVE", help="Your copy of the corpus. Default: download it."),
    ] = None,
) -> None:
    """Turn a public corpus into train, dev and test files."""
    from coreftree.corpora import find_corpus, prepare

    entry = find_corpus(name)
    if source is not None or not entry.by_hand:
        print(f"Reading {source}" if source is not None else f"Downloading {entry.url}", file=sys.stderr)
    for path, documents, tokens in prepare(name, output, source=source):
        counts = f"{documents:,} document{'s' * (documents != 1)}" + (
            f", {tokens:,} tokens" if tokens else ""
        )
        print(f"{path}: {counts}")
    print(entry.credit, file=sys.stderr)
