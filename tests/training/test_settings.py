import json
import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import pytest
from treebank import as_dependencies, clause, penn, stories

import coreftree
from coreftree import Chain, Resolver
from coreftree.arcs.candidates import SIEVES
from coreftree.learning.linear import unpack_weights
from coreftree.resolver.internals import model_of
from coreftree.systems.registry import SETTING_NAMES, get_system
from coreftree.systems.system import COMMON_OPTIONS
from coreftree.training.selection import DevSet

CORPUS, DEV = stories(8, seed=0), stories(3, seed=1)


class Trained(NamedTuple):
    resolver: Resolver
    log: str

    @property
    def templates(self):
        return self.resolver.info()["templates"]

    @property
    def features(self):
        return {name for template in self.templates for name in template}

    @property
    def arcs(self):
        return int(re.search(r"([\d,]+) arcs", self.log)[1].replace(",", ""))

    @property
    def weights(self):
        return unpack_weights(self.resolver._model.scorer.state().arrays).tobytes()


def train(system="latent-trees", corpus=CORPUS, dev=None, **settings):
    log = []
    config = {"epochs": 2, "hash_bits": 14, **settings}
    resolver = coreftree.train(corpus, dev=dev, system=system, config=config, progress=log.append)
    return Trained(resolver, "\n".join(log))


default = cache(train)


def test_the_training_page_lists_every_setting_with_its_defaults():
    page = (Path(__file__).parents[2] / "docs" / "training.md").read_text(encoding="utf-8")
    rows = dict(
        re.findall(r"^\| `(\w+)` \|.*\| (.*) \|$", page.partition("\n## Settings\n")[2], re.MULTILINE)
    )
    elsewhere = get_system("encoder-trees").options - rows.keys()
    assert rows.keys() | elsewhere == SETTING_NAMES
    systems = [get_system(name) for name in ("latent-trees", "softmax-trees")]
    for name in COMMON_OPTIONS.union(*(system.options for system in systems)) - {
        "sieves",
        "sources",
        "text_rules",
    }:
        cells = []
        for system in systems:
            value = getattr(system.settings().updated(system.defaults), name, None)
            shown = json.dumps(value[0] if name == "root_loss" else value).removesuffix(".0")
            cells.append(shown if name in COMMON_OPTIONS | system.options else "–")
        assert rows[name].replace("`", "") == "; ".join(dict.fromkeys(cells)), name


@pytest.mark.parametrize(
    ("system", "name", "value"),
    [
        ("latent-trees", "latent", False),
        ("latent-trees", "margin", 0),
        ("latent-trees", "se1", "classifier"),
        ("latent-trees", "averaging", False),
        ("latent-trees", "root_loss", 0.01),
        ("latent-trees", "epochs", 1),
        ("softmax-trees", "averaging", False),
        ("softmax-trees", "root_loss", 4),
        ("softmax-trees", "learning_rate", 0.5),
        ("softmax-trees", "l1", 0.5),
        ("softmax-trees", "constraints", False),
        ("softmax-trees", "cluster_features", False),
        ("softmax-trees", "words", "keep"),
        ("softmax-trees", "min_word_count", 1000),
    ],
)
def test_a_setting_of_the_learner_changes_the_weights_and_is_recorded(system, name, value):
    changed = train(system, **{name: value})
    assert changed.weights != default(system).weights
    assert changed.resolver.info()["settings"][name] in (value, (value,))


def test_each_sieve_adds_arcs_of_its_own():
    roots = sum(default().resolver._model.pipeline.mentions(document).count for document in CORPUS)
    alone = [train(sieves=[sieve], induction=False, epochs=1).arcs for sieve in SIEVES]
    assert len(set(alone)) == len(SIEVES)
    assert roots < min(alone)
    assert max(alone) < train(sieves=SIEVES, induction=False, epochs=1).arcs


def test_distance_and_nested_arcs():
    assert train(distance=2).arcs < default().arcs < train(nested_arcs=True).arcs


def test_without_induction_the_templates_are_the_basic_features():
    assert [len(template) for template in train(induction=False).templates] == [1] * 70
    assert max(map(len, default().templates)) > 1
    assert len(train("softmax-trees", induction=False).templates) < len(default("softmax-trees").templates)


def test_the_settings_of_induction():
    # With the rules' verdict, and without noise, these stories need hardly any tree.
    noisy = [
        story.with_chains(story.chains[number % 2 :]) for number, story in enumerate(stories(24, seed=3))
    ]

    def templates(**settings):
        found = train(corpus=noisy, epochs=1, without_features=["Se1"], **settings).templates
        return set(map(frozenset, found))

    usual = templates()
    assert templates(merging=False) < usual < templates(pruning=False)
    assert max(map(len, templates(template_length=2))) == 2 < max(map(len, usual))
    assert len(templates(max_templates=3, merging=False)) == 3


def test_features_can_be_left_out_by_id_and_words_all_at_once():
    def lost(**settings):
        names = default(induction=False).features - train(induction=False, **settings).features
        return {name.partition("_")[0] for name in names}

    assert lost(without_features=["L6", "Se1"]) == {"L6", "Se1"}
    assert lost(words="drop") == {"L1", "L6", "Sy9"}


def test_universal_tags_make_a_model_blind_to_the_treebanks():
    corpus = [replace(as_dependencies(story), feats=("",) * len(story.words)) for story in CORPUS]
    retagged = [replace(story, tags=tuple(map(str.lower, story.tags))) for story in corpus]

    def weights(tags):
        return {train(corpus=one, tags=tags, induction=False).weights for one in (corpus, retagged)}

    assert (len(weights("universal")), len(weights("treebank"))) == (1, 2)


