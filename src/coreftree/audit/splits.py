"""Which documents each model of `audit domains` trains on, and which it is tested on."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coreftree.document import Document
from coreftree.errors import CoreftreeError, warn


class Split(NamedTuple):
    name: str
    """Safe as a file's name."""
    in_domain: bool
    train: list[int]
    test: list[int]


def plan_splits(documents: Sequence[Document], genres: Sequence[str], folds: int, seed: int) -> list[Split]:
    """Every document of `genres`, or of any genre, is tested once in its domain and once out of it."""
    if folds < 2:
        raise CoreftreeError(f"there cannot be {folds} folds", "Give 2 or more.")
    _refuse_repeats(documents)
    members = _members(documents, genres)
    random = np.random.default_rng(seed)
    # Dealing on from one genre to the next keeps the folds level.
    dealt = [index for indices in members.values() for index in random.permutation(indices).tolist()]
    tests = [sorted(dealt[fold::folds]) for fold in range(min(folds, len(dealt)))]
    everything = set(range(len(documents)))
    splits = [Split(f"in-{n}", True, sorted(everything - set(test)), test) for n, test in enumerate(tests, 1)]

    # A model that lacks one genre may have more text than one that lacks a fold, which would hide its loss.
    budget = sum(size(documents, split.train) for split in splits) / len(splits)
    for number, (genre, test) in enumerate(members.items(), 1):
        others = random.permutation(sorted(everything - set(test)))
        sizes = np.array([len(documents[index].text) for index in others])
        train = others[np.cumsum(sizes) - sizes / 2 <= budget] if len(others) > 1 else others
        name = f"out-{number}-{re.sub(r'[^A-Za-z0-9]+', '_', genre)[:40]}"
        splits.append(Split(name, False, sorted(train.tolist()), test))
    return splits


def size(documents: Sequence[Document], chosen: Sequence[int]) -> int:
    """In characters, which a document has even before it is tokenised."""
    return sum(len(documents[index].text) for index in chosen)


def _refuse_repeats(documents: Sequence[Document]) -> None:
    seen = set()
    for document in documents:
        if (document.name, document.text) in seen:
            cause = (
                f"document {document.name!r} is given twice, so a model could be tested on what it learned"
            )
            raise CoreftreeError(cause, "Give each file once, and in one format.")
        seen.add((document.name, document.text))


def _members(documents: Sequence[Document], genres: Sequence[str]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for index, document in enumerate(documents):
        found.setdefault(document.genre, []).append(index)
    if len(found) < 2:
        raise CoreftreeError(
            "the documents are all of one genre, or name none",
            'Start each id with its genre ("news/0001"), or compare whole corpora with --test.',
        )
    found.pop("", None)
    for genre in genres:
        if genre not in found:
            raise CoreftreeError(f"there is no genre {genre!r}", f"Choose from {', '.join(sorted(found))}.")
    members = {genre: found[genre] for genre in sorted(set(genres) or found)}
    if lone := [genre for genre, indices in members.items() if len(indices) == 1]:
        if len(lone) == len(members):
            raise CoreftreeError("no genre to test has two documents", "Give more, or compare with --test.")
        warn(f"genres of one document are used for training only: {', '.join(lone[:10])}")
    return {genre: indices for genre, indices in members.items() if len(indices) > 1}
