"""Code as neuralcoref's users write it, with only the import changed."""

import pickle

import pytest
import spacy
from spacy.tokens import DocBin

from coreftree import CoreftreeError
from coreftree.integrations import neuralcoref

TEXT = "Anna lost her keys. She found them later."
CLUSTERS = "[Anna: [Anna, her, She], her keys: [her keys, them]]"


def pipeline(**options):
    """With the linear model, since these tests name links that another might draw otherwise."""
    return neuralcoref.add_to_pipe(spacy.blank("en"), model="en-fast", **options)


def wordings(doc):
    return [[mention.text for mention in cluster] for cluster in doc._.coref_clusters]


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


def test_doc_attributes(en_core_web_sm):
    nlp = en_core_web_sm()
    assert neuralcoref.add_to_pipe(nlp) is nlp
    assert nlp.pipe_names[-1] == "neuralcoref"
    doc = nlp(TEXT)
    assert doc._.has_coref is True
    assert str(doc._.coref_clusters) == CLUSTERS
    assert doc._.coref_resolved == "Anna lost Anna's keys. Anna found Anna's keys later."


def test_defaults_before_the_component_and_without_chains(nlp):
    doc = nlp.make_doc("Hello there.")
    assert (doc._.has_coref, doc._.coref_clusters, doc._.coref_resolved) == (False, None, "")
    for text in ("Hello there.", ""):
        doc = nlp(text)
        assert (doc._.has_coref, doc._.coref_clusters, doc._.coref_resolved) == (False, [], text)


def test_clusters_spans_and_tokens(nlp):
    doc = nlp(TEXT)
    anna, keys = doc._.coref_clusters
    assert (anna.i, keys.i, len(anna), keys.main, keys[-1]) == (0, 1, 3, doc[2:4], doc[7:8])
    assert list(anna) == anna.mentions
    assert anna.mentions[-1]._.coref_cluster.main == doc[0:1]
    assert (doc[2:4]._.is_coref, doc[1:3]._.is_coref, doc[1:3]._.coref_cluster) == (True, False, None)
    assert (doc[2]._.in_coref, doc[2]._.coref_clusters) == (True, [anna, keys])
    assert (doc[1]._.in_coref, doc[1]._.coref_clusters) == (False, [])


def test_scores_are_probabilities_and_a_mention_stands_for_no_antecedent(nlp):
    doc = nlp(TEXT)
    anna, them = doc[0:1], doc[7:8]
    assert doc._.coref_scores[anna] == {anna: 1.0}
    scores = them._.coref_scores
    assert [scores] == [doc._.coref_scores[them]] == doc[7]._.coref_scores
    assert max(scores, key=scores.get) == doc[2:4]
    assert sum(scores.values()) == pytest.approx(1, abs=0.01)
    assert pipeline(store_scores=False)(TEXT)._.coref_scores is None


def test_the_blacklist_leaves_out_the_speakers(nlp):
    text = "I think that I left my hat at home."
    assert wordings(nlp(text)) == []
    assert wordings(pipeline(blacklist=False)(text)) == [["I", "I", "my"]]


def test_greedyness_trades_precision_for_recall():
    text = (
        "The council closed a school and a library. Parents wrote to the mayor, and teachers marched. "
        "The building stood empty. They said the decision was a mistake, and it hurt the town."
    )
    counts = [sum(len(c) - 1 for c in pipeline(greedyness=g)(text)._.coref_clusters) for g in (0, 0.5, 1)]
    assert 0 == counts[0] < counts[1] < counts[2]


def test_a_greedier_default_model_keeps_its_mentions():
    usual, greedy = (neuralcoref.add_to_pipe(spacy.blank("en"), greedyness=g)(TEXT) for g in (0.5, 0.51))
    assert wordings(usual) == wordings(greedy) != []
    assert str(list(usual._.coref_scores)) == str(list(greedy._.coref_scores))


def test_distances_limit_the_links():
    text = "Anna met Tom in Paris in May. She liked Paris."
    assert wordings(pipeline()(text)) == [["Anna", "She"], ["Paris", "Paris"]]
    assert wordings(pipeline(max_dist=0)(text)) == [["Paris", "Paris"]]
    assert wordings(pipeline(max_dist=0, max_dist_match=0)(text)) == []


@pytest.mark.parametrize(("first", "second", "she"), [("woman", "man", "Qirel"), ("boy", "actress", "Vosk")])
def test_conv_dict_describes_rare_names(first, second, she, tmp_path):
    nlp = pipeline(conv_dict={"Qirel": [first]})
    nlp.get_pipe("neuralcoref").set_conv_dict({"Vosk": [second]})
    nlp.to_disk(tmp_path)
    for each in (nlp, spacy.load(tmp_path)):
        assert wordings(each("Qirel met Vosk. She smiled.")) == [[she, "She"]]


def test_the_component_alone_takes_options_in_a_call(nlp):
    coref = neuralcoref.NeuralCoref(nlp.vocab, "en-fast")
    assert str(coref(nlp.make_doc(TEXT))._.coref_clusters) == CLUSTERS
    assert coref(nlp.make_doc(TEXT), greedyness=0)._.coref_clusters == []


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_annotations_survive_pickle_docbin_and_processes(nlp):
    doc = nlp(TEXT)
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    copies = [
        pickle.loads(pickle.dumps(doc)),
        pickle.loads(pickle.dumps(nlp))(TEXT),
        *DocBin(store_user_data=True).from_bytes(stored).get_docs(nlp.vocab),
        *nlp.pipe([TEXT, TEXT], n_process=2, batch_size=1),
    ]
    for copy in copies:
        assert str(copy._.coref_clusters) == CLUSTERS
        assert str(copy._.coref_scores) == str(doc._.coref_scores)


@pytest.mark.parametrize(
    "options", [{"greediness": 1}, {"greedyness": 2}, {"max_dist": -1}, {"conv_dict": [1]}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(CoreftreeError, match=next(iter(options))):
        pipeline(**options)


@pytest.mark.parametrize("stored", [False, True])
def test_a_doc_cut_out_of_another_keeps_the_clusters_inside_it(nlp, stored):
    whole = nlp("Tom said that he was tired. " + TEXT)
    if stored:
        data = DocBin(docs=[whole], store_user_data=True).to_bytes()
        (whole,) = DocBin().from_bytes(data).get_docs(nlp.vocab)
    before = wordings(whole)
    first, rest, last = (whole[a:b].as_doc(copy_user_data=True) for a, b in ((0, 7), (7, 17), (12, 17)))
    assert wordings(first) == [["Tom", "he"]]
    assert str(rest._.coref_clusters) == CLUSTERS
    assert rest[5]._.coref_clusters[0].main == rest[0:1] and rest[2:4]._.is_coref
    assert rest[0:1] in rest._.coref_scores[rest[2:3]]
    assert (first._.has_coref, last._.has_coref, last._.coref_clusters) == (True, False, [])
    assert wordings(rest[0:4].as_doc(copy_user_data=True)) == [["Anna", "her"]]
    assert wordings(whole) == before


def test_pipe_accepts_n_threads(nlp):
    docs = nlp.get_pipe("neuralcoref").pipe(map(nlp.make_doc, [TEXT]), batch_size=8, n_threads=4)
    assert [str(doc._.coref_clusters) for doc in docs] == [CLUSTERS]
