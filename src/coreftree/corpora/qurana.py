"""QurAna (Sharaf & Atwell 2012): the Quran's pronouns and their referents, joined to the Quranic treebank.

A chapter is a document. Those whose number ends in 0 or 5 are test, and in 3 dev. Aligning by verse and
letters places 24,495 of the 24,679 pronouns. Clitics and subject suffixes are tokens.
"""

from __future__ import annotations

import re
import tempfile
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Indel

from coreftree.corpora.corpus import Corpus, Splits
from coreftree.corpora.fetching import unpack
from coreftree.corpora.quran_treebank import Word, read_treebank
from coreftree.document import Chain, Document
from coreftree.errors import CoreftreeError, warn
from coreftree.formats.streams import text_pieces
from coreftree.languages.arabic import normalise

_TREEBANK, _CHAPTERS = "treebank.tsv*", "pronxml-*.xml"
_HOW = (
    "Give --from a folder with two things: the folder data/quran-pron of karimouda/qurananalysis (or a "
    "qurana.tar.gz of it) and, named treebank.tsv, the table in corpus/Quranic.rar of NoorBayan/Quranic."
)
# The files are not well-formed XML: a comment precedes the declaration.
_ELEMENT = re.compile(
    r"<verse id='(?P<verse>\d+)'|<pron id='\d+' ant='(?P<first>\d+) (?P<last>\d+)' con='(?P<concept>\d+)'"
    r"|<seg id='(?P<segment>\d+)'>(?P<text>[^<]*)"
)
# The treebank loses an article or a letter here and there.
_LEAST_SIMILARITY = 0.7

Range = tuple[int, int]


class _Pronoun(NamedTuple):
    segment: int
    concept: str
    antecedent: Range
    """Its first and last segments; 0 where the referent is not in the text."""


def splits(root: Path) -> Splits:
    with tempfile.TemporaryDirectory(prefix="coreftree-") as scratch:
        files = _chapter_files(root, Path(scratch))
        chapters = read_treebank(min(root.glob(_TREEBANK)))
        if missing := sorted(files.keys() - chapters.keys()):
            raise CoreftreeError(f"the treebank has no chapter {missing[0]}", _HOW, root)
        documents = {number: _document(number, chapters[number], files[number]) for number in sorted(files)}
    for name in ("train", "dev", "test"):
        yield f"{name}.conllu", [document for number, document in documents.items() if _split(number) == name]


def _split(chapter: int) -> str:
    """Chapters run from long to short, so each split gets some of every length."""
    return {0: "test", 5: "test", 3: "dev"}.get(chapter % 10, "train")


def _chapter_files(root: Path, scratch: Path) -> dict[int, Path]:
    paths = list(root.rglob(_CHAPTERS))
    archives = [path for path in sorted(root.glob("qurana*")) if path.is_file()]
    if not paths and archives:
        paths = list(unpack(archives[0], scratch / "qurana", (_CHAPTERS,), archives[0]).rglob(_CHAPTERS))
    files = {
        int(number): path for path in paths if (number := path.stem.removeprefix("pronxml-")).isdecimal()
    }
    if not files:
        raise CoreftreeError(f"there is no {_CHAPTERS} in it", _HOW, root)
    return files


def _read_chapter(path: Path) -> tuple[dict[int, dict[int, str]], list[_Pronoun]]:
    """The segments of each verse, and the pronouns."""
    verses: dict[int, dict[int, str]] = {}
    segments: dict[int, str] = {}
    pronouns, opened = [], None
    text = "".join(text_pieces(str(path)))
    if "</chapter>" not in text:
        raise CoreftreeError("this is not a whole chapter of QurAna", "Copy the file again.", path)
    for element in _ELEMENT.finditer(text):
        if element["verse"]:
            segments = verses.setdefault(int(element["verse"]), {})
        elif element["concept"]:
            opened = element
        else:
            segments[int(element["segment"])] = element["text"]
            if opened:
                antecedent = int(opened["first"]), int(opened["last"])
                pronouns.append(_Pronoun(int(element["segment"]), opened["concept"], antecedent))
            opened = None
    return verses, pronouns


