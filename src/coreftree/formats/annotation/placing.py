"""From clusters of character ranges to a document's chains, and back."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from dataclasses import replace
from functools import partial
from typing import Any

from coreftree.document import Chain, Document, Mention
from coreftree.document.prose import ProseView
from coreftree.formats.annotation.standoff import Clusters, MarkedSpan
from coreftree.formats.conllu.entities import merged
from coreftree.formats.json.format import record
from coreftree.formats.losses import Losses
from coreftree.formats.provisional import with_tokens
from coreftree.formats.source import InputFile, check_length, genre_of, with_source
from coreftree.formats.unread import UnreadDocument

MENTION = "Mention"
"""The label of a mention that has no other."""
COREFERENCE = "Coreference"


def unread_document(
    document: Document, clusters: Clusters, format: str, file: InputFile, line: int, *, named: bool = False
) -> UnreadDocument:
    """Tokens take time, so they are left to whichever process reads the document."""
    check_length(len(document.text), file.path, line)
    read = partial(_with_chains, document, clusters, format, file, line, named)
    return UnreadDocument(format, document.id, document.text, file.path, line, read)


def _with_chains(
    document: Document, clusters: Clusters, format: str, file: InputFile, line: int, named: bool
) -> Document:
    if clusters:
        marks = [mark.parts for cluster in clusters for mark in cluster]
        spans = [span for parts in marks for span in (*parts, (parts[0][0], parts[-1][1]))]
        document = with_tokens(document, spans=spans)
    file.check_size(len(document.words), line)
    chains = tuple(
        Chain(tuple(dict.fromkeys(_mention(document, mark) for mark in cluster)), id=str(number))
        for number, cluster in enumerate(clusters)
    )
    document = replace(document, genre=document.genre or genre_of(document.id))
    return with_source(document, chains, format, "", named=named)


def _mention(document: Document, mark: MarkedSpan) -> Mention:
    touched = [(bisect_right(document.ends, a), bisect_left(document.starts, b)) for a, b in mark.parts]
    ranges = merged([(first, last) for first, last in touched if first < last])
    return document.mention(
        ranges[0][0],
        ranges[-1][1],
        parts=tuple(ranges) if len(ranges) > 1 else (),
        fields=(("etype", mark.label),) if mark.label not in ("", MENTION) else (),
    )


def without_markup(document: Document) -> Document:
    """Tags would distract whoever annotates, and come back as words. Plain text stays as it is."""
    structure = document.own_structure
    return ProseView(document).document if structure and structure.markup not in (None, "text") else document


def record_without_markup(document: Document, fields: dict[str, Any]) -> dict[str, Any]:
    shown = without_markup(document)
    return fields if shown is document else record(shown, tokens=True)


def clusters_of(document: Document, losses: Losses, *, gaps: bool) -> Clusters:
    """A document's chains in characters. `gaps` says whether the format holds discontinuous mentions."""
    clusters = []
    for chain in document.chains:
        marks = []
        for mention in chain:
            parts = [(document.starts[a], document.ends[b - 1]) for a, b in mention.parts]
            losses.add("discontinuous mentions: their gaps were filled", document, bool(parts) and not gaps)
            parts = parts if parts and gaps else [(mention.start, mention.end)]
            if parts := [part for span in parts if (part := _trimmed(document.text, *span))]:
                marks.append(MarkedSpan(parts, dict(mention.fields).get("etype", "")))
        losses.add("zero mentions: left out", document, len(chain) - len(marks))
        if marks:
            clusters.append(marks)
    return clusters


def _trimmed(text: str, start: int, end: int) -> tuple[int, int] | None:
    words = text[start:end]
    return (end - len(words.lstrip()), start + len(words.rstrip())) if words.strip() else None
