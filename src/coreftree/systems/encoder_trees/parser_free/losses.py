"""One document's pass through the head in training, and its losses against labels and against a teacher."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from coreftree.learning.softmax import Costs
from coreftree.systems.encoder_trees.parser_free import tags
from coreftree.systems.encoder_trees.parser_free.head import OUT, SpanHead, shortlist
from coreftree.systems.encoder_trees.parser_free.labels import UNKNOWN, UnitLabels, within
from coreftree.systems.encoder_trees.parser_free.pairs import (
    LONGEST,
    UnitSpans,
    best_spans,
    compare,
    possible_spans,
)
from coreftree.systems.encoder_trees.parser_free.text import Text

# The weights of the losses beside those of spans and of closely scored arcs, which weigh 1.
_ROUGH, _TAGS, _NAMES, _TYPES, _HEADS, _VECTORS = 0.3, 0.08, 0.4, 0.3, 0.15, 0.003


class ShortlistedArcs(NamedTuple):
    candidates: UnitSpans
    features: np.ndarray
    """[candidates, candidates, features]"""
    shortlist: np.ndarray


class Pass:
    """What a head makes of a document's units. A teacher's pass takes the `arcs` that its student chose."""

    def __init__(self, head: SpanHead, text: Text, units: Sequence[Tensor]) -> None:
        self.head, self.text, self.units = head, text, units
        self.possible = [possible_spans(text.block[window.start : window.end]) for window in text.windows]
        found = [head.spans(some) for some in units]
        self.spans = [
            scores.masked_fill(~head.do.array(possible), OUT)
            for (scores, _), possible in zip(found, self.possible, strict=True)
        ]
        self.heads = [heads for _, heads in found]
        self.tags = head.linear("tags", torch.cat(list(units))).float()
        self.types = [head.linear("types", some).float() for some in units]

    def choose(self, forced: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The candidates' starts and ends. `forced` spans are among them, whatever their scores."""
        found = []
        for window, spans in zip(self.text.windows, self.spans, strict=True):
            scores = spans.detach().cpu().numpy().copy()
            if forced is not None:
                start, end = within(forced, window.start, window.end)[:, :2].T
                scores[start - window.start, end - start - 1] = -OUT
            found.append(np.stack(best_spans(scores)) + window.start)
        start, end = np.concatenate(found, 1)
        return start, end

    def link(
        self, start: np.ndarray, end: np.ndarray, arcs: ShortlistedArcs | None = None
    ) -> tuple[ShortlistedArcs, Tensor, Tensor]:
        """With the rough scores of all arcs and the full scores of the shortlisted, each after the root's."""
        head, do, vectors, in_chain, heads = self.head, self.head.do, [], [], []
        for number, window in enumerate(self.text.windows):
            own = (window.start <= start) & (start < window.end)
            first, stop = start[own] - window.start, end[own] - window.start
            attention = head.attention(self.heads[number], first, stop)
            vectors.append(head.mentions(self.units[number], attention, first, stop))
            in_chain.append(do.take(self.spans[number].ravel(), first * LONGEST + stop - first - 1))
            heads.append(attention.argmax(1).cpu().numpy() + window.start)
        roles, rows = head.roles(torch.cat(vectors), torch.cat(in_chain)), np.arange(len(start))
        candidates = arcs.candidates if arcs else UnitSpans(start, end, np.concatenate(heads))
        features = arcs.features if arcs else compare(self.text, candidates, rows, rows)
        rough = head.rough(roles, rows, rows, features)
        arcs = arcs or ShortlistedArcs(candidates, features, shortlist(rough.detach().cpu().numpy()))
        antecedents, anaphors = arcs.shortlist.ravel(), rows.repeat(arcs.shortlist.shape[1])
        close = head.close(roles, antecedents, anaphors, features[anaphors, antecedents])
        full = rough.gather(1, do.array(arcs.shortlist)) + close.view(arcs.shortlist.shape)
        return arcs, functional.pad(rough, (1, 0)), functional.pad(full, (1, 0))


def _latent_loss(scores: Tensor, right: Tensor, anaphoric: Tensor, costs: Costs) -> Tensor:
    """Softmax-margin over antecedents, any right one of which will do. The first column is the root's."""
    right = torch.cat([~anaphoric[:, None], right], 1)
    margins = torch.where(anaphoric, costs.wrong_link, costs.false_link)[:, None].repeat(1, right.shape[1])
    margins[:, 0] = costs.false_new
    losses = (scores + margins * ~right).logsumexp(1) - scores.masked_fill(~right, OUT).logsumexp(1)
    # A shortlist may have missed every antecedent.
    return (losses * right.any(1)).sum()


