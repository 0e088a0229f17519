"""`coreftree.score` on documents that do not quite line up."""

import re
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coreftree import Chain, CoreftreeError, CoreftreeWarning, Document, Mention, score, write
from coreftree.document import Span

pytestmark = pytest.mark.filterwarnings("error::coreftree.CoreftreeWarning")

TEXT = "The old dog saw Anna 's cat .|It barked at her ."
HEADS = (2, 2, 3, -1, 6, 4, 3, 3, 9, -1, 11, 9, 9)
DOG, ANNA = [(0, 3), (8, 9)], [(4, 6), (11, 12)]
OTHER = "Ben left early .|Nobody missed him ."


def document(*chains, text=TEXT, id="story", **layers):
    """A chain is a list of (start, end), or of (start, end, head)."""
    blank = Document.from_sentences([sentence.split() for sentence in text.split("|")], id=id, **layers)
    return blank.with_chains(
        Chain(tuple(blank.mention(start, end, head=head[0] if head else None) for start, end, *head in chain))
        for chain in chains
    )


def raw(text, *chains):
    """A document from plain text. A chain is a list of substrings."""

    def mention(words):
        found = re.search(rf"\b{words}\b", text)
        return Mention(words, found.start(), found.end(), 0, 0)

    return Document.from_text(text).with_chains(Chain(tuple(map(mention, chain))) for chain in chains)


def other(id="other"):
    return document([(0, 1), (6, 7)], text=OTHER, id=id)


def test_documents_results_and_iterables_are_all_accepted():
    key = document(DOG, ANNA)
    result = SimpleNamespace(document=key)
    for response in (key, [key], result, iter([result])):
        assert score(key, response).conll == 100


@pytest.mark.parametrize(
    ("span", "matches"),
    [((0, 3), {"exact", "partial", "head"}), ((1, 3), {"partial", "head"}), ((0, 2), set()), ((0, 4), set())],
)
def test_each_kind_of_matching(span, matches):
    key, response = document(DOG, heads=HEADS), document([span, (8, 9)])
    assert {m for m in ("exact", "partial", "head") if score(key, response, match=m).conll == 100} == matches


def test_declared_heads_win_unless_trees_are_asked_for():
    key, response = document(DOG, heads=HEADS), document([(0, 3, 0), (8, 9, 8)], heads=HEADS)
    assert score(key, response, match="head").mentions.f1 == 50
    assert score(key, response, match="head", heads="tree").mentions.f1 == 100


def test_the_signature_says_where_each_sides_heads_came_from():
    declared, bare = document([(0, 3, 2), (8, 9, 8)], heads=HEADS), document(DOG, heads=HEADS)
    for key, response, options, said in [
        (declared, declared, {}, "given"),
        (bare, bare, {}, "tree"),
        (bare, declared, {}, "tree/given"),
        (bare, declared, {"heads": "official"}, "first/given"),
        (declared, declared, {"heads": "tree"}, "tree"),
    ]:
        assert f"|heads:{said}|" in score(key, response, match="head", **options).signature


@pytest.mark.parametrize(("language", "named"), [("en", True), ("zh", True), ("no", False)])
def test_the_signature_names_a_language_that_has_head_rules(language, named):
    key = document(DOG, heads=HEADS)
    assert (f"|language:{language}|" in score(key, key, match="head", language=language).signature) == named


def test_a_corefud_key_without_heads_gets_a_warning_and_the_official_figure_on_request(tmp_path):
    key, response = tmp_path / "key.conllu", document([(0, 3, 2), (8, 9, 8)])
    write(document(DOG, heads=HEADS), key)
    key.write_text(re.sub(r"--\d", "", key.read_text()))
    with pytest.warns(CoreftreeWarning, match="of the key declare no head.*--heads official"):
        assert score(key, response).mentions.f1 == 100
    assert score(key, response, heads="tree").mentions.f1 == 100
    assert score(key, response, heads="official").mentions.f1 == 50
    assert score(key, document([(0, 1), (8, 9)]), heads="official").mentions.f1 == 100


