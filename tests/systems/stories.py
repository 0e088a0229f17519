"""Two-sentence stories in which only the nouns tell whether the second subject is the first.

The nouns are made up, so that the lexicon knows nothing of them.
"""

import numpy as np

import coreftree
from coreftree import Chain, Document


def story(first, second, linked=False, tag="NN"):
    """The FIRST slept. The SECOND woke."""
    document = Document.from_sentences(
        [["The", first, "slept", "."], ["The", second, "woke", "."]],
        tags=("DT", "NN", "VBD", ".", "DT", tag, "VBD", "."),
        upos=("DET", "NOUN", "VERB", "PUNCT") * 2,
        heads=(1, 2, -1, 2, 5, 6, -1, 6),
        deprels=("det", "nsubj", "root", "punct") * 2,
    )
    return document.with_chains([Chain((document.mention(0, 2), document.mention(4, 6)))] if linked else [])


def pronoun_story(name, pronoun, linked=False):
    """NAME slept. PRONOUN woke."""
    document = Document.from_sentences(
        [[name, "slept", "."], [pronoun, "woke", "."]],
        tags=("NNP", "VBD", ".", "PRP", "VBD", "."),
        upos=("PROPN", "VERB", "PUNCT", "PRON", "VERB", "PUNCT"),
        heads=(1, -1, 1, 4, -1, 4),
        deprels=("nsubj", "root", "punct") * 2,
    )
    return document.with_chains([Chain((document.mention(0, 1), document.mention(3, 4)))] if linked else [])


CORPUS = [story("zorb", "wug", True), story("zorb", "fep")] * 10
# "wuggle" is close to "wug" and "feple" to "fep", and neither is in the corpus.
VECTORS = """\
6 3
wug 1.0 0.1 0.0
fep -1.0 0.1 0.0
wuggle 0.9 0.2 0.0
feple -0.9 0.2 0.0
zorb 0.0 -1.0 0.3
the 0.0 0.0 -1.0
"""


def train(system, corpus=CORPUS, **config):
    return coreftree.train(corpus, system=system, config=config)


def links(resolver, document):
    return bool(resolver(document).chains)


def arc_scores(resolver, document):
    """Of the first subject's root arc, the second's, and the link between them."""
    return resolver._model.analyse(document).decision.scores


def same_scores(resolver, one, other):
    return np.array_equal(arc_scores(resolver, one), arc_scores(resolver, other))
