"""Rewriting in Chinese, Arabic and other languages, on given chains with tags but no tree."""

import re

import pytest
from annotated import rewrite

from coreftree import Chain, Document
from coreftree.document import Span

_TOKEN = re.compile(r"(\[?)([^\s/+\[\]]+)/([A-Z]+)(?:/(\w+))?(\]?)([ +]?)")


def rewritten(language, notation, label="PERSON"):
    """Tokens are `word/UPOS/relation`. A + joins two of them, and one chain's mentions are in brackets."""
    text, rows, spans = "", [], []
    for opens, word, upos, relation, closes, gap in _TOKEN.findall(notation):
        spans += [[len(rows)]] * bool(opens)
        rows.append((word, len(text), len(text) + len(word), upos, relation or "dep"))
        text += word + gap.replace("+", "")
        if closes:
            spans[-1].append(len(rows))
    words, starts, ends, upos, deprels = zip(*rows, strict=True)
    proper = [token for token in range(*spans[0]) if upos[token] == "PROPN"]
    names = (Span(proper[0], proper[-1] + 1, label),) if proper else ()
    sentences = (0, *(token + 1 for token, word in enumerate(words[:-1]) if word in ".。"))
    document = Document("text", text, words, starts, ends, sentences, upos=upos, deprels=deprels, names=names)
    chain = Chain(tuple(document.mention(*span) for span in spans))
    return re.split("[.。] ?", rewrite(document.with_chains([chain]), language=language), maxsplit=1)[1]


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        ("و/CCONJ+[هو/PRON] يعمل/VERB", "وخالد يعمل"),
        ("هاجر/VERB و/CCONJ+[هو/PRON] صغير/ADJ", "هاجر وهو صغير"),
        ("قرأت/VERB كتاب/NOUN+[ه/PRON]", "قرأت كتاب خالد"),
        ("قرأت/VERB كِتَابَ/NOUN+[هُ/PRON]", "قرأت كِتَابَ خالد"),
        ("توسعت/VERB شركت/NOUN+[ه/PRON]", "توسعت شركة خالد"),
        ("زرت/VERB بيت/NOUN+[ه/PRON]", "زرت بيت خالد"),
        ("زادت/VERB مبيعات/NOUN+[ه/PRON]", "زادت مبيعات خالد"),
        ("تغيرت/VERB حيات/NOUN+[ه/PRON]", "تغيرت حياة خالد"),
        ("جاء/VERB أبناؤ/NOUN+[ه/PRON]", "جاء أبناء خالد"),
        ("سلمت/VERB علي/ADP+[ه/PRON]", "سلمت على خالد"),
        ("قلت/VERB ل/ADP+[ه/PRON]", "قلت لخالد"),
        ("قيل/VERB إن/SCONJ+[ه/PRON] مريض/ADJ", "قيل إن خالد مريض"),
        ("قابل/VERB+[ه/PRON] المدير/NOUN", "قابله المدير"),
        ("لام/VERB نفس/NOUN+[ه/PRON]", "لام نفسه"),
        ("من/ADP جانب/NOUN+[ه/PRON] رفض/VERB", "من جانبه رفض"),
        ("الرجل/NOUN الذي/PRON تحدثت/VERB مع/ADP+[ه/PRON]", "الرجل الذي تحدثت معه"),
    ],
)
def test_arabic_pronouns_are_replaced_where_a_name_fits(second, expected):
    assert rewritten("ar", f"وصل/VERB [خالد/PROPN]+./PUNCT {second}") == expected


