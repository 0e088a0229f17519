"""Giving documents the layers that a model needs: their own where they have them, else the front end's."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from coreftree.document import Document
from coreftree.document.document import LAYERS
from coreftree.errors import CoreftreeError, warn
from coreftree.languages import Language, written_in
from coreftree.languages.scripts import main_script
from coreftree.mentions.heads import with_dependencies
from coreftree.parsing.front_ends import FRONT_ENDS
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
    front_end = FRONT_ENDS.get(language.front_end or "")
    wanted = needed & front_end.adds if front_end else frozenset()
    documents = _checking_script(documents, language)
    if trees == "dependencies" and language.treebank.head_rules and not (front_end and front_end.adds):
        documents = (with_dependencies(document, language) for document in documents)

    def complete(document: Document) -> bool:
        if document.tokenised and not document.words:
            return True
        return not predicted and has_tree(document, trees) and wanted <= document.layers

    for ready, group in groupby(documents, complete):
        if ready:
            yield from group
        else:
            parsable = (_parsable(document, language, trees, predicted) for document in group)
            yield from front_end.parse(parsable, not predicted) if front_end else parsable


def _checking_script(documents: Iterable[Document], language: Language) -> Iterator[Document]:
    """Warn once for each script that is not the language's."""
    seen = {None, language.script}
    for document in documents:
        # The shared task's skeleton files have this in place of every word.
        script = main_script(document.text.replace("[WORD]", "")) if language.script else None
        if script not in seen:
            seen.add(script)
            name = "Chinese" if script == "CJK" else str(script).title()
            warn(
                f"document {document.name!r} is in {name} script, but is being read as {language.name}. "
                + _remedy(written_in(str(script)))
            )
        yield document


def _remedy(language: Language | None) -> str:
    parse = "parse it into CoNLL-U with Stanza or UDPipe, and use"
    if language is None:
        return f"To resolve it, {parse} `--model xx`, or `train --language CODE`."
    use = "use" if language.front_end else parse
    return (
        f"If it is {language.name}, {use} `--model {language.code}`, or `train --language {language.code}`."
    )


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
            "Parse it into CoNLL-U, for instance with Stanza or UDPipe, and give that with `--layers given`.",
        )
    return document


def settle_trees(documents: Sequence[Document], settings: Settings, *, predicted: bool) -> Settings:
    """Choose the kind of tree to train on: constituents if every document has them."""
    if settings.trees != "any":
        return settings
    phrases = not predicted and all(has_tree(document, "constituents") for document in documents)
    return replace(settings, trees="constituents" if phrases else "dependencies")


def shared_layers(documents: Sequence[Document], trees: str) -> frozenset[str]:
    """The layers that a model trained on these documents may rely on."""
    present = {document.layers for document in documents if document.words}
    layers = {
        layer for layer in LAYERS if (any if layer in _OPTIONAL else all)(layer in found for found in present)
    }
    unused = {"upos", "feats", "heads", "deprels"} if trees == "constituents" else {"constituents"}
    return frozenset(layers - unused)
