from dataclasses import replace

import pytest
from annotated import annotated, rewrite

from coreftree.entities.entities import Entities

ANNA = "[1 Anna] left. "
ACME = "[1 Acme] won. "
WORKERS = "[1 The workers/NNS] left. "


def last_sentence(notation, **options):
    return rewrite(annotated(notation, options.get("language", "en")), **options).split(". ")[-1]


@pytest.mark.parametrize(
    ("notation", "expected"),
    [
        (ANNA + "Bob saw [1 her].", "Bob saw Anna."),
        (ANNA + "Bob saw [1 her/PRP$] dog.", "Bob saw Anna's dog."),
        (ANNA + "Bob gave/VBD [1 her] flowers/NNS.", "Bob gave Anna flowers."),
        (ANNA + "It>gave:nsubj gave/VBD [1 her/PRP$] hope.", "It gave Anna hope."),
        (ANNA + "She>gave:nsubj gave/VBD [1 her/PRP$] consent.", "She gave her consent."),
        (ANNA + "Bob saw [1 her/PRP$] in town.", "Bob saw Anna in town."),
        (ANNA + "The book is [1 hers].", "The book is Anna's."),
        ("[1 James] left. The book is [1 his].", "The book is James's."),
        (WORKERS + "[1 Their] pay rose/VBD.", "The workers' pay rose."),
        ("[1 The children/NNS] left. Bob found [1 their] toys/NNS.", "Bob found the children's toys."),
        ("[1 Anna~'s] dog left. [1 She] ran.", "Anna ran."),
        ("[1 Anna] isn’t here. [1 Her/PRP$] dog is.", "Anna’s dog is."),
        (ANNA + "[1 She]'s/VBZ late/JJ.", "Anna is late."),
        (ANNA + "[1 She]’s/VBZ never/RB been/VBN late/JJ.", "Anna has never been late."),
        (ANNA + "[1 She]'s/VBZ gone/VBN.", "Anna's gone."),
        (ANNA + "[1 She]'d/MD go/VB.", "Anna would go."),
        (ANNA + "[1 She]'d/MD gone/VBN.", "Anna had gone."),
        (ACME + "[1 It]'ll/MD grow/VB.", "Acme will grow."),
        (WORKERS + "[1 They]'re/VBP late/JJ.", "The workers are late."),
        (ACME + "[1 They]'re/VBP hiring/VBG.", "Acme is hiring."),
        (ACME + "[1 They] also/RB carry/VBP anvils/NNS.", "Acme also carries anvils."),
        (ACME + "[1 They] do/VBP~n~'t care/VB.", "Acme doesn't care."),
        (ACME + "[1 They] were late/JJ.", "Acme was late."),
        (ACME + "[1 They] expanded.", "Acme expanded."),
        ("[1 A dog] barked. [1 It] ran.", "The dog ran."),
        ("[1 A dog] barked. Bob saw [1 it].", "Bob saw the dog."),
        ("Bob saw [1 the dog]. [1 It] ran.", "The dog ran."),
        ("[1 Cats/NNS] purr/VBP. Bob likes/VBZ [1 them].", "Bob likes cats."),
        ("Bob has [1 an iPhone/NNP]. [1 It] died.", "The iPhone died."),
        ("Bob joined [1 eBay/NNP]. [1 It] won.", "eBay won."),
        ("[1 Anna\nSmith] left. [1 She] ran.", "Anna Smith ran."),
        ("[1 Anna Smith, who lost,] left. [1 She] ran.", "Anna Smith ran."),
        ("[1 Acme (the maker of anvils/NNS)] won. [1 It] expanded.", "Acme expanded."),
        ("[1 The Bank of England] won. [1 Its] rate rose/VBD.", "The Bank of England's rate rose."),
        ("[1 My>friend:nmod friend Anna>friend:appos] left. [1 She] ran.", "Anna ran."),
        ("[3 [1 Anna] and [2 Bob]] met. [3 They] are late/JJ.", "Anna and Bob are late."),
        ("[1 Anna] lost [2 [1 her/PRP$] keys/NNS]. Bob found [2 them].", "Bob found Anna's keys."),
        ("[2 [1 Anna] and [1 her/PRP$] son] met. [2 They] ran.", "Anna and her son ran."),
        ("[1 Dogs/NNS that bark/VBP] came. [1 They] left.", "The dogs left."),
        ("[1 The police] came. [1 They] were late/JJ.", "The police were late."),
        ("[1 McDonald~'s] won. [1 It] expanded.", "McDonald's expanded."),
        ("Bob ran to [1 Lunch Tina~'s]. [1 It] closed.", "Lunch Tina's closed."),
        ("[1 Tina~'s/VBZ] said so. [1 It] closed.", "Tina's closed."),
        ("[1 Acme]~'s/VBZ growing/VBG. [1 It] hired.", "Acme hired."),
        ("Bob ran to [1 Tina~'s]. [1 She] waved.", "Tina waved."),
        ("[1 Such damage] came. [1 It] stayed.", "Such damage stayed."),
        ("Bob has [1 too/RB many/JJ hats/NNS]. [1 They] faded.", "These hats faded."),
        ("[1 Bob] left. Ask for [1 his] / her name.", "Ask for his / her name."),
        ("[1 Lee] left. [1 He] ran. Bob saw [1 her]. [1 He] won.", "Lee won."),
        ("[1 The>CEO:det CEO, Tim>CEO:appos Cook>Tim:flat,] came. [1 He] left.", "Tim Cook left."),
        (
            "Bob saw [1 a>play:det play called>play:acl Mario>War:nmod~'s War>called:xcomp]. [1 It] ran.",
            "The play ran.",
        ),
        ("Bob met [1 a>guy:det guy named>guy:acl Mario>named:xcomp]. [1 He] ran.", "Mario ran."),
        ("[1 Workers/NNS] know/VBP [1 their] jobs/NNS.", "Workers know their jobs."),
        (
            "Banks/NNS lend/VBP to [1 farmers/NNS] against/IN [1 their] land/NN.",
            "Banks lend to farmers against the farmers' land.",
        ),
        (ANNA + "Bob came in/IN [1 her/PRP$] own/JJ car/NN.", "Bob came in Anna's own car."),
        (ANNA + "Bob spoke/VBD to [1 her/PRP$] briefly/RB.", "Bob spoke to Anna briefly."),
        ("[1 Anna, who lost [1 her/PRP$] hat,] ran.", "Anna, who lost Anna's hat, ran."),
        ("As [1 each/DT task/NN] shrinks/VBZ, [1 it] bores/VBZ.", "As each task shrinks, the task bores."),
        ("[1 Leeds College/NNP] won. [1 It] is a college/NN.", "Leeds College is a college."),
        ("Before [1 she] left, [1 Anna] ran.", "Before Anna left, Anna ran."),
    ],
)
def test_english_rewrites(notation, expected):
    assert last_sentence(notation) == expected


