import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coreftree.document import Chain, Document, Span
from coreftree.document.limits import MAX_CHARACTERS
from coreftree.errors import CoreftreeError, CoreftreeWarning
from coreftree.parsing.front_end import PREDICTED, load_front_end
from coreftree.parsing.sentences import LONGEST


def parse(document, **options):
    (parsed,) = load_front_end().parse(
        [Document.from_text(document) if isinstance(document, str) else document], **options
    )
    return parsed


def sentences(document):
    return [document.mention(start, end).text for start, end in document.sentences]


def assert_well_formed(document):
    assert document.tokenised
    assert document.layers >= PREDICTED
    assert all(len(getattr(document, layer)) == len(document.words) for layer in PREDICTED - {"names"})
    assert document.words == tuple(
        document.text[a:b] for a, b in zip(document.starts, document.ends, strict=True)
    )
    assert document.sentence_starts[:1] == ((0,) if document.words else ())
    for start, end in document.sentences:
        (root,) = (token for token in range(start, end) if document.heads[token] < 0)
        assert [token for token in range(start, end) if document.deprels[token] == "root"] == [root]
        reached = {root}
        while more := {token for token in range(start, end) if document.heads[token] in reached} - reached:
            reached |= more
        assert len(reached) == end - start


def test_a_plain_text_gets_every_layer():
    document = parse("Anna lost her keys. She found them later.")
    assert sentences(document) == ["Anna lost her keys.", "She found them later."]
    assert document.tags[:5] == ("NNP", "VBD", "PRP$", "NNS", ".")
    assert document.heads == (1, -1, 3, 1, 1, 6, -1, 6, 6, 6)
    assert document.deprels[:4] == ("nsubj", "root", "nmod:poss", "obj")
    assert "Gender=Fem" in document.feats[5]
    assert document.entity_types[:4] == ("person", "", "person", "object")
    assert document.names == (Span(0, 1, "PERSON"),)


MISTYPED = pytest.mark.xfail(strict=True, reason="the bundled weights give the wrong entity type")


@pytest.mark.parametrize("name", ["Priya", "Kwame", "Siobhan", "Mateo", "Yuki", "Zorvath", "Grace", "Bill"])
@pytest.mark.parametrize("sentence", ["{} lost her keys.", "Yesterday I met {} and we talked."])
def test_a_given_name_is_a_person(name, sentence, request):
    if name in ("Zorvath", "Grace") and "met" in sentence:
        request.applymarker(MISTYPED)
    document = parse(sentence.format(name))
    token = document.words.index(name)
    assert (document.upos[token], document.entity_types[token]) == ("PROPN", "person")


def test_names_leave_out_titles_and_keep_their_prepositions():
    document = parse("Dr. Maria Lopez works for the Bank of England and lives in London.")
    names = {document.mention(start, end).text: label for start, end, label in document.names}
    assert list(names) == ["Maria Lopez", "Bank of England", "London"]
    assert (names["Maria Lopez"], names["London"]) == ("PERSON", "GPE")


@MISTYPED
def test_a_bank_is_an_organisation():
    document = parse("Dr. Maria Lopez works for the Bank of England and lives in London.")
    assert document.names[1].label == "ORG"


@pytest.mark.parametrize(
    ("expected", "separator"),
    [
        (["Anna said that the\nkeys were with\r\nBen in the car.", "She was right."], "\n"),
        (["> Anna said that\n> she was late.", ">", "> and so"], "\n"),
        (["the first thing", "and the second"], "\r\n \r\n"),
        (["# The keys", "were lost", "- by Anna", "- and by Ben", "2. Then found"], "\n"),
        (['He said, "Go home."', '"Why should I?"', "Nobody knew."], " "),
        (["Mr. Lee met Dr. Chen in the U.S. last week.", "They talked."], "  "),
    ],
)
def test_sentences(expected, separator):
    assert sentences(parse(separator.join(expected))) == expected


def test_typography_and_markdown_leave_the_parse_alone():
    plain = parse("\"Anna's dog isn't here,\" he said.")
    assert parse("“Anna’s dog isn’t here,” he said.").heads == plain.heads
    marked = parse("# **Anna** lost her _keys_")
    assert [deprel for deprel in marked.deprels if deprel != "punct"] == ["nsubj", "root", "nmod:poss", "obj"]
    assert_well_formed(marked)


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n",
        "a",
        "***",
        "\ud83d x \udc00",
        "🙂🙂",
        "\0\u200b",
        "x" * 1_000_000,
        "the dog and " * 400,
        "( " * 500,
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_odd_strings(text):
    document = parse(text)
    assert_well_formed(document)
    assert document.text == text
    assert all(end - start <= LONGEST for start, end in document.sentences)


@given(st.text() | st.lists(st.sampled_from([*"\"'.*#-( \n\n", "Anna", " she", " left", "1. "])).map("".join))
def test_any_string(text):
    assert_well_formed(parse(text))


