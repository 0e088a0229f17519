"""The terminal view and explanations."""

import json
import re

from annotated import annotated

from coreftree.document import Chain, Document
from coreftree.document.explanation import Explanation, Option, Reason
from coreftree.entities.entity import Entity
from coreftree.views.terminal import entity_lines, render

KEYS = annotated("[1 Anna] lost [2 [1 her] keys/NNS]. [1 She] found [2 them].")


def test_terminal_view_reads_without_colour():
    assert render(KEYS, colour=False).splitlines() == [
        "[Anna]₁ lost [[her]₁ keys]₂. [She]₁ found [them]₂.",
        "",
        "1  Anna (3 mentions): Anna · her · She",
        "2  her keys (2 mentions): her keys · them",
    ]


def test_colour_adds_only_colour_and_returns_to_the_outer_mention():
    coloured = render(KEYS, colour=True)
    assert re.sub(r"\x1b\[[\d;]+m", "", coloured) == render(KEYS, colour=False)
    assert "]₁\x1b[38;5;166m keys" in coloured


def test_control_characters_and_markup_are_inert():
    document = Document.from_sentences([["\x1b[2J", "[bold]", "\x9b\r"]])
    shown = render(document.with_chains([Chain((document.mention(0, 1),))]), colour=False)
    assert shown.startswith("[␛[2J]₁ [bold] �␍")
    assert "\x1b" not in shown


def test_no_chains():
    assert render(Document.from_text("Rain."), colour=True) == "Rain.\n\nNo chains found."


def test_explanation_in_words_and_as_json():
    anna, her, she = KEYS.chains[0].mentions
    reasons = (Reason(("the genders agree", "one sentence apart"), 1.25, "G+D"), Reason(("far",), -0.5, "D"))
    explanation = Explanation(she, Option(anna, 0.9), (Option(her, 0.07), Option(None, 0.03)), reasons)
    assert str(explanation).splitlines() == [
        '"She" [20:23] refers to "Anna" [0:4], probability 0.90',
        "  Runners-up:",
        '    "her" [10:13], probability 0.07',
        "    starts a new entity, probability 0.03",
        '  Evidence for (+) and against (-), compared with "her":',
        "     +1.25  the genders agree; one sentence apart",
        "     -0.50  far",
    ]
    record = json.loads(json.dumps(explanation.to_dict()))
    assert record["chosen"] == {"antecedent": {"start": 0, "end": 4, "text": "Anna"}, "probability": 0.9}
    assert record["reasons"][1] == {"conditions": ["far"], "weight": -0.5, "template": "D"}


def test_explanation_of_a_rule():
    explanation = Explanation(KEYS.chains[0].main, Option(None, None), (), (), rule="no sieve matched")
    assert str(explanation) == '"Anna" [0:4] starts a new entity\n  Rule: no sieve matched'


def test_right_to_left_text_cannot_reorder_its_neighbours():
    def shown(text):
        return str(text).translate({0x2068: "<", 0x2069: ">"})

    document = annotated("[1 خالد] وصل. [1 هو] هنا.")
    assert shown(render(document, colour=False)).splitlines()[::2] == [
        "<[خالد]₁ وصل. [هو]₁ هنا.>",
        "1  <خالد> (2 mentions): <خالد> · <هو>",
    ]
    name, pronoun = document.chains[0]
    entity = Entity(name="خالد", type="person", aliases=("هو",), mentions=(name,), id=None, named=True)
    assert shown(entity_lines([entity])) == "<خالد> (person, 1 mention): <هو>\n"
    reason = Reason(('"هو" and "خالد" agree',), 1.0, "G")
    lines = shown(Explanation(pronoun, Option(name, 0.9), (), (reason,))).splitlines()
    assert lines[0].startswith('"<هو>" [10:12] refers to "<خالد>" [0:4]')
    assert lines[-1].endswith('"<هو>" and "<خالد>" agree')
