"""The `coreftree` command: its subcommands, and how errors and warnings reach the user."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from typing import Annotated

import typer

from coreftree._version import __version__
from coreftree.errors import CoreftreeError, CoreftreeWarning

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for _name in ("resolve", "train", "score", "convert", "audit", "corpus", "info"):
    if find_spec(f"coreftree.cli.{_name}"):
        _command = getattr(import_module(f"coreftree.cli.{_name}"), _name)
        if isinstance(_command, typer.Typer):
            app.add_typer(_command, name=_name)
        else:
            app.command()(_command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"coreftree {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Find which words in a text refer to the same thing."""


@contextmanager
def reporting() -> Iterator[None]:
    """Print warnings as plain lines, and turn bad input into one message and exit status 2."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", CoreftreeWarning)
        warnings.showwarning = lambda message, *_, **__: print(f"warning: {message}", file=sys.stderr)
        try:
            yield
        except CoreftreeError as error:
            print(f"error: {error}", file=sys.stderr)
            sys.exit(2)
        except BrokenPipeError:
            # The reader, such as `head`, has what it wanted. Python would complain again on its last flush.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(141)


def main(arguments: list[str] | None = None) -> None:
    with reporting():
        app(arguments, prog_name="coreftree")
