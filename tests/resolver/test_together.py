import random
from dataclasses import replace

import numpy as np
import pytest

import coreftree
from coreftree.arcs import candidates
from coreftree.arcs.features import Describer, FeatureEncoder
from coreftree.arcs.universal_features import UNIVERSAL_FEATURES
from coreftree.document.batches import joined
from coreftree.resolver.internals import model_of
from coreftree.resolver.model import Model

# Pieces that would tell on their neighbours: open quotations, speakers, shared names, bare punctuation.
PIECES = (
    '"I am late," said Anna Berg.', '"Are you coming?', 'Why not?"', "she asked Tom.", "Anna turned to Tom.",
    '"You took my keys."', "Mrs Berg lost her keys (the old ones", "Berg found them, and he kept them.",
    "Acme Corp. hired Tom Okafor, its first engineer.", "The firm decided to close.", "That hurt it.",
    "The decision upset the engineer and his wife", ", they said.", "It is raining.", "!", "Go", "",
)  # fmt: skip


@pytest.fixture(scope="module")
def fast():
    return coreftree.load("en-fast")


@pytest.fixture(scope="module")
def results(fast):
    choose = random.Random(0)
    return list(fast.pipe(" ".join(choose.choices(PIECES, k=choose.randint(1, 4))) for _ in range(60)))


def test_joined_documents_have_the_features_that_they_have_alone(fast, results):
    pipeline, encoder = model_of(fast).pipeline, FeatureEncoder(UNIVERSAL_FEATURES)
    documents = [result.document for result in results if result.document.words]
    tables = (pipeline.mentions(document) for document in documents)
    alone = [encoder.encode(pipeline.arcs(mentions)) for mentions in tables if mentions.count]
    whole = encoder.encode(pipeline.arcs(pipeline.mentions(joined(documents))))
    assert np.array_equal(whole.pair_values, np.hstack([graph.pair_values for graph in alone]))
    assert np.array_equal(
        whole.mention_values[:, :-1], np.hstack([graph.mention_values[:, :-1] for graph in alone])
    )


def test_a_text_gets_the_same_result_in_a_batch_and_alone(fast, results):
    assert sum(len(result.links) for result in results) > 30
    assert [result.to_dict() for result in results] == [fast(result.text).to_dict() for result in results]
    result = next(result for result in results if result.links)
    assert result.explain(result.links[0].anaphor).chosen.antecedent == result.links[0].antecedent


def test_a_batch_is_scored_in_one_pass_and_gives_the_same_entities_and_speakers(fast, results, monkeypatch):
    def found(result):
        return result.entities, result.quotes, str(result.rewrite(mentions="all", speakers=True))

    texts, known = [result.text for result in results], [{"name": "Anna Berg", "gender": "female"}]
    alone = [found(fast(text, known=known, threshold=0.4)) for text in texts if text]
    passes, scored = [], Model.scored
    monkeypatch.setattr(Model, "scored", lambda *given: passes.append(1) or scored(*given))
    assert list(map(found, fast.pipe(filter(None, texts), known=known, threshold=0.4))) == alone
    assert len(passes) == 1


def test_documents_that_cannot_be_joined_keep_their_places(fast, results):
    documents = [result.document for result in results[:9]]
    documents[4] = replace(documents[4], speakers=("Anna",) * len(documents[4].words))
    assert [one.to_dict() for one in fast.pipe(documents)] == [fast(one).to_dict() for one in documents]


def test_features_and_their_phrases_are_the_same_block_by_block(fast, monkeypatch):
    pipeline, encoder = model_of(fast).pipeline, FeatureEncoder(UNIVERSAL_FEATURES)
    mentions = pipeline.mentions(fast(" ".join(PIECES)).document)

    def described():
        arcs = pipeline.arcs(mentions)
        describe = Describer(encoder, arcs)
        phrases = [describe(name, arc) for name in encoder.space.basic for arc in (3, len(arcs.i) - 1)]
        return len(arcs.blocks), encoder.encode(arcs).pair_values.tolist(), phrases

    one, *whole = described()
    monkeypatch.setattr(candidates, "_BLOCK", 50)
    several, *in_blocks = described()
    assert one == 1 < several
    assert in_blocks == whole
