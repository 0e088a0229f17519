"""The systems, one file each."""

from __future__ import annotations

from coreftree.errors import CoreftreeError
from coreftree.systems.recipes.berkeley import BERKELEY_FINAL, BERKELEY_SURFACE
from coreftree.systems.recipes.cort import CORT, CORT_NONLEXICAL
from coreftree.systems.recipes.deep_coref import DEEP_COREF
from coreftree.systems.recipes.encoder_trees import ENCODER_TREES
from coreftree.systems.recipes.latent_trees import LATENT_TREES
from coreftree.systems.recipes.sieves import SIEVES_SYSTEM
from coreftree.systems.recipes.softmax_trees import SOFTMAX_TREES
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


def get_system(name: str) -> System:
    if name not in SYSTEMS:
        raise CoreftreeError(f"there is no system {name!r}", f"Choose from {', '.join(SYSTEMS)}.")
    return SYSTEMS[name]
