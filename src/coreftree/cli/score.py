"""`coreftree score`."""

from __future__ import annotations

import gc
import json
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from coreftree.errors import CoreftreeError


class Match(StrEnum):
    exact = "exact"
    partial = "partial"
    head = "head"


class Heads(StrEnum):
    given = "given"
    tree = "tree"
    official = "official"


class Singletons(StrEnum):
    keep = "keep"
    drop = "drop"


class Twinless(StrEnum):
    current = "2014"
    reconstructed = "2012"


class Breakdown(StrEnum):
    document = "document"
    genre = "genre"


def score(
    key: Annotated[str, typer.Argument(metavar="KEY", help="The right chains: a file or a folder.")],
    response: Annotated[
        str, typer.Argument(metavar="RESPONSE", help="A system's chains, in any format; - is standard input.")
    ],
    match: Annotated[
        Match | None,
        typer.Option(help="When two mentions are the same. Default: head for a CoNLL-U key, else exact."),
    ] = None,
    heads: Annotated[
        Heads,
        typer.Option(
            help="given: declared heads, else the tree's. tree: always the tree's. "
            "official: declared heads, else the first word, as in the CorefUD scorer."
        ),
    ] = Heads.given,
    singletons: Annotated[
        Singletons | None,
        typer.Option(help="Chains of one mention. Default: drop for a CoNLL-U key, else keep."),
    ] = None,
    twinless: Annotated[
        Twinless,
        typer.Option(help="2012 is a reconstruction of how that year's shared task scored B-cubed and CEAF."),
    ] = Twinless.current,
    language: Annotated[
        str, typer.Option(metavar="CODE", help="Whose head rules apply to constituent trees.")
    ] = "en",
    by: Annotated[list[Breakdown] | None, typer.Option(help="Add a breakdown. May be repeated.")] = None,
    average: Annotated[
        bool,
        typer.Option(
            "--average",
            help="Average over languages: KEY and RESPONSE are folders with an entry for each.",
        ),
    ] = False,
    intervals: Annotated[bool, typer.Option("--intervals", help="Add 95% bootstrap intervals.")] = False,
    versus: Annotated[
        str | None, typer.Option(metavar="RESPONSE", help="Test the difference from this second response.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Seed of the resampling.")] = 0,
    input_format: Annotated[
        str | None,
        typer.Option(metavar="FORMAT", help="The format of every file, if its content does not tell."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")] = False,
) -> None:
    """Score a response against a key: MUC, B-cubed, CEAF, BLANC, LEA and the CoNLL mean."""
    from coreftree import scoring

    open_side = _corpora if average else str
    choices = {"match": match, "heads": heads, "singletons": singletons, "twinless": twinless}
    options: dict[str, Any] = {name: choice.value for name, choice in choices.items() if choice}
    with collector_paused():
        scores = scoring.score(
            open_side(key),
            open_side(response),
            versus=None if versus is None else open_side(versus),
            language=language,
            intervals=intervals,
            seed=seed,
            format=input_format,
            **options,
        )
    breakdowns = [what.value for what in by or ()]
    print_utf8(json.dumps(scores.to_dict(by=breakdowns)) if as_json else scores.table(by=breakdowns))


def print_utf8(text: str) -> None:
    """Names and passages may be in any script, and a pipe on Windows is cp1252."""
    from coreftree.formats import write_text

    write_text([text, "\n"], "-")


@contextmanager
def collector_paused() -> Iterator[None]:
    """Documents hold no reference cycles, and searching them for some takes a tenth of the time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _corpora(folder: str) -> dict[str, list[Path]]:
    """A folder's entries, by their names up to the first dot."""
    try:
        entries = sorted(entry for entry in Path(folder).iterdir() if not entry.name.startswith("."))
    except OSError as error:
        remedy = (
            "--average takes folders with a file or folder for each language, such as en.conll and zh.conll."
        )
        raise CoreftreeError(f"cannot list this folder: {error.strerror}", remedy, folder) from error
    corpora: dict[str, list[Path]] = {}
    for entry in entries:
        corpora.setdefault(entry.name.partition(".")[0], []).append(entry)
    return corpora
