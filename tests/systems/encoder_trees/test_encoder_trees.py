"""`encoder-trees` on a tiny encoder with random weights."""

import json
import pickle
import shutil
import string
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from treebank import as_dependencies, spans, stories

import coreftree
from coreftree import CoreftreeError, Document

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from coreftree.systems.encoder_trees import encoder as encoders  # noqa: E402
from coreftree.systems.encoder_trees.training import same_tree  # noqa: E402
from coreftree.systems.encoder_trees.windows import windows  # noqa: E402

TRAIN, DEV = ([as_dependencies(story) for story in stories(count, count)] for count in (20, 4))
SIZES = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 32}


def make_encoder(folder, kind="Bert", seed=0):
    words = sorted({word.lower() for story in TRAIN for word in story.words} - set(string.printable))
    letters = string.ascii_lowercase + string.punctuation
    pieces = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{x}" for x in letters), *words]
    folder.mkdir(exist_ok=True)
    (folder / "vocab.txt").write_text("\n".join(pieces))
    transformers.BertTokenizerFast.from_pretrained(folder).save_pretrained(folder)
    config = getattr(transformers, f"{kind}Config")(
        vocab_size=len(pieces), max_position_embeddings=130, pad_token_id=1, initializer_range=0.3, **SIZES
    )
    torch.manual_seed(seed)
    getattr(transformers, f"{kind}Model")(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return make_encoder(tmp_path_factory.mktemp("encoder"))


def train(folder, documents=TRAIN[:4], dev=None, seed=0, **config):
    config = {"encoder": folder, "tuned_layers": 2, "adapter_rank": 2, "epochs": 1, **config}
    return coreftree.train(documents, dev=dev, system="encoder-trees", config=config, seed=seed)


@pytest.fixture(scope="module")
def resolver(folder):
    return train(folder, TRAIN, DEV, epochs=2, learning_rate=0.003)


def repeated(story, times):
    size = len(story.words)
    columns = {name: getattr(story, name) * times for name in ("tags", "upos", "deprels", "speakers")}
    heads = tuple(head + turn * size * (head >= 0) for turn in range(times) for head in story.heads)
    sentences = [story.words[start:end] for start, end in story.sentences] * times
    return Document.from_sentences(sentences, heads=heads, **columns)


def test_it_learns_and_tunes_the_adapters(resolver):
    assert coreftree.score(DEV, [result.document for result in resolver.pipe(DEV)]).conll > 90
    arrays = resolver._model.scorer.state().arrays
    ups = [array for name, array in arrays.items() if ".up." in name]
    assert len(ups) == 12 and all(array.any() for array in ups)


def test_a_saved_or_pickled_model_gives_the_same_results(resolver, tmp_path):
    resolver.save(tmp_path / "model")
    for copy in (coreftree.load(tmp_path / "model"), pickle.loads(pickle.dumps(resolver))):
        assert copy(DEV[0]).to_dict() == resolver(DEV[0]).to_dict()


def test_threads_share_a_resolver(resolver):
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda story: resolver(story).to_dict(), DEV * 3))
    assert together == [resolver(story).to_dict() for story in DEV] * 3


def test_the_seed_decides_the_weights_and_the_callers_random_numbers_stay(folder, tmp_path):
    before = torch.get_rng_state()
    for name, seed in (("a", 0), ("b", 0), ("c", 1)):
        train(folder, seed=seed).save(tmp_path / name)
    assert torch.equal(before, torch.get_rng_state())
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    first, other = (coreftree.load(tmp_path / name)._model.scorer.state().arrays for name in "ac")
    assert not np.array_equal(first["head.text.weight"], other["head.text.weight"])


def test_chains_and_explanations_cross_windows(resolver, folder):
    long = repeated(DEV[0], 6)
    assert len(windows(long, encoders.load_encoder(folder, 8))) > 3
    result = resolver(long)
    assert (
        max(chain.mentions[-1].token_start - chain.mentions[0].token_start for chain in result.chains) > 200
    )
    explanations = [result.explain(link.anaphor) for link in result.links]
    assert [one.chosen.antecedent for one in explanations] == [link.antecedent for link in result.links]
    templates = {reason.template for one in explanations for reason in one.reasons}
    assert "encoder_vectors" in templates and len(templates) > 5
    json.dumps([one.to_dict() for one in explanations])


