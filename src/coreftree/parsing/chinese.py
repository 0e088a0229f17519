"""The Chinese front end: spaCy's zh_core_web_sm, with its labels mapped to UD."""

from __future__ import annotations

import re
import threading
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from coreftree.document import Document
from coreftree.document.document import LAYERS
from coreftree.errors import CoreftreeError
from coreftree.languages.chinese import CHINESE
from coreftree.languages.chinese_characters import simplified
from coreftree.languages.chinese_nouns import is_personal_name
from coreftree.languages.language import table
from coreftree.parsing.plain_text import check_size, with_tokens
from coreftree.parsing.spacy_docs import from_spacy

if TYPE_CHECKING:
    from spacy.language import Language as Spacy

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
_STOPS, _CLOSERS = frozenset("。！？!?…"), frozenset("”’」』）)")
_LONGEST_SENTENCE = 150
_NO_LAYERS: dict[str, Any] = dict.fromkeys(set(LAYERS) - {"speakers"})
# Neither the segmenter nor the pipeline promises to be safe in threads.
_LOCK = threading.Lock()


@cache
def _pipeline() -> Spacy:
    import spacy

    try:
        return spacy.load(MODEL)
    except (OSError, ImportError) as error:
        raise CoreftreeError(
            f"Chinese text needs spaCy's {MODEL}, which is not installed",
            f"Run `python -m spacy download {MODEL}`, or `conda install -c conda-forge spacy-model-{MODEL}`. "
            "Parsed CoNLL-U needs neither.",
        ) from error


def parse(documents: Iterable[Document]) -> Iterator[Document]:
    """Tag and parse anew, lazily and in order. Given tokens, sentences and speakers never change."""
    for document in documents:
        with _LOCK:
            if not document.tokenised:
                document = with_tokens(document, _segment)
            check_size(document, len(document.words))
            starts = document.sentence_starts or _sentence_starts(document)
            parsed = _annotate(replace(document, sentence_starts=starts, **_NO_LAYERS))
        yield parsed


def _segment(text: str, *, edges: Iterable[int] = ()) -> Iterator[tuple[int, int]]:
    """The start and end of each word. None holds white space or crosses an offset in `edges`."""
    tokenizer, cuts = _pipeline().tokenizer, sorted(edges)
    names: set[str] = set()
    done = 0
    for chunk in _CHUNK.finditer(text):
        yield from (mark.span() for mark in _MARK.finditer(text, done, chunk.start()))
        start, done = chunk.span()
        ends = set(cuts[bisect_left(cuts, start) : bisect_left(cuts, done)])
        for token in tokenizer(_readable(chunk[0])):
            word = token.text
            ends.add(min(start + token.idx + len(word), done))
            if word[-1] in _RUN_ON and (word[:-1] in names or _PRONOUN.fullmatch(word[:-1])):
                ends.add(start + token.idx + len(word) - 1)
            elif is_personal_name(word):
                names.add(word)
        yield from pairwise(sorted({start, done, *ends}))
    yield from (mark.span() for mark in _MARK.finditer(text, done))


def _readable(text: str) -> str:
    """The pipeline knows only simplified characters, and cannot hash half of a surrogate pair."""
    return simplified(text).encode("utf-8", "replace").decode()


def _sentence_starts(document: Document) -> tuple[int, ...]:
    """After a full stop and any closing marks, after a blank line, and where the speaker changes."""
    words, speakers = document.words, document.speakers
    starts: list[int] = []
    stopped = False
    for token, word in enumerate(words):
        closes = word[:1] in _CLOSERS or word[:1] in _STOPS
        gap = document.text[document.ends[token - 1] : document.starts[token]]
        if (
            not starts
            or (stopped and not closes)
            or gap.count("\n") > 1
            or (speakers and speakers[token] != speakers[token - 1])
            or token - starts[-1] >= _LONGEST_SENTENCE
        ):
            starts.append(token)
        stopped = word[-1:] in _STOPS or (stopped and closes)
    return tuple(starts)


def _annotate(document: Document) -> Document:
    from spacy.tokens import Doc

    nlp = _pipeline()

    def sentence(start: int, end: int) -> Doc:
        words = [_readable(word.strip()) or "_" for word in document.words[start:end]]
        starts: Any = [True] + [False] * (len(words) - 1)
        return Doc(nlp.vocab, words, [False] * len(words), sent_starts=starts)

    tags: list[str] = []
    heads: list[int] = []
    deprels: list[str] = []
    names = []
    for doc in nlp.pipe((sentence(*bounds) for bounds in document.sentences), batch_size=64):
        parsed, offset = from_spacy(doc, layers=True)[0], len(tags)
        tags += parsed.tags or ()
        heads += (head + offset if head >= 0 else -1 for head in parsed.heads or ())
        deprels += parsed.deprels or ()
        names += [
            name._replace(start=name.start + offset, end=name.end + offset) for name in parsed.names or ()
        ]
    layers = {"tags": tuple(tags), "heads": tuple(heads), "deprels": tuple(deprels), "names": tuple(names)}
    return _to_universal(replace(document, **layers))  # type: ignore[arg-type]


def adopt(document: Document) -> Document:
    """A Doc's parse may be by one of spaCy's Chinese pipelines, or by a UD parser, whose tags differ."""
    treebank_tags = document.tags and set(document.tags) <= {
        *CHINESE.treebank.upos,
        "FW",
        "URL",
        "INF",
        "X",
        "_SP",
    }
    return _to_universal(document) if treebank_tags and document.deprels else document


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
