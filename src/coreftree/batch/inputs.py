"""The documents of a run, with the checks that come before any work."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from coreftree.batch.arrivals import unbuffer_piped_input
from coreftree.batch.copies import Copies, is_folder
from coreftree.errors import CoreftreeError
from coreftree.files import check_writable
from coreftree.formats import FORMATS, check_apart
from coreftree.formats.folders import is_view
from coreftree.formats.reading import cut_files, find_files
from coreftree.formats.source import InputFile
from coreftree.formats.table import format_by_extension
from coreftree.formats.unread import UnreadDocument

_LOOK_AHEAD = 1000


class RunInputs(NamedTuple):
    files: list[InputFile]
    format: str
    """That of the first file."""
    documents: Iterator[UnreadDocument]
    copies: Copies | None
    """Where each file's rewritten copy goes, if the output is a folder."""
    is_piped: bool
    """Whether the documents come through a pipe, whose writer may wait for each answer."""


def open_inputs(
    sources: Sequence[str],
    defaults: InputFile,
    *,
    format: str | None,
    annotation: str,
    output: str | None,
    to: str | None,
    also_read: Sequence[str],
) -> RunInputs:
    """`defaults.chains` asks for gold mentions."""
    asked = FORMATS.get(to or format_by_extension(output or "") or "")
    to_folder = output is not None and is_folder(output) and not (asked and asked.save)
    if to_folder and to != "txt":
        remedy = "Give the path of a file, or add --to txt for a rewritten copy of each input."
        raise CoreftreeError("cannot write: this is a folder", remedy, output)
    if output is not None and not to_folder:
        if not (asked and asked.save):
            check_writable(output)
        is_ours = partial(_is_earlier_output, output, sources, format)
        check_apart(output, [*sources, *also_read], format=format, is_earlier_output=is_ours)
    gold_mentions = defaults.chains
    if asked and asked.name == "e2e":
        defaults = replace(defaults, chains=True)  # It keeps the input's chains beside the new ones.
    files = find_files(
        sources, defaults, format=format, annotation=annotation, output=output, every_kind=True
    )
    copies = None
    if output is not None and to_folder:
        copies = Copies(output, sources, files, format=format, also_read=also_read)
        files = copies.files
    is_piped = output is None and list(sources) == ["-"] and unbuffer_piped_input()
    documents = cut_files(files, format, allow_empty=True)
    own, documents = _first_format(documents, 1 if is_piped else _LOOK_AHEAD)
    kind = FORMATS[own].kind
    if gold_mentions and (kind in ("prose", "table") or defaults.text_field is not None):
        remedy = "Leave out --gold-mentions, or give a file with chains."
        raise CoreftreeError("plain text marks no mentions", remedy)
    kinds = (FORMATS[format_by_extension(file.path) or own].kind for file in files)
    if defaults.text_field is not None and kind == "prose" and all(other == kind for other in kinds):
        raise CoreftreeError(f"{own} input has no fields to choose from", "Leave out --text-field.")
    return RunInputs(files, own, documents, copies, is_piped)


def _first_format(
    documents: Iterator[UnreadDocument], look_ahead: int
) -> tuple[str, Iterator[UnreadDocument]]:
    """The format of the first document that shows one, and all the documents again."""
    seen = []
    for document in islice(documents, look_ahead):
        seen.append(document)
        if document.format:
            break
    if not seen:
        raise CoreftreeError("the input holds no document", "Check that it is the right file.")
    return seen[-1].format or "json", chain(seen, documents)


def _is_earlier_output(output: str, inputs: Sequence[str], format: str | None) -> bool:
    """Whether it is a page of ours, or its first document has the name of one of the texts beside it."""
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
