"""Pickles and spaCy's files that the releases stored open whole."""

import pickle
import shutil
from dataclasses import fields, is_dataclass

import pytest
import spacy
from spacy.tokens import DocBin
from stored.pins import FILES, FOLDER, TEXT, annotations, contents, links, load, pinned, stored, unpickled

import coreftree
from coreftree.integrations import neuralcoref, spacy_component  # noqa: F401
from coreftree.integrations.fastcoref import spacy_component as fastcoref_component  # noqa: F401

ANNOTATIONS = {1: pinned("spacy-1")[0], 2: pinned("spacy-2")}
each_release = pytest.mark.parametrize("release", [1, 2])


def unset_fields(value, seen):
    """A slotted dataclass pickles by position, so an old pickle leaves a field that was added since unset."""
    if id(value) in seen:
        return
    seen.add(id(value))
    if is_dataclass(value) and not isinstance(value, type):
        names = [field.name for field in fields(value)]
        yield from (f"{type(value).__name__}.{name}" for name in names if not hasattr(value, name))
        parts = [getattr(value, name, None) for name in names]
    elif isinstance(value, dict | coreftree.Result):
        parts = (value if isinstance(value, dict) else vars(value)).values()
    else:
        parts = value if isinstance(value, list | tuple) else ()
    for part in parts:
        yield from unset_fields(part, seen)


@pytest.mark.parametrize("name", sorted(path.name.split(".")[0] for path in FOLDER.glob("*.pickle.gz")))
def test_no_field_is_left_unset(name):
    assert set(unset_fields(unpickled(name), set())) == set()


@each_release
def test_a_resolver(release):
    found = links(unpickled(f"resolver-{release}")(TEXT))
    assert found and found == links(load(f"predicted-layers-{release}")(TEXT))


@pytest.mark.parametrize(
    ("release", "languages"), [(1, ["en", "xx", "en"]), (2, ["en", "en", "xx", "zh", "ar", "en"])]
)
def test_a_resolver_that_names_a_bundled_model_gets_the_current_one(release, languages, en):
    resolvers = unpickled(f"named-resolvers-{release}")
    assert [resolver.language for resolver in resolvers] == languages
    assert links(resolvers[0](TEXT)) == links(en(TEXT))
    (document,) = coreftree.read(FOLDER / "probe.conllu")
    assert all(resolver(document).chains for resolver in resolvers if resolver.language in ("en", "xx"))


@pytest.mark.parametrize("name", FILES)
def test_a_document_of_release_1_is_what_its_file_gives_today(name, tmp_path):
    document = unpickled("documents-1")[FILES.index(name)]
    coreftree.write([document], tmp_path / name)
    (fresh,) = coreftree.read(tmp_path / name)
    assert document == fresh and document.layers == fresh.layers and len(document.chains) > 2
    assert pickle.loads(pickle.dumps(document)) == document

    def with_one_chain(source):
        coreftree.write([source.with_chains(source.chains[:1])], tmp_path / name)
        return (tmp_path / name).read_text()

    assert with_one_chain(document) == with_one_chain(fresh)
    assert load("predicted-layers-1")(document).to_dict() == load("predicted-layers-1")(fresh).to_dict()


@pytest.mark.parametrize("name", pinned("documents-2"))
def test_a_document_of_release_2_can_be_resolved_and_written(name, tmp_path):
    document = unpickled("documents-2")[name]
    assert contents(document) == pinned("documents-2")[name]
    result = coreftree.load("en-fast")(document)
    assert result.chains and result.text == document.text
    own_format = name if name.endswith((".conll", ".conllu", ".jsonlines", ".csv")) else "story.jsonl"
    coreftree.write([result.document], tmp_path / own_format)
    assert len(list(coreftree.read(tmp_path / own_format))) == 1


