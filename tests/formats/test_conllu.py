from dataclasses import replace

import pytest

from coreftree import Chain, CoreftreeError, CoreftreeWarning, Document
from coreftree.formats import read, render


def rendered(documents, **options):
    return "".join(render(documents, "conllu", **options))


def rows(*entities, header="eid-etype-head-other"):
    lines = [
        f"{n}\tw{n}\t_\t_\t_\t_\t0\t_\t_\t{'Entity=' + e if e else '_'}\n" for n, e in enumerate(entities, 1)
    ]
    return f"# newdoc\n# global.Entity = {header}\n{''.join(lines)}\n"


def test_reads_layers_contractions_and_empty_nodes(conllu, saved):
    [document] = read(saved(conllu))
    assert (document.id, document.genre) == ("GUM_news_demo", "news")
    assert document.text == "Ana vino del mar. Trajo peces ayer frescos"
    assert document.words[2:4] == ("de", "el")
    assert (document.starts[2:4], document.ends[2:4]) == ((9, 9), (12, 12))
    assert document.heads == (1, -1, 4, 4, 1, 1, 7, -1, 7, 7, 8)
    assert (document.empty_nodes, document.deprels[6]) == ({6: (("1", "nsubj"),)}, "nsubj")
    assert document.feats[:2] == ("Gender=Fem", "")
    assert document.speakers[5:7] == ("Eva", "")


def test_reads_heads_fields_zeros_and_parts(conllu, saved):
    (ana, zero), (sea,), (fish,) = read(saved(conllu))[0].chains
    assert ana.fields == (("etype", "person"), ("other", "infstat:new"))
    assert (zero.text, zero.head) == ("", 6)
    assert (sea.text, sea.head) == ("del mar", 4)
    assert (fish.parts, fish.head) == (((8, 9), (10, 11)), 8)


def test_local_ids_an_entity_in_itself_and_placeholder_trees(saved, texts):
    first = rows("(1-place(1-place", "1)", "1)", header="GRP-etype")
    one, two = read(saved(first + first.replace("# global.Entity = GRP-etype\n", "")))
    assert texts(one) == texts(two) == [["w1 w2 w3", "w1 w2"]]
    assert two.chains[0].mentions[0].head is None
    assert two.heads is None
    assert "# global.Entity = GRP-etype" in rendered([two])


def test_new_chains_leave_nothing_of_the_old(conllu, saved):
    [document] = read(saved(conllu))
    assert rendered([document]) == conllu
    chain = Chain((document.chains[0].mentions[0], document.mention(8, 11), document.mention(2, 5, head=3)))
    output = rendered([document.with_chains([chain])])
    before, after = ([line.split("\t") for line in text.split("\n")] for text in (conllu, output))
    assert [row[:9] for row in before] == [row[:9] for row in after]
    assert [row[9] for row in after if row[9:] not in ([], ["_"])] == [
        "Entity=(e1--1)",
        "Entity=(e1--2",
        "Entity=e1)|SpaceAfter=No",
        "Entity=(e1--1",
        "Entity=e1)|Note=kept",
    ]


def test_a_rewritten_file_has_one_header_and_distinct_ids(saved):
    one, two = read(saved(rows("(1)", header="GRP") * 2))
    output = rendered([one, two.with_chains([Chain((two.mention(0, 1),))])])
    assert output.count("# global.Entity = eid-etype-head-other\n") == output.count("global.Entity") == 2
    assert [document.chains[0].id for document in read(saved(output))] == ["e1", "e2"]


def test_everything_is_written_without_a_source(conllu, saved):
    [document] = read(saved(conllu))
    assert read(saved(rendered([replace(document, source=None)]))) == [document]


def test_files_without_newdoc_stay_apart_when_joined(saved):
    paths = [saved("1\tHi\t_\t_\t_\t_\t0\troot\t_\t_", name) for name in ("a.conllu", "b.conllu")]
    assert [document.words for document in read(saved(rendered(read(paths))))] == [("Hi",), ("Hi",)]


def test_joining_files_that_share_entity_ids_warns(saved):
    with pytest.warns(CoreftreeWarning, match="recur across documents"):
        rendered(read([saved(rows("(e1--1)"), name) for name in "ab"]))


def test_mentions_across_sentences_are_left_out(saved):
    document = Document.from_sentences([["a"], ["b"]])
    with pytest.warns(CoreftreeWarning, match="span sentences"):
        assert "Entity=" not in rendered([document.with_chains([Chain((document.mention(0, 2),))])])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Entity=e2)|", "", r"line 10: the bracket '\(e2' opens a mention that is never closed"),
        ("(e2-place-2", "(e9-place-1)", r"line 11: the bracket 'e2\)' closes"),
        ("(e2-place-2", "(e2-place-3", "line 10: the head '3'"),
        ("(e2-place-2", "e2", "line 10: cannot read the brackets"),
        ("(e3[2/2]-animal-1)", "(e4)", "line 18: a mention of e3 has only 1 of its 2 parts"),
        ("(e3[1/2]-animal-1)", "(e4)", "line 20: part 2/2"),
        ("\tvenir", "", "line 7: the row .* has 9 columns"),
        ("0\troot", "1\troot", "line 6: .* cycle"),
        ("2\tobl", "9\tobl", "line 11: the head '9' is not a word"),
        ("_\n\n# sent_id = 2", "_\n# sent_id = 2", "line 15: this row has the id '0.1' where word 7"),
        ("eid-etype", "etype", "line 2: .* no field for the entity id"),
    ],
)
def test_faults_name_their_line(conllu, saved, old, new, message):
    with pytest.raises(CoreftreeError, match=message):
        read(saved(conllu.replace(old, new)))
