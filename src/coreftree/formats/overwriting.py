"""Refusing an output path that would destroy an input."""

from __future__ import annotations

import glob
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from coreftree.errors import CoreftreeError
from coreftree.files import StrPath
from coreftree.formats.folders import companions_of, walk
from coreftree.formats.table import format_by_extension


def check_apart(
    output: StrPath,
    inputs: Iterable[StrPath],
    *,
    format: str | None = None,
    is_earlier_output: Callable[[], bool] = lambda: False,
) -> None:
    """Refuse to write over a file that is read: by any name, through a folder or glob, or as "-".

    With a `format`, a folder's files may be read whatever their extensions. An earlier output is spared
    the check, unless it is named itself.
    """
    if output == "-" or not os.path.isfile(output):  # noqa: PTH113 (Path raises on long names)
        return
    target = Path(output).stat()
    for given in (os.fspath(path) for path in inputs):
        if _is_file(given, target):
            raise CoreftreeError(
                "cannot write: this file is also an input", "Give another path with -o.", output
            )
        if any(_is_file(str(path), target) for path in _reached(given, format)) and not is_earlier_output():
            cause = f"cannot write: this file is also an input, as a part of {given}"
            raise CoreftreeError(cause, "Give another path with -o, or remove the file first.", output)


def _is_file(path: str, target: os.stat_result) -> bool:
    try:
        if path == "-":
            return os.path.samestat(os.fstat(sys.stdin.fileno()), target)
        return any(os.path.samestat(file.stat(), target) for file in (Path(path), *companions_of(Path(path))))
    except (OSError, ValueError, AttributeError):
        return False


def _reached(given: str, format: str | None) -> Iterator[Path]:
    is_pattern = glob.escape(given) != given and not os.path.exists(given)  # noqa: PTH110
    for match in glob.iglob(given, recursive=True) if is_pattern else [given]:  # noqa: PTH207 (it may be absolute)
        if not os.path.isdir(match):  # noqa: PTH112
            yield Path(match)
        elif not (is_pattern and "**" in given):
            yield from (path for path in walk(Path(match)) if format or format_by_extension(path))
