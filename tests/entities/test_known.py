"""What the user knows beforehand."""

import json

import pytest

import coreftree
from coreftree import CoreftreeError
from coreftree.resolver.known_file import read_known
from coreftree.views.terminal import entity_lines

TARVO = {"name": "Tarvo Mining Inc.", "aliases": ["the Company"], "type": "organization", "id": "Q1"}


def by_id(result):
    return {entity.id: entity for entity in result.entities if entity.id is not None}


@pytest.mark.parametrize("model", ["en-fast", "sieves"])
def test_each_keeps_its_name_and_id_in_every_document(model):
    texts = [
        "The Company sells zinc.",
        "Investors like Tarvo Mining.",
        "TARVO MINING, INC. grew.",
        "It rains.",
    ]
    found = [by_id(result) for result in coreftree.load(model).pipe(texts, known=[TARVO])]
    assert [[(e.name, e.type) for e in some.values()] for some in found] == [
        *[[("Tarvo Mining Inc.", "organization")]] * 3,
        [],
    ]


def test_they_steer_the_chains(fast):
    text = "Big Zinc opened a pit. Prices fell. Few people trust Tarvo."
    result = fast(text, known=[{"name": "Tarvo", "aliases": ["Big Zinc"]}])
    assert [[mention.text for mention in chain] for chain in result.chains] == [["Big Zinc", "Tarvo"]]
    assert result.explain(text.index("Tarvo")).rule.startswith("known entity")


@pytest.mark.parametrize("model", ["en-fast", "sieves"])
def test_two_never_merge(model):
    text = "Orla Systems opened in May. Orla grew fast."
    result = coreftree.load(model)(text, known=[{"name": "Orla Systems", "id": 1}, {"name": "Orla", "id": 2}])
    assert [[m.text for m in e.mentions] for e in by_id(result).values()] == [["Orla Systems"], ["Orla"]]
    assert result.chains == ()


@pytest.mark.parametrize(("gender", "pronoun"), [("female", "She"), ("male", "He")])
def test_gender_decides_a_pronoun(fast, gender, pronoun):
    other = "male" if gender == "female" else "female"
    known = [{"name": "Sasha Lind", "gender": other}, {"name": "Kim Berg", "gender": gender}]
    assert (
        fast(f"Sasha Lind met Kim Berg. {pronoun} smiled.", known=known)
        .rewrite()
        .endswith("Kim Berg smiled.")
    )


@pytest.mark.parametrize("text", ["She ate an apple.", "They met Apple Martin.", "It is a Company rule."])
def test_a_common_word_or_a_longer_name_is_not_the_known_one(fast, text):
    assert by_id(fast(text, known=[{"name": "Apple", "type": "org", "id": 1}, TARVO])) == {}


def test_two_names_in_a_list_are_not_one_known_name(fast):
    result = fast("We met Ann, Lee and Tom.", known=["Ann Lee"])
    assert "Ann, Lee" not in [mention.text for entity in result.entities for mention in entity.mentions]


def test_the_author_is_we_and_a_record_may_name_it(fast):
    text = "We sell zinc. Our costs fell. The Company has no debt."
    expected = "Tarvo Mining Inc. sells zinc. Tarvo Mining Inc.'s costs fell. Tarvo Mining Inc. has no debt."
    record = coreftree.Document.from_text(text, meta={"author": TARVO["name"]})
    for result in (fast(text, known=[TARVO], author=TARVO["name"]), fast(record, known=[TARVO])):
        assert result.rewrite(mentions="all", speakers=True) == expected
        assert [m.text for m in by_id(result)["Q1"].mentions] == ["We", "Our", "The Company"]


@pytest.mark.parametrize(
    "options",
    [
        {"known": "Tarvo"},
        {"known": TARVO},
        {"known": [3]},
        {"known": [{"aliases": ["Tarvo"]}]},
        {"known": [{"name": "Tarvo", "alias": "T"}]},
        {"known": [{"name": "Tarvo", "aliases": [None]}]},
        {"known": [{"name": "Tarvo", "gender": "blue"}]},
        {"known": [{"name": "Tarvo", "id": 1}, {"name": "Ensio", "id": 1}]},
        {"author": ["Ann"]},
    ],
)
def test_bad_items_are_refused(fast, options):
    with pytest.raises(CoreftreeError, match=r"known|author"):
        fast("Tarvo grew.", **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_a_list_or_lines(tmp_path, encoding):
    items, path = [TARVO, {"name": "Åsa Ek"}], tmp_path / "known.json"
    for text in (
        json.dumps(items, indent=2),
        "\r\n\r\n".join(json.dumps(i, ensure_ascii=False) for i in items),
    ):
        path.write_text(text, encoding=encoding)
        assert [known.name for known in read_known(str(path)).entities] == ["Tarvo Mining Inc.", "Åsa Ek"]


@pytest.mark.parametrize(
    ("text", "fault"), [('{"name": "A"}\nB, C', "line 2"), ("[]", "no entity"), ("[1]", "entity 1")]
)
def test_a_bad_file_is_named(tmp_path, text, fault):
    (path := tmp_path / "known.json").write_text(text)
    with pytest.raises(CoreftreeError, match=fault) as error:
        read_known(str(path))
    assert "known.json" in str(error.value)


def test_a_firm_that_is_the_author_is_the_company(fast):
    result = fast("Sales rose. Investors trust the Company.", author="Tarvo Corp")
    assert result.rewrite(mentions="all").endswith("trust Tarvo Corp.")
    assert entity_lines(result.entities) == "Tarvo Corp (organization, 1 mention): the Company\n"


def test_a_verb_that_opens_a_command_is_no_known_name(en):
    known = [{"name": "Mark Weir", "aliases": ["Mark"], "type": "person"}]
    rewritten = en("Mark the page. Mark said so.", known=known).rewrite(mentions="all")
    assert rewritten == "Mark the page. Mark Weir said so."