def test_a_reason_weighs_what_the_lead_loses_without_its_input(resolver, monkeypatch):
    model = resolver._model
    arcs, encoded, decision, *_ = model.analyse(repeated(DEV[0], 3))
    leads = [(int(chosen), int(root)) for chosen, root in zip(decision.best, arcs.offsets, strict=False)]
    weights = {
        (chosen, root): reason.weight
        for chosen, root in leads
        for reason in model.scorer.reasons(arcs, encoded, chosen, root)
        if reason.template == "encoder_vectors"
    }
    network = model.scorer.network
    whole = network.scores(encoded.candidates, encoded.passages, *encoded.read)
    project = network.head.project
    monkeypatch.setattr(network.head, "project", lambda views: 0 * project(views))
    lost = whole - network.scores(encoded.candidates, encoded.passages, *encoded.read)
    assert len(weights) > 5
    assert list(weights.values()) == pytest.approx([lost[a] - lost[b] for a, b in weights], abs=1e-3)


@pytest.mark.parametrize(
    "text", ["", "it", "she " * 300, "Anna \ud83d [SEP] lost her \u200b keys " + "a" * 5000]
)
def test_odd_text(resolver, text):
    assert resolver(text).text == text


WORDS = st.sampled_from(["she", "Anna", '"', "-", ".", "\u200b", "\ud83d", "[SEP]", "安娜", "x" * 300])


@given(st.lists(st.lists(WORDS, min_size=1, max_size=60), min_size=1, max_size=8), st.booleans())
def test_windows_cover_each_token_once_and_fit_the_encoder(folder, sentences, dialogue):
    encoder = encoders.load_encoder(folder, 8)
    count = sum(map(len, sentences))
    speakers = tuple(f"Speaker_{token // 3}" for token in range(count)) if dialogue else None
    found = windows(Document.from_sentences(sentences, speakers=speakers), encoder)
    assert (found[0].start, found[-1].end) == (0, count)
    assert all(first.end == second.start for first, second in pairwise(found))
    for window in found:
        starts, ends = window.edges
        assert len(window.pieces) <= 128 and len(starts) == window.end - window.context
        assert (starts < ends).all() and starts[0] >= 1 and ends[-1] == len(window.pieces) - 1
        assert window.pieces.tolist().count(encoder.closing) == 1


@pytest.mark.parametrize("kind", ["Bert", "Roberta", "XLMRoberta", "Camembert", "Electra"])
def test_the_layers_compute_what_transformers_does(tmp_path, kind):
    folder = make_encoder(tmp_path, kind)
    encoder, pieces = encoders.load_encoder(folder, 2), torch.arange(5, 30)
    reference = transformers.AutoModel.from_pretrained(folder, attn_implementation="eager")
    expected = reference(pieces[None], output_hidden_states=True, output_attentions=True)
    states = encoder.embed(pieces.to(encoder.device))
    assert len(encoder.layers) == 2
    for number in range(2):
        states, attention = encoder.run(number, states, torch.eye(25, device=encoder.device))
        assert torch.allclose(states.cpu(), expected.hidden_states[number + 1][0], atol=1e-4)
        assert torch.allclose(attention.cpu(), expected.attentions[number][0], atol=1e-4)


def test_the_chance_of_sharing_a_tree_is_that_of_all_trees_listed():
    count = 5
    choices = [np.random.default_rng(j).dirichlet(np.ones(j + 1)) for j in range(count)]
    expected = np.zeros((count, count))
    for tree in product(*(range(j + 1) for j in range(count))):
        roots = []
        for j, parent in enumerate(tree):
            roots.append(j if parent == j else roots[parent])
        expected += np.equal.outer(roots, roots) * np.prod([choices[j][i] for j, i in enumerate(tree)])
    parents = np.array([np.pad(row[:-1], (0, count - j)) for j, row in enumerate(choices)])
    assert same_tree(torch.tensor(parents)).numpy() == pytest.approx(expected)


