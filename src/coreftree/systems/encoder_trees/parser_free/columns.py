"""From what the network tells of each unit to a document's words, sentences, tags, names and types."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from coreftree.document import Document, Mention, Span
from coreftree.languages.language import format_features
from coreftree.mentions.spans import expand
from coreftree.parsing.units import is_character
from coreftree.systems.encoder_trees.parser_free.tags import (
    COLUMNS,
    FEATURES,
    NAME_LABELS,
    SLICES,
    TYPES,
    UPOS,
)
from coreftree.systems.encoder_trees.parser_free.text import Text


class Tagged(NamedTuple):
    """The network's scores, with a row for each unit."""

    text: Text
    tags: np.ndarray
    types: np.ndarray
    learned: Sequence[str]
    """The columns of `tags` that mean anything."""
    forms: Sequence[str]
    """Each unit's text, or that of the given token which holds it."""

    def best(self, column: str) -> np.ndarray:
        return self.tags[:, SLICES[column]].argmax(1)

    def names(self) -> tuple[np.ndarray, np.ndarray]:
        """The first unit of each, and the one after its last."""
        if "names" not in self.learned:
            return np.empty(0, np.intp), np.empty(0, np.intp)
        outside, starts, continues = self.tags[:, SLICES["names"]].astype(np.float32).T
        inside = np.logaddexp(starts, continues) > outside
        goes_on = np.append(False, inside[:-1] & inside[1:] & (np.diff(self.text.block) == 0)) & (
            continues > starts
        )
        self._complete_words(inside, goes_on)
        return np.flatnonzero(inside & ~goes_on), np.flatnonzero(inside & ~np.append(goes_on[1:], False)) + 1

    def _complete_words(self, inside: np.ndarray, goes_on: np.ndarray) -> None:
        """Mend, in place, the names that start or stop where no word can."""
        forms, spaced = self.forms, self.text.spaced
        pronoun = self.best("upos") == UPOS.index("PRON")
        continued = ~self.best("words").astype(bool) & ("words" in self.learned)

        def attached(unit: int) -> bool:
            letters = 0 < unit < len(inside) and forms[unit][:1].isalpha() and forms[unit - 1][:1].isalpha()
            return letters and not spaced[unit] and is_character(forms[unit]) == is_character(forms[unit - 1])

        for first in np.flatnonzero(inside & ~goes_on).tolist():
            if goes_on[first]:
                continue
            end = first + 1
            while end < len(inside) and goes_on[end]:
                end += 1
            if forms[first] == "l" and attached(first):  # It is the article of the Spanish "del" or "al".
                inside[first], goes_on[first + 1 : first + 2] = False, False
                continue
            # Of a word in characters, a name may well be a part, as in 中国人, but hardly a single character.
            characters = is_character(forms[end - 1])
            if characters and end > first + 1:
                continue
            while attached(end) and (continued[end] if characters else forms[end] == "ي" or not pronoun[end]):
                inside[end] = goes_on[end] = True
                end += 1


def _interior(start: np.ndarray, end: np.ndarray, count: int) -> np.ndarray:
    """Which units lie in a span without opening it."""
    inside = np.zeros(count, bool)
    inside[expand(start + 1, end)[0]] = True
    return inside


def joined(
    document: Document, tagged: Tagged, mentions: tuple[np.ndarray, np.ndarray]
) -> tuple[Document, Text]:
    """A document whose tokens are units, with words in their place. No word crosses a mention's edge."""
    text, count, names = tagged.text, len(tagged.text.token), tagged.names()
    letters = np.array([word[0].isalpha() and not is_character(word) for word in document.words])[text.token]
    one_word = letters & np.append(False, letters[:-1])
    if "words" in tagged.learned:
        opens = tagged.best("words").astype(bool) & ~(one_word & _interior(*names, count))
    else:
        opens = ~one_word
    edges = np.concatenate([*mentions, *names])
    opens[edges[edges < count]] = True
    opens |= text.spaced | np.append(True, np.diff(text.sentence) != 0)

    starts, ends = np.array(document.starts), np.array(document.ends)
    first = np.append(True, starts[1:] != ends[:-1])
    first[text.token[opens]] = True
    firsts = np.flatnonzero(first).tolist()
    stops = [*firsts[1:], len(starts)]
    number = first.cumsum() - 1
    words = replace(
        document,
        words=tuple("".join(document.words[a:b]) for a, b in zip(firsts, stops, strict=True)),
        starts=tuple(starts[firsts].tolist()),
        ends=tuple(ends[np.array(stops) - 1].tolist()),
        sentence_starts=(),
        speakers=document.speakers and tuple(document.speakers[token] for token in firsts),
        chains=(),
    )

    def moved(mention: Mention) -> Mention:
        return words.mention(int(number[mention.token_start]), int(number[mention.token_end - 1]) + 1)

    words = words.with_chains(replace(chain, mentions=tuple(map(moved, chain))) for chain in document.chains)
    return words, text._replace(token=number[text.token].astype(np.int32))


def _sentences(tagged: Tagged, mentions: tuple[np.ndarray, np.ndarray]) -> tuple[int, ...]:
    """A stop within a name or a mention ends no sentence."""
    text, count = tagged.text, len(tagged.text.token)
    held = _interior(*tagged.names(), count) | _interior(*mentions, count)
    opens = (np.diff(text.sentence, prepend=0) != 0) & ~held & (np.diff(text.token, prepend=-1) != 0)
    return (0, *text.token[opens][1:].tolist())


def _feats(values: dict[str, np.ndarray], upos: np.ndarray) -> tuple[str, ...]:
    feats = [""] * len(upos)
    for token in np.flatnonzero((upos == "PRON") | (upos == "DET")).tolist():
        feats[token] = format_features({name: values[name][token] for name in FEATURES if name in values})
    return tuple(feats)


def described(document: Document, tagged: Tagged, mentions: tuple[np.ndarray, np.ndarray]) -> Document:
    """With the layers that it lacks. `mentions` are the likely ones, in units."""
    token, count = tagged.text.token, len(document.words)
    firsts = np.flatnonzero(np.diff(token, prepend=-1))
    scores = np.zeros((count, tagged.tags.shape[1]), np.float16)
    scores[token[firsts]] = np.add.reduceat(tagged.tags, firsts)
    values = {
        name: np.array(COLUMNS[name], object)[scores[:, SLICES[name]].argmax(1)] for name in tagged.learned
    }
    layers: dict[str, Any] = {}
    if "names" in values:
        names, done = [], 0
        for start, end in zip(*tagged.names(), strict=True):
            label = NAME_LABELS.get(TYPES[tagged.types[start:end].sum(0).argmax()], "MISC")
            if token[start] >= done:
                done = int(token[end - 1]) + 1
                names.append(Span(int(token[start]), done, label))
        layers["names"] = tuple(names)
    if "upos" in values:
        upos = values["upos"]
        for start, end, _ in layers.get("names", ()):
            upos[start:end] = [
                pos if pos in ("ADP", "CCONJ", "DET", "PUNCT") else "PROPN" for pos in upos[start:end]
            ]
        layers |= {"upos": tuple(upos), "feats": _feats(values, upos)}
    if "deprels" in values:
        layers["deprels"] = tuple(values["deprels"])
    if document.upos is not None:
        # Guessed features and relations would not match a document's own tags.
        layers = {name: layer for name, layer in layers.items() if name == "names"}
    layers = {name: layer for name, layer in layers.items() if getattr(document, name) is None}
    return replace(
        document, sentence_starts=document.sentence_starts or _sentences(tagged, mentions), **layers
    )