def test_trees_chooses_between_the_two_kinds():
    both = [replace(as_dependencies(story), constituents=story.constituents) for story in CORPUS]
    assert "heads" not in train(corpus=both).resolver.info()["layers"]
    assert "constituents" not in train(corpus=both, trees="dependencies").resolver.info()["layers"]


def test_learned_boundaries_follow_the_corpus_rather_than_the_tree():
    def without_determiners(story):
        def cut(m):
            return story.mention(m.token_start + (story.tags[m.token_start] == "DT"), m.token_end)

        return as_dependencies(story).with_chains(Chain(tuple(map(cut, chain))) for chain in story.chains)

    corpus = list(map(without_determiners, stories(60, seed=0)))
    probe = as_dependencies(penn(clause("an/DT old/JJ boat/NN"), clause("it/PRP")))
    for learned, start in ((True, 1), (False, 0)):
        model = train(corpus=corpus, learned_boundaries=learned, epochs=1, induction=False).resolver._model
        assert model.pipeline.mentions(probe).start[0] == start


@pytest.mark.parametrize(
    ("marked", "setting", "kept"), [(True, "corpus", True), (True, "drop", False), (False, "corpus", False)]
)
def test_singletons_are_kept_where_the_corpus_marks_them(marked, setting, kept):
    def with_places(story):
        places = [Chain((story.mention(start, end),)) for start, end, label in story.names if label == "GPE"]
        return story.with_chains([*story.chains, *places])

    resolver = train(corpus=list(map(with_places, CORPUS)) if marked else CORPUS, singletons=setting).resolver
    lone = {chain.main.text for result in resolver.pipe(DEV) for chain in result.chains if len(chain) == 1}
    assert ("Oslo" in lone, "a lamp" in lone) == (kept, False)


def test_singletons_can_be_asked_for():
    assert train(singletons="keep").resolver.info()["singletons"]


def test_dev_data_chooses_among_the_root_losses_given():
    log = train(dev=DEV, root_loss=[0.5, 3]).log
    assert set(re.findall(r"root loss ([\d.]+)", log)) == {"0.5", "3"}


@pytest.mark.parametrize("patience", [0, 2])
def test_patience_ends_a_run_that_no_longer_improves(patience):
    trained = train(dev=DEV, root_loss=1.5, epochs=12, patience=patience)
    best = trained.resolver.info()["training"]["epoch"]
    assert trained.log.count(", LEA ") == (best + patience if patience else 12)
    assert best + patience < 12


@pytest.mark.parametrize(("metric", "epoch"), [("conll", 1), ("lea", 2), ("last", 3)])
def test_select_by_names_the_score_that_is_maximised(monkeypatch, metric, epoch):
    scores = (
        SimpleNamespace(conll=conll, lea=SimpleNamespace(f1=lea)) for conll, lea in ((6, 4), (5, 5), (1, 1))
    )
    monkeypatch.setattr(DevSet, "score", lambda self, scorer: next(scores))
    assert (
        train(dev=DEV, select_by=metric, root_loss=1, epochs=3).resolver.info()["training"]["epoch"] == epoch
    )


def test_a_trained_model_decodes_as_it_did_on_dev():
    dev = stories(60, seed=2)
    with_dev, without = (train("softmax-trees", dev=given).resolver for given in (dev, None))
    assert with_dev.info()["calibrated"]
    assert model_of(with_dev).unit == model_of(without).unit


def test_the_name_guard_overrules_weights_that_would_merge_two_people():
    namesakes = penn(*(f"(S (NP#1 {name}/NNP Novak/NNP) (VP left/VBD))" for name in ("Maria", "Peter")))
    chains = [
        len(train(corpus=[namesakes], name_guard=on).resolver(namesakes).chains) for on in (False, True)
    ]
    assert chains == [1, 0]


def test_events_make_a_verb_an_antecedent():
    sale = as_dependencies(
        penn("(S (NP Anna/NNP#1) (VP sold/VBD#2) ./.)", clause("That/DT#2", "pleased", "her/PRP#1"))
    )
    results = (train("softmax-trees", corpus=[sale] * 4, events=on).resolver(sale) for on in (False, True))
    assert ["sold" in {link.antecedent.text for link in result.links} for result in results] == [False, True]


def test_sources_and_hash_bits():
    trained = train(sources=["Stories, CC0"], hash_bits=10)
    assert trained.resolver.info()["training"]["sources"] == ["Stories, CC0"]
    assert len(trained.weights) == 4 << 10


def test_templates_are_printed_saved_and_reused(cli, story_files, story_model, tmp_path):
    (tmp_path / "mine.txt").write_text(cli("info", story_model, "--templates").out)
    root_loss = coreftree.load(story_model).info()["settings"]["root_loss"][0]
    config = (
        story_files.quick.read_text() + f'induction = false\ntemplates = "mine.txt"\nroot_loss = {root_loss}'
    )
    (tmp_path / "reuse.toml").write_text(config)
    reused = coreftree.train(
        story_files.train, dev=story_files.dev, system="latent-trees", config=tmp_path / "reuse.toml"
    )
    assert Trained(reused, "").weights == Trained(coreftree.load(story_model), "").weights
    assert reused.info()["settings"]["templates"] == ("mine.txt",)


def test_saved_templates_merge_with_induced_ones_and_lose_what_the_data_lacks(tmp_path):
    path = tmp_path / "english.txt"
    path.write_text("# From another corpus\r\nSe3_i + P4\r\n\r\nSe4\r\nL8\tL9\r\n", encoding="utf-16")
    nameless = [replace(story, names=None) for story in CORPUS]
    merged, induced = (train(corpus=nameless, templates=paths).templates for paths in ([str(path)], []))
    assert merged == [*induced, ["P4"], ["L8", "L9"]]
