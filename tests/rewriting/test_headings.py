import pytest

import coreftree

BODIES = ["Sales rose.", "Prices fell.", "Rain came.", "Work stopped."]
MARKDOWN = "# Norvale *Pumps*\n\n{}\n\n## History\n\n{}\n\n### Floods\n\n{}\n\n## Today ##\n\n{}\n"
HTML = (
    "<h1>Norvale <i>Pumps</i></h1><p>{}<h2 id=a><b>History</b></h2><p>{}"
    "<H3>Floods</H3><p>{}<h2>Today</h2><p>{}"
)
UNDERLINED = "Norvale Pumps\n===\n\n{}\n\nHistory\n---\n\n{}\n\n### Floods\n\n{}\n\nToday\n---\n\n{}\n"


def contexts(text, strings, markup=None):
    return [chunk.context for chunk in coreftree.load("en-fast")(text, markup=markup).chunks(strings)]


@pytest.mark.parametrize(
    ("template", "markup"),
    [(MARKDOWN, "markdown"), (MARKDOWN.replace("*", ""), None), (HTML, "html"), (UNDERLINED, "markdown")],
)
def test_a_chunk_gets_the_headings_above_it(template, markup):
    assert contexts(template.format(*BODIES), BODIES, markup) == [
        "Norvale Pumps",
        "Norvale Pumps; History",
        "Norvale Pumps; History; Floods",
        "Norvale Pumps; Today",
    ]


@pytest.mark.parametrize("markup", ["markdown", None])
def test_a_chunk_that_opens_with_a_heading_gets_none_of_the_section_before(markup):
    text = MARKDOWN.replace("*", "").format(*BODIES)
    assert contexts(text, [(0, 20), (text.index("## Today"), len(text))], markup) == ["", "Norvale Pumps"]


def test_in_plain_text_the_first_heading_is_the_title_and_a_greeting_is_none():
    text = "Norvale Pumps\n\n{}\n\nHistory\n\n{}\n\nToday\n\n{}\n\nDear Anna,\n\n{}".format(*BODIES)
    assert contexts(text, BODIES)[1:] == ["Norvale Pumps; History", *["Norvale Pumps; Today"] * 2]


def test_a_heading_that_adds_no_word_is_left_out():
    assert contexts("# Sales\n\nSales rose.", ["Sales rose."], "markdown") == [""]
