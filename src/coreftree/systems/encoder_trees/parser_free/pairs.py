"""Choosing the candidates among a window's spans, and the features of their pairs."""

from __future__ import annotations

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from coreftree.learning.compiled import compiled
from coreftree.systems.encoder_trees.parser_free.text import STEMS, Text

LONGEST = 56
"""The most units in a mention."""
REACH = 400
"""So many earlier candidates are compared with those of a window, and beyond them those with equal words."""
_SHARE = 0.28
"""The most candidates for each unit."""
_HOPELESS = -5.0
"""The log-odds of being in a chain below which a span is no candidate."""

_UNIT_GAPS = np.searchsorted((1, 2, 3, 5, 8, 12, 18, 27, 40, 60, 90, 140, 220, 400), np.arange(401), "right")
_SENTENCE_GAPS = np.searchsorted((1, 2, 3, 4, 6, 10), np.arange(11), "right")
_SHARES = ("none", "some", "most", "all")
FEATURES: dict[str, tuple[str, ...]] = {
    "distance": tuple(
        f"{low} or more words or characters lie between the two" if low else "the two are adjacent"
        for low in np.unique(_UNIT_GAPS, return_index=True)[1].tolist()
    ),
    "sentences": tuple(
        f"the two are {low} or more sentences apart" if low else "the two are in one sentence"
        for low in np.unique(_SENTENCE_GAPS, return_index=True)[1].tolist()
    ),
    "shared_words": tuple(
        f"the two share {ours} of the words of the anaphor, and {theirs} of those of the antecedent"
        for ours in _SHARES
        for theirs in _SHARES
    ),
    "match": ("the two have different heads", "the two have one head", "the two have the same words"),
    "nesting": (
        "the two do not overlap",
        "the anaphor is inside the antecedent",
        "the anaphor is the start of the antecedent",
        "the anaphor is the end of the antecedent",
    ),
    "speakers": (
        "the two are in one paragraph or turn",
        "the two are in different paragraphs of one speaker",
        "the two have different speakers",
    ),
}
"""Each feature's values, in words. Their order is part of the model format."""
*_FIRSTS, VALUES = accumulate(map(len, FEATURES.values()), initial=0)
FIRST_VALUES = np.array(_FIRSTS, np.uint8)


class UnitSpans(NamedTuple):
    """In units and in text order: the earlier start first, then the longer span."""

    start: np.ndarray
    end: np.ndarray
    head: np.ndarray


@compiled
def _without_crossing(start: np.ndarray, end: np.ndarray, most: int, kept: np.ndarray) -> int:
    count = 0
    for span in range(len(start)):
        for other in kept[:count]:
            if (
                start[other] < start[span] < end[other] < end[span]
                or start[span] < start[other] < end[span] < end[other]
            ):
                break
        else:
            kept[count] = span
            count += 1
            if count == most:
                break
    return count


def possible_spans(block: np.ndarray) -> np.ndarray:
    """[units, LONGEST] By first unit and length less one, which spans stay within a window's blocks."""
    ends = block.searchsorted(block, "right")
    return np.arange(len(block))[:, None] + np.arange(LONGEST) < ends[:, None]


def best_spans(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The likeliest spans that do not cross, by their starts and ends. `scores` is [units, LONGEST]."""
    flat, most = scores.ravel(), 2 + int(_SHARE * len(scores))
    hopeful = np.flatnonzero(flat > _HOPELESS)
    start, extra = np.divmod(hopeful[np.argsort(-flat[hopeful], kind="stable")[: 4 * most]], LONGEST)
    end, kept = start + extra + 1, np.empty(most, np.intp)
    kept = kept[: _without_crossing(start, end, most, kept)]
    kept = kept[np.lexsort((-end[kept], start[kept]))]
    return start[kept], end[kept]


@compiled
def _share(found: int, count: int) -> int:
    return 0 if not found else 3 if found == count else 2 if 2 * found >= count else 1


@compiled
def _compare(
    start: np.ndarray,
    end: np.ndarray,
    head: np.ndarray,
    stem: np.ndarray,
    sentence: np.ndarray,
    block: np.ndarray,
    speaker: np.ndarray,
    anaphors: np.ndarray,
    pool: np.ndarray,
    holder: np.ndarray,
    values: np.ndarray,
) -> None:
    for row, j in enumerate(anaphors):
        words = 0
        for unit in range(start[j], end[j]):
            words += stem[unit] != 0
            holder[stem[unit]] = row + 1
        for column, i in enumerate(pool):
            if i >= j:
                break
            shared = theirs = 0
            same = end[i] - start[i] == end[j] - start[j]
            for unit in range(start[i], end[i]):
                theirs += stem[unit] != 0
                shared += stem[unit] != 0 and holder[stem[unit]] == row + 1
                same = same and stem[unit] == stem[unit - start[i] + start[j]]
            a, b, value = start[i], start[j], values[row, column]
            value[0] = _UNIT_GAPS[min(b - end[i] if b >= end[i] else b - a, 400)]
            value[1] = _SENTENCE_GAPS[min(sentence[b] - sentence[a], 10)]
            value[2] = 4 * _share(min(shared, words), words) + _share(shared, theirs)
            value[3] = 2 if same else stem[head[i]] == stem[head[j]]
            value[4] = 0 if b >= end[i] else 2 if a == b else 3 if end[i] == end[j] else 1
            value[5] = 2 if speaker[a] != speaker[b] else block[a] != block[b]


def compare(text: Text, candidates: UnitSpans, anaphors: np.ndarray, pool: np.ndarray) -> np.ndarray:
    """[anaphors, pool, features] Each value's row in the network's tables. `pool` is in ascending order."""
    values = np.zeros((len(anaphors), len(pool), len(FEATURES)), np.uint8)
    columns = text.stem, text.sentence, text.block, text.speaker
    _compare(*candidates, *columns, anaphors, pool, np.zeros(STEMS, np.int32), values)
    return values + FIRST_VALUES


def last_with_same_words(text: Text, candidates: UnitSpans) -> np.ndarray:
    """For each candidate, the nearest earlier one that is spelled alike, or -1."""
    latest: dict[bytes, int] = {}
    found = np.empty(len(candidates.start), np.intp)
    for row, (start, end) in enumerate(zip(candidates.start.tolist(), candidates.end.tolist(), strict=True)):
        key = text.stem[start:end].tobytes()
        found[row], latest[key] = latest.get(key, -1), row
    return found
