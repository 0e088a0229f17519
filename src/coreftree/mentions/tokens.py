"""A document's token layers as arrays, in one scheme whichever kind of tree they came from."""

from __future__ import annotations

from types import SimpleNamespace

import numpy as np

from coreftree.caching import cached_property
from coreftree.document import Document
from coreftree.document.batches import Joined
from coreftree.languages import Language
from coreftree.learning.compiled import compiled
from coreftree.mentions.heads import with_dependencies
from coreftree.mentions.inference import with_inferences
from coreftree.mentions.labels import Labels
from coreftree.mentions.lexicon import UNLISTED, LexiconEntry, load_lexicon
from coreftree.mentions.morphology import PLURAL, Morphology, parse_morphology

NONE = -1
"""No token. Every array has one more row than there are tokens, so this index reads a blank."""


@compiled
def _reach(governors: np.ndarray, order: np.ndarray, edge: np.ndarray) -> None:
    # The first descendant to climb to a token is its outermost, so no token is climbed twice.
    for token in order:
        ancestor = token
        while ancestor != NONE and edge[ancestor] == NONE:
            edge[ancestor], ancestor = token, governors[ancestor]


class Tokens:
    def __init__(self, document: Document, language: Language, *, universal_tags: bool = False) -> None:
        document = with_dependencies(document, language)
        self.document = document = with_inferences(document, language) if language.fills_gaps else document
        self.language = language
        self._columns: dict[int, Labels] = {}
        self.count = len(document.words)
        self.index = np.append(np.arange(self.count), NONE)
        self._nothing = np.full(self.count + 1, NONE)
        self.form = self.column(document.words)
        self.word = self.form.map(language.normalise)
        self.pos = self.column(document.upos)
        self.tag = self.pos if universal_tags or document.tags is None else self.column(document.tags)
        self.governor = np.array((*(document.heads or (NONE,) * self.count), NONE))
        self.deprel = self.column(document.deprels)
        self.relation = self.deprel.map(lambda deprel: deprel.partition(":")[0])
        self.sentence_bounds = np.array((*document.sentence_starts, self.count))
        sizes = np.diff(self.sentence_bounds)
        self.sentence = np.append(np.repeat(np.arange(len(sizes)), sizes), NONE)
        self.firsts = np.array(document.firsts if isinstance(document, Joined) else (0,))
        """The first token of each of the documents that were joined into this one."""
        self.punctuation = self.pos.is_("PUNCT")
        if language.fills_gaps:
            self.word = self._uninflected()

    def _uninflected(self) -> Labels:
        """Words to match mentions by. Case and definiteness do not change a referent, but number does."""
        plural = (self.morphology.number & PLURAL != 0) & self.pos.is_("NOUN")
        lemma = self.stem.map(lambda lemma: f"{lemma} (plural)").where(plural, self.stem)
        return lemma.where(self.pos.is_("NOUN", "PROPN", "ADJ"), self.word)

    def column(self, strings: tuple[str, ...] | None) -> Labels:
        if strings is None:
            return Labels.named([""], np.zeros(self.count + 1, np.intp))
        # The document holds its columns for as long as this object lives, so their ids are not reused.
        if id(strings) not in self._columns:
            self._columns[id(strings)] = Labels.of((*strings, ""))
        return self._columns[id(strings)]

    def child(self, condition: np.ndarray) -> np.ndarray:
        """Each token's first dependent that meets the condition."""
        children = condition.nonzero()[0][::-1]
        first = self._nothing.copy()
        first[self.governor[children]] = children
        first[NONE] = NONE
        return first

    def has_child(self, *relations: str) -> np.ndarray:
        return self.child(self.relation.is_(*relations)) != NONE

    def near(self, tokens: np.ndarray, step: int) -> np.ndarray:
        """The tokens `step` places on, within their sentences."""
        moved = np.minimum(tokens + step, self.count) if step > 0 else np.maximum(tokens + step, NONE)
        return np.where(self.sentence[moved] == self.sentence[tokens], moved, NONE)

    def last_up_to(self, condition: np.ndarray) -> np.ndarray:
        """For each token, the nearest one at or before it that meets the condition."""
        found = np.maximum.accumulate(np.where(condition, self.index, NONE))
        found[NONE] = NONE
        return self._within_document(found)

    def first_from(self, condition: np.ndarray) -> np.ndarray:
        """For each token, the nearest one at or after it that meets the condition."""
        found = np.minimum.accumulate(np.where(condition, self.index, self.count)[:-1][::-1])[::-1]
        return self._within_document(np.append(np.where(found == self.count, NONE, found), NONE))

    def _within_document(self, found: np.ndarray) -> np.ndarray:
        return found if len(self.firsts) == 1 else np.where(self.origin[found] == self.origin, found, NONE)

    @cached_property
    def origin(self) -> np.ndarray:
        """Which of the joined documents each token is from."""
        return self.firsts.searchsorted(self.index, "right") - 1

    @cached_property
    def words(self) -> list[str]:
        return self.word.strings()

    @cached_property
    def stem(self) -> Labels:
        """The start of each lemma, or else word: enough to match inflected forms in any language."""
        lemma = self.column(self.document.lemmas).map(self.language.normalise)
        return lemma.where(lemma.ids != 0, self.word.map(lambda word: word.rstrip("s")[:6] or word))

    @cached_property
    def empty(self) -> np.ndarray:
        empty = np.zeros(self.count + 1, bool)
        empty[list(self.document.empty_nodes)] = True
        return empty

    @cached_property
    def depth(self) -> np.ndarray:
        """The number of arcs between a token and its sentence's root."""
        depth, top = (self.governor != NONE).astype(np.intp), self.governor
        while (top != NONE).any():
            depth, top = depth + depth[top], top[top]
        return depth

    @cached_property
    def subject(self) -> np.ndarray:
        return self.child(self.relation.is_("nsubj"))

    @cached_property
    def possessive_mark(self) -> np.ndarray:
        language = self.language
        marks = self.word.among(language.possessive_marks) & self.relation.is_("case")
        return marks | self.tag.among(language.treebank.possessive_tags)

    @cached_property
    def morphology(self) -> SimpleNamespace:
        """One array for each field of `Morphology`: by the pronoun table, else the file, else the tag."""
        document, language = self.document, self.language
        if document.feats is None:
            feats = self.column(document.tags).map(lambda tag: language.treebank.features.get(tag, ""))
        else:
            feats = self.column(document.feats)
        if not language.fills_gaps:
            listed = self.word.map(lambda word: language.pronouns.get(word, ""))
            feats = listed.where((listed.ids != 0) & self.pos.is_("PRON", "DET"), feats)
        columns = feats.lookup(parse_morphology, np.int16).T
        return SimpleNamespace(**dict(zip(Morphology._fields, columns, strict=True)))

    @cached_property
    def lexicon(self) -> SimpleNamespace:
        """One column for each field of the lexicon's `LexiconEntry`."""
        lexicon = load_lexicon(self.language.lexicon)
        entries: dict[LexiconEntry, int] = {}
        codes = self.word.lookup(lambda word: entries.setdefault(lexicon.get(word, UNLISTED), len(entries)))
        columns = (Labels.named(column, codes) for column in zip(*entries, strict=True))
        return SimpleNamespace(**dict(zip(LexiconEntry._fields, columns, strict=True)))

    @cached_property
    def name_type(self) -> Labels:
        """The label of the named entity that each token is in."""
        labels = [""] * (self.count + 1)
        learned = self.language.tag_set.names if self.language.tag_set else {}
        for start, end, label in self.document.names or ():
            labels[start:end] = [learned.get(label, label)] * (end - start)
        return Labels.of(labels)

    @cached_property
    def subtrees(self) -> tuple[np.ndarray, np.ndarray]:
        """The first token of each token's subtree, and the one after its last."""
        first, last = np.full((2, self.count + 1), NONE)
        _reach(self.governor, np.arange(self.count), first)
        _reach(self.governor, np.arange(self.count - 1, -1, -1), last)
        return first, last + 1
