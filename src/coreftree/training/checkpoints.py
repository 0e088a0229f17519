"""Keeping the checkpoints of different trainings apart."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path

from coreftree._version import __version__
from coreftree.files import writing
from coreftree.systems.scorer import checksum
from coreftree.systems.system import Training
from coreftree.training.fingerprints import digest, fingerprint


def own_folder(work: Path, training: Training) -> Path:
    """Another training's checkpoint may fit this network, and would then stand in for all the learning."""
    pipeline, teaching = training.pipeline, training.teaching
    teacher = teaching.teacher if teaching else None
    scorers = [one and checksum(one.state().arrays) for one in (training.start, teacher)]
    corpus = [(digest(document), dict(document.meta)) for document in training.documents]
    texts = [digest(document) for document in teaching.texts] if teaching else []
    settings = asdict(pipeline.settings), pipeline.language.code, training.seed
    folder = work / fingerprint([__version__, settings, scorers, corpus, texts])
    with writing(folder):
        folder.mkdir(exist_ok=True)
    return folder
