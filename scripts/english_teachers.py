"""The two networks that learn from the labels alone, and then teach `en-accurate` and `en`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

import english_data
import model_labelled

import coreftree
from coreftree import Document
from coreftree.resolver.internals import model_of
from coreftree.resolver.model import Model

SOURCES = [
    *map(english_data.SOURCES.get, ("gum", "entities", "gap", "knowref", "litbank", "tne", "lexicon")),
    model_labelled.ENGLISH_SOURCE,
    "RoBERTa base, downloaded and not bundled (Liu et al. 2019; MIT)",
]
_BASE = {
    "singletons": "drop", "select_by": "last", "encoder_layers": 10, "tuned_layers": 8, "adapter_rank": 32,
    "epochs": 2, "batch": 600, "constraints": False, "sources": SOURCES,
}  # fmt: skip
_LARGE = {"encoder": "FacebookAI/roberta-large", "encoder_layers": 20, "tuned_layers": 10, "epochs": 1}
_SETTINGS = {"base": _BASE, "large": _BASE | _LARGE}


class Teachers:
    """Each is trained when it is first asked for, and kept in `work`."""

    def __init__(self, data: Path, work: Path) -> None:
        self._data, self._work = data, work
        self.labelled, held_out = map(english_data.parsed, model_labelled.english(data))
        self.dev = english_data.parsed(english_data.ontogum(data, "dev")) + held_out

    @cached_property
    def _gum(self) -> tuple[list[Document], list[Document]]:
        documents = english_data.roughly_parsed(english_data.ontogum(self._data, "train"))
        return documents, list(english_data.gum_entities(self._data, documents))

    @cached_property
    def ontogum(self) -> list[Document]:
        return list(map(english_data.with_types, *self._gum))

    def _corpus(self) -> Iterator[Document]:
        """People's labels count double. Snippets and other guidelines get one pass for each copy."""
        data = self._data
        yield from self.ontogum * 2 + self.labelled + self._gum[1] * 2
        yield from english_data.parsed(
            [*english_data.litbank(data, "train")[:30], *islice(english_data.tne(data, "train"), 300)]
        )
        yield from english_data.gap(data) * 2 + english_data.knowref(data)

    def __getitem__(self, name: str) -> Model:
        path = self._work / f"{name}.coreftree"
        if not path.exists():
            train = partial(
                coreftree.train, dev=self.dev, work=self._work, progress=partial(print, flush=True)
            )
            train(list(self._corpus()), system="encoder-trees", config=_SETTINGS[name], output=path)
        return model_of(coreftree.load(path))
