"""GUM and EWT as the sentences that the front end learns from."""

from __future__ import annotations

import re
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from coreftree.parsing.features import normalise


class TreebankToken(NamedTuple):
    word: str
    tag: str
    """XPOS, UPOS and features, joined by spaces."""
    head: int
    """Within the sentence. The root is its own head."""
    deprel: str
    entity: str | None
    """None where the treebank marks no entities."""


Sentence = list[TreebankToken]
Treebank = dict[str, list[Sentence]]


def entity_types(miscs: list[str], heads: list[int]) -> list[str]:
    """Each mention's type on its head. Where mentions share a head, the smallest decides."""
    types = [""] * len(heads)
    opened: dict[str, list[tuple[int, str]]] = {}
    for end, misc in enumerate(miscs):
        brackets = next((field[7:] for field in misc.split("|") if field.startswith("Entity=")), "")
        for opens, body, closes in re.findall(r"(\(?)([^()]+)(\)?)", brackets):
            entity, *fields = body.split("-")
            if opens:
                opened.setdefault(entity, []).append((end, fields[0]))
            if closes and opened.get(entity):
                start, kind = opened[entity].pop()
                head = next(i for i in range(start, end + 1) if heads[i] == i or not start <= heads[i] <= end)
                types[head] = types[head] or kind
    return types


def read_conllu(text: str, *, entities: bool) -> Iterator[Sentence]:
    for block in text.strip().split("\n\n"):
        rows = [row for line in block.split("\n") if (row := line.split("\t"))[0].isdigit()]
        heads = [int(row[6]) - 1 if row[6] != "0" else i for i, row in enumerate(rows)]
        types = entity_types([row[9] for row in rows], heads) if entities else [None] * len(rows)
        sentence = []
        for row, head, kind in zip(rows, heads, types, strict=True):
            feats = "|".join(
                f for f in row[5].split("|") if not f.startswith(("Typo", "Style", "ExtPos", "_"))
            )
            sentence.append(
                TreebankToken(normalise(row[1]), f"{row[4]} {row[3]} {feats}", head, row[7], kind)
            )
        yield sentence


def read_gum(archive: Path) -> dict[str, Treebank]:
    with tarfile.open(archive) as tar:
        texts = {
            Path(member.name).stem: file.read().decode()
            for member in tar
            if member.name.endswith("splits.md") or "/dep/" in member.name
            if (file := tar.extractfile(member))
        }
    sections = {part.split()[0]: part for part in texts["splits"].split("\n## ")[1:]}
    return {
        split: {
            name: list(read_conllu(texts[name], entities=True))
            for name in re.findall(r"GUM_\w+", sections[split])
            if name in texts
        }
        for split in ("train", "dev")
    }
