"""Small Chinese and Arabic corpora in the CoNLL-2012 layout, and CoNLL-U from a line for each sentence."""

import random
import re

import coreftree
from coreftree.languages import get_language
from coreftree.mentions.constituents import from_constituents
from coreftree.mentions.dependencies import from_dependencies
from coreftree.mentions.table import Mentions
from coreftree.mentions.tokens import Tokens

_PIECE = re.compile(r"\(([A-Z]*)(?:=(\d+))?|([^\s()]+)/([^\s()=]+)(?:=(\d+))?|\)")


def conll(trees, id="nw/sample/00"):
    """`(NP=1 张伟/NR)` is a mention of entity 1, and so is `他/PN=1`."""
    lines = [f"#begin document ({id}); part 000"]
    for tree in trees:
        rows, opened, bit, marks = [], [], "", []
        for piece in _PIECE.finditer(tree):
            label, entity, word, tag, own = piece.groups()
            if word:
                rows.append([word, tag, bit + "*", [*marks, *([f"({own})"] if own else [])]])
                bit, marks = "", []
            elif piece[0] != ")":
                opened.append((entity, len(rows)))
                bit, marks = f"{bit}({label}", [*marks, *([f"({entity}"] if entity else [])]
            else:
                entity, first = opened.pop()
                rows[-1][2] += ")"
                if entity and first == len(rows) - 1:
                    rows[-1][3][rows[-1][3].index(f"({entity}")] += ")"
                elif entity:
                    rows[-1][3].append(f"{entity})")
        for number, (word, tag, bit, marks) in enumerate(rows):
            lines.append(f"{id} 0 {number} {word} {tag} {bit} - - - - * {'|'.join(marks) or '-'}")
        lines.append("")
    return "\n".join([*lines, "#end document\n"])


def chinese_story(rng):
    people = [(rng.choice(["张伟", "李强", "王军"]), "他"), (rng.choice(["刘芳", "陈丽", "赵敏"]), "她")]
    rng.shuffle(people)
    thing, *props = rng.sample(["汽车", "房子", "电脑", "桌子", "地图", "手表", "雨伞", "钢琴"], 8)

    def clause(subject, verb, other):
        return f"(TOP (IP {subject} (VP {verb}/VV 了/AS {other}) 。/PU))"

    trees = [clause(f"(NP=0 {people[0][0]}/NR)", "遇见", f"(NP=1 {people[1][0]}/NR)")]
    trees.append(clause(f"(NP=0 {people[0][1]}/PN)", "买", f"(NP=2 (QP 一/CD (CLP 个/M)) (NP {thing}/NN))"))
    for prop in props[:5]:
        who = rng.randrange(2)
        subject = f"{people[who][0]}/NR" if rng.random() < 0.3 else f"{people[who][1]}/PN"
        other = rng.choice([f"(NP=2 (DP 这个/DT) (NP {thing}/NN))", f"(NP {prop}/NN)"])
        trees.append(clause(f"(NP={who} {subject})", rng.choice(["看见", "找到", "检查"]), other))
    return trees


# Each word has its four fields, its full tag and its reduced tag.
_ARABIC = {
    "Ahmad": ("أَحْمَدُ#>aHomad#AHmd#>aHomad+u", "NOUN_PROP+CASE_DEF_NOM", "NNP"),
    "Khalid": ("خالِدٌ#xAlid#xAld#xAlid+N", "NOUN_PROP+CASE_INDEF_NOM", "NNP"),
    "arrived": ("وَصَلَ#waSal-i#wSl#waSal+a", "PV+PVSUFF_SUBJ:3MS", "VBD"),
    "teacher": ("المُعَلِّمَةُ#muEal~im#AlmElmp#Al+muEal~im+ap+u", "DET+NOUN+NSUFF_FEM_SG+CASE_DEF_NOM", "NN"),
    "doctor": ("الطَبِيبَةُ#Tabiyb#AlTbybp#Al+Tabiyb+ap+u", "DET+NOUN+NSUFF_FEM_SG+CASE_DEF_NOM", "NN"),
    "came": ("جاءَت#jA'-i#jA't#jA'+at", "PV+PVSUFF_SUBJ:3FS", "VBD"),
    "and": ("وَ-#clitics#w#wa-", "CONJ", "CC"),
    "lost": ("-ضاعَ#DAE-i#DAE#-DAE+a", "PV+PVSUFF_SUBJ:3MS", "VBD"),
    "book": ("كِتابُ-#kitAb#ktAb#kitAb+u-", "NOUN+CASE_DEF_NOM", "NN"),
    "pen": ("قَلَمُ-#qalam#qlm#qalam+u-", "NOUN+CASE_DEF_NOM", "NN"),
    "key": ("مِفْتاحُ-#mifotAH#mftAH#mifotAH+u-", "NOUN+CASE_DEF_NOM", "NN"),
    "passport": ("جَوازُ-#jawAz#jwAz#jawAz+u-", "NOUN+CASE_DEF_NOM", "NN"),
    "his": ("-هُ#clitics#h#-hu", "POSS_PRON_3MS", "PRP$"),
    "her": ("-ها#clitics#hA#-hA", "POSS_PRON_3FS", "PRP$"),
    "stop": (".#DEFAULT#.#.", "PUNC", "PUNC"),
}


def arabic_story(rng, full_tags=True):
    def w(name):
        fields, full, reduced = _ARABIC[name]
        return f"{fields}/{full if full_tags else reduced}"

    trees = [
        f"( (S (VP {w('arrived')} (NP=0 {w(rng.choice(['Ahmad', 'Khalid']))})) {w('stop')}))",
        f"( (S (VP {w('came')} (NP=1 {w(rng.choice(['teacher', 'doctor']))})) {w('stop')}))",
    ]
    rng.shuffle(trees)
    owners = rng.sample([0, 0, 1, 1], 4)
    for who, thing in zip(owners, rng.sample(["book", "pen", "key", "passport"], 4), strict=True):
        owner = w(("his", "her")[who])
        trees.append(f"( (S {w('and')} (VP {w('lost')} (NP {w(thing)} (NP={who} {owner}))) {w('stop')}))")
    return trees


def corpus(story, count, seed, **options):
    rng = random.Random(seed)
    return "".join(conll(story(rng, **options), f"nw/sample/{seed}_{number}") for number in range(count))


def conllu(*sentences):
    """A word is `FORM/UPOS/HEAD/DEPREL`, then optionally `/FEATS/LEMMA/XPOS`. The form ∅ is an empty node."""
    lines = []
    for sentence in sentences:
        number = 0
        for word in sentence.split():
            form, upos, head, deprel, feats, lemma, xpos = (*word.split("/"), "_", "_", "_")[:7]
            if form == "∅":
                row = (f"{number}.1", "_", "_", upos, "_", "_", "_", "_", f"{head}:{deprel}", "_")
            else:
                number += 1
                row = (str(number), form, lemma, upos, xpos, feats, head, deprel, "_", "_")
            lines.append("\t".join(row))
        lines.append("")
    return "\n".join([*lines, ""])


def document_of(text, folder):
    (folder / "sample").write_text(text, "utf-8")
    return coreftree.read(folder / "sample")[0]


def mentions_of(document, language):
    tokens = Tokens(document, get_language(language))
    return Mentions(tokens, from_constituents(tokens) if document.constituents else from_dependencies(tokens))


def heads_of(result):
    words = result.document.words
    return [[words[mention.head] for mention in chain] for chain in result.chains]


def texts_of(result):
    return [[mention.text for mention in chain] for chain in result.chains]
