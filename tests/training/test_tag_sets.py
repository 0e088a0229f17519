import pickle
from dataclasses import replace

import cloudpickle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from treebank import stories

import coreftree
from coreftree import Chain, CoreftreeWarning, Document
from coreftree.languages import get_language
from coreftree.mentions.heads import with_dependencies
from coreftree.mentions.tag_learning import learn_language, sample

QUICK = {"epochs": 3, "hash_bits": 16}


def coded(label):
    return f"q{label[::-1].lower()}"


def disguised(documents, trees=True):
    """Every tag, phrase label and name label under a name that no table has."""

    def spans(own):
        return own and tuple(span._replace(label=coded(span.label)) for span in own)

    return [
        replace(
            one,
            tags=tuple(map(coded, one.tags)),
            constituents=spans(one.constituents) if trees else None,
            names=spans(one.names),
        )
        for one in documents
    ]


def test_word_classes_phrases_and_names_are_learned():
    tag_set = learn_language(disguised(stories(16, 0)), get_language("nl")).tag_set
    expected = {"NN": "NOUN", "NNP": "PROPN", "PRP": "PRON", "PRP$": "PRON", "DT": "DET", ".": "PUNCT"}
    assert {tag: tag_set.upos[coded(tag)] for tag in expected} == expected
    assert tag_set.noun_phrases == (coded("NP"),)
    assert tag_set.names[coded("PERSON")] == "PERSON"
    assert {"he", "she", "it"} <= tag_set.pronouns.keys()


def test_known_labels_are_left_to_the_tables():
    english = get_language("en")
    assert learn_language(stories(4, 0), english) is english


def test_foreign_name_labels_are_learned_beside_known_tags():
    documents = [
        replace(a, names=b.names) for a, b in zip(stories(8, 0), disguised(stories(8, 0)), strict=True)
    ]
    language = learn_language(documents, get_language("en"))
    assert (language.learned_tags, language.tag_set.names[coded("PERSON")]) == (False, "PERSON")


def test_a_new_fine_grained_tag_goes_by_how_it_begins():
    tag_set = learn_language(disguised(stories(4, 0)), get_language("nl")).tag_set
    assert tag_set.nearest(coded("PRP") + "[3,fem]") == coded("PRP")
    assert tag_set.nearest("other") == "other"


@pytest.mark.parametrize(
    ("language", "trees", "system", "floor"),
    [
        ("nl", True, "softmax-trees", 80),
        ("en", True, "softmax-trees", 85),
        ("nl", True, "latent-trees", 60),
        ("nl", False, "softmax-trees", 75),
    ],
)
def test_a_saved_model_resolves_its_own_tag_set(tmp_path, language, trees, system, floor):
    train, test = disguised(stories(24, 0), trees), disguised(stories(4, 1), trees)
    trained = coreftree.train(
        train, system=system, language=language, config=QUICK, output=tmp_path / "model"
    )
    chains = [result.chains for result in trained.pipe(test)]
    for again in (coreftree.load(tmp_path / "model"), pickle.loads(pickle.dumps(trained))):
        assert [result.chains for result in again.pipe(test)] == chains
    assert coreftree.score(test, trained.pipe(test), singletons="drop").conll > floor


def test_a_model_warns_of_labels_that_it_does_not_know(story_model):
    with pytest.warns(CoreftreeWarning, match="does not know the tags or phrase labels"):
        coreftree.load(story_model)(disguised(stories(1, 0))[0])


def test_the_stts_tags_of_gerdracor(data):
    plays = sample(coreftree.read(data / "gerdracor" / "train.conll.gz"), 40_000)
    tag_set = learn_language(plays, get_language("de")).tag_set
    expected = {"NN": "NOUN", "NE": "PROPN", "PPER": "PRON", "PPOSAT": "PRON", "ART": "DET", "APPR": "ADP"}
    assert {tag: tag_set.upos[tag] for tag in expected} == expected
    assert (tag_set.pronouns["mich"], tag_set.pronouns["dich"]) == ("ich", "du")


@given(st.data())
def test_any_tags_and_chains_give_a_tree_for_every_word(data):
    words = data.draw(st.lists(st.sampled_from(["a", "Bo", ".", "cee"]), min_size=2, max_size=12))
    tags = tuple(data.draw(st.sampled_from(["", "x", "y-1", "(", "zed[1,2]"])) for _ in words)
    spans = st.tuples(st.integers(0, len(words) - 1), st.integers(1, 3))
    document = Document.from_sentences([words], tags=tags)
    mentions = (
        document.mention(a, min(a + size, len(words))) for a, size in data.draw(st.sets(spans, min_size=1))
    )
    document = document.with_chains([Chain(tuple(sorted(set(mentions), key=lambda m: m.order)))])
    parsed = with_dependencies(document, learn_language([document], get_language("nl")))
    assert (len(parsed.upos), parsed.heads.count(-1)) == (len(words), 1)


def test_a_learned_language_reaches_other_processes():
    language = learn_language(disguised(stories(4, 0)), get_language("nl"))
    assert cloudpickle.loads(cloudpickle.dumps(language)).treebank.reduce(coded("NN")) == (coded("NN"), "")
