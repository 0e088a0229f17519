"""Any string gives a result whose mentions, edits and views fit the untouched text."""

import gzip
import json
import re
from html import unescape
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coreftree import CoreftreeError

STORY = 'Anna Smith lost her keys. She told Tom, and he found them. "They\'re mine," she said.'

ODD = {
    "empty": "",
    "white space": " \t\r\n\n\u00a0",
    "one word": "Anna",
    "one pronoun": "it",
    "one mark": ".",
    "cut mid-word": STORY[7:52],
    "doubled spaces": STORY.replace(" ", "  "),
    "hard-wrapped": STORY.replace("Anna ", "Anna\n").replace("and ", "and\r\n"),
    "curly quotes": "Anna’s dog barked. “It’s hungry,” she said. ‘She’d know,’ said Tom.",
    "emoji": "Anna 👩‍👩‍👧 lost her keys 🔑🔑. She 🇵🇹 found them 👍🏽",
    "Markdown": "# Anna's *notes*\n\n- **Anna** lost [her keys](her.md).\n\n```\nshe = it\n```\n| it |",
    "no punctuation": re.sub(r"[^\w ]", "", STORY).lower() * 12,
    "only punctuation": "... !!! (((( \"\" '' -- ]]",
    "capitals": STORY.upper(),
    "accents": "Zoe\u0308 met İpek in Köln. She liked her ﬁlm. Straße.",
    "other scripts": "安娜丢了她的钥匙。 قالت مريم إنها هنا. Anna said she was here.",
    "invisible characters": "\ufeffAnna\u200b lost her\u00adkeys.\u2028She\x0c found\x1b[31m them.",
    "markup": "<b>Anna</b> lost her </script> keys &amp; she found them <!--",
    "one long word": "Anna said " + "a" * 5000 + " and she left.",
    "one word repeated": "she " * 300,
    "half a surrogate pair": "Anna \ud83d lost her keys.",
}


def check(result, text):
    assert result.text == text
    mentions = [mention for chain in result.chains for mention in chain]
    assert len(set(mentions)) == len(mentions)
    for mention in mentions:
        assert text[mention.start : mention.end] == mention.text == mention.text.strip() != ""
    for chain in result.chains:
        assert chain.mentions[0].confidence is None
        assert all(0 <= mention.confidence <= 1 for mention in chain.mentions[1:])
    for link in result.links[:5]:
        assert result.explain(link.anaphor).chosen.antecedent == link.antecedent

    rewritten = result.rewrite(mentions="all", threshold=0)
    assert all(first.end <= second.start for first, second in pairwise(rewritten.edits))
    restored = str(rewritten)
    for edit in reversed(rewritten.edits):
        restored = restored[: edit.new_start] + edit.original + restored[edit.new_end :]
    assert restored == text
    assert json.loads(json.dumps(result.to_dict()))["text"] == text
    assert "\x1b" not in str(result)


@pytest.mark.parametrize("text", ODD.values(), ids=ODD)
def test_odd_strings(en, text):
    result = en(text)
    check(result, text)
    assert result.to_html().encode().count(b"</script>") == 2


@pytest.mark.parametrize("name", ["doubled spaces", "hard-wrapped"])
def test_layout_changes_no_chain(en, name):
    def chains(text):
        return [[mention.text.split() for mention in chain] for chain in en(text).chains]

    assert chains(ODD[name]) == chains(STORY) != []


def test_markup_stays_text_in_the_page(en):
    page = en(ODD["markup"]).to_html()
    shown = page.partition('<div class="ct-block">')[2].partition("</div>")[0]
    assert unescape(re.sub(r"</?span[^>]*>", "", shown)) == ODD["markup"]


WORDS = [
    *STORY.split(),
    "I",
    "you",
    "it",
    "its",
    "their",
    "the",
    "dog",
    "of",
    "'s",
    "’d",
    "(",
    ")",
    "“",
    "`",
    "#",
]
SPACES = [" "] * 6 + ["", "  ", "\n", "\r\n", "\n\n", "-"]
PIECES = st.tuples(
    st.sampled_from(WORDS) | st.sampled_from(WORDS) | st.text(max_size=3), st.sampled_from(SPACES)
)


@settings(max_examples=100)
@given(st.lists(PIECES, min_size=5, max_size=40))
def test_any_string(en, pieces):
    text = "".join(word + space for word, space in pieces)
    check(en(text), text)


def test_bytes_are_refused(en):
    with pytest.raises(CoreftreeError, match="decode"):
        en(STORY.encode())


@pytest.mark.parametrize(
    "content",
    [
        b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR" + bytes(range(256)),
        gzip.compress(bytes(range(256)) * 8),
        b"\x00" * 64,
    ],
    ids=["image", "compressed", "zeros"],
)
def test_a_binary_file_is_refused(cli, tmp_path, content):
    (tmp_path / "data.txt").write_bytes(content)
    status, out, err = cli("resolve", tmp_path / "data.txt", "-o", tmp_path / "out.json")
    assert (status, out) == (2, "")
    assert "data.txt" in err and "binary" in err
    assert not (tmp_path / "out.json").exists()
