from dataclasses import replace

import pytest

import coreftree
from coreftree import CoreftreeError, Document
from coreftree.arcs.features import FeatureEncoder
from coreftree.systems.partial_labels import _labelled_part, snippet_of

TEXT = "Anna met Maria at the station. Then she thanked the driver, and she left."


def snippet(**changes):
    def span(word, **more):
        return {"start": TEXT.rindex(word), "end": TEXT.rindex(word) + len(word), "text": word, **more}

    meta = {"pronoun": span("she"), "candidates": [span("Anna", label=True), span("Maria", label=False)]}
    return replace(Document.from_text(TEXT), meta=meta | changes)


@pytest.fixture(scope="module")
def complete():
    return coreftree.load("en")("Ben sold his boat. He missed it.").document


def test_only_the_pronouns_known_arcs_are_learned_from():
    resolver = coreftree.load("en")
    document, pipeline = resolver(snippet()).document, resolver._model.pipeline
    arcs = pipeline.arcs(pipeline.mentions(document))
    graph, correct = _labelled_part(arcs, FeatureEncoder([]).encode(arcs), snippet_of(document))
    heads = [document.words[head] for head in arcs.mentions.head] + ["root"]
    assert {document.starts[arcs.mentions.head[j]] for j in graph.anaphors} == {TEXT.rindex("she")}
    labels = dict(zip((heads[i] for i in graph.antecedents), correct.tolist(), strict=True))
    assert labels == {"root": False, "station": False, "Maria": False, "Anna": True}


def test_snippets_change_the_weights(complete):
    plain, taught = (coreftree.train(corpus) for corpus in ([complete], [complete, *[snippet()] * 20]))
    sureness = [resolver(TEXT).explain(TEXT.rindex("she")) for resolver in (plain, taught)]
    assert sureness[1].to_dict() != sureness[0].to_dict()
    assert any({"Anna", "she"} <= {m.text for m in chain} for chain in taught(TEXT).chains)


def test_a_system_that_would_misread_snippets_refuses_them(complete):
    with pytest.raises(CoreftreeError, match="cannot learn from GAP"):
        coreftree.train([complete, snippet()], system="latent-trees")


def test_broken_labels_are_named(complete):
    with pytest.raises(CoreftreeError, match="not GAP's labels"):
        coreftree.train([complete, snippet(pronoun="she")])