@pytest.mark.parametrize(
    "notation",
    [
        "[1 Anna] saw [1 herself].",
        "[1 Anna] has [1 her/PRP$] own/JJ car.",
        ANNA + "Bob lives/VBZ with a friend/NN of/IN [1 her/PRP$] own/JJ.",
        "[1 The fire] spread. Bob hated/VBD [1 it] all/DT.",
        "[1 Anna] did/VBD [1 her/PRP$] best/JJS.",
        "[1 She] left. [1 She] ran.",
        "[1 Anna] said: [1 I] lost [1 my] hat.",
        "Sales/NNS [1 grew/VBD]. [1 It] helped.",
        "[1 The man who lost [1 his] hat] ran.",
        "Before [1 it] barked, [1 a dog] ran.",
        "[1 No student] lost [1 his] hat.",
        "[1 Every student] said [1 they] won.",
        "[1 The cost of the plan] rose/VBD. [1 Its] size mattered.",
        ANNA + "[1@0.3 She] ran.",
        ANNA + "[1 Her/PRP$] name is [1 Anna].",
        ANNA + "[1 She]'d/MD put/VB it there/RB.",
        ANNA + "Bob saw [1 her] duck.",
        "[1 The car] stopped. When/WRB [1 it] comes/VBZ to engines/NNS, Bob is lost.",
        "[1 The plan] failed. As/IN [1 it] turns/VBZ out/RP, Bob left.",
        "[1 The train] left. Bob never/RB made/VBD [1 it] to the party.",
        "[1 The phone] died. Damn/VB [1 it].",
        ANNA + "Bob said (s)[1 he] left.",
        ANNA + "Open/VB [1 her].png now/RB.",
        ANNA + "Open/VB C:\\[1 her]\\notes now/RB.",
        ANNA + "[1 It]'s/VBZ Anna.",
        ACME + "[1 They] blamed themselves.",
        ACME + "[1 They>make:nsubj] make/VBP and sell/VBP>make:conj anvils/NNS.",
        ACME + "[1 They>engineers:nsubj] are engineers/NNS.",
        ANNA + "Noise gives/VBZ [1 her/PRP$] headaches/NNS.",
        "[1 Anna], [1 she] left.",
        ACME + "Are [1 they] hiring/VBG?",
        WORKERS + "[1 He] ran.",
        WORKERS + "Bob saw [1 them] all/DT.",
        "[1 The tea] is hot/JJ, is [1 it] not/RB?",
        "[1 The student] said [1 he] or she won.",
        '"[1 My] dog is [2 my cat]," said Bob. [2 It] ran.',
    ],
)
def test_english_is_left_alone(notation):
    assert rewrite(annotated(notation)).edits == ()


