"""The module paths that pickles of earlier releases name, answered by the modules that took their place."""

from __future__ import annotations

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

_NOW_IN = {
    "coreftree.entities.known": "coreftree.surface.known",
    "coreftree.metrics": "coreftree.scoring.metrics",
    "coreftree.metrics.formulas": "coreftree.scoring.metrics.formulas",
    "coreftree.metrics.scores": "coreftree.scoring.metrics.scores",
    "coreftree.metrics.significance": "coreftree.scoring.metrics.significance",
    "coreftree.presentation": "coreftree.views",
    "coreftree.presentation.explanation": "coreftree.document.explanation",
    "coreftree.presentation.rewritten": "coreftree.rewriting.rewritten",
    "coreftree.resolver.resolver": "coreftree.resolver.resolving coreftree.resolver.loading",
    "coreftree.systems.resolver": "coreftree.resolver.resolver",
    "coreftree.systems.result": "coreftree.resolver.result",
}


class _FormerPaths:
    """An import finder and loader. It comes last, so it is asked only about modules that no file holds."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name in _NOW_IN else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        for successor in _NOW_IN[module.__name__].split():
            names = vars(import_module(successor))
            vars(module).update({name: value for name, value in names.items() if not name.startswith("__")})


def install() -> None:
    sys.meta_path.append(_FormerPaths())
