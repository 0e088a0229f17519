"""English, with the Penn Treebank's tags and phrases."""

from __future__ import annotations

from coreftree.languages.english.layout import LAYOUT
from coreftree.languages.language import Language, table, words
from coreftree.languages.treebank import Relation, Treebank, from_left, from_right

_NOUNS = "NN NNS NNP NNPS NX NML PRP"
_VERBS = "VB VBD VBG VBN VBP VBZ"
_CLAUSES = "S SINV SQ SBARQ"
_ANY: frozenset[str] = frozenset()

_UPOS = table({
    "NN NNS": "NOUN", "NNP NNPS": "PROPN", "PRP PRP$ WP WP$ EX": "PRON", "DT PDT WDT": "DET", "CD": "NUM",
    _VERBS: "VERB", "MD": "AUX", "JJ JJR JJS AFX": "ADJ", "RB RBR RBS WRB": "ADV", "IN RP": "ADP",
    "CC": "CCONJ", "POS TO": "PART", "UH": "INTJ", "SYM $ #": "SYM",
    ", . : `` '' -LRB- -RRB- -LSB- -RSB- HYPH NFP": "PUNCT",
})  # fmt: skip

# Content words head their phrases, as in UD, so that both kinds of tree give a mention the same head.
_NOMINAL = (
    from_right(_NOUNS),
    from_left("NP"),
    from_right("$ ADJP PRN"),
    from_right("CD"),
    from_right("JJ JJS JJR RB QP DT VBG WP WDT"),
)
_CLAUSAL = (from_left("VP"), from_left(_CLAUSES), from_left(_VERBS), from_right("ADJP NP SBAR PP"))
_HEAD_RULES = {
    **dict.fromkeys(("NP", "NML", "NX", "NAC", "WHNP"), _NOMINAL),
    **dict.fromkeys(("TOP", "ROOT", "S", "SINV", "SQ", "SBARQ", "FRAG"), _CLAUSAL),
    "VP": (from_left("VP"), from_left(_VERBS), from_left("NP ADJP"), from_left("COP MD TO")),
    "PP": (from_left("NP"), from_left("S SBAR PP ADJP ADVP")),
    "WHPP": (from_left("WHNP"),),
    "SBAR": (from_left(f"{_CLAUSES} SBAR FRAG"),),
    "ADJP": (from_left("ADJP"), from_right("JJ JJR JJS VBN VBG"), from_right("NN NNS CD QP")),
    "ADVP": (from_right("RB RBR RBS ADVP"),),
    "QP": (from_left("$"), from_right("CD")),
    "PRN": (from_left(f"NP {_CLAUSES} VP PP"),),
}

_NP, _VP = words("NP NML NX NAC WHNP"), words("VP")
_RELATIONS = (
    Relation("cc", _ANY, words("CC CONJP")),
    Relation("cop", _ANY, words("COP")),
    Relation("case", _ANY, words("POS")),
    Relation("case", words("PP WHPP"), words("IN TO VBG VBN")),
    Relation("mark", _ANY, words("IN TO")),
    Relation("det", _ANY, words("DT PDT WDT")),
    Relation("nmod:poss", _NP, words("PRP$ WP$ NP"), "before"),
    Relation("compound", _NP, words(_NOUNS), "before"),
    Relation("nummod", _NP, words("CD QP")),
    Relation("amod", _NP, words("JJ JJR JJS ADJP VBN VBG")),
    Relation("appos", _NP, words("NP"), "after"),
    Relation("nmod", _NP, words("PP")),
    Relation("acl:relcl", _NP, words("SBAR RRC")),
    Relation("acl", _NP, words("VP S")),
    Relation("nsubj", words("S SQ"), words("NP"), "before"),
    Relation("nsubj", words("SINV SQ"), words("NP")),
    Relation("obj", _VP, words("NP")),
    Relation("obl", _ANY, words("PP")),
    Relation("aux", _ANY, words(f"MD {_VERBS}"), "before"),
    Relation("ccomp", words("VP ADJP"), words(f"SBAR {_CLAUSES}")),
    Relation("ccomp", words("S SINV"), words(_CLAUSES)),
    Relation("advcl", _ANY, words("SBAR")),
    Relation("advmod", _ANY, words("RB RBR RBS ADVP")),
    Relation("parataxis", _ANY, words("PRN")),
    Relation("discourse", _ANY, words("INTJ UH")),
)


