"""Dividing a corpus into train, dev and test, by document."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from coreftree.document import Document
from coreftree.errors import CoreftreeError
from coreftree.files import StrPath, writing
from coreftree.formats import format_of, is_nameless, read, write

_EXTENSIONS = {"conll": "conll", "conllu": "conllu", "e2e": "jsonlines", "json": "jsonl"}


def write_splits(
    corpus: Sequence[StrPath],
    folder: Path,
    *,
    dev: float,
    test: float,
    seed: int,
    to: str | None,
    annotation: str,
) -> dict[Path, int]:
    """The files, with their numbers of documents. None is overwritten: a test set must not change unseen."""
    if to is not None and to not in _EXTENSIONS:
        raise CoreftreeError(f"cannot split into the format {to!r}", f"Choose from {', '.join(_EXTENSIONS)}.")
    documents = read(corpus, annotation=annotation)
    splits = split(documents, dev=dev, test=test, seed=seed)
    own = {format_of(document) for document in documents}
    format = to or (own.pop() if len(own) == 1 and own <= _EXTENSIONS.keys() else "json")
    files = {folder / f"{name}.{_EXTENSIONS[format]}": chosen for name, chosen in splits.items()}
    with writing(folder):
        if taken := next(filter(Path.exists, files), None):
            raise CoreftreeError("this file exists", "Remove it, or give another folder with -o.", taken)
        folder.mkdir(parents=True, exist_ok=True)
    for path, chosen in files.items():
        write(chosen, path, format=format)
    return {path: len(chosen) for path, chosen in files.items()}


def split(documents: Sequence[Document], *, dev: float, test: float, seed: int) -> dict[str, list[Document]]:
    """Each split's documents, in their order. `dev` and `test` are shares, and either may be 0.

    The parts of one document stay together, as do copies of one text. Each genre is spread over the splits.
    """
    if not (dev >= 0 and test >= 0 and dev + test < 1):
        remedy = "Give shares that leave some for training, such as --dev 0.1 --test 0.1."
        raise CoreftreeError(f"cannot hold out {dev:g} for dev and {test:g} for test", remedy)
    groups = _groups(documents)
    sizes = {
        name: max(1, round(share * len(groups))) for name, share in (("dev", dev), ("test", test)) if share
    }
    if sum(sizes.values()) >= len(groups):
        cause = f"{len(groups)} different document{'s' * (len(groups) != 1)} cannot fill these splits"
        raise CoreftreeError(cause, "Give more documents, or smaller shares; `--test 0` makes no test set.")
    random.Random(seed).shuffle(groups)
    groups.sort(key=lambda group: documents[group[0]].genre)
    chosen: dict[str, list[list[int]]] = {}
    for name, size in sizes.items():
        # Even steps through the genres take from each by its share.
        places = [(2 * step + 1) * len(groups) // (2 * size) for step in range(size)]
        chosen[name] = [groups.pop(place) for place in reversed(places)]
    return {
        name: [documents[number] for number in sorted(number for group in own for number in group)]
        for name, own in {"train": groups, **chosen}.items()
    }


def _groups(documents: Sequence[Document]) -> list[list[int]]:
    leaders = list(range(len(documents)))

    def leader(number: int) -> int:
        while leaders[number] != number:
            number = leaders[number]
        return number

    first: dict[tuple[str, object], int] = {}
    for number, document in enumerate(documents):
        keys: list[tuple[str, object]] = [("text", hash("".join(document.text.split())))]
        if document.part is not None and not is_nameless(document):
            keys.append(("id", document.id))
        for key in keys:
            own, other = leader(number), leader(first.setdefault(key, number))
            leaders[max(own, other)] = min(own, other)
    groups = defaultdict(list)
    for number in range(len(documents)):
        groups[leader(number)].append(number)
    return list(groups.values())
