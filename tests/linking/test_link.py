"""Linking, on documents whose entities are given, so that no model's mistakes are in the way."""

import json
import random
import re
from types import SimpleNamespace

import pytest

import coreftree
from coreftree import CoreftreeError, Document, Entity, Mention

TYPES = {"p": "person", "o": "organization", "l": "place"}
_MARKED = re.compile(r"\[(\w) ([^]|]+)((?:\|[^]|]+)*)\]")


def result(marked):
    """From a text such as "[p Ann Lee|alias] left"."""
    text = _MARKED.sub(r"\2", marked)
    entities = []
    for kind, name, aliases in _MARKED.findall(marked):
        mention = Mention(name, text.index(name), text.index(name) + len(name), 0, 0)
        entities.append(Entity(name, TYPES[kind], tuple(aliases.split("|")[1:]), (mention,)))
    return SimpleNamespace(document=Document.from_text(text), entities=entities)


def groups(texts, **options):
    linked = coreftree.link(map(result, texts), **options)
    return {frozenset(f"{index} {entity.name}" for index, entity in each.members) for each in linked}


SURGEON = "[p Dana Whitlock], a heart surgeon at [o Perth Infirmary], performed the transplant on a toddler."
SURGEON_AGAIN = "The transplant ward of [o Perth Infirmary] has promoted its surgeon [p Dana Whitlock]."
STRIKER = "Striker [p Dana Whitlock] scored twice as [o Leeds Rovers] won the cup final on penalties."
STRIKER_AGAIN = "[o Leeds Rovers] sold their striker [p Dana Whitlock] after the cup final."
NAMESAKES = [SURGEON, STRIKER, SURGEON_AGAIN, STRIKER_AGAIN]


def test_two_people_of_one_name_stay_apart():
    assert {frozenset({f"{a} Dana Whitlock", f"{b} Dana Whitlock"}) for a, b in ((0, 2), (1, 3))} < groups(
        NAMESAKES
    )


def test_a_surname_joins_the_bearer_of_its_context_and_ties_no_two_together():
    texts = [
        SURGEON,
        STRIKER.replace("Dana", "Owen"),
        "After the transplant, [p Whitlock] told the toddler's parents at [o Perth Infirmary] to rest.",
        "[p Whitlock] missed both penalties, and [o Leeds Rovers] lost the cup.",
        "The recipe of [p Whitlock] needs saffron, butter, almonds and a slow oven.",
    ]
    expected = [{"0 Dana Whitlock", "2 Whitlock"}, {"1 Owen Whitlock", "3 Whitlock"}, {"4 Whitlock"}]
    assert set(map(frozenset, expected)) < groups(texts)


def test_a_wife_does_not_join_her_husband():
    texts = [SURGEON.replace("Dana", "Mr. Owen"), SURGEON.replace("Dana", "Owen") + " It took hours."]
    assert frozenset({"2 Mrs. Whitlock"}) in groups([*texts, SURGEON.replace("Dana", "Mrs.")])


def test_an_everyday_noun_is_no_one_body():
    texts = [
        "[o Police] in Oslo seized smuggled salmon.",
        "Riots at a Lima stadium were ended by [o Police].",
    ]
    assert len(groups(texts)) == 2


