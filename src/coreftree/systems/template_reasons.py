"""What made a linear model prefer one arc to another.

A model has hundreds of templates, each with a small weight, and many read the same feature. So each
template's lead is credited to those of its features in which the two arcs differ, and a reason is
a feature's sum.
"""

from __future__ import annotations

import numpy as np

from coreftree.arcs.candidates import Arcs
from coreftree.arcs.features import Describer, FeatureEncoder
from coreftree.document.explanation import AGAINST, IN_FAVOUR, Reason
from coreftree.learning.graph import ROOT, Graph
from coreftree.learning.linear import Linear
from coreftree.systems.phrasing import about_runner_up

_COMMON = 0.15
"""A feature in more than this share of the templates is not worth repeating as a condition."""


class TemplateReasons:
    def __init__(self, encoder: FeatureEncoder, linear: Linear, weights: np.ndarray) -> None:
        self._encoder, self._linear, self._weights = encoder, linear, weights
        space = encoder.space
        self._names = [*space.pair, *(f"{name}_{side}" for side in "ij" for name in space.mention)]
        columns = {name: column for column, name in enumerate(self._names)}
        # One entry for each feature of each template.
        entries = [(row, columns[name]) for row, names in enumerate(linear.templates) for name in names]
        self._templates, self._features = np.array(entries).T
        self._uses = np.bincount(self._features)
        most = max(_COMMON * len(linear.templates), 20)
        self._contexts = {self._names[column] for column in np.flatnonzero(self._uses > most)}

    def __call__(self, arcs: Arcs, graph: Graph, chosen: int, rival: int) -> tuple[Reason, ...]:
        if chosen == rival:
            return ()
        credits = self._credits(graph, np.array([chosen, rival]))
        totals = np.bincount(self._features, credits, len(self._names))
        describe = Describer(self._encoder, arcs)

        def phrase(name: str) -> str:
            return describe(name, chosen) or about_runner_up(describe(name, rival))

        reasons = []
        for sign, count in ((1, IN_FAVOUR), (-1, AGAINST)):
            for feature in np.argsort(-sign * totals, kind="stable")[:count].tolist():
                total, name = float(totals[feature]), self._names[feature]
                if sign * total <= 0 or not (own := phrase(name)):
                    continue
                entry = np.argmax(sign * credits * (self._features == feature))
                template = self._linear.templates[self._templates[entry]]
                # Where one template gives most of the weight, its other conditions are part of the reason.
                others = template if credits[entry] / total > 0.5 else ()
                context = (phrase(other) for other in others if other not in self._contexts)
                conditions = tuple(dict.fromkeys(filter(None, (own, *context))))
                reasons.append(Reason(conditions, total, " + ".join(template)))
        return tuple(reasons)

    def _credits(self, graph: Graph, pair: np.ndarray) -> np.ndarray:
        """Each entry's share of the first arc's lead over the second."""
        linear, antecedents = self._linear, graph.antecedents[pair]
        weights = self._weights[linear.slots(graph, pair)] * ((antecedents != ROOT) | linear.root_features)
        mentions = graph.mention_values
        values = np.concatenate([graph.pair_values[:, pair], mentions[:, antecedents], 0 * mentions[:, :2]])
        differs = (values[:, 0] != values[:, 1])[self._features]
        # A template of the anaphor's features alone still tells the root from a link.
        anaphor_only = np.bincount(self._templates, differs)[self._templates] == 0
        # A feature that is the context of many templates is seldom the point of one.
        shares = (differs | anaphor_only) / self._uses[self._features]
        leads = (weights[:, 0] - weights[:, 1]) / np.bincount(self._templates, shares)
        return shares * leads[self._templates]
