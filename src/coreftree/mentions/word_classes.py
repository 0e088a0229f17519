"""Which of a corpus's tags are nouns, names, pronouns and modifiers, by how their words sit in mentions."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from coreftree.document import Document

Range = tuple[int, int]

# A tag with fewer tokens is judged together with the tags that begin as it does.
_LEAST_TOKENS = 10


def gold_ranges(document: Document) -> set[Range]:
    return {(m.token_start, m.token_end) for chain in document.chains for m in chain}


class _Marked(NamedTuple):
    """A gold mention, in tokens counted through the whole corpus."""

    start: int
    end: int
    own: list[int]
    """Its words outside any smaller mention: one of them is its head."""


class WordClasses:
    def __init__(self, documents: Sequence[Document], normalise: Callable[[str], str]) -> None:
        forms = [word for document in documents for word in document.words]
        tags = [tag for document in documents for tag in document.tags or ()]
        self.counts = Counter(tags)
        self._classes = _pool_rare_tags(self.counts)
        self._tag = np.array([self._classes[tag] for tag in tags])
        self._size = np.bincount(self._tag)
        numbers: dict[str, int] = {}
        word = np.array([numbers.setdefault(normalise(form), len(numbers)) for form in forms])
        self._distinct = np.bincount(np.unique(np.stack([self._tag, word]), axis=1)[0])
        self._punctuation = self._share(np.array([not any(map(str.isalnum, form)) for form in forms])) > 0.8

        firsts = np.cumsum([0, *(len(document.words) for document in documents)]).tolist()
        placed = list(zip(documents, firsts, strict=False))
        is_word = (~self._punctuation[self._tag]).tolist()
        self._marked = [one for document, first in placed for one in _marked(document, first, is_word)]
        self._heads, self._head_rate = self._find_heads()

        inner = np.array(is_word)
        inner[1:] &= inner[:-1]
        inner[[first + start for document, first in placed for start in document.sentence_starts]] = False
        self._capital = self._share(np.array([form[:1].isupper() for form in forms]), inner)
        named = np.zeros(len(forms), bool)
        for document, first in placed:
            for start, end, _ in document.names or ():
                named[first + start : first + end] = True
        self._named = self._share(named)
        # A lone document is judged by its quarters.
        parts = firsts if len(documents) > 3 else np.linspace(0, len(forms), 5)
        part = np.searchsorted(parts, np.arange(len(forms)), side="right")
        local = (np.bincount(np.unique(np.stack([word, part]), axis=1)[0]) == 1)[word]
        self._novelty = self._share(local)
        """The share of a tag's tokens whose word no other document has: low for function words."""
        self._topical = self._share(local & (np.bincount(word)[word] > 1))
        self._usual_novelty = local.mean()
        self._closed = self._novelty <= 0.5 * self._usual_novelty
        universal = self._universal_tags()
        self.upos = {tag: str(universal[number]) for tag, number in self._classes.items()}

    def _share(self, holds: np.ndarray, among: np.ndarray | bool = True) -> np.ndarray:
        """For each tag, the share of its tokens for which something holds."""
        counted = np.broadcast_to(among, holds.shape)
        return np.bincount(self._tag, holds & counted) / np.maximum(np.bincount(self._tag, counted), 1)

    def _find_heads(self) -> tuple[np.ndarray, np.ndarray]:
        """Each mention's head, and how often a word of each tag heads one, by expectation maximisation.

        Articles are in as many mentions as nouns, so the tag with more distinct words is favoured.
        """
        token = np.array([token for marked in self._marked for token in marked.own], np.intp)
        sizes = np.array([len(marked.own) for marked in self._marked], np.intp)
        mention, tag = np.repeat(np.arange(len(sizes)), sizes), self._tag[token]
        rate = np.ones(len(self._size))
        for _ in range(20):
            odds = (rate * np.sqrt(self._distinct))[tag] + 1e-9
            rate = np.bincount(tag, odds / np.bincount(mention, odds)[mention], len(rate)) / self._size
        return token[np.lexsort((odds, mention))[np.cumsum(sizes) - 1]], rate

    @property
    def head_last(self) -> bool:
        """Long mentions end in phrases of their own in many languages, so only short ones count."""
        short = [(m, head) for m, head in zip(self._marked, self._heads, strict=True) if m.end - m.start < 4]
        return bool(sum(2 * head + 1 - m.start - m.end for m, head in short) >= 0)

    def _belonging(self, step: int) -> np.ndarray:
        """The tags whose words are mostly part of a mention when they are the next one out from its head."""
        votes = np.zeros(len(self._size))
        for marked, head in zip(self._marked, self._heads.tolist(), strict=True):
            if marked.end - marked.start == 1 and self._closed[self._tag[head]]:
                continue
            for token in range(head + step, head + 4 * step, step):
                if 0 <= token < len(self._tag):
                    inside = marked.start <= token < marked.end
                    votes[self._tag[token]] += 1 if inside else -1
                    if not inside:
                        break
        return (votes > 0.02 * self._size) & ~self._punctuation

    def modifiers(self, step: int) -> tuple[str, ...]:
        belonging = self._belonging(step)
        return tuple(sorted(tag for tag, number in self._classes.items() if belonging[number]))

    def _universal_tags(self) -> np.ndarray:
        rate, closed = self._head_rate, self._closed
        alone = np.zeros(len(self._tag), bool)
        alone[[marked.start for marked in self._marked if marked.end - marked.start == 1]] = True
        lone_rate = self._share(alone)
        # In a few documents even a pronoun may be new, so one that mostly stands alone needs less proof.
        pronoun = (closed & (lone_rate > 0.1)) | ((self._novelty < self._usual_novelty) & (lone_rate > 0.5))
        pronoun &= (self._capital < 0.6) & (lone_rate > 0.7 * rate)
        commonest = (np.where(pronoun, 0, rate) * self._distinct).argmax()
        few_words = closed & (self._distinct < 0.2 * self._distinct[commonest])
        noun = ~pronoun & (rate > np.where(few_words, 0.7, 0.15) * rate[commonest])
        before, after = self._belonging(-1), self._belonging(1)
        classes = {
            "PUNCT": self._punctuation,
            "PRON": pronoun,
            "PROPN": noun & self._name_like(noun),
            "NOUN": noun,
            "DET": before & closed,
            "ADJ": (before | after) & ~closed,
            "VERB": ~closed,
        }
        return np.select(list(classes.values()), list(classes), "X")

    def _name_like(self, noun: np.ndarray) -> np.ndarray:
        """By capitals, unless all nouns or none have them; else by marked names; else by how words recur."""
        weight = self._size * noun
        if weight[self._capital < 0.3].sum() > 0.2 * weight.sum() and weight[self._capital > 0.7].any():
            return self._capital > 0.7
        if weight[self._named > 0.5].any():
            return self._named > 0.5
        commonest = (self._distinct * noun).argmax()
        return (self._topical > 1.5 * self._topical[commonest]) | (self._named > 0.2 + self._named[commonest])


