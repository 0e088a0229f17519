import re

import numpy as np
import pytest
from treebank import clause, links, mentions_of

import coreftree
from coreftree.arcs.rule_sieves import SIEVES
from coreftree.arcs.rules import apply_rules, rule_links
from coreftree.decoding.tree import STATED

FILLER = "(S (VP Look/VB) ./.)"


def verdict(*sentences):
    """(antecedent, anaphor, sieve) for each link. A sentence that is no tree is the subject of one."""
    mentions = mentions_of(*(text if re.match(r"(\w+: )?\(S ", text) else clause(text) for text in sentences))
    pairs = rule_links(mentions)
    names = [SIEVES[sieve].name for sieve in apply_rules(mentions).sieve[pairs[1]]]
    return [(*link, name) for link, name in zip(links(mentions, pairs), names, strict=True)]


# For each sieve, in order: mentions of which it links the last to the first, and a near miss.
CASES = {
    "speaker": (
        ["Ida: " + clause("I/PRP"), "Max: " + clause("you/PRP")],
        ["Ida: " + clause("I/PRP"), "Max: " + clause("I/PRP")],
    ),
    "exact string": (
        ["the/DT old/JJ mill/NN", "The/DT old/JJ mill/NN 's/POS"],
        ["a/DT mill/NN", "a/DT mill/NN"],
    ),
    "relaxed string": (
        ["the/DT mill/NN", "(NP the/DT mill/NN) (SBAR (WHNP which/WDT) (S (VP burned/VBD)))"],
        ["the/DT mill/NN", "(NP the/DT mill/NN) (PP in/IN (NP Oslo/NNP))"],
    ),
    "precise constructs": (["General/NNP Motors/NNP", "GM/NNP"], ["General/NNP Motors/NNP", "GE/NNP"]),
    "strict head A": (
        ["an/DT old/JJ mill/NN", "the/DT mill/NN"],
        ["an/DT old/JJ mill/NN", "the/DT new/JJ mill/NN"],
    ),
    "strict head B": (
        ["North/NNP Carolina/NNP", "Carolina/NNP"],
        ["North/NNP Carolina/NNP", "South/NNP Carolina/NNP"],
    ),
    "strict head C": (
        [
            "a/DT big/JJ mill/NN",
            "the/DT mill/NN",
            "(NP the/DT mill/NN) (SBAR (WHNP which/WDT) (S (VP burned/VBD)))",
        ],
        ["big/JJ mills/NNS", "the/DT mill/NN"],
    ),
    "proper head": (
        ["Novak/NNP", "Peter/NNP Novak/NNP"],
        ["Maria/NNP Novak/NNP", "Peter/NNP Novak/NNP"],
    ),
    "relaxed head": (
        ["Maria/NNP Novak/NNP", "Maria/NNP"],
        ["Georgia/NNP Novak/NNP@PERSON", "Georgia/NNP@GPE"],
    ),
    "pronouns": (["Maria/NNP", "she/PRP"], ["Maria/NNP", "he/PRP"]),
}


def test_there_are_ten_sieves_in_the_order_of_lee_et_al():
    assert [sieve.name for sieve in SIEVES] == list(CASES)


@pytest.mark.parametrize("sieve", CASES)
def test_each_sieve_links_its_case_and_no_sieve_the_near_miss(sieve):
    case, near_miss = CASES[sieve]
    assert verdict(*case)[0][2] == sieve
    assert verdict(*near_miss) == []


def test_a_reflexive_takes_its_verbs_subject_and_a_plain_object_cannot():
    assert verdict("John/NNP", clause("Peter/NNP", "hurt", "himself/PRP")) == [
        ("Peter", "himself", "speaker")
    ]
    assert verdict("John/NNP", clause("Peter/NNP", "hurt", "him/PRP")) == [("John", "him", "pronouns")]


def test_a_pronoun_prefers_a_subject():
    assert verdict(clause("Maria/NNP", "met", "Julia/NNP"), "She/PRP") == [("Maria", "She", "pronouns")]


def test_a_pronoun_looks_back_three_sentences():
    assert verdict("Maria/NNP", *[FILLER] * 2, "She/PRP")
    assert not verdict("Maria/NNP", *[FILLER] * 3, "She/PRP")


def test_attributes_hold_for_the_whole_cluster():
    assert verdict("the/DT pilot/NN", "he/PRP") == [("the pilot", "he", "pronouns")]
    assert verdict("the/DT pilot/NN", "she/PRP", "he/PRP") == [("the pilot", "she", "pronouns")]


def test_pleonastic_pronouns_and_predicates_are_left_alone():
    assert verdict("the/DT roof/NN", clause("It/PRP", "rained")) == []
    assert verdict(clause("the/DT winner/NN", "was", "Maria/NNP")) == []


def test_a_links_confidence_is_its_sieves_precision_on_ontogum_train(data):
    resolver, made = coreftree.load("sieves"), {sieve.precision: [] for sieve in SIEVES}
    assert len(made) == len(SIEVES)
    for document in coreftree.read([data / "ontogum" / f"train.{form}.gz" for form in ("conll", "conllu")]):
        chain_of = {mention: number for number, chain in enumerate(document.chains) for mention in chain}
        for link in resolver(document).links:
            if link.anaphor.confidence == STATED:
                continue  # The text states this link, so no sieve drew it.
            made[link.anaphor.confidence].append(
                chain_of.get(link.antecedent, -1) == chain_of.get(link.anaphor)
            )
    assert [np.mean(right) for right in made.values()] == pytest.approx(list(made), abs=0.01)
