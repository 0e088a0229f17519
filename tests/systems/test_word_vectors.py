import gzip

import numpy as np
import pytest
from systems.stories import VECTORS

from coreftree import CoreftreeError
from coreftree.systems.deep_coref import word_vectors
from coreftree.systems.deep_coref.word_vectors import DIMENSIONS, load_vectors, reduced

WORDS = ["wug", "fep", "wuggle", "feple", "zorb", "the"]


@pytest.fixture
def read(tmp_path):
    def run(content, wanted=("wug",)):
        (tmp_path / "vectors").write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_vectors(str(tmp_path / "vectors"), str.lower, wanted)

    return run


def test_similar_words_stay_similar_and_unknown_ones_are_zero(read):
    wug, fep, wuggle, unknown = read(VECTORS)(["wug", "fep", "wuggle", "quux"]).astype(float)
    assert np.linalg.norm(wug - fep) / np.linalg.norm(wug - wuggle) == pytest.approx(2 / 0.02**0.5, rel=0.01)
    assert not unknown.any()


@pytest.mark.parametrize(
    "content",
    [
        VECTORS.partition("\n")[2],
        VECTORS.replace("\n", " \r\n\r\n"),
        VECTORS.replace("\n", "\r"),
        VECTORS.replace(" ", "\t").rstrip(),
        VECTORS.replace("wug", "Wug") + "wug 5 5 5\n",
        VECTORS.encode("utf-8-sig"),
        VECTORS.encode("utf-16"),
        gzip.compress(VECTORS.encode(), mtime=0),
    ],
    ids=["glove", "crlf", "cr", "tabs", "case", "bom", "utf-16", "gzip"],
)
def test_files_as_they_are_saved(read, content):
    assert np.array_equal(read(content)(WORDS), read(VECTORS)(WORDS))


def test_odd_words(read):
    vectors = read(VECTORS + "1984 1 2 3\n. . . 3 2 1\n\u00a0 2 2 1\n")
    assert vectors(["2001", ". . .", "\u00a0"]).any(axis=1).all()
    assert not vectors(["201"]).any()


def test_of_the_rare_words_only_those_of_training_are_kept(read, monkeypatch):
    monkeypatch.setattr(word_vectors, "COMMONEST_WORDS", 2)
    assert read(VECTORS, ["zorb"])(WORDS).any(axis=1).tolist() == [True, True, False, False, True, False]


def test_long_vectors_keep_their_main_directions():
    random = np.random.default_rng(0)
    vectors = (random.normal(size=(200, DIMENSIONS)) @ random.normal(size=(DIMENSIONS, 120))).astype(
        np.float32
    )
    short = reduced(vectors)
    assert short.shape == (200, DIMENSIONS)
    before, after = (np.linalg.norm(table[1:] - table[0], axis=1) for table in (vectors, short))
    assert after / after[0] == pytest.approx(before / before[0], rel=1e-3)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no word vectors"),
        ("wug\nfep\n", "line 1: 'wug' has 0 numbers"),
        ("wug 1 2\nfep 1\n", "line 2: 'fep' has 1 numbers, not 2"),
        ("wug 1 2\n\nfep 1 2 3\n", "line 3: 'fep' has 3 numbers, not 2"),
        ("wug 1 2\nfep 1 nan\n", "line 2: 'nan' is not a finite number"),
        ("wug 1,5 2\n", "line 1: '1,5' is not a finite number"),
        ("3 2\npet 1 2\n", "promises 3 vectors, and there are 1"),
        ("chat 1 2\n", "no word of the training documents"),
        (b"1 2\npet " + np.ones(2, np.float32).tobytes(), "word2vec's binary format"),
    ],
)
def test_bad_files_are_refused(read, content, message):
    with pytest.raises(CoreftreeError, match=message):
        read(content)


@pytest.mark.parametrize("source", ["missing.txt", "data/missing.vec", "./missing"])
def test_a_missing_file_is_not_sought_on_the_hub(source):
    with pytest.raises(CoreftreeError, match="no such file"):
        load_vectors(source, str.lower, WORDS)
