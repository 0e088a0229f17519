"""Names in all their forms. Most entities are given, so that the search has to find what a model missed."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import coreftree
from coreftree import CoreftreeError, Document, Entity
from coreftree.document.structure import Cover
from coreftree.entities.entity import EntityName
from coreftree.formats.documents import with_markup
from coreftree.languages import get_language
from coreftree.pseudonyms.replacing import with_pseudonyms


def replaced(text, name, *, kind="person", language="en", markup=None, pseudonym="X"):
    """Only the name's first occurrence was found."""
    found = [EntityName(name, *match.span()) for match in re.finditer(re.escape(name), text)][:1]
    entity = Entity(name, kind, (), (), names=tuple(found))
    document = with_markup(Document.from_text(text), markup)
    return with_pseudonyms(document, [entity], get_language(language), lambda _: pseudonym, (), Cover([]))


@pytest.mark.parametrize(
    ("language", "name", "text", "expected"),
    [
        ("en", "Marta Kowal", "Dr. Marta Kowal left. She took KOWAL's car to the Kowal Trust and the Kowals.",
         "Dr. X left. She took X's car to the X Trust and the Xs."),
        ("en", "Marta Kowal", "Write to mkowal@mill.example, or see /staff/marta_kowal and kowalReport.",
         "Write to X@mill.example, or see /staff/X and XReport."),
        ("en", "Mark Brown", "Mark Brown left a brown mark on the Browns' wall. Brown paid.",
         "X left a brown mark on the Xs' wall. X paid."),
        ("en", "Zoë Müller", "Zoe Muller, mueller@mill.example, Mül\u00adler", "X, X@mill.example, X"),
        ("en", "Marta Kowal", "Thanks, Kowal\nMarta: Kowalski is here.", "Thanks, X\nX: Kowalski is here."),
        ("nl", "Jan De Wulf", "Jan De Wulf kwam. De trein van Wulf niet.", "X kwam. De trein van X niet."),
        ("de", "Frau Heike Brandt", "Frau Heike Brandt und Brandts Hund wohnen im Brandthaus. Eine Frau kam.",
         "Frau X und Xs Hund wohnen im Xhaus. Eine Frau kam."),
        ("de", "Dörr", "Dörr führt die Dörrsche Gärtnerei wie in vordörrscher Zeit.",
         "X führt die Xsche Gärtnerei wie in vorXscher Zeit."),
        ("de", "Haberl", "Haberl baute die Haberlzentrifuge.", "X baute die Xzentrifuge."),
        ("pl", "Marta Kowal", "Marta Kowal i list do Marty Kowalowi.", "X i list do X."),
        ("ru", "Павлом Ковалёвым", "С Павлом Ковалёвым говорил господин Ковалев о доме Павла. Павел ушёл.",
         "С X говорил господин X о доме X. X ушёл."),
        ("zh", "王建国", "王建国见了国王。王先生说王建國的车坏了，老王很急。",
         "X见了国王。X先生说X的车坏了，老X很急。"),
        ("zh", "王建国先生", "王建国先生来了，王教授很忙。", "X先生来了，X教授很忙。"),
        ("zh", "欧阳明轩", "欧阳明轩来了。欧阳老师就是明轩。", "X来了。X老师就是X。"),
        ("zh", "蒂姆·诺瓦克", "蒂姆·诺瓦克说诺瓦克家很大。", "X说X家很大。"),
        ("ja", "ダニエル・ガード", "ダニエル・ガードです。ガードさんです。", "Xです。Xさんです。"),
        ("ko", "김철수", "김철수는 왔다. 철수에게서 들었다.", "X는 왔다. X에게서 들었다."),
        ("th", "สมชาย คำดี", "สมชาย คำดี มาแล้วและคุณคำดีพูด", "X มาแล้วและคุณXพูด"),
        ("ar", "محمد الخطيب", "جاء الدكتور محمد الخطيب ومحمد سعيد بالخطيب فقيل للخطيب وَمُحَمَّد",
         "جاء الدكتور X و X سعيد بـ X فقيل لـ X وَ X"),
        ("ar", "علي عبد الله", "جلس علي عبد الله على الكرسي وعلي قال إن شاء الله",
         "جلس X على الكرسي و X قال إن شاء الله"),
        ("ar", "خوسيه", "جاء خوسيه فرأينا خوسيها وخوسيهًا", "جاء X فرأينا X و X"),
        ("he", "דנה קובל", "דנה קובל באה ולקובל יש בית", "X באה ול־X יש בית"),
    ],
)  # fmt: skip
def test_a_persons_name(language, name, text, expected):
    assert replaced(text, name, language=language) == expected


