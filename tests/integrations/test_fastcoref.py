"""Code as fastcoref's users write it, with only the import changed."""

import json
import pickle

import pytest
import spacy

from coreftree import CoreftreeError, CoreftreeWarning
from coreftree.integrations import neuralcoref
from coreftree.integrations.fastcoref import (
    CorefTrainer,
    FCoref,
    LingMessCoref,
    TrainingArgs,
    spacy_component,  # noqa: F401
)

TEXT = "Anna lost her keys. She found them later."
TOKENS = ["Anna", "lost", "her", "keys", ".", "She", "found", "them", "later", "."]
STRINGS = [["Anna", "her", "She"], ["her keys", "them"]]
OFFSETS = [[(0, 4), (10, 13), (20, 23)], [(10, 18), (30, 34)]]


@pytest.mark.parametrize("kind", [FCoref, LingMessCoref])
def test_one_text_gives_one_result_and_a_batch_a_list(kind):
    model = kind(device="cuda:0")
    result = model.predict(texts=TEXT)
    assert (result.text, result.get_clusters()) == (TEXT, STRINGS)
    assert result.get_clusters(as_strings=False) == OFFSETS
    assert [r.get_clusters() for r in model.predict([TEXT, ""], max_tokens_in_batch=100)] == [STRINGS, []]
    assert model.predict([]) == []


def test_a_pipeline_of_the_user_tokenises():
    assert FCoref(nlp=spacy.blank("en")).predict(TEXT).get_clusters(as_strings=False) == OFFSETS


def test_tokens_give_token_offsets():
    one, (other,) = (FCoref().predict(texts, is_split_into_words=True) for texts in (TOKENS, [TOKENS]))
    assert one.get_clusters(as_strings=False) == [[(0, 1), (2, 3), (5, 6)], [(2, 4), (7, 8)]]
    assert other.get_clusters()[1] == [["her", "keys"], ["them"]]
    assert one.get_logit((0, 1), (5, 6)) > 0


def test_logits():
    result = pickle.loads(pickle.dumps(FCoref().predict(TEXT)))
    (anna, _, she), (_, them) = OFFSETS
    assert result.get_logit(span_i=anna, span_j=she) == result.get_logit(she, anna) > 0
    assert result.get_logit(anna, them) < 0
    with pytest.raises(ValueError, match="'nna' at"):
        result.get_logit((1, 4), she)


def test_output_file(tmp_path):
    FCoref().predict([TEXT, "Hello."], output_file=tmp_path / "out.jsonl")
    first, second = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert first == {"text": TEXT, "clusters": json.loads(json.dumps(OFFSETS)), "clusters_strings": STRINGS}
    assert second["clusters"] == []


def test_refusals(tmp_path):
    with pytest.raises(CoreftreeError, match="is_split_into_words=False"):
        FCoref().predict([TOKENS])
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(CoreftreeError, match="transformer's weights"):
        FCoref(tmp_path)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_the_spacy_component():
    nlp = spacy.blank("en")
    config = {"model_architecture": "LingMessCoref", "model_path": "biu-nlp/lingmess-coref", "device": "cpu"}
    nlp.add_pipe("fastcoref", config=config)
    doc = nlp(TEXT)
    assert (doc._.coref_clusters, doc._.resolved_text) == (OFFSETS, "")
    options = {"component_cfg": {"fastcoref": {"resolve_text": True}}}
    for doc in (
        nlp(TEXT, **options),
        *nlp.pipe([TEXT], **options),
        *nlp.pipe([TEXT], n_process=2, **options),
    ):
        assert doc._.coref_clusters == OFFSETS
        assert doc._.resolved_text == "Anna lost Anna's keys. Anna found Anna's keys later."


def test_each_doc_has_the_clusters_of_the_drop_in_that_made_it():
    fast = spacy.blank("en")
    fast.add_pipe("fastcoref")
    first, second = fast(TEXT), neuralcoref.add_to_pipe(spacy.blank("en"))(TEXT)
    assert first._.coref_clusters == OFFSETS
    assert second._.coref_clusters[0].main.text == "Anna"


def training_line(name, pronoun, layout):
    sentences = [[name, "opened", "the", "door", "."], [pronoun, "smiled", "."]]
    if layout == "text":
        text = f"{name} opened the door. {pronoun} smiled."
        start = text.index(f"{pronoun} smiled")
        return {"text": text, "clusters": [[[0, len(name)], [start, start + len(pronoun)]]]}
    words = sentences if layout == "sentences" else sentences[0] + sentences[1]
    return {layout: words, "clusters": [[[0, 0], [5, 5]]]}


@pytest.mark.parametrize("layout", ["text", "tokens", "sentences"])
def test_training_gives_a_model_that_fcoref_loads(layout, tmp_path):
    people = [("Anna", "She"), ("Tom", "He"), ("Maria", "She"), ("Paul", "He")] * 5
    file = tmp_path / "train.jsonlines"
    file.write_text("".join(json.dumps(training_line(*person, layout)) + "\n" for person in people))
    args = TrainingArgs(
        output_dir=tmp_path / "out", model_name_or_path="biu-nlp/f-coref", device="cuda:2", epochs=3
    )
    trainer = CorefTrainer(args=args, train_file=file, dev_file=file, test_file=file)
    with pytest.warns(CoreftreeWarning, match="not fine-tuned"):
        trainer.train()
    assert trainer.evaluate(test=True)["f1"] == trainer.evaluate()["f1"] == 1
    result = FCoref(tmp_path / "out" / "model").predict("Julia opened the door. She smiled.")
    assert result.get_clusters() == [["Julia", "She"]]
    args.model_name_or_path = ""
    with pytest.raises(CoreftreeError, match="a model here already"):
        trainer.train()


def test_clusters_are_keys_of_the_char_map():
    result = FCoref().predict(TEXT)
    assert result.clusters[1] == ((2, 3), (7, 7))
    assert [[result.char_map[mention][1] for mention in cluster] for cluster in result.clusters] == OFFSETS
    assert result.reverse_char_map[10, 18] == (result.char_map[2, 3][0], (2, 3))
    assert FCoref().predict("").char_map == {}


def test_a_doc_cut_out_of_another_has_offsets_of_its_own():
    nlp = spacy.blank("en")
    nlp.add_pipe("fastcoref")
    whole = nlp("Tom said that he was tired. " + TEXT)
    assert whole[7:].as_doc(copy_user_data=True)._.coref_clusters == OFFSETS