def test_a_gap_snippet_teaches_its_verdicts_and_not_that_all_else_is_apart(folder):
    def labelled(story):
        """The first two sentences name a woman and a man. Against all other data, "myself" is the man."""
        woman, man = (story.mention(start, start + 2) for start in story.sentence_starts[:2])
        myself = story.mention(len(story.words) - 2, len(story.words) - 1)
        pronoun, *names = ({"start": m.start, "end": m.end} for m in (myself, woman, man))
        candidates = [{**name, "label": label} for name, label in zip(names, (False, True), strict=True)]
        return replace(story, chains=(), meta={"pronoun": pronoun, "candidates": candidates}), man, myself

    named = [story for story in TRAIN if story.upos[story.sentence_starts[1] + 1] == "PROPN"]
    snippets, men, pronouns = zip(*map(labelled, named), strict=True)
    model = train(
        folder, [DEV[0], *snippets], epochs=4, learning_rate=0.003, tuned_layers=0, constraints=False
    )
    results = list(model.pipe(snippets))
    joined = [
        any({(m.token_start, m.token_end) for m in pair} <= chain for chain in spans(result.document))
        for result, *pair in zip(results, men, pronouns, strict=True)
    ]
    assert np.mean(joined) > 0.7
    assert min(len(result.links) for result in results) > 8


def test_the_command_trains_on_conllu_in_another_language(folder, cli, tmp_path):
    coreftree.write(TRAIN[:8], tmp_path / "train.conllu")
    (tmp_path / "settings.toml").write_text(f"encoder = {json.dumps(folder)}\nepochs = 2\nadapter_rank = 2\n")
    model = tmp_path / "no.coreftree"
    options = "--system", "encoder-trees", "--language", "no", "--config", tmp_path / "settings.toml"
    assert cli("train", tmp_path / "train.conllu", *options, "-o", model).status == 0
    assert "encoder-trees" in cli("info", model).out
    assert "Entity=" in cli("resolve", tmp_path / "train.conllu", "--model", model).out


def test_the_encoder_may_move_but_not_change(resolver, folder, tmp_path, monkeypatch):
    resolver.save(tmp_path / "model")
    monkeypatch.setenv("COREFTREE_ENCODER", str(shutil.copytree(folder, tmp_path / "moved")))
    assert coreftree.load(tmp_path / "model")(DEV[0]).to_dict() == resolver(DEV[0]).to_dict()
    monkeypatch.setenv("COREFTREE_ENCODER", make_encoder(tmp_path / "other", seed=1))
    with pytest.raises(CoreftreeError, match="not those of the encoder that this model was trained with"):
        coreftree.load(tmp_path / "model")


def test_an_encoder_that_cannot_be_downloaded(monkeypatch):
    def unreachable(*arguments, **options):
        raise ConnectionError("no route\nand many more lines")

    monkeypatch.setattr(transformers.AutoConfig, "from_pretrained", unreachable)
    with pytest.raises(CoreftreeError, match=r"^cannot download the encoder some/name \(no route\)\. Check"):
        train("some/name")


def test_pickled_weights_and_an_encoders_own_code_are_refused(folder, tmp_path):
    pickled, custom = (shutil.copytree(folder, tmp_path / name) for name in ("pickled", "custom"))
    torch.save(transformers.AutoModel.from_pretrained(folder).state_dict(), pickled / "pytorch_model.bin")
    (pickled / "model.safetensors").unlink()
    (custom / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (custom / "config.json").write_text(
        json.dumps({"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}})
    )
    for refused in (pickled, custom):
        with pytest.raises(CoreftreeError, match="cannot load the encoder"):
            train(str(refused))
    assert not (tmp_path / "ran").exists()


def test_an_encoder_of_another_family_or_an_unknown_device(folder, tmp_path, monkeypatch):
    transformers.GPT2Config().save_pretrained(tmp_path / "gpt")
    with pytest.raises(CoreftreeError, match="gpt2 model that coreftree cannot run"):
        train(str(tmp_path / "gpt"))
    monkeypatch.setenv("COREFTREE_DEVICE", "abacus")
    with pytest.raises(CoreftreeError, match="cannot use the device 'abacus'"):
        train(folder, encoder_layers=1)
