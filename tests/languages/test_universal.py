"""Any language with a UD parse, and Arabic as one of them."""

import pickle

import pytest
from languages.samples import conllu, document_of, heads_of, mentions_of

import coreftree
from coreftree import Chain, CoreftreeError, CoreftreeWarning
from coreftree.languages.scripts import main_script
from coreftree.mentions.morphology import ANIMATE, FEMININE, MASCULINE, PLURAL, SINGULAR, THIRD

HE, SHE = (f"Gender={gender}|Number=Sing|Person=3|PronType=Prs" for gender in ("Masc", "Fem"))
GERMAN = conllu(
    "Anna/PROPN/2/nsubj/Gender=Fem|Number=Sing traf/VERB/0/root Peter/PROPN/2/obj/Gender=Masc|Number=Sing",
    f"Sie/PRON/2/nsubj/{SHE} mag/VERB/0/root ihn/PRON/2/obj/{HE}",
)
SPANISH = conllu(
    "María/PROPN/2/nsubj llegó/VERB/0/root/Number=Sing|Person=3",
    "∅/PRON/2/nsubj Ha/AUX/2/aux/Number=Sing|Person=3 perdido/VERB/0/root/Gender=Masc "
    "sus/DET/4/det/Number=Plur|Person=3|Poss=Yes|PronType=Prs llaves/NOUN/2/obj/Gender=Fem|Number=Plur",
)


def test_xx_resolves_a_language_that_it_never_saw(tmp_path):
    result = coreftree.load("xx-fast")(document_of(GERMAN, tmp_path))
    assert heads_of(result) == [["Anna", "Sie"], ["Peter", "ihn"]]


def test_xx_fast_knows_no_words():
    templates = coreftree.load("xx-fast").info()["templates"]
    used = {name.rpartition("_")[0] for template in templates for name in template}
    assert "kind" in used
    assert not used & {"head", "first", "last", "previous", "next", "governor"}
    sources = coreftree.load("xx-fast").info()["training"]["sources"]
    assert not any("Qur" in source for source in sources)


def test_a_dropped_pronoun_is_a_mention_with_its_verbs_person(cli, tmp_path):
    document = document_of(SPANISH, tmp_path)
    mentions = mentions_of(document, "es")
    zero, owner = (mentions.head.tolist().index(token) for token in (2, 5))
    gender, number, person, _ = mentions.agreement
    assert (mentions.pronoun[zero], gender[zero], number[zero], person[zero]) == (True, 0, SINGULAR, THIRD)
    assert number[owner] == 0, "the plural of 'sus' is that of the keys"
    assert cli("resolve", tmp_path / "sample", "--model", "xx", "-o", tmp_path / "out.conllu").status == 0
    (chain,) = coreftree.read(tmp_path / "out.conllu")[0].chains
    assert [mention.head for mention in chain] == [0, 2, 5]


def test_nouns_match_whatever_their_case_but_not_their_number(tmp_path):
    text = conllu(
        "hund/NOUN/0/root/Definite=Ind|Number=Sing/hund",
        "hundens/NOUN/0/root/Case=Gen|Definite=Def|Number=Sing/hund",
        "hunder/NOUN/0/root/Number=Plur/hund",
    )
    first, second, third = mentions_of(document_of(text, tmp_path), "no").key_word.ids
    assert first == second != third


def test_a_noun_with_a_particle_is_still_a_noun(tmp_path):
    text = conllu(
        "학교가/NOUN/2/nsubj/_/학교+가/ncn+jcs 크다/ADJ/0/root/_/크+다/paa+ef",
        "학교에서/ADV/0/root/_/학교+에서/ncn+jca 빨리/ADV/1/advmod/_/빨리/mag",
        "왔다/VERB/0/root/_/오+았+다/pvg+ep+ef",
    )
    assert mentions_of(document_of(text, tmp_path), "ko").key_word.strings() == ["학교", "학교"]


def _without_pronoun_features(number, tmp_path):
    """A made-up language whose pronouns, "ta" and "tu", carry no morphology, and whose names do."""
    people = [("Ana", "Fem", "ta"), ("Bo", "Masc", "tu")][:: 1 if number % 2 else -1]
    later = people[:: 1 if number % 4 < 2 else -1]
    text = conllu(
        *(
            f"{name}{number}/PROPN/2/nsubj/Gender={sex}|Number=Sing vin/VERB/0/root"
            for name, sex, _ in people
        ),
        *(f"{pronoun}/PRON/2/nsubj ir/VERB/0/root" for _, _, pronoun in later),
        "sol/NOUN/2/nsubj bril/VERB/0/root",
    )
    document = document_of(text, tmp_path)
    chains = [(2 * people.index(person), 4 + 2 * later.index(person)) for person in people] + [(8,)]
    return document.with_chains(Chain(tuple(document.mention(t, t + 1) for t in chain)) for chain in chains)


