"""A document as the network takes it: each window's mentions, their arcs and the frozen layers' work."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from coreftree.document import Document
from coreftree.systems.encoder_trees.encoder import Adapter, Pretrained
from coreftree.systems.encoder_trees.windows import windows

VIEWS = 3
"""A mention is seen as the mean of its core, as its first piece and as its last."""


class Candidates(NamedTuple):
    """A document's mentions in text order, and its arcs grouped as in a `Graph`."""

    spans: np.ndarray
    """[4, mentions] Each mention's start and end tokens, then those of its core: its head word or name."""
    antecedents: np.ndarray
    anaphors: np.ndarray
    offsets: np.ndarray
    mention_features: np.ndarray
    """[mentions, features] Rows of the table of embeddings."""
    pair_features: np.ndarray


class Reading(NamedTuple):
    """What the encoder makes of one passage, in half precision when it is kept."""

    views: Tensor
    """[own mentions, VIEWS * width]"""
    attention: Tensor
    """[arcs within the window, 2 * heads * layers] From anaphor to antecedent, and back."""

    def kept(self) -> Reading:
        return Reading(*(part.detach().to("cpu", torch.float16) for part in self))


@dataclass
class Passage:
    seen: slice
    """The mentions that begin in the window."""
    own: slice
    """Those of them that begin after its opening context. Their arcs are scored here."""
    arcs: slice
    inside: np.ndarray
    """Which of the arcs come from a seen mention."""
    ends: np.ndarray
    """[2, arcs inside] Their anaphors and antecedents, counted among the seen mentions."""
    spans: np.ndarray
    """[4, seen mentions] In pieces."""
    states: Tensor
    attention: Tensor
    """The states and attention that the frozen layers leave."""

    def through(
        self, encoder: Pretrained, first: int, adapters: Sequence[Adapter | None]
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Run a layer for each adapter. Gives the states, all attention so far, and the cores' pieces."""
        device = encoder.device
        states = self.states.to(device, torch.float32)
        start, end = torch.as_tensor(self.spans[2:, :, None], device=device)
        pieces = torch.arange(len(states), device=device)
        pooling = ((start <= pieces) & (pieces < end)).float()
        anaphors, antecedents = torch.as_tensor(self.ends, device=device)
        found = [self.attention.to(device, torch.float32)]
        # The top layer need only work out the pieces that the head looks at, which are about half.
        viewed = pooling.any(0)
        viewed[torch.as_tensor(self.spans[:2] - [[0], [1]], device=device)] = True
        for number, adapter in enumerate(adapters, first):
            wanted = pieces[viewed] if number == len(encoder.layers) - 1 else None
            states, attention = encoder.run(number, states, pooling, adapter, wanted)
            both = torch.cat([attention[:, anaphors, antecedents], attention[:, antecedents, anaphors]])
            # On a log scale from 0 to about 2, since a share of a hundredth already says much.
            found.append(torch.log1p(both.T * 300) / 3)
        return states, torch.cat(found, 1), pooling

    def read(self, encoder: Pretrained, adapters: Sequence[Adapter | None]) -> Reading:
        """Run the tuned layers."""
        states, attention, pooling = self.through(encoder, len(encoder.layers) - len(adapters), adapters)
        skipped = self.own.start - self.seen.start
        start, end = torch.as_tensor(self.spans[:2, skipped:], device=states.device)
        cores = pooling[skipped:] @ states / pooling[skipped:].sum(1, keepdim=True)
        return Reading(torch.cat([cores, states[start], states[end - 1]], 1), attention)


@torch.no_grad()
def passages(document: Document, candidates: Candidates, encoder: Pretrained, frozen: int) -> list[Passage]:
    """Run the lowest `frozen` layers on each window that has a mention of its own."""
    found = []
    for window in windows(document, encoder):
        low, first, last = np.searchsorted(candidates.spans[0], window[1:4]).tolist()
        if first == last:
            continue
        arcs = slice(*candidates.offsets[[first, last]].tolist())
        inside = np.flatnonzero(candidates.antecedents[arcs] >= low)
        ends = np.stack([candidates.anaphors[arcs], candidates.antecedents[arcs]])[:, inside] - low
        # A mention in a sentence too long for one window may run over its edge.
        tokens = np.minimum(candidates.spans[:, low:last] - [[0], [1], [0], [1]], window.end - 1)
        spans = window.edges[[[0], [1], [0], [1]], tokens - window.context]
        states = encoder.embed(torch.as_tensor(window.pieces, device=encoder.device))
        passage = Passage(
            slice(low, last),
            slice(first, last),
            arcs,
            inside,
            ends,
            spans,
            states,
            torch.empty(len(inside), 0),
        )
        states, attention, _ = passage.through(encoder, 0, [None] * frozen)
        passage.states, passage.attention = (part.to("cpu", torch.float16) for part in (states, attention))
        found.append(passage)
    return found
