"""The Quranic treebank, whose trees follow traditional Arabic grammar, as words with UD annotation."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from pathlib import Path

from coreftree.errors import CoreftreeError
from coreftree.formats.streams import text_pieces
from coreftree.languages.language import format_features, table

_UPOS = table({
    "N T LOC IMPN": "NOUN", "PN": "PROPN", "ADJ": "ADJ", "PRON REL DEM": "PRON", "V": "VERB", "P": "ADP",
    "CONJ REM RSLT CIRC SUP": "CCONJ", "SUB COND PRP CAUS": "SCONJ", "INL": "X",
})  # fmt: skip
_RELATIONS = table({
    "Subj subj Pass": "nsubj", "Obj cog": "obj", "link gen": "obl", "Poss Spec": "nmod", "Adj": "amod",
    "conj": "conj", "App": "appos", "sub": "acl:relcl", "circ cond prp": "advcl", "voc": "vocative",
    "Pred pred": "xcomp", "Cpnd": "flat", "rslt imrs": "parataxis",
})  # fmt: skip
# What takes the place of a function word or of an elided one, best first.
_HEIRS = ("gen", "sub", "cond", "voc", "neg", "Pro", "pred", "Pred", "link", "subj", "Subj", "Obj")
_AGREEMENT = re.compile(r"(?:\||PRON:)(?=[123MFP])([123]?)([MF]?)([SDP]?)(?=$|\|)")
_NAMES = {"M": "Masc", "F": "Fem", "S": "Sing", "D": "Dual", "P": "Plur", "": ""}
_NOMINAL = ("NOUN", "PROPN", "PRON", "ADJ")


@dataclass(eq=False)
class Word:
    """A segment, or an elided word, which has no form."""

    form: str
    lemma: str
    tag: str
    feats: str
    verse: int
    written_word: int
    label: str
    """The treebank's relation to `head`."""
    head: Word | None = None
    relation: str = ""
    """The UD relation, once it is known."""
    dependents: list[Word] = field(default_factory=list)

    @property
    def upos(self) -> str:
        return _UPOS.get(self.tag, "PART")

    def attach(self, head: Word | None) -> None:
        if self.head:
            self.head.dependents.remove(self)
        self.head = head
        if head:
            head.dependents.append(self)

    def ancestors(self) -> Iterator[Word]:
        word = self.head
        while word:
            yield word
            word = word.head


def read_treebank(path: Path) -> dict[int, list[list[Word]]]:
    """The sentences of each chapter."""
    lines = "".join(text_pieces(str(path))).split("\n")
    header = lines[0].rstrip("\r").split("\t")
    rows = (
        {"line": str(number), **dict(zip(header, line.rstrip("\r").split("\t"), strict=False))}
        for number, line in enumerate(lines[1:], 2)
        if line.strip()
    )
    chapters: dict[int, list[list[Word]]] = {}
    for _, group in groupby(rows, lambda row: row.get("sentence_id")):
        sentence = list(group)
        try:
            if words := _universal(_tree(sentence)):
                chapters.setdefault(int(sentence[0]["chapter_id"]), []).append(words)
        except (KeyError, ValueError) as error:
            cause = f"the sentence that begins here lacks a column of the treebank, or a number ({error})"
            remedy = "Use the table as it was published, with tabs between its columns."
            raise CoreftreeError(cause, remedy, path, int(sentence[0]["line"])) from error
    return chapters


def _tree(rows: list[dict[str, str]]) -> list[Word]:
    words = {row["token_id"]: _word(row) for row in rows}
    for row in rows:
        word, head = words[row["token_id"]], words.get(row["ref_token_id"])
        if head and word.label != "root" and word not in (head, *head.ancestors()):
            word.attach(head)
    return list(words.values())