def test_a_response_without_heads_or_trees_takes_the_keys_head_for_the_same_span():
    key = document([(0, 3, 1), (8, 9, 8)], heads=HEADS)
    assert score(key, document(DOG), match="head").conll == 100


def test_heads_come_from_constituents_too():
    tags = ("DT", "JJ", "NN", "VBD", "NNP", "POS", "NN", ".", "PRP", "VBD", "IN", "PRP", ".")
    phrases = [
        (0, 8, "S"),
        (0, 3, "NP"),
        (3, 7, "VP"),
        (4, 7, "NP"),
        (4, 6, "NP"),
        (8, 13, "S"),
        (9, 12, "VP"),
    ]
    key = document(DOG, ANNA, tags=tags, constituents=tuple(Span(*phrase) for phrase in phrases))
    assert score(key, document([(2, 3), (8, 9)], [(4, 5), (11, 12)]), match="head").conll == 100


def test_head_matching_without_any_heads_is_an_error():
    with pytest.raises(CoreftreeError, match=r"'The old dog' in story, sentence 1.*--match exact"):
        score(document(DOG), document(DOG), match="head")


def test_placeholder_heads_get_a_warning():
    key = [document([(0, 3, 0), (8, 9, 8)], heads=HEADS, id=f"d{n}") for n in range(20)]
    with pytest.warns(CoreftreeWarning, match="--heads tree"):
        score(key, key, match="head")


def test_singletons_are_kept_or_dropped():
    key, response = document(DOG), document(DOG, [(6, 7)])
    assert score(key, response).ceafe.precision == 50
    assert score(key, response, singletons="drop").ceafe.precision == 100


def test_documents_are_paired_by_text_whatever_their_names_and_order():
    assert score([document(DOG, id="a"), other("b")], [other("a"), document(DOG, id="b")]).conll == 100


def test_documents_with_one_text_are_paired_by_name():
    key = [document(DOG, id="news/a", part=0), document(ANNA, id="news/a", part=1)]
    assert score(key, [document(ANNA, id="a_1"), document(DOG, id="a_0")]).conll == 100


def test_a_missing_document_counts_as_empty_and_an_extra_one_is_ignored():
    extra = document([(0, 1), (2, 3)], text="Quite unrelated words stand here .", id="extra")
    with pytest.warns(CoreftreeWarning) as caught:
        scores = score([document(DOG), other()], [document(DOG), extra])
    assert scores.muc[:2] == (50, 100)
    assert [str(warning.message).rpartition(": ")[2] for warning in caught] == ["other", "extra"]


@pytest.mark.parametrize(
    ("name", "message"), [("other", "no document"), ("story", "the text is not the key's")]
)
def test_a_response_to_another_text_is_an_error(name, message):
    with pytest.raises(CoreftreeError, match=message):
        score(document(DOG), other(name))


def test_a_key_without_chains_is_an_error_and_a_response_without_them_a_warning():
    with pytest.raises(CoreftreeError, match="the key has no chains"):
        score(document(), document(DOG))
    with pytest.warns(CoreftreeWarning) as caught:
        assert score(document(DOG), document()).conll == 0
    assert "score 0: story" in str(caught[0].message)


def test_a_repeated_span_gets_a_warning_that_says_where():
    with pytest.warns(CoreftreeWarning, match="'It' in story, sentence 2"):
        assert score(document(DOG, ANNA), document(DOG, [*ANNA, (8, 9)])).conll == 100


@pytest.mark.parametrize("swap", [False, True])
@pytest.mark.parametrize("match", ["exact", "head"])
def test_plain_text_is_aligned_by_characters(swap, match):
    text = raw("The  old dog saw Anna's cat.\n\nIt barked at her.", ["The  old dog", "It"], ["Anna's", "her"])
    sides = [document(DOG, ANNA, heads=HEADS), text]
    assert score(*(sides[::-1] if swap else sides), match=match).conll == 100


