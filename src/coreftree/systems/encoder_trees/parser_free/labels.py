"""What a labelled document teaches, in units."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coreftree.document import Document
from coreftree.languages.language import parse_features
from coreftree.systems.encoder_trees.labels import entity_type
from coreftree.systems.encoder_trees.parser_free.pairs import LONGEST
from coreftree.systems.encoder_trees.parser_free.tags import COLUMNS, FEATURES, NAME_LABELS, TYPES
from coreftree.systems.encoder_trees.parser_free.text import Text

UNKNOWN = -1
_TYPE_OF_NAME = {label: kind for kind, label in NAME_LABELS.items()} | {"LOC": "place", "FAC": "place"}
_NO_NAMES = frozenset({"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL", "NORP"})
_NOMINALS = ("NOUN", "PROPN", "PRON")


class UnitLabels(NamedTuple):
    """Each table of spans has a start and an end in its first two columns."""

    mentions: np.ndarray | None
    """With the entity of each. None for a treebank, which says nothing of chains."""
    tags: np.ndarray
    """[units, columns]"""
    types: np.ndarray
    """Spans with their types."""
    phrases: np.ndarray
    """Spans with the start and end of their head words."""


def _tags(document: Document, text: Text) -> np.ndarray:
    count = len(document.words)
    columns: dict[str, list[str | None]] = {}
    if document.upos is not None:
        columns["upos"] = [pos or None for pos in document.upos]
        described = [
            parse_features(feats) if pos in ("PRON", "DET") else None
            for pos, feats in zip(document.upos, document.feats or ("",) * count, strict=True)
        ]
        # A treebank that never gives a feature does not deny it.
        for name in FEATURES.keys() & {name for features in described for name in features or ()}:
            columns[name] = [None if one is None else one.get(name, "").split(",")[-1] for one in described]
    if document.deprels is not None:
        columns["deprels"] = [deprel.partition(":")[0] for deprel in document.deprels]
    if document.names is not None:
        names = columns["names"] = ["outside"] * count
        for start, end, label in document.names:
            if label not in _NO_NAMES:
                names[start:end] = ["starts"] + ["continues"] * (end - start - 1)
    tags = np.full((len(text.token), len(COLUMNS)), UNKNOWN, np.int8)
    inner = np.append(False, text.token[1:] == text.token[:-1])
    for number, (name, values) in enumerate(COLUMNS.items()):
        if name in columns:
            known = {None: UNKNOWN} | {value: index for index, value in enumerate(values)}
            tags[:, number] = np.array([known.get(value, 0) for value in columns[name]])[text.token]
        if name == "names":
            tags[inner & (tags[:, number] == values.index("starts")), number] = values.index("continues")
        elif name == "words" and document.upos is not None:
            # Only a parsed document has tokens that are words.
            tags[:, number] = ~inner
    return tags


def _phrases(document: Document) -> list[tuple[int, ...]]:
    """The subtrees of nouns and pronouns, without the marks and function words that open them."""
    if document.heads is None or document.upos is None or document.deprels is None:
        return []
    own = list(range(len(document.words)))
    first, last = own.copy(), own.copy()
    for token in own:
        if document.deprels[token] not in ("punct", "case", "cc", "mark", "cop"):
            ancestor = document.heads[token]
            while ancestor >= 0 and not first[ancestor] <= token <= last[ancestor]:
                first[ancestor], last[ancestor] = min(first[ancestor], token), max(last[ancestor], token)
                ancestor = document.heads[ancestor]
    predicates = {
        head for head, deprel in zip(document.heads, document.deprels, strict=True) if deprel == "cop"
    }
    nominal = (token for token in own if document.upos[token] in _NOMINALS and token not in predicates)
    return [
        (first[token], last[token] + 1, token, token + 1) for token in nominal if first[token] < last[token]
    ]


def _types(document: Document) -> list[tuple[int, ...]]:
    """A name's type is also that of the other mentions in its chain."""
    names = {
        (start, end): _TYPE_OF_NAME.get(label, label.lower()) for start, end, label in document.names or ()
    }
    typed = dict(names)
    for chain in document.chains:
        spans = [(mention.token_start, mention.token_end) for mention in chain]
        shared = next((names[span] for span in spans if span in names), "")
        typed |= {span: entity_type(mention) or shared for span, mention in zip(spans, chain, strict=True)}
    return [(*span, TYPES.index(kind)) for span, kind in typed.items() if kind in TYPES]


def _in_units(text: Text, rows: Sequence[tuple[int, ...]], columns: int, edges: int = 2) -> np.ndarray:
    """The first so many columns are token edges. Spans without a unit, and overlong ones, are left out."""
    table = np.array(rows, np.int32).reshape(-1, columns)
    table[:, :edges] = text.token.searchsorted(table[:, :edges])
    lengths = table[:, 1:edges:2] - table[:, :edges:2]
    return table[((lengths > 0) & (lengths <= LONGEST)).all(1)]


def labels(document: Document, text: Text) -> UnitLabels:
    mentions = [
        (mention.token_start, mention.token_end, entity)
        for entity, chain in enumerate(document.chains)
        for mention in chain
    ]
    treebank = not mentions and document.upos is not None
    return UnitLabels(
        None if treebank else _in_units(text, mentions, 3),
        _tags(document, text),
        _in_units(text, _types(document), 3),
        _in_units(text, _phrases(document), 4, edges=4),
    )


def within(table: np.ndarray, start: int, end: int) -> np.ndarray:
    """The rows whose spans lie in a range of units."""
    return table[(table[:, 0] >= start) & (table[:, 1] <= end)]
