import gzip
import json
import warnings
from contextlib import suppress

import pytest
import udapi
from hypothesis import given, settings
from hypothesis import strategies as st

from coreftree import Chain, CoreftreeError, CoreftreeWarning, Document
from coreftree.formats import format_of, read, render, write
from coreftree.formats.brackets import without_crossing

WRITERS = ("conll", "conllu", "e2e", "json")

WORDS = st.sampled_from(
    ["a", "(", ")", "#", "-", "_", "*", "|", "é", "中", "1", "10 000", '"', "Entity=(e1)"]
)


@st.composite
def documents(draw):
    sentences = draw(st.lists(st.lists(WORDS, min_size=1, max_size=6), min_size=1, max_size=3))
    document = Document.from_sentences(sentences, id=draw(st.sampled_from(["a", "nw/b_1", "c d"])), part=1)
    spans = [
        (a, b) for start, end in document.sentences for a in range(start, end) for b in range(a + 1, end + 1)
    ]
    chains = draw(st.lists(st.lists(st.sampled_from(spans), min_size=1, max_size=4), max_size=4))
    mentions = ([document.mention(*span) for span in chain] for chain in chains)
    return document.with_chains(Chain(tuple(without_crossing(chain))) for chain in mentions)


def entities(document):
    return sorted(sorted(tuple(mention.tokens) for mention in chain) for chain in document.chains)


def essence(document):
    return document.id, document.part, document.words, document.sentence_starts, entities(document)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("trips") / "file"


@given(st.lists(documents(), min_size=1, max_size=2), st.permutations(list(WRITERS)))
def test_documents_survive_every_format_in_any_order(path, originals, formats):
    current = originals
    for format in formats:
        write(current, path, format=format)
        current = read(path)
        assert format_of(current[0]) == format
        assert list(map(essence, current)) == list(map(essence, originals))


def use_or_refuse(path):
    with warnings.catch_warnings(action="ignore", category=CoreftreeWarning), suppress(CoreftreeError):
        found = read(path)
        for document in found:
            for mention in (mention for chain in document.chains for mention in chain):
                assert document.text[mention.start : mention.end] == mention.text
        for format in WRITERS:
            list(render(found, format))
            list(render([d.with_chains(d.chains[1:]) for d in found], format, predicted=True))


SCRAPS = [
    *'\t\n\r ()|-_*#[]{}",:.019/²',
    "",
    "\n\n",
    "null",
    "Entity=",
    "#end document",
    "# newdoc\n",
    "\ufeff",
]


@settings(max_examples=400)
@given(
    st.sampled_from(list(WRITERS)),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), st.sampled_from(SCRAPS)), min_size=1, max_size=3),
)
def test_mutated_files_give_a_result_or_a_clear_error(path, conll, conllu, format, edits):
    path.write_bytes((conll if format in ("conll", "e2e") else conllu).encode())
    text = "".join(render(read(path), format))
    for place, size, scrap in edits:
        cut = int(place * len(text))
        text = text[:cut] + scrap + text[cut + size :]
    path.write_bytes(text.encode())
    use_or_refuse(path)


KEYS = ["id", "text", "tokens", "sentences", "speakers", "turns", "chains", "clusters", "doc_key", "ner"]
KEYS += ["meta", "part", "mentions", "start", "end", "parts"]
VALUES = st.recursive(
    st.sampled_from([None, True, -1, 0, 1, 3, 0.5, "", "a", "a b"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=200)
@given(
    st.sampled_from([{"text": "a b"}, {"doc_key": "k", "sentences": [["a", "b"]]}]),
    st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=2),
)
def test_records_of_any_shape_give_a_result_or_a_clear_error(path, base, fields):
    path.write_text(json.dumps(base | fields))
    use_or_refuse(path)


@pytest.mark.filterwarnings("ignore::coreftree.CoreftreeWarning")
def test_public_files_are_written_back_byte_for_byte(data):
    cases = [*data.glob("scorer-cases/**/*.key"), *data.glob("scorer-cases/**/*.response")]
    corpora = ["ontogum/dev.*", "corefud/*-dev.*", "wikicoref/dcoref*", "skeletons/arabic*", "ud/ar_pud*"]
    for file in [*cases, *(file for pattern in corpora for file in data.glob(pattern))]:
        content = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
        found = read(file)
        assert "".join(render(found, format_of(found[0]))).encode() == content, file


@pytest.mark.parametrize(
    "name", ["corefud/es_ancora-dev.conllu", "corefud/no_narc-dev.conllu", "ontogum/dev.conll"]
)
def test_udapi_finds_the_same_chains(data, tmp_path, name):
    ours = read(data / f"{name}.gz")[:12]
    write(ours, tmp_path / "out.conllu", predicted=True)
    theirs = udapi.Document(str(tmp_path / "out.conllu"))
    nodes = (node for tree in theirs.trees for node in tree.descendants_and_empty)
    index = {node: number for number, node in enumerate(nodes)}
    found = [
        [([index[w] for w in m.words], index[m.head]) for m in e.mentions] for e in theirs.coref_entities
    ]
    expected, offset = [], 0
    for document in ours:
        for chain in document.chains:
            heads = [document.dependency_head(m.tokens) if m.head is None else m.head for m in chain]
            pairs = zip(chain, heads, strict=True)
            expected.append([([offset + token for token in m.tokens], offset + head) for m, head in pairs])
        offset += len(document.words)
    assert sorted(map(sorted, found)) == sorted(map(sorted, expected))
