import copy
import pickle
from dataclasses import replace

import pytest
from annotated import annotated, rewrite
from hypothesis import given
from hypothesis import strategies as st

from coreftree.document import Chain, Document, Link
from coreftree.entities.naming import choose_main
from coreftree.errors import CoreftreeError
from coreftree.views import html, terminal

STORY = annotated("[1 Annabel>left:nsubj] left. [1@0.9 She] ran. [1@0.6 She] won. Bob saw [1@0.8 her].")


def originals(rewritten):
    return [edit.start for edit in rewritten.edits]


def test_edits_and_offsets():
    rewritten = rewrite(STORY)
    assert rewritten == "Annabel left. Annabel ran. Annabel won. Bob saw Annabel."
    assert rewritten.edits[1] == (23, 26, "She", "Annabel", 27, 34)
    assert rewritten.to_rewritten(STORY.text.index("Bob")) == rewritten.index("Bob")
    assert rewritten.to_original(rewritten.index("Bob")) == STORY.text.index("Bob")
    assert [rewritten.to_original(offset) for offset in (27, 33, 34)] == [23, 23, 26]
    assert rewritten.to_rewritten(len(STORY.text)) == len(rewritten)
    with pytest.raises(CoreftreeError, match="outside the original"):
        rewritten.to_rewritten(len(STORY.text) + 1)


def test_survives_pickle_and_copy():
    rewritten = rewrite(STORY)
    for twin in (pickle.loads(pickle.dumps(rewritten)), copy.deepcopy(rewritten)):
        assert (twin, twin.edits) == (rewritten, rewritten.edits)


@pytest.mark.parametrize(
    ("options", "starts"),
    [
        ({"threshold": 0.7}, [14, 40]),
        ({"protect": [(15, 24)]}, [40]),
        ({"protect": [range(17, 23)]}, [14, 23, 40]),
        ({"mentions": [23]}, [23]),
        ({"mentions": [(40, 43), STORY.chains[0].mentions[1]]}, [14, 40]),
        ({"mentions": []}, []),
        ({"chunks": []}, []),
        ({"chunks": [23]}, [23]),
        ({"chunks": [14, 32]}, [14, 40]),
        ({"chunks": [(14, 32), (10, 44)]}, [14]),
    ],
)
def test_options(options, starts):
    assert originals(rewrite(STORY, **options)) == starts


@pytest.mark.parametrize(
    "options",
    [
        {"mentions": "nouns"},
        {"mentions": [3]},
        {"threshold": 50},
        {"threshold": "high"},
        {"protect": (0, 5)},
        {"protect": [(5, 0)]},
        {"chunks": 500},
        {"chunks": ["Nobody was here."]},
        {"chunks": [-1]},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(CoreftreeError, match="Give"):
        rewrite(STORY, **options)


@pytest.mark.parametrize(
    "code",
    [
        "`print [1 it]`",
        "`` a ` [1 it] ``",
        "\n```py\nrun [1 it]\n\nagain\n```\n",
        "\n\n    x = [1 it]\n\n",
    ],
)
def test_markdown_code_is_protected(code):
    document = annotated(f"[1 Acme] won. {code} Bob saw [1 it].")
    assert originals(rewrite(document)) == [len(document.text) - 3]
    assert len(rewrite(document, protect_code=False).edits) == 2


def test_indented_prose_and_a_lone_backtick_are_not_code():
    assert len(rewrite(annotated("    [1 Anna] left `.\n\n    [1 She] ran `.")).edits) == 1


def test_words_alone_are_enough():
    bare = replace(annotated("[1 Anna] lost [1 her] hat. Bob saw [1 her] in town."), tags=None, feats=None)
    assert rewrite(bare) == "Anna lost Anna's hat. Bob saw Anna in town."


WORDS = [
    "Anna",
    "she",
    "They",
    "her",
    "'s",
    "a",
    "dog",
    "and",
    "of",
    ",",
    "(",
    "are",
    "他",
    "的",
    "\n",
    "-",
    "<b>",
]
TAGS = ["NNP", "NN", "NNS", "PRP", "PRP$", "VBP", "DT", ".", ""]
RELATIONS = ["nsubj", "obj", "conj", "appos", "flat", "det", "nmod:poss"]


@st.composite
def garbled_documents(draw):
    words = draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=14))

    def column(values):
        return tuple(draw(st.sampled_from(values)) for _ in words)

    heads = tuple(draw(st.integers(-1, token - 1)) for token in range(len(words)))
    layers = (
        {"tags": column(TAGS), "heads": heads, "deprels": column(RELATIONS)} if draw(st.booleans()) else {}
    )
    document = Document.from_sentences([words], spaces=column([True, True, False]), **layers)
    spans = draw(
        st.sets(st.tuples(st.integers(0, len(words) - 1), st.sampled_from([1, 1, 2, 5])), min_size=1)
    )
    mentions = sorted({document.mention(s, min(len(words), s + n)) for s, n in spans}, key=lambda m: m.order)
    groups = [tuple(group) for group in (mentions[::2], mentions[1::2]) if group]
    return document.with_chains(Chain(group, choose_main(document, group)) for group in groups)


