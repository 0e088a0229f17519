import gzip
import zlib

import pytest
from treebank import clause, mentions_of, texts

from coreftree.mentions.lexicon import lexicon_path
from coreftree.mentions.morphology import (
    ANIMATE,
    FEMININE,
    FIRST,
    INANIMATE,
    MASCULINE,
    NEUTER,
    PLURAL,
    SINGULAR,
    THIRD,
    parse_morphology,
)

UNKNOWN = 0


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("she/PRP", (FEMININE, SINGULAR, THIRD, ANIMATE)),
        ("we/PRP", (UNKNOWN, PLURAL, FIRST, ANIMATE)),
        ("they/PRP", (UNKNOWN, PLURAL, THIRD, UNKNOWN)),
        ("Maria/NNP Novak/NNP", (FEMININE, SINGULAR, THIRD, ANIMATE)),
        ("Peter/NNP Novak/NNP", (MASCULINE, SINGULAR, THIRD, ANIMATE)),
        ("Mrs./NNP Smith/NNP", (FEMININE, SINGULAR, THIRD, ANIMATE)),
        ("Dr./NNP Smith/NNP", (UNKNOWN, SINGULAR, THIRD, ANIMATE)),
        ("my/PRP$ uncle/NN", (MASCULINE, SINGULAR, THIRD, ANIMATE)),
        ("the/DT nurse/NN", (UNKNOWN, SINGULAR, THIRD, ANIMATE)),
        ("the/DT table/NN", (NEUTER, SINGULAR, THIRD, INANIMATE)),
        ("the/DT dog/NN", (UNKNOWN, SINGULAR, THIRD, UNKNOWN)),
        ("Georgia/NNP@GPE", (NEUTER, SINGULAR, THIRD, INANIMATE)),
        ("(NP Maria/NNP) and/CC (NP Peter/NNP)", (UNKNOWN, PLURAL, THIRD, ANIMATE)),
    ],
)
def test_gender_number_person_and_animacy(phrase, expected):
    assert tuple(attribute[0] for attribute in mentions_of(clause(phrase)).agreement) == expected


def test_the_lexicon_of_format_1_never_changes():
    """Stored models were trained on these entries. A new lexicon needs a new name."""
    assert zlib.crc32(gzip.decompress(lexicon_path("english-1").read_bytes())) == 2225851633


def test_a_possessive_pronoun_has_the_possessors_features():
    morphology = parse_morphology("Gender=Fem|Number=Sing|Number[psor]=Plur|Person=1|Poss=Yes|PronType=Prs")
    assert (morphology.number, morphology.person, morphology.possessive) == (PLURAL, FIRST, True)


@pytest.mark.parametrize(
    ("phrase", "kind"),
    [
        ("the/DT cup/NN", "definite"),
        ("a/DT cup/NN", "indefinite"),
        ("those/DT cups/NNS", "demonstrative"),
        ("no/DT cup/NN", "negative"),
        ("her/PRP$ cup/NN", "possessed"),
        ("two/CD cups/NNS", "numeral"),
        ("cups/NNS", ""),
    ],
)
def test_determiners(phrase, kind):
    assert mentions_of(clause(phrase)).determiner.at(0) == kind


@pytest.mark.parametrize(
    ("predicate", "pleonastic"),
    [
        ("rained/VBD", True),
        ("seems/VBZ (SBAR that/IN (S (NP we/PRP) (VP won/VBD)))", True),
        ("fell/VBD", False),
    ],
)
def test_pleonastic_it(predicate, pleonastic):
    assert mentions_of(f"(S (NP It/PRP) (VP {predicate}))").pleonastic[0] == pleonastic


def test_i_in_a_quotation_is_whoever_said_it():
    mentions = mentions_of(
        "(S ``/`` (S (NP I/PRP) (VP won/VBD)) ,/, ''/'' (NP Anna/NNP) (VP said/VBD) ./.)",
        clause("I/PRP", "lost"),
    )
    assert texts(mentions) == ["I", "Anna", "I"]
    quoted, anna, narrator = mentions.participant
    assert quoted == anna != narrator
