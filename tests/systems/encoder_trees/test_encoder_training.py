"""What `encoder-trees` learns, and from which labels."""

import json
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from systems.encoder_trees.tiny import DEV, TRAIN, conll, repeated, train
from treebank import spans

import coreftree
from coreftree import Chain

torch = pytest.importorskip("torch")

from coreftree.systems.encoder_trees.batches import Example  # noqa: E402
from coreftree.systems.encoder_trees.losses import same_tree  # noqa: E402
from coreftree.systems.encoder_trees.network import EncoderNetwork  # noqa: E402
from coreftree.systems.encoder_trees.scorer import EncoderScorer  # noqa: E402


def test_it_learns_and_tunes_the_adapters(resolver):
    assert conll(resolver) > 90
    arrays = resolver._model.scorer.state().arrays
    ups = [array for name, array in arrays.items() if ".up." in name]
    assert len(ups) == 12 and all(array.any() for array in ups)


def remarked(story, change):
    chains = ([change(story, mention) for mention in chain] for chain in story.chains)
    return story.with_chains(Chain(tuple(mentions)) for mentions in chains)


def head_word(story, mention):
    """Guidelines under which a mention is just its head, and has its tag for a type."""
    head = story.dependency_head(mention.tokens)
    return story.mention(head, head + 1, fields=(("etype", story.upos[head].lower()),))


def test_the_encoder_chooses_extents_and_types_that_the_parse_does_not_have(folder):
    documents, dev = ([remarked(story, head_word) for story in some] for some in (TRAIN, DEV))
    model = train(folder, documents, tuned_layers=0, learning_rate=0.003, name_guard=False)
    assert conll(model, dev) > 85 > conll(model)
    document = model(dev[0]).document
    typed = [m.head for chain in document.chains for m in chain if document.upos[m.head] == "PROPN"]
    assert typed and {document.entity_types[head] for head in typed} == {"propn"}
    given = model(DEV[0], gold_mentions=True).document
    assert set().union(*spans(given)) == set().union(*spans(DEV[0]))


def test_a_corpus_with_other_guidelines_does_not_change_which_are_followed(folder):
    others = [replace(remarked(story, head_word), meta={"guidelines": "heads"}) for story in TRAIN]
    both = [one for pair in zip(TRAIN, others, strict=True) for one in pair]
    assert conll(train(folder, both, tuned_layers=0, learning_rate=0.003)) > 85


def test_a_corpus_that_marks_only_some_mentions_does_not_teach_that_the_rest_are_apart(folder):
    def without_pronouns(story, **meta):
        chains = ([m for m in chain if story.upos[m.token_start] != "PRON"] for chain in story.chains)
        return replace(story, chains=tuple(Chain(tuple(some)) for some in chains if some), meta=meta)

    scores = [
        conll(train(folder, [*TRAIN[:2], *(without_pronouns(s, **meta) for s in TRAIN[2:])], tuned_layers=0))
        for meta in ({}, {"unmarked": ["mentions"]})
    ]
    assert scores[1] > scores[0] + 15


def test_the_seed_decides_the_weights_and_the_callers_random_numbers_stay(folder, tmp_path, cache):
    before = torch.get_rng_state()
    for name, seed in (("a", 0), ("b", 0), ("c", 1)):
        train(folder, seed=seed).save(tmp_path / name)
    assert torch.equal(before, torch.get_rng_state())
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    first, other = (coreftree.load(tmp_path / name)._model.scorer.state().arrays for name in "ac")
    assert not np.array_equal(first["head.text.weight"], other["head.text.weight"])


def test_the_chance_of_sharing_a_tree_is_that_of_all_trees_listed():
    count = 5
    choices = [np.random.default_rng(j).dirichlet(np.ones(j + 1)) for j in range(count)]
    expected = np.zeros((count, count))
    for tree in product(*(range(j + 1) for j in range(count))):
        roots = []
        for j, parent in enumerate(tree):
            roots.append(j if parent == j else roots[parent])
        expected += np.equal.outer(roots, roots) * np.prod([choices[j][i] for j, i in enumerate(tree)])
    parents = np.array([np.pad(row[:-1], (0, count - j)) for j, row in enumerate(choices)])
    assert same_tree(torch.tensor(parents)).numpy() == pytest.approx(expected)


