import numpy as np
from treebank import stories

import coreftree
from coreftree.arcs.features import FeatureEncoder, of_mention, of_pair
from coreftree.learning.graph import ROOT, Graph
from coreftree.systems.latent_trees.pair_classifier import cross_fit


def test_a_training_document_is_judged_by_a_classifier_that_never_saw_it():
    """Each document's label can be memorised from its own word, and from nothing else."""

    def example(word):
        anaphors = np.repeat(np.arange(20, dtype=np.int32), 2)
        antecedents = np.tile(np.array([ROOT, 0], np.int32), 20)
        words, verdicts = np.full((1, 21), word, np.uint32), np.zeros((1, 40), np.uint8)
        return Graph(antecedents, anaphors, np.arange(0, 41, 2), words, verdicts), antecedents != ROOT

    examples = [example(word) for word in range(8)]
    encoder = FeatureEncoder([of_mention("word", "", None), of_pair("Se1", "", None)])
    classifier, judged = cross_fit(examples, encoder, [("word_j",)], seed=0)
    assert all((classifier.scores(graph)[1::2] > 0).all() for graph, _ in examples)
    assert not any(graph.pair_values[0, 1::2].any() for graph, _ in judged)


def test_the_classifier_is_saved_explained_and_kept_in_adapting(tmp_path):
    config, test = {"se1": "classifier", "epochs": 2, "hash_bits": 16}, stories(3, 1)
    trained = coreftree.train(stories(12, 0), system="latent-trees", config=config, output=tmp_path / "model")
    loaded = coreftree.load(tmp_path / "model")
    assert coreftree.score(test, loaded.pipe(test)).conll > 85
    first, again = (one._model.analyse(test[0]).decision.scores for one in (trained, loaded))
    assert np.array_equal(first, again)
    for resolver in (loaded, coreftree.train(test, start_from=loaded)):
        result = resolver(test[0])
        assert "pair classifier" in "".join(str(result.explain(link.anaphor)) for link in result.links)
