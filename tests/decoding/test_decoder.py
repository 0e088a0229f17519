"""The one decision on who is who: what holds of any text, and what statements and features do."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coreftree
from coreftree import Document, Resolver
from coreftree.decoding.decoder import Decoder
from coreftree.decoding.rows import ScoredCandidates
from coreftree.decoding.weights import fitted_weights
from coreftree.languages import get_language
from coreftree.resolver.internals import model_of
from coreftree.surface.known import Background
from coreftree.surface.reader import read_surface
from coreftree.training.weight_fitting import Observation, fit_weights

SENTENCES = [
    "Ann Lee met Tom Ode.", "Mrs. Lee left.", "Lee said that she was late.", "They sold K*Mart Corp.",
    '"I saw you," said Ann.', '"You lie, Ann."', 'Acme Ltd (the "Company") paid him.', "The Company grew.",
    "It pays us.", "The former is rich.", "Our CEO, Ann Lee, thanked her brother.", "Ann and Tom met there.",
    "\n\nUser: Is it big?\n", "\nAssistant: I think so.\n", "\n\n# Acme\n\n",
]  # fmt: skip


class Wishes:
    """It gives the arcs that it is told to, by their head words, a log-odds of 2 each time, and others -2."""

    def __init__(self, wishes):
        self.wishes = wishes

    def encode(self, arcs):
        words = arcs.mentions.head_word.strings()
        pairs = [(words[j], words[i]) if i >= 0 else None for i, j in zip(arcs.i, arcs.j, strict=True)]
        return np.array([2 * (self.wishes.count(pair) or -bool(pair)) for pair in pairs], "f")

    def scores(self, encoded):
        return encoded

    def reasons(self, *_):
        return ()


def wishing(*wishes):
    model = model_of(coreftree.load("en-fast"))
    return Resolver(replace(model, scorer=Wishes(wishes)))


def wordings(result):
    return [[mention.text for mention in chain] for chain in result.chains]


@given(
    st.lists(st.sampled_from(SENTENCES), max_size=8),
    st.sampled_from(["en-fast", "sieves"]),
    st.sampled_from([0, 0.8]),
    st.sampled_from([None, [{"name": "Ann Lee", "gender": "female"}]]),
)
def test_each_chain_lies_in_one_entity_and_no_entity_holds_two(sentences, model, threshold, known):
    result = coreftree.load(model)(" ".join(sentences), threshold=threshold, known=known)
    places = [(m.start, m.end, number) for number, e in enumerate(result.entities) for m in e.mentions]
    owners = [
        {number for start, end, number in places for m in chain if (m.start, m.end) == (start, end)}
        for chain in result.chains
    ]
    assert all(len(some) == 1 for some in owners)
    assert len(set().union(*owners)) == len(result.chains)
    assert {(m.start, m.end) for chain in result.chains for m in chain} <= {place[:2] for place in places}


def test_a_definition_forces_a_link_and_is_its_explanation():
    result = wishing()('We hired Tarvo Labs (the "Supplier") in May. Nobody paid the Supplier.')
    assert wordings(result)[0][-1] == "the Supplier"
    assert "defined term" in result.explain(result.chains[0].mentions[-1]).rule


def test_a_quoted_i_does_not_tie_its_speaker_to_another_name():
    result = coreftree.load("en")('"The train is late," said Clara.\n\n"I can wait," said Hugo.')
    assert [entity.name for entity in result.entities if entity.named] == ["Clara", "Hugo"]


def test_a_known_gender_bars_a_link():
    resolver, text = wishing(("she", "kim"), ("she", "berg")), "Kim Berg left. She slept."
    assert wordings(resolver(text)) == [["Kim Berg", "She"]]
    assert wordings(resolver(text, known=[{"name": "Kim Berg", "gender": "male"}])) == []


@pytest.mark.parametrize(
    ("wishes", "between", "chains"),
    [
        ((), 0, [["Ann Roe", "She"]]),
        ((), 60, []),
        ((("she", "lucy"), ("she", "park")), 0, [["Lucy Park", "She"]]),
    ],
)
def test_a_barred_pronoun_goes_to_a_known_person_only_close_by_and_for_want_of_better(
    wishes, between, chains
):
    text = "Ann Roe left. " + "Rain fell. " * between + "Tom Berg phoned Lucy Park. She slept."
    known = [{"name": "Tom Berg", "gender": "male"}, {"name": "Ann Roe", "gender": "female"}]
    assert wordings(wishing(("she", "berg"), ("she", "tom"), *wishes)(text, known=known)) == chains


def test_an_explanation_says_that_the_threshold_cut_its_link():
    resolver, text = wishing(("she", "kim"), ("she", "berg")), "Kim Berg left. She slept."
    assert resolver(text).explain(text.index("She")).rule is None
    assert "threshold" in resolver(text, threshold=1).explain(text.index("She")).rule


@pytest.mark.parametrize(("weight", "chains"), [(9, 1), (-9, 0)])
def test_a_guess_is_only_a_weight(monkeypatch, weight, chains):
    monkeypatch.setitem(fitted_weights(linear=True), "the name is an acronym", weight)
    result = wishing()("The Urban Housing Agency met. Nobody trusts the UHA.")
    assert len(result.chains) == chains
    if chains:
        explanation = result.explain(result.links[0].anaphor)
        assert (explanation.rule, str(explanation.reasons[0])) == (None, "the name is an acronym")


def test_a_bundled_model_is_the_same_by_name_and_by_path():
    by_path = coreftree.load(Path(coreftree.__file__).parent / "bundled" / "en-fast.coreftree")
    by_name, text = coreftree.load("en-fast"), " ".join(SENTENCES)
    assert by_path.info() == by_name.info()
    assert by_path(text).to_dict() == by_name(text).to_dict()


def test_a_document_needs_no_tree():
    words = [["Kari", "Holm", "kom", "."], ["Vi", "så", "Kari", "Holm", "."]]
    upos = ("PROPN", "PROPN", "VERB", "PUNCT", "PRON", "VERB", "PROPN", "PROPN", "PUNCT")
    surface = read_surface(Document.from_sentences(words, upos=upos), get_language("no"), Background())
    empty, none = np.zeros(0, int), np.zeros(0, bool)
    candidates = ScoredCandidates(*[empty] * 8, none, none, empty, np.zeros(1, int), np.zeros(0))
    first, second = Decoder(candidates, surface, fitted_weights(), "weighed").rows
    assert (second.name.text, second.antecedent) == ("Kari Holm", first)


def test_fitting_finds_the_log_odds_of_a_feature():
    seen = [Observation([0.0], [["hint"]], [right], "") for right in [True] * 90 + [False] * 10]
    assert fit_weights(seen, {}, 0.01)["hint"] == pytest.approx(np.log(9), abs=0.05)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Mrs. Alm rang the bank. Her daughter, Rita Alm, had lost a card.", {"Mrs. Alm", "Rita Alm"}),
        ("Mr. Hall came in. Mrs. Hall was cooking.", {"Mr. Hall", "Mrs. Hall"}),
        ("Miss Orr came in. Then Mrs. Orr spoke to us.", {"Miss Orr", "Mrs. Orr"}),
        ("Miss Orr sat down. It grew dark. Miss Vane lit a lamp.", {"Miss Orr", "Miss Vane"}),
        (
            "He taught at the University of Hull Law School. The University of Hull is in Yorkshire.",
            {"University of Hull", "University of Hull Law School"},
        ),
        ("Ida Lincoln wrote novels. She once lived in Lincoln.", {"Ida Lincoln", "Lincoln"}),
    ],
)
def test_namesakes_stay_apart(en, text, names):
    assert names <= {entity.name for entity in en(text).entities}


def test_a_known_name_is_no_date(en):
    text = "The law was passed on May 5, 2005."
    assert en(text, known=["Theresa May"]).rewrite(mentions="all") == text


def test_several_named_apart_are_an_entity_with_members(en):
    result = en("Nora met Felix at the station. They took the night train.")
    [group] = [entity for entity in result.entities if entity.members]
    assert [member.name for member in group.members] == ["Nora", "Felix"]
    assert result.rewrite().endswith("Nora and Felix took the night train.")
    assert result.explain(result.text.index("They")).rule == 'group: it stands for "Nora" and "Felix"'


def test_good_odds_for_every_member_speak_for_a_group():
    text = "Nora met Felix and the porters. They took the night train."
    wishes = [("they", "porters"), ("they", "nora"), ("they", "felix")]
    members = [[m.name for e in wishing(*wishes[:n])(text).entities for m in e.members] for n in (2, 3)]
    assert members == [[], ["Nora", "Felix"]]


def test_a_likely_arc_makes_a_modifier_a_mention_though_another_arc_is_likelier():
    resolver = wishing(("tarvo", "tarvo"), ("tarvo", "roth"), ("tarvo", "roth"))
    assert wordings(resolver("The Tarvo board met Mrs. Roth. Tarvo grew.")) == [["Tarvo", "Tarvo"]]


def test_a_headings_subject_is_an_antecedent(en):
    result = en("# The Tarvo kettle\n\nIt holds two litres.", markup="markdown")
    assert result.rewrite().endswith("The Tarvo kettle holds two litres.")


@pytest.mark.parametrize("model", ["en", "en-fast"])
@pytest.mark.parametrize("name", ["K*Mart Corp.", "Tarvo™ Inc.", "Zenit® Corporation", "Quill & Quill"])
def test_a_name_with_a_symbol_is_written_whole_or_not_at_all(model, name):
    rewritten = coreftree.load(model)(f"{name} grew last year. It hired ten people.").rewrite()
    assert rewritten.removeprefix(f"{name} grew last year. ") in (
        f"{w} hired ten people." for w in (name, "It")
    )


@pytest.mark.parametrize("model", ["en", "en-fast"])
def test_a_headline_surname_does_not_name_the_person(model):
    result = coreftree.load(model)("Haddad resigns\n\nNora Haddad resigned on Monday. She gave no reason.")
    assert result.rewrite().endswith("Nora Haddad gave no reason.")