def test_a_gap_snippet_teaches_its_verdicts_and_not_that_all_else_is_apart(folder):
    def labelled(story):
        """The first two sentences name a woman and a man. Against all other data, "myself" is the man."""
        woman, man = (story.mention(start, start + 2) for start in story.sentence_starts[:2])
        myself = story.mention(len(story.words) - 2, len(story.words) - 1)
        pronoun, *names = ({"start": m.start, "end": m.end} for m in (myself, woman, man))
        candidates = [{**name, "label": label} for name, label in zip(names, (False, True), strict=True)]
        return replace(story, chains=(), meta={"pronoun": pronoun, "candidates": candidates}), man, myself

    named = [story for story in TRAIN if story.upos[story.sentence_starts[1] + 1] == "PROPN"]
    snippets, men, pronouns = zip(*map(labelled, named), strict=True)
    model = train(
        folder,
        [DEV[0], *snippets],
        epochs=2,
        auxiliary_epochs=16,
        encoder_extents=False,
        learning_rate=0.003,
        tuned_layers=0,
        # The rules would cut the absurd chain that is to be learned.
        constraints=False,
        name_guard=False,
        text_rules=False,
    )
    results = list(model.pipe(snippets))

    def share_joined(names):
        return np.mean([
            any({(m.token_start, m.token_end) for m in pair} <= chain for chain in spans(result.document))
            for result, *pair in zip(results, names, pronouns, strict=True)
        ])  # fmt: skip

    women = [story.mention(0, 2) for story in snippets]
    assert share_joined(men) > 0.8 and share_joined(women) < 0.2
    assert min(len(result.links) for result in results) > 8


def test_the_command_trains_on_conllu_in_another_language(folder, cli, tmp_path, cache):
    coreftree.write(TRAIN[:8], tmp_path / "train.conllu")
    (tmp_path / "settings.toml").write_text(f"encoder = {json.dumps(folder)}\nepochs = 2\nadapter_rank = 2\n")
    model = tmp_path / "no.coreftree"
    options = "--system", "encoder-trees", "--language", "no", "--config", tmp_path / "settings.toml"
    assert cli("train", tmp_path / "train.conllu", *options, "-o", model).status == 0
    assert "encoder-trees" in cli("info", model).out
    assert "Entity=" in cli("resolve", tmp_path / "train.conllu", "--model", model).out


@pytest.mark.parametrize(("bfloat16", "tolerance"), [(False, 0.02), (True, 0.5)])
def test_documents_in_one_batch_score_as_each_does_alone(resolver, monkeypatch, bfloat16, tolerance):
    monkeypatch.setattr("coreftree.systems.encoder_trees.tunable.has_bfloat16", lambda device: bfloat16)
    model = resolver._model
    analyses = [model.analyse(one).encoded for one in (repeated(DEV[0], 4), DEV[1], repeated(DEV[2], 3))]
    stored = replace(model.scorer.stored, design=model.scorer.stored.design._replace(bits=32))
    texts = [Example(one.candidates, one.passages) for one in analyses]
    scorer, network = EncoderScorer(stored), EncoderNetwork(stored, stored.base())
    for pieces in (200, 10_000):
        for text, ours in zip(texts, network.read(texts, pieces), strict=True):
            alone = scorer.read(text.candidates, text.passages)
            for found, expected in zip((*ours[:-1], *ours.edges), (*alone[:-1], *alone.edges), strict=True):
                assert found.shape == expected.shape and np.allclose(found, expected, atol=tolerance)


def test_it_learns_in_large_batches(folder):
    assert conll(train(folder, TRAIN, batch=1000, epochs=12, learning_rate=0.005, encoder_dropout=0.1)) > 85
