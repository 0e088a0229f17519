"""`coreftree serve`: an HTTP service, for programs in any language."""

from __future__ import annotations

from typing import Annotated

import typer

from coreftree.cli.train import Parser


def serve(
    models: Annotated[
        list[str] | None,
        typer.Option(
            "--model",
            "-m",
            metavar="NAME|PATH",
            help="A model to offer; may be repeated. Default: by each document's language.",
        ),
    ] = None,
    host: Annotated[
        str,
        typer.Option(metavar="ADDRESS", help="Where to listen. Any but a loopback address needs a token."),
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes a free one.")] = 8000,
    token: Annotated[
        str | None,
        typer.Option(
            metavar="SECRET",
            envvar="COREFTREE_TOKEN",
            help="The bearer token that clients must send. Prefer the variable: other users see options.",
        ),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name by which clients call the service; may be repeated."),
    ] = None,
    jobs: Annotated[
        int,
        typer.Option(
            "--jobs", "-j", metavar="N", min=0, help="Processes for each length of text; 0 for all cores."
        ),
    ] = 1,
    max_bytes: Annotated[
        int, typer.Option(metavar="N", min=1, help="A larger request gets 413.")
    ] = 2_000_000,
    max_waiting: Annotated[
        int, typer.Option(metavar="N", min=1, help="With so many requests in its queue, the next gets 503.")
    ] = 64,
    language: Annotated[
        str | None,
        typer.Option(metavar="CODE", help="The texts' language. Default: the model's, or else identified."),
    ] = None,
    parser: Parser = None,
) -> None:
    """Answer HTTP requests, and show a page where a text can be pasted."""
    from coreftree.formats.binary import require

    for module in ("fastapi", "fastapi_offline", "uvicorn"):
        require(module, "the service", "serve")
    from coreftree.service.gate import Access
    from coreftree.service.lanes import Lanes
    from coreftree.service.server import listen, pickled_models, run_service
    from coreftree.workers import count_jobs

    access = Access(host, token, tuple(allow_host or ()), max_bytes)
    with listen(host, port) as listener:
        pickles = pickled_models(models or (), language=language, parser=parser)
        run_service(listener, Lanes(pickles, jobs=count_jobs(jobs), max_waiting=max_waiting), access)
