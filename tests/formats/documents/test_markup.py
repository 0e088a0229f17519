"""HTML, Markdown and subtitles: their prose, and edits that leave their markup alone."""

import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from coreftree import CoreftreeError, CoreftreeWarning, Document, read
from coreftree.document.prose import ProseView
from coreftree.formats.documents import with_markup
from coreftree.parsing.plain_text import with_tokens
from coreftree.parsing.tokens import tokenise


def tokenised(text, markup):
    return with_tokens(with_markup(Document.from_text(text), markup), tokenise)


def blocks(text, markup):
    structure = tokenised(text, markup).structure
    return [" ".join(structure.prose_between(b.start, b.end).split()) for b in structure.blocks]


def applied(text, changes):
    for start, end, new in sorted(changes, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def replaced(text, markup, old, new):
    view = ProseView(tokenised(text, markup))
    start = view.document.text.index(old)
    return applied(text, view.changes(start, start + len(old), new))


@pytest.mark.filterwarnings("ignore:the tag or comment")
@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (
            "<title>It</title><script>she('<p>')</script><!-- he --><p title='a > b'>Gre<b>ta</b> left",
            ["Greta left"],
        ),
        ("<table><tr><td>Greta<td>Nils</table><ul><li>one<li>two</ul>", ["Greta", "Nils", "one", "two"]),
        ("Zo&euml; &amp; Nils&nbsp;at AT&T &#8217;s &lt;3", ["Zoë & Nils at AT&T ’s <3"]),
        ("one<br>two<br><br>three<pre>she = 1</pre>four", ["one two", "three", "four"]),
        ("Greta<sup><a href=#n>[1]</a></sup> came 2<sup>nd</sup>", ["Greta came 2nd"]),
        ("<div hidden><div>she</div>he</div><nav>Home</nav>it", ["it"]),
        ("<h1>Greta<a href='#g'>¶</a></h1><h2>Nils<a href='#n'>&para;</a></h2>", ["Greta", "Nils"]),
        ("<del>He</del><ins>She</ins> left<video>No video.</video>", ["She left"]),
        ("<ruby>漢<rp>(<rt>kan<rp>)</ruby>字<ruby>語<rt>go</rt>学</ruby>", ["漢字語学"]),
        ("<div role=navigation>Home</div><div hidden=until-found>Greta</div>", ["Greta"]),
        ("<![if x]>1 < 2<![endif]> <b", ["1 < 2"]),
        ("", []),
        ("<div><nav>Home</div><p>Greta left.</p>", ["Greta left."]),
        ("<p>Greta <span hidden>Nils</p><p>left.", ["Greta", "left."]),
        ("<p hidden>Nils<p>Greta<ul><li style='display: none'>Ida<li>left", ["Greta", "left"]),
        ("<table><tr hidden><td>Nils<tr><td><del>Ida<td>Greta</table>", ["Greta"]),
        ("<!--><p>Greta <!--->left<!-- he --!> early.</p>", ["Greta left early."]),
        ("<script><!-- write('<script>he</script>') it --></script>Greta", ["Greta"]),
        ("<svg><title/><path/><text>he</svg>Greta <svg/>left", ["Greta left"]),
        ("<?xml version='1.0'?><script src='a.js'/><p>Greta", ["Greta"]),
        ("<body style='display:none'><p>Greta", ["Greta"]),
    ],
)
def test_the_prose_of_html(page, expected):
    assert blocks(page, "html") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("---\ntitle: She\n---\n# Greta #\nHer shop\n===\n", ["Greta", "Her shop"]),
        ("**Greta** _and_ [Nils *B*](a_(b) 'he') ![she](it.png)~~left~~[^1]", ["Greta and Nils B left"]),
        ("```\nshe\n```\n\n    he\n\n[it]: /she\n\n<!-- they -->\nEnd", ["End"]),
        ("> Greta\r\n> left\r\n\r\n1. 1\n2. [x] two\n   lines", ["Greta left", "1", "two lines"]),
        ("| a | b \\| c |\n|---|---|\n| a | a |", ["a", "b | c", "a", "a"]),
        ("2 \\* 3 &amp; snake_case * x", ["2 * 3 & snake_case * x"]),
        ("<div>\nGreta <i>left</i>\n</div>\n\nNils <script>it</script>too", ["Greta left", "Nils too"]),
        ("Greta <span hidden>Nils\n\nleft", ["Greta", "left"]),
        ("<nav>\n\n- Home\n\n</nav>\n\nGreta\n\n<style>\n\nhe\n\n</style>", ["Greta"]),
        ("<!-- Greta\n\nleft", ["<!-- Greta", "left"]),
        ("<!-- he\n\n```\nit\n```\n-->\nGreta", ["Greta"]),
    ],
)
def test_the_prose_of_markdown(text, expected):
    assert blocks(text, "markdown") == expected