def _word(row: dict[str, str]) -> Word:
    tag, analysis = row["pos"], row["features"]
    features = {
        "PronType": {"PRON": "Prs", "REL": "Rel", "DEM": "Dem"}.get(tag, ""),
        "Definite": "Ind" if "|INDEF" in analysis else "",
    }
    if found := _AGREEMENT.search(analysis):
        singular = "Sing" if _UPOS.get(tag) in _NOMINAL else ""
        features |= {"Person": found[1], "Gender": _NAMES[found[2]], "Number": _NAMES[found[3]] or singular}
    elif tag == "PN":
        features["Number"] = "Sing"
    form = "" if row["location"] == "_" else row["uthmani_token"].strip("_").replace(" ", "")
    lemma = "" if row["lemma"] == "_" else row["lemma_ar"]
    label = re.split("[ <]", row["rel_label"])[0]
    return Word(form, lemma, tag, format_features(features), int(row["verse_id"]), int(row["word_id"]), label)


def _universal(words: list[Word]) -> list[Word]:
    """Make content words the heads, join each article to its noun, and leave out what is elided."""
    for word in words:
        if heir := _heir(word):
            _promote(heir, word)
    for word in words:
        if not word.form or word.tag == "DET":
            for dependent in list(word.dependents):
                dependent.attach(word.head)
            word.attach(None)
    kept = _with_articles([word for word in words if word.form])
    root = next((word for word in kept if not word.head and word.label != "NonRel"), None)
    root = root or next((word for word in kept if not word.head), None)
    for place, word in enumerate(kept):
        if word is not root and not word.head:
            word.attach((_host(word, kept[place + 1 :]) if word.label == "NonRel" else None) or root)
            word.label = "rslt"
    for word in kept:
        word.relation = _relation(word) if word.head else "root"
    return kept


def _heir(word: Word) -> Word | None:
    """The dependent that UD puts in a word's place."""
    labelled = {dependent.label: dependent for dependent in reversed(word.dependents)}
    if word.form and word.upos in (*_NOMINAL, "VERB"):
        if word.tag == "REL" and word.label == "Adj":
            return labelled.get("sub")
        topic = word.upos != "VERB" and word.label in ("root", "conj", "circ", "sub", "rslt")
        return labelled.get("Pred") if topic else None
    heirs = (labelled[label] for label in _HEIRS if label in labelled)
    return next(heirs, word.dependents[0] if word.dependents else None)


def _promote(heir: Word, word: Word) -> None:
    is_topic = word.upos in _NOMINAL and heir.label == "Pred"
    heir.attach(word.head)
    heir.label = "sub" if word.tag == "REL" and not is_topic else "voc" if word.tag == "VOC" else word.label
    if not (is_topic and word.form):
        for dependent in list(word.dependents):
            dependent.attach(heir)
    word.attach(heir)
    word.label = "Subj" if is_topic else "mark"
    # A word that was passed over earlier, such as a preposition under an elided predicate, gives way too.
    if not is_topic and heir.upos not in (*_NOMINAL, "VERB"):
        successor = next((other for other in heir.dependents if other.label == "gen"), None)
        if successor:
            _promote(successor, heir)


def _with_articles(words: list[Word]) -> list[Word]:
    for article, noun in pairwise(words):
        if article.tag == "DET":
            noun.form = article.form + noun.form
            noun.feats = "|".join(filter(None, ("Definite=Def", noun.feats.removeprefix("Definite=Ind|"))))
    return [word for word in words if word.tag != "DET"]


def _host(particle: Word, following: list[Word]) -> Word | None:
    """The treebank leaves conjunctions unattached. They belong to the phrase that follows."""
    host = following[0] if following else None
    while host and host.head in following and host.label not in ("conj", "root"):
        host = host.head
    return None if host is None or particle in host.ancestors() else host


def _relation(word: Word) -> str:
    assert word.head is not None
    relation = _RELATIONS.get(word.label, "dep")
    if word.upos not in (*_NOMINAL, "VERB"):
        return {"ADP": "case", "CCONJ": "cc", "SCONJ": "mark"}.get(word.upos, "advmod")
    if word.label == "mark":
        return "mark"
    under_noun = word.head.upos in _NOMINAL
    if relation in ("amod", "advcl") and any(other.upos == "ADP" for other in word.dependents):
        relation = "obl"
    if word.upos == "VERB" and relation in ("obj", "nsubj", "obl", "nmod", "amod", "appos"):
        return "acl" if under_noun else "ccomp"
    if relation == "nmod" and word.tag == "PRON":
        return "nmod:poss"
    if relation == "amod" and word.tag == "DEM":
        return "det"
    return "nmod" if relation == "obl" and under_noun else relation
