"""Arabic, with either tag set of the Penn Arabic Treebank."""

from __future__ import annotations

import re
import unicodedata

from coreftree.languages.arabic.layout import LAYOUT
from coreftree.languages.arabic.tags import reduce_tag
from coreftree.languages.language import ENGLISH_TEMPLATES, Features, Language, table, words
from coreftree.languages.treebank import Relation, Treebank, from_left, from_right

# Vowel marks, Quranic signs, the stretching stroke, direction marks, and Buckwalter's dagger alif.
_MARKS = re.compile("[\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed\u200c-\u200f`]")
_LETTERS = str.maketrans({**dict.fromkeys("أإآٱ{", "ا"), **dict.fromkeys("ىی", "ي"), "ک": "ك", "}": "ئ"})


def normalise(word: str) -> str:
    """One spelling for a word with or without vowels, hamza, and the hyphen that marks a clitic."""
    return _MARKS.sub("", unicodedata.normalize("NFKC", word)).translate(_LETTERS).strip("-") or word


def _listed(listing: str) -> frozenset[str]:
    return words(normalise(listing))


def _base_form(word: str) -> str:
    return word[2:] if word.startswith("ال") and len(word) > 4 else word


_PEOPLE = _listed(
    "رجل امرأة ولد بنت طفل طفلة فتاة فتى شاب شخص أب أم أخ أخت ابن ابنة زوج زوجة صديق صديقة طالب طالبة معلم "
    "معلمة أستاذ أستاذة طبيب طبيبة مهندس مهندسة مدير مديرة رئيس رئيسة وزير وزيرة ملك ملكة أمير أميرة شيخ سيد "
    "سيدة كاتب كاتبة قائد زعيم نائب سفير مسؤول متحدث لاعب عامل جندي تاجر نبي رسول"
)
_PEOPLE_PLURAL = _listed(
    "رجال نساء نسوة أولاد بنات أطفال فتيات فتيان شباب شبان أشخاص أفراد آباء أمهات إخوة إخوان أخوات أبناء "
    "أزواج زوجات أصدقاء صديقات زملاء طلاب طلبة طالبات تلاميذ معلمات أساتذة أطباء طبيبات مهندسات مدراء رؤساء "
    "وزراء ملوك أمراء شيوخ سادة سيدات قادة زعماء نواب سفراء أعضاء خبراء علماء شعراء أدباء عمال جنود ضباط "
    "قضاة تجار سكان ركاب زوار سياح جيران ضيوف أعداء حلفاء شركاء أقارب فقراء أغنياء مرضى قتلى جرحى ضحايا "
    "أسرى شهداء أنصار أصحاب عباد أنبياء رسل ملائكة كفار عرب يهود نصارى أجانب"
)
_PEOPLES = _listed("ناس قوم أهل شعب")


def _number_and_gender(noun: str, plural: bool) -> Features:
    """What the ending shows. A broken plural shows nothing."""
    if noun in _PEOPLE_PLURAL:
        return {"Number": "Plur"}
    if noun.endswith("ات") and (plural or len(noun) > 4):
        return {"Number": "Plur", "Gender": "Fem"}
    return {"Number": "Sing", "Gender": "Fem"} if noun.endswith("ة") else {}


def _describe_noun(word: str, proper: bool, given: Features) -> Features:
    if proper:
        return given
    noun = _base_form(word)
    found = _number_and_gender(noun, given.get("Number") == "Plur") | given
    if noun != word:
        found["Definite"] = "Def"
    if noun in _PEOPLES:
        return found | {"Animacy": "Hum", "Number": "Plur", "Gender": "Masc"}
    plural = found.get("Number") == "Plur"
    if noun in _PEOPLE_PLURAL or (plural and noun.endswith(("ون", "ين", "و", "ي")) and len(noun) > 4):
        return found | {"Animacy": "Hum"}
    if plural and found.get("Animacy") != "Hum":
        # A plural of things takes feminine singular pronouns. It stays plural too, since the list of people
        # is short.
        return found | {"Gender": "Fem", "Number": "Plur,Sing"}
    return found | {"Animacy": "Hum"} if noun in _PEOPLE else found


_NOUNS = "NN NNS NNP NNPS"
_VERBS = "VBD VBP VBN VB"
_CLAUSES = "S SQ SBARQ FRAG"
_ANY: frozenset[str] = frozenset()

_UPOS = table({
    "NN NNS": "NOUN", "NNP NNPS": "PROPN", "PRP PRP$ WP": "PRON", "DT": "DET", "CD": "NUM", _VERBS: "VERB",
    "JJ": "ADJ", "RB WRB": "ADV", "IN": "ADP", "CC": "CCONJ", "RP": "PART", "UH": "INTJ", "PUNC": "PUNCT",
})  # fmt: skip

# After the Berkeley parser's rules, except that content words head their phrases, as in UD.
_HEAD_RULES = {
    **dict.fromkeys(
        ("NP", "NX", "WHNP"),
        (
            from_left(f"{_NOUNS} NP PRP WHNP QP WP NOFUNC"),
            from_left("JJ"),
            from_right("CD"),
            from_left("PRP$"),
            from_right("DT"),
        ),
    ),
    **dict.fromkeys(
        ("", "TOP", "ROOT", *_CLAUSES.split()),
        (from_left("VP"), from_left(_CLAUSES), from_right("ADJP NP PP SBAR")),
    ),
    "VP": (from_left(_VERBS), from_left("VP")),
    "PP": (from_left("NP"), from_left("SBAR S PP ADJP")),
    "SBAR": (from_left(f"{_CLAUSES} SBAR"),),
    "ADJP": (from_left("JJ ADJP"),),
}