@pytest.mark.parametrize("tag", ["title", "script", "style", "textarea", "pre", "nav", "select", "code"])
@pytest.mark.parametrize("start", ["Set ", "", "- "])
@pytest.mark.parametrize("example", ["", "```\n<{0}>x</{0}>\n```"])
def test_a_tag_that_markdown_only_speaks_of_hides_nothing(tag, start, example):
    text = f"{start}<{tag}> comes first.\n\nGreta left.\n\n{example.format(tag)}"
    assert " ".join(tokenised(text, "markdown").words).endswith("comes first . Greta left .")


def test_only_the_first_paragraph_of_a_cell_is_the_cell():
    page = "<h1>Shop</h1><table><td><p>Rye</p><p>Greta left.</table><ul><li>one<li><p>two</ul>End"
    kinds = [block.kind for block in tokenised(page, "html").structure.blocks]
    assert kinds == ["heading", "cell", "paragraph", "item", "item", "paragraph"]


def test_a_deep_list_is_read_or_refused():
    def nested(depth):
        return "".join(f"{'  ' * level}- item{level}\n" for level in range(depth)) + "\nEnd"

    assert blocks(nested(50), "markdown") == [*(f"item{level}" for level in range(50)), "End"]
    with pytest.raises(CoreftreeError, match="on line 51 are nested too deeply"):
        blocks(nested(51), "markdown")


@pytest.mark.parametrize(
    ("text", "markup"), [("Run `she it` now", "markdown"), ("Run <code>she <b>it</b></code> now", "html")]
)
def test_code_in_a_sentence_is_one_token_that_is_never_edited(text, markup):
    document = tokenised(text, markup)
    assert document.words == ("Run", "she it", "now")
    assert [document.is_code(token) for token in range(3)] == [False, True, False]
    assert replaced(text, markup, "she", "Greta") == text


@pytest.mark.parametrize(
    ("text", "markup", "old", "new", "expected"),
    [
        ("<i>It</i> grew", "html", "It", "B&Q <UK>", "<i>B&amp;Q &lt;UK&gt;</i> grew"),
        ("<b>They</b> have", "html", "They have", "Acme has", "<b>Acme</b> has"),
        ("<b>She</b>'s here", "html", "She's", "Greta is", "<b>Greta</b> is here"),
        ("<b>S</b>he left", "html", "She", "Greta", "<b>S</b>he left"),
        ("the <a>firm</a>", "html", "the firm", "Acme", "the <a>firm</a>"),
        ("So *it* grew", "markdown", "it", "E*Trade_", r"So *E\*Trade\_* grew"),
        ("- It won", "markdown", "It", "1. FC Kiel", r"- 1\. FC Kiel won"),
        ("[She] left\n\n[She]: /x", "markdown", "She", "Greta", "[She] left\n\n[She]: /x"),
        ("<p>It grew</p>", "markdown", "It", "A*B&Q", "<p>A*B&amp;Q grew</p>"),
        ("|a|b|\n|-|-|\n|She|x|", "markdown", "She", "Greta\n\nBerg", "|a|b|\n|-|-|\n|Greta Berg|x|"),
        ("She left", "text", "She", "Greta \r\n\u2029Berg", "Greta Berg left"),
        ("They\nhave left", "text", "They\nhave", "Acme\nhas", "Acme\nhas left"),
        ("[She] left\n\n[greta  berg]: /x", "markdown", "She", "Greta Berg", None),
        ("[Her shop]\n\n[Greta's shop]: /x", "markdown", "Her", "Greta's", None),
        ("[She] left\n\n[Nils]: /x", "markdown", "She", "Greta", "[Greta] left\n\n[Nils]: /x"),
        ("[She](/y)\n\n[Greta]: /x", "markdown", "She", "Greta", "[Greta](/y)\n\n[Greta]: /x"),
        ("It[1](/x)", "markdown", "It", "Go!", r"Go\![1](/x)"),
        ("**它**很好", "markdown", "它", "《家》", None),
        ("0:01 --> 0:02\nIt grew", "srt", "It", "<mark>Acme", None),
        ("0:01 --> 0:02\nIt grew", "srt", "It", "A --> B", None),
        ("0:01 --> 0:02\nIt grew", "srt", "It", "B&Q\n\nUK", "0:01 --> 0:02\nB&Q UK grew"),
        ("0:01 --> 0:02\nIt grew", "vtt", "It", "A -->\nB", "0:01 --> 0:02\nA --&gt; B grew"),
        ("See www.x.org/it/ now", "text", "it", "Acme", "See www.x.org/it/ now"),
    ],
)
def test_a_change_of_the_prose_in_the_source(text, markup, old, new, expected):
    assert replaced(text, markup, old, new) == (expected or text)


