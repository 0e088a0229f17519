"""What only long texts show: relatives of one surname, and names that occur hundreds of times."""

import pytest

import coreftree
from coreftree.decoding.clusters import PartialCluster
from coreftree.decoding.features import title_clash
from coreftree.surface.spans import NameSpan


def names_of(text):
    """Each entity's name, with the ways in which the text calls it."""
    entities = coreftree.load("en-fast")(text).entities
    return {e.name: {f"{name.title} {name.text}".strip() for name in e.names} for e in entities if e.named}


def titled(title):
    return NameSpan(1, 2, 1, "Orme", ("orme",), 0, title, gender="feminine")


def test_one_wrong_link_does_not_change_the_title_that_a_chain_goes_by():
    cluster = PartialCluster()
    for title in ("miss", "mrs", "mrs", "mrs"):
        cluster.add_name(titled(title), None)
    assert title_clash(titled("miss"), cluster)
    assert not title_clash(titled("mrs"), cluster)


def test_a_mother_and_her_daughter_stay_apart():
    text = "Miss Orme came down late. Mrs. Orme poured the tea, and Miss Orme thanked Mrs. Orme. " * 6
    assert names_of(text) == {"Miss Orme": {"Miss Orme"}, "Mrs. Orme": {"Mrs. Orme"}}


@pytest.mark.parametrize(
    ("before", "name"),
    [("", "Tilda Marsh"), ("It rained all week, and the roads were bad. " * 8, "Tilda")],
    ids=["the text's subject", "a character"],
)
def test_a_name_that_occurs_once_in_sixty_names_only_the_subject_of_a_text(before, name):
    names = names_of(before + "Tilda Marsh kept bees. " + "Then Tilda went out. " * 60)
    assert names == {name: {"Tilda Marsh", "Tilda"}}


@pytest.mark.parametrize("name", ["Colonel Harker", "Professor de Lisle"])
def test_a_rank_stays_before_a_surname_that_stands_alone(name):
    assert list(names_of(f"{name} rose. Nobody had expected {name} to speak.")) == [name]
