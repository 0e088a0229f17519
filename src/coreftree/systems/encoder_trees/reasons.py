"""How much of one arc's lead over another is lost when the head goes without each of its inputs."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from coreftree.systems.encoder_trees.head import Head
from coreftree.systems.encoder_trees.passages import Candidates


class LeadLosses(NamedTuple):
    """In log-odds. The arrays have one value for each feature."""

    vectors: float
    attention: float
    anaphor: np.ndarray
    antecedent: np.ndarray
    pair: np.ndarray


def lead_losses(
    head: Head, candidates: Candidates, text: np.ndarray, anaphor: int, arcs: np.ndarray, lead: float
) -> LeadLosses:
    """`arcs` are the chosen arc and its rival, and `lead` is the difference of their scores.

    The attention on a book's arcs is too large to keep. So it is left out first, and each other input then.
    """
    rows = np.append(candidates.arcs.targets[arcs], anaphor)
    traits = head.weights["traits.weight"][candidates.features[rows].T]  # [features, 3, size]
    comparisons = head.weights["comparisons.weight"][candidates.arcs.features[arcs].T]

    # One copy of the three mentions and two arcs for each input left out, after one that has them all.
    sizes = [1, 1, len(traits), len(traits), len(comparisons)]
    cuts = np.cumsum(sizes[:-1])
    whole = text[rows].astype(np.float32), traits.sum(0), comparisons.sum(0)
    texts, summed, compared = (np.tile(part, (sum(sizes), 1, 1)) for part in whole)
    texts[1] = 0
    np.split(summed, cuts)[2][:, 2] -= traits[:, 2]
    np.split(summed, cuts)[3][:, :2] -= traits[:, :2]
    compared[cuts[-1] :] -= comparisons

    firsts = 3 * np.arange(sum(sizes))[:, None]
    antecedents = np.where(rows[:2] < 0, -1, firsts + np.arange(2)).ravel()
    texts, summed, compared = (part.reshape(-1, part.shape[2]) for part in (texts, summed, compared))
    scores = head.links(texts, head.mentions(texts, summed), antecedents, np.repeat(firsts + 2, 2), compared)[
        0
    ]
    leads = scores[::2] - scores[1::2]
    _, vectors, *features = np.split(leads[0] - leads, cuts)
    return LeadLosses(vectors.item(), lead - float(leads[0]), *features)
