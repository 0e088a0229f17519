"""How much of one arc's lead over another is lost when the head goes without each of its inputs."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from coreftree.systems.encoder_trees.network import Head, Inputs
from coreftree.systems.encoder_trees.passages import Candidates, Passage, Reading


class LeadLosses(NamedTuple):
    """In log-odds. The arrays have one value for each feature."""

    vectors: float
    attention: float
    anaphor: np.ndarray
    antecedent: np.ndarray
    pair: np.ndarray


def _two_arcs(passage: Passage, reading: Reading, arcs: np.ndarray) -> Tensor:
    """[2, attention] Zeros for an arc from outside the window."""
    return (
        torch.as_tensor(arcs[:, None] == passage.inside + passage.arcs.start).float()
        @ reading.attention.float()
    )


@torch.no_grad()
def losses(
    head: Head, candidates: Candidates, passage: Passage, reading: Reading, memory: Tensor, arcs: np.ndarray
) -> LeadLosses:
    """`arcs` are the chosen arc and its rival, which both enter one mention of the passage."""
    device = head.mean.device
    rows = np.append(candidates.antecedents[arcs], candidates.anaphors[arcs[0]])
    traits, comparisons = (
        table.weight[torch.as_tensor(features, dtype=torch.long, device=device)].transpose(0, 1)
        for table, features in (
            (head.traits, candidates.mention_features[rows]),
            (head.comparisons, candidates.pair_features[arcs]),
        )
    )
    inside = torch.as_tensor(np.isin(arcs - passage.arcs.start, passage.inside), device=device)
    attention = head.attention(_two_arcs(passage, reading, arcs).to(device)) * inside[:, None]

    # One copy of the three mentions and two arcs for each input left out, after one that has them all.
    sizes = [1, 1, 1, len(traits), len(traits), len(comparisons)]
    whole = head.project(memory[rows].to(head.mean)), traits.sum(0), comparisons.sum(0) + attention
    text, summed, compared = (part.repeat(sum(sizes), 1, 1) for part in whole)
    text[1] = 0
    compared[2] -= attention
    summed.split(sizes)[3][:, 2] -= traits[:, 2]
    summed.split(sizes)[4][:, :2] -= traits[:, :2]
    compared.split(sizes)[5].sub_(comparisons)

    firsts = 3 * np.arange(sum(sizes))[:, None]
    ends = np.where(rows[:2] < 0, -1, firsts + np.arange(2)), np.repeat(firsts + 2, 2)
    antecedents, anaphors = (torch.as_tensor(end.ravel(), device=device) for end in ends)
    inputs = Inputs(text.flatten(0, 1), summed.flatten(0, 1), antecedents, anaphors, compared.flatten(0, 1))
    chosen, rival = head(inputs)[0].cpu().numpy().reshape(-1, 2).T
    lead = chosen - rival
    _, vectors, attended, *features = np.split(lead[0] - lead, np.cumsum(sizes[:-1]))
    return LeadLosses(vectors.item(), attended.item(), *features)