@pytest.mark.parametrize(
    ("name", "kind", "expected"),
    [
        ("Peru", "place", "Peru won."),
        ("The road", "place", "They won."),
        ("The horse", "animal", "The horse won."),
        ("The hammer", "object", "They won."),
    ],
)
def test_they_is_rewritten_to_one_thing_only_if_that_is_a_being_or_a_group(name, kind, expected):
    document = annotated(f"[1 {name}] came. [1 They] won.")
    typed = replace(document, entity_types=(kind,) * len(document.words))
    assert rewrite(typed).split(". ")[-1] == expected


@pytest.mark.parametrize(
    ("notation", "expected"),
    [
        (ACME + "[1 The firm] expanded.", "Acme expanded."),
        (ACME + "Bob saw [1 the firm~'s] anvils/NNS.", "Bob saw Acme's anvils."),
        ("[1 Anna Smith] left. [1 Smith] ran.", "Anna Smith ran."),
        (ACME + "[1 The firm that lost] expanded.", "The firm that lost expanded."),
        ("[1 A dog] came. [1 The animal] ran.", "The dog ran."),
        ("[1 The skin] healed. Bob saw [1 his skin].", "Bob saw his skin."),
        ("[1 Acme] is [1 the winner].", "Acme is the winner."),
        ("Bob likes/VBZ [1 winter mud]. [1 The mud] dried.", "The winter mud dried."),
        ("Bob is [1 President of Peru]. [1 The President] won.", "The President of Peru won."),
        ("[1 Acme Anvil Works] won. It is known as such ([1 AAW]).", "It is known as such (AAW)."),
        ("[1 Anna Smith] left. [1 I/NNP] ran.", "I ran."),
    ],
)
def test_all_mentions(notation, expected):
    assert last_sentence(notation, mentions="all") == expected


@pytest.mark.parametrize(
    ("notation", "main", "name"),
    [
        ("[1 She] ran. [1 A doctor] came. [1 Smith] left. [1 Anna Smith] won.", "Anna Smith", "Anna Smith"),
        ("[1 Bob] ran. [1 Anna] came. [1 Anna] left.", "Anna", "Anna"),
        ("[1 ANNA SMITH]. [1 Anna Smith] left.", "Anna Smith", "Anna Smith"),
        ("[1 It] ran. [1 A dog, which barked,] left.", "A dog, which barked,", "the dog"),
        ("[1 He] lost [1 his] hat.", "He", None),
    ],
)
def test_naming(notation, main, name):
    document = annotated(notation)
    [chain] = document.chains
    found = Entities(document, language="en").description(chain)
    assert (chain.main.text, found and found.text) == (main, name)


@pytest.mark.parametrize(
    ("notation", "expected"),
    [
        ("[1 张伟/NR]来/VV~了/AS。[1 他/PN]的/DEG~狗/NN~叫/VV。", "张伟来了。张伟的狗叫。"),
        ("[1 张伟/NR]来/VV。[1 他/PN>妈妈:nmod]妈妈/NN~笑/VV。", "张伟来。张伟的妈妈笑。"),
        ("[1 一/CD>狗:nummod~只/M>狗:clf~狗/NN]来/VV。[1 它/PN]叫/VV。", "一只狗来。这只狗叫。"),
        ("[1 张伟/NR~和/CC~李娜/NR]来/VV。[1 他们/PN]笑/VV。", "张伟和李娜来。张伟和李娜笑。"),
        ("[1 唱歌/VV~的/DEC~李娜/NR]来/VV。[1 她/PN]笑/VV。", "唱歌的李娜来。李娜笑。"),
        ("[1 张伟/NR]来/VV。[1 他们/PN]笑/VV。", "张伟来。他们笑。"),
        ("[1 张伟/NR]说/VV[1 我/PN]怪/VV[1 自己/PN]。", "张伟说我怪自己。"),
    ],
)
def test_chinese(notation, expected):
    assert rewrite(annotated(notation, "zh"), language="zh") == expected


THIRD = "{Number=Sing|Person=3|PronType=Prs"


@pytest.mark.parametrize(
    ("notation", "expected"),
    [
        ("[1 Kari/PROPN] kom. [1 Hun/PRON>lo:nsubj" + THIRD + "}] lo/VERB.", "Kari lo."),
        ("[1 Kari/PROPN] kom. Ola så/VERB [1 henne/PRON>så:obj" + THIRD + "|Case=Acc}].", "Ola så Kari."),
        ("[1 Marie/PROPN] rit. Paul [1 la/PRON>voit:obj" + THIRD + "}] voit/VERB.", "Paul la voit."),
        (
            "[1 Eva/PROPN{Case=Nom}] spí. Vidím/VERB [1 ji/PRON>Vidím:obj" + THIRD + "|Case=Acc}].",
            "Vidím ji.",
        ),
    ],
)
def test_other_languages_change_only_what_needs_no_inflection(notation, expected):
    assert last_sentence(notation, language="xx") == expected