def chain_loss(
    found: Pass, mentions: np.ndarray, linked: tuple[ShortlistedArcs, Tensor, Tensor] | None, costs: Costs
) -> Tensor:
    do, loss = found.head.do, found.tags.new_zeros(())
    for window, scores, possible in zip(found.text.windows, found.spans, found.possible, strict=True):
        wanted = np.zeros(scores.shape, np.float32)
        start, end = within(mentions, window.start, window.end)[:, :2].T
        wanted[start - window.start, end - start - 1] = 1
        loss = loss + functional.binary_cross_entropy_with_logits(
            scores, do.array(wanted * possible), reduction="sum"
        )
    if linked is None:
        return loss
    arcs, rough, full = linked
    known = {(start, end): entity for start, end, entity in mentions.tolist()}
    spans = zip(arcs.candidates.start.tolist(), arcs.candidates.end.tolist(), strict=True)
    entities = np.array([known.get(span, UNKNOWN) for span in spans])
    right = do.array(np.tril((entities[:, None] == entities) & (entities != UNKNOWN), -1))
    anaphoric = right.any(1)
    loss = loss + _ROUGH * _latent_loss(rough, right, anaphoric, costs)
    return loss + _latent_loss(full, right.gather(1, do.array(arcs.shortlist)), anaphoric, costs)


def tag_loss(found: Pass, labels: UnitLabels) -> Tensor:
    head, do, loss = found.head, found.head.do, found.tags.new_zeros(())
    for (name, columns), wanted in zip(tags.SLICES.items(), labels.tags.T, strict=True):
        if (wanted != UNKNOWN).any():
            loss = loss + (_NAMES if name == "names" else _TAGS) * functional.cross_entropy(
                found.tags[:, columns],
                do.array(wanted.astype(np.int64)),
                ignore_index=UNKNOWN,
                reduction="sum",
            )
    for window, heads, types in zip(found.text.windows, found.heads, found.types, strict=True):
        if len(typed := within(labels.types, window.start, window.end)):
            scores = head.attention(heads, *(typed[:, :2].T - window.start)) @ types
            wanted = do.array(typed[:, 2].astype(np.int64))
            loss = loss + _TYPES * functional.cross_entropy(scores.float(), wanted, reduction="sum")
        if len(phrases := within(labels.phrases, window.start, window.end) - window.start):
            places = np.arange(len(heads))
            in_word = do.array((phrases[:, 2:3] <= places) & (places < phrases[:, 3:]))
            shares = (head.attention(heads, phrases[:, 0], phrases[:, 1]) * in_word).sum(1)
            loss = loss - _HEADS * (shares + 1e-6).log().sum()
    return loss


def _divergence(scores: Tensor, wanted: Tensor) -> Tensor:
    return functional.kl_div(scores.log_softmax(1), wanted.log_softmax(1), reduction="sum", log_target=True)


def teacher_loss(found: Pass, teacher: Pass, linked: tuple[ShortlistedArcs, Tensor, Tensor] | None) -> Tensor:
    loss = sum(
        (_NAMES if name == "names" else _TAGS) * _divergence(found.tags[:, columns], teacher.tags[:, columns])
        for name, columns in tags.SLICES.items()
    ) + _TAGS * _divergence(torch.cat(found.types), torch.cat(teacher.types))
    scores, wanted = torch.cat(found.spans), torch.cat(teacher.spans)
    loss = loss + functional.binary_cross_entropy_with_logits(scores, wanted.sigmoid(), reduction="sum")
    loss = loss + _VECTORS * (torch.cat(found.heads) - torch.cat(teacher.heads)).square().sum()
    ours, theirs = (torch.cat(list(one.units)).float() for one in (found, teacher))
    loss = loss + _VECTORS * (ours - theirs).square().sum() / theirs.var(0).mean().clamp(min=1e-3)
    if linked is None:
        return loss
    arcs, rough, full = linked
    with torch.no_grad():
        _, their_rough, their_full = teacher.link(arcs.candidates.start, arcs.candidates.end, arcs)
    return loss + _ROUGH * _divergence(rough, their_rough) + _divergence(full, their_full)
