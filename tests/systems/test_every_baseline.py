import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from systems.stories import CORPUS, arc_scores, links, same_scores, story, train

import coreftree
from coreftree.training.selection import DevSet

WUG, FEP, UNSEEN = story("zorb", "wug"), story("zorb", "fep"), story("zorb", "quux")


@pytest.fixture(
    scope="module", params=["berkeley-surface", "berkeley-final", "cort", "cort-nonlexical", "deep-coref"]
)
def recipe(request, vectors):
    """A system, and the settings with which it learns the stories."""
    if request.param != "deep-coref":
        return request.param, {"words": "keep"}
    request.getfixturevalue("neural")
    return request.param, {"words": "keep", "embeddings": vectors, "epochs": 2}


@pytest.fixture(scope="module")
def resolver(recipe):
    return train(recipe[0], **recipe[1])


def test_kept_words_decide(resolver):
    assert links(resolver, WUG)
    assert not links(resolver, FEP)


def test_dropped_words_decide_nothing(recipe):
    system, config = recipe
    assert same_scores(train(system, **config | {"words": "drop"}), WUG, FEP)


def test_pruning_forgets_rare_words_only(recipe):
    system, config = recipe
    corpus = [*CORPUS, story("zorb", "wuggle", True)]
    pruned = train(system, corpus, **config | {"words": "prune", "min_word_count": 5})
    assert same_scores(pruned, story("zorb", "wuggle"), UNSEEN)
    assert not same_scores(pruned, WUG, UNSEEN)


@pytest.mark.parametrize(("metric", "epoch"), [("conll", 1), ("lea", 2)])
def test_the_chosen_metric_picks_the_epoch(recipe, metric, epoch, monkeypatch):
    system, config = recipe
    scripted = iter([(60, 40), (50, 55), (40, 30)])
    epochs = []

    def score(dev_set, scorer):
        conll, lea = next(scripted)
        epochs.append(scorer)
        return SimpleNamespace(conll=conll, lea=SimpleNamespace(f1=lea))

    monkeypatch.setattr(DevSet, "score", score)
    config = config | {"select_by": metric, "epochs": 3}
    chosen = coreftree.train(CORPUS[:4], dev=CORPUS[:2], system=system, config=config)
    assert chosen.info()["training"]["epoch"] == epoch
    # What is kept has that epoch's weights, which later epochs must not have written over.
    kept = arc_scores(chosen, WUG)
    encoded = chosen._model.analyse(WUG).encoded
    assert np.array_equal(kept, epochs[epoch - 1].scores(encoded))
    assert not np.array_equal(kept, epochs[-1].scores(encoded))


def test_an_explanation_names_the_word_that_decided(resolver):
    result = resolver(WUG)
    explanation = result.explain(result.chains[0].mentions[1])
    assert explanation.chosen.antecedent.text == "The zorb"
    assert any("is 'wug'" in str(reason) and reason.weight > 0 for reason in explanation.reasons)


def test_a_new_entity_is_explained_too(resolver):
    explanation = resolver(FEP).explain(FEP.text.index("fep"))
    assert explanation.chosen.antecedent is None
    assert explanation.runners_up[0].antecedent.text == "The zorb"
    assert any("is 'fep'" in str(reason) and reason.weight > 0 for reason in explanation.reasons)


def test_saved_and_pickled_models_score_alike(resolver, tmp_path):
    resolver.save(tmp_path / "model")
    for copy in (coreftree.load(tmp_path / "model"), pickle.loads(pickle.dumps(resolver))):
        assert copy.info()["system"] == resolver.info()["system"]
        for document in (WUG, FEP, UNSEEN, story("zorb", "wuggle")):
            assert np.array_equal(arc_scores(copy, document), arc_scores(resolver, document))


def test_the_seed_decides_the_weights(recipe, resolver):
    system, config = recipe
    again, other = (coreftree.train(CORPUS, system=system, config=config, seed=seed) for seed in (0, 1))
    assert pickle.dumps(again) == pickle.dumps(resolver)
    assert not np.array_equal(arc_scores(other, WUG), arc_scores(resolver, WUG))
