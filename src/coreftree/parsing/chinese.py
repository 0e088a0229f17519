"""The Chinese front end: spaCy's zh_core_web_sm, with its labels mapped to UD."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from coreftree.document import Document
from coreftree.errors import CoreftreeError
from coreftree.languages.chinese import CHINESE
from coreftree.languages.chinese.characters import simplified
from coreftree.languages.chinese.nouns import is_personal_name
from coreftree.languages.language import table
from coreftree.parsing.front_ends import FrontEndEntry
from coreftree.parsing.spacy_parser import SpacyParser
from coreftree.parsing.spacy_pipelines import require

MODEL = "zh_core_web_sm"

# The pipeline's relations are those of the Stanford converter for the Chinese Treebank.
_RELATIONS = table({
    "ROOT": "root", "dobj": "obj", "nsubjpass nsubj:xsubj nmod:topic": "nsubj", "compound:nn": "compound",
    "name": "flat", "nmod:assmod": "nmod", "nmod:prep nmod:tmod nmod:range advmod:loc": "obl",
    "mark:clf": "clf", "neg advmod:dvp advmod:rcomp": "advmod", "auxpass aux:prtmod": "aux", "aux:ba": "case",
    "etc": "dep", "parataxis:prnmod": "appos",
})  # fmt: skip
_ENTITY_TYPES = table({"PERSON": "person", "ORG": "organization", "GPE LOC FAC": "place"})
_ANIMACY = {"person": "Animacy=Hum", "organization": "Animacy=Inan", "place": "Animacy=Inan"}

_CHUNK = re.compile(r"[^\s。！？，；]{1,500}")
_MARK = re.compile(r"\S")
# The segmenter often runs a pronoun or a short name together with one of these.
_RUN_ON = frozenset("的是说家请问在和对把也都就有")
_PRONOUN = re.compile("[他她它我你]们?")


class ChineseParser(SpacyParser):
    stops = frozenset("。！？!?…")
    finds_sentences = False

    def readable(self, text: str) -> str:
        """spaCy's pipelines know only simplified characters."""
        return super().readable(simplified(text))

    def tokenise(self, text: str, *, edges: Iterable[int] = ()) -> Iterator[tuple[int, int]]:
        cuts, done = sorted(edges), 0
        names: set[str] = set()
        for chunk in _CHUNK.finditer(text):
            yield from (mark.span() for mark in _MARK.finditer(text, done, chunk.start()))
            start, done = chunk.span()
            ends = set(cuts[bisect_left(cuts, start) : bisect_left(cuts, done)])
            end = start
            for word in self.pipeline.words(self.readable(chunk[0])):
                end = min(end + len(word), done)
                ends.add(end)
                if word[-1] in _RUN_ON and (word[:-1] in names or _PRONOUN.fullmatch(word[:-1])):
                    ends.add(end - 1)
                elif is_personal_name(word):
                    names.add(word)
            yield from pairwise(sorted({start, done, *ends}))
        yield from (mark.span() for mark in _MARK.finditer(text, done))

    def ends_sentence(self, document: Document, token: int) -> bool:
        return document.words[token][-1:] in self.stops

    def spaces(self, document: Document, tokens: list[int]) -> list[bool]:
        return [False] * len(tokens)

    def to_universal(self, document: Document) -> Document:
        return _to_universal(document) if _has_treebank_labels(document) else super().to_universal(document)


def _parse(documents: Iterable[Document], keep_layers: bool) -> Iterator[Document]:
    require(f"parsing Chinese text with {MODEL}")
    try:
        parser = ChineseParser(MODEL)
    except CoreftreeError:
        raise CoreftreeError(
            f"Chinese text needs spaCy's {MODEL}, which is not installed",
            f"Run `python -m spacy download {MODEL}`, or `conda install -c conda-forge spacy-model-{MODEL}`. "
            "Parsed CoNLL-U needs neither.",
        ) from None
    yield from parser.parse(documents)


def _has_treebank_labels(document: Document) -> bool:
    """A parse may be by one of spaCy's Chinese pipelines, or by a UD parser, whose tags differ."""
    tags = {*CHINESE.treebank.upos, "FW", "URL", "INF", "X", "_SP", ""}
    return bool(document.tags and document.deprels and set(document.tags) <= tags)


def _to_universal(document: Document) -> Document:
    """UD's tags and relations in place of the pipeline's, and its named entities as types and animacy."""
    assert document.tags is not None and document.heads is not None and document.deprels is not None
    upos = [CHINESE.treebank.upos.get(tag, "X") for tag in document.tags]
    deprels = [_RELATIONS.get(deprel, deprel) for deprel in document.deprels]
    heads, types = list(document.heads), [""] * len(upos)
    for start, end, label in document.names or ():
        if label in _ENTITY_TYPES and not {"PRON", "PUNCT", "CCONJ"}.intersection(upos[start:end]):
            types[end - 1], upos[start:end] = _ENTITY_TYPES[label], ["PROPN"] * (end - start)
            _make_phrase(range(start, end), heads, deprels)
    for token, (word, head) in enumerate(zip(document.words, tuple(heads), strict=True)):
        listed, relation = CHINESE.pronouns.get(CHINESE.normalise(word), ""), deprels[token].partition(":")[0]
        if "PronType=Prs" in listed and word != "之":
            upos[token], types[token] = "PRON", ""
        elif listed and relation == "det":
            upos[token] = "DET"
        under_noun = head >= 0 and upos[head] in ("NOUN", "PROPN")
        if relation == "dep" and upos[token : token + 2] == ["NUM", "NOUN"] and heads[token + 1] == head:
            heads[token], deprels[token] = token + 1, "nummod"
        elif relation in ("cop", "aux"):
            upos[token] = "AUX"
        elif (relation == "obl" and under_noun) or (relation == "compound" and upos[token] == "PRON"):
            deprels[token] = "nmod"
    return replace(
        document,
        upos=tuple(upos),
        heads=tuple(heads),
        deprels=tuple(deprels),
        entity_types=tuple(types),
        feats=tuple(_ANIMACY.get(kind, "") for kind in types),
    )


def _make_phrase(name: range, heads: list[int], deprels: list[str]) -> None:
    """Hang a name's words from its last one. The entity recogniser errs less than the parser."""
    last = top = ancestor = name[-1]
    while ancestor >= 0:
        top, ancestor = ancestor if ancestor in name else top, heads[ancestor]
    heads[last], deprels[last] = heads[top], deprels[top]
    for token in name[:-1]:
        heads[token], deprels[token] = last, "compound"


FRONT_END = FrontEndEntry(
    _parse,
    adopt=lambda document: _to_universal(document) if _has_treebank_labels(document) else document,
    with_parser=lambda parser, documents: ChineseParser(parser).parse(documents),
)
