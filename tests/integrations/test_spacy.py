import pickle
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin

import coreftree
from coreftree import CoreftreeError, CoreftreeWarning
from coreftree.integrations import spacy_component  # noqa: F401  Registers it in a bare checkout too.

TEXT = "Anna lost her keys. She found them later."
CHAINS = {"coref_clusters_1": ["Anna", "her", "She"], "coref_clusters_2": ["her keys", "them"]}
REWRITTEN = "Anna lost Anna's keys. Anna found Anna's keys later."


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("coreftree", config=config)
    return nlp


def groups(doc):
    return {key: [span.text for span in group] for key, group in doc.spans.items()}


def confidences(doc):
    return [list(group.attrs["confidences"]) for group in doc.spans.values()]


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


def test_spacy_finds_the_component_and_other_pipelines_do_not_pay_for_it():
    script = f"""
import sys, spacy
nlp = spacy.blank("en")
assert "numba" not in sys.modules and "coreftree.systems" not in sys.modules
nlp.add_pipe("coreftree")
print(nlp({TEXT!r})._.coref_resolved)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (run.stdout.strip(), run.stderr) == (REWRITTEN, "")


def test_a_blank_pipeline_gives_what_the_resolver_gives(nlp):
    doc, result = nlp(TEXT), coreftree.load("en")(TEXT)
    assert groups(doc) == CHAINS
    assert confidences(doc) == [[mention.confidence for mention in chain] for chain in result.chains]
    assert [group.attrs["main"] for group in doc.spans.values()] == [0, 0]


def test_after_a_trained_pipeline_nothing_else_changes(en_core_web_sm):
    nlp = en_core_web_sm()
    before = nlp(TEXT)
    nlp.add_pipe("coreftree")
    after = nlp(TEXT)
    assert groups(after) == CHAINS
    assert after.to_json()["tokens"] == before.to_json()["tokens"]
    assert after.to_json()["ents"] == before.to_json()["ents"]


def test_white_space_tokens_do_not_shift_the_spans(nlp):
    assert groups(nlp("\n\n  Anna  lost her keys.\n\n\tShe found   them later.\n")) == CHAINS


@pytest.mark.parametrize("text", ["", " \n", "Hello", "🙂"])
def test_a_text_without_chains(nlp, text):
    doc = nlp(text)
    assert (groups(doc), doc._.coref_resolved) == ({}, text)


def test_a_second_pass_leaves_no_old_group(nlp):
    doc = nlp(TEXT)
    doc.spans["coref_clusters_mine"] = [doc[:1]]
    assert groups(pipeline(model="en-fast", threshold=1.0)(doc)) == {"coref_clusters_mine": ["Anna"]}


def test_prefix_and_rewrite():
    doc = pipeline(model="en-fast", prefix="entity", rewrite="all")(
        "Maria Lopez opened a bakery. Lopez baked all night."
    )
    assert groups(doc) == {"entity_1": ["Maria Lopez", "Lopez"]}
    assert doc._.coref_resolved == "Maria Lopez opened a bakery. Maria Lopez baked all night."


def through_docbin(doc):
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin(store_user_data=True).from_bytes(stored).get_docs(spacy.blank("en").vocab))


@pytest.mark.parametrize(
    "copy",
    [
        lambda doc: pickle.loads(pickle.dumps(doc)),
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        through_docbin,
        Doc.copy,
    ],
)
def test_docs_survive_serialising(nlp, copy):
    doc = nlp(TEXT)
    copied = copy(doc)
    assert (groups(copied), copied._.coref_resolved) == (CHAINS, REWRITTEN)
    assert confidences(copied) == confidences(doc)


def test_a_pipeline_survives_pickle_and_disk(nlp, tmp_path):
    nlp(TEXT)
    nlp.to_disk(tmp_path)
    assert groups(spacy.load(tmp_path)(TEXT)) == groups(pickle.loads(pickle.dumps(nlp))(TEXT)) == CHAINS
    assert not list(tmp_path.rglob("*.coreftree"))
    assert repr(spacy.load(tmp_path).get_pipe("coreftree").resolver) == repr(coreftree.load())


def test_a_saved_pipeline_holds_its_own_model(nlp, model_file, tmp_path):
    own = pipeline(model=str(model_file))
    expected = confidences(own(TEXT))
    own.to_disk(tmp_path / "pipeline")
    data = own.to_bytes()
    model_file.unlink()
    assert confidences(spacy.load(tmp_path / "pipeline")(TEXT)) == expected != confidences(nlp(TEXT))
    assert confidences(pipeline(model=str(model_file)).from_bytes(data)(TEXT)) == expected


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("processes", [1, 2])
def test_pipe_gives_what_single_calls_give(nlp, processes):
    texts = [TEXT, "", "Tom said that he was tired.", "No one came."] * 2
    expected = [(groups(doc), doc._.coref_resolved) for doc in map(nlp, texts)]
    docs = nlp.pipe(texts, n_process=processes, batch_size=3)
    assert [(groups(doc), doc._.coref_resolved) for doc in docs] == expected


def test_a_refused_doc_goes_to_the_error_handler_alone(monkeypatch):
    monkeypatch.setattr("coreftree.parsing.plain_text.MAX_TOKENS", 20)
    nlp, refused = pipeline(), []
    texts = [TEXT, "word " * 30, TEXT]
    with pytest.raises(CoreftreeError, match="more than 20 tokens"):
        list(nlp.pipe(texts))
    nlp.set_error_handler(lambda name, component, docs, error: refused.extend(doc.text for doc in docs))
    assert [groups(doc) for doc in nlp.pipe(texts)] == [CHAINS, CHAINS]
    assert refused == [texts[1]]


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"threshold": 2.0}, "threshold"),
        ({"rewrite": "some"}, "rewrite"),
        ({"model": "nil"}, "no such model"),
    ],
)
def test_a_bad_config_is_refused(config, cause):
    with pytest.raises(CoreftreeError, match=cause):
        pipeline(**config)(TEXT)


def test_a_pipeline_in_another_language_gets_a_warning():
    nlp = spacy.blank("de")
    nlp.add_pipe("coreftree", config={"model": "en"})
    with pytest.warns(CoreftreeWarning, match="'en' and the pipeline for 'de'"):
        nlp("Anna schläft.")