def test_a_country_is_one_entity_under_all_its_names():
    texts = ["Prices rose in the [l UK].", "The [l United Kingdom] voted.", "Storms hit [l Britain]."]
    [country] = coreftree.link(map(result, [*texts, "[l U.K.] farmers sell wool."]))
    assert (country.name, country.type) == ("United Kingdom", "place")
    assert set(country.aliases) == {"UK", "U.K.", "Britain"}
    assert 0.5 <= country.confidence < 1


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("o Norvale Inc.", "o Norvale", True),
        ("o Norvale Corporation", "o NORVALE CORP.", True),
        ("o Northern Water Board", "o NWB", True),
        ("p Christopher J. Oduya", "p Chris Oduya", True),
        ("p Dr. Zoë Müller", "p Zoe Muller", True),
        ("p Sean Combe|Puff Dandy", "p Puff Dandy", True),
        ("o Norvale Inc.|the Company", "o Brightwell Inc.|the Company", False),
        ("o Norvale Ltd", "o Norvale LLC", False),
        ("p Maria Oduya", "p Mario Oduya", False),
        ("l South Sudan", "l Sudan", False),
        ("p Bill Oduya", "p William J. Oduya", True),
        ("p Jo Oduya", "p Josephine Oduya", True),
        ("p Ann Oduya Opens Plant|Ann Oduya", "p Ann Oduya", True),
        ("o Harbour Water Organisation", "o Harbor Water Organization", True),
        ("o Norvale GmbH", "o Norvale", True),
        ("o Norvale S.A.", "o Norvale", True),
        ("o ООО «Норваль»", "o Норвалем", True),
        ("p Frau Heike Brandts", "p Heike Brandt", True),
        ("l Deutschlands", "l Deutschland", True),
        ("l Москве", "l Москва", True),
        ("l Ирана", "l Ирак", False),
        ("p Павла Ковалёва", "p Павел Ковалев", True),
        ("p Анна Ковалева", "p Павел Ковалев", False),
        ("p Νίκου Παππά", "p Νίκος Παππάς", True),
        ("p وعبدالرحمن الخطيب", "p عبد الرحمن الخطيب", True),
        ("l بالقاهرة", "l القاهرة", True),
        ("p 王建国先生", "p 王建国", True),
        ("p 王建国", "p 李建国", False),
        ("o 诺维尔有限公司", "o 诺维尔", True),
        ("o Apollo 11", "o Apollo 13", False),
    ],
)
def test_forms_of_a_name(first, second, same):
    texts = [
        f"[{first}] opened the desalination plant.",
        f"The desalination plant pleased [{second}] greatly.",
    ]
    assert len(groups(texts)) == (1 if same else 2)


@pytest.mark.parametrize(
    ("texts", "members"),
    [
        (
            ["[p 王建国]是[o 北京大学]的物理教授，研究量子计算。",
             "量子计算专家[p 王建國]昨天在[o 北大]讲授物理。",
             "厨师[p 王建国]在成都开了一家火锅店，招牌菜是麻辣牛肉和豆腐。"],
            [{"0 王建国", "1 王建國"}, {"0 北京大学", "1 北大"}, {"2 王建国"}],
        ),
        (
            ["افتتح الجراح [p أحمد الخطيب] قسم زراعة القلب في المستشفى.",
             "أجرى [p الخطيب] عملية زراعة القلب في المستشفى.",
             "قال الجراح [p احمد الخطيب] إن زراعة القلب نجحت."],
            [{"0 أحمد الخطيب", "1 الخطيب", "2 احمد الخطيب"}],
        ),
        (
            ["Хирург [p Павел Ковалев] провел пересадку сердца в клинике.",
             "Пересадка сердца в клинике удалась хирургу [p Ковалеву].",
             "Гол нападающего [p Павла Ковалева] принес команде кубок и победу в финале турнира."],
            [{"0 Павел Ковалев", "1 Ковалеву"}, {"2 Павла Ковалева"}],
        ),
        (
            ["Die Chirurgin [p Heike Brandt] leitet die Herzklinik und ihre Transplantationen.",
             "Nach der Transplantation verließ [p Frau Brandt] die Herzklinik.",
             "Die Stürmerin [p Heike Brandt] traf im Pokalfinale zweimal per Elfmeter."],
            [{"0 Heike Brandt", "1 Frau Brandt"}, {"2 Heike Brandt"}],
        ),
    ],
)  # fmt: skip
def test_other_languages(texts, members):
    assert groups(texts) == set(map(frozenset, members))


def crowd(seed, size):
    """Texts that share few names among many, so that blocks are too large to be searched whole."""
    chance = random.Random(seed)
    topics = [
        text.split() for text in ("glacier moraine summit", "violin sonata quartet", "tariff export quota")
    ]
    names = ["p Ann Lee", "p Ben Lee", "p Lee", "l UK", "l Britain", "o Lee Mills", "o LM"]
    return [
        f"[{chance.choice(names)}] {' '.join(chance.choices(chance.choice(topics), k=3))} {n}"
        for n in range(size)
    ]