def _letters(pieces: Iterable[tuple[int, str]]) -> tuple[str, list[int]]:
    """The letters of numbered pieces, and for each letter its piece. A piece of vowel marks counts as one."""
    spelt = [(number, "".join(filter(str.isalpha, normalise(text))) or "_") for number, text in pieces]
    return "".join(text for _, text in spelt), [number for number, text in spelt for _ in text]


def _align(words: list[Word], verses: dict[int, dict[int, str]], path: Path) -> dict[int, int]:
    """The token that holds each segment. The sources cut words differently, so they meet in their letters."""
    tokens: dict[int, int] = {}
    for verse, group in groupby(enumerate(words), lambda item: item[1].verse):
        ours, places = _letters((place, word.form) for place, word in group)
        theirs, segments = _letters(verses.get(verse, {}).items())
        if Indel.normalized_similarity(ours, theirs) < _LEAST_SIMILARITY:
            warn(f"verse {verse} differs from the treebank's, so its mentions are left out", path=path.name)
            continue
        for first, other, size in Indel.editops(ours, theirs).as_matching_blocks():
            tokens.update(zip(segments[other : other + size], places[first : first + size], strict=True))
    return tokens


def _document(number: int, sentences: list[list[Word]], path: Path) -> Document:
    words = [word for sentence in sentences for word in sentence]
    places = {word: place for place, word in enumerate(words)}
    joined = [(a.verse, a.written_word) == (b.verse, b.written_word) for a, b in pairwise(words)]
    document = Document.from_sentences(
        ([word.form for word in sentence] for sentence in sentences),
        id=f"qurana-{number:03d}",
        spaces=[not flag for flag in (*joined, False)],
        lemmas=tuple(word.lemma for word in words),
        tags=tuple(word.tag for word in words),
        upos=tuple(word.upos for word in words),
        feats=tuple(word.feats for word in words),
        heads=tuple(places[word.head] if word.head else -1 for word in words),
        deprels=tuple(word.relation for word in words),
    )
    verses, pronouns = _read_chapter(path)
    return document.with_chains(_chains(document, pronouns, _align(words, verses, path)))


def _chains(document: Document, pronouns: list[_Pronoun], tokens: dict[int, int]) -> Iterator[Chain]:
    """One chain for each concept: its pronouns, and the antecedents that they name in this chapter."""
    concepts: dict[Range, str] = {}
    pronouns = [pronoun for pronoun in pronouns if pronoun.segment in tokens]
    for pronoun in pronouns:
        concepts.setdefault((tokens[pronoun.segment], tokens[pronoun.segment] + 1), pronoun.concept)
    for pronoun in pronouns:
        first, last = (tokens.get(segment, -1) for segment in pronoun.antecedent)
        if 0 <= first <= last:
            # A mention cannot leave its sentence.
            limit = (*document.sentence_starts, len(document.words))[
                bisect_right(document.sentence_starts, first)
            ]
            concepts.setdefault((first, min(last + 1, limit)), pronoun.concept)
    ranges: dict[str, list[Range]] = {}
    for span in sorted(concepts, key=lambda span: (span[0], -span[1])):
        ranges.setdefault(concepts[span], []).append(span)
    for spans in ranges.values():
        # CoNLL-U cannot hold two mentions of one entity that overlap in part.
        kept = [b for a, b in pairwise([(0, 0), *spans]) if not a[0] < b[0] < a[1] < b[1]]
        yield Chain(
            tuple(document.mention(*span, head=document.dependency_head(range(*span))) for span in kept)
        )


CORPUS = Corpus(
    repository="karimouda/qurananalysis",
    commit="7faf65f",
    files=(_TREEBANK, _CHAPTERS, "qurana*.tar.gz"),
    splits=splits,
    credit=(
        "QurAna: Sharaf & Atwell 2012, TextMiningTheQuran.com. GPL; only verbatim copies may be passed on. "
        "Treebank: NoorBayan/Quranic (MIT), after Dukes's Quranic Arabic Corpus (GPL)."
    ),
    by_hand=_HOW,
)
