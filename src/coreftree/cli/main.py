"""The `coreftree` command: its subcommands, and how errors and warnings reach the user."""

from __future__ import annotations

import atexit
import errno
import gc
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from coreftree._version import __version__
from coreftree.cli.audit import audit
from coreftree.cli.check import check
from coreftree.cli.convert import convert
from coreftree.cli.corpus import corpus
from coreftree.cli.distil import distil
from coreftree.cli.info import info
from coreftree.cli.link import link
from coreftree.cli.resolve import resolve
from coreftree.cli.score import score
from coreftree.cli.serve import serve
from coreftree.cli.split import split
from coreftree.cli.train import train
from coreftree.document.excerpts import inert
from coreftree.errors import CoreftreeError, CoreftreeWarning
from coreftree.files import writing

_EVERYDAY = (resolve, link, serve, convert, info)
_TRAINING = (train, distil, check, split)
_RESEARCH = (score, corpus)


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> Any:
        return _with_bare_flags(super().get_params(ctx))


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> Any:
        return _with_bare_flags(super().get_params(ctx))


def _with_bare_flags(parameters: list[Any]) -> list[Any]:
    """Typer's help shows `<bool>` after a flag, as if it took a value."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters


app = typer.Typer(cls=_Group, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for _panel, _commands in (("Everyday", _EVERYDAY), ("Your own model", _TRAINING), ("Research", _RESEARCH)):
    for _command in _commands:
        app.command(cls=_Command, rich_help_panel=_panel)(_command)
for _audit in audit.registered_commands:
    _audit.cls = _Command
app.add_typer(audit, name="audit", cls=_Group, rich_help_panel="Research")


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
        warnings.showwarning = lambda message, *_, **__: _tell(f"warning: {message}")
        try:
            try:
                yield
            finally:
                with writing("standard output"):
                    sys.stdout.flush()
        except CoreftreeError as error:
            _tell(f"error: {error}")
            if error.path == "standard output":
                _drop_output()
            sys.exit(2)
        except (BrokenPipeError, SystemExit) as stop:
            # Typer turns a broken pipe into status 1, which here means that documents were skipped.
            if not isinstance(stop, BrokenPipeError) and not isinstance(stop.__context__, BrokenPipeError):
                raise
            _drop_output()  # The reader, such as `head`, has what it wanted.
            sys.exit(141)
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
            _tell(f"error: cannot write: {error.strerror}. Make room on the disk.")
            _drop_output()
            sys.exit(2)


def _tell(line: str) -> None:
    """A message may quote a file's name or text, which must not steer the terminal."""
    print(inert(line), file=sys.stderr)


def _drop_output() -> None:
    """Python would complain again on its last flush."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(arguments: list[str] | None = None) -> None:
    # Imports leave half a million objects, which the collector would search over and over, and again at exit.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    with reporting():
        app(arguments, prog_name="coreftree")