def ids(texts, **options):
    linked = coreftree.link(map(result, texts), **options)
    return {(texts[index], entity.name): each.id for each in linked for index, entity in each.members}


@pytest.mark.parametrize("seed", range(3))
def test_nothing_depends_on_the_order(seed):
    texts = crowd(seed, 300)
    shuffled = random.Random(seed).sample(texts, len(texts))
    assert ids(texts) == ids(shuffled)
    first, second = (coreftree.link(map(result, some)) for some in (texts, shuffled))
    assert [(e.name, e.aliases, e.confidence, e.evidence) for e in first] == [
        (e.name, e.aliases, e.confidence, e.evidence) for e in second
    ]
    assert not any({"Ann Lee", "Ben Lee"} <= {e.name, *e.aliases} for e in first)


def saved(texts):
    return json.loads(json.dumps([entity.to_dict() for entity in coreftree.link(map(result, texts))]))


def test_ids_stay_when_documents_are_added():
    texts = crowd(0, 200)
    assert ids(texts[:60]).items() <= ids(texts, known=saved(texts[:60])).items()


def test_saved_namesakes_are_told_apart_without_their_old_documents():
    old, new = ids([SURGEON, STRIKER]), ids([STRIKER_AGAIN, SURGEON_AGAIN], known=saved([SURGEON, STRIKER]))
    assert new[SURGEON_AGAIN, "Dana Whitlock"] == old[SURGEON, "Dana Whitlock"]
    assert new[STRIKER_AGAIN, "Dana Whitlock"] == old[STRIKER, "Dana Whitlock"]


def test_a_saved_entity_outlives_a_run_without_it():
    first = coreftree.link([result(SURGEON)])
    second = coreftree.link([result("[l Oslo] froze.")], known=first)
    assert {e.evidence for e in first} < {e.evidence for e in second}


def test_ids_stay_even_without_the_evidence():
    known = [
        {key: entity[key] for key in ("id", "name", "type", "aliases")} for entity in saved(NAMESAKES[:2])
    ]
    assert ids(NAMESAKES[:2]).items() <= ids(NAMESAKES, known=known).items()


def test_the_users_own_entities_go_by_their_names():
    known = [{"name": "Perth Royal Hospital", "aliases": ["Perth Infirmary"], "id": 7}, "Nowhere Ltd"]
    linked = coreftree.link(map(result, NAMESAKES), known=known)
    assert [(e.name, len(e.members)) for e in linked if e.id == 7] == [("Perth Royal Hospital", 2)]
    assert "Nowhere Ltd" not in {e.name for e in linked}


def test_an_entity_that_is_listed_twice_is_one():
    first, *_ = coreftree.link(map(result, NAMESAKES), known=["Dana Whitlock"] * 2)
    assert (first.name, len(first.members)) == ("Dana Whitlock", 4)


def test_threshold():
    assert len(groups(NAMESAKES, threshold=0)) == 3
    assert len(groups(NAMESAKES, threshold=1)) == 8


def test_nothing_to_link():
    assert coreftree.link([]) == coreftree.link([result(""), result("It rained.")]) == []


@pytest.mark.parametrize(
    ("results", "options", "message"),
    [
        (["A text."], {}, "list of results"),
        (result("A text."), {}, "list of results"),
        ([], {"threshold": 2}, "probability"),
        ([], {"known": "known.json"}, "list of entities"),
        ([], {"known": [{"name": "Ann", "evidence": "1.AAAA"}]}, "damaged"),
        ([], {"known": [{"name": "Ann", "id": 1}, {"name": "Ben", "id": 1}]}, "have the id 1"),
    ],
)
def test_bad_input(results, options, message):
    with pytest.raises(CoreftreeError, match=message):
        coreftree.link(results, **options)