def _personal(features: str, plain: str, possessive: str, reflexive: str) -> dict[str, str]:
    features = f"PronType=Prs|{features}"
    return table({plain: features, possessive: f"{features}|Poss=Yes", reflexive: f"{features}|Reflex=Yes"})


_PRONOUNS = {
    **_personal("Person=1|Number=Sing|Animacy=Hum", "i me", "my mine", "myself"),
    **_personal("Person=1|Number=Plur|Animacy=Hum", "we us 's", "our ours", "ourselves"),
    **_personal("Person=2|Animacy=Hum", "you ya u ye thou thee", "your yours ur thy", "yourself yourselves"),
    **_personal("Person=3|Number=Sing|Gender=Masc|Animacy=Hum", "he him", "his", "himself"),
    **_personal("Person=3|Number=Sing|Gender=Fem|Animacy=Hum", "she her", "hers", "herself"),
    **_personal("Person=3|Number=Sing|Gender=Neut|Animacy=Inan", "it", "its", "itself"),
    **_personal("Person=3|Number=Plur", "they them em 'em", "their theirs", "themselves themself"),
    **table({
        "this that": "PronType=Dem|Number=Sing|Gender=Neut|Animacy=Inan",
        "these those": "PronType=Dem|Number=Plur",
        "who whom whose which what whoever whatever": "PronType=Rel",
        "someone somebody anyone anybody everyone everybody nobody one":
            "PronType=Ind|Number=Sing|Animacy=Hum",
        "something anything everything nothing there": "PronType=Ind|Number=Sing|Animacy=Inan",
        "all both some any each none another either neither": "PronType=Ind",
    }),
}  # fmt: skip


def _normalise(word: str) -> str:
    return word.lower().replace("’", "'")


ENGLISH = Language(
    code="en",
    name="English",
    normalise=_normalise,
    script="LATIN",
    common_words=words(
        "the and that it its he she his him they them their you your this these those with from are were "
        "been has have would could should what when where which who how why does did not said there about"
    ),
    enclitics=words("'s 'm 'd 're 've 'll n't"),
    layout=LAYOUT,
    treebank=Treebank(
        upos=_UPOS,
        features=table({"NN NNP": "Number=Sing", "NNS NNPS": "Number=Plur"}),
        head_rules=_HEAD_RULES,
        default_head="left",
        relations=_RELATIONS,
        noun_phrases=words("NP NML"),
        possessive_tags=words("POS"),
        copulas=words("be am is are was were been being 'm 're 's"),
    ),
    pronouns=_PRONOUNS,
    determiners=table({
        "the": "definite", "a an another": "indefinite", "this that these those": "demonstrative",
        "some any each every all both either many several such what which": "quantifier",
        "no neither": "negative",
    }),
    possessive_marks=words("'s '"),
    speech_verbs=words(
        "say says said saying tell tells told ask asks asked reply replies replied answer answers answered "
        "add adds added write writes wrote state states stated explain explains explained shout shouts "
        "shouted cry cries cried whisper whispers whispered exclaim exclaimed think thinks thought "
        "continue continues continued remark remarked note notes noted declare declared comment commented "
        "murmured muttered called repeated insisted admitted recalled observed announced claimed argued"
    ),
    naming_verbs=words("named called"),
    before_topics=words("is was about"),
    impersonal_pronouns=words("it"),
    impersonal_predicates=words(
        "rain rains rained raining snow snows snowed snowing hailing drizzling pouring thundering "
        "sunny cloudy windy foggy rainy o'clock midnight noon time"
    ),
    raising_verbs=words(
        "seem seems seemed appear appears appeared turn turns turned take takes took follows"
    ),
    titles=table({
        "mr mr. mister sir lord king prince duke father brother uncle": "Masc",
        "mrs mrs. ms ms. miss madam madame lady dame queen princess duchess mother sister aunt": "Fem",
        "dr dr. doctor prof prof. professor president senator judge justice captain minister governor": "",
    }),
    company_suffixes=words("inc inc. corp corp. co co. ltd ltd. llc plc"),
    name_endings=words("s es"),
    contrasts=words(
        "first second third fourth fifth last next other another previous former latter left right upper "
        "lower north south east west northern southern eastern western old new older younger"
    ),
    lexicon="english-1",
    front_end="coreftree.parsing.english:FRONT_END",
    grammar="coreftree.grammars.english:English",
    reader="coreftree.surface.english:EnglishReader",
    settings={"distance": 8, "root_loss": (1.5,)},
)  # fmt: skip