_NP, _VP = words("NP NX WHNP"), words("VP")
_RELATIONS = (
    Relation("cc", _ANY, words("CC CONJP")),
    Relation("case", words("PP WHPP"), words("IN")),
    Relation("mark", _ANY, words("IN WHNP WHADVP")),
    Relation("det", _NP, words("DT")),
    Relation("nmod:poss", _NP, words("PRP$")),
    Relation("flat", _NP, words("NNP NNPS")),
    Relation("nummod", _NP, words("CD QP")),
    Relation("amod", _NP, words("JJ ADJP")),
    Relation("nmod", _NP, words("NP PP NN NNS")),
    Relation("acl:relcl", _NP, words("SBAR S")),
    Relation("nsubj", words("S SQ"), words("NP")),
    # The verb comes first, and its subject usually next.
    Relation("nsubj", _VP, words("NP"), "right after"),
    Relation("obj", _VP, words("NP PRP")),
    Relation("obl", _ANY, words("PP")),
    Relation("ccomp", _VP, words(f"SBAR {_CLAUSES}")),
    Relation("advcl", _ANY, words(f"SBAR {_CLAUSES}")),
    Relation("advmod", _ANY, words("PRT RP RB ADVP")),
)

# The masculine plural also serves for mixed groups, and the dual for two conjuncts, which count as plural.
_PRONOUNS = {
    normalise(word): features
    for word, features in table({
        "أنا ني": "PronType=Prs|Person=1|Number=Sing|Animacy=Hum",
        "نحن نا": "PronType=Prs|Person=1|Number=Plur|Animacy=Hum",
        "أنت ك": "PronType=Prs|Person=2|Number=Sing|Animacy=Hum",
        "أنتما كما": "PronType=Prs|Person=2|Number=Dual,Plur|Animacy=Hum",
        "أنتم كم": "PronType=Prs|Person=2|Number=Plur|Gender=Fem,Masc|Animacy=Hum",
        "أنتن كن": "PronType=Prs|Person=2|Number=Plur|Gender=Fem|Animacy=Hum",
        "هو ه": "PronType=Prs|Person=3|Number=Sing|Gender=Masc",
        "هي ها": "PronType=Prs|Person=3|Number=Sing|Gender=Fem",
        "هما": "PronType=Prs|Person=3|Number=Dual,Plur",
        "هم": "PronType=Prs|Person=3|Number=Plur|Gender=Fem,Masc|Animacy=Hum",
        "هن": "PronType=Prs|Person=3|Number=Plur|Gender=Fem",
        "هذا ذلك ذاك": "PronType=Dem|Number=Sing|Gender=Masc",
        "هذه تلك": "PronType=Dem|Number=Sing|Gender=Fem",
        "هذان هذين هاتان هاتين": "PronType=Dem|Number=Dual",
        "هؤلاء أولئك": "PronType=Dem|Number=Plur|Animacy=Hum",
        "الذي": "PronType=Rel|Number=Sing|Gender=Masc",
        "التي": "PronType=Rel|Number=Sing|Gender=Fem",
        "الذين": "PronType=Rel|Number=Plur|Gender=Masc|Animacy=Hum",
        "اللاتي اللواتي اللائي": "PronType=Rel|Number=Plur|Gender=Fem|Animacy=Hum",
        "اللذان اللذين اللتان اللتين": "PronType=Rel|Number=Dual",
        "ما من ماذا": "PronType=Rel",
    }).items()
}  # fmt: skip

ARABIC = Language(
    code="ar",
    name="Arabic",
    normalise=normalise,
    script="ARABIC",
    layout=LAYOUT,
    common_words=_listed("في على إلى التي الذي هذا هذه ذلك كانت وقد عن مع لم هو هي وهو وهي"),
    treebank=Treebank(
        upos=_UPOS, reduce=reduce_tag, head_rules=_HEAD_RULES, default_head="left", relations=_RELATIONS
    ),
    fills_gaps=True,
    base_form=_base_form,
    describe_noun=_describe_noun,
    pronouns=_PRONOUNS,
    speech_verbs=_listed("قال قالت يقول تقول أضاف أضافت أكد أكدت أعلن أعلنت صرح صرحت أوضح أوضحت سأل سألت"),
    name_prefixes=("ولل", "فلل", "وب", "ول", "وك", "فب", "فل", "فك", "لل", "و", "ف", "ب", "ل", "ك"),
    name_endings=words("ا"),
    contrasts=_listed("أول ثاني ثالث رابع خامس سادس سابع ثامن تاسع عاشر آخر أخير سابق لاحق قديم جديد"),
    grammar="coreftree.grammars.arabic:Arabic",
    reader="coreftree.surface.arabic:ArabicReader",
    settings={
        "distance": 4,
        "root_loss": (6.0,),
        "sieves": ("distance", "head", "pronouns-and-names"),
        "without_features": ("Sy9", "Se3", "Se4", "Se5", "Se6", "Se7", "P3"),
        "templates": (ENGLISH_TEMPLATES,),
    },
)
