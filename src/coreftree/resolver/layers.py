"""Giving documents the layers that a model needs: their own where they have them, else the front end's."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, groupby
from typing import Any

from coreftree.document import Document
from coreftree.document.document import LAYERS, NO_PARSE
from coreftree.errors import CoreftreeError, warn
from coreftree.languages import Language, get_language
from coreftree.mentions.heads import with_dependencies
from coreftree.mentions.tag_learning import knows_labels
from coreftree.parsing.front_ends import front_end_of
from coreftree.parsing.spacy_parser import SpacyParser
from coreftree.parsing.spacy_pipelines import load_pipeline
from coreftree.systems.settings import Settings

# A document without these is taken to have nothing to say: one speaker, no senses, no roles, no inflection.
_OPTIONAL = frozenset({"speakers", "senses", "frames", "lemmas", "tags", "feats"})


def check_choice(layers: str) -> None:
    if layers not in ("given", "predicted"):
        raise CoreftreeError(f"layers cannot be {layers!r}", "Choose given or predicted.")


def has_tree(document: Document, trees: str) -> bool:
    phrases = document.constituents is not None and document.tags is not None
    dependencies = document.heads is not None and document.deprels is not None and document.upos is not None
    return {"constituents": phrases, "dependencies": dependencies, "any": phrases or dependencies}[trees]


def with_layers(
    documents: Iterable[Document], language: Language, trees: str, needed: frozenset[str], *, predicted: bool
) -> Iterator[Document]:
    """Lazily and in order. With `predicted`, the documents' own layers are ignored, speakers aside."""
    front_end = front_end_of(language)
    wanted = needed & front_end.adds if front_end else frozenset()
    reparsed = trees == "dependencies" and language.parser is not None and not language.treebank.head_rules
    if not predicted and not reparsed:
        documents = _checking_labels(documents, language)
    converts = language.treebank.head_rules and not (front_end and front_end.adds)
    if language.learned_tags or (trees == "dependencies" and converts):
        documents = (with_dependencies(document, language) for document in documents)
    if language.parser is not None and trees != "constituents":
        documents, predicted = _with_parser(documents, language, trees, predicted), False

    def complete(document: Document) -> bool:
        if document.tokenised and not document.words:
            return True
        return not predicted and has_tree(document, trees) and wanted <= document.layers

    for ready, group in groupby(documents, complete):
        if ready:
            yield from group
        else:
            checked = (_parsable(document, language, trees, predicted) for document in group)
            # The first is checked before a parser loads, since installing one would not help a refused text.
            parsable = chain([next(checked)], checked)
            yield from front_end.parse(parsable, not predicted) if front_end else parsable


def with_optional_layers(
    documents: Iterable[Document], language: Language, *, predicted: bool
) -> Iterator[Document]:
    """For a model that needs no parser. Rewriting gains by a parse, so one that is at hand is still made."""
    front_end = front_end_of(language)
    if language.parser is not None or (front_end and front_end.adds):
        return with_layers(documents, language, "dependencies", frozenset(LAYERS), predicted=predicted)
    return (replace(document, **NO_PARSE) if predicted else document for document in documents)


def parse_with(parser: Any, language: Language, documents: Iterable[Document]) -> Iterator[Document]:
    """Parse anew with the user's spaCy pipeline."""
    front_end = front_end_of(language)
    if front_end and front_end.with_parser:
        return front_end.with_parser(parser, documents)
    return SpacyParser(parser).parse(documents)


def parsed_anew(documents: Iterable[Document], parser: Any) -> Iterator[Document]:
    """For writing: the documents with a spaCy pipeline's parse in place of their own, in its own language."""
    code = load_pipeline(parser).lang or "xx"
    # A writer would copy the old columns from the source.
    return (replace(one, source=None) for one in parse_with(parser, get_language(code), documents))


def _with_parser(
    documents: Iterable[Document], language: Language, trees: str, predicted: bool
) -> Iterator[Document]:
    for keeps, group in groupby(documents, lambda document: not predicted and has_tree(document, trees)):
        parse = iter if keeps else partial(parse_with, language.parser, language)
        yield from parse(group)


def _checking_labels(documents: Iterable[Document], language: Language) -> Iterator[Document]:
    """Warn once if tags and trees would be read by tables that do not have their labels."""
    warned = False
    for document in documents:
        relied_on = document.upos is None and (document.constituents is not None or language.learned_tags)
        if (
            not warned
            and relied_on
            and len(document.tags or ()) > 20
            and not knows_labels(language, document)
        ):
            warned = True
            warn(
                f"the model does not know the tags or phrase labels of document {document.name!r}, so it "
                "will find few mentions. Train on documents with these labels, or parse anew with "
                "`--layers predicted`"
            )
        yield document


def _parsable(document: Document, language: Language, trees: str, predicted: bool) -> Document:
    if trees == "constituents" and (predicted or not has_tree(document, trees)):
        cause = "the front end makes none" if predicted else f"document {document.name!r} has none"
        raise CoreftreeError(
            f"this model works on constituent trees, and {cause}",
            "Give it CoNLL-2012 files with trees, or make a model for any input with "
            "`train --layers predicted`.",
        )
    if language.front_end is None:
        raise CoreftreeError(
            f"document {document.name!r} needs a parse, and no parser for the language {language.code!r} "
            "is bundled",
            "Use the model xx, or train with `--start-from xx-accurate`, which need none. Or name a spaCy "
            "pipeline, Stanza or UDPipe with `--parser NAME`, or give parsed CoNLL-U with `--layers given`.",
        )
    return document


def settle_trees(
    documents: Sequence[Document], settings: Settings, *, predicted: bool, language: Language | None = None
) -> Settings:
    """Choose the kind of tree to train on: constituents if every document has them, in known labels.

    Foreign trees are turned into dependencies, since many are too flat to have a phrase for each mention.
    A parser gives only dependencies.
    """
    if settings.trees != "any":
        return settings
    foreign = language is not None and (language.learned_tags or language.parser is not None)
    phrases = (
        not predicted and not foreign and all(has_tree(document, "constituents") for document in documents)
    )
    return replace(settings, trees="constituents" if phrases else "dependencies")


def shared_layers(documents: Sequence[Document], trees: str) -> frozenset[str]:
    """The layers that a model trained on these documents may rely on."""
    present = {document.layers for document in documents if document.words}
    layers = {
        layer for layer in LAYERS if (any if layer in _OPTIONAL else all)(layer in found for found in present)
    }
    unused = {"upos", "feats", "heads", "deprels"} if trees == "constituents" else {"constituents"}
    return frozenset(layers - unused)
