from dataclasses import replace

import pytest
from treebank import ENGLISH, clause, mentions_of, penn, texts

from coreftree.document import Document
from coreftree.document.document import Span
from coreftree.languages.treebank import category
from coreftree.mentions.constituents import from_constituents
from coreftree.mentions.dependencies import from_dependencies
from coreftree.mentions.heads import with_dependencies
from coreftree.mentions.spans import LONGEST_MENTION
from coreftree.mentions.table import Mentions
from coreftree.mentions.tokens import Tokens


def test_rule_1_takes_every_noun_phrase_once_in_text_order():
    tree = "(S (NP-SBJ (NP the/DT roof/NN) (PP of/IN (NP (NP a/DT barn/NN)))) (VP fell/VBD (ADVP down/RB)))"
    assert texts(mentions_of(tree)) == ["the roof of a barn", "the roof", "a barn"]


def test_rule_2_takes_pronouns_inside_larger_phrases():
    assert texts(mentions_of(clause("his/PRP$ dog/NN", "bit", "me/PRP"))) == ["his dog", "his", "me"]


@pytest.mark.parametrize(
    ("label", "taken"), [("PERSON", 1), ("ORG", 1), ("GPE", 1), ("NORP", 0), ("DATE", 0)]
)
def test_rule_3_takes_people_organisations_and_places_inside_larger_phrases(label, taken):
    found = texts(mentions_of(clause(f"the/DT Jordan/NNP@{label} report/NN")))
    assert found == ["the Jordan report", *["Jordan"] * taken]


def test_rule_4_gives_a_name_its_possessive_mark():
    assert texts(mentions_of(clause("Korea/NNP@GPE 's/POS army/NN"))) == ["Korea 's army", "Korea 's"]


def test_a_phrase_past_the_length_limit_is_no_mention():
    assert mentions_of(clause("very/RB " * (LONGEST_MENTION - 1) + "long/NN")).count == 1
    assert mentions_of(clause("very/RB " * LONGEST_MENTION + "long/NN")).count == 0


@pytest.mark.parametrize(
    ("phrase", "head"),
    [
        ("the/DT old/JJ stone/NN bridge/NN", "bridge"),
        ("Barack/NNP Obama/NNP", "Obama"),
        ("(NP the/DT roof/NN) (PP of/IN (NP a/DT barn/NN))", "roof"),
        ("(NP Anna/NNP 's/POS) brother/NN", "brother"),
        ("Anna/NNP 's/POS", "Anna"),
        ("(NP Anna/NNP) ,/, (NP a/DT pilot/NN) ,/,", "Anna"),
        ("(NP a/DT man/NN) (SBAR (WHNP who/WP) (S (VP sells/VBZ (NP fish/NN))))", "man"),
        ("(NP cats/NNS) and/CC (NP dogs/NNS)", "cats"),
        ("research/NN and/CC development/NN costs/NNS", "costs"),
        ("the/DT poor/JJ", "poor"),
        ("these/DT three/CD", "three"),
    ],
)
def test_head_finding(phrase, head):
    mentions = mentions_of(clause(phrase))
    assert mentions.tokens.document.words[mentions.head[0]] == head


def test_a_name_that_is_no_constituent_is_headed_by_its_last_word():
    document = replace(penn("(NP the/DT New/NNP York/NNP subway/NN)"), names=(Span(1, 3, "GPE"),))
    assert from_constituents(Tokens(document, ENGLISH)).head.tolist() == [3, 2]


def test_constituents_become_a_ud_tree():
    tree = "(S (NP Her/PRP$ dog/NN) (VP has/VBZ (VP dug/VBN (NP a/DT hole/NN) (PP in/IN (NP sand/NN)))) ./.)"
    document = with_dependencies(penn(tree), ENGLISH)
    assert document.heads == (1, 3, 3, -1, 5, 3, 7, 3, 3)
    assert " ".join(document.deprels) == "nmod:poss nsubj aux root det obj case obl punct"


def test_function_tags_are_no_part_of_a_category():
    assert list(map(category, ["NP-SBJ-1", "NP=2", "-LRB-"])) == ["NP", "NP", "-LRB-"]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "Her/PRON/1/nmod:poss dog/NOUN/2/nsubj dug/VERB/-1/root in/ADP/4/case sand/NOUN/2/obl",
            ["Her dog", "Her", "sand"],
        ),
        (
            "Anna/PROPN/4/nsubj Berg/PROPN/0/flat is/AUX/4/cop a/DET/4/det pilot/NOUN/-1/root",
            ["Anna Berg", "a pilot"],
        ),
        (
            "cats/NOUN/3/nsubj and/CCONJ/2/cc dogs/NOUN/0/conj fight/VERB/-1/root",
            ["cats and dogs", "cats", "dogs"],
        ),
        (
            "the/DET/3/det Oslo/PROPN/3/compound train/NOUN/3/compound station/NOUN/-1/root",
            ["the Oslo train station", "Oslo"],
        ),
        (
            "men/NOUN/-1/root who/PRON/2/nsubj sell/VERB/0/acl:relcl fish/NOUN/2/obj ./PUNCT/0/punct",
            ["men who sell fish", "fish"],
        ),
        (
            "Bergen/PROPN/-1/root (/PUNCT/2/punct Norway/PROPN/0/appos )/PUNCT/2/punct ./PUNCT/0/punct",
            ["Bergen ( Norway )", "Norway"],
        ),
    ],
)
def test_mentions_from_dependencies(sentence, expected):
    words, upos, heads, deprels = zip(*(token.split("/") for token in sentence.split()), strict=True)
    document = Document.from_sentences([words], upos=upos, heads=tuple(map(int, heads)), deprels=deprels)
    tokens = Tokens(document, ENGLISH)
    assert texts(Mentions(tokens, from_dependencies(tokens))) == expected
