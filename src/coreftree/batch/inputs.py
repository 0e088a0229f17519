"""The documents of a run, with the checks that come before any work."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path

from coreftree.errors import CoreftreeError
from coreftree.files import check_writable
from coreftree.formats import FORMATS, check_apart
from coreftree.formats.folders import is_view
from coreftree.formats.reading import cut_files, find_files
from coreftree.formats.source import InputFile
from coreftree.formats.table import format_by_extension
from coreftree.formats.unread import UnreadDocument

_LOOK_AHEAD = 1000


def open_inputs(
    sources: Sequence[str],
    defaults: InputFile,
    *,
    format: str | None,
    annotation: str,
    output: str | None,
    to: str | None,
    also_read: Sequence[str],
) -> tuple[list[InputFile], str, Iterator[UnreadDocument]]:
    """The files, the first one's format, and their documents. `defaults.chains` asks for gold mentions."""
    asked = FORMATS.get(to or format_by_extension(output or "") or "")
    if output is not None:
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
    own, documents = _first_format(cut_files(files, format, allow_empty=True))
    kind = FORMATS[own].kind
    if gold_mentions and (kind in ("prose", "table") or defaults.text_field is not None):
        remedy = "Leave out --gold-mentions, or give a file with chains."
        raise CoreftreeError("plain text marks no mentions", remedy)
    kinds = (FORMATS[format_by_extension(file.path) or own].kind for file in files)
    if defaults.text_field is not None and kind == "prose" and all(other == kind for other in kinds):
        raise CoreftreeError(f"{own} input has no fields to choose from", "Leave out --text-field.")
    return files, own, documents


def _first_format(documents: Iterator[UnreadDocument]) -> tuple[str, Iterator[UnreadDocument]]:
    """The format of the first document that shows one, and all the documents again."""
    seen = []
    for document in islice(documents, _LOOK_AHEAD):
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
