"""What plain text shows by its layout."""

import pickle
import textwrap
import unicodedata

import pytest

from coreftree import Chain, Document
from coreftree.document.layout import read_layout
from coreftree.parsing.plain_text import with_tokens

STORY = (
    "Greta Lindqvist opened a bakery by the harbour in the spring, and for a year she sold nothing but rye "
    "bread to the crews of the ferries. Her brother kept the books and drove the van. When the bridge "
    "opened, the ferries stopped, and the two of them had to find new customers in the towns along the "
    "coast. They began to bake cakes for weddings, which paid better and took far longer to make."
)


def blocks(text):
    structure = read_layout(text)
    return [(structure.prose_between(b.start, b.end), b.kind) for b in structure.blocks]


def turns(text):
    structure = read_layout(text)
    return [(turn.speaker, structure.prose_between(turn.start, turn.end).strip()) for turn in structure.turns]


def test_clean_prose_stays_as_it_is():
    text = f"{STORY}\n\n{STORY}\n"
    assert read_layout(text).prose == text


@pytest.mark.parametrize("width", [40, 55, 72])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_wrapped_lines_are_one_block(width, line_end):
    [(prose, _)] = blocks(line_end.join(textwrap.wrap(STORY, width)))
    assert prose.split() == STORY.split()


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("the bak-\nery", "the bakery"),
        ("Greta Lind-\r\n  qvist left", "Greta Lindqvist left"),
        ("a harbour-\nside shop, a well-\nknown one", "a harbour-side shop, a well-known one"),
        ("the Anglo-\nSwedish ferry", "the Anglo-Swedish ferry"),
        ("in 1914-\n1918", "in 1914-1918"),
        ("both rye-\nand wheat-based", "both rye-\nand wheat-based"),
        ("Sunhill, or Sun-\nhill", "Sunhill, or Sunhill"),
        ("a co-op, the co-\nop", "a co-op, the co-op"),
        ("the fer\u00ad\nries of\u00adten", "the ferries often"),
        ("her ﬁrst ofﬁce", "her first office"),
    ],
)
def test_broken_words_mend(text, prose):
    assert read_layout(text).prose == prose


def test_words_are_mended_and_offsets_stay_in_the_source():
    text = unicodedata.normalize("NFD", "Zoë Lind-\nqvist left.")
    document = with_tokens(Document.from_text(text))
    assert document.words == ("Zoë", "Lindqvist", "left", ".")
    mention = document.mention(0, 2)
    assert (mention.text, document.prose_of(mention)) == (text[:16], "Zoë Lindqvist")


@pytest.mark.parametrize("heading", ["Greta Lindqvist", "Background", "THE EARLY YEARS", "Life in the north"])
def test_a_heading_stands_alone(heading):
    assert blocks(f"{heading}\n{STORY}") == [(heading, "heading"), (STORY, "paragraph")]


@pytest.mark.parametrize("start", ["Greta\n", "The shop was run by\nGreta ", "She thanked Dr.\n"])
def test_a_sentence_that_runs_on_is_no_heading(start):
    assert len(blocks(f"{start}Lindqvist and her brother for many years after that spring.")) == 1


def test_the_figures_of_a_row_are_cells():
    cells = [prose for prose, kind in blocks(f"2011 North Quay 52 (7)\n{STORY}") if kind == "cell"]
    assert cells == ["2011", "North Quay", "52", "(7)"]
    assert blocks(f"Friday, May 3, 2019\n\n{STORY}")[0][0] == "Friday, May 3, 2019"


@pytest.mark.parametrize(
    "edge",
    [
        "\n\n{n}\n\fHarbour News\n\n",
        "\n\nPage {n} of 4\n\n",
        "\n- {n} -\nHARBOUR NEWS\n",
        "\n\fHarbour News {n}\n",
    ],
)
def test_page_furniture_stays_out_of_sentences(edge):
    lines = textwrap.wrap(" ".join([STORY, STORY.replace("a", "o"), STORY.replace("e", "i")]), 45)
    pages = ["\n".join(lines[start : start + 8]) for start in range(0, len(lines), 8)]
    text = pages[0] + "".join(edge.format(n=n) + page for n, page in enumerate(pages[1:], 1))
    assert read_layout(text).prose.split() == " ".join(lines).split()


def test_a_word_mends_across_a_page():
    text = "Greta opened her shop by the old fishing har-\n\n7\n\fHarbour News\n\nbour in the spring."
    assert read_layout(text).prose == "Greta opened her shop by the old fishing harbour in the spring."


@pytest.mark.parametrize(
    "line",
    [
        "{name}: {words}",
        "[00:01:02] {name}: {words}",
        "{name} (10:15): {words}",
        "**{name}:** {words}",
        "3/14/24, 9:05 PM - {name}: {words}",
        "{name}  0:03\n{words}\n",
        "{name}:\n{words}",
    ],
)
@pytest.mark.parametrize("names", [("Greta", "Nils Berg"), ("Speaker 1", "Speaker 2"), ("user", "assistant")])
def test_labels_become_speakers(line, names):
    said = [(names[0], "Did you lock up?"), (names[1], "I did.")]
    text = "\n".join(line.format(name=name, words=words) for name, words in said)
    assert turns(text) == said
    assert with_tokens(Document.from_text(text)).words == ("Did", "you", "lock", "up", "?", "I", "did", ".")


def test_a_short_label_is_the_same_speaker():
    said = turns("GRETA BERG, HOST: Are you there?\nNILS HOLM: I am.\nBERG: Good.\nNH: Go on.")
    assert [name for name, _ in said] == ["GRETA BERG", "NILS HOLM"] * 2


@pytest.mark.parametrize(
    "text",
    [
        f"{STORY}\nNote: I was not there.\nSource: We asked her.",
        "Greta: a life in bread\nShe was born in 1950.",
        "Oslo: The capital of Norway.\nRiga: The capital of Latvia.",
        "Colour: red\nSize: large\nColour: blue\nSize: small",
        "```\nhost: I\nport: you\nhost: we\n```",
    ],
)
def test_other_colons_name_no_speaker(text):
    assert turns(text) == []
    assert read_layout(text).prose == text


def test_given_mentions_keep_all_of_the_text():
    text = "Greta: I left.\nNils: You did?"
    document = with_tokens(Document.from_text(text))
    marked = Document("talk", text, ("Greta",), (0,), (5,), (0,), tokenised=False)
    marked = marked.with_chains([Chain((marked.mention(0, 1),))])
    assert "Greta" not in document.words
    assert with_tokens(marked).chains[0].main.text == "Greta"


def test_structure_survives_pickling():
    document = with_tokens(Document.from_text("the bak-\nery"))
    assert pickle.loads(pickle.dumps(document)).structure.prose == "the bakery"


def test_a_speaker_may_be_missing_or_a_number(en):
    document = Document.from_sentences([["I", "left", "."]], speakers=(1, None, None))
    assert en(document).document.speakers == ("1", "", "")
