"""The kinds of markup that a string may have, each with the function that finds its prose."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from coreftree.document import Document
from coreftree.document.limits import MAX_CHARACTERS
from coreftree.document.structure import Structure
from coreftree.errors import CoreftreeError
from coreftree.formats.documents.html import read_html
from coreftree.formats.documents.markdown import read_markdown
from coreftree.formats.documents.subtitles import read_subtitles
from coreftree.layout import read_layout

MARKUPS: dict[str, Callable[[str], Structure]] = {
    "text": partial(read_layout, markup="text"),
    "markdown": read_markdown,
    "html": read_html,
    "srt": partial(read_subtitles, markup="srt"),
    "vtt": partial(read_subtitles, markup="vtt"),
}


def check_markup(markup: str | None) -> None:
    if markup is not None and (not isinstance(markup, str) or markup not in MARKUPS):
        raise CoreftreeError(f"there is no markup {markup!r}", f"Choose from {', '.join(MARKUPS)}.")


def with_markup(document: Document, markup: str | None) -> Document:
    """The document with the structure that its text has in this markup. None leaves it as it is."""
    check_markup(markup)
    if markup is None or len(document.text) > MAX_CHARACTERS:  # The front end refuses what is too long.
        return document
    if document.tokenised and document.words:
        if (own := document.own_structure) and own.markup == markup:
            return document
        cause = f"document {document.name!r} already has tokens, so its text cannot be read as {markup}"
        raise CoreftreeError(cause, "Give the text itself, or name no markup.")
    return replace(document, structure=MARKUPS[markup](document.text))
