"""Our reading of tag soup, against the tree that html5lib builds of it."""

import random
import re

import html5lib
import pytest

from coreftree.formats.documents.html import read_html
from coreftree.formats.documents.html_elements import UNSEEN

pytestmark = pytest.mark.filterwarnings("ignore::coreftree.CoreftreeWarning")

BLOCKS = "p div section nav ul li dl dt dd h1 h2 blockquote pre button table tbody tr td th caption"
INLINE = "span sup label del ruby rt script style title br hr"
FORMATTING = "a b i font"
COMMENTS = ["<!-->", "<!--->", "<!--", "-->", "--!>", "<!x", "<?", "</ ", ">", "<p title='", "'>", "< "]


def page(seed, names, others=()):
    chance = random.Random(seed)
    pieces = ["<!doctype html><body>"]
    for number in range(chance.randint(3, 16)):
        name = chance.choice(names.split())
        tags = [f"<{name}>", f"<{name.upper()} id='>'>", f"<{name} hidden>", f"</{name}>", f"</{name}>"]
        pieces += [chance.choice(others if others and chance.random() < 0.3 else tags), f" w{number} "]
    return "".join(pieces)


def shown(element):
    if not isinstance(element.tag, str) or element.tag in UNSEEN or "hidden" in element.attrib:
        return ""
    return (element.text or "") + "".join(shown(child) + (child.tail or "") for child in element)


def words(text):
    """As a set, since a browser moves text that strays in a table."""
    return set(re.findall(r"w\d+", text))


def both(text):
    return words(read_html(text).prose), words(shown(html5lib.parse(text, namespaceHTMLElements=False)))


@pytest.mark.parametrize("others", [(), COMMENTS])
@pytest.mark.parametrize("names", [f"{BLOCKS} {INLINE}", "table tr td caption p span", "ul li dd p div span"])
def test_the_same_words_are_read(names, others):
    for seed in range(250):
        ours, theirs = both(text := page(seed, names, others))
        assert ours == theirs, text


def test_the_same_words_are_read_in_misnested_formatting():
    for seed in range(250):
        text = page(seed, f"{FORMATTING} p div table td")
        ours, theirs = both(re.sub(r"<(a|b|i|font) hidden>", r"<\1>", text))
        assert ours == theirs, text
