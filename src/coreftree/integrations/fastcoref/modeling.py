"""fastcoref's models and results."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import track

from coreftree.caching import cached_property
from coreftree.errors import CoreftreeError
from coreftree.files import StrPath, atomic_write, check_writable
from coreftree.integrations.link_scores import LinkScores
from coreftree.integrations.model_folder import MODEL_FILE
from coreftree.resolver.loading import load
from coreftree.resolver.resolving import Resolver
from coreftree.resolver.result import Result

Range = tuple[int, int]

F_COREF, LINGMESS = "biu-nlp/f-coref", "biu-nlp/lingmess-coref"
OWN_MODELS = (F_COREF, LINGMESS)
"""The default resolver runs in place of fastcoref's own models. Nothing is downloaded."""


def load_model(name_or_path: StrPath) -> Resolver:
    """What `coreftree.load` takes, a name in OWN_MODELS, or a folder that `CorefTrainer` wrote."""
    if (name := os.fspath(name_or_path)) in OWN_MODELS:
        return load()
    for file in (Path(name, MODEL_FILE), Path(name, "model", MODEL_FILE)):
        if file.is_file():
            return load(file)
    if Path(name, "config.json").is_file():
        remedy = "Train a coreftree model on the same data with CorefTrainer, or leave the path out."
        raise CoreftreeError("coreftree cannot run a transformer's weights", remedy, name)
    return load(name_or_path)


class CorefResult:
    """The clusters of one text. Offsets count characters, or tokens if `text` is a list of tokens."""

    def __init__(self, text: str | list[str], result: Result, text_idx: int = 0) -> None:
        self.text = text
        self.text_idx = text_idx
        self._result = result

    def get_clusters(self, as_strings: bool = True) -> list[list[Any]]:
        """Each cluster's mentions, as slices of `text` or as (start, end) with an exclusive end."""
        whole = isinstance(self.text, str)
        clusters = [
            [(m.start, m.end) if whole else (m.token_start, m.token_end) for m in chain]
            for chain in self._result.chains
            if len(chain) > 1
        ]
        return [[self.text[a:b] for a, b in cluster] for cluster in clusters] if as_strings else clusters

    @cached_property
    def clusters(self) -> list[tuple[Range, ...]]:
        """Each cluster's mentions as their first and last token, which are keys of `char_map`."""
        chains = (chain for chain in self._result.chains if len(chain) > 1)
        return [tuple((m.token_start, m.token_end - 1) for m in chain) for chain in chains]

    @cached_property
    def char_map(self) -> dict[Range, tuple[int, Range]]:
        """From each candidate's first and last token to its number and its offsets in `text`."""
        tokens = self._scores.tokens
        return {(tokens[row][0], tokens[row][1] - 1): (row, span) for span, row in self._rows.items()}

    @cached_property
    def reverse_char_map(self) -> dict[Range, tuple[int, Range]]:
        return {span: (row, tokens) for tokens, (row, span) in self.char_map.items()}

    def get_logit(self, span_i: Range, span_j: Range) -> float:
        """The log-odds that two mentions corefer. A span that is no candidate mention is a ValueError."""
        return self._scores.logit(self._row(span_i), self._row(span_j))

    def _row(self, span: Range) -> int:
        start, end = span
        if (start, end) not in self._rows:
            cause = f"{self.text[start:end]!r} at {(start, end)} is not a mention"
            raise CoreftreeError(cause, "Give offsets from get_clusters(as_strings=False).")
        return self._rows[start, end]

    @cached_property
    def _scores(self) -> LinkScores:
        return LinkScores(self._result)

    @cached_property
    def _rows(self) -> dict[Range, int]:
        spans = self._scores.characters if isinstance(self.text, str) else self._scores.tokens
        return {spans[row]: row for row in self._scores.rows}

    def __repr__(self) -> str:
        shown = f"{self.text[:50]}..." if len(self.text) > 50 else self.text
        return f'CorefResult(text="{shown}", clusters={self.get_clusters()})'


class FCoref:
    """Runs a coreftree model on the CPU, whatever `device` says. A pipeline given as `nlp` only tokenises."""

    def __init__(
        self,
        model_name_or_path: StrPath = F_COREF,
        device: Any = None,
        nlp: Any = "en_core_web_sm",
        enable_progress_bar: bool = True,
    ) -> None:
        self.model_name_or_path = model_name_or_path
        self.enable_progress_bar = enable_progress_bar
        self.resolver = load_model(model_name_or_path)
        self._nlp = nlp if hasattr(nlp, "make_doc") else None

    def predict(
        self,
        texts: str | Sequence[str] | Sequence[Sequence[str]],
        is_split_into_words: bool = False,
        max_tokens_in_batch: int = 10000,
        output_file: StrPath | None = None,
    ) -> Any:
        """One `CorefResult` for one text, and a list of them for a list of texts."""
        batch, single = _as_batch(texts, is_split_into_words)
        if output_file is not None:
            check_writable(output_file)
        inputs = map(self._nlp.make_doc, batch) if self._nlp and not is_split_into_words else batch
        results: Iterable[Result] = self.resolver.pipe(inputs)
        if self.enable_progress_bar and len(batch) > 1 and sys.stderr and sys.stderr.isatty():
            results = track(results, "Resolving", len(batch), console=Console(stderr=True), transient=True)
        found = [CorefResult(batch[index], result, index) for index, result in enumerate(results)]
        if output_file is not None:
            _write(found, output_file)
        return found[0] if single else found

    def __repr__(self) -> str:
        return f"<{type(self).__name__} running coreftree's {self.resolver!r}>"


class LingMessCoref(FCoref):
    def __init__(
        self,
        model_name_or_path: StrPath = LINGMESS,
        device: Any = None,
        nlp: Any = "en_core_web_sm",
        enable_progress_bar: bool = True,
    ) -> None:
        super().__init__(model_name_or_path, device, nlp, enable_progress_bar)


def _are_strings(items: Any) -> bool:
    return isinstance(items, list | tuple) and all(isinstance(item, str) for item in items)


def _as_batch(texts: Any, tokenised: bool) -> tuple[list[Any], bool]:
    """The texts as a list, and whether they were given as a single one."""
    if not tokenised and (isinstance(texts, str) or _are_strings(texts)):
        return ([texts], True) if isinstance(texts, str) else (list(texts), False)
    if tokenised and _are_strings(texts):
        return [list(texts)], True
    if tokenised and isinstance(texts, list | tuple) and all(map(_are_strings, texts)):
        return [list(tokens) for tokens in texts], False
    raise CoreftreeError(
        f"cannot resolve this {type(texts).__name__} with is_split_into_words={tokenised}",
        "Give a text or a list of texts; with is_split_into_words=True, a list of tokens or a list of those.",
    )


def _write(results: Iterable[CorefResult], path: StrPath) -> None:
    with atomic_write(path) as stream:
        for result in results:
            record = {
                "text": result.text,
                "clusters": result.get_clusters(as_strings=False),
                "clusters_strings": result.get_clusters(),
            }
            stream.write(json.dumps(record).encode() + b"\n")
