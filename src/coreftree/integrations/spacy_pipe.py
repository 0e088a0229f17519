"""What the spaCy components share: loading a model, batching, and saving with the pipeline.

spaCy imports this module for every pipeline that anyone makes, so the resolver is imported on first use.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import srsly
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.util import minibatch

from coreftree.errors import CoreftreeError
from coreftree.files import StrPath, atomic_write
from coreftree.integrations.model_folder import MODEL_FILE

if TYPE_CHECKING:
    from coreftree.resolver.resolving import Resolver

_STATE_FILE = "state.json"


def check_probability(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise CoreftreeError(f"{name} cannot be {value!r}", "Give a number from 0 to 1.")
    return float(value)


class ResolverPipe(Pipe):
    """A subclass supplies `_annotate`."""

    _restored = False
    """Whether the resolver came from what was saved, and so may be another than the config names."""

    def __init__(self, name: str, model: StrPath | None, language: str | None = None) -> None:
        self.name = name
        self._source, self._language = None if model is None else os.fspath(model), language
        self._resolver: Resolver | None = None
        self._state: dict[str, Any] = {}
        """JSON values that changed after the config was written, and so are saved beside it."""

    @property
    def resolver(self) -> Resolver:
        # `spacy.load` makes a component from its config before it calls `from_disk`. By then the file that
        # the config names may be long gone, so it must not be opened any sooner than this.
        if self._resolver is None:
            self._resolver = self._load()
        return self._resolver

    def _load(self) -> Resolver:
        from coreftree.resolver.loading import load

        return load(self._source, language=self._language)

    def _annotate(self, docs: list[Doc], **options: Any) -> None:
        raise NotImplementedError

    def __call__(self, doc: Doc, **options: Any) -> Doc:
        self._annotate([doc], **options)
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128, **options: Any) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):
            try:
                self._annotate(docs, **options)
            except Exception:
                yield from self._one_by_one(docs, options)
            else:
                yield from docs

    def _one_by_one(self, docs: list[Doc], options: dict[str, Any]) -> Iterator[Doc]:
        """A Doc that fails goes to the pipeline's error handler, and takes no other with it."""
        handler: Callable[..., Any] = self.get_error_handler()
        for doc in docs:
            try:
                self._annotate([doc], **options)
            except Exception as error:
                handler(self.name, self, [doc], error)
            else:
                yield doc

    def _own_model(self) -> bytes | None:
        """The model file's content. A bundled model comes with the package, and is saved as its name."""
        from coreftree.resolver.internals import bundled_name, model_of
        from coreftree.resolver.model_file import to_bytes

        if self._source is None and not self._restored:
            return None
        return None if bundled_name(self.resolver) else to_bytes(model_of(self.resolver))

    def _restore(self, state: dict[str, Any]) -> None:
        # Release 4ae6d44 saved a number under "format", which is no option.
        self._state = {key: value for key, value in state.items() if key != "format"}
        self._resolver, self._restored = None, False

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps({"model": self._own_model(), "state": self._state})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        from coreftree.resolver.model_file import from_bytes
        from coreftree.resolver.resolving import Resolver

        stored = srsly.msgpack_loads(data)
        self._restore(stored["state"])
        if stored["model"]:
            self._resolver, self._restored = Resolver(from_bytes(stored["model"])), True
        return self

    def to_disk(self, path: StrPath, *, exclude: Iterable[str] = ()) -> None:
        folder, model = Path(path), self._own_model()
        folder.mkdir(parents=True, exist_ok=True)
        with atomic_write(folder / _STATE_FILE) as stream:
            stream.write(srsly.json_dumps(self._state).encode())
        if model is None:
            (folder / MODEL_FILE).unlink(missing_ok=True)
        else:
            with atomic_write(folder / MODEL_FILE) as stream:
                stream.write(model)

    def from_disk(self, path: StrPath, *, exclude: Iterable[str] = ()) -> Self:
        from coreftree.resolver.loading import load

        folder = Path(path)
        self._restore(srsly.read_json(folder / _STATE_FILE))
        if (folder / MODEL_FILE).exists():
            self._resolver, self._restored = load(folder / MODEL_FILE, language=self._language), True
        return self
