"""The bundled model through the public interface."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest

from coreftree import CoreftreeError

TEXT = "Anna lost her keys. She found them later."
SENTENCES = [["Anna", "lost", "her", "keys", "."], ["She", "found", "them", "later", "."]]
CHAINS = [["Anna", "her", "She"], ["her keys", "them"]]
NEWS = (
    "Norvik Steel will close its mill in Tarnow, the company said on Monday. Its chief executive, "
    "Marta Kowal, blamed the price of power. She told the workers that they would be paid until June. The "
    "union called the decision a mistake. Piotr Lis, who leads the union, said he had warned her."
)


def wordings(result):
    return [[mention.text for mention in chain] for chain in result.chains]


def test_the_first_example(en):
    result = en(TEXT)
    assert wordings(result) == CHAINS
    assert [chain.main.text for chain in result.chains] == ["Anna", "her keys"]
    assert result.rewrite() == "Anna lost Anna's keys. Anna found Anna's keys later."


def test_the_command_gives_what_python_gives(en, cli, tmp_path):
    story = tmp_path / "story.txt"
    story.write_text(NEWS)
    result = en(NEWS)
    assert json.loads(cli("resolve", story).out)["chains"] == result.to_dict()["chains"]
    assert cli("resolve", story, "--to", "txt").out == result.rewrite()
    explained = json.loads(cli("resolve", story, "--explain").out)["explanations"]
    assert explained == [result.explain(link.anaphor).to_dict() for link in result.links]


def test_tokens_and_sentences_are_kept(en):
    for given in (SENTENCES, SENTENCES[0] + SENTENCES[1]):
        result = en(given)
        assert wordings(result) == CHAINS
        assert result.text == "Anna lost her keys . She found them later ."
        assert [(m.token_start, m.token_end) for m in result.chains[1]] == [(2, 4), (7, 8)]
    odd = [["New York", "isn't"], ["small", ".", "It", "grew", "."]]
    document = en(odd).document
    assert [list(document.words[start:end]) for start, end in document.sentences] == odd


def test_turns_are_joined_by_line_breaks(en):
    result = en([{"speaker": "Ben", "text": "Anna lost her keys."}, {"speaker": "Eva", "text": TEXT[20:]}])
    assert result.text == TEXT.replace(". ", ".\n")
    assert wordings(result) == CHAINS


@pytest.mark.parametrize("given", [None, 3, [TEXT, TEXT], [{"text": TEXT}], [["Anna"], "left"]])
def test_other_input_is_refused(en, given):
    with pytest.raises(CoreftreeError):
        en(given)


def test_pipe_is_lazy_and_in_order(en):
    results = islice(en.pipe(f"Anna lost {number} keys." for number in count()), 3)
    assert [result.text for result in results] == [f"Anna lost {number} keys." for number in range(3)]


def test_resolvers_and_results_survive_pickle(en):
    result = en(NEWS)
    assert pickle.loads(pickle.dumps(en))(NEWS).to_dict() == result.to_dict()
    explanation = result.explain(result.links[0].anaphor)
    copy = pickle.loads(pickle.dumps(result))
    assert (copy.to_dict(), copy.explain(copy.links[0].anaphor)) == (result.to_dict(), explanation)


def test_threads_share_a_resolver(en):
    texts = [TEXT, NEWS, NEWS[:120], "Tom said that he was tired."] * 4
    with ThreadPoolExecutor(4) as pool:
        shared = [result.to_dict() for result in pool.map(en, texts)]
    assert shared == [en(text).to_dict() for text in texts[:4]] * 4


def test_a_threshold_cuts_just_the_links_below_it(en):
    links = en(NEWS).links
    lowest, *_, highest = sorted(link.anaphor.confidence for link in links)
    threshold = (lowest + highest) / 2
    kept = en(NEWS, threshold=threshold).links
    assert list(kept) == [link for link in links if link.anaphor.confidence >= threshold]
    assert 0 < len(kept) < len(links)


def test_an_explanation_agrees_with_its_link(en):
    result = en(NEWS)
    for link in result.links:
        explanation = result.explain(link.anaphor)
        assert explanation.chosen.antecedent == link.antecedent
        assert explanation.chosen.probability == link.anaphor.confidence
        assert sum(o.probability for o in (explanation.chosen, *explanation.runners_up)) <= 1.001
        assert explanation.rule or explanation.reasons[0].weight > 0
    assert result.explain(NEWS.index("She") + 1).mention.text == "She"
    with pytest.raises(CoreftreeError, match="not a mention"):
        result.explain(len(NEWS) - 1)
