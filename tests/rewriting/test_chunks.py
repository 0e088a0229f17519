import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import coreftree
from coreftree import CoreftreeError

PARTS = [
    "Hanna Lindqvist founded the Nordic Pump Association (NPA) in Malmo.",
    "Lindqvist retired in 2019.",
    "The NPA thanked Hanna Lindqvist.",
    "Lindqvist retired in 2019.",
]
TEXT = "# Start\n\n{}\n\n## Later\n\n{}\n{}\n\n{}".format(*PARTS)


@pytest.fixture(scope="module")
def result():
    return coreftree.load("en-fast")(TEXT)


def test_a_chunk_names_what_it_only_refers_to(result):
    chunks = result.chunks(PARTS)
    assert [chunk.text for chunk in chunks] == [TEXT[chunk.start : chunk.end] for chunk in chunks] == PARTS
    assert [chunk.context for chunk in chunks] == [
        "Start",
        "Start; Later; Hanna Lindqvist",
        "Start; Later; Nordic Pump Association",
        "Start; Later; Hanna Lindqvist",
    ]
    assert chunks[2].rewritten == "The Nordic Pump Association thanked Hanna Lindqvist."
    assert [entity.name for entity in chunks[2].entities] == ["Nordic Pump Association", "Hanna Lindqvist"]
    assert chunks[1].start < chunks[3].start
    assert result.chunks([(chunk.start, chunk.end) for chunk in chunks]) == chunks
    assert json.loads(json.dumps(chunks[1].to_dict()))["entities"] == [
        {"name": "Hanna Lindqvist", "type": "person"},
        {"name": "2019", "type": "time"},
    ]


def test_rewrite_expands_a_surname_only_where_the_chunk_lacks_the_name(result):
    rewritten = result.rewrite(mentions="all", chunks=[TEXT.index("## Later"), TEXT.rindex("Lindqvist")])
    assert "\n\nLindqvist retired in 2019.\nThe Nordic Pump Association" in rewritten
    assert rewritten.endswith("Hanna Lindqvist retired in 2019.")


@pytest.mark.parametrize(
    ("string", "first", "last"),
    [
        ("Lindqvist  retired\tin 2019. The NPA thanked", "Lindqvist retired", "thanked"),
        (f"{PARTS[0]}\n{PARTS[1]}", "Hanna", "2019."),
        (f"Start > Later\n{PARTS[2]}", "The NPA", "Lindqvist."),
    ],
)
def test_a_splitter_may_change_spaces_and_drop_or_add_headings(result, string, first, last):
    [chunk] = result.chunks([string])
    assert chunk.text.startswith(first)
    assert chunk.text.endswith(last)


@given(st.integers(1, 12), st.integers(0, 3))
def test_overlapping_strings_are_found_in_order(result, size, overlap):
    words = TEXT.split()
    strings = [" ".join(words[at : at + size + overlap]) for at in range(0, len(words) - overlap, size)]
    chunks = result.chunks(strings)
    assert [chunk.text.split() for chunk in chunks] == [string.split() for string in strings]
    assert chunks[-1].end == len(TEXT)


@given(st.integers(12, 200))
def test_a_size_keeps_every_word_once(result, size):
    chunks = result.chunks(size=size)
    assert max(len(chunk.text) for chunk in chunks) <= size
    assert sum(chunk.text.count("Lindqvist") for chunk in chunks) == 4


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"ranges": ["Not in it."]},
        {"ranges": TEXT},
        {"ranges": [(900, 950)]},
        {"size": 0},
        {"size": 9, "ranges": []},
    ],
)
def test_bad_chunks_are_refused(result, options):
    with pytest.raises(CoreftreeError):
        result.chunks(**options)


def test_nobody_is_misquoted():
    text = '"I will resign," said Maria Costa.'
    [chunk] = coreftree.load("en-fast")(text).chunks([(0, 16)])
    assert (chunk.rewritten, chunk.context) == (chunk.text, "Maria Costa")
