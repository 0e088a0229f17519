import json
import shutil
from pathlib import Path
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import coreftree
from coreftree import Document
from coreftree.audit import runs
from coreftree.audit.splits import plan_splits, size

SMALL = "--config", "small.toml"
SPLITS = "domains", "corpus.conllu", "--folds", "2"
DOMAINS = *SPLITS, "--system", "latent-trees", *SMALL
EXACT = {"match": "exact", "singletons": "drop"}


@pytest.fixture
def trainings(monkeypatch):
    """The ids that each training saw. Once there are `limit`, the next is interrupted."""

    class Log(list):
        limit = None

    log, fit = Log(), runs.fit

    def watched(training, dev):
        if len(log) == log.limit:
            raise KeyboardInterrupt
        log.append([document.id for document in training.documents])
        return fit(training, dev)

    monkeypatch.setattr(runs, "fit", watched)
    return log


@given(st.lists(st.integers(2, 7), min_size=2, max_size=8), st.integers(2, 6), st.integers(0, 9))
def test_every_document_is_tested_once_each_way_and_never_learned(sizes, folds, seed):
    documents = [
        Document.from_text("word " * (1 + n), id=f"{genre}/{n}", genre=str(genre))
        for genre, count in enumerate(sizes)
        for n in range(count)
    ]
    splits = plan_splits(documents, (), folds, seed)
    inside, outside = ([split for split in splits if split.in_domain == kind] for kind in (True, False))
    for group in (inside, outside):
        assert sorted(index for split in group for index in split.test) == list(range(len(documents)))
    for split in splits:
        learned, tested = ({documents[i].genre for i in side} for side in (split.train, split.test))
        assert set(split.train).isdisjoint(split.test)
        assert tested <= learned if split.in_domain else tested.isdisjoint(learned)
    budget = fmean(size(documents, split.train) for split in inside)
    assert all(size(documents, split.train) <= budget + len("word " * 7) / 2 for split in outside)


def test_an_interrupted_run_resumes(genres, audit, cli, trainings):
    whole = audit(*DOMAINS, "--work", "whole")
    planned = trainings[:]
    assert len(planned) == 5

    trainings[:], trainings.limit = [], 3
    stopped = cli("audit", *DOMAINS)
    assert (stopped.status, stopped.out) == (130, "")
    trainings.limit = None
    assert audit(*DOMAINS) == whole
    assert trainings == planned


def test_only_the_same_run_is_resumed(genres, audit, cli, trainings):
    one = *DOMAINS, "--genre", "sea"
    first = audit(*one)
    next(Path(".coreftree-audit").iterdir()).write_text("[[{")
    assert "damaged" in cli("audit", *one).err
    assert (audit(*one), len(trainings)) == (first, 4)
    audit(*one, "--epochs", "1")
    assert len(trainings) == 7
    coreftree.write([genres[0].with_chains(genres[0].chains[:1]), *genres[1:]], "corpus.conllu")
    audit(*one)
    assert len(trainings) == 10


@pytest.mark.parametrize("system", ["latent-trees", "softmax-trees"])
def test_domains_equal_training_and_resolving_each_split_apart(genres, audit, cli, system):
    if system == "softmax-trees":
        Path("small.toml").write_text("hash_bits = 14\nepochs = 4\nlearning_rate = 0.3\n")
    for name in cli("audit", *SPLITS, "--write-splits", "splits").out.split():
        resolver = coreftree.train(f"splits/{name}.train.conllu", system=system, config="small.toml")
        results = resolver.pipe(coreftree.read(f"splits/{name}.test.conllu"))
        coreftree.write([result.document for result in results], f"splits/{name}.response.conllu")
    tables = audit(*SPLITS, "--system", system, *SMALL)
    assert tables == audit(*SPLITS, "--responses", "splits")
    genre, documents, inside, _, outside, _, drop, (low, high) = tables["conll"][2]
    scores = coreftree.score("splits/out-3-sea.test.conllu", "splits/out-3-sea.response.conllu", **EXACT)
    assert (genre, documents, outside, drop) == ("sea", 4, approx(scores.conll), approx(inside - outside))
    assert (low, high) == (-100, 100)  # Four documents bound nothing.
    assert drop > 0 or system != "latent-trees"

    shutil.copy("splits/out-1-law.response.conllu", "splits/in-1.response.conllu")
    assert "this has 4 documents" in cli("audit", *SPLITS, "--responses", "splits").err


def test_rules_score_alike_in_and_out_of_domain(genres, audit):
    assert [row[6] for row in audit(*SPLITS, "--system", "sieves")["conll"]] == [0] * 4


def test_train_on_one_corpus_and_test_on_others(genres, tiny, audit, trainings):
    tests = "--test", "key.conllu", "--test", "dev.conllu"
    rows = audit("domains", "corpus.conllu", "--system", "latent-trees", *SMALL, *tests)["corpora"]
    assert len(trainings) == 1
    resolver = coreftree.train("corpus.conllu", system="latent-trees", config="small.toml", output="model")
    assert rows == audit("domains", *tests, "--model", "model")["corpora"]
    scores = coreftree.score("key.conllu", list(resolver.pipe(coreftree.read("key.conllu"))), **EXACT)
    assert (rows[0][:2], rows[0][5]) == (("key.conllu", 2), approx(scores.conll))
    rows = audit("domains", *tests, "--response", "response.conllu", "--response", "dev.conllu")["corpora"]
    assert [row[2] for row in rows] == approx([800 / 13, 100])


def test_ablations_are_means_of_separate_trainings(genres, tiny, cli):
    command = "audit", "ablations", "corpus.conllu", "--dev", "key.conllu", "--seeds", "2", *SMALL, "--json"
    outcome = cli(*command, "--plot", "curves.svg")
    tables = {table["id"]: table["rows"] for table in json.loads(outcome.out)["tables"]}
    key = coreftree.read("key.conllu")

    def scores(**changes):
        config = {"hash_bits": 14, "margin": 100, "epochs": 4, **changes}
        models = (coreftree.train(genres, system="latent-trees", config=config, seed=n) for n in (0, 1))
        return [coreftree.score(key, list(model.pipe(key)), **EXACT) for model in models]

    rows = {row["variant"]: row for row in tables["ablations"]}
    whole = fmean(run.conll for run in scores())
    assert rows["the whole system"]["conll"] == approx(whole)
    for variant, changes in {
        "basic features only": {"induction": False},
        "chains for latent trees": {"latent": False},
        "root loss 1": {"root_loss": 1},
        "no margin": {"margin": 0},
    }.items():
        assert rows[variant]["change"] == approx(fmean(run.conll for run in scores(**changes)) - whole)
    assert any(row["change"] for row in rows.values())
    unaveraged = fmean(run.muc.f1 for run in scores(averaging=False, epochs=2))
    assert tables["epochs"][1]["no_averaging"] == approx(unaveraged)
    assert Path("curves.svg").read_text().count("<polyline") == 3

    again = cli(*command)
    assert (again.out, again.err.count("already done")) == (outcome.out, 18)