def test_training_draws_a_pronoun_list_and_follows_the_corpus_on_singletons(tmp_path):
    documents = [_without_pronoun_features(number, tmp_path) for number in range(40)]
    coreftree.train(documents[:36], language="qaa", output=tmp_path / "model")
    for resolver in (coreftree.load(tmp_path / "model"), coreftree.load(tmp_path / "model", language="qaa")):
        pipeline = pickle.loads(pickle.dumps(resolver))._model.pipeline
        assert pipeline.language.learned_pronouns.keys() == {"ta", "tu"}
        mentions = pipeline.mentions(documents[39])
        assert mentions.agreement.gender[mentions.pronoun].tolist() == [MASCULINE, FEMININE]
        assert [resolver(document).chains for document in documents[36:]] == [
            d.chains for d in documents[36:]
        ]
    linked = [d.with_chains(chain for chain in d.chains if len(chain) > 1) for d in documents]
    assert coreftree.train(linked[:36], language="qaa")(documents[39]).chains == linked[39].chains


def test_training_needs_only_the_right_head_where_heads_are_declared(tmp_path):
    text = conllu(
        "vieja/ADJ/2/amod Ana/PROPN/3/nsubj vino/VERB/0/root", f"ella/PRON/2/nsubj/{SHE} va/VERB/0/root"
    )
    document = document_of(text, tmp_path)

    def marked(**head):
        return document.with_chains([Chain((document.mention(1, 2, **head), document.mention(3, 4)))])

    assert heads_of(coreftree.train([marked(head=1)] * 5, language="es")(document)) == [["Ana", "ella"]]
    with pytest.raises(CoreftreeError, match="no two mentions"):
        coreftree.train([marked()] * 5, language="es")


def test_in_arabic_a_plural_of_things_is_feminine_singular(tmp_path):
    plural = "Definite=Def|Gender=Masc|Number=Plur"
    text = conllu(
        f"اشترى/VERB/0/root الطلاب/NOUN/1/nsubj/{plural} الكُتُب/NOUN/1/obj/{plural}",
        "وضعوا/VERB/0/root ها/PRON/1/obj في/ADP/4/case بيت/NOUN/1/obl/Gender=Masc|Number=Sing هم/PRON/4/nmod",
    )
    document = document_of(text, tmp_path)
    gender, number, _, animacy = mentions_of(document, "ar").agreement
    assert (gender[0], number[0], animacy[0]) == (MASCULINE, PLURAL, ANIMATE)
    assert (gender[1], number[1]) == (FEMININE, SINGULAR | PLURAL)
    assert heads_of(coreftree.load("xx-fast", language="ar")(document)) == [["الطلاب", "هم"], ["الكُتُب", "ها"]]


def test_a_parsed_spacy_doc_is_taken_as_it_is():
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

    def doc(subject, other):
        return Doc(
            Vocab(),
            words=["Anna", "kam", "Sie", "mag", "Tee"],
            pos=["PROPN", "VERB", "PRON", "VERB", "NOUN"],
            morphs=["Gender=Fem|Number=Sing", "", SHE, "", "Gender=Masc|Number=Sing"],
            heads=[1, 1, 3, 3, 3],
            deps=[subject, "ROOT", subject, "ROOT", other],
        )

    assert heads_of(coreftree.load("xx-fast")(doc("nsubj", "obj"))) == [["Anna", "Sie"]]
    with pytest.warns(CoreftreeWarning, match="'sb', are not UD's"):
        coreftree.load("xx-fast")(doc("sb", "oa"))


def test_xx_fast_needs_a_parser_for_plain_text(cli, tmp_path):
    (tmp_path / "text.txt").write_text("وصلت مريم.", "utf-8")
    status, out, err = cli("resolve", tmp_path / "text.txt", "--model", "xx-fast")
    assert (status, out) == (2, "")
    assert "Stanza or UDPipe" in err


@pytest.mark.parametrize(
    ("content", "remedy"),
    [
        ("张伟说他很忙。", "--model xx`"),
        ("وصلت مريم إلى البيت.", "--model xx`"),
        ("Анна сказала, что она устала.", "--model xx`"),
        ("彼女は東京に住んでいます。", "--model xx-accurate`"),
        (conllu("وصلت/VERB/0/root مريم/PROPN/1/nsubj"), "--model xx`"),
    ],
)
def test_english_warns_of_another_script(cli, tmp_path, content, remedy):
    (tmp_path / "input").write_text(content, "utf-8")
    status, _, err = cli("resolve", tmp_path / "input", "--model", "en")
    assert (status, err.count("warning")) == (0, 1)
    assert remedy in err


@pytest.mark.parametrize(
    ("text", "script"),
    [
        ("Zoë visited Beijing (北京), and she liked it.", "LATIN"),
        ("他用 iPhone 和 Python 写程序。", "CJK"),
        ("Ｆｕｌｌ width", "LATIN"),
        ("12 + 3 😀", None),
        ("", None),
    ],
)
def test_a_few_foreign_words_do_not_change_the_script(text, script):
    assert main_script(text) == script
