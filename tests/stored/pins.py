"""What the releases stored, and how to ask it for the values that were pinned beside it.

A name ends in the release that wrote the file: 1 for commit 7eed2eb, and 2 for 4ae6d44. These files stand for
those that users hold, so later code must never make them again. Most of a model's few hash slots are in use,
so a change in a feature shows in its scores.
"""

import gzip
import json
import pickle
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np

import coreftree
from coreftree.learning.graph import Graph
from coreftree.learning.left_to_right import CONTEXTS, VALUES, Traits, decode
from coreftree.resolver.internals import model_of

FOLDER = Path(__file__).parent
PROBES = {
    "latent-trees-1": "probe.conll",
    "softmax-trees-1": "probe.conllu",
    "berkeley-surface-1": "probe.conll",
    "berkeley-final-1": "probe.conll",
    "cort-1": "probe.conll",
    "cort-nonlexical-1": "probe.conll",
    "deep-coref-1": "probe.conllu",
    "encoder-trees-1": "probe.conllu",
    "predicted-layers-1": "probe.conllu",
    "latent-trees-2": "probe.conll",
    "predicted-layers-2": "probe.conllu",
    "learned-tags-2": "probe-tags.conll",
    "adapters-2": "probe.conllu",
    "distilled-2": "probe.conllu",
}
ENCODER = "tiny-encoder"
"""A folder here, with random weights. The models with adapters name it by this relative path."""
FILES = ("story.conll", "story.conllu", "story.jsonlines", "story.json")
"""The documents that release 1 pickled were read from files of these names."""
TEXT = (
    "Maria Costa painted an old boat. John Weber watched her. He praised the boat, and she sold it. "
    "Weber moved his ladder. Costa found her map."
)


def stored(name):
    return gzip.decompress((FOLDER / f"{name}.gz").read_bytes())


def unpickled(name):
    return pickle.loads(stored(f"{name}.pickle"))


def pinned(name):
    return json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))


def load(name):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.coreftree")
        path.write_bytes(stored(f"{name}.coreftree"))
        return coreftree.load(path)


def _pooled(arcs, scores):
    """The releases' encoders gave each chosen arc the summed odds of its chain. The decoder does that now."""
    none, zeros = np.zeros((0, arcs.mentions.count), np.uint8), np.zeros((2, arcs.mentions.count), np.int32)
    traits = Traits(none, none, zeros[:0], zeros[:0], zeros[0], zeros)
    weights = np.zeros(CONTEXTS * traits.size * VALUES, np.float32)
    return decode(Graph(arcs.i, arcs.i, arcs.offsets, none, none), traits, scores, weights).pooled


def arc_scores(name):
    """For each candidate: its words, its number of arcs, and the sum of their scores before any decoding."""
    (document,) = coreftree.read(FOLDER / PROBES[name])
    with chdir(FOLDER):
        model = model_of(load(name))
        mentions = model.pipeline.mentions(document)
        arcs = model.pipeline.arcs(mentions)
        scores = model.scorer.scores(model.scorer.encode(arcs))
    if model.has_encoder:
        scores = _pooled(arcs, scores)
    columns = (
        [document.mention(start, end).text for start, end in zip(mentions.start, mentions.end, strict=True)],
        np.diff(arcs.offsets).tolist(),
        np.add.reduceat(scores.astype(float), arcs.offsets[:-1]).round(3).tolist(),
    )
    return [list(row) for row in zip(*columns, strict=True)]


def links(result):
    """Each link's two ranges of characters, and its confidence."""
    pairs = ((link.antecedent, link.anaphor) for link in result.links)
    return [[a.start, a.end, b.start, b.end, b.confidence] for a, b in pairs]


def contents(document):
    """A document's text, tokens, chains and other fields, as plain data."""
    return {
        "id": document.id,
        "text": document.text,
        "words": " ".join(document.words),
        "chains": [[[m.start, m.end] for m in chain] for chain in document.chains],
        "meta": dict(document.meta),
    }


def annotations(doc):
    """What the three spaCy components wrote on a Doc."""
    return {
        "spans": {key: [span.text for span in group] for key, group in doc.spans.items()},
        "clusters": [[span.text for span in cluster] for cluster in doc._.coref_clusters],
        "tokens": [token.i for token in doc if token._.in_coref],
        "scored": [span.text for span in doc._.coref_scores],
    }
