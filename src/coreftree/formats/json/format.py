"""Our own format: one JSON object for each document, with chains by character offsets."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from coreftree.document import Chain, Document
from coreftree.errors import CoreftreeError
from coreftree.formats.conllu.writer import add_other_links
from coreftree.formats.documents.markups import MARKUPS, with_markup
from coreftree.formats.format import Format
from coreftree.formats.json.chains import chains_field, given_chains, place_chains
from coreftree.formats.json.e2e import read_clusters
from coreftree.formats.json.other_chains import warn_of_other_chains
from coreftree.formats.json.records import Record, dumps, read_records
from coreftree.formats.json.tokens import (
    Turn,
    chosen_text,
    read_text,
    sentences_field,
    speakers_field,
    with_speakers,
)
from coreftree.formats.losses import Losses
from coreftree.formats.provisional import with_tokens
from coreftree.formats.source import InputFile, Source, genre_of, with_source
from coreftree.formats.unread import UnreadDocument


def cut_documents(pieces: Iterable[str], file: InputFile) -> Iterator[UnreadDocument]:
    warned = not file.chains or file.text_field is not None
    for found in read_records(pieces, file):
        if isinstance(found, Record):
            warned = warned or warn_of_other_chains(found, _chains_name(found))
            yield found.unread("json", _document)
        else:
            yield found


def _chains_name(record: Record) -> str:
    if record.file.predicted and "predicted_clusters" in record.fields:
        return "predicted_clusters"
    return "clusters" if "clusters" in record.fields and "chains" not in record.fields else "chains"


def _document(record: Record) -> Document:
    rest = dict(record.fields)
    # Beside a chosen text field, those that look like ours are the user's own.
    chosen = record.file.text_field
    document, turns = read_text(record, rest) if chosen is None else (chosen_text(record, rest, chosen), [])
    given_id = rest.pop("id") if type(rest.get("id")) in (str, int) and rest["id"] != "" else None
    id = record.file.default_id(record.position) if given_id is None else str(given_id)
    part = (
        rest.pop("part")
        if document.tokenised and type(rest.get("part")) is int and rest["part"] >= 0
        else None
    )
    name = _chains_name(record)
    if not document.tokenised:
        named = chosen is None and isinstance(rest.get("markup"), str) and rest["markup"] in MARKUPS
        own_markup = rest.pop("markup") if named else None
        document = with_markup(document, record.file.markup or own_markup)
    chains: tuple[Chain, ...] = ()
    if chosen is None:
        try:
            document, chains = _with_chains(document, record, name, turns)
            rest.pop(name, None)
        except CoreftreeError:
            if record.file.chains:
                raise
            # Nobody asked for chains, so a field of that name in another shape is the user's own.
            document, chains = _with_chains(document, replace(record, fields={}), name, turns)
    # Beside our chains the field is ours. In any other record it is the user's own.
    ours = chosen is None and "chains" in record.fields and "chains" not in rest
    language = rest.pop("language") if ours and isinstance(rest.get("language"), str) else None
    meta = _meta(rest)
    genre = meta["genre"] if isinstance(meta.get("genre"), str) else genre_of(id)
    document = replace(document, id=id, part=part, genre=genre, meta=meta, language=language)
    return with_source(document, chains, "json", "", named=given_id is not None, layout=given_id)


def _meta(rest: dict[str, Any]) -> dict[str, Any]:
    """A record's own `meta` joins its other fields, unless that would lose a value."""
    own = rest.get("meta")
    others = {name: value for name, value in rest.items() if name != "meta"}
    if not isinstance(own, dict) or any(own[name] != others[name] for name in own.keys() & others.keys()):
        return rest
    return {**own, **others}


def _with_chains(
    document: Document, record: Record, name: str, turns: list[Turn]
) -> tuple[Document, tuple[Chain, ...]]:
    if name != "chains" and document.tokenised:
        # fastcoref counts in tokens where a record has them, and in characters where it has only text.
        chains = read_clusters(document, record, name)
    else:
        given = given_chains(record, name, document.text)
        if any(given) or turns:
            parts = [mention.parts for chain in given for mention in chain]
            spans = [span for held in parts for span in (*held, (held[0][0], held[-1][1]))]
            breaks = [min(max(edge, 0), len(document.text)) for turn in turns for edge in turn[:2]]
            document = with_tokens(document, spans=spans, breaks=breaks)
            record.file.check_size(len(document.words), record.line)
        chains = place_chains(document, record, given)
    return with_speakers(document, turns), chains


def record(document: Document, *, tokens: bool | None = None) -> dict[str, Any]:
    """One output record. It lists the tokens if `tokens` says so, by default if the input came with them."""
    source = document.source if isinstance(document.source, Source) else None
    if tokens is None:
        tokens = document.tokenised and (source is None or source.tokenised)
    numbered = source is not None and source.format == "json" and str(source.layout) == document.id != "None"
    fields: dict[str, Any] = {"id": source.layout if source and numbered else document.id}
    if document.part is not None:
        fields["part"] = document.part
    if document.language:
        fields["language"] = document.language
    fields["text"] = document.text
    if not tokens and (structure := document.own_structure) and structure.markup not in (None, "text"):
        fields["markup"] = structure.markup
    fields["chains"] = chains_field(document, tokens=tokens)
    if tokens:
        fields["sentences"] = sentences_field(document)
    if speakers := speakers_field(document):
        fields["speakers"] = speakers
    meta = dict(document.meta)
    if document.genre and document.genre != genre_of(document.id):
        meta.setdefault("genre", document.genre)
    if meta:
        fields["meta"] = meta
    return fields


def render_documents(documents: Iterable[Document], predicted: bool) -> Iterator[str]:
    losses = Losses("json")
    for document in documents:
        add_other_links(losses, document)
        if predicted and "predicted_clusters" in document.meta:
            meta = {name: value for name, value in document.meta.items() if name != "predicted_clusters"}
            document = replace(document, meta=meta)
        yield dumps(record(document))
    losses.report()


JSON = Format("json", (".json", ".jsonl"), "records", read=cut_documents, render=render_documents)
