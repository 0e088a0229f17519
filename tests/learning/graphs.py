"""Small candidate pairs graphs with made-up features."""

import numpy as np

from coreftree.learning.graph import ABSENT, ROOT, FeatureSpace, Graph, correct_arcs

SPACE = FeatureSpace(mention=("word", "noise"), pair=("match", "distance"))


def complete_graph(words, noise=None):
    """Every forward arc between mentions that have these words, given as numbers."""
    words = np.array(words, np.uint32)
    noise = np.zeros(len(words)) if noise is None else noise
    i, j = np.array(
        [(i, j) for j in range(len(words)) for i in (ROOT, *range(j - 1, -1, -1))], np.int32
    ).T.copy()
    offsets = np.append(np.flatnonzero(i == ROOT), len(i))
    mention_values = np.array([[*words, 0xFFFFFFFF], [*noise, 0xFFFFFFFF]], np.uint32)
    pair_values = np.where(i == ROOT, ABSENT, [words[i] == words[j], j - i]).astype(np.uint8)
    return Graph(i, j, offsets, mention_values, pair_values)


def example(words, entities):
    graph = complete_graph(words)
    return graph, correct_arcs(graph, np.array(entities))


def repeated_words(count, seed):
    """Documents in which two mentions corefer exactly when they have the same word."""
    rng = np.random.default_rng(seed)
    return [example(words, words) for words in rng.integers(0, 6, (count, 10))]
