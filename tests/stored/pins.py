"""What release 0.1.0 stored, and how to ask it for the predictions that were pinned beside it.

These files stand for those that users hold, so they must never be made again by later code. `make.py` made
them, but for the four oldest models. Most of the few hash slots are in use, so a change in a feature shows.
"""

import gzip
import json
import pickle
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np
import pytest

import coreftree

FOLDER = Path(__file__).parent
PROBES = {
    "latent-trees": "probe.conll",
    "softmax-trees": "probe.conllu",
    "berkeley-surface": "probe.conll",
    "berkeley-final": "probe.conll",
    "cort": "probe.conll",
    "cort-nonlexical": "probe.conll",
    "deep-coref": "probe.conllu",
    "encoder-trees": "probe.conllu",
}
ENCODER = "tiny-encoder"
"""A folder here, with random weights. The `encoder-trees` model names it by this relative path."""
FILES = ("story.conll", "story.conllu", "story.jsonlines", "story.json")
"""The pickled documents were read from files of these names."""
TEXT = (
    "Maria Costa painted an old boat. John Weber watched her. He praised the boat, and she sold it. "
    "Weber moved his ladder. Costa found her map."
)


def stored(name):
    return gzip.decompress((FOLDER / f"{name}.gz").read_bytes())


def unpickled(name):
    return pickle.loads(stored(f"{name}-1.pickle"))


def load(name):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.coreftree")
        path.write_bytes(stored(f"{name}-1.coreftree"))
        return coreftree.load(path)


def predictions(system):
    """For each candidate: its words, antecedent and number of arcs; their summed scores; its confidence."""
    (document,) = coreftree.read(FOLDER / PROBES[system])
    with chdir(FOLDER):
        analysis = load(system)._model.analyse(document)
    mentions, decision = analysis.arcs.mentions, analysis.decision
    columns = (
        [document.mention(start, end).text for start, end in zip(mentions.start, mentions.end, strict=True)],
        decision.parents.tolist(),
        np.diff(decision.offsets).tolist(),
        np.add.reduceat(decision.scores.astype(float), decision.offsets[:-1]).round(3).tolist(),
        analysis.confidences.astype(float).round(3).tolist(),
    )
    return [list(row) for row in zip(*columns, strict=True)]


def links(result):
    """Each link's two ranges of characters, and its confidence."""
    pairs = ((link.antecedent, link.anaphor) for link in result.links)
    return [[a.start, a.end, b.start, b.end, b.confidence] for a, b in pairs]


def pinned_links(model="predicted-layers"):
    """The `links` that a model found in TEXT."""
    rows = json.loads((FOLDER / f"{model}-1.json").read_text())
    return [pytest.approx(row, abs=0.001) for row in rows]


def annotations(doc):
    """What the three spaCy components wrote on a Doc."""
    return {
        "spans": {key: [span.text for span in group] for key, group in doc.spans.items()},
        "clusters": [[span.text for span in cluster] for cluster in doc._.coref_clusters],
        "tokens": [token.i for token in doc if token._.in_coref],
        "scored": [span.text for span in doc._.coref_scores],
    }
