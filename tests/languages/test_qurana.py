import tarfile

import pytest

import coreftree

COLUMNS = (
    "sentence_id token_id location chapter_id verse_id word_id uthmani_token pos features lemma lemma_ar "
    "rel_label ref_token_id"
)
# A made-up verse, "and the man is in his house": word, form, tag, analysis, relation and head.
SEGMENTS = (
    (1, "وَ", "CONJ", "PREFIX|w:CONJ+", "NonRel", 0),
    (1, "ٱل", "DET", "PREFIX|Al+", "NonRel", 1),
    (1, "رَّجُلُ", "N", "STEM|POS:N|M|NOM", "root", 2),
    (0, "(*)", "N", "_", "Pred", 2),
    (2, "فِى", "P", "STEM|POS:P", "link", 3),
    (3, "بَيْتِ", "N", "STEM|POS:N|M|GEN", "gen", 4),
    (3, "هِ", "PRON", "SUFFIX|PRON:3MS", "Poss", 5),
)
# QurAna numbers and cuts its segments otherwise, and may have other vowels.
CHAPTER = """<!-- a comment -->
<?xml version='1.0' encoding='utf-8' ?>
<chapter id='1'><verse id='1'><seg id='11'> وَٱل </seg><seg id='12'> رجل </seg><seg id='13'> فِى </seg>
<seg id='14'> بَيْتِ </seg><pron id='1' ant='12 12' con='7'><seg id='15'> هِۦ </seg></pron></verse></chapter>
"""


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "source"
    (folder / "quran-pron").mkdir(parents=True)
    rows = [COLUMNS.split()]
    for chapter in (1, 3, 5):
        (folder / "quran-pron" / f"pronxml-{chapter}.xml").write_text(CHAPTER, "utf-8")
        rows += [
            (
                chapter,
                token,
                "x" if word else "_",
                chapter,
                1,
                word,
                form,
                tag,
                analysis,
                "_",
                "_",
                label,
                head,
            )
            for token, (word, form, tag, analysis, label, head) in enumerate(SEGMENTS)
        ]
    (folder / "treebank.tsv").write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), "utf-8")
    return folder


def test_the_two_sources_join_into_ud(cli, source, tmp_path):
    assert cli("corpus", "qurana", "--from", source, "-o", tmp_path / "out").status == 0
    splits = [coreftree.read(tmp_path / "out" / f"{name}.conllu")[0] for name in ("train", "dev", "test")]
    assert [document.id for document in splits] == ["qurana-001", "qurana-003", "qurana-005"]
    document = splits[0]
    assert document.text == "وَٱلرَّجُلُ فِى بَيْتِهِ"
    assert document.deprels == ("cc", "nsubj", "case", "root", "nmod:poss")
    assert document.heads == (3, 3, 3, -1, 3)
    assert document.feats[1:3] == ("Definite=Def|Gender=Masc|Number=Sing", "")
    assert [[mention.head for mention in chain] for chain in document.chains] == [[1, 4]]


def test_an_archive_and_a_table_saved_on_windows(cli, source, tmp_path):
    cli("corpus", "qurana", "--from", source, "-o", tmp_path / "clean")
    other = tmp_path / "other"
    other.mkdir()
    with tarfile.open(other / "qurana.tar.gz", "w:gz") as archive:
        archive.add(source / "quran-pron", "quran-pron")
    (other / "treebank.tsv").write_text(
        (source / "treebank.tsv").read_text("utf-8"), "utf-16", newline="\r\n"
    )
    assert cli("corpus", "qurana", "--from", other, "-o", tmp_path / "out").status == 0
    assert (tmp_path / "out/dev.conllu").read_bytes() == (tmp_path / "clean/dev.conllu").read_bytes()


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("treebank.tsv", "a,b\n1,2\n", "line 2"),
        ("treebank.tsv", "", "no chapter 1"),
        ("quran-pron/pronxml-3.xml", CHAPTER[:150], "not a whole chapter"),
    ],
)
def test_a_damaged_source_writes_nothing(cli, source, tmp_path, file, content, cause):
    (source / file).write_text(content, "utf-8")
    status, _, err = cli("corpus", "qurana", "--from", source, "-o", tmp_path / "out")
    assert status == 2
    assert cause in err
    assert not list((tmp_path / "out").iterdir())


def test_there_is_no_download(cli, tmp_path):
    status, _, err = cli("corpus", "qurana", "-o", tmp_path / "out")
    assert status == 2
    assert "--from" in err
    assert "Downloading" not in err


def test_the_real_corpus(cli, data, tmp_path):
    status, _, err = cli("corpus", "qurana", "--from", data / "quran", "-o", tmp_path)
    assert (status, "warning" in err) == (0, False)
    documents = coreftree.read(tmp_path)
    assert len(documents) == 114
    marked = [d.tags[m.head] for d in documents for chain in d.chains for m in chain if len(m.tokens) == 1]
    assert marked.count("PRON") > 0.99 * 24_679
    assert all(d.heads.count(-1) == len(d.sentence_starts) for d in documents)
