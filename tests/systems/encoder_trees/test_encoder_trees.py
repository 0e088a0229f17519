"""Resolving with `encoder-trees`, on a tiny encoder with random weights."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from systems.encoder_trees.tiny import DEV, repeated

import coreftree
from coreftree import Document
from coreftree.learning.decoding import best_arcs
from coreftree.systems.encoder_trees import scorer
from coreftree.systems.encoder_trees.conjuncts import parts_and_wholes
from coreftree.systems.encoder_trees.head import Head
from coreftree.systems.encoder_trees.hub import Repository
from coreftree.systems.encoder_trees.runtime import OnnxEncoder
from coreftree.systems.encoder_trees.windows import WindowCutter


def test_a_saved_or_pickled_model_gives_the_same_results(resolver, tmp_path, cache):
    resolver.save(tmp_path / "model")
    for copy in (coreftree.load(tmp_path / "model"), pickle.loads(pickle.dumps(resolver))):
        assert copy(DEV[0]).to_dict() == resolver(DEV[0]).to_dict()


def test_threads_share_a_resolver(resolver):
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda story: resolver(story).to_dict(), DEV * 3))
    assert together == [resolver(story).to_dict() for story in DEV] * 3


def test_windows_side_by_side_give_the_same_result(resolver, monkeypatch):
    found = []
    for threads in "13":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        found.append(resolver(repeated(DEV[0], 12)).to_dict())
    assert found[0] == found[1]


def test_a_document_of_many_blocks_of_arcs_gives_the_same_result(resolver, monkeypatch):
    found = []
    for size in (10**6, 100):
        monkeypatch.setattr("coreftree.arcs.candidates._BLOCK", size)
        result = resolver(repeated(DEV[0], 6))
        found.append((result.to_dict(), [result.explain(link.anaphor) for link in result.links[::-3]]))
    assert len(result._kept.arcs.blocks) > 2
    assert found[0] == found[1]


def test_chains_and_explanations_cross_windows(resolver, monkeypatch):
    long = repeated(DEV[0], 6)
    assert len(resolver._model.analyse(long).encoded.passages) > 3
    result = resolver(long)
    assert (
        max(chain.mentions[-1].token_start - chain.mentions[0].token_start for chain in result.chains) > 200
    )
    monkeypatch.delattr(OnnxEncoder, "__call__")  # Explaining must not run the encoder again.
    explanations = [result.explain(link.anaphor) for link in result.links]
    assert [one.chosen.antecedent for one in explanations] == [link.antecedent for link in result.links]
    templates = {reason.template for one in explanations for reason in one.reasons}
    assert "encoder_vectors" in templates and len(templates) > 5
    json.dumps([one.to_dict() for one in explanations])


def test_a_reason_weighs_what_the_lead_loses_without_its_input(resolver, monkeypatch):
    scorer = resolver._model.scorer
    analysis = resolver._model.analyse(repeated(DEV[0], 3))
    arcs, encoded = analysis.arcs, analysis.encoded
    best = best_arcs(analysis.scores, arcs.offsets)
    chosen, roots = (side[arcs.i[best] >= 0] for side in (best, arcs.offsets[:-1]))
    found = [
        {reason.template: reason.weight for reason in scorer.reasons(arcs, encoded, *pair)}
        for pair in zip(chosen.tolist(), roots.tolist(), strict=True)
    ]
    assert len(found) > 5
    leads, linear, silenced = [], Head.linear, []
    monkeypatch.setattr(Head, "linear", lambda head, name, x: linear(head, name, x) * (name not in silenced))
    for names in ([], ["attention"], ["text", "likeness"]):
        silenced += names
        scores = scorer.read(encoded.candidates, encoded.passages).arcs
        leads.append(scores[chosen] - scores[roots])
    for template, lost in zip(("encoder_attention", "encoder_vectors"), -np.diff(leads, axis=0), strict=True):
        assert [weights.get(template, 0) for weights in found] == pytest.approx(lost, abs=0.011)


@pytest.mark.parametrize(
    "text", ["", "it", "she " * 300, "Anna \ud83d [SEP] lost her \u200b keys " + "a" * 5000]
)
def test_odd_text(resolver, text):
    assert resolver(text).text == text


WORDS = st.sampled_from(["she", "Anna", '"', "-", ".", "\u200b", "\ud83d", "[SEP]", "安娜", "x" * 300])


@settings(max_examples=30)
@given(st.lists(st.lists(WORDS, min_size=1, max_size=60), min_size=1, max_size=8), st.booleans())
def test_windows_cover_each_token_once_and_fit_the_encoder(folder, sentences, dialogue):
    encoder = WindowCutter(Repository(folder).load(8), 400)
    count = sum(map(len, sentences))
    speakers = tuple(f"Speaker_{token // 3}" for token in range(count)) if dialogue else None
    found = encoder(Document.from_sentences(sentences, speakers=speakers))
    assert (found[0].start, found[-1].end) == (0, count)
    assert all(first.end == second.start for first, second in pairwise(found))
    for window in found:
        starts, ends = window.edges
        assert len(window.pieces) <= 128 and len(starts) == window.end - window.context
        assert (starts < ends).all() and starts[0] >= 1 and ends[-1] == len(window.pieces) - 1
        assert window.pieces.tolist().count(window.pieces[-1]) == 1


def test_the_odds_of_a_singular_conjunct_go_to_its_coordination(en):
    arcs = en._model.analyse(en("Ana and Tom met the twins. They waved, and she left.").document).arcs
    m, words = arcs.mentions, arcs.mentions.tokens.document.words

    def ends(arc):
        return tuple(" ".join(words[m.start[row] : m.end[row]]) for row in (arcs.i[arc], arcs.j[arc]))

    moved = {(ends(part), ends(whole)) for part, whole in zip(*parts_and_wholes(arcs), strict=True)}
    assert moved == {((name, "They"), ("Ana and Tom", "They")) for name in ("Ana", "Tom")}


def test_two_candidates_with_one_extent_give_one_mention(resolver, monkeypatch):
    """Here the second "Maria Novak" takes the span of the first, though the name guard would link the two."""
    story = repeated(DEV[0], 2)
    extents = scorer._extents

    def doubled(encoded):
        start, end, twin = (column.copy() for column in extents(encoded))
        row = np.flatnonzero(start == len(DEV[0].words))[0]
        start[row], end[row], twin[row] = start[0], end[0], True
        return start, end, twin

    monkeypatch.setattr(scorer, "_extents", doubled)
    mentions = [mention for chain in resolver(story).chains for mention in chain]
    assert len(mentions) > 10 and len(set(mentions)) == len(mentions)
