"""Small models of format 1, and what each predicted on a parsed text when it was stored.

    PYTHONPATH=tests python tests/stored/pins.py

trains and pins them anew. Once a format is released, its files must never be made again: they stand for the
models that users hold. Most of their few hash slots are in use, so a change in a feature shows.
"""

import gzip
import json
from pathlib import Path

import numpy as np
from treebank import as_dependencies, stories

import coreftree
from coreftree.arcs.features import FeatureEncoder
from coreftree.arcs.paper_features import PAPER_FEATURES
from coreftree.resolver.model_file import from_bytes, to_bytes

FOLDER = Path(__file__).parent
PROBES = {
    "latent-trees": "probe.conll",
    "softmax-trees": "probe.conllu",
    "berkeley-final": "probe.conll",
    "cort": "probe.conll",
}


def predictions(system):
    """For each candidate: its words, antecedent and number of arcs; their summed scores; its confidence."""
    model = from_bytes(gzip.decompress((FOLDER / f"{system}-1.coreftree.gz").read_bytes()))
    (document,) = coreftree.read(FOLDER / PROBES[system])
    analysis = model.analyse(document)
    mentions, decision = analysis.arcs.mentions, analysis.decision
    columns = (
        [document.mention(start, end).text for start, end in zip(mentions.start, mentions.end, strict=True)],
        decision.parents.tolist(),
        np.diff(decision.offsets).tolist(),
        np.add.reduceat(decision.scores.astype(float), decision.offsets[:-1]).round(3).tolist(),
        analysis.confidences.astype(float).round(3).tolist(),
    )
    return [list(row) for row in zip(*columns, strict=True)]


def _train(system):
    corpus, dev = stories(60, seed=0), stories(10, seed=1)
    config = {"hash_bits": 10, "epochs": 3, "root_loss": 1.5, "sources": ["tests/treebank.py"]}
    if system == "softmax-trees":
        corpus, dev = (list(map(as_dependencies, documents)) for documents in (corpus, dev))
        return coreftree.train(corpus, dev=dev, system=system, config={**config, "hash_bits": 13})
    if system != "latent-trees":
        return coreftree.train(corpus, dev=dev, system=system, config=config)
    # Induction alone would leave most of the 70 features unused, and so unguarded.
    every = FOLDER / "every-feature.txt"
    every.write_text("\n".join(FeatureEncoder(PAPER_FEATURES).space.basic))
    try:
        return coreftree.train(corpus, dev=dev, system=system, config={**config, "templates": str(every)})
    finally:
        every.unlink()


if __name__ == "__main__":
    for name in PROBES:
        (FOLDER / f"{name}-1.coreftree.gz").write_bytes(gzip.compress(to_bytes(_train(name)._model), mtime=0))
        rows = ",\n".join(map(json.dumps, predictions(name)))
        (FOLDER / f"{name}-1.json").write_text(f"[\n{rows}\n]\n")