def test_a_mention_that_cuts_a_token_is_not_exact():
    response = raw("The old dog saw Anna's cat. It barked at her.", ["Anna'", "her"])
    key = document(ANNA, heads=HEADS)
    assert score(key, response).mentions.f1 == 50
    assert score(key, response, match="head").mentions.f1 == 100


def test_other_tokens_are_aligned_by_characters():
    response = document([(0, 3), (7, 8)], [(4, 5), (10, 11)], text=TEXT.replace("Anna 's", "Anna's"))
    with pytest.warns(CoreftreeWarning, match="tokens differ"):
        assert score(document(DOG, ANNA), response).conll == 100


def test_respelled_words_are_paired_by_position():
    with pytest.warns(CoreftreeWarning, match=r"story, sentence 2.*growled"):
        assert score(document(DOG), document(DOG, text=TEXT.replace("barked", "growled"))).conll == 100


def test_masked_words_need_no_warning():
    assert score(document(DOG, text=re.sub(r"[^ |]+", "[WORD]", TEXT)), document(DOG)).conll == 100


def test_a_dropped_token_does_not_shift_the_rest():
    response = document([(0, 3), (7, 8)], [(4, 6), (10, 11)], text=TEXT.replace("cat .", "cat"))
    with pytest.warns(CoreftreeWarning, match="text differs.*sentence 1"):
        assert score(document(DOG, ANNA), response).conll == 100


def test_a_response_that_stops_early_loses_recall():
    response = document([(0, 3), (4, 6)], text=TEXT.partition("|")[0])
    with pytest.warns(CoreftreeWarning, match="text differs") as caught:
        assert score(document(DOG, ANNA), response).mentions[:2] == (50, 100)
    assert len(caught) == 1


def test_a_format_without_empty_nodes_may_leave_them_out_of_a_span():
    blank = Document.from_sentences([["the", "", "dog", "saw", "it"]], empty_nodes={1: ()})
    key = blank.with_chains([Chain((blank.mention(0, 3), blank.mention(4, 5)))])
    assert score(key, document([(0, 2), (3, 4)], text="the dog saw it")).conll == 100


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(1, 4), st.integers(0, 3)), min_size=2, max_size=12))
def test_a_key_scores_100_against_itself_by_words_and_by_characters(spans):
    chain_of = {(start, min(start + length, 13)): chain for start, length, chain in spans}
    chains = [
        sorted(span for span in chain_of if chain_of[span] == chain) for chain in set(chain_of.values())
    ]
    key = document(*chains, heads=HEADS)
    for response in (key, replace(key, tokenised=False, heads=None)):
        for match in ("exact", "partial", "head"):
            assert score(key, response, match=match).bcub.f1 == pytest.approx(100)


def test_languages_are_averaged_without_weights():
    key = {"en": [document(DOG, ANNA), other()], "zh": document(DOG, ANNA)}
    response = {"zh": document(DOG), "en": key["en"]}
    scores = score(key, response)
    assert scores.muc.recall == 75
    assert scores.conll == pytest.approx((100 + score(key["zh"], response["zh"]).conll) / 2)
    assert list(scores.to_dict()["by_corpus"]) == ["en", "zh"]
    with pytest.raises(CoreftreeError, match="corpora are en, zh"):
        score(key, {"en": key["en"]})


def test_breakdowns_keep_documents_of_one_name_apart():
    key = [document(DOG, ANNA, genre="news"), replace(other("story"), genre="blog")]
    scores = score(key, [document(DOG), key[1]])
    assert {name: part.muc.recall for name, part in scores.by("genre").items()} == {"news": 50, "blog": 100}
    assert list(scores.by("document")) == ["story", "story #2"]


@pytest.mark.parametrize("option", [{"match": "fuzzy"}, {"singletons": True}, {"heads": "x"}, {"seed": -1}])
def test_bad_options_are_errors(option):
    with pytest.raises(CoreftreeError, match=next(iter(option))):
        score(document(DOG), document(DOG), **option)


def test_clusters_are_not_documents():
    with pytest.raises(CoreftreeError, match="holds a list"):
        score(document(DOG), [[(0, 2), (8, 8)]])
