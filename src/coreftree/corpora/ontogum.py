"""OntoGUM (Zhu, Pradhan & Zeldes 2021): the GUM corpus (Zeldes 2017) with chains in OntoNotes' style.

Reddit is left out, as the repository lacks its text.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from coreftree.corpora.corpus import Corpus, Splits
from coreftree.document import Document, Span
from coreftree.errors import CoreftreeError
from coreftree.formats import read
from coreftree.formats.losses import Losses, surface
from coreftree.formats.streams import text_pieces

_CHAINS = "coref/ontogum/conllu"
_NODE = re.compile(r"\([^\s()]+\s+[^\s()]+\)|\(([^\s()]+)|(\))")
_NAME_LABELS = {"person": "PERSON", "place": "GPE", "organization": "ORG"}


def splits(root: Path) -> Splits:
    for split, names in _split_names(root).items():
        # The Reddit files come without their text.
        paths = [root / _CHAINS / f"{name}.conllu" for name in sorted(names) if "_reddit_" not in name]
        documents = read(paths, format="conllu") if paths else []
        yield f"{split}.conllu", documents
        yield f"{split}.conll", [_with_conll_layers(document, root) for document in documents]


def _text(path: Path) -> str:
    return "".join(text_pieces(str(path)))


def _split_names(root: Path) -> dict[str, list[str]]:
    sections = re.findall(r"(?m)^## (\w+)\s*$([^#]*)", _text(root / "splits.md"))
    names = {split: re.findall(r"\* (GUM_\w+)", section) for split, section in sections}
    return {split: names.get(split, []) for split in ("train", "dev", "test")}


def _with_conll_layers(document: Document, root: Path) -> Document:
    """Add GUM's Penn trees, and names made from its entity types."""
    entities = read(root / "dep" / f"{document.id}.conllu", format="conllu")[0]
    if len(entities.words) != len(document.words):
        cause = f"the words of {document.id} differ between dep/ and {_CHAINS}/"
        raise CoreftreeError(cause, "Take both from one commit of GUM.", root)
    flat = surface(replace(document, names=tuple(sorted(_names(entities)))), Losses("conll"))
    return replace(
        flat,
        id=f"{document.genre}/{document.id}",
        part=0,
        lemmas=None,
        source=None,
        constituents=_constituents(root / "const" / f"{document.id}.ptb", flat),
    )


def _names(entities: Document) -> Iterator[Span]:
    """The run of proper nouns around the head of each person, place and organisation; inner names win."""
    proper = [tag.startswith("NNP") for tag in entities.tags or [""] * len(entities.words)]
    heads = entities.heads or [-1] * len(entities.words)
    spans = []
    for mention in (mention for chain in entities.chains for mention in chain):
        label = _NAME_LABELS.get(dict(mention.fields).get("etype", ""))
        tokens = mention.tokens
        start = end = next(token for token in tokens if heads[token] not in tokens)
        if label and proper[start]:
            while start > mention.token_start and proper[start - 1]:
                start -= 1
            while end < mention.token_end and proper[end]:
                end += 1
            spans.append(((mention.token_end, -mention.token_start), Span(start, end, label)))
    taken: set[int] = set()
    for _, span in sorted(spans, key=lambda pair: pair[0]):
        if taken.isdisjoint(range(span.start, span.end)):
            taken.update(range(span.start, span.end))
            yield span


def _constituents(path: Path, document: Document) -> tuple[Span, ...]:
    """The phrases of a Penn file, without their function tags."""
    spans: list[Span] = []
    stack: list[int] = []
    token = 0
    for label, closing in _NODE.findall(_text(path)):
        if label:
            stack.append(len(spans))
            spans.append(Span(token, token, "TOP" if label == "ROOT" else re.split("[-=]", label)[0]))
        elif not closing:
            token += 1
        elif stack:
            index = stack.pop()
            spans[index] = spans[index]._replace(end=token)
    if stack or [(span.start, span.end) for span in spans if span.label == "TOP"] != document.sentences:
        raise CoreftreeError(
            "these trees do not fit the document's sentences", "Use one commit of GUM.", path
        )
    return tuple(spans)


CORPUS = Corpus(
    repository="amir-zeldes/gum",
    commit="72ce5ac",
    files=(f"{_CHAINS}/GUM_*.conllu", "dep/GUM_*.conllu", "const/GUM_*.ptb", "splits.md"),
    splits=splits,
    credit="OntoGUM: Zeldes 2017; Zhu, Pradhan & Zeldes 2021. Annotations CC BY 4.0; texts by genre, and"
    " essay, fiction, letter, podcast and whow are non-commercial (see GUM's LICENSE.txt).",
)
