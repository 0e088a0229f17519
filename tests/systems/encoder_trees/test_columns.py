"""Names from made-up scores of a parser-free network."""

import re

import numpy as np
import pytest

from coreftree.systems.encoder_trees.parser_free.columns import Tagged
from coreftree.systems.encoder_trees.parser_free.tags import SIZE, SLICES, UPOS
from coreftree.systems.encoder_trees.parser_free.text import Text


def names(notation):
    """Units are `form/LETTERS`, joined by + or a space: B and I for names, W opens a word, P is a pronoun."""
    gaps, forms, marks = zip(*re.findall(r"([ +]?)(\w+)/([A-Z]*)", notation), strict=True)
    tags = np.zeros((len(forms), SIZE), np.float16)
    for row, mark in zip(tags, marks, strict=True):
        row[SLICES["names"]][1 if "B" in mark else 2 if "I" in mark else 0] = 9
        row[SLICES["words"]][int("W" in mark)] = 9
        row[SLICES["upos"]][UPOS.index("PRON" if "P" in mark else "NOUN")] = 9
    blank = Text(*[np.zeros(len(forms), int)] * len(Text._fields))
    text = blank._replace(spaced=np.array(gaps) != "+")
    found = Tagged(text, tags, tags, ("words", "names", "upos"), forms).names()
    return ["".join(forms[start:end]) for start, end in zip(*found, strict=True)]


@pytest.mark.parametrize(
    ("notation", "expected"),
    [
        ("ل/BW+بنان/W", ["لبنان"]),
        ("ل/BW+يون/BW", ["ليون"]),
        ("ل/W+خالد/BW", ["خالد"]),
        ("عل/BW+ي/WP", ["علي"]),
        ("حزب/BW+ه/WP", ["حزب"]),
        ("哈/BW+尔/+滨/B+人/W", ["哈尔滨"]),
        ("李/BW+说/W", ["李"]),
        ("中/BW+国/I+人/", ["中国"]),
        ("AM/BW+说/", ["AM"]),
        ("de/W+l/BW Este/IW", ["Este"]),
    ],
)
def test_a_name_starts_and_ends_where_a_word_can(notation, expected):
    assert names(notation) == expected