def test_an_arabic_name_loses_its_case_and_regains_its_article():
    assert rewritten("ar", "وصل/VERB [خالدٌ/PROPN]+./PUNCT قرأت/VERB كتاب/NOUN+[ه/PRON]") == "قرأت كتاب خالد"
    notation = "سافر/VERB ل/ADP+[لقاهرة/PROPN]+./PUNCT أحب/VERB أهل/NOUN+[ها/PRON]"
    assert rewritten("ar", notation, "GPE") == "أحب أهل القاهرة"


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        ("[她/PRON/nsubj]+笑/VERB", "王芳笑"),
        ("[她/PRON/nmod]+妈妈/NOUN+笑/VERB", "王芳的妈妈笑"),
        ("[其/PRON/nmod]+作品/NOUN+很多/ADJ", "王芳的作品很多"),
        ("[其/PRON/nmod]+父/NOUN+笑/VERB", "王芳之父笑"),
        ("公司/NOUN+将/ADP+[其/PRON/obj]+解雇/VERB", "公司将王芳解雇"),
        ("公司/NOUN+将/ADP+[其/PRON/nmod]+解雇/VERB", "公司将王芳解雇"),
        ("公司/NOUN+将/ADP+[其/PRON/nmod]+作品/NOUN+出版/VERB", "公司将王芳的作品出版"),
        ("[它/PRON/nsubj]+很快/ADJ", "它很快"),
        ("[她们/PRON/nsubj]+笑/VERB", "她们笑"),
        ("[其/PRON]+中/NOUN", "其中"),
    ],
)
def test_chinese_pronouns_get_a_name_that_agrees(second, expected):
    assert rewritten("zh", f"[王芳/PROPN]+来/VERB+。/PUNCT+{second}") == expected


@pytest.mark.parametrize(
    ("language", "notation", "expected"),
    [
        ("de", "[Anna/PROPN/nsubj] kam/VERB+./PUNCT [Sie/PRON/nsubj] lachte/VERB", "Anna lachte"),
        ("de", "[Anna/PROPN/nsubj] kam/VERB+./PUNCT Wir/PRON sahen/VERB [sie/PRON/obj]", "Wir sahen sie"),
        ("de", "[Anna/PROPN/nsubj] kam/VERB+./PUNCT Lachen/VERB [Sie/PRON/nsubj]", "Lachen Sie"),
        ("de", "[Annas/PROPN/nmod] Hund/NOUN kam/VERB+./PUNCT [Sie/PRON/nsubj] lachte/VERB", "Sie lachte"),
        ("fr", "[Mme/NOUN/nsubj Roy/PROPN] vient/VERB+./PUNCT [Elle/PRON/nsubj] rit/VERB", "Mme Roy rit"),
        ("de", "[Herrn/NOUN/obj Roth/PROPN] half/VERB+./PUNCT [Er/PRON/nsubj] lachte/VERB", "Roth lachte"),
        ("fr", "Je/PRON vois/VERB [Paul/PROPN/obj]+./PUNCT [Il/PRON/nsubj] rit/VERB", "Paul rit"),
        ("fr", "[Paul/PROPN/nsubj] rit/VERB+./PUNCT Vient/VERB+-/PUNCT+[il/PRON/nsubj]", "Vient-il"),
        (
            "fr",
            "[Paul/PROPN/nsubj] rit/VERB+./PUNCT Qu/SCONJ+'/PUNCT+[il/PRON/nsubj] vienne/VERB",
            "Que Paul vienne",
        ),
        ("fr", "[Anne/PROPN/nsubj] rit/VERB+./PUNCT Qu'/SCONJ+[elle/PRON/nsubj] rie/VERB", "Qu'Anne rie"),
        ("fr", "[Paul/PROPN/nsubj] rit/VERB+./PUNCT S'/SCONJ+[il/PRON/nsubj] vient/VERB", "Si Paul vient"),
        ("ru", "[Анна/PROPN/nsubj] пришла/VERB+./PUNCT [Она/PRON/nsubj] села/VERB", "Анна села"),
        ("ru", "Я/PRON вижу/VERB [Анну/PROPN/obj]+./PUNCT [Она/PRON/nsubj] села/VERB", "Она села"),
    ],
)
def test_elsewhere_a_subject_gets_a_name_that_needs_no_inflection(language, notation, expected):
    assert rewritten(language, notation) == expected