def assert_only_edits_differ(document, rewritten):
    restored = str(rewritten)
    for edit in reversed(rewritten.edits):
        assert rewritten[edit.new_start : edit.new_end] == edit.replacement != ""
        assert rewritten.to_original(rewritten.to_rewritten(edit.end)) == edit.end
        restored = restored[: edit.new_start] + edit.original + restored[edit.new_end :]
    assert restored == document.text


@given(garbled_documents())
def test_any_parse_gives_sound_edits_and_views(document):
    for language in ("en", "zh", "xx"):
        assert_only_edits_differ(document, rewrite(document, language=language, mentions="all"))
    count = sum(map(len, document.chains))
    assert terminal.render(document, colour=False).count("[") == count
    fragment = html.render_fragment(html.View(document))
    assert fragment.count("<span") == fragment.count("</span>") > count


def test_no_name_crosses_an_unsure_link():
    document = annotated(
        "[1 Tom>left:nsubj] left. [1@0.3 He] ran. [1@0.9 He] won. [1@0.9 He] came. "
        "[1@0.4 Hale] ran. [1@0.9 He] left."
    )
    mentions = document.chains[0].mentions
    links = [Link(mentions[i], mentions[j]) for j, i in enumerate([0, 1, 0, 0, 4], 1)]
    assert rewrite(document, links=links) == "Tom left. He ran. He won. Tom came. Hale ran. Hale left."
    assert rewrite(document, links=links, threshold=0.2).startswith("Tom left. Tom ran. Tom won.")


def test_an_abbreviation_shares_the_full_stop():
    document = Document.from_sentences(
        [["Acme", "Inc.", "won"], ["See", "it", "."]], spaces=[1, 1, 1, 1, 0, 0]
    )
    chain = Chain((document.mention(0, 2), document.mention(4, 5)))
    assert rewrite(document.with_chains([chain])) == "Acme Inc. won See Acme Inc."


def test_empty_document():
    assert rewrite(Document.from_text(""), chunks=[0]) == ""


def test_real_documents(data):
    from coreftree.formats import read

    edits = 0
    for document in read(data / "ontogum" / "dev.conllu.gz"):
        chains = [replace(c, main_index=choose_main(document, c.mentions)) for c in document.chains]
        rewritten = rewrite(document.with_chains(chains), mentions="all")
        assert_only_edits_differ(document, rewritten)
        edits += len(rewritten.edits)
    assert edits > 500


def test_a_doubtful_link_names_only_the_next_few_pronouns():
    document = annotated("[1 Tom>left:nsubj] left. [1@0.6 He] ran. " + "[1@0.9 He] won. " * 8)
    mentions = document.chains[0].mentions
    rewritten = rewrite(document, links=map(Link, mentions, mentions[1:]))
    assert rewritten.startswith("Tom left. Tom ran. Tom won.")
    assert rewritten.endswith("He won. " * 5)


def test_a_hedged_quantifier_gives_no_name(en):
    text = "Virtually all farms in the valley keep their accounts secret."
    assert "the virtually" not in en(text).rewrite(threshold=0).lower()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The Bank of Tarn raised rates. The bank said so.", "The Bank of Tarn said so."),
        ("Marc de Vries won the race. In 1990 de Vries retired.", "In 1990 de Vries retired."),
        ("The Grey House replied. Nobody met the non-Grey House staff.", "the non-Grey House staff."),
    ],
)
def test_no_word_of_a_name_is_written_twice(en, text, expected):
    assert en(text).rewrite(mentions="all").endswith(expected)
