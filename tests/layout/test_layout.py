"""What plain text shows by its layout."""

import pickle
import textwrap
import unicodedata

import pytest

from coreftree import Chain, Document
from coreftree.layout import read_layout
from coreftree.parsing.plain_text import with_tokens
from coreftree.parsing.tokens import tokenise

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
    document = with_tokens(Document.from_text(text), tokenise)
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
    words = with_tokens(Document.from_text(text), tokenise).words
    assert words == ("Did", "you", "lock", "up", "?", "I", "did", ".")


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


@pytest.mark.parametrize(
    "text",
    [
        f"Nils, please check the list below:\n\n{STORY}\n\nSales Desk: We have a new buyer.\n\n{STORY}",
        f"Front Office: Can you call us?\n\n{STORY}\n\nBack Room: We are out.\n\n{STORY}\n\nTop Shelf: Rye.",
        f"{STORY}\n\nNils Holm 08/03/2021 11:35\n\nCan you call me?\n\n{STORY}",
        f"{STORY}\n\nNew Offer:\n\nBase Pay: I ask for more.",
        "老渔夫对孩子说：“你回去吧。”\n孩子摇头：“我不走。”\n老渔夫叹气：“那你留下吧！”",
        "掌柜说：\n\n你明天再来。\n\n伙计问：\n\n我呢？\n\n掌柜说：\n\n你也来。",
        "开门时间是9：00，你来吗？\n关门时间是17：30，我不去。",
        "时间：周三上午，请你准时。\n地点：我们的会议室。",
        "قال الصياد: هل رأيت القارب؟\nفأجابته ابنته: نعم رأيته.\nقال الصياد: أين هو؟",
    ],
)
def test_a_clause_or_a_field_before_a_colon_stays_prose(text):
    assert turns(text) == []
    assert read_layout(text).prose == text


@pytest.mark.parametrize("colon", ["：", ":", ": "])
@pytest.mark.parametrize(
    "said",
    [
        [("王道明", "你把钥匙给谁了？"), ("玛丽·史密斯", "我给了小陈。")],
        [("问", "工厂何时开工？"), ("答", "我们下月开工。")],
    ],
)
def test_chinese_labels_become_speakers(said, colon):
    assert turns("\n".join(name + colon + words for name, words in said)) == said


def test_arabic_labels_become_speakers():
    said = [("سلمى", "هل أغلقت الباب؟"), ("خالد منصور", "أغلقته قبل ساعة.")]
    assert turns("\n".join(f"{name}: {words}" for name, words in said)) == said


def test_a_report_that_quotes_an_exchange_is_not_said_by_the_last_speaker():
    exchange = "Pilot: Are you there?\n\nTower: We are.\n\nPilot: Good.\n\nI will land.\n\nTower: Go on."
    assert turns(f"{STORY}\n\n{exchange}\n\n{STORY}")[2:] == [
        ("Pilot", "Good.\n\nI will land."),
        ("Tower", "Go on."),
    ]
    assert turns(f"{exchange}\n\n{STORY}")[-1] == ("Tower", f"Go on.\n\n{STORY}")


CHINESE = (
    "林秀兰在港口边开了一家面包店，头一年她只把黑麦面包卖给渡轮上的船员，她的弟弟林建国负责记账和开车，" * 2
    + "后来大桥通车了。"
)
ARABIC = (
    "افتتحت سلمى منصور مخبزا قرب الميناء في الربيع وباعت الخبز لبحارة العبارات طوال عام كامل " * 3
    + "ثم رحلت."
)


@pytest.mark.parametrize("width", [17, 24, 40])
def test_wrapped_chinese_joins_without_spaces(width):
    wrapped = "\n".join(CHINESE[start : start + width] for start in range(0, len(CHINESE), width))
    assert blocks(f"面包店\n{wrapped}") == [("面包店", "heading"), (CHINESE, "paragraph")]


@pytest.mark.parametrize("width", [40, 70])
def test_wrapped_arabic_is_one_block(width):
    text = "مخبز الميناء\n" + textwrap.fill(ARABIC, width)
    assert [(prose.split(), kind) for prose, kind in blocks(text)] == [
        (["مخبز", "الميناء"], "heading"),
        (ARABIC.split(), "paragraph"),
    ]


def test_a_chinese_clause_before_a_quotation_is_no_heading():
    assert {kind for _, kind in blocks("太太说：\n\n「走吧。」\n\n他站起来，\n\n走了。")} == {"paragraph"}


@pytest.mark.parametrize(
    "between",
    ["\nNorth Quay\n", "\n\n\nHarbour Trust\n\n", "\n25\n", "\nTrust (1998); Report 12 (letter\n"],
)
def test_a_short_line_within_a_sentence_is_kept(between):
    text = f"Greta told the council that she had heard from{between}people who lived there.\n\n" * 3
    assert read_layout(text).prose.split() == text.split()


@pytest.mark.parametrize(
    "headings",
    [
        ["Chapter 1", "Chapter 2", "Chapter 3"],
        ["Question 7", "Question 8", "Question 9"],
        ["Accounts for 1990", "Accounts for 1995", "Accounts for 2001"],
        ["Summary", "Summary", "Summary"],
        ["The bakery", "Rye", "Wheat", "Oats", "The bakery"],
    ],
)
@pytest.mark.parametrize("footer", ["", "\n\n{}"])
def test_a_heading_at_the_top_of_a_page_is_no_running_header(headings, footer):
    pages = (f"{heading}\n\n{STORY}{footer.format(n)}\n" for n, heading in enumerate(headings, 1))
    assert [prose for prose, kind in blocks("\f".join(pages)) if kind == "heading"] == headings


def test_colour_codes_are_markup():
    text = "\x1b[1;32mGreta\x1b[0m: I met \x1b]8;;file:a\x1b\\Ida\x1b]8;;\x07.\n"
    text += "\x1b[31mNils:\x1b(B\x1b[m Did you?"
    assert turns(text) == [("Greta", "I met Ida."), ("Nils", "Did you?")]


def test_colour_codes_stay_out_of_names_and_in_the_text(en):
    text = "\x1b[32mGreta Berg runs a bakery. \x1b[1mShe\x1b[0m founded it."
    assert "bakery. \x1b[1mGreta Berg\x1b[0m founded" in en(text).rewrite()
    assert en([{"speaker": "Ida", "text": text}]).document.words[:2] == ("Greta", "Berg")


def test_given_mentions_keep_all_of_the_text():
    text = "Greta: I left.\nNils: You did?"
    document = with_tokens(Document.from_text(text), tokenise)
    marked = Document("talk", text, ("Greta",), (0,), (5,), (0,), tokenised=False)
    marked = marked.with_chains([Chain((marked.mention(0, 1),))])
    assert "Greta" not in document.words
    assert with_tokens(marked, tokenise).chains[0].main.text == "Greta"


def test_structure_survives_pickling():
    document = with_tokens(Document.from_text("the bak-\nery"), tokenise)
    assert pickle.loads(pickle.dumps(document)).structure.prose == "the bakery"


def test_a_speaker_may_be_missing_or_a_number(en):
    document = Document.from_sentences([["I", "left", "."]], speakers=(1, None, None))
    assert en(document).document.speakers == ("1", "", "")


def test_a_label_may_hold_the_particle_of_a_name():
    said = [("Inés del Valle", "I am late."), ("Rui dos Reis", "We can wait.")] * 2
    assert turns("\n".join(map(": ".join, said))) == said