@pytest.mark.parametrize(
    ("language", "name", "text", "expected"),
    [
        ("en", "Norvale Pumps Inc.", "Norvale Pumps Inc. has pumps. Norvale won.", "X has pumps. X won."),
        ("en", "Bank of England", "The Bank of England is a bank in England.", "The X is a bank in England."),
        ("en", "WHO", "The WHO met. Who told the WHO?", "The X met. Who told the X?"),
        ("zh", "诺维尔技术公司", "诺维尔技术公司有技术，诺维尔是大公司。", "X有技术，X是大公司。"),
        ("zh", "Norvale集团", "Norvale集团说Norvale很大。", "X说X很大。"),
        ("ru", "ООО Норваль", "ООО Норваль и другое ООО спорят с Норвалем.", "X и другое ООО спорят с X."),
    ],
)  # fmt: skip
def test_an_organizations_name(language, name, text, expected):
    assert replaced(text, name, kind="organization", language=language) == expected


@pytest.mark.parametrize(
    "forms",
    [
        "Иванов Иванова Иванову Ивановым Иванове Ивановой Ивановы Ивановых ИВАНОВУ",
        "Ржевецкий Ржевецкого Ржевецким Ржевецкая Ржевецкую Ржевецких",
        "Лев Льва Льву Львом", "Заяц Зайца Зайцем", "Волчок Волчка", "Пётр Петра Петром",
        "Ян Яна Яну Яном", "Ева Евы Еве Евой", "Оля Оли Олю Олей", "Цой Цоя Цоем", "Любовь Любови Любовью",
    ],
)  # fmt: skip
@pytest.mark.parametrize("language", ["ru", "xx"])
def test_any_form_of_a_russian_name_finds_the_others(forms, language):
    for found in forms.split():
        text = f"Вот {found}, и вот {', '.join(forms.split())}."
        assert set(re.findall(r"\w+", replaced(text, found, language=language))) == {"Вот", "и", "вот", "X"}


def test_an_ordinary_word_is_no_form_of_a_russian_name():
    text = "Ной пришёл. Но Иван знал Ноя, как лев льва."
    assert replaced(text, "Ной", language="ru") == "X пришёл. Но Иван знал X, как лев льва."


@pytest.mark.parametrize(
    ("language", "text", "found", "expected"),
    [
        ("zh", "会议由副院长于一鸣主持。", "一鸣", "会议由副院长X主持。"),
        ("zh", "上官美玲来了，上官老师很忙。", "美玲", "X来了，X老师很忙。"),
        ("zh", "一切如諸葛亮所料。", "葛亮", "一切如X所料。"),
        ("zh", "书交给任小雨，任小雨笑了。", "雨", "书交给X，X笑了。"),
        ("zh", "我和南家豪去了。家豪很高兴。", "南家", "我和X去了。X很高兴。"),
        ("zh", "这是陈大为写的。", "陈大", "这是X写的。"),
        ("zh", "由杰克·麦克主演。", "杰克", "由X主演。"),
        ("zh", "戴维斯女士说，戴维斯家很大。", "戴维斯女", "X女士说，X家很大。"),
        ("zh", "主任小雨来了，我向小雨道歉。", "小雨", "主任X来了，我向X道歉。"),
        ("zh", "王芳平时很忙。", "王芳", "X平时很忙。"),
        ("zh", "他来找王小姐。", "王小", "他来找X小姐。"),
        ("zh", "王芳说好。", "王芳", "X说好。"),
        ("ar", "بدأ خوسيه بالغناء", "خوسي", "بدأ X بالغناء"),
        ("ru", "Вот изба Максима Журкина. Журкин спал.", "Максима", "Вот изба X. X спал."),
        ("de", "Dann gab Heike Blumensträuße ab.", "Heike", "Dann gab X Blumensträuße ab."),
    ],
)
def test_a_name_of_which_a_model_found_a_part_goes_whole(language, text, found, expected):
    assert replaced(text, found, language=language) == expected


