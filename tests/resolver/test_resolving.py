import json
import pickle
from dataclasses import replace

import pytest
from treebank import as_dependencies, clause, penn, spans, stories

import coreftree
from coreftree import Chain, CoreftreeError

STORY = stories(1, seed=7)[0]


@pytest.fixture(scope="module", params=["trained", "sieves"])
def resolver(request, story_model):
    return coreftree.load(story_model if request.param == "trained" else "sieves")


def misleading(document):
    """Wrong chains on spans that are no candidates, one of which ends inside a word."""
    first = document.mention(1, 4)
    cut = replace(document.mention(4, 6), end=document.ends[5] - 1)
    return document.with_chains([Chain((first, cut))])


@pytest.mark.parametrize("layers", ["given", "predicted"])
def test_resolving_never_reads_the_inputs_chains(story_model, layers):
    resolver = coreftree.load(story_model if layers == "given" else "sieves")
    records = [
        resolver(one, layers=layers).to_dict() for one in (STORY, STORY.with_chains(()), misleading(STORY))
    ]
    assert records[0]["chains"]
    assert records[0] == records[1] == records[2]


def test_the_edges_of_marked_mentions_do_not_split_the_tokens_of_a_text(cli, tmp_path):
    outputs = set()
    for chains in ([], [[[0, 2], [10, 12]]]):
        (tmp_path / "in.json").write_text(json.dumps({"text": "Anna left. She was tired.", "chains": chains}))
        record = json.loads(cli("resolve", tmp_path / "in.json", "--model", "sieves").out)
        outputs.add(tuple(mention["text"] for chain in record["chains"] for mention in chain["mentions"]))
    assert outputs == {("Anna", "She")}


def test_resolving_a_conll_file_changes_its_last_column_only(cli, story_files, story_model, tmp_path):
    def columns(text):
        return [line.split()[:-1] for line in text.splitlines()]

    bare = tmp_path / "bare.conll"
    coreftree.write([document.with_chains(()) for document in coreftree.read(story_files.test)], bare)
    out = cli("resolve", bare, "--model", story_model).out
    assert out != bare.read_text()
    assert columns(out) == columns(bare.read_text())


def test_a_result_is_a_forest_of_forward_links_without_singletons(resolver):
    result = resolver(STORY)
    assert len(result.links) == sum(len(chain) - 1 for chain in result.chains) > 0
    for chain in result.chains:
        first, second, *rest = chain
        assert first.confidence is None
        assert all(0 < mention.confidence <= 1 for mention in (second, *rest))
        assert all(result.text[mention.start : mention.end] == mention.text for mention in chain)
    for link in result.links:
        assert link.antecedent.order < link.anaphor.order
        assert any({link.antecedent, link.anaphor} <= set(chain) for chain in result.chains)


def test_a_threshold_cuts_exactly_the_links_below_it(resolver):
    links = resolver(STORY).links
    confidences = sorted({link.anaphor.confidence for link in links})
    for threshold in confidences:
        sure = tuple(link for link in links if link.anaphor.confidence >= threshold)
        assert resolver(STORY, threshold=threshold).links == sure
    assert len(confidences) > 1


def test_the_command_passes_the_threshold_on(cli, story_files):
    out = cli("resolve", story_files.test, "-m", "sieves", "--to", "json", "--threshold", 0.7).out
    chains = [chain for line in out.splitlines() for chain in json.loads(line)["chains"]]
    assert min(mention["confidence"] for chain in chains for mention in chain["mentions"][1:]) >= 0.7


def test_gold_mentions_are_linked_afresh_and_no_others(resolver):
    mentions = sorted([*STORY.chains[0], STORY.mention(2, 3)], key=lambda mention: mention.order)
    apart, together = (
        STORY.with_chains(Chain((m,)) for m in mentions),
        STORY.with_chains([Chain(tuple(mentions))]),
    )
    result = resolver(apart, gold_mentions=True)
    assert result.links
    assert {mention for chain in result.chains for mention in chain} == set(mentions)
    assert spans(result.document) == spans(resolver(together, gold_mentions=True).document)


def test_the_command_links_gold_mentions(cli, story_files, story_model, tmp_path):
    response = tmp_path / "response.conllu"
    cli("resolve", story_files.test, "-m", story_model, "--gold-mentions", "-o", response)
    assert coreftree.score(story_files.test, response).mentions.f1 == 100


def test_predicted_layers_replace_the_parse_and_keep_the_tokens():
    document = as_dependencies(penn(clause("Anna/NNP"), clause("She/PRP")))
    wrong = replace(document, upos=("X",) * 6, tags=("FW",) * 6, deprels=("dep",) * 6)
    resolver = coreftree.load("sieves")
    assert not resolver(wrong).chains
    result = resolver(wrong, layers="predicted")
    assert spans(result.document) == {frozenset({(0, 1), (3, 4)})}
    assert (result.document.words, result.document.sentences) == (document.words, document.sentences)


def test_a_layer_that_training_lacked_is_ignored_and_an_optional_one_may_be_missing(story_model):
    def bare(document):
        return replace(document, speakers=None, senses=None, frames=None)

    resolver = coreftree.train(map(bare, stories(4, 0)), config={"epochs": 1, "hash_bits": 14})
    assert spans(resolver(STORY).document) == spans(resolver(bare(STORY)).document)
    assert coreftree.score(STORY, coreftree.load(story_model)(bare(STORY))).conll > 70


@pytest.mark.parametrize(
    "given",
    [
        "Anna left. She was tired.",
        ["Anna", "left", ".", "She", "was", "tired", "."],
        [["Anna", "left", "."], ["She", "was", "tired", "."]],
        [{"speaker": "Ben", "text": "Anna left."}, {"speaker": "Cy", "text": "She was tired."}],
    ],
)
def test_the_kinds_of_input(given):
    assert [[mention.text for mention in chain] for chain in coreftree.load("sieves")(given).chains] == [
        ["Anna", "She"]
    ]


@pytest.mark.parametrize("nothing", ["", " \n", "...", [], [[]]])
def test_nothing_to_resolve_gives_no_chains(nothing):
    assert coreftree.load("sieves")(nothing).chains == ()


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        (b"Anna", {}, "cannot resolve bytes"),
        (None, {}, "cannot resolve this NoneType"),
        (["Anna left and she slept.", "Ben too."], {}, "use `resolver.pipe"),
        ([{"text": "Hi"}], {}, 'turn 1 needs a "speaker"'),
        ("Anna", {"threshold": 50}, "threshold cannot be 50"),
        ("Anna", {"layers": "gold"}, "layers cannot be 'gold'"),
    ],
)
def test_wrong_arguments(given, options, message):
    with pytest.raises(CoreftreeError, match=message):
        coreftree.load("sieves")(given, **options)


def test_pipe_is_lazy_and_in_order(resolver):
    def endless():
        while True:
            yield from stories(2, seed=5)

    results = resolver.pipe(endless())
    assert [next(results).document.id[-1] for _ in range(3)] == ["0", "1", "0"]


def test_a_link_is_explained_by_its_own_antecedent_and_confidence(resolver):
    result = resolver(STORY)
    for link in result.links:
        explanation = result.explain(link.anaphor)
        assert explanation.chosen.antecedent == link.antecedent
        assert explanation.chosen.probability == link.anaphor.confidence
        assert explanation.rule or explanation.reasons


def test_resolvers_and_results_pickle(resolver):
    result = resolver(STORY)
    assert pickle.loads(pickle.dumps(resolver))(STORY).to_dict() == result.to_dict()
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()
