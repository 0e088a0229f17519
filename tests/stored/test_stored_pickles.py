"""Pickles and spaCy's files that release 0.1.0 stored open whole."""

import json
import pickle
import shutil

import pytest
import spacy
from spacy.tokens import DocBin
from stored.pins import FILES, FOLDER, TEXT, annotations, links, load, pinned_links, stored, unpickled

import coreftree
from coreftree.integrations import neuralcoref, spacy_component  # noqa: F401
from coreftree.integrations.fastcoref import spacy_component as fastcoref_component  # noqa: F401

(ANNOTATIONS,) = json.loads((FOLDER / "spacy-1.json").read_text())


def test_a_resolver():
    assert links(unpickled("resolver")(TEXT)) == pinned_links()


def test_the_resolvers_of_bundled_models():
    resolvers = unpickled("named-resolvers")
    assert [resolver.language for resolver in resolvers] == ["en", "xx", "en"]
    (document,) = coreftree.read(FOLDER / "probe.conllu")
    assert all(resolver(document).chains for resolver in resolvers)
    assert links(resolvers[0](TEXT)) == pinned_links("en")


@pytest.mark.parametrize("name", FILES)
def test_a_document_is_what_its_file_gives_today(name, tmp_path):
    document = unpickled("documents")[FILES.index(name)]
    coreftree.write([document], tmp_path / name)
    (fresh,) = coreftree.read(tmp_path / name)
    assert document == fresh and document.layers == fresh.layers and len(document.chains) > 2
    assert pickle.loads(pickle.dumps(document)) == document

    def with_one_chain(source):
        coreftree.write([source.with_chains(source.chains[:1])], tmp_path / name)
        return (tmp_path / name).read_text()

    assert with_one_chain(document) == with_one_chain(fresh)
    assert load("predicted-layers")(document).to_dict() == load("predicted-layers")(fresh).to_dict()


def test_a_result():
    result, fresh = unpickled("result"), load("predicted-layers")(TEXT)
    assert links(result) == pinned_links()
    assert result.to_dict()["text"] == TEXT and str(result) == str(fresh)
    assert result.rewrite() == fresh.rewrite() != TEXT
    link = result.links[0]
    assert result.explain(link.anaphor).chosen.antecedent == link.antecedent
    assert "Maria Costa" in result.to_html()
    assert links(pickle.loads(pickle.dumps(result))) == pinned_links()


def test_what_results_and_scoring_return():
    returned = unpickled("returned")
    rewritten, edit = returned["rewritten"], returned["rewritten"].edits[0]
    assert (edit.original, rewritten[edit.new_start : edit.new_end]) == ("her", "Maria Costa")
    assert rewritten.to_original(edit.new_start) == edit.start
    assert returned["explanation"].to_dict()["chosen"]["antecedent"]["text"] == "Maria Costa"
    assert "refers to" in str(returned["explanation"])
    scores = returned["scores"]
    assert scores.conll == scores.to_dict()["muc"]["f1"] == 100 and "MUC" in str(scores)
    assert scores.differences["conll"].difference == 0
    assert (returned["error"].cause, returned["error"].line) == ("a cause", 3)
    assert returned["fastcoref"].get_clusters() == ANNOTATIONS["clusters"]
    assert returned["fastcoref"].get_logit((0, 11), (52, 55)) > 0


def test_a_spacy_pipeline_with_all_three_components(tmp_path):
    shutil.unpack_archive(FOLDER / "spacy-pipeline-1.tar.xz", tmp_path, filter="data")
    nlp = spacy.load(tmp_path)
    assert nlp.pipe_names == ["coreftree", "fastcoref", "neuralcoref"]
    assert annotations(nlp(TEXT)) == ANNOTATIONS


def test_a_spacy_component():
    doc = unpickled("spacy-component")(spacy.blank("xx")(TEXT))
    assert {key: [span.text for span in group] for key, group in doc.spans.items()} == ANNOTATIONS["spans"]


def test_a_spacy_component_that_named_en_keeps_its_model_when_saved_again(tmp_path):
    nlp = spacy.blank("xx")
    nlp.add_pipe("coreftree").from_bytes(stored("spacy-en-1.component"))
    nlp.to_disk(tmp_path)
    for each in (nlp, spacy.load(tmp_path)):
        assert links(each.get_pipe("coreftree").resolver(TEXT)) == pinned_links("en")


def test_spacy_docs():
    (doc,) = DocBin().from_bytes(stored("spacy-docs-1.spacy")).get_docs(spacy.blank("xx").vocab)
    assert annotations(doc) == ANNOTATIONS
