"""Chinese, simplified or traditional, with the tags and phrases of the Penn Chinese Treebank."""

from __future__ import annotations

from coreftree.languages.chinese.characters import simplified
from coreftree.languages.chinese.layout import LAYOUT
from coreftree.languages.chinese.names import whole_name
from coreftree.languages.chinese.nouns import describe_noun, shortens
from coreftree.languages.language import ENGLISH_TEMPLATES, Language, table, words
from coreftree.languages.treebank import Relation, Treebank, from_left, from_right

_NOUNS = "NP NN NT NR PN"
_VERBS = "VV VA VC VE VCD VRD VSB VNV VPT VCP"
_ANY: frozenset[str] = frozenset()

_UPOS = table({
    "NN NT M": "NOUN", "NR": "PROPN", "PN": "PRON", "DT": "DET", "CD OD": "NUM", "VV VE VC": "VERB",
    "VA JJ": "ADJ", "AD": "ADV", "P LC BA": "ADP", "CC": "CCONJ", "CS": "SCONJ", "AS SB LB": "AUX",
    "DEC DEG DER DEV SP MSP ETC": "PART", "IJ ON": "INTJ", "PU": "PUNCT",
})  # fmt: skip

# After Bikel's rules, except that content words head their phrases, as in UD.
_HEAD_RULES = {
    **dict.fromkeys(("NP", "UCP"), (from_right(_NOUNS), from_right("QP IP"))),
    **dict.fromkeys(("TOP", "IP", "CP", "FRAG"), (from_right("VP"), from_left("IP CP"), from_right(_NOUNS))),
    **dict.fromkeys(("DNP", "LCP", "PP", "DVP"), (from_right("NP LCP QP IP VP PP ADJP DP"),)),
    "VP": (from_left("VP"), from_left(_VERBS), from_left("NP IP"), from_left("COP")),
    "QP": (from_right("QP"), from_right("CD OD"), from_right("CLP")),
    "DP": (from_left("DP DT"),),
    "PRN": (from_left(f"{_NOUNS} IP VP"),),
}

_NP = words("NP")
_RELATIONS = (
    Relation("cc", _ANY, words("CC")),
    Relation("cop", _ANY, words("COP")),
    Relation("case", _ANY, words("P LC DEG")),
    Relation("mark", _ANY, words("DEC DEV CS MSP")),
    Relation("aux", _ANY, words("AS SB LB BA")),
    Relation("clf", _ANY, words("CLP M")),
    Relation("det", _ANY, words("DP DT")),
    Relation("nummod", _NP, words("QP CD OD")),
    Relation("amod", _NP, words("ADJP JJ")),
    Relation("compound", _NP, words("NN NT NR")),
    Relation("nmod", _NP, words("NP PN DNP PP LCP")),
    Relation("acl", _NP, words("CP IP VP")),
    Relation("appos", _NP, words("PRN")),
    Relation("nsubj", words("IP"), _NP, "before"),
    Relation("obj", words("VP"), _NP, "after"),
    Relation("obl", _ANY, words("PP LCP NP")),
    Relation("ccomp", words("VP"), words("IP CP"), "after"),
    Relation("advcl", _ANY, words("IP CP VP")),
    Relation("advmod", _ANY, words("ADVP AD DVP")),
    Relation("discourse", _ANY, words("SP IJ INTJ FLR")),
)


def _normalise(word: str) -> str:
    return simplified(word.lower())


def _personal(forms: str, features: str) -> dict[str, str]:
    """Segmenters may leave the possessive particle on a pronoun."""
    features = f"PronType=Prs|{features}"
    return table({forms: features, " ".join(f"{form}的" for form in forms.split()): f"{features}|Poss=Yes"})


_PRONOUNS = {
    **_personal("我 俺 本人", "Person=1|Number=Sing|Animacy=Hum"),
    **_personal("我们 咱们 咱 俺们 我俩 咱俩", "Person=1|Number=Plur|Animacy=Hum"),
    **_personal("你 您", "Person=2|Number=Sing|Animacy=Hum"),
    **_personal("你们 您们 你俩", "Person=2|Number=Plur|Animacy=Hum"),
    **_personal("他", "Person=3|Number=Sing|Gender=Masc|Animacy=Hum"),
    **_personal("她", "Person=3|Number=Sing|Gender=Fem|Animacy=Hum"),
    **_personal("它", "Person=3|Number=Sing|Gender=Neut|Animacy=Inan"),
    **_personal("他们 他俩", "Person=3|Number=Plur|Animacy=Hum"),
    **_personal("她们 她俩", "Person=3|Number=Plur|Gender=Fem|Animacy=Hum"),
    **_personal("它们", "Person=3|Number=Plur|Gender=Neut|Animacy=Inan"),
    **_personal("其 之", "Person=3"),
    **_personal("自己 自身 本身", "Reflex=Yes"),
    **table({
        "这 那 该 此 本 这个 那个 这位 那位 这家 那家 这种 那种": "PronType=Dem",
        "这里 那里 这儿 那儿 这样 那样": "PronType=Dem",
        "这些 那些": "PronType=Dem|Number=Plur",
        "谁 什么 哪 哪里 哪儿 哪些 怎么": "PronType=Int",
        "大家 别人 人家 有人 彼此 对方 一切 其他 其它 各 每 所有 任何 有些 有的 某": "PronType=Ind",
    }),
}  # fmt: skip

CHINESE = Language(
    code="zh",
    name="Chinese",
    normalise=_normalise,
    script="CJK",
    layout=LAYOUT,
    treebank=Treebank(
        upos=_UPOS,
        head_rules=_HEAD_RULES,
        default_head="right",
        relations=_RELATIONS,
        conjunctions=words("CC"),
        pronoun_tags=words("PN"),
        copulas=words("是"),
    ),
    fills_gaps=True,
    describe_noun=describe_noun,
    shortens=shortens,
    whole_name=whole_name,
    pronouns=_PRONOUNS,
    speech_verbs=words("说 说道 问 问道 回答 答 表示 告诉 称 指出 认为 强调 喊 讲 解释 补充 写道"),
    contrasts=words("第一 第二 第三 另 另一 其他 前 后 上 下 左 右 东 西 南 北 新 旧"),
    front_end="coreftree.parsing.chinese:FRONT_END",
    grammar="coreftree.grammars.chinese:Chinese",
    reader="coreftree.surface.chinese:ChineseReader",
    settings={
        "distance": 4,
        "root_loss": (2.0,),
        "sieves": ("distance", "alias", "head", "discourse", "pronouns-and-names"),
        "nested_arcs": True,
        "without_features": ("Se3", "Se4", "P3"),
        "templates": (ENGLISH_TEMPLATES,),
    },
)
