import pytest
import spacy
from languages.samples import chinese_story, conllu, corpus, document_of, texts_of

import coreftree
from coreftree import CoreftreeError
from coreftree.languages.chinese.nouns import describe_noun, shortens
from coreftree.parsing import chinese


@pytest.fixture(scope="module")
def resolver():
    pytest.importorskip(chinese.MODEL)
    return coreftree.load("xx-fast", language="zh")


@pytest.mark.parametrize(
    ("short", "full", "expected"),
    [
        ("南大", "南京大学", True),
        ("中科院", "中国科学院", True),
        ("华为", "华为技术有限公司", True),
        ("清华", "清华大学", True),
        ("库克", "蒂姆·库克", True),
        ("小红", "王小红", True),
        ("老周", "周建国", True),
        ("周先生", "周建国", True),
        ("该校", "南京大学", True),
        ("南京", "南京大学", False),
        ("中国", "中国银行", False),
        ("王先生", "周建国", False),
        ("张明", "张家口明珠", False),
        ("该公司", "南京大学", False),
    ],
)
def test_short_forms(short, full, expected):
    assert shortens(short, full) is expected


@pytest.mark.parametrize(
    ("word", "proper", "expected"),
    [
        ("姐姐", False, ("Hum", "Fem", "Sing")),
        ("工程师", False, ("Hum", "", "")),
        ("孩子们", False, ("Hum", "", "Plur")),
        ("桌子", False, ("Inan", "Neut", "")),
        ("小狗", False, ("", "", "")),
        ("王丽", True, ("Hum", "Fem", "Sing")),
        ("江苏省", True, ("Inan", "Neut", "Sing")),
    ],
)
def test_what_a_noun_says(word, proper, expected):
    features = describe_noun(word, proper, {})
    assert tuple(features.get(name, "") for name in ("Animacy", "Gender", "Number")) == expected


def test_conllu_needs_no_spacy_model_and_matches_abbreviations(tmp_path, monkeypatch):
    monkeypatch.setattr(chinese, "MODEL", "zh_core_web_absent")
    text = conllu(
        "南京/PROPN/2/compound 大學/NOUN/3/nsubj 招生/VERB/0/root",
        "我/PRON/2/nsubj 喜歡/VERB/0/root 南大/PROPN/2/obj",
    )
    document = document_of(text, tmp_path)
    assert texts_of(coreftree.load("xx-fast", language="zh")(document)) == [["南京 大學", "南大"]]
    assert not any("南大" in chain for chain in texts_of(coreftree.load("xx-fast")(document)))


def test_without_the_spacy_model_the_error_says_how_to_get_it(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(chinese, "MODEL", "zh_core_web_absent")
    (tmp_path / "text.txt").write_text("张伟说他很忙。", "utf-8")
    status, out, err = cli("resolve", tmp_path / "text.txt", "--model", "xx-fast", "--language", "zh")
    assert (status, out) == (2, "")
    assert "python -m spacy download zh_core_web_absent" in err


def test_plain_text_is_resolved_and_rewritten(resolver):
    result = resolver("王芳是一名医生。她在上海工作。\n\n李强买了一辆汽车，他很喜欢这辆汽车。")
    assert texts_of(result) == [["王芳", "她"], ["李强", "他"], ["一辆汽车", "这辆汽车"]]
    assert result.rewrite() == "王芳是一名医生。王芳在上海工作。\n\n李强买了一辆汽车，李强很喜欢这辆汽车。"
    assert {"nsubj", "obj", "root"} <= set(result.document.deprels)
    assert not {"ROOT", "dobj", "compound:nn"} & set(result.document.deprels)


def test_traditional_characters_stay_as_they_were(resolver):
    result = resolver("學生們來了，他們很開心。")
    assert texts_of(result) == [["學生們", "他們"]]


def test_tokens_turns_and_docs(resolver):
    assert texts_of(resolver([["王芳", "来", "了", "。"], ["她", "很", "高兴", "。"]])) == [["王芳", "她"]]
    turns = [{"speaker": "甲", "text": "我丢了我的钥匙"}, {"speaker": "乙", "text": "我可以帮忙"}]
    assert [[m.start for m in chain] for chain in resolver(turns).chains] == [[0, 3]]
    result = resolver(spacy.load(chinese.MODEL)("王芳买了一本书。她很高兴。"))
    assert texts_of(result) == [["王芳", "她"]]
    assert "obj" in result.document.deprels


@pytest.mark.parametrize("text", ["", " \n", "。。。", "他\ud800 说　😀\r\n“好”", "他说" * 700])
def test_any_text_keeps_its_characters(resolver, text):
    document = resolver(text).document
    assert document.text == text
    assert "".join(document.words) == "".join(text.split())
    assert [text[a:b] for a, b in zip(document.starts, document.ends, strict=True)] == list(document.words)


def test_a_model_of_constituents_refuses_plain_text(tmp_path):
    (tmp_path / "train").write_text(corpus(chinese_story, 2, 0), "utf-8")
    with pytest.raises(CoreftreeError, match="--layers predicted"):
        coreftree.train(tmp_path / "train", language="zh")("王芳来了。")


def test_training_on_the_front_ends_parse(resolver, tmp_path):
    (tmp_path / "train").write_text(corpus(chinese_story, 15, 0), "utf-8")
    trained = coreftree.train(tmp_path / "train", language="zh", layers="predicted")
    assert ["刘芳", "她"] in texts_of(trained("刘芳遇见了张伟。她找到了地图。"))
