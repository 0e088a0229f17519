import re
from dataclasses import replace

import pytest

from coreftree import Chain, CoreftreeError, CoreftreeWarning, Document
from coreftree.document import Frame, Span
from coreftree.formats import is_nameless, iter_documents, read, render


def rendered(documents):
    return "".join(render(documents, "conll"))


def test_reads_every_column(conll, saved, texts):
    [document] = read(saved(conll))
    assert (document.id, document.part, document.genre) == ("nw/demo/00/demo_0001", 2, "nw")
    assert document.text == "Anna lost her keys . They fell"
    assert document.sentence_starts == (0, 5)
    assert document.tags[2] == "PRP$"
    assert (document.lemmas[:2], document.senses[:2]) == (("", "lose"), ("", "lose.1"))
    assert document.speakers[4:6] == ("Narrator", "")
    assert document.names == (Span(0, 1, "PERSON"),)
    assert document.frames == (Frame(1, (Span(0, 1, "ARG0"), Span(2, 4, "ARG1"))),)
    assert document.constituents[:5] == ((0, 5, "TOP"), (0, 5, "S"), (0, 1, "NP"), (1, 4, "VP"), (2, 4, "NP"))
    assert texts(document) == [["Anna", "her"], ["her keys", "They"]]
    assert [chain.id for chain in document.chains] == ["7", "3"]


def test_the_scorers_path_skips_layers(conll, saved):
    [bare] = iter_documents(saved(conll), layers=False)
    assert not bare.layers
    assert bare.chains == read(saved(conll))[0].chains


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_new_chains_change_only_the_last_column(conll, saved, texts, ending):
    conll = conll.replace("\n", ending)
    [document] = read(saved(conll))
    assert rendered([document]) == conll
    output = rendered([document.with_chains([Chain((document.mention(1, 2), document.mention(5, 7)))])])
    last = re.compile(r"(?m)[-()|\d]+(?=\r?$)")
    assert last.sub("", output) == last.sub("", conll)
    assert texts(read(saved(output))[0]) == [["lost", "They fell"]]


def test_all_columns_are_written_without_a_source(conll, saved):
    [document] = read(saved(conll))
    assert read(saved(rendered([replace(document, source=None)]))) == [document]


@pytest.mark.parametrize(
    "text",
    [
        "# begin document \n0\tAna\t(1)\n1\t#\t_\n2\tshe\t(1)\n# end document\n",
        "#begin document Two words\nNaN\t0\t1\tAna\t(1)\nNaN\t0\t2\t#\t-\nNaN\t0\t3\tshe\t(1)\n#end document",
        "#begin document (a); \na\t0\t0\tAna\t_\t(1)\na\t0\t1\t#\t_\t\na\t0\t2\tshe\t_\t(1)\n#end document\n",
        "#begin document (a)\na\t0\t0\tAna\t(1)\t\na\t0\t1\t#\t-\t\na\t0\t2\tshe\t(1)\t\n#end document\n",
        "#begin document (a)\n# a note\na 0 0 Ana\t(1)\na 0 1 #\t- \n  a 0 2 she (1)\n\n\n#end document\n",
        "#begin document (a)\nAna\t(1)\n#\t-\nshe\t(1)\n#end document\n",
    ],
)
def test_looser_relatives(text, saved, texts):
    [document] = read(saved(text))
    assert (document.words, texts(document), document.layers) == (
        ("Ana", "#", "she"),
        [["Ana", "she"]],
        set(),
    )
    assert rendered([document]) == text
    output = rendered([document.with_chains([Chain((document.mention(0, 2), document.mention(1, 2)))])])
    assert texts(read(saved(output))[0]) == [["Ana #", "#"]]


def test_nameless_documents_are_named_after_their_file(saved):
    documents = read(saved("# begin document\n0\tHi\t_\n# end document\n" * 2, "talk.conll"))
    assert [document.id for document in documents] == ["talk", "talk-2"]
    assert all(map(is_nameless, documents))


def test_stray_lines_are_skipped_with_a_warning_and_written_back(conll, saved):
    with pytest.warns(CoreftreeWarning, match="line 12: skipped the stray line 'null'"):
        documents = read(saved(conll + "null\n" + conll))
    assert rendered(documents) == conll + "null\n" + conll


