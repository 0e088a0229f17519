import sys

import numpy as np
import pytest
from systems.stories import CORPUS, VECTORS, arc_scores, links, same_scores, story, train

import coreftree
from coreftree import CoreftreeError, Document

WUGGLE, FEPLE = story("zorb", "wuggle"), story("zorb", "feple")

pytestmark = pytest.mark.usefixtures("neural")


@pytest.fixture(scope="module")
def resolver(neural, vectors):
    return train("deep-coref", embeddings=vectors, epochs=2)


def test_pretrained_vectors_carry_over_to_unseen_words(resolver):
    assert links(resolver, WUGGLE)
    assert not links(resolver, FEPLE)


def test_without_unseen_vectors_only_unseen_words_change(resolver, vectors):
    blind = train("deep-coref", embeddings=vectors, epochs=2, unseen_vectors=False)
    assert not np.array_equal(arc_scores(blind, WUGGLE), arc_scores(resolver, WUGGLE))
    assert np.array_equal(arc_scores(blind, CORPUS[0]), arc_scores(resolver, CORPUS[0]))


def test_unseen_words_get_random_vectors_that_a_saved_model_repeats(vectors, tmp_path):
    resolver = train("deep-coref", CORPUS[:2], embeddings=vectors, epochs=1, unseen_vectors=False)
    known, first, again, other, blank = resolver._model.scorer.embedder.vectors(
        ["zorb", "qa", "qa", "qo", ""]
    )
    assert np.array_equal(first, again)
    assert abs(np.corrcoef(first, other)[0, 1]) < 0.5
    assert np.mean(first.astype(float) ** 2) == pytest.approx(1, abs=0.4)
    assert known.any()
    assert not blank.any()
    resolver.save(tmp_path / "model")
    unseen = story("zorb", "qa")
    assert np.array_equal(
        arc_scores(coreftree.load(tmp_path / "model"), unseen), arc_scores(resolver, unseen)
    )


def test_reward_rescaling_learns_the_links_with_other_weights(resolver, vectors):
    rewarded = train("deep-coref", embeddings=vectors, epochs=2, reward_rescaling=True)
    assert links(rewarded, WUGGLE)
    assert not np.array_equal(arc_scores(rewarded, WUGGLE), arc_scores(resolver, WUGGLE))


def test_training_goes_on_from_a_model_without_its_vectors_or_pretraining(resolver):
    log, before = [], arc_scores(resolver, WUGGLE)
    adapted = coreftree.train(CORPUS[:1], start_from=resolver, config={"epochs": 1}, progress=log.append)
    assert not any("pretraining" in line for line in log)
    assert links(adapted, WUGGLE)
    assert np.array_equal(arc_scores(resolver, WUGGLE), before)


def test_the_default_embeddings_are_asked_for_at_their_pinned_commit(monkeypatch):
    asked = []

    def download(repository, file, *, revision):
        asked.append((repository, revision))
        raise OSError("no network")

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    for config in ({}, {"embeddings": "some/model@v2"}):
        with pytest.raises(CoreftreeError, match="no network"):
            coreftree.train(CORPUS[:1], system="deep-coref", config=config)
    assert [len(asked[0][1]), asked[1]] == [40, ("some/model", "v2")]


def test_the_stages_run_in_order(vectors):
    log = []
    config = {"embeddings": vectors, "epochs": 3}
    coreftree.train(CORPUS[:2], system="deep-coref", config=config, progress=log.append)
    stages = [line.partition(",")[0] for line in log if "epoch" in line]
    assert (
        stages == ["pretraining on all pairs"] * 2 + ["pretraining on top pairs"] * 2 + ["root loss 0.8"] * 3
    )


def test_a_model_outlives_its_vectors_and_their_folder(cli, tmp_path):
    folder = tmp_path / "private-folder"
    folder.mkdir()
    (folder / "mine.vec").write_text(VECTORS)
    (folder / "settings.toml").write_text('embeddings = "mine.vec"\nepochs = 2\n')
    model = tmp_path / "model"
    coreftree.train(CORPUS, system="deep-coref", config=folder / "settings.toml", output=model)
    (folder / "mine.vec").unlink()
    moved = model.rename(tmp_path / "moved")
    assert links(coreftree.load(moved), WUGGLE)
    assert not links(coreftree.load(moved), FEPLE)
    assert b"private-folder" not in moved.read_bytes()
    assert "mine.vec" in cli("info", moved).out


