"""A spaCy Doc as a Document. spaCy itself is not imported."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from coreftree.document import Document, Span
from coreftree.errors import warn
from coreftree.languages.language import words
from coreftree.parsing.plain_text import check_size

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_UNIVERSAL_RELATIONS = words(
    "acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse dislocated "
    "expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis punct reparandum "
    "root vocative xcomp"
)


def from_spacy(doc: Doc, *, id: str = "document", layers: bool) -> tuple[Document, list[int]]:
    """The Doc's tokens but for white space, and for each of them its index in the Doc.

    Sentences come along if the Doc has them. With `layers`, so do its lemmas, tags, morphology, dependencies
    and entities, labelled as they are: spaCy's own English models do not use UD relations.
    """
    tokens = [token for token in doc if not token.text.isspace()]
    places = [token.i for token in tokens]
    document = Document(
        id,
        doc.text,
        tuple(token.text for token in tokens),
        tuple(token.idx for token in tokens),
        tuple(token.idx + len(token) for token in tokens),
        (),
    )
    check_size(document, len(tokens))
    # For each index in the Doc, the first of our tokens at or after it.
    ours = [0]
    for token in doc:
        ours.append(ours[-1] + (not token.text.isspace()))
    if tokens and doc.has_annotation("SENT_START"):
        starts = {0, *(ours[token.i] for token in doc if token.is_sent_start)} - {len(tokens)}
        document = replace(document, sentence_starts=tuple(sorted(starts)))
    return replace(document, **_layers(doc, tokens, ours)) if layers else document, places


def foreign_relations(deprels: Sequence[str]) -> list[str]:
    """The relations that are not UD's, if they are more than a few."""
    known = _UNIVERSAL_RELATIONS | {"ROOT", ""}
    # A spaCy parser's labels for crossing arcs join two relations with ||.
    foreign = [deprel for deprel in deprels if deprel.partition("|")[0].partition(":")[0] not in known]
    return foreign if 5 * len(foreign) > len(deprels) else []


def with_universal_relations(document: Document) -> Document:
    """Most of spaCy's pipelines differ from UD only in writing ROOT. Warn of the others, such as German."""
    if document.deprels is None:
        return document
    deprels = tuple("root" if deprel == "ROOT" else deprel for deprel in document.deprels)
    if foreign := foreign_relations(deprels):
        warn(
            f"this Doc's relations, such as {foreign[0]!r}, are not UD's, so its mentions will be poor. "
            "Parse the text with a UD parser, such as Stanza or UDPipe"
        )
    return replace(document, deprels=deprels)


def _layers(doc: Doc, tokens: list[Token], ours: list[int]) -> dict[str, Any]:
    layers: dict[str, Any] = {
        layer: tuple(str(getattr(token, attribute)) for token in tokens)
        for layer, annotation, attribute in (
            ("lemmas", "LEMMA", "lemma_"),
            ("tags", "TAG", "tag_"),
            ("upos", "POS", "pos_"),
            ("feats", "MORPH", "morph"),
            ("deprels", "DEP", "dep_"),
        )
        if doc.has_annotation(annotation)
    }
    if doc.has_annotation("DEP"):
        layers["heads"] = tuple(_head(token, ours) for token in tokens)
    if doc.has_annotation("ENT_IOB"):
        names = (Span(ours[entity.start], ours[entity.end], entity.label_) for entity in doc.ents)
        layers["names"] = tuple(name for name in names if name.start < name.end)
    return layers


def _head(token: Token, ours: list[int]) -> int:
    """spaCy's parser may hang a word from white space: take the nearest real word above it."""
    return next((ours[above.i] for above in token.ancestors if not above.text.isspace()), -1)
