"""Candidates beside the mentions that a document marks."""

from __future__ import annotations

import numpy as np

from coreftree.document import Document
from coreftree.mentions.table import Mentions


class GoldMentions(Mentions):
    """Mentions that were given. No scorer may change their extents."""


def gold_entities(mentions: Mentions, document: Document) -> np.ndarray:
    entities = {
        (mention.token_start, mention.token_end): entity
        for entity, chain in enumerate(document.chains)
        for mention in chain.mentions
    }
    spans = zip(mentions.start.tolist(), mentions.end.tolist(), strict=True)
    found = np.array([entities.get(span, -1) for span in spans], np.int32)
    if mentions.tokens.language.fills_gaps:
        _match_heads(mentions, document, found)
    return found


def _match_heads(mentions: Mentions, document: Document, entities: np.ndarray) -> None:
    """A corpus that declares heads is scored by them, so a candidate needs only the right head."""
    ranges = set(zip(mentions.start.tolist(), mentions.end.tolist(), strict=True))
    heads = mentions.head.tolist()
    free: dict[int, list[int]] = {}
    for candidate in np.flatnonzero(entities < 0).tolist():
        free.setdefault(heads[candidate], []).append(candidate)
    for entity, members in enumerate(document.chains):
        for mention in members:
            if mention.head is None or (mention.token_start, mention.token_end) in ranges:
                continue
            if rivals := free.get(mentions.tokens.document.dependency_head(mention.tokens)):
                misfit = np.abs(mentions.end[rivals] - mention.token_end)
                entities[rivals.pop(int(misfit.argmin()))] = entity
