"""Every choice that training leaves open, and reading them from a TOML file."""

from __future__ import annotations

import difflib
import math
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from coreftree.arcs.candidates import SIEVES
from coreftree.errors import CoreftreeError
from coreftree.files import StrPath
from coreftree.formats.streams import text_pieces


@dataclass(frozen=True)
class _Rule:
    expected: str
    accepts: Callable[[Any], bool]
    many: bool = False


def _is_number(value: Any, low: float, high: float) -> bool:
    return type(value) in (int, float) and math.isfinite(value) and low <= value <= high


def flag(default: bool) -> Any:
    return field(
        default=default, metadata={"rule": _Rule("true or false", lambda value: type(value) is bool)}
    )


def count(default: int, low: int, high: int) -> Any:
    rule = _Rule(
        f"a whole number from {low} to {high}", lambda value: type(value) is int and low <= value <= high
    )
    return field(default=default, metadata={"rule": rule})


def number(default: float | tuple[float, ...], low: float, high: float) -> Any:
    rule = _Rule(
        f"a number from {low:g} to {high:g}", lambda v: _is_number(v, low, high), type(default) is tuple
    )
    return field(default=default, metadata={"rule": rule})


def choice(default: str | tuple[str, ...], *choices: str) -> Any:
    rule = _Rule(" or ".join(map('"{}"'.format, choices)), choices.__contains__, type(default) is tuple)
    return field(default=default, metadata={"rule": rule})


def string(default: str) -> Any:
    return field(default=default, metadata={"rule": _Rule("text", lambda value: type(value) is str)})


def strings() -> Any:
    return field(default=(), metadata={"rule": _Rule("text", lambda value: type(value) is str, many=True)})


# Release 0.1.0 wrote these into the file of every system.
_ONCE_SHARED = frozenset({
    "embeddings", "unseen_vectors", "encoder", "encoder_layers", "tuned_layers", "adapter_rank",
})  # fmt: skip


@dataclass(frozen=True)
class Settings:
    """What several systems read; docs/training.md says what each does. A system's own go in a subclass."""

    # Mentions and arcs
    trees: str = choice("any", "any", "constituents", "dependencies")
    tags: str = choice("treebank", "treebank", "universal")
    parser_free: bool = flag(False)
    learned_boundaries: bool = flag(False)
    events: bool = flag(False)
    constraints: bool = flag(False)
    name_guard: bool = flag(False)
    text_rules: bool = flag(False)
    singletons: str = choice("corpus", "corpus", "keep", "drop")
    sieves: tuple[str, ...] = choice(SIEVES[:5], *SIEVES)
    distance: int = count(8, 0, 1000)
    nested_arcs: bool = flag(False)
    # Features and templates
    without_features: tuple[str, ...] = strings()
    words: str = choice("keep", "keep", "prune", "drop")
    min_word_count: int = count(20, 1, 1_000_000)
    cluster_features: bool = flag(False)
    induction: bool = flag(True)
    pruning: bool = flag(True)
    merging: bool = flag(True)
    template_length: int = count(6, 1, 12)
    max_templates: int = count(130, 1, 5000)
    templates: tuple[str, ...] = strings()
    hash_bits: int = count(22, 10, 26)
    # Learning
    epochs: int = count(50, 1, 10_000)
    patience: int = count(10, 0, 10_000)
    select_by: str = choice("conll", "conll", "lea", "last")
    averaging: bool = flag(True)
    latent: bool = flag(True)
    margin: float = number(10_000.0, 0, 1e6)
    root_loss: tuple[float, ...] = number((1.5,), 0, 1000)
    false_link_loss: float = number(1.0, 0, 1000)
    learning_rate: float = number(0.1, 1e-9, 100)
    l1: float = number(0.001, 0, 100)
    # The model's card
    sources: tuple[str, ...] = strings()

    @classmethod
    def restore(cls, stored: Mapping[str, Any]) -> Self:
        """From a model file."""
        foreign = _ONCE_SHARED - {item.name for item in fields(cls)}
        return cls().updated({name: value for name, value in stored.items() if name not in foreign})

    def updated(self, values: Mapping[str, Any], path: StrPath | None = None) -> Self:
        rules: dict[str, _Rule] = {item.name: item.metadata["rule"] for item in fields(self)}
        checked: dict[str, Any] = {}
        for name, value in values.items():
            if name not in rules:
                close = difflib.get_close_matches(str(name), rules, 1)
                remedy = f"Did you mean {close[0]}?" if close else f"The settings are {', '.join(rules)}."
                raise CoreftreeError(f"there is no setting {name!r}", remedy, path)
            rule = rules[name]
            items = tuple(value) if rule.many and isinstance(value, list | tuple) else (value,)
            if not all(map(rule.accepts, items)) or (not items and name == "root_loss"):
                remedy = f"Give {rule.expected}{', or a list of these' if rule.many else ''}."
                raise CoreftreeError(f"{name} cannot be {value!r}", remedy, path)
            checked[name] = items if rule.many else value
        return replace(self, **checked)


def read_config(path: StrPath) -> dict[str, Any]:
    """The settings in a TOML file. A path in it counts from that file's folder."""
    try:
        values = tomllib.loads("".join(text_pieces(str(path))))
    except tomllib.TOMLDecodeError as error:
        raise CoreftreeError(f"this is not TOML: {error}", "Write one `name = value` a line.", path) from None
    folder, templates, vectors = Path(path).parent, values.get("templates"), values.get("embeddings")
    if templates is not None:
        names = Settings().updated({"templates": templates}, path).templates
        values["templates"] = [str(folder / name) for name in names]
    if vectors and isinstance(vectors, str) and (beside := folder / vectors).exists():
        values["embeddings"] = str(beside.absolute())
    return values
