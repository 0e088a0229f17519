"""Other tools' ways of putting chains into CoNLL-U and into e2e-coref's JSON lines."""

import json

import pytest

import coreftree
from coreftree import CoreftreeError, CoreftreeWarning

pytestmark = pytest.mark.filterwarnings("error::coreftree.CoreftreeWarning")

WORDS = ["Ivo", "sold", "his", "old", "car", "and", "missed", "it"]
CHAINS = [["Ivo", "his"], ["his old car", "it"]]
DIALECTS = {
    "type first": {
        1: "Entity=(person-1)",
        3: "Entity=(object-2(person-1)",
        5: "Entity=object-2)",
        8: "Entity=(object-2)",
    },
    "type first, with titles": {
        1: "Entity=(person-1-Ivo_A)",
        3: "Entity=(person-2(person-1-Ivo_A)",
        5: "Entity=person-2)",
        8: "Entity=(person-2)",
    },
    "CorefUD 0": {
        1: "ClusterId=d-1|ClusterType=person|MentionSpan=1",
        3: "ClusterId=d-1",
        5: "ClusterId[1]=d-2|MentionSpan[1]=3-4,5",
        8: "ClusterId=d-2|MentionSpan=8",
    },
    "Stanza": {
        1: "ner=S-PERSON|coref_chains=unit-repr-id0",
        3: "coref_chains=unit-id0,start-repr-id1",
        4: "coref_chains=middle-repr-id1",
        5: "coref_chains=end-repr-id1",
        8: "coref_chains=unit-id1",
    },
}


def conllu(misc, header=""):
    rows = ["\t".join([str(n), word, *"_______", misc.get(n, "_")]) for n, word in enumerate(WORDS, 1)]
    return "\n".join([f"# newdoc id = d{header and chr(10) + header}", *rows, "", ""])


@pytest.mark.parametrize("dialect", DIALECTS)
def test_each_conllu_dialect_is_read_and_replaced_by_new_chains(dialect, saved, texts, tmp_path):
    (document,) = coreftree.read(saved(conllu(DIALECTS[dialect])))
    assert sorted(texts(document)) == CHAINS
    coreftree.write(document.with_chains(sorted(document.chains, key=str)[:1]), tmp_path / "out.conllu")
    assert texts(coreftree.read(tmp_path / "out.conllu")[0]) == CHAINS[:1]


def test_a_file_without_a_header_keeps_its_chains_when_joined_to_one_with(saved, texts, tmp_path):
    first = saved(conllu({1: "Entity=(9)"}, "# global.Entity = GRP"), "a")
    coreftree.write(
        coreftree.read([first, saved(conllu(DIALECTS["type first, with titles"]), "b")]), tmp_path / "out"
    )
    assert sorted(texts(coreftree.read(tmp_path / "out")[1])) == CHAINS


@pytest.mark.parametrize(
    ("misc", "header", "message"),
    [
        ({3: "CorefId=4"}, "", "line 4: no chains were read from 'CorefId=4'"),
        ({1: "(4)"}, "", "no chains were read"),
        ({1: "Entity=(person)", 3: "Entity=(person)"}, "", "'person' were taken for entity ids"),
        (DIALECTS["type first"], "# global.Entity = eid-etype-head-other", "the type stands before the id"),
        ({1: "Entity=(e1)|coref_chains=unit-id0"}, "", "and not from coref_chains"),
    ],
)
def test_doubtful_conllu_gets_a_warning(misc, header, message, saved):
    with pytest.warns(CoreftreeWarning, match=message):
        coreftree.read(saved(conllu(misc, header)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (conllu({2: "ClusterId=c|MentionSpan=2-40"}), "line 3.*not a span"),
        (conllu({2: "coref_chains=start-id0"}), "never closed"),
        (
            conllu({}).replace("1\tIvo", "1-2\tX\t_\t_\t_\t_\t_\t_\t_\tEntity=(e1)\n1\tIvo"),
            "multiword token 'X'",
        ),
    ],
)
def test_broken_conllu_is_refused(text, message, saved):
    with pytest.raises(CoreftreeError, match=message):
        coreftree.read(saved(text))


def test_bridging_is_not_lost_in_silence(saved, tmp_path):
    documents = coreftree.read(saved(conllu({1: "Entity=(e1)", 5: "Bridge=e1<e2|Entity=(e2)"})))
    with pytest.warns(CoreftreeWarning, match="bridging"):
        coreftree.write(documents, tmp_path / "out.conll")


PIECES = [
    ["[CLS]", "I", "##vo", "sold", "his", "old", "car", "[SEP]"],
    ["[CLS]", "and", "missed", "it", "[SEP]"],
]
RELATIVES = {
    "PreCo": {
        "sentences": [WORDS[:5], WORDS[5:]],
        "mention_clusters": [[[0, 0, 1], [0, 2, 3]], [[0, 2, 5], [1, 2, 3]]],
    },
    "wl-coref": {
        "cased_words": WORDS,
        "sent_id": [0] * 5 + [1] * 3,
        "span_clusters": [[[0, 1], [2, 3]], [[2, 5], [7, 8]]],
    },
    "word pieces": {
        "sentences": PIECES,
        "clusters": [[[1, 2], [4, 4]], [[4, 6], [11, 11]]],
        "subtoken_map": [0, 0, 0, 1, 2, 3, 4, 4, 4, 5, 6, 7, 7],
        "sentence_map": [0] * 8 + [1] * 5,
    },
    "word pieces without maps": {"sentences": PIECES, "clusters": [[[1, 2], [4, 4]], [[4, 6], [11, 11]]]},
}


@pytest.mark.parametrize("relative", RELATIVES)
def test_each_relative_of_e2e_is_read_and_written_as_e2e(relative, saved, texts, tmp_path):
    (document,) = coreftree.read(saved(json.dumps(RELATIVES[relative])))
    assert (list(document.words), document.sentence_starts, texts(document)) == (WORDS, (0, 5), CHAINS)
    coreftree.write(document, tmp_path / "out.jsonlines")
    assert json.loads((tmp_path / "out.jsonlines").read_text())["clusters"] == [
        [[0, 0], [2, 2]],
        [[2, 4], [7, 7]],
    ]


@pytest.mark.parametrize(
    "change",
    [
        RELATIVES["PreCo"] | {"mention_clusters": [[[0, 4, 6]]]},
        RELATIVES["PreCo"] | {"mention_clusters": [[[0, 4]]]},
        RELATIVES["wl-coref"] | {"sent_id": [0]},
        RELATIVES["word pieces"] | {"clusters": [[[0, 13]]]},
    ],
)
def test_a_broken_relative_is_refused(change, saved):
    with pytest.raises(CoreftreeError, match="line 1"):
        coreftree.read(saved(json.dumps(change)), format="e2e")


def test_chains_in_an_unknown_field_are_named_once(saved):
    line = json.dumps({"sentences": [WORDS], "coref": [[[0, 0], [2, 2]]]}) + "\n"
    with pytest.warns(CoreftreeWarning, match='no chains were read from "coref"') as caught:
        coreftree.read(saved(line * 3))
    assert len(caught) == 1
