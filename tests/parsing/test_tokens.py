import pytest
from hypothesis import given
from hypothesis import strategies as st

from coreftree.parsing.tokens import tokenise


def words(text, **options):
    return [text[start:end] for start, end in tokenise(text, **options)]


@pytest.mark.parametrize(
    "expected",
    [
        "She|'s here|, is|n't she|?",
        "I ca|n’t find Anna|’s keys|.",
        "We can|not go|, so they|'re gon|na wait",
        "the workers|' O'Brien at five o'clock",
        "Dr. J. R. Lee left the U.S. in the 1990s|.",
        "a well|-|known e-mail from AT&T",
        "$|1,000.50 or 5|% by 10:30|pm on 3/4/2021",
        "see (|https://a.example/b?c=1|) or ann@a.example|.",
        "“|Wait|...|” he said|—|twice|?!",
        "**|bold|** _|slanted|_ snake_case",
        "cafe\u0301 👩‍👩‍👧|👍🏽|🇳🇴",
        "No. 5 said no|.",
    ],
)
def test_tokens_follow_the_treebanks(expected):
    assert words(expected.replace("|", "")) == expected.replace("|", " ").split()


def test_no_token_crosses_an_edge():
    assert words("AnnaBen don't", edges=[0, 4, 4, 7, 9, 99]) == ["Anna", "Ben", "d", "o", "n't"]


@given(st.text() | st.text("an't’s.-@:/1 \n_#w"))
def test_tokens_hold_all_but_white_space(text):
    tokens = words(text)
    assert "".join(tokens) == "".join(text.replace("\ufeff", "").replace("\u200b", "").split())
    assert all(tokens)
