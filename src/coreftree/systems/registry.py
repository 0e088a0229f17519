"""The systems by name."""

from __future__ import annotations

from dataclasses import fields

from coreftree.errors import CoreftreeError
from coreftree.systems.berkeley.recipe import BERKELEY_FINAL, BERKELEY_SURFACE
from coreftree.systems.cort.recipe import CORT, CORT_NONLEXICAL
from coreftree.systems.deep_coref.recipe import DEEP_COREF
from coreftree.systems.encoder_trees.recipe import ENCODER_TREES
from coreftree.systems.latent_trees.recipe import LATENT_TREES
from coreftree.systems.sieves import SIEVES_SYSTEM
from coreftree.systems.softmax_trees.recipe import SOFTMAX_TREES
from coreftree.systems.system import System

SYSTEMS = {
    system.name: system
    for system in (
        SOFTMAX_TREES,
        ENCODER_TREES,
        LATENT_TREES,
        SIEVES_SYSTEM,
        BERKELEY_SURFACE,
        BERKELEY_FINAL,
        CORT,
        CORT_NONLEXICAL,
        DEEP_COREF,
    )
}
DEFAULT_SYSTEM = SOFTMAX_TREES.name
SETTING_NAMES = frozenset(item.name for system in SYSTEMS.values() for item in fields(system.settings))


def get_system(name: str) -> System:
    if name not in SYSTEMS:
        raise CoreftreeError(f"there is no system {name!r}", f"Choose from {', '.join(SYSTEMS)}.")
    return SYSTEMS[name]
