import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab

from coreftree.document import Span
from coreftree.parsing.front_end import load_front_end
from coreftree.parsing.spacy_docs import from_spacy


@pytest.fixture
def parsed():
    return Doc(
        Vocab(),
        words=["Anna", " ", "Lee", "left", "\n", "She", "ran"],
        spaces=[True, False, True, False, False, True, False],
        tags=["NNP", "_SP", "NNP", "VBD", "_SP", "PRP", "VBD"],
        morphs=["", "", "", "", "", "Gender=Fem", ""],
        heads=[1, 2, 3, 3, 6, 6, 6],
        deps=["compound", "dep", "nsubj", "ROOT", "dep", "nsubj", "ROOT"],
        ents=["B-PERSON", "I-PERSON", "I-PERSON", "O", "O", "O", "O"],
    )


def test_layers_come_along_without_white_space(parsed):
    document, places = from_spacy(parsed, id="d", layers=True)
    assert places == [0, 2, 3, 5, 6]
    assert [document.text[a:b] for a, b in zip(document.starts, document.ends, strict=True)] == [
        *("Anna", "Lee", "left", "She", "ran")
    ]
    assert document.sentence_starts == (0, 3)
    assert document.heads == (1, 2, -1, 4, -1)
    assert document.feats[3] == "Gender=Fem"
    assert document.names == (Span(0, 2, "PERSON"),)
    assert document.layers == {"tags", "feats", "heads", "deprels", "names"}


def test_without_layers_only_tokens_and_sentences_come(parsed):
    document, _ = from_spacy(parsed, layers=False)
    assert (document.layers, document.sentence_starts) == (set(), (0, 3))


def test_the_front_end_finds_the_sentences_of_a_bare_doc():
    words = ["Anna", "lost", "her", "keys", ".", "She", "found", "them", "."]
    document, _ = from_spacy(Doc(Vocab(), words=words), layers=True)
    assert (document.layers, document.sentence_starts) == (set(), ())
    assert next(load_front_end().parse([document])).sentence_starts == (0, 5)


@pytest.mark.parametrize("words", [[], ["\n"]])
def test_a_doc_without_words(words):
    document, places = from_spacy(Doc(Vocab(), words=words), layers=True)
    assert (document.words, document.sentence_starts, places) == ((), (), [])
