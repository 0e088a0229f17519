"""What the modules that `Mentions` is built on may read of it."""

from __future__ import annotations

from typing import Protocol

import numpy as np

from coreftree.mentions.labels import Labels
from coreftree.mentions.tokens import Tokens


class MentionColumns(Protocol):
    tokens: Tokens
    index: np.ndarray
    start: np.ndarray
    end: np.ndarray
    head: np.ndarray
    length: np.ndarray
    pronoun: np.ndarray
    proper: np.ndarray
    coordinated: np.ndarray

    @property
    def name_start(self) -> np.ndarray: ...
    @property
    def name_end(self) -> np.ndarray: ...
    @property
    def determiner(self) -> Labels: ...
    @property
    def entity_type(self) -> Labels: ...