def test_a_given_sentence_stays_whole_however_long():
    document = parse(Document.from_sentences([["the", "dog", "ran", "**", "and"] * 100, ["Yes"]]))
    assert document.sentence_starts == (0, 500)
    assert_well_formed(document)


def test_given_layers_are_kept_or_dropped():
    given = Document.from_sentences(
        [["Anna", "left"]],
        tags=("A", "B"),
        lemmas=("a", "b"),
        heads=(-1, 0),
        speakers=("x", "x"),
        source=object(),
    )
    given = given.with_chains([Chain((given.mention(0, 1),))])
    kept, fresh = parse(given), parse(given, keep_layers=False)
    assert (kept.tags, kept.lemmas, kept.heads) == (given.tags, given.lemmas, given.heads)
    assert (kept.upos, kept.deprels) == (("PROPN", "VERB"), ("root", "dep"))
    assert (fresh.tags, fresh.lemmas, fresh.heads) == (("NNP", "VBD"), None, (1, -1))
    assert (fresh.speakers, fresh.chains, fresh.source) == (given.speakers, given.chains, given.source)


def test_empty_nodes_are_kept_and_not_parsed():
    document = parse(Document.from_sentences([["Anna", "_", "left"], ["_"]], empty_nodes={1: (), 3: ()}))
    assert document.heads == (2, -1, -1, -1)
    assert document.tags == ("NNP", "", "VBD", "")


def test_provisional_tokens_hand_over_speakers_and_chains():
    text = "I like the pro-Anna camp and so do I"
    old = Document(
        "d", text, ("I like the pro-", "Anna", " camp", "and so do", "I"),
        (0, 15, 19, 25, 35), (15, 19, 24, 34, 36), (0,),
        speakers=("A", "A", "A", "B", "B"), meta={"k": 1}, tokenised=False,
    )  # fmt: skip
    mentions = old.mention(1, 2), old.mention(2, 3), old.mention(1, 5, parts=((1, 2), (4, 5)), head=4)
    new = parse(old.with_chains([Chain(mentions, 1, "e")]))
    assert sentences(new) == ["I like the pro-Anna camp", "and so do I"]
    assert "".join(new.speakers) == "AAAAAABBBB"
    (chain,) = new.chains
    assert [[new.words[token] for token in mention.tokens] for mention in chain] == [
        ["Anna"],
        ["camp"],
        ["Anna", "I"],
    ]
    assert (chain.id, chain.main.text, chain.mentions[2].head, new.meta) == ("e", "camp", 9, {"k": 1})


def test_no_sentence_starts_inside_a_known_mention():
    old = Document.from_sentences([["I read", "Stop. He Ran Away", "twice."]], tokenised=False)
    assert len(parse(old).sentences) > 1
    assert len(parse(old.with_chains([Chain((old.mention(1, 2),))])).sentences) == 1


def test_a_mention_of_white_space_is_dropped_with_a_warning():
    old = Document.from_sentences([["Anna", " ", "left"]], tokenised=False)
    with pytest.warns(CoreftreeWarning, match="holds no word"):
        assert parse(old.with_chains([Chain((old.mention(1, 2),))])).chains == ()


def test_batches_and_threads_give_what_single_calls_give():
    texts = ["Anna lost her keys. She found them.", "", "The dog that bit Ben ran away", "Yes."] * 3
    alone = [parse(text) for text in texts]
    assert list(load_front_end().parse(map(Document.from_text, texts))) == alone
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(parse, texts)) == alone


def test_an_endless_stream_is_parsed_lazily():
    stream = (Document.from_text("Hello", id=str(i)) for i in count())
    assert [document.id for document in islice(load_front_end().parse(stream), 3)] == ["0", "1", "2"]


def test_a_text_past_the_limit_is_refused_after_those_before_it():
    small = Document.from_text("Hello")
    parsed = load_front_end().parse([small, replace(small, id="huge", text="a " * MAX_CHARACTERS)])
    assert next(parsed).words == ("Hello",)
    with pytest.raises(CoreftreeError, match=r"'huge' has more than 20,000,000 characters"):
        next(parsed)


@pytest.mark.parametrize(
    ("config", "cause"), [(None, "config.json"), ("[", "cannot load"), ('{"format": 9}', "9")]
)
def test_a_bad_folder_is_refused(tmp_path, config, cause):
    if config:
        (tmp_path / "config.json").write_text(config)
    with pytest.raises(CoreftreeError, match=cause):
        load_front_end(tmp_path)


def test_parsing_imports_no_heavy_library():
    program = (
        "import sys; from coreftree.parsing.front_end import Document, load_front_end;"
        "list(load_front_end().parse([Document.from_text('Hello')]));"
        "sys.exit(len({'spacy', 'torch'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
