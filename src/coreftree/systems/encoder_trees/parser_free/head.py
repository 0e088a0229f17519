"""The network above the encoder, for NumPy's arrays and for PyTorch's. Scores are log-odds."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from coreftree.systems.encoder_trees.head import Array, Layers
from coreftree.systems.encoder_trees.parser_free import tags
from coreftree.systems.encoder_trees.parser_free.pairs import LONGEST, VALUES
from coreftree.systems.encoder_trees.parser_free.text import PLACES, Text, UnitWindow

_UNIT, _AROUND, _EDGE, _MENTION, _LIKENESS, _PAIR = 320, 160, 96, 320, 128, 128
SHORTLIST = 20
"""The number of a candidate's antecedents that are scored closely."""
OUT = -1e4
"""The score of what cannot be."""


def shapes(width: int) -> dict[str, tuple[int, ...]]:
    """Of each of the head's arrays, above an encoder of this width."""
    layers = {
        "pieces": (2 * _UNIT, width),
        "around.0": (_AROUND, 3 * _UNIT),
        "around.2": (_UNIT, _AROUND),
        "tags": (tags.SIZE, _UNIT),
        "types": (len(tags.TYPES), _UNIT),
        "edges": (2 * _EDGE + 3, _UNIT),
        "mention": (_MENTION, 3 * _UNIT),
        "antecedent": (_LIKENESS + _PAIR + 1, _MENTION),
        "anaphor": (_LIKENESS + _PAIR + 1, _MENTION),
        "link.1": (64, _PAIR),
        "link.3": (1, 64),
    }
    bare = {
        "form": (_UNIT, width),
        "products": (_PAIR, 2 * _LIKENESS),
        "places.table": (PLACES, _UNIT),
        "lengths.table": (LONGEST, 1),
        "widths.table": (LONGEST, _MENTION),
        "rough.table": (VALUES, 1),
        "close.table": (VALUES, _PAIR),
    }
    return {
        **dict.fromkeys(("mean", "deviation"), (width,)),
        **{f"{name}.weight": shape for name, shape in (layers | bare).items()},
        **{f"{name}.bias": shape[:1] for name, shape in layers.items()},
    }


class Roles(NamedTuple):
    """What each candidate brings to its arcs."""

    as_antecedent: Array
    as_anaphor: Array
    """[candidates, _LIKENESS + _PAIR + 1] The last column is added to the score of each of its arcs."""
    likeness: Array


class SpanHead(Layers):
    def units(
        self, text: Text, window: UnitWindow, states: Array, embed: Callable[[np.ndarray], Array]
    ) -> Array:
        """[own units, _UNIT] `embed` gives pieces' own vectors, which tell the units of one piece apart."""
        do, own = self.do, slice(window.start, window.end)
        # A few of an encoder's dimensions are a hundred times larger than the rest.
        pieces = self.linear(
            "pieces", do.dropout((states - self.weights["mean"]) / self.weights["deviation"])
        )
        first, last = window.edges
        forms, rows = np.unique(text.alone[own], return_inverse=True)
        vectors = do.take(pieces[:, :_UNIT], first) + do.take(pieces[:, _UNIT:], last)
        vectors = vectors + do.take(self.linear("form", embed(forms)), rows)
        vectors = do.gelu(vectors + do.embedded(self.weights["places.table.weight"], text.places[own]))
        padded = do.join([vectors[:1] * 0, vectors, vectors[:1] * 0], 0)
        around = do.gelu(self.linear("around.0", do.join([padded[:-2], vectors, padded[2:]], 1)))
        return vectors + self.linear("around.2", around)

    def spans(self, units: Array) -> tuple[Array, Array]:
        """[units, LONGEST] Whether each span is in a chain; and [units] how fit each unit is for a head."""
        do, edges, count = self.do, self.linear("edges", units), len(units)
        square = edges[:, :_EDGE] @ edges[:, _EDGE : 2 * _EDGE].T * _EDGE**-0.5
        last = np.minimum(np.arange(count)[:, None] + np.arange(LONGEST), count - 1)
        band = do.take(square.reshape(-1), (np.arange(count)[:, None] * count + last).ravel())
        opens, closes, heads = do.exact(edges[:, 2 * _EDGE :]).T
        band = (do.exact(band) + do.take(closes, last.ravel())).reshape(count, LONGEST) + opens[:, None]
        return band + self.weights["lengths.table.weight"][:, 0], heads

    def attention(self, heads: Array, start: np.ndarray, end: np.ndarray) -> Array:
        """[spans, units] The probability that each unit is each span's head."""
        places = np.arange(len(heads))
        outside = (places < start[:, None]) | (places >= end[:, None])
        return self.do.softmax(heads + self.do.array(outside * np.float32(OUT)))

    def mentions(self, units: Array, attention: Array, start: np.ndarray, end: np.ndarray) -> Array:
        do = self.do
        views = do.join([do.take(units, start), do.take(units, end - 1), attention @ units], 1)
        widths = do.take(self.weights["widths.table.weight"], np.minimum(end - start, LONGEST) - 1)
        return do.dropout(do.gelu(self.linear("mention", views) + widths))

    def roles(self, mentions: Array, in_chain: Array) -> Roles:
        """An arc is no likelier than that each of its ends is in a chain at all."""
        do, sides = self.do, []
        chance = do.log_sigmoid(in_chain)[:, None]
        for name in ("antecedent", "anaphor"):
            side = do.exact(self.linear(name, mentions))
            sides.append(do.join([side[:, :-1], side[:, -1:] + chance], 1))
        return Roles(sides[0], sides[1], mentions[:, :_LIKENESS])

    def rough(self, roles: Roles, anaphors: np.ndarray, pool: np.ndarray, features: np.ndarray) -> Array:
        """[anaphors, pool] A cheap score for every arc. The root's is 0."""
        do = self.do
        first, second = do.take(roles.as_antecedent, pool), do.take(roles.as_anaphor, anaphors)
        scores = do.exact(second[:, :_LIKENESS] @ first[:, :_LIKENESS].T) * _LIKENESS**-0.5
        stated = do.take(self.weights["rough.table.weight"][:, 0], features.ravel()).reshape(features.shape)
        later = do.array((pool >= anaphors[:, None]) * np.float32(OUT))
        return scores + first[:, -1] + second[:, -1:] + stated.sum(2) + later

    def close(
        self, roles: Roles, antecedents: np.ndarray, anaphors: np.ndarray, features: np.ndarray
    ) -> Array:
        """[arcs] What a closer look adds to the rough score."""
        do, ends = self.do, []
        for side, rows in ((roles.as_antecedent, antecedents), (roles.as_anaphor, anaphors)):
            distinct, rows = np.unique(rows, return_inverse=True)
            side, likeness = do.take(side, distinct), do.take(roles.likeness, distinct)
            factors = do.brief(do.join([side[:, :_LIKENESS], likeness], 1))
            ends.append((do.take(factors, rows), do.take(do.brief(side[:, _LIKENESS:-1]), rows)))
        (first, before), (second, after) = ends
        pairs = self.linear("products", first * second) + before + after
        pairs = pairs + do.embedded(self.weights["close.table.weight"], features)
        return do.exact(self.linear("link.3", do.relu(self.linear("link.1", do.relu(pairs)))))[:, 0]


def shortlist(rough: np.ndarray) -> np.ndarray:
    """[anaphors, at most SHORTLIST] The columns with the best scores."""
    if rough.shape[1] <= SHORTLIST:
        return np.tile(np.arange(rough.shape[1]), (len(rough), 1))
    return np.argpartition(-rough, SHORTLIST, 1)[:, :SHORTLIST]
