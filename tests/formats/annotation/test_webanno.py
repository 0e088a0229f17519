import pytest

import coreftree
from coreftree import CoreftreeError, CoreftreeWarning

pytestmark = pytest.mark.filterwarnings("error::coreftree.CoreftreeWarning")


def tsv(text):
    return "".join(row if row[0] in "#\n" else row.replace(" ", "\t") for row in text.splitlines(True))


CHAIN = tsv(r"""#FORMAT=WebAnno TSV 3.3
#T_CH=de.tudarmstadt.ukp.dkpro.core.api.coref.type.CoreferenceLink|referenceRelation|referenceType


#Sentence.id=s1
#Text=😀 Ivo's
#Text=a_car\\ broke.
1-1 0-2 😀 _ _
1-2 3-8 Ivo's coref->2-1 *[2]
1-2.1 3-6 Ivo *->1-1 a\|b[1]
1-3 9-14 a\_car coref->2-1 *[2]
1-4 14-15 \\ _ _
1-5 16-21 broke _ _
1-6 21-22 . _ _

#Text=His car died.
2-1 24-27 His *->1-2|*->2-2 pr[1]|*[2]
2-2 28-31 car *->2-2 *[2]
2-3 32-36 died _ _
2-4 36-37 . _ _
""")
RELATION = tsv("""#FORMAT=WebAnno TSV 3.2
#T_SP=webanno.custom.Markable|kind
#T_RL=webanno.custom.Coref|type|BT_webanno.custom.Markable


#Text=Ivo sold his car and missed it
1-1 0-3 Ivo person ana 1-3[2_0]
1-2 4-8 sold _ _ _
1-3 9-12 his thing[1]|person[2] appos 1-7[0_1]
1-4 13-16 car thing[1] _ _
1-5 17-20 and _ _ _
1-6 21-27 missed _ _ _
1-7 28-30 it * _ _
""")
LINKED = [["Ivo", "his"], ["his car", "it"]]


def test_a_chain_layer_with_emoji_escapes_and_a_part_of_a_token(saved, texts):
    (document,) = coreftree.read(saved(CHAIN))
    assert document.text == "😀 Ivo's\na_car\\ broke.  His car died."
    assert texts(document) == [["Ivo's\na_car", "His car"], ["Ivo", "His"]]
    assert (document.words[1:3], document.sentence_starts) == (("Ivo", "'s"), (0, 7))
    assert document.chains[1].mentions[0].fields == (("etype", "a|b"),)


@pytest.mark.parametrize("ending", ["\n", "\t\n", "\r\n"])
def test_a_relation_layer_over_stacked_spans(saved, texts, ending):
    rows = [row + (ending if row[:1].isdigit() else "\n") for row in RELATION.splitlines()]
    assert texts(coreftree.read(saved("".join(rows), "a.tsv"))[0]) == LINKED


def test_files_joined_into_one_stay_apart(saved):
    assert [len(d.words) for d in coreftree.read(saved(CHAIN + RELATION))] == [11, 7]


def test_a_feature_may_name_the_chain(saved, texts):
    rows = "#FORMAT=WebAnno TSV 3.3\n#T_SP=custom.Span|cluster\n\n\n"
    rows += "#Text=a b c\n1-1 0-1 a x\n1-2 2-3 b y\n1-3 4-5 c x\n"
    assert texts(coreftree.read(saved(tsv(rows)))[0]) == [["a", "c"], ["b"]]


@pytest.mark.parametrize(
    ("text", "message", "chains"),
    [
        (RELATION.replace("appos", "bridge:def"), "the link 'bridge:def'", 3),
        (CHAIN.replace("coref->", "bridging->"), "the link 'bridging'", 3),
        (RELATION.replace("custom.Coref", "custom.Link"), "'appos'.*rename", 3),
    ],
)
def test_other_links_are_named(saved, text, message, chains):
    with pytest.warns(CoreftreeWarning, match=message):
        assert len(coreftree.read(saved(text))[0].chains) == chains


def test_other_layers_are_named(saved):
    rows = "#FORMAT=WebAnno TSV 3.3\n#T_SP=a.NamedEntity|value\n\n\n#Text=Ivo\n1-1 0-3 Ivo PER\n"
    with pytest.warns(CoreftreeWarning, match="the layer 'NamedEntity'"):
        assert not coreftree.read(saved(tsv(rows)))[0].chains


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1-7[0_1]", "1-5[0_1]", "line 9: a link leads to 'Markable at 1-5'"),
        ("1-7[0_1]", "seven", "is no token"),
        ("\tsold\t_", "\tsold", "line 8: this row has 2 columns"),
        ("\tmissed", "\tlost", "the token 'lost'"),
        ("\tsold", "\t", "line 8: this row's token is empty, though its offsets cover 'sold'"),
        ("\tIvo", "\t ", "line 7: this row's token is empty"),
        ("1-7\t28-30\tit\t*\t_\t_\n", "", "line 12: the rows end before the sentence does, .* 'it'"),
        ("1-5\t17-20", "five", "not a token's row"),
        ("\t0-3", "\t900000000-900000003", "more than 20,000,000 characters"),
    ],
)
def test_faults_are_refused(saved, old, new, message):
    with pytest.raises(CoreftreeError, match=message):
        coreftree.read(saved(RELATION.replace(old, new)))


def test_a_row_of_no_width_or_of_white_space_needs_no_token(saved):
    rows = "#FORMAT=WebAnno TSV 3.3\n\n\n#Text=😀  b\n1-1\t0-2\t😀\n1-1.1\t2-2\t\n1-2\t3-4\t \n1-3\t4-5\tb\n"
    assert coreftree.read(saved(rows))[0].words == ("😀", "b")


def test_what_is_written_counts_in_utf16_and_ends_without_a_blank_line(saved, tmp_path):
    coreftree.write(coreftree.read(saved(CHAIN)), tmp_path / "out.tsv", format="webanno")
    text = (tmp_path / "out.tsv").read_text("utf-8")
    assert text.startswith(CHAIN.partition("#Sentence")[0] + "#Text=😀 Ivo's\n#Text=a_car\\\\ broke.\n")
    assert "1-2\t3-6\tIvo\t*->1-1|*->2-1\t*[1]|a\\|b[2]\t\n" in text
    assert text.endswith("2-4\t36-37\t.\t_\t_\t\n")


def test_a_relation_layer_may_join_tokens(tmp_path, texts):
    content = """#FORMAT=WebAnno TSV 3.3
#T_RL=webanno.custom.Coref|type|BT_de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token


#Text=Ivo says he won
1-1 0-3 Ivo ana 1-3
1-2 4-8 says _ _
1-3 9-11 he _ _
1-4 12-15 won _ _
"""
    (tmp_path / "a.tsv").write_text(tsv(content))
    assert texts(coreftree.read(tmp_path / "a.tsv")[0]) == [["Ivo", "he"]]
