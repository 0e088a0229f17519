import pytest
from hypothesis import given
from hypothesis import strategies as st

from coreftree.parsing.units import sentence_starts, units


def forms(text, **options):
    return [text[start:end] for start, end in units(text, **options)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("她用iPhone 15。", ["她", "用", "iPhone", "15", "。"]),
        ("وبكتابهم", ["و", "ب", "كتاب", "هم"]),
        ("كِتَابُهُ", ["كِ", "تَابُ", "هُ"]),
        ("dárselo del", ["dár", "se", "lo", "de", "l"]),
        ("l'a vu 3,5", ["l", "'", "a", "vu", "3,5"]),
        ("हिन्दी में", ["हिन्दी", "में"]),
    ],
)
def test_units_part_where_a_mention_may(text, expected):
    assert forms(text) == expected


@given(st.text("aé 王她。وهاِ\n1.", max_size=40), st.lists(st.integers(0, 40), max_size=4))
def test_units_hold_every_visible_character_once_and_cross_no_edge(text, edges):
    assert "".join(forms(text, edges=edges)) == "".join(text.split())
    assert not any(start < edge < end for start, end in units(text, edges=edges) for edge in edges)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("他说：“好。”她笑了！走吧", ["她", "走"]),
        ("Dr. Berg kam am 3. Mai. Sie blieb.", ["Sie"]),
        ("هل جاء؟ نعم.", ["نعم"]),
    ],
)
def test_sentences_end_at_stops_but_not_at_abbreviations(text, expected):
    spans = list(units(text))
    spaced = [text[start - 1 : start] == " " for start, _ in spans]
    assert [forms(text)[unit] for unit in sentence_starts(forms(text), spaced)] == expected
