import json
import tomllib

import pytest
from treebank import as_dependencies, stories

import coreftree
from coreftree import Chain


@pytest.mark.parametrize("system", ["latent-trees", "softmax-trees"])
def test_a_loaded_model_is_the_one_that_was_saved(system, tmp_path):
    corpus = [
        as_dependencies(story).with_chains([*story.chains, Chain((story.mention(2, 3),))])
        for story in stories(10, seed=0)
    ]
    config = {"epochs": 2, "hash_bits": 14, "root_loss": 1}
    trained = coreftree.train(corpus[:2], dev=corpus[2:], system=system, config=config, output=tmp_path / "a")
    loaded = coreftree.load(tmp_path / "a")
    assert loaded.info() == trained.info()
    assert loaded.info()["singletons"]
    assert loaded.info()["calibrated"]
    assert [r.to_dict() for r in loaded.pipe(corpus)] == [r.to_dict() for r in trained.pipe(corpus)]
    loaded.save(tmp_path / "b")
    assert (tmp_path / "b").read_bytes() == (tmp_path / "a").read_bytes()


def test_a_model_holds_no_path_of_the_machine_that_trained_it(story_model):
    assert story_model.parent.name.encode() not in story_model.read_bytes()


def test_info_describes_a_model(cli, story_model):
    facts = json.loads(cli("info", story_model, "--json").out)
    assert facts == json.loads(json.dumps(coreftree.load(story_model).info()))
    assert (facts["format"], facts["system"], facts["language"]) == (3, "latent-trees", "en")
    out = cli("info", story_model).out
    for expected in (
        "Layers      tags, speakers, senses, constituents, names, frames",
        "Trained on  16 documents",
        "Sources     train.conll",
        f"Dev scores  CoNLL {facts['training']['dev']['conll']:.2f}",
    ):
        assert expected in out


def test_the_settings_that_info_prints_are_a_config_that_trains_the_same_model(cli, story_files, story_model):
    config = tomllib.loads(cli("info", story_model).out.partition("Settings")[2])
    again = coreftree.train(story_files.train, dev=story_files.dev, system="latent-trees", config=config)
    assert again.info() == coreftree.load(story_model).info()


def test_info_on_the_rules(cli, refused):
    assert "Lee et al. 2013" in cli("info", "sieves").out
    assert "has no feature templates" in refused("info", "sieves", "--templates")
