import numpy as np
import pytest
from annotated import annotated

import coreftree
from coreftree.arcs.features import FeatureEncoder, of_mention, of_pair
from coreftree.learning.graph import ROOT
from coreftree.learning.linear import Linear
from coreftree.systems.phrasing import about_runner_up, in_plain_words
from coreftree.systems.template_reasons import TemplateReasons

ANNA, HER, SHE, AGAIN = annotated("[1 Anna] lost [1 her] keys. [1 She] ran. [1 She] won.").chains[0]


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("the two agree in gender", '"She" and "Anna" agree in gender'),
        ("the antecedent's grammatical role is nsubj", 'the grammatical role of "Anna" is subject'),
        ("the antecedent's chain has the anaphor's head", 'the chain of "Anna" has the head of "She"'),
        ("the anaphor's governor is tagged VBD", 'the governor of "She" is tagged past verb'),
        ("the word after the anaphor is 'obj'", "the word after \"She\" is 'obj'"),
        (about_runner_up("the two clash in number"), '"She" and "her" clash in number'),
        (about_runner_up("the antecedent's head is a name"), 'the head of "her" is a name'),
    ],
)
def test_phrases_name_the_mentions(phrase, expected):
    assert in_plain_words(phrase, SHE, ANNA, HER) == expected


def test_mentions_with_the_same_words_keep_their_roles():
    assert (
        in_plain_words("the two agree", AGAIN, SHE, None)
        == 'the anaphor "She" and the antecedent "She" agree'
    )


@pytest.mark.parametrize("root_features", [True, False])
def test_reasons_add_up_to_the_lead_and_name_only_what_differs(root_features):
    arcs = coreftree.load("en")("Anna met Tom. The dog saw her. He fed it.")._analyse().arcs
    encoder = FeatureEncoder([
        of_mention("start", "{who} starts at {}", lambda m: m.start),
        of_pair("gap", "the gap is {}", lambda p: np.minimum(p.j - p.i, 2)),
    ])  # fmt: skip
    templates = [("gap",), ("start_j",), ("start_j", "gap"), ("start_i", "gap"), ("start_j", "start_i")]
    linear = Linear(templates, encoder.space, bits=12, root_features=root_features)
    weights = np.random.default_rng(0).normal(size=1 << 12).astype(np.float32)
    graph, explain = encoder.encode(arcs), TemplateReasons(encoder, linear, weights)
    scores = linear.scores(graph, weights)
    group = [arc for arc in range(arcs.offsets[-2], arcs.offsets[-1]) if arcs.i[arc] != ROOT]
    pairs = [(first, second) for first in group for second in group if first != second]
    pairs.append(tuple(sorted((arcs.offsets[-2], group[0]), key=lambda arc: -scores[arc])))
    assert len(pairs) > 1
    for chosen, rival in pairs:
        reasons = explain(arcs, graph, chosen, rival)
        assert sum(r.weight for r in reasons) == pytest.approx(scores[chosen] - scores[rival], abs=1e-4)
        same_gap = graph.pair_values[0, chosen] == graph.pair_values[0, rival]
        assert any("gap" in reason.conditions[0] for reason in reasons) != same_gap
