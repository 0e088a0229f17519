"""The JSON lines of e2e-coref (Lee et al. 2017): token indices through the document, ends inclusive."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from typing import Any

from coreftree.document import Chain, Document, Span
from coreftree.formats.brackets import chains_of
from coreftree.formats.conllu.writer import add_other_links
from coreftree.formats.json.e2e_relatives import as_e2e
from coreftree.formats.json.other_chains import warn_of_other_chains
from coreftree.formats.json.records import Record, brief, dumps, is_range, is_words, read_records
from coreftree.formats.losses import Losses, surface
from coreftree.formats.provisional import with_tokens
from coreftree.formats.source import (
    InputFile,
    Source,
    genre_of,
    has_own_chains,
    layer,
    own_source,
    with_source,
)
from coreftree.formats.unread import UnreadDocument

_KEY = re.compile(r"(.+)_(0|[1-9][0-9]{0,8})")
_GENRES = ("bc", "bn", "mz", "nw", "pt", "tc", "wb")
_FIELDS = ("doc_key", "sentences", "speakers", "constituents", "ner")


def cut_documents(pieces: Iterable[str], file: InputFile) -> Iterator[UnreadDocument]:
    has_predictions, warned = None, not file.chains
    for record in read_records(pieces, file):
        if not isinstance(record, Record):
            yield record
            continue
        if file.predicted and has_predictions not in (None, "predicted_clusters" in record.fields):
            # Falling back on this record's gold clusters would score it as perfect.
            cause = 'some records have "predicted_clusters" and others do not'
            raise record.error(cause, "Give the field to every record, empty if need be.")
        has_predictions = "predicted_clusters" in record.fields
        if not warned and not record.fields.keys() & {"mention_clusters", "cased_words"}:
            warned = warn_of_other_chains(record, _chosen(record))
        yield record.unread("e2e", _document)


def _chosen(record: Record) -> str:
    return (
        "predicted_clusters"
        if record.file.predicted and "predicted_clusters" in record.fields
        else "clusters"
    )


def _document(record: Record) -> Document:
    record = as_e2e(record)
    fields = record.fields
    sentences = fields.get("sentences")
    if not isinstance(sentences, list) or not all(map(is_words, sentences)):
        raise record.error(
            '"sentences" is not a list of lists of words', 'Write [["She", "left", "."], ...].'
        )
    record.file.check_size(sum(map(len, sentences)), record.line)
    key = "" if fields.get("doc_key") is None else str(fields["doc_key"])
    match = _KEY.fullmatch(key)
    id = match[1] if match else key or str(fields.get("id") or record.file.default_id(record.position))
    chosen = _chosen(record)
    document = Document.from_sentences(
        sentences,
        id=id,
        part=int(match[2]) if match else None,
        genre=genre_of(id) or (id[:2] if id.partition("_")[0] in _GENRES else ""),
        meta={name: value for name, value in fields.items() if name not in (*_FIELDS, chosen)},
        **(_layers(record, sentences) if record.file.layers else {}),
    )
    chains = read_clusters(document, record, chosen)
    return with_source(
        document, chains, "e2e", record.raw, named=bool(key or fields.get("id")), layout=fields
    )


def read_clusters(document: Document, record: Record, name: str) -> tuple[Chain, ...]:
    clusters = record.fields.get(name) or []
    remedy = "Give each mention as [first token, last token], counted from 0 through the document."
    if not isinstance(clusters, list) or not all(isinstance(cluster, list) for cluster in clusters):
        raise record.error(f'"{name}" is not a list of lists of mentions', remedy)
    size = len(document.words)
    for span in chain.from_iterable(clusters):
        if not is_range(span) or not 0 <= span[0] <= span[1] < size:
            raise record.error(f'{brief(span)} in "{name}" is not a span of the {size} tokens', remedy)
    record.check_nesting(((start, last + 1) for start, last in chain.from_iterable(clusters)), name)
    return chains_of(
        {
            str(number): [document.mention(start, last + 1) for start, last in cluster]
            for number, cluster in enumerate(clusters)
            if cluster
        }
    )


def _layers(record: Record, sentences: list[list[str]]) -> dict[str, Any]:
    size = sum(map(len, sentences))
    layers: dict[str, Any] = {
        "names": _spans(record, "ner", size),
        "constituents": _spans(record, "constituents", size),
    }
    ends = list(accumulate(map(len, sentences)))
    for start, end, label in layers["constituents"] or ():
        if end > ends[bisect_right(ends, start)]:
            cause = f'{brief([start, end - 1, label])} in "constituents" runs past its sentence'
            raise record.error(cause, "Correct it, or leave the field out.")
    if speakers := record.fields.get("speakers"):
        shaped = isinstance(speakers, list) and all(isinstance(row, list) for row in speakers)
        if not shaped or list(map(len, speakers)) != list(map(len, sentences)):
            raise record.error('"speakers" has another shape than "sentences"', "Give each word its speaker.")
        layers["speakers"] = layer(tuple("" if name is None else str(name) for name in chain(*speakers)))
    return layers


def _spans(record: Record, name: str, size: int) -> tuple[Span, ...] | None:
    triples = record.fields.get(name) or []
    remedy = "Give [first token, last token, label] for each, or leave the field out."
    if not isinstance(triples, list):
        raise record.error(f'"{name}" is not a list', remedy)
    if all(isinstance(row, list) and all(isinstance(item, list) for item in row) for row in triples):
        triples = list(chain(*triples))  # Later systems group them by sentence.
    for triple in triples:
        if not is_range(triple, (3,)) or not 0 <= triple[0] <= triple[1] < size:
            raise record.error(f'{brief(triple)} in "{name}" is not a labelled span of tokens', remedy)
    spans = [Span(start, last + 1, str(label)) for start, last, label in triples]
    record.check_nesting(spans, name)
    spans.sort(key=lambda span: (span.start, -span.end))
    open_ends: list[int] = []
    for start, end, label in spans:
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if open_ends and end > open_ends[-1]:
            raise record.error(f'{brief([start, end - 1, label])} in "{name}" crosses another span', remedy)
        open_ends.append(end)
    return tuple(spans) or None


def render_documents(documents: Iterable[Document], predicted: bool) -> Iterator[str]:
    losses = Losses("e2e")
    gap = ""
    for document in documents:
        source = own_source(document, "e2e")
        if source is not None and has_own_chains(document) and not predicted:
            line = source.raw or dumps(source.layout)
        else:
            line = dumps(_fields(with_tokens(document), source, losses, predicted))
        yield gap + line
        gap = "" if line.endswith("\n") else "\n"
    losses.report()


def _fields(document: Document, source: Source | None, losses: Losses, predicted: bool) -> dict[str, Any]:
    flat = surface(document, losses)
    add_other_links(losses, document)
    fields = _whole(flat) if source is None else dict(source.layout)
    if predicted and source is None and isinstance(document.source, Source):
        given = document.source.chains if document.source.words == document.words else ()
        fields["clusters"] = _clusters(surface(document.with_chains(given), Losses("e2e")).chains)
    fields["predicted_clusters" if predicted else "clusters"] = _clusters(flat.chains)
    return fields


def _whole(document: Document) -> dict[str, Any]:
    def by_sentence(column: Sequence[str]) -> list[list[str]]:
        return [list(column[start:end]) for start, end in document.sentences]

    fields: dict[str, Any] = {
        "doc_key": f"{document.id}_{document.part or 0}",
        "sentences": by_sentence(document.words),
        "speakers": by_sentence([name or "-" for name in document.speakers or [""] * len(document.words)]),
        "clusters": [],
    }
    for name, spans in (("constituents", document.constituents), ("ner", document.names)):
        if spans is not None:
            fields[name] = [[start, end - 1, label] for start, end, label in spans]
    return fields | {
        name: value for name, value in document.meta.items() if name not in (*_FIELDS, "clusters")
    }


def _clusters(chains: Iterable[Chain]) -> list[list[list[int]]]:
    return [[[mention.token_start, mention.token_end - 1] for mention in chain] for chain in chains]
