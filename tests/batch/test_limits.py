import json

import pytest

import coreftree
from coreftree import CoreftreeError
from coreftree.document.limits import MAX_CHARACTERS, MAX_NESTING, MAX_TOKENS
from coreftree.parsing import plain_text

RECORDS = {
    "chains": lambda n: {"text": "a " * n, "chains": [[[0, 2 * end + 1] for end in range(n)]]},
    "clusters": lambda n: {"sentences": [["a"] * n], "clusters": [[[0, last] for last in range(n)]]},
    "constituents": lambda n: {"sentences": [["a"] * n], "constituents": [[0, k, "NP"] for k in range(n)]},
}


@pytest.mark.parametrize("field", RECORDS)
def test_records_may_nest_up_to_the_limit(tmp_path, field):
    path = tmp_path / "in"
    path.write_text(json.dumps(RECORDS[field](MAX_NESTING)))
    assert len(coreftree.read(path)[0].words) == MAX_NESTING
    path.write_text(json.dumps(RECORDS[field](MAX_NESTING + 1)))
    with pytest.raises(CoreftreeError, match=f'line 1: more than 1,000 spans in "{field}" overlap'):
        coreftree.read(path)


@pytest.mark.parametrize(("unit", "count"), [("characters", MAX_CHARACTERS // 2), ("tokens", MAX_TOKENS)])
def test_an_overlong_text_is_refused_before_it_is_tokenised(unit, count):
    with pytest.raises(CoreftreeError, match=f"has more than [0-9,]+ {unit}"):
        plain_text.with_tokens(coreftree.Document.from_text("a " * (count + 1)), tokenise=None)


@pytest.mark.parametrize("word", ["Anna", "she", "it"])
def test_arcs_to_a_repeated_word_do_not_grow_with_the_document(word):
    resolver = coreftree.load("en-fast")

    def most_arcs(sentences):
        document = resolver(f"Then {word} left. " * sentences).document
        offsets = resolver._model.analyse(document).arcs.offsets
        return max(offsets[1:] - offsets[:-1])

    assert most_arcs(400) == most_arcs(100)


@pytest.mark.parametrize("markup", [None, "markdown", "html"])
def test_too_many_tokens_are_refused_before_the_layout_is_read(en, monkeypatch, markup):
    monkeypatch.setattr("coreftree.document.limits.MAX_TOKENS", 100)
    assert len(en("Go, Ida's 3.5. " * 16, markup=markup).document.words) == 96
    monkeypatch.setattr("coreftree.layout.wrapping.lines_of", lambda text: pytest.fail("it was read"))
    with pytest.raises(CoreftreeError, match="more than 100 tokens"):
        en("Go, Ida's 3.5. " * 17, markup=markup)
