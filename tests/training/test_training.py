import json
import os
import re
import subprocess
import sys
from dataclasses import replace
from itertools import islice

import pytest
import safetensors.numpy
from treebank import as_dependencies, clause, penn, spans, stories

import coreftree
from coreftree import Chain, CoreftreeError, CoreftreeWarning
from coreftree.formats import iter_documents

SYSTEMS = ("latent-trees", "softmax-trees")
QUICK = {"epochs": 3, "hash_bits": 16}


@pytest.fixture
def train(cli, story_files, tmp_path):
    """Run a quick `coreftree train`. Gives the model and the log."""

    def run(*arguments):
        path = tmp_path / "model.coreftree"
        status, out, err = cli("train", *arguments, "--config", story_files.quick, "-o", path)
        assert (status, out) == (0, ""), err
        return path, err

    return run


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("extension", ["conll.gz", "conllu"])
def test_train_resolve_score(train, cli, tmp_path, system, extension):
    corpus, dev, key, response = (tmp_path / f"{name}.{extension}" for name in ("a", "b", "c", "d"))
    for seed, path in enumerate((corpus, dev, key)):
        documents = stories(4 if seed else 16, seed)
        coreftree.write(map(as_dependencies, documents) if extension == "conllu" else documents, path)
    model, log = train(corpus, "--dev", dev, "--system", system)
    assert ("with dependencies" if extension == "conllu" else "with constituents") in log
    assert cli("resolve", key, "--model", model, "-o", response).status == 0
    assert json.loads(cli("score", key, response, "--json").out)["conll"] > 85


@pytest.mark.parametrize("extension", ["jsonlines", "jsonl"])
def test_words_and_chains_are_enough_to_train_a_model_for_plain_text(train, tmp_path, extension):
    corpus = tmp_path / f"train.{extension}"
    coreftree.write([replace(story, constituents=None) for story in stories(10, 0)], corpus)
    result = coreftree.load(train(corpus)[0])("Anna Berg found an old boat. She sold it.")
    assert [[mention.text for mention in chain] for chain in result.chains] == [
        ["Anna Berg", "She"], ["an old boat", "it"],
    ]  # fmt: skip


def test_predicted_layers_ignore_the_files_trees(train, story_files, tmp_path):
    model = train(story_files.test, "--layers", "predicted")[0].read_bytes()
    flattened = [replace(story, source=None, tags=("NN",) * len(story.words)) for story in stories(4, 2)]
    coreftree.write(flattened, tmp_path / "test.conll")
    path, _ = train(tmp_path / "test.conll", "--layers", "predicted")
    assert path.read_bytes() == model
    assert "constituents" not in coreftree.load(path).info()["layers"]


def test_dev_data_picks_the_epoch_and_the_root_loss(train, cli, story_files, tmp_path):
    path, log = train(story_files.test, "--dev", story_files.dev, "--system", "latent-trees")
    tried = re.findall(r"^root loss ([\d.]+), epoch (\d): dev CoNLL ([\d.]+)", log, re.MULTILINE)
    assert {root_loss for root_loss, _, _ in tried} == {"1", "1.5", "2", "3"}
    root_loss, epoch, best = max(tried, key=lambda row: float(row[2]))
    resolver = coreftree.load(path)
    facts = resolver.info()
    assert (facts["settings"]["root_loss"], facts["training"]["epoch"]) == ((float(root_loss),), int(epoch))
    dev = coreftree.read(story_files.dev)
    assert facts["training"]["dev"]["conll"] == float(best)
    assert coreftree.score(dev, resolver.pipe(dev)).conll == pytest.approx(float(best), abs=0.01)


def test_quiet_shows_no_progress(train, story_files):
    assert train(story_files.test, "--quiet")[1] == ""


@pytest.fixture
def ontonotes(tmp_path):
    """Train and development folders with gold and automatic files side by side. Only gold has senses."""
    for seed, split in enumerate(("train", "development")):
        folder = tmp_path / "v4/data" / split / "data/english/annotations/nw/story/00"
        folder.mkdir(parents=True)
        for number, story in enumerate(stories(3 - seed, seed)):
            for kind, document in (("gold", story), ("auto", replace(story, senses=None))):
                coreftree.write(document, folder / f"{split}_{number:04}.v4_{kind}_conll", format="conll")
    return tmp_path / "v4/data/train", tmp_path / "v4/data/development"


