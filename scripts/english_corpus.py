"""The mix of labelled documents that `en-accurate` and `en` learn from."""

from __future__ import annotations

from itertools import islice
from pathlib import Path

import english_data
import model_labelled

from coreftree import Document

SOURCES = [
    *map(english_data.SOURCES.get, ("gum", "entities", "gap", "knowref", "litbank", "tne", "lexicon")),
    model_labelled.ENGLISH_SOURCE,
]


class Corpus:
    """People's labels count double. Snippets and other guidelines get one pass for each copy."""

    def __init__(self, data: Path) -> None:
        self._data = data
        texts = english_data.parsed(model_labelled.english(data)[0])
        ontogum = english_data.roughly_parsed(english_data.ontogum(data, "train"))
        self._entities = list(english_data.gum_entities(data, ontogum))
        self._gap, self._knowref = english_data.gap(data), english_data.knowref(data)
        self.chains = list(map(english_data.with_types, ontogum, self._entities)) * 2 + texts
        """The documents that follow our guidelines."""
        self.dev = english_data.parsed(english_data.ontogum(data, "dev"))
        """People's labels alone: confidences that are fitted on a model's come out too high."""

    def for_students(self) -> list[Document]:
        return self.chains + self._gap + self._knowref

    def whole(self) -> list[Document]:
        novels, news = english_data.litbank(self._data, "train"), english_data.tne(self._data, "train")
        others = english_data.parsed([*novels[:30], *islice(news, 300)])
        return self.chains + self._entities + others + self._gap * 2 + self._knowref
