import json

import numpy as np
import pytest
from treebank import stories

import coreftree
from coreftree import CoreftreeError
from coreftree.languages import get_language
from coreftree.systems.registry import get_system
from coreftree.training.plan import choose_settings

QUICK = {"epochs": 3, "hash_bits": 16}
OLD, NEW, TEST = stories(12, 0), stories(6, 1), stories(4, 2)


def only_people(documents):
    """Other guidelines: no thing is marked."""
    return [
        one.with_chains(
            c for c in one.chains if not {"it", "its"} & {m.text.lower() for m in c} and is_person(c)
        )
        for one in documents
    ]


def is_person(chain):
    return chain.mentions[0].text.istitle() and len(chain.mentions[0].text.split()) < 3


def conll(resolver, documents):
    return coreftree.score(documents, resolver.pipe(documents), singletons="drop").conll


@pytest.fixture(scope="module")
def start():
    return coreftree.train(OLD, config=QUICK)


def test_a_model_comes_to_follow_the_new_guidelines_and_its_start_stays_as_it_was(start):
    test = only_people(TEST)
    before = conll(start, test)
    adapted = coreftree.train(only_people(NEW), start_from=start, config={"epochs": 10})
    assert conll(adapted, test) > before + 5
    assert conll(start, test) == before


@pytest.mark.parametrize(("stored", "adapting"), [("last", "conll"), ("lea", "lea")])
def test_dev_data_chooses_the_epoch_even_if_the_start_kept_its_last(stored, adapting):
    start = coreftree.train(NEW, config={**QUICK, "select_by": stored})
    adapted = coreftree.train(NEW, dev=TEST, start_from=start)
    assert adapted.info()["settings"]["select_by"] == adapting


def test_a_network_adapts_on_as_many_processes_as_the_user_says():
    system = get_system("encoder-trees")
    start = system.settings().updated({"processes": 2})
    for config, count in ((None, 1), ({"processes": 3}, 3)):
        assert choose_settings(system, get_language("en"), config, start)[0].processes == count


@pytest.mark.parametrize("system", ["softmax-trees", "latent-trees", "berkeley-final", "cort"])
def test_what_the_start_knew_survives_a_little_data(system):
    first = coreftree.train(OLD, system=system, config=QUICK)
    adapted = coreftree.train(NEW[:1], start_from=first, config={"epochs": 1})
    old, new = (one._model.scorer.state().arrays for one in (first, adapted))
    assert np.unpackbits(old["used"] & new["used"]).sum() > 0.9 * np.unpackbits(old["used"]).sum()
    assert not np.array_equal(old["weights"], new["weights"])
    assert adapted.info()["templates"] == first.info()["templates"]
    assert conll(adapted, TEST) > conll(first, TEST) - 5


def test_the_command_records_the_start_and_its_sources(cli, story_files, story_model, tmp_path):
    model = tmp_path / "adapted"
    assert cli("train", story_files.test, "--start-from", story_model, "-o", model).status == 0
    facts, first = (json.loads(cli("info", path, "--json").out) for path in (model, story_model))
    assert (facts["system"], facts["layers"]) == ("latent-trees", first["layers"])
    assert facts["training"]["sources"] == ["train.conll", "test.conll"]
    assert facts["training"]["started_from"] == story_model.name
    assert not facts["calibrated"]


def test_singletons_follow_the_new_data(start):
    def with_singletons(one):
        return one.with_chains([*one.chains, *(coreftree.Chain((one.mention(t, t + 1),)) for t in (1, 2))])

    marked = coreftree.train(map(with_singletons, NEW), start_from=start)
    assert (start.info()["singletons"], marked.info()["singletons"]) == (False, True)
    assert not coreftree.train(NEW, start_from=marked).info()["singletons"]


def test_xx_takes_the_new_language():
    document = coreftree.load("sieves")("Anna came. She left.").document
    assert coreftree.train([document], start_from="xx-fast", language="no").language == "no"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"system": "cort"}, "of the system softmax-trees, not cort"),
        ({"config": {"hash_bits": 18}}, "hash_bits is fixed by the model"),
        ({"start_from": "sieves"}, "sieves has no weights"),
        ({"start_from": "no-such-model"}, "no such model"),
        ({"start_from": 3}, "cannot start from 3"),
    ],
)
def test_what_cannot_go_on_is_refused(start, options, message):
    with pytest.raises(CoreftreeError, match=message):
        coreftree.train(NEW, **{"start_from": start, **options})


def test_the_start_is_not_overwritten(refused, story_files, story_model):
    assert "input" in refused("train", story_files.test, "--start-from", story_model, "-o", story_model)
