"""`coreftree distil`, with tiny encoders."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from systems.encoder_trees.tiny import DEV, TRAIN, conll, make_encoder, repeated, train

import coreftree
from coreftree.resolver.internals import model_of
from coreftree.resolver.model_file import save_model, to_bytes
from coreftree.systems.encoder_trees.batches import Example
from coreftree.training import distilling

pytest.importorskip("torch")

from coreftree.systems.encoder_trees import pruning, scorer, teaching, trainer, training

TEXTS = [story.with_chains(()) for story in TRAIN]


def encoded(model):
    return model.scorer.encode(model.pipeline.arcs(model.pipeline.mentions(DEV[0])))


def test_the_command_makes_a_student_that_holds_its_own_encoder(resolver, cli, tmp_path, cache):
    small = make_encoder(tmp_path / "small", seed=1)
    resolver.save(tmp_path / "teacher")
    coreftree.write(TEXTS, tmp_path / "texts.conllu")
    (tmp_path / "student.toml").write_text(f"encoder = {json.dumps(small)}\nlearning_rate = 0.003\n")
    common = "distil", tmp_path / "texts.conllu", "--teacher", tmp_path / "teacher"
    assert cli(*common, "--config", tmp_path / "student.toml", "-o", tmp_path / "student").status == 0
    shutil.rmtree(small)
    student = coreftree.load(tmp_path / "student")
    assert conll(student) > 85
    assert student.info()["training"]["sources"] == ["texts.conllu", "labelled by teacher"]

    assert cli(*common, "--start-from", tmp_path / "student", "-o", tmp_path / "further").status == 0
    further = coreftree.load(tmp_path / "further")
    weights = [model_of(one).scorer.state().arrays["encoder.0.query.bias"] for one in (student, further)]
    assert conll(further) > 85 and not np.array_equal(*weights)


def test_a_student_can_shed_half_of_its_neurons(resolver, folder, tmp_path):
    config = {"encoder": folder, "learning_rate": 0.003, "encoder_neurons": 16}
    save_model(distilling.distil(TEXTS, model_of(resolver), config=config), tmp_path / "student")
    student = coreftree.load(tmp_path / "student")
    assert model_of(student).scorer.stored.base().neurons == 16 and conll(student) > 85


def test_a_model_with_adapters_can_shed_neurons_again_and_again(resolver, tmp_path, cache):
    for count in (24, 16):
        config = {"encoder_neurons": count, "epochs": 1, "learning_rate": 0.003}
        trained = coreftree.train(TRAIN, start_from=resolver, config=config)
        trained.save(tmp_path / "thinner")
        resolver = coreftree.load(tmp_path / "thinner")
        assert model_of(resolver).scorer.stored.encoder().neurons == count and conll(resolver) > 85
        assert resolver(DEV[0]).to_dict() == trained(DEV[0]).to_dict()


def test_with_adapters_those_neurons_go_that_never_vary_and_the_bias_makes_up_for_them(resolver):
    model = model_of(resolver)
    stored = model.scorer.stored
    base, arrays, idle = stored.base(), dict(stored.arrays), slice(0, None, 2)
    for layer in range(3):
        base.arrays[f"{layer}.widen.weight"][idle], base.arrays[f"{layer}.widen.bias"][idle] = 0, 1
    for name in ("adapters.0.up.widen", "adapters.1.up.widen"):
        arrays[name] = arrays[name] * (np.arange(32) % 2)[:, None].astype(np.float16)
    start = replace(stored, design=stored.design._replace(bits=32), arrays=arrays)
    text = encoded(model)
    example = Example(
        text.candidates, text.passages, soft_labels=model.scorer.read(text.candidates, text.passages)
    )
    thin, thin_base = pruning.thinned(start, base, [example], 16)
    assert all(thin.arrays[f"neurons.{layer}.kept"].tolist() == list(range(1, 32, 2)) for layer in range(3))
    before, after = (
        scorer.EncoderScorer(*pair).read(text.candidates, text.passages).arcs
        for pair in ((start, base), (thin, thin_base))
    )
    assert after == pytest.approx(before, abs=0.05)


def test_an_untrained_model_with_adapters_cannot_shed_neurons(folder):
    with pytest.raises(coreftree.CoreftreeError, match="--start-from"):
        train(folder, encoder_neurons=16)


def test_only_an_assigned_example_gets_the_teachers_reading(resolver, tmp_path):
    scorer, text = model_of(resolver).scorer, encoded(model_of(resolver))
    example = Example(text.candidates, text.passages)
    assignments = [teaching.Assignment(example), teaching.Assignment(example, text.passages)]
    plain, taught = teaching.taught(teaching.Teacher(scorer, tmp_path), assignments, vectors=True)
    assert plain.soft_labels is None
    reading = scorer.read(text.candidates, text.passages)
    assert taught.soft_labels.arcs == pytest.approx(reading.arcs, abs=1e-4)
    assert taught.soft_labels.edges[1] == pytest.approx(reading.edges[1], abs=1e-4)


def test_a_student_learns_the_vectors_of_its_kin_and_only_the_scores_of_a_stranger(resolver, folder):
    stranger = train(folder, TRAIN, seed=1, epochs=2, learning_rate=0.003)
    config = {"auxiliary_epochs": 4, "learning_rate": 0.003}

    def vectors(model):
        text = encoded(model)
        return model.scorer.read(text.candidates, text.passages).text.ravel()

    for start, kin in ((None, True), (model_of(stranger), False)):
        own = config if start else {**config, "encoder": folder}
        student = distilling.distil(TEXTS, model_of(resolver), start=start, config=own)
        likeness = np.corrcoef(vectors(student), vectors(model_of(resolver)))[0, 1]
        assert likeness > 0.7 if kin else likeness < 0.3
        assert conll(coreftree.Resolver(student)) > 85


def test_the_neurons_that_stay_make_up_for_those_that_repeat_them():
    random = np.random.default_rng(0)
    free = random.normal(1, 1, (500, 20))
    inputs = np.hstack([free, 2 * free + 3, np.full((500, 1), 5)])
    weight = random.normal(size=(6, 41))
    kept = pruning.without_inputs(weight, inputs.mean(0), np.cov(inputs.T), 21)
    wanted = inputs @ weight.T
    error = inputs[:, kept.inputs] @ kept.weight.T + kept.shift - wanted
    assert len(kept.inputs) == 21 and error.std() < 0.05 * wanted.std(0).mean()


def test_an_interrupted_run_goes_on_to_the_same_model(resolver, folder, tmp_path, monkeypatch):
    def run(work, report=lambda line: None):
        config = {"encoder": folder, "epochs": 2, "auxiliary_epochs": 3}
        model = distilling.distil(
            TEXTS[:3],
            model_of(resolver),
            labelled=TRAIN[3:5],
            config=config,
            work=tmp_path / work,
            report=report,
        )
        return to_bytes(replace(model, card={}))

    def interrupt(line):
        if "pieces" in line:
            raise KeyboardInterrupt

    expected = run("whole")
    monkeypatch.setattr(trainer, "_CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        run("broken", interrupt)
    monkeypatch.delattr(scorer.EncoderScorer, "read")
    monkeypatch.delattr(training.NetworkTrainer, "warm_up")
    assert run("broken") == expected


def test_a_long_text_is_cut_between_sentences_and_keeps_its_parse():
    long = repeated(DEV[0], 100)
    parts = list(distilling._parts(long))
    assert len(parts) > 1 and sum((part.words for part in parts), ()) == long.words
    governors = [[d.words[head] if head >= 0 else None for head in d.heads] for d in (long, *parts)]
    assert governors[0] == [word for some in governors[1:] for word in some]


@pytest.mark.parametrize(
    ("text", "teacher", "message"), [("Anna left.", "sieves", "cannot teach"), ("!", None, "no noun phrases")]
)
def test_a_hopeless_run_is_refused(resolver, cli, tmp_path, cache, text, teacher, message):
    resolver.save(tmp_path / "teacher")
    (tmp_path / "a.txt").write_text(text)
    outcome = cli(
        "distil", tmp_path / "a.txt", "--teacher", teacher or tmp_path / "teacher", "-o", tmp_path / "m"
    )
    assert outcome.status == 2 and message in outcome.err and not (tmp_path / "m").exists()
