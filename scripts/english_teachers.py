"""The two networks that learn from the labels alone, and then teach `en-accurate` and `en`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any

import english_data
import english_prose
import model_labelled

import coreftree
from coreftree import Document
from coreftree.resolver.internals import model_of
from coreftree.resolver.model import Model
from coreftree.resolver.model_file import save_model
from coreftree.training.distilling import distil

_LABELS = [
    *map(english_data.SOURCES.get, ("gum", "entities", "gap", "knowref", "litbank", "tne", "lexicon")),
    model_labelled.ENGLISH_SOURCE,
]
SOURCES = [*_LABELS, english_prose.SOURCE, "RoBERTa base and large, as teachers (Liu et al. 2019; MIT)"]
"""Those of any student."""
BASE_SOURCE = "RoBERTa base, downloaded and not bundled (Liu et al. 2019; MIT)"
WORDS = 900_000
"""The sample of prose that both teachers read."""
_BASE = {
    "singletons": "drop", "select_by": "last", "encoder_layers": 10, "tuned_layers": 8, "adapter_rank": 32,
    "epochs": 2, "batch": 600, "constraints": False, "sources": [*_LABELS, BASE_SOURCE],
}  # fmt: skip
_LARGE = {"encoder": "FacebookAI/roberta-large", "encoder_layers": 20, "tuned_layers": 10, "epochs": 1}
_SETTINGS = {"base": _BASE, "large": _BASE | _LARGE}
_report = partial(print, flush=True)


class Teachers:
    """Each is trained when it is first asked for, and kept in `work`."""

    def __init__(self, data: Path, work: Path) -> None:
        self._data, self._work = data, work
        work.mkdir(parents=True, exist_ok=True)
        self._model_labelled, held_out = map(english_data.parsed, model_labelled.english(data))
        self.dev = english_data.parsed(english_data.ontogum(data, "dev")) + held_out

    @cached_property
    def _gum(self) -> tuple[list[Document], list[Document]]:
        documents = english_data.roughly_parsed(english_data.ontogum(self._data, "train"))
        return documents, list(english_data.gum_entities(self._data, documents))

    @cached_property
    def ontogum(self) -> list[Document]:
        return list(map(english_data.with_types, *self._gum))

    @cached_property
    def _snippets(self) -> tuple[list[Document], list[Document]]:
        return english_data.gap(self._data), english_data.knowref(self._data)

    def _corpus(self) -> Iterator[Document]:
        """People's labels count double. Snippets and other guidelines get one pass for each copy."""
        data = self._data
        yield from self.ontogum * 2 + self._model_labelled + self._gum[1] * 2
        yield from english_data.parsed(
            [*english_data.litbank(data, "train")[:30], *islice(english_data.tne(data, "train"), 300)]
        )
        yield from self._snippets[0] * 2 + self._snippets[1]

    def __getitem__(self, name: str) -> Model:
        def train() -> Model:
            options = {"config": _SETTINGS[name], "dev": self.dev, "work": self._work, "progress": _report}
            return model_of(coreftree.train(list(self._corpus()), system="encoder-trees", **options))

        return self.kept(name, train)

    def kept(self, name: str, make: Callable[[], Model]) -> Model:
        """A model that an earlier run has finished is not made again."""
        if not (path := self._work / f"{name}.coreftree").exists():
            save_model(make(), path)
        return model_of(coreftree.load(path))

    @cached_property
    def labelled(self) -> list[Document]:
        """What their students learn from beside prose."""
        later = english_data.parsed(model_labelled.english_later(self._data)[0])
        return self.ontogum * 2 + self._model_labelled + later + self._snippets[0] + self._snippets[1]

    def teach(self, prose: list[Document], *, both: bool = False, **options: Any) -> Model:
        """A student of `base`. With `both`, it learns the prose from the mean of the two teachers."""
        colleagues = [self["large"]] if both else []
        options = {
            "labelled": self.labelled,
            "dev": self.dev,
            "work": self._work,
            "report": _report,
        } | options
        return distil(english_data.parsed(prose), self["base"], colleagues=colleagues, **options)