def test_ontonotes_folders_train_on_gold_or_auto_and_on_train_plus_dev(train, ontonotes):
    def trained(*arguments):
        facts = coreftree.load(train(*arguments, "--system", "latent-trees")[0]).info()
        return facts["training"]["documents"], "senses" in facts["layers"], "dev" in facts["training"]

    assert trained(ontonotes[0]) == (3, True, False)
    assert trained(ontonotes[0], "--annotation", "auto") == (3, False, False)
    assert trained(*ontonotes) == (5, True, False)
    for gold in ontonotes[1].rglob("*_gold_conll"):
        gold.write_text("unreadable")
    assert trained(ontonotes[0], "--dev", ontonotes[1], "--dev-annotation", "auto") == (3, True, True)


def test_the_real_conll_2012_layout_trains_and_resolves_with_every_feature(data):
    gold, auto = (
        list(islice(iter_documents(data / "skeletons" / f"english-{name}_skel.gz"), 5))
        for name in ("dev.gold", "test.auto")
    )
    resolver = coreftree.train(gold, system="latent-trees", config={**QUICK, "induction": False})
    assert len(resolver.info()["templates"]) == 70
    # Every word of a skeleton is [WORD], so there is nothing to ask of the chains.
    assert [result.document.frames for result in resolver.pipe(auto)] == [one.frames for one in auto]


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_seed_alone_decides_the_model_file(train, story_files, system):
    first, again, other = (
        train(story_files.test, "--system", system, "--seed", seed)[0].read_bytes() for seed in (0, 0, 1)
    )
    assert first == again
    assert len({safetensors.numpy.load(model)["scorer/weights"].tobytes() for model in (first, other)}) == 2


def test_another_process_writes_the_same_model_file(story_files, story_model, tmp_path):
    arguments = ["train", story_files.train, "--dev", story_files.dev, "--system", "latent-trees"]
    arguments += ["--config", story_files.quick, "-o", tmp_path / "again"]
    command = [sys.executable, "-c", "from coreftree.cli.main import main; main()", *arguments]
    subprocess.run(command, env={**os.environ, "PYTHONHASHSEED": "12345"}, check=True, capture_output=True)
    assert (tmp_path / "again").read_bytes() == story_model.read_bytes()


@pytest.mark.parametrize("system", SYSTEMS)
def test_two_sentences_are_enough_and_documents_without_mentions_do_no_harm(system):
    tiny = penn(clause("Anna/NNP#1"), clause("She/PRP#1"))
    blank = penn("(S (VP Look/VB) ./.)")
    resolver = coreftree.train([blank, tiny], dev=[tiny, blank], system=system, config=QUICK)
    assert [spans(result.document) for result in resolver.pipe([tiny, blank])] == [spans(tiny), set()]


@pytest.mark.parametrize("moment", ["learning", "writing"])
def test_an_interrupted_training_leaves_the_old_model(
    story_files, story_model, tmp_path, monkeypatch, moment
):
    path = tmp_path / "model.coreftree"
    path.write_bytes(story_model.read_bytes())

    def interrupt(event):
        if isinstance(event, int) if moment == "writing" else "epoch 2" in event:
            raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        coreftree.train(story_files.test, config=QUICK, output=path, progress=interrupt)
    assert path.read_bytes() == story_model.read_bytes()
    assert list(tmp_path.iterdir()) == [path]


def test_a_file_without_chains_among_others_gets_a_warning(story_files, tmp_path):
    coreftree.write(stories(1, 9)[0].with_chains(()), tmp_path / "bare.conll")
    with pytest.warns(CoreftreeWarning, match=r"bare\.conll: there are no chains"):
        coreftree.train([story_files.test, tmp_path / "bare.conll"], config=QUICK)


def test_chains_that_no_candidate_matches_are_refused():
    document = penn(clause("Anna/NNP"), clause("Ben/NNP"))
    verbs = document.with_chains([Chain((document.mention(1, 2), document.mention(4, 5)))])
    with pytest.raises(CoreftreeError, match="no two mentions of a chain were found"):
        coreftree.train(verbs, config=QUICK)
