"""The mean of a head and its adapters before and after a stage of training (Wortsman et al. 2022)."""

from __future__ import annotations

from dataclasses import replace

from coreftree import Document
from coreftree.resolver.model import Model
from coreftree.systems.confidence import calibrate
from coreftree.systems.encoder_trees.scorer import EncoderScorer
from coreftree.systems.encoder_trees.stored import StoredNetwork
from coreftree.systems.system import Run
from coreftree.training.selection import select


def _mean(first: StoredNetwork, second: StoredNetwork) -> StoredNetwork:
    learned = (name for name in second.arrays if name.startswith(("head.", "adapters.")))
    means = {name: first.arrays[name] / 2 + second.arrays[name] / 2 for name in learned}
    return replace(second, arrays={**second.arrays, **means})


def averaged(first: Model, second: Model, dev: list[Document]) -> Model:
    """It does better than either. Its confidences are fitted anew."""
    assert isinstance(first.scorer, EncoderScorer) and isinstance(second.scorer, EncoderScorer)
    scorer = EncoderScorer(_mean(first.scorer.stored, second.scorer.stored))
    choice = select([Run({}, iter([scorer]))], second.pipeline, dev, print)
    assert choice.judged and choice.scores and second.calibration
    scores = {"conll": round(choice.scores.conll, 2), "lea": round(choice.scores.lea.f1, 2)}
    card = {**second.card, "dev": {"documents": len(dev), **scores}, "started_from": "its first stage"}
    return replace(
        second, scorer=scorer, calibration=calibrate(*choice.judged, second.calibration), card=card
    )
