"""The first paper's path: Chinese and Arabic in the CoNLL-2012 layout."""

import random

import pytest
from languages.samples import arabic_story, chinese_story, conll, corpus, document_of, mentions_of

import coreftree
from coreftree.formats.streams import text_pieces
from coreftree.languages import get_language
from coreftree.languages.arabic.tags import reduce_tag
from coreftree.languages.language import ENGLISH_TEMPLATES
from coreftree.learning.templates import parse_template


def last_column_blank(text):
    return "\n".join(
        line.rpartition(" ")[0] + " -" if line[:2] == "nw" else line for line in text.split("\n")
    )


@pytest.mark.parametrize("system", ["latent-trees", "softmax-trees"])
@pytest.mark.parametrize(
    ("language", "story", "options"), [("zh", chinese_story, {}), ("ar", arabic_story, {"full_tags": False})]
)
def test_train_resolve_and_score(cli, tmp_path, system, language, story, options):
    """Arabic trains on full tags and runs on reduced ones, as with gold and automatic files."""
    train, key, given, out, model = (tmp_path / name for name in ("train", "key", "given", "out.conll", "m"))
    train.write_text(corpus(story, 30, 0), "utf-8")
    key.write_text(corpus(story, 8, 1, **options), "utf-8")
    given.write_text(last_column_blank(key.read_text("utf-8")), "utf-8")
    assert cli("train", train, "--language", language, "--system", system, "-q", "-o", model) == (0, "", "")
    assert cli("resolve", given, "--model", model, "-o", out) == (0, "", "")
    assert coreftree.score(key, out).conll > 85
    assert last_column_blank(out.read_text("utf-8")) == given.read_text("utf-8")


@pytest.mark.parametrize(
    ("language", "story", "expected", "missing"),
    [
        ("zh", chinese_story, (4, (2.0,), True, 5), {"Se3", "Se4", "P3"}),
        ("ar", arabic_story, (4, (6.0,), False, 3), {"Sy9", "Se3", "Se4", "Se5", "Se6", "Se7", "P3"}),
    ],
)
def test_the_papers_settings_and_the_english_templates(tmp_path, language, story, expected, missing):
    (tmp_path / "train").write_text(corpus(story, 5, 0), "utf-8")

    def trained(**config):
        config["epochs"] = 1
        return coreftree.train(
            tmp_path / "train", system="latent-trees", language=language, config=config
        ).info()

    info = trained()
    settings, templates = info["settings"], set(map(frozenset, info["templates"]))
    assert tuple(settings[name] for name in ("distance", "root_loss", "nested_arcs")) == expected[:3]
    assert len(settings["sieves"]) == expected[3]
    assert "pronouns" not in settings["sieves"]
    assert not missing & {name.partition("_")[0] for template in templates for name in template}
    english = set(map(frozenset, map(parse_template, "".join(text_pieces(ENGLISH_TEMPLATES)).splitlines())))
    unmerged = set(map(frozenset, trained(templates=[])["templates"]))
    assert len(english & templates) > len(english & unmerged) + 10


def test_the_arabic_word_column(tmp_path):
    text = conll(arabic_story(random.Random(0)))
    document = document_of(text, tmp_path)
    start, end = document.sentences[2]
    assert [get_language("ar").normalise(word) for word in document.words[start : start + 2]] == ["و", "ضاع"]
    assert document.lemmas[start : start + 2] == ("", "DAE-i")
    # Clitics join their hosts, so the sentence has two written words and a full stop.
    assert len(document.text[document.starts[start] : document.ends[end - 1]].split()) == 3
    assert not {"#", "-"} & set(document.text)
    coreftree.write([document], tmp_path / "again.conll")
    assert (tmp_path / "again.conll").read_text("utf-8") == text


def test_other_words_keep_their_hashes_and_hyphens(tmp_path):
    document = document_of(conll(["(TOP (NP a#b#c#d/NN ###/SYM x-/NN))"]), tmp_path)
    assert document.words == ("a#b#c#d", "###", "x-")


@pytest.mark.parametrize(
    "spellings", [("أَحْمَدُ", "احمد"), ("{ِسْم", "ٱسم"), ("-هُ", "ه"), ("ه`ذا", "هـٰذا", "هذا")]
)
def test_arabic_spellings_meet(spellings):
    assert len(set(map(get_language("ar").normalise, spellings))) == 1


@pytest.mark.parametrize(
    ("tag", "reduced", "feats"),
    [
        ("DET+NOUN+CASE_DEF_NOM", "NN", "Definite=Def"),
        ("NOUN+NSUFF_FEM_PL+CASE_INDEF_GEN", "NNS", "Definite=Ind|Gender=Fem|Number=Plur"),
        ("DET+NOUN+NSUFF_MASC_DU_NOM", "NNS", "Definite=Def|Gender=Masc|Number=Dual"),
        ("POSS_PRON_3FS", "PRP$", "Gender=Fem|Number=Sing|Person=3|Poss=Yes|PronType=Prs"),
        ("PVSUFF_DO:1P", "PRP", "Number=Plur|Person=1|PronType=Prs"),
        ("IV3MS+IV+IVSUFF_MOOD:I", "VBP", ""),
        ("NOUN_PROP", "NNP", ""),
        ("NNS", "NNS", "Number=Plur"),
        ("PUNC", "PUNC", ""),
    ],
)
def test_full_arabic_tags_reduce(tag, reduced, feats):
    assert reduce_tag(tag) == (reduced, feats)


@pytest.mark.parametrize(
    ("language", "tree", "head"),
    [
        ("zh", "(TOP (NP (DNP (NP 学校/NN) 的/DEG) (NP 数学/NN 老师/NN)))", "老师"),
        ("zh", "(TOP (NP (CP (IP (VP 买/VV (NP 书/NN))) 的/DEC) (NP 人/NN)))", "人"),
        ("ar", "( (NP (NP مدير/NN (NP المدرسة/NN)) (PP في/IN (NP بيروت/NNP))))", "مدير"),
    ],
)
def test_heads_are_final_in_chinese_and_initial_in_arabic(tmp_path, language, tree, head):
    document = document_of(conll([tree]), tmp_path)
    assert document.words[mentions_of(document, language).head[0]] == head


@pytest.mark.parametrize(("language", "name", "count"), [("zh", "chinese", 33_800), ("ar", "arabic", 16_100)])
def test_the_real_skeletons(data, language, name, count):
    documents = coreftree.read(data / "skeletons" / f"{name}-test.auto_skel.gz")
    tables = [mentions_of(document, language) for document in documents]
    assert sum(table.count for table in tables) == pytest.approx(count, rel=0.01)
    nominal = sum(table.tokens.pos.is_("NOUN", "PROPN", "PRON")[table.head].sum() for table in tables)
    assert nominal > 0.9 * count


def test_the_bundled_model_reads_constituents(tmp_path):
    trees = [
        "(TOP (IP (NP=0 张伟/NR) (VP 遇见/VV 了/AS (NP=1 刘芳/NR)) 。/PU))",
        "(TOP (IP (NP=1 她/PN) (VP 认识/VV (NP=0 他/PN)) 。/PU))",
    ]
    key = document_of(conll(trees), tmp_path)
    assert coreftree.load("xx-fast", language="zh")(key).chains == key.chains
