"""`encoder-trees` without a parser, on a tiny encoder, from text and character offsets alone."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from systems.encoder_trees.tiny import DEV, TRAIN

import coreftree
from coreftree import Chain, CoreftreeError
from coreftree.resolver.internals import model_of
from coreftree.scoring.metrics import score_clusters

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
pytestmark = pytest.mark.filterwarnings("ignore:.*is in English, but")


def ranges(document):
    return [[(mention.start, mention.end) for mention in chain] for chain in document.chains]


def write_offsets(documents, path):
    records = ({"text": document.text, "clusters": ranges(document)} for document in documents)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def conll(resolver):
    return score_clusters((ranges(key), ranges(resolver(key.text).document)) for key in DEV).conll


@pytest.fixture(scope="module")
def unigram(tmp_path_factory):
    """An encoder of XLM-RoBERTa's kind, with some pieces that the stories never use."""
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    folder, marks = tmp_path_factory.mktemp("unigram"), ["<s>", "<pad>", "</s>", "<unk>"]
    words = sorted({f"▁{word}" for story in (*TRAIN, *DEV) for word in story.words})
    pieces = [*marks, *words, *"▁.,", *"абвгдежзиклмнопрст"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=3))
    tokenizer.add_special_tokens(marks)
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing(
        "<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    tokenizer.save(str(folder / "tokenizer.json"))
    sizes = {"hidden_size": 24, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    config = transformers.XLMRobertaConfig(vocab_size=len(pieces), max_position_embeddings=130, **sizes)
    torch.manual_seed(0)
    transformers.XLMRobertaModel(config).save_pretrained(folder)
    return str(folder)


def train(encoder, corpus, **config):
    config = {"parser_free": True, "encoder": encoder, "tuned_layers": 1, "adapter_rank": 2, **config}
    return coreftree.train(corpus, system="encoder-trees", language="sme", config={"epochs": 1, **config})


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("offsets")
    return write_offsets(TRAIN, folder / "train.jsonl"), write_offsets(DEV, folder / "dev.jsonl")


@pytest.fixture(scope="module")
def teacher(unigram, files):
    return train(unigram, files[0], epochs=4, learning_rate=0.003)


def test_it_learns_from_offsets_and_resolves_plain_text(teacher, tmp_path):
    assert conll(teacher) > 75
    teacher.save(tmp_path / "model")
    loaded = coreftree.load(tmp_path / "model")
    assert loaded(DEV[0].text).to_dict() == teacher(DEV[0].text).to_dict()
    assert loaded.language == "sme" and loaded.info()["layers"] == []


def test_given_tokens_and_given_mentions_are_kept(teacher):
    tokens = ["Anna Berg", "found", "a", "boat", ".", "She", "sold", "it", "."]
    assert list(teacher(tokens).document.words) == tokens
    key = DEV[0]
    given = {span for chain in ranges(key) for span in chain}
    assert {span for chain in ranges(teacher(key, gold_mentions=True).document) for span in chain} == given


def test_a_pickled_result_explains_its_links_as_before(teacher):
    result = teacher(DEV[0].text)
    again = pickle.loads(pickle.dumps(result))
    for link in result.links:
        explanation = result.explain(link.anaphor)
        assert explanation.chosen.antecedent == link.antecedent and explanation.reasons
        assert again.explain(link.anaphor) == explanation


def test_links_cross_windows_and_offsets_slice_the_source(teacher):
    text = "<p>" + "</p>\n<p><b></b>".join([DEV[0].text] * 6) + "</p>"
    result = teacher(text, markup="html")
    assert all(text[m.start : m.end] == m.text for chain in result.chains for m in chain)
    assert max(chain.mentions[-1].start - chain.mentions[0].start for chain in result.chains) > len(text) / 2


@pytest.mark.parametrize("text", ["", " \n", ".", "\u200f", "\ud800"])
def test_a_text_without_words_has_no_chains(teacher, text):
    assert teacher(text).chains == ()


def test_the_command_goes_on_from_a_model_in_another_language(teacher, files, cli, tmp_path):
    teacher.save(tmp_path / "start")
    arguments = files[0], "--dev", files[1], "--language", "smj", "--start-from", tmp_path / "start"
    assert cli("train", *arguments, "-o", tmp_path / "mine").status == 0
    mine = coreftree.load(tmp_path / "mine")
    assert mine.language == "smj" and conll(mine) > 75
    assert mine.info()["training"]["dev"]["conll"] == pytest.approx(conll(mine), abs=3)


def test_a_corpus_with_singletons_teaches_them(unigram, tmp_path):
    alone = [story.with_chains(Chain((m,)) for chain in story.chains for m in chain) for story in TRAIN[:8]]
    resolver = train(
        unigram, write_offsets([*TRAIN[8:], *alone], tmp_path / "train.jsonl"), learning_rate=0.003
    )
    assert resolver.info()["singletons"]
    assert any(len(chain) == 1 for chain in resolver(DEV[0].text.partition(".")[0]).chains)


def test_a_student_is_cut_from_its_teacher_and_refuses_what_it_cannot_spell(teacher, files, cli, tmp_path):
    teacher.save(tmp_path / "teacher")
    settings = "encoder_heads = 1\nencoder_neurons = 16\nencoder_vocabulary = 1000\nlearning_rate = 0.001\n"
    (tmp_path / "student.toml").write_text(settings)
    arguments = "--teacher", tmp_path / "teacher", "--config", tmp_path / "student.toml"
    assert cli("distil", files[0], *arguments, "-o", tmp_path / "student").status == 0
    student = coreftree.load(tmp_path / "student")
    small, whole = (model_of(one).scorer.stored.base() for one in (student, teacher))
    assert (small.architecture.heads, small.neurons) == (1, 16) and conll(student) > 70
    assert len(small.arrays["words.codes"]) < len(whole.arrays["words.weight"])
    assert teacher("где он живет").text
    with pytest.raises(CoreftreeError, match=r"cannot spell.*xx-accurate"):
        student("где он живет")


def test_the_reasons_add_up_to_the_lead(teacher):
    model = model_of(teacher)
    arcs, encoded, scores, *_ = model.analyse(replace(DEV[0], chains=()))
    root = int(arcs.offsets[-2])
    for rival in (root, root + 2):
        reasons = model.scorer.reasons(arcs, encoded, root + 1, rival)
        assert len(reasons) > 1
        assert np.isclose(
            sum(reason.weight for reason in reasons), scores[root + 1] - scores[rival], atol=1e-3
        )
