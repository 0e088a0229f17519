"""Laying a parser's words over ours, where it splits, joins or respells them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rapidfuzz.distance import Indel

from coreftree.document import Document, Span


def _letters(words: Sequence[str]) -> tuple[str, list[int]]:
    """The words without white space, and for each character its word."""
    bare = ["".join(word.split()) for word in words]
    return "".join(bare), [number for number, word in enumerate(bare) for _ in word]


def _matches(ours: str, theirs: str) -> list[tuple[int, int]]:
    """The places of the characters that the two have in common."""
    blocks = Indel.opcodes(ours, theirs).as_matching_blocks()
    return [(block.a + k, block.b + k) for block in blocks for k in range(block.size)]


def word_ends(text: str, words: Sequence[str]) -> list[int]:
    """The offsets at which a text is cut into these words. A contraction that they respell stays whole."""
    offsets = [offset for offset, character in enumerate(text) if not character.isspace()]
    letters, owner = _letters(words)
    matched = dict(_matches("".join(text.split()), letters))
    return [
        offsets[place] + 1
        for place, theirs in matched.items()
        if matched.get(place + 1) == theirs + 1 and owner[theirs] != owner[theirs + 1]
    ]


def onto_words(parsed: Document, words: Sequence[str]) -> Document:
    """The layers of a parse for other words. Each takes those of the highest word that it overlaps."""
    if parsed.words == tuple(words):
        return parsed
    ours = Document.from_sentences([words])
    if parsed.heads is None or parsed.deprels is None:
        return ours
    heads = parsed.heads
    (our_letters, our_word), (their_letters, their_word) = _letters(words), _letters(parsed.words)
    overlaps = sorted({(our_word[a], their_word[b]) for a, b in _matches(our_letters, their_letters)})

    def ancestors(token: int) -> list[int]:
        above = []
        while (token := heads[token]) >= 0:
            above.append(token)
        return above

    source: dict[int, int] = {}
    for word, theirs in sorted(overlaps, key=lambda pair: len(ancestors(pair[1]))):
        source.setdefault(word, theirs)
    owner = {theirs: word for word, theirs in reversed(overlaps)}
    first = {theirs: word for word, theirs in sorted(source.items(), reverse=True)}
    owner |= first

    def attachment(word: int) -> tuple[int, str]:
        if word not in source:
            return next(iter(source), -1), "dep"
        if first[theirs := source[word]] != word:
            return first[theirs], "flat"
        head = next((owner[above] for above in ancestors(theirs) if above in owner), -1)
        return head, parsed.deprels[theirs] if parsed.deprels and head >= 0 else "root"

    layers: dict[str, Any] = {
        layer: tuple(column[source[word]] if word in source else "" for word in range(len(words)))
        for layer in ("lemmas", "tags", "upos", "feats")
        if (column := getattr(parsed, layer))
    }
    layers["heads"], layers["deprels"] = zip(*map(attachment, range(len(words))), strict=True)
    if parsed.names is not None:
        covered = (([w for w, t in overlaps if a <= t < b], label) for a, b, label in parsed.names)
        layers["names"] = tuple(Span(own[0], own[-1] + 1, label) for own, label in covered if own)
    # Where one of our words spans two of its sentences, they become one.
    crossed = {t for word, head in enumerate(layers["heads"]) if head >= 0 for t in _between(word, head)}
    starts = {0, *(owner[start] for start in parsed.sentence_starts if start in owner)} - crossed
    return replace(ours, sentence_starts=tuple(sorted(starts)), **layers)


def _between(word: int, head: int) -> range:
    return range(min(word, head) + 1, max(word, head) + 1)