def _marked(document: Document, first: int, is_word: list[bool]) -> Iterator[_Marked]:
    taken = [False] * len(document.words)
    for start, end in sorted(gold_ranges(document), key=lambda span: (span[1] - span[0], span)):
        own = [first + t for t in range(start, end) if is_word[first + t] and not taken[t]]
        taken[start:end] = [True] * (end - start)
        if own:
            yield _Marked(first + start, first + end, own)


def _pool_rare_tags(counts: Counter[str]) -> dict[str, int]:
    """A number for each tag. A rare one shares that of the frequent tag which begins most like it."""
    frequent: dict[str, list[str]] = defaultdict(list)
    for tag, count in counts.most_common():
        for size in range(3, len(tag) + 1) if count >= _LEAST_TOKENS else ():
            frequent[tag[:size]].append(tag)
    numbers: dict[str, int] = {}
    classes = {}
    for tag in sorted(counts):
        # Short tags, such as NN and NNP, are too dense a code for a shared beginning to mean anything.
        sizes = range(len(tag), 2, -1) if counts[tag] < _LEAST_TOKENS and len(tag) > 5 else ()
        like = next((frequent[tag[:size]][0] for size in sizes if tag[:size] in frequent), tag)
        classes[tag] = numbers.setdefault(like, len(numbers))
    return classes