def test_subtitles_run_on_and_have_speakers():
    vtt = "WEBVTT\n\nNOTE she\n\nintro\n00:01.000 --> 00:02.000 line:0\n<v Nils>I saw <i>Greta</i>\n\n"
    vtt += "00:02.000 --> 00:03.000\n<v Nils>leave. [door]\n<v.loud Ida B>Oh &amp; ah"
    srt = "1\r\n00:00:01,000 --> 00:00:02,000\r\nNils: I saw {\\an8}Greta\r\n\r\n"
    srt += "2\r\n00:00:02,000 --> 00:00:03,000\r\nleave.\r\nIda B: Oh & ah\r\n"
    for document in (tokenised(vtt, "vtt"), tokenised(srt, "srt")):
        assert " ".join(document.words) == "I saw Greta leave . Oh & ah"
        assert document.speakers == ("Nils",) * 5 + ("Ida B",) * 3


def test_a_known_name_with_a_line_break_splits_no_paragraph(en):
    result = en("Greta left. She was tired.", known=[{"name": "Greta\n\nBerg", "aliases": ["Greta"]}])
    assert result.rewrite().endswith("left. Greta Berg was tired.")


def cues(*texts):
    return "WEBVTT\n" + "".join(
        f"\n00:0{n}.000 --> 00:0{n + 1}.000\n{text}\n" for n, text in enumerate(texts)
    )


@pytest.mark.parametrize("markup", ["vtt", "srt"])
def test_a_number_that_ends_a_cue_is_speech(markup):
    assert blocks(cues("It was in\n1984", "7", "or so"), markup) == ["It was in 1984 7 or so"]
    numbered = cues("In\n1984\n\n2", "or so").replace("2\n\n", "2\n")
    assert blocks(numbered, markup) == ["In 1984 or so"]


def test_a_voice_ends_with_its_tag_or_its_cue():
    document = tokenised(cues("<v Nils>One\ntwo", "three", "<v Nils>four</v> five", "<v Ida>six"), "vtt")
    assert document.speakers == ("Nils", "Nils", "", "Nils", "", "Ida")


def test_ruby_text_in_a_cue_is_skipped():
    assert blocks(cues("<ruby>漢<rt>kan</rt>字<rt.small><i>ji</i></ruby>を"), "vtt") == ["漢字を"]


def test_captions_that_scroll_are_read_once():
    cues = " \ngreta<00:00:00.500><c> left</c>", "greta left\n ", "greta left\nshe<00:00:02.500><c> ran</c>"
    vtt = "WEBVTT\n" + "".join(f"\n00:0{n}.000 --> 00:0{n + 1}.000\n{cue}\n" for n, cue in enumerate(cues))
    assert tokenised(vtt, "vtt").words == ("greta", "left", "she", "ran")


def test_subtitles_with_odd_times_are_read_and_those_without_any_refused(tmp_path):
    assert tokenised("1\n0:00:01:000 -> 0:00:02:000\nGreta left\n", "srt").words == ("Greta", "left")
    (tmp_path / "a.srt").write_text("Greta left.")
    with pytest.raises(CoreftreeError, match=r"a\.srt: these subtitles have no cue"):
        read(tmp_path / "a.srt")


def test_a_warning_about_markup_names_the_file_and_the_record(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "Fine."}\n{"text": "<p>Greta <script>"}\n')
    with pytest.warns(CoreftreeWarning, match=r"a\.jsonl, line 2: a <script> element is never closed"):
        read(tmp_path / "a.jsonl", markup="html")


def test_a_wrong_markup_is_refused():
    with pytest.raises(CoreftreeError, match="Choose from"):
        with_markup(Document.from_text("Hi"), "xml")
    with pytest.raises(CoreftreeError, match="already has tokens"):
        with_markup(Document.from_sentences([["Hi"]]), "html")


class Tags(HTMLParser):
    """All of a page but the text outside its code."""

    def __init__(self, page):
        super().__init__()
        self.seen, self.in_code = [], False
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.seen.append(self.get_starttag_text())
        self.in_code |= tag in ("code", "script")

    def handle_endtag(self, tag):
        self.seen.append(tag)
        self.in_code &= tag not in ("code", "script")

    def handle_comment(self, data):
        self.seen.append(data)

    def handle_data(self, data):
        self.seen += [data] * self.in_code