@pytest.mark.parametrize(
    ("pseudonym", "expected"),
    [
        ("Person 1", "جاء Person 1 و Person 1 فقلت لـ Person 1 إنه كـ Person 1"),
        ("سمير", "جاء سمير وسمير فقلت لسمير إنه كسمير"),
        ("الراوي", "جاء الراوي والراوي فقلت للراوي إنه كالراوي"),
    ],
)
def test_a_pseudonym_after_an_arabic_prefix(pseudonym, expected):
    text = "جاء الخطيب والخطيب فقلت للخطيب إنه كالخطيب"
    assert replaced(text, "الخطيب", language="ar", pseudonym=pseudonym) == expected


def test_markup_stays_and_loses_the_name():
    page = (
        "<title>On Jo Müller</title><!-- ask müller --><p title='M&uuml;ller'>Jo <b>Mül</b>ler has "
        '<a href="/by/M%C3%BCller">a page</a> and <code>mueller_id</code>.</p>'
    )
    assert replaced(page, "Jo Müller", markup="html", pseudonym="A&B") == (
        "<title>On A&amp;B</title><!-- ask A&amp;B --><p title='A&amp;B'>A&amp;B<b></b> has "
        '<a href="/by/A&amp;B">a page</a> and <code>A&amp;B_id</code>.</p>'
    )


def test_a_digit_does_not_join_the_number():
    assert replaced("王建国3岁了。", "王建国", language="zh", pseudonym="Person 1") == "Person 1 3岁了。"


PIECES = ["Kowal", "KOWAL", "kowal", "Marta", " ", "\n", "\n\n", ". ", "'s ", "-", "_", "/", "**", "# ",
          "`", "<b>", "</b>", "<a href='", "'>", "](", "[", "&amp;", "的", "1"]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=14), st.sampled_from([None, "markdown", "html"]))
def test_no_word_of_the_name_survives(pieces, markup):
    text = "".join(f"{piece}/" if piece.isalpha() else piece for piece in pieces)
    new = replaced(text, "Marta Kowal", markup=markup)
    assert not re.search("(?i)kowal|marta", new)
    assert all(new[e.new_start : e.new_end] == e.replacement for e in new.edits)


@pytest.fixture(scope="module")
def resolver():
    return coreftree.load("en-fast")


def only_marta(entity):
    return "Ada Stone" if entity.name == "Marta Kowal" else None


def test_each_entity_is_asked_once_and_titles_and_pronouns_stay(resolver):
    text = "# Kowal's plan\n\nDr. Marta Kowal founded the Kowal Trust. She runs it."
    result, asked = resolver(text, markup="markdown"), []
    new = result.rewrite(replace=lambda entity: asked.append(entity) or only_marta(entity))
    assert new == "# Ada Stone's plan\n\nDr. Ada Stone founded the Ada Stone Trust. She runs it."
    assert asked == list(result.entities)


def test_pronouns_on_request_and_a_relative_who_is_not_replaced(resolver):
    result = resolver("Marta Kowal said that she was tired. Ben Kowal said that he was not.")
    assert result.rewrite(replace=only_marta, mentions="pronouns", threshold=0) == (
        "Ada Stone said that Ada Stone was tired. Ben Kowal said that Ben Kowal was not."
    )


def test_a_speaker_who_is_no_entity(resolver):
    result = resolver("Marta Kowal: It works.\nInterviewer: Does it?\nMarta Kowal: Yes.\nInterviewer: Good.")
    new = result.rewrite(replace=lambda entity: "X" if entity.type == "person" else None)
    assert new == "X: It works.\nInterviewer: Does it?\nX: Yes.\nInterviewer: Good."


def test_protected_words_stay(resolver):
    result = resolver('Marta Kowal left. "I saw Kowal," Tom said.')
    assert (
        result.rewrite(replace=only_marta, protect="quotations") == 'Ada Stone left. "I saw Kowal," Tom said.'
    )


@pytest.mark.parametrize(("replace", "message"), [("X", "cannot be a str"), (lambda entity: 1, "gave 1")])
def test_a_bad_function(resolver, replace, message):
    with pytest.raises(CoreftreeError, match=message):
        resolver("Marta Kowal left.").rewrite(replace=replace)


def test_a_known_entity_is_asked_for_though_its_name_is_inflected():
    known = [{"name": "Иванов", "id": 1}, {"name": "Анна Петрова", "id": 2}]
    result = coreftree.load("xx")("Мы отдали письмо Иванову и долго говорили с Анной Петровой.", known=known)
    assert result.rewrite(replace=lambda entity: entity.id and f"N{entity.id}") == (
        "Мы отдали письмо N1 и долго говорили с N2."
    )
