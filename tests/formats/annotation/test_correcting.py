"""Chains go out to each tool, and come back."""

import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

import coreftree
from coreftree import Chain, CoreftreeError, CoreftreeWarning, Document

TOOLS = ("brat", "webanno", "label-studio")
WORDS = [
    "Ivo",
    "😀",
    "_",
    "a|b",
    "\\",
    "\\n",
    "->",
    "[1]",
    "*",
    "#Text=",
    "新",
    "a\tb",
    "a\r\nb",
    "a\u2028b",
    ";",
]


def story(id="story", **fields):
    blank = Document.from_sentences([["Ivo", "left", "."], ["He", "ran", "."]], id=id, **fields)
    return blank.with_chains([Chain((blank.mention(0, 1), blank.mention(3, 4)))])


def spans(document):
    return sorted(sorted((m.start, m.end) for m in chain) for chain in document.chains)


@pytest.mark.parametrize("tool", TOOLS)
@given(
    st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=4), min_size=1, max_size=3),
    st.lists(st.tuples(st.integers(0, 11), st.integers(1, 4), st.integers(0, 2)), max_size=6),
)
def test_any_words_and_chains_come_back(tool, tmp_path_factory, sentences, marks):
    blank = Document.from_sentences(sentences)
    size = len(blank.words)
    owners = {(start % size, min(start % size + length, size)): chain for start, length, chain in marks}
    document = blank.with_chains(
        Chain(tuple(blank.mention(*span) for span in sorted(owners) if owners[span] == chain))
        for chain in set(owners.values())
    )
    path = tmp_path_factory.mktemp("tool") / "out"
    coreftree.write(document, path, format=tool)
    with warnings.catch_warnings(action="ignore", category=CoreftreeWarning):
        (again,) = coreftree.read(path)
    assert (again.text, spans(again)) == (document.text, spans(document))


@pytest.mark.parametrize("tool", TOOLS)
def test_resolve_writes_for_a_tool_and_score_reads_it(tool, cli, saved, tmp_path):
    for name in "ab":
        saved(f"Anna lost her keys in room {name}.\n\nShe found them later.", f"texts/{name}.txt")
    for output, to in (("plain.jsonl", "json"), ("out", tool)):
        outcome = cli(
            "resolve", tmp_path / "texts", "-m", "sieves", "-q", "--to", to, "-o", tmp_path / output
        )
        assert (outcome.status, outcome.err) == (0, "")
    assert coreftree.score(tmp_path / "plain.jsonl", tmp_path / "out").conll == 100


@pytest.mark.parametrize("tool", TOOLS)
def test_a_page_goes_out_without_its_tags(tool, cli, saved, texts, tmp_path):
    page = saved("<p><b>Anna</b> left &amp; she slept.</p>", "page.html")
    assert cli("resolve", page, "-m", "sieves", "--to", tool, "-o", tmp_path / "out").status == 0
    (document,) = coreftree.read(tmp_path / "out")
    assert (document.text.strip(), texts(document)) == ("Anna left & she slept.", [["Anna", "she"]])


@pytest.mark.parametrize("tool", ["brat", "webanno"])
def test_zeros_are_reported_and_contractions_kept(tool, conllu, saved, texts, tmp_path):
    with pytest.warns(CoreftreeWarning) as caught:
        coreftree.write(coreftree.read(saved(conllu)), tmp_path / "out", format=tool)
        (document,) = coreftree.read(tmp_path / "out")
    assert any("zero mentions" in str(warning.message) for warning in caught)
    assert texts(document) == [["Ana"], ["del mar"], ["peces ayer frescos"]]


def test_ids_become_names_within_the_folder(tmp_path):
    documents = [story("../up"), story("news/a", part=2), story("A:b"), story("a?b")]
    coreftree.write(documents, tmp_path / "out", format="webanno")
    names = sorted(path.relative_to(tmp_path / "out").as_posix() for path in tmp_path.rglob("*.tsv"))
    assert names == ["A_b.tsv", "__/up.tsv", "a_b-2.tsv", "news/a_part_2.tsv"]


def test_corrections_are_never_written_over(saved, tmp_path):
    corrected = saved("T1\tPerson 0 3\tIvo\n", "out/b.ann")
    with pytest.raises(CoreftreeError, match=r"b\.ann: cannot write"):
        coreftree.write([story("a"), story("b")], tmp_path / "out", format="brat")
    assert list((tmp_path / "out").iterdir()) == [corrected]


def test_a_file_holds_one_document(tmp_path):
    with pytest.raises(CoreftreeError, match="holds one document"):
        coreftree.write([story("a"), story("b")], tmp_path / "all.ann")
    assert not list(tmp_path.iterdir())
    coreftree.write(story(), tmp_path / "one.ann")
    assert (tmp_path / "one.txt").read_text() == story().text


@pytest.mark.parametrize(
    ("start", "name"),
    [
        ('<?xml version="1.0"?>\n<!-- x -->\n<xmi:XMI xmlns:cas="c">', "UIMA CAS XMI"),
        ('{"%TYPES": {}, "%FEATURE_STRUCTURES": []}', "UIMA CAS JSON"),
        ("<knowtator-project>\n<document>", "Knowtator"),
        ('<DOC DOCNO="a">\n<TEXT>\n<COREF ID="1" TYPE="IDENT">Ivo</COREF>', "SGML"),
        (" # de.tudarmstadt.ukp.dkpro.core.api.POS | PosValue\n\n#id=1\n#text=Ivo\n", "WebAnno TSV 2"),
    ],
)
def test_other_tools_files_are_named_and_never_taken_for_text(start, name, saved, refused):
    assert name in refused("convert", saved(start), "--to", "json")
