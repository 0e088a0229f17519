"""All that `encoder-trees` learns: adapters for the encoder's top layers, and a head that scores arcs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from coreftree.systems.encoder_trees.encoder import Adapter, Pretrained
from coreftree.systems.encoder_trees.passages import VIEWS, Candidates, Passage, Reading

_TEXT, _TRAITS, _PAIR, _LIKENESS = 192, 96, 160, 96
_DROPOUT, _ATTENTION_DROPOUT = 0.3, 0.1


class Shape(NamedTuple):
    tuned_layers: int
    adapter_rank: int
    mention_values: int
    pair_values: int


class Inputs(NamedTuple):
    """A batch of arcs, with the mentions that they join."""

    text: Tensor  # [mentions, _TEXT + _LIKENESS] what the head takes from the encoder's vectors
    traits: Tensor  # [mentions, _TRAITS] the sum of the embeddings of a mention's features
    antecedents: Tensor  # [arcs] rows of those mentions, or -1 for the root
    anaphors: Tensor
    comparisons: Tensor  # [arcs, _PAIR] the same for a pair's features, and the weighted attention


class Features(nn.Module):
    """The sum of the features' embeddings. With so few values, a product does it without a sort."""

    def __init__(self, values: int, size: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(0.05 * torch.randn(values, size))

    def forward(self, rows: Tensor) -> Tensor:
        counts = self.weight.new_zeros(len(rows), len(self.weight))
        return counts.scatter_add_(1, rows, counts.new_ones(rows.shape)) @ self.weight


class Head(nn.Module):
    def __init__(self, encoder: Pretrained, shape: Shape) -> None:
        super().__init__()
        size, mention = VIEWS * encoder.width, _TEXT + _TRAITS
        # A few of an encoder's dimensions are a hundred times larger than the rest.
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("deviation", torch.ones(size))
        self.traits = Features(shape.mention_values, _TRAITS)
        self.comparisons = Features(shape.pair_values, _PAIR)
        self.attention = nn.Linear(2 * encoder.heads * len(encoder.layers), _PAIR)
        self.text = nn.Linear(size, _TEXT)
        self.likeness = nn.Linear(encoder.width, _LIKENESS, bias=False)
        self.antecedent = nn.Linear(mention, _PAIR + _LIKENESS)
        self.anaphor = nn.Linear(mention, _PAIR + _LIKENESS)
        self.products = nn.Linear(2 * _LIKENESS, _PAIR, bias=False)
        self.link = nn.Sequential(nn.ReLU(), nn.Linear(_PAIR, 64), nn.ReLU(), nn.Linear(64, 1))
        self.alone = nn.Sequential(nn.Linear(mention, 128), nn.ReLU(), nn.Linear(128, 3))

    def project(self, views: Tensor) -> Tensor:
        views = functional.dropout((views - self.mean) / self.deviation, _DROPOUT, self.training)
        return torch.cat([self.text(views), self.likeness(views[:, : self.likeness.in_features])], 1)

    def inputs(self, candidates: Candidates, passage: Passage, reading: Reading, memory: Tensor) -> Inputs:
        """The arcs of a passage. `memory` has the views of the mentions of the passages before it."""
        device, own = self.mean.device, passage.own
        antecedents = candidates.antecedents[passage.arcs]
        earlier = np.unique(antecedents[(antecedents >= 0) & (antecedents < own.start)])
        rows = np.append(earlier, np.arange(own.start, own.stop))

        def indices(array: np.ndarray) -> Tensor:
            return torch.as_tensor(array, dtype=torch.long, device=device)

        attention = functional.dropout(reading.attention.to(self.mean), _ATTENTION_DROPOUT, self.training)
        comparisons = self.comparisons(indices(candidates.pair_features[passage.arcs]))
        return Inputs(
            self.project(torch.cat([memory[earlier].to(self.mean), reading.views.to(self.mean)])),
            self.traits(indices(candidates.mention_features[rows])),
            indices(np.where(antecedents < 0, -1, np.searchsorted(rows, antecedents))),
            indices(np.searchsorted(rows, candidates.anaphors[passage.arcs])),
            comparisons.index_add(0, indices(passage.inside), self.attention(attention)),
        )

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """Each arc's score, and each mention's log-odds of being in a chain."""
        text, likeness = inputs.text.split([_TEXT, _LIKENESS], 1)
        mentions = functional.dropout(
            functional.gelu(torch.cat([text, inputs.traits], 1)), _DROPOUT, self.training
        )
        root, i, j = inputs.antecedents < 0, inputs.antecedents.clamp(min=0), inputs.anaphors

        first, first_factors = self.antecedent(mentions).split([_PAIR, _LIKENESS], 1)
        second, second_factors = self.anaphor(mentions).split([_PAIR, _LIKENESS], 1)
        products = torch.cat([first_factors, likeness], 1).index_select(0, i)
        products = products * torch.cat([second_factors, likeness], 1).index_select(0, j)
        pairs = first.index_select(0, i) + second.index_select(0, j) + self.products(products)
        in_chain, new, referable = self.alone(mentions).T
        links = self.link(pairs + inputs.comparisons)[:, 0] + referable[i]
        return torch.where(root, new[j], links), in_chain


class EncoderNetwork(nn.Module):
    def __init__(self, encoder: Pretrained, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        tuned = encoder.layers[len(encoder.layers) - shape.tuned_layers :]
        self.adapters = nn.ModuleList(Adapter(layer, shape.adapter_rank) for layer in tuned)
        self.head = Head(encoder, shape)
        self.to(encoder.device)

    @classmethod
    def restore(cls, encoder: Pretrained, shape: Shape, arrays: Mapping[str, np.ndarray]) -> EncoderNetwork:
        # Building a network draws random numbers, which are the calling program's.
        with torch.random.fork_rng(devices=[]):
            network = cls(encoder, shape)
        try:
            network.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
        except RuntimeError:
            raise ValueError("the head does not fit the encoder") from None
        return network.eval().requires_grad_(False)

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: tensor.half().cpu().numpy() for name, tensor in self.state_dict().items()}

    @torch.no_grad()
    def read(self, encoder: Pretrained, passages: Sequence[Passage]) -> tuple[list[Reading], Tensor]:
        """Each passage's reading, and the views of all mentions."""
        return gathered([passage.read(encoder, self.adapters).kept() for passage in passages])

    @torch.no_grad()
    def scores(
        self, candidates: Candidates, passages: Sequence[Passage], readings: Sequence[Reading], memory: Tensor
    ) -> np.ndarray:
        scores = [
            self.head(self.head.inputs(candidates, passage, reading, memory))[0]
            for passage, reading in zip(passages, readings, strict=True)
        ]
        return torch.cat(scores).cpu().numpy()


def gathered(readings: Sequence[Reading]) -> tuple[list[Reading], Tensor]:
    """Move the views into one array, of which each reading keeps its slice."""
    memory = torch.cat([reading.views for reading in readings])
    slices = memory.split([len(reading.views) for reading in readings])
    return [reading._replace(views=views) for reading, views in zip(readings, slices, strict=True)], memory