def test_repeated_and_shared_spans_stay_as_they_are(saved, texts):
    text = "#begin document (a)\n0\tx\t(2(2(1)\n1\ty\t2)2)|(5)|(1)\n#end document\n"
    assert texts(read(saved(text))[0]) == [["x y", "x y"], ["x", "y"], ["y"]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("*)       3)", "*)       -", r"line 4: the bracket '\(3' opens a mention that is never closed"),
        ("(3|(7)", "(7)", r"line 5: the bracket '3\)' closes a mention that was never opened"),
        ("(3|(7)", "(x", r"line 4: the last column has '\(x'"),
        ("lost  VBD", "lost", "line 3: the row .* has 12 columns where its neighbours have 13"),
        ("(VP*)))", "(VP*))", r"line 8: the bracket '\(TOP' in the parse column is never closed"),
        ("(PERSON)", "PERSON)", "line 2: 'PERSON\\)' in the name column"),
        ("#end document\n", "", "line 1: the document .* has no '#end document'"),
        ("#begin document", "#document", "line 2: this row stands outside any document"),
        ("(3|(7)", "(3" * 1001, "line 4: more than 1,000 brackets"),
    ],
)
def test_faults_name_their_line(conll, saved, old, new, message):
    with pytest.raises(CoreftreeError, match=message):
        read(saved(conll.replace(old, new)))


def test_what_the_format_cannot_hold_is_reported(conllu, saved, texts):
    with pytest.warns(CoreftreeWarning) as caught:
        [document] = read(saved(rendered(read(saved(conllu)))))
    assert [str(w.message).split()[3] for w in caught] == ["discontinuous", "zero", "bridging"]
    assert texts(document) == [["Ana"], ["el mar"], ["peces ayer frescos"]]


def test_crossing_mentions_of_one_chain_are_not_written_wrongly(saved, texts):
    document = Document.from_sentences([list("abcde")])
    chain = Chain((document.mention(0, 3), document.mention(1, 4), document.mention(2, 5)))
    with pytest.warns(CoreftreeWarning, match="cross"):
        output = rendered([document.with_chains([chain])])
    assert texts(read(saved(output))[0]) == [["a b c", "c d e"]]


def test_the_word_may_follow_its_number_as_in_conllu(saved, texts):
    rows = [
        "1 Ivo Ivo PROPN _ _ 2 nsubj _ _ (4)",
        "2 hurt hurt VERB _ _ 0 root _ _ -",
        "3 himself he PRON _ _ 2 obj _ _ (4)",
    ]
    (document,) = read(saved("\n".join(["#begin document (a)", *rows, "#end document"])))
    assert (texts(document), document.heads, document.upos[0]) == ([["Ivo", "himself"]], (1, -1, 1), "PROPN")
    (tagged,) = read(saved("#begin document\n1\tIvo\tNNP\t(4)\n2\tleft\tVBD\t-\n#end document"))
    assert tagged.words == ("Ivo", "left")


def test_an_indented_file_keeps_every_document(conll, saved):
    indented = "".join(f"  {line}" for line in f"{conll}# a remark\n{conll}".splitlines(keepends=True))
    assert [document.chains for document in read(saved(indented))] == [read(saved(conll))[0].chains] * 2


def test_an_underscore_may_part_brackets(saved, texts):
    (document,) = read(saved("#begin document\n0\tHis\t(2_(1)\n1\tcar\t2)\n#end document"))
    assert texts(document) == [["His car"], ["His"]]


def test_coreference_in_another_column_is_not_passed_over(saved):
    path = saved("#begin document\na 0 0 Ivo NNP (1) -\na 0 1 left VBD - -\n#end document")
    with pytest.warns(CoreftreeWarning, match="line 2: no chains.*last column"):
        read(path)


def test_names_are_found_among_fewer_columns(saved):
    path = saved(
        "#begin document\na 0 0 Ivo NE (S* ivo sg (PER*) (1)\na 0 1 ging VVFIN *) gehen sg - -\n#end document"
    )
    assert read(path)[0].names == ((0, 1, "PER"),)