SENTENCES = [
    "Greta Berg lost her keys .",
    "She says they are hers .",
    "B&Q said it was sorry .",
    "They have left .",
]
INLINE = {
    "html": ["<b>{}</b>", '<a href="/she" title="Greta said she">{}</a>', "{}<!-- she -->", "<code>{}</code>",
             "{}<br>", "<img alt='her'>{}", "{}\n"],
    "markdown": ["**{}**", "*{}*", '[{}](/she "Greta said she")', "`{}`", "![her](it.png) {}", "{}\n",
                 "<span title='she'>{}</span>", "[{}][she]"],
}  # fmt: skip
BLOCKS = {
    "html": ["<p>{}</p>", "<h2>{}</h2>", "<table><tr><td>{}</td></tr></table>", "<script>{}</script>"],
    "markdown": ["{}\n\n", "## {}\n\n", "> {}\n\n", "- {}\n\n", "```\n{}\n```\n\n"],
}


@st.composite
def pages(draw):
    markup = draw(st.sampled_from(["html", "markdown"]))
    marks = st.sampled_from(["{}"] * 6 + INLINE[markup])
    text = ""
    for sentence in draw(st.lists(st.sampled_from(SENTENCES), min_size=2, max_size=5)):
        words = " ".join(draw(marks).format(word.replace("&", "&amp;")) for word in sentence.split())
        text += draw(st.sampled_from(BLOCKS[markup])).format(words)
    return text + "[she]: /her\n" * (markup == "markdown"), markup


def markup_of(text, markup):
    if markup == "html":
        return Tags(text).seen
    return Tags(MarkdownIt().render(text)).seen, re.findall(r"(?<!\\)[*`#\[\]()]", text)


@given(pages(), st.sampled_from(["Greta", "A<b> & Co", "x * `y` [z] w", "two words"]), st.integers(1, 3))
def test_no_change_of_any_words_touches_markup(page, name, width):
    text, markup = page
    view = ProseView(tokenised(text, markup))
    starts, ends = view.document.starts[::width], view.document.ends[width - 1 :: width]
    changes = [change for span in zip(starts, ends, strict=False) for change in view.changes(*span, name)]
    assert markup_of(applied(text, changes), markup) == markup_of(text, markup)


@settings(max_examples=30)
@given(pages())
def test_no_edit_changes_a_byte_of_markup(en, page):
    text, markup = page
    rewritten = en(text, markup=markup).rewrite(mentions="all", threshold=0)
    assert markup_of(str(rewritten), markup) == markup_of(text, markup)
    assert not any(re.search(r"[<>*`\[\]]", edit.original) for edit in rewritten.edits)


PIECES = [
    *"<>&*_`[]()|\\!#-: \t\n\r\f\0\u00adé1", "\n\n", "she", "Ida: ", "e\u0301", "<b>", "</p>", "<code>",
    "<!--", "&amp;", "```", "|-|\n", "ab-\ncd", "0:01 --> 0:02\n", "<v A>",
]  # fmt: skip


@pytest.mark.filterwarnings("ignore::coreftree.CoreftreeWarning")
@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join),
    st.sampled_from([None, "html", "markdown", "vtt"]),
)
def test_any_string_gets_tokens_in_order_that_lead_back_to_their_words(text, markup):
    text = "WEBVTT\n\n" * (markup == "vtt") + text
    document = tokenised(text, markup)
    edges = [edge for span in zip(document.starts, document.ends, strict=True) for edge in span]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)
    prose = ProseView(document).document
    assert tuple(prose.text[a:b] for a, b in zip(prose.starts, prose.ends, strict=True)) == document.words


@pytest.mark.parametrize(
    ("name", "content", "warning"),
    [
        ("a.html", "<pre>Greta left. She slept.</pre>", "is in <pre>"),
        ("a.html", "<nav>Home<p>Greta left.", "<nav> element is never closed"),
        ("a.html", "<p>Greta\n<!-- left.", "on line 2 never ends"),
        ("a.md", "<div hidden>\n\nGreta left.", "<div> element is never closed"),
        ("a.xml", "<?xml version='1.0'?><p>Greta left.</p>", "this is XML"),
        ("a.rtf", r"{\rtf1 Greta left.}", "this is RTF"),
    ],
)
def test_what_is_not_read_as_meant_gets_a_warning(tmp_path, name, content, warning):
    (tmp_path / name).write_text(content)
    with pytest.warns(CoreftreeWarning, match=warning):
        read(tmp_path / name)