def check_the_views(result):
    link = result.links[0]
    assert result.explain(link.anaphor).mention.start == link.anaphor.start
    assert "Maria Costa" in [entity.name for entity in result.entities]
    assert "Maria Costa" in [edit.replacement for edit in result.rewrite(threshold=0).edits]
    assert "Costa" in result.to_html() and "Costa" in str(result) and result.chunks(size=40)
    assert links(pickle.loads(pickle.dumps(result))) == links(result)


def test_a_result_of_release_1():
    result = unpickled("result-1")
    assert links(result) == pinned("predicted-layers-1") and result.to_dict()["text"] == TEXT
    check_the_views(result)


@pytest.mark.parametrize("name", pinned("results-2"))
def test_a_result_of_release_2(name):
    result = unpickled("results-2")[name]
    assert [contents(result.document), links(result)] == pinned("results-2")[name]
    check_the_views(result)


def test_a_result_keeps_its_known_entities_and_its_markup():
    results = unpickled("results-2")
    assert {entity.id: entity.name for entity in results["known"].entities}[7] == "Maria Costa"
    rewritten = results["page.html"].rewrite(threshold=0)
    assert rewritten.startswith("<h1>Boats</h1><p><b>Maria</b> Costa") and "<p>Maria Costa sold " in rewritten


@each_release
def test_what_results_and_scoring_return(release):
    returned = unpickled(f"returned-{release}")
    rewritten, edit = returned["rewritten"], returned["rewritten"].edits[0]
    assert (edit.original, rewritten[edit.new_start : edit.new_end]) == ("her", "Maria Costa")
    assert rewritten.to_original(edit.new_start) == edit.start
    assert returned["explanation"].to_dict()["chosen"]["antecedent"]["text"] == "Maria Costa"
    assert "refers to" in str(returned["explanation"])
    scores = returned["scores"]
    assert scores.conll == scores.to_dict()["muc"]["f1"] == 100 and "MUC" in str(scores)
    assert scores.differences["conll"].difference == 0


def test_an_error_and_a_result_of_fastcoref():
    returned = unpickled("returned-1")
    assert (returned["error"].cause, returned["error"].line) == ("a cause", 3)
    assert returned["fastcoref"].get_clusters() == ANNOTATIONS[1]["clusters"]
    assert returned["fastcoref"].get_logit((0, 11), (52, 55)) > 0


def test_entities_chunks_and_a_standalone_question():
    returned = unpickled("returned-2")
    for kind, records in pinned("returned-2").items():
        for value, record in zip(returned[kind], records, strict=True):
            assert {key: value.to_dict()[key] for key in record} == record and repr(value) and hash(value)
    assert returned["standalone"] == "Where does Maria Costa live?"


@each_release
def test_a_spacy_pipeline_with_all_three_components(release, tmp_path):
    shutil.unpack_archive(FOLDER / f"spacy-pipeline-{release}.tar.xz", tmp_path, filter="data")
    nlp = spacy.load(tmp_path)
    assert nlp.pipe_names == ["coreftree", "fastcoref", "neuralcoref"]
    found = annotations(nlp(TEXT))
    chains = load(f"predicted-layers-{release}")(TEXT).chains
    assert list(found["spans"].values()) == [[mention.text for mention in chain] for chain in chains]
    assert all(found.values())


@each_release
def test_a_spacy_component(release):
    doc = unpickled(f"spacy-component-{release}")(spacy.blank("xx")(TEXT))
    chains = load(f"predicted-layers-{release}")(TEXT).chains
    assert [len(group) for group in doc.spans.values()] == list(map(len, chains))


def test_a_spacy_component_that_names_a_bundled_model_gets_the_current_one(en):
    component = spacy.blank("xx").add_pipe("coreftree", config={"model": "en"})
    assert links(component.from_bytes(stored("spacy-en-1.component")).resolver(TEXT)) == links(en(TEXT))


@each_release
def test_spacy_docs(release):
    (doc,) = DocBin().from_bytes(stored(f"spacy-docs-{release}.spacy")).get_docs(spacy.blank("xx").vocab)
    assert annotations(doc) == ANNOTATIONS[release]
