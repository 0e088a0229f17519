"""Whether a file among the inputs is what an earlier run made of them, and so may be made again."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from pathlib import Path

from coreftree.errors import CoreftreeError
from coreftree.formats.folders import is_view
from coreftree.formats.reading import cut_files, find_files
from coreftree.formats.source import InputFile
from coreftree.formats.table import FORMATS, format_by_extension


def is_earlier_output(output: str, inputs: Sequence[str], format: str | None) -> bool:
    """It is a page of ours, or its first document has the name of one of the texts beside it."""
    with warnings.catch_warnings(action="ignore"):
        first = next(cut_files([InputFile(output, chains=False)], None, allow_empty=False), None)
        if first is None or not first.format:
            return False
        if FORMATS[first.format].kind == "prose":
            return is_view(Path(output))
        try:
            files = find_files(inputs, InputFile(""), format=format, annotation="gold", output=output)
            document = first.document()
        except CoreftreeError:
            return False
    texts = (
        file for file in files if FORMATS[format or format_by_extension(file.path) or "txt"].kind == "prose"
    )
    return document.source.named and any(file.default_id(1) == document.id for file in texts)
