import pytest
from systems.stories import CORPUS, arc_scores, links, pronoun_story, same_scores, story, train

from coreftree.systems.berkeley.features import SURFACE


@pytest.mark.parametrize(("count", "known"), [(19, False), (20, True)])
def test_a_word_seen_under_twenty_times_is_unknown(count, known):
    resolver = train("berkeley-surface", [story("zorb", "wug", True)] * count + [story("zorb", "fep")] * 20)
    assert same_scores(resolver, story("zorb", "wug"), story("zorb", "quux")) != known


def test_a_rare_word_backs_off_to_its_tag():
    corpus = [story("zorb", f"{letter}ib", True, "NN") for letter in "bcdfg"]
    corpus += [story("zorb", f"{letter}ob", False, "FW") for letter in "bcdfg"]
    resolver = train("berkeley-surface", corpus * 3)
    assert links(resolver, story("zorb", "quux", tag="NN"))
    assert not links(resolver, story("zorb", "quux", tag="FW"))


def test_a_missed_link_costs_more_than_a_false_one():
    corpus = [story("zorb", "wug", True)] * 12 + [story("zorb", "wug")] * 18
    assert links(train("berkeley-surface", corpus, learning_rate=0.01), corpus[0])
    assert not links(
        train("berkeley-surface", corpus, learning_rate=0.01, root_loss=0, false_link_loss=0), corpus[0]
    )


def test_only_final_knows_the_gender_of_an_unseen_name():
    corpus = [
        pronoun_story(name, pronoun, pronoun == own)
        for name, own in (("Mary", "She"), ("Susan", "She"), ("John", "He"), ("Peter", "He"))
        for pronoun in ("She", "He")
    ] * 4
    right, wrong = pronoun_story("Elizabeth", "She"), pronoun_story("Robert", "She")
    final = train("berkeley-final", corpus)
    assert links(final, right)
    assert arc_scores(final, wrong)[2] < arc_scores(final, right)[2] - 1
    assert same_scores(train("berkeley-surface", corpus), right, wrong)


def test_a_pronoun_counts_by_its_citation_form():
    corpus = [pronoun_story("Mary", "She", True), pronoun_story("Mary", "Her"), pronoun_story("Mary", "He")]
    resolver = train("berkeley-surface", corpus, words="keep")
    assert same_scores(resolver, corpus[0], corpus[1])
    assert not same_scores(resolver, corpus[0], corpus[2])


def test_each_feature_fires_alone_and_with_the_types():
    templates = {frozenset(template) for template in train("berkeley-surface", CORPUS).info()["templates"]}
    names = [f.id + side for f in SURFACE for side in ([""] if f.pair else ["_i", "_j"])]
    contexts = [(), ("type_j",), ("type_j", "type_i")]
    assert templates == {frozenset((name, *context)) for name in names for context in contexts}