def test_dropping_words_needs_no_vectors():
    resolver = train("deep-coref", CORPUS[::2], embeddings="/no/such/file.txt", words="drop", epochs=2)
    result = resolver(FEPLE)
    assert result.explain(result.chains[0].mentions[1]).reasons


def test_the_extra_features_go_together(vectors):
    tagged = story("zorb", "wug", tag="FW")
    config = {"embeddings": vectors, "epochs": 1}
    assert not same_scores(train("deep-coref", CORPUS[:2], **config), CORPUS[0], tagged)
    assert same_scores(
        train("deep-coref", CORPUS[:2], without_features=["extra"], **config), CORPUS[0], tagged
    )


def test_a_models_input_embeddings_are_stored_with_their_tokenizer(tmp_path):
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    pieces = {"[UNK]": 0, "wug": 1, "fep": 2, "##let": 3, "zorb": 4}
    tokenizer = Tokenizer(models.WordPiece(pieces, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, unk_token="[UNK]").save_pretrained(tmp_path / "bert")
    sizes = {"hidden_size": 4, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 4}
    bert = BertModel(BertConfig(vocab_size=5, **sizes))
    bert.get_input_embeddings().weight.data = torch.eye(5, 4).roll(1, 0)
    bert.save_pretrained(tmp_path / "bert")

    train("deep-coref", embeddings=str(tmp_path / "bert"), epochs=2).save(tmp_path / "model")
    (tmp_path / "bert").rename(tmp_path / "gone")
    resolver = coreftree.load(tmp_path / "model")
    assert links(resolver, story("zorb", "wuglet"))
    assert not links(resolver, story("zorb", "feplet"))
    assert same_scores(resolver, story("zorb", "\ud83d"), story("zorb", "?"))


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(CoreftreeError, match="cannot load the embeddings"):
        train("deep-coref", embeddings=str(tmp_path))


def test_without_the_extra_the_remedy_is_named(resolver, tmp_path, monkeypatch):
    resolver.save(tmp_path / "model")
    monkeypatch.setitem(sys.modules, "torch", None)
    for attempt in (lambda: train("deep-coref"), lambda: coreftree.load(tmp_path / "model")):
        with pytest.raises(CoreftreeError, match=r"coreftree\[neural\]"):
            attempt()


def test_an_inputs_influence_is_what_the_score_loses_without_it(resolver):
    scorer, inputs = resolver._model.scorer, resolver._model.analyse(WUGGLE).encoded
    blanked = inputs.pretrained.copy()
    blanked[1, 0] = 0  # The anaphor's head, which is unseen and so has no tuned vector.
    lost = scorer.scores(inputs) - scorer.scores(inputs._replace(pretrained=blanked))
    assert [scorer.network.influence(inputs, arc)[0] for arc in (1, 2)] == pytest.approx(lost[1:], abs=1e-4)
    assert abs(lost[1:]).min() > 1e-2


def test_what_two_links_share_is_no_reason_between_them(resolver):
    document = Document.from_sentences(
        [["zorb"], ["fep"], ["wug"]],
        tags=("NN",) * 3,
        upos=("NOUN",) * 3,
        heads=(-1,) * 3,
        deprels=("root",) * 3,
    )
    arcs, inputs, *_ = resolver._model.analyse(document)
    near, far = np.flatnonzero((arcs.j == 2) & (arcs.i >= 0))
    names = [reason.template for reason in resolver._model.scorer.reasons(arcs, inputs, near, far)]
    assert names
    assert all(name.endswith("_i") or name in ("sentences", "mentions", "extra_tokens") for name in names)


def test_a_document_of_one_mention_trains_and_resolves(vectors):
    lone = Document.from_sentences([["zorb"]], tags=("NN",), upos=("NOUN",), heads=(-1,), deprels=("root",))
    assert not links(train("deep-coref", [CORPUS[0], lone], embeddings=vectors, epochs=1), lone)
