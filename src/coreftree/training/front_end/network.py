"""The front end's network in PyTorch: its loss, its accuracy, and writing it out as plain weights."""

from __future__ import annotations

import json
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, relu

from coreftree.files import atomic_write
from coreftree.training.front_end.examples import (
    BATCH_TOKENS,
    DEPREL,
    ENTITY,
    FIRST,
    FREQUENCY,
    HEAD,
    IGNORE,
    TAG,
    VECTOR,
    VECTOR_WIDTH,
    WORD,
    FrontEndVocabulary,
)

LEARNED_WIDTH = 64
HIDDEN, LAYERS, SPLITTER_HIDDEN, ARC_WIDTH, LABEL_WIDTH, REACH = 160, 3, 64, 96, 128, 12


class TrainableNetwork(nn.Module):
    """The trainable twin of `coreftree.parsing.network`."""

    def __init__(self, vocabulary: FrontEndVocabulary, vectors: np.ndarray) -> None:
        super().__init__()
        self.vectors = torch.from_numpy(vectors).float() / 32
        # Starting at zero leaves a word that a fold never met just like an unknown one.
        self.learned = nn.EmbeddingBag(len(vocabulary.features), LEARNED_WIDTH, mode="sum", padding_idx=0)
        nn.init.zeros_(self.learned.weight)
        width, wide = VECTOR_WIDTH + LEARNED_WIDTH, 2 * HIDDEN
        # The treebanks' conventions differ a little. EWT is flagged, so that the unflagged model follows GUM.
        self.ewt_flag = nn.Parameter(torch.zeros(width))
        self.encoder = self._lstms([width] + [wide] * (LAYERS - 1), HIDDEN)
        self.splitter = self._lstms([width, 2 * SPLITTER_HIDDEN], SPLITTER_HIDDEN)
        self.first = nn.Linear(2 * SPLITTER_HIDDEN, 2)
        self.lexical = nn.Linear(wide + width, 160)
        self.tag = nn.Linear(160, len(vocabulary.tags))
        self.entity = nn.Linear(160, len(vocabulary.entities))
        self.dependent = nn.Linear(wide, ARC_WIDTH)
        self.governor = nn.Linear(wide, ARC_WIDTH)
        self.bilinear = nn.Linear(ARC_WIDTH, ARC_WIDTH)
        self.distance = nn.Linear(ARC_WIDTH, 2 * REACH + 1)
        self.pair = nn.Linear(2 * wide, LABEL_WIDTH)
        self.deprel = nn.Linear(LABEL_WIDTH, len(vocabulary.deprels))
        self.rate = 0.0

    @staticmethod
    def _lstms(widths: list[int], hidden: int) -> nn.ModuleList:
        return nn.ModuleList(nn.LSTM(width, hidden, bidirectional=True, batch_first=True) for width in widths)

    def drop(self, x: Tensor, share: float = 1.0) -> Tensor:
        rate = self.rate * share
        return x * ((torch.rand(x.shape) >= rate) / (1 - rate)) if self.training else x

    def embed(self, batch: Tensor) -> Tensor:
        vector, keys = batch[..., VECTOR], batch[..., WORD:].clone()
        if self.training:
            # Hiding rare words teaches the network what to do with unknown ones.
            chance, frequency = torch.rand(vector.shape), batch[..., FREQUENCY]
            keys[..., 0] *= chance > 0.06 + 3 / (4 + frequency)
            vector = vector * (chance > 0.04 + 0.25 / (1 + frequency))
        learned = self.learned(keys.flatten(0, 1)).view(*vector.shape, -1)
        flag = (batch[:, :1, ENTITY, None] == IGNORE) * self.ewt_flag
        return self.drop(torch.cat([self.vectors[vector], learned], -1), 0.7) + flag

    def encode(self, lstms: nn.ModuleList, x: Tensor) -> Tensor:
        x = lstms[0](x)[0]
        for lstm in lstms[1:]:
            x = x + lstm(self.drop(x))[0]
        return self.drop(x)

    def split(self, batch: Tensor) -> dict[int, Tensor]:
        return {FIRST: self.first(self.encode(self.splitter, self.embed(batch)))}

    def forward(self, batch: Tensor) -> dict[int, Tensor]:
        """The scores of each column's labels. Relations are scored on the true arcs."""
        inputs = self.embed(batch)
        x = self.encode(self.encoder, inputs)
        lexical = relu(self.lexical(torch.cat([x, inputs], -1)))
        dependent, governor = relu(self.dependent(x)), relu(self.governor(x))
        places = torch.arange(x.shape[1])
        offsets = (places[None] - places[:, None]).clamp(-REACH, REACH) + REACH
        arcs = self.bilinear(dependent) @ governor.transpose(1, 2)
        arcs = arcs + self.distance(dependent).gather(2, offsets.expand(len(x), -1, -1))
        heads = batch[..., HEAD].clamp(min=0) + torch.arange(len(x))[:, None] * x.shape[1]
        pairs = torch.cat([x, x.flatten(0, 1).index_select(0, heads.flatten()).view_as(x)], -1)
        return {
            TAG: self.tag(lexical),
            ENTITY: self.entity(lexical),
            HEAD: arcs,
            DEPREL: self.deprel(relu(self.pair(pairs))),
        }


def loss(scores: dict[int, Tensor], batch: Tensor) -> Tensor:
    total = sum(
        cross_entropy(score.flatten(0, 1), batch[..., column].flatten(), reduction="sum")
        for column, score in scores.items()
    )
    return total / BATCH_TOKENS


@torch.no_grad()
def evaluate(network: TrainableNetwork, dev: list[np.ndarray]) -> str:
    """Greedy accuracies, to watch training by. benchmarks/front_end.py scores the finished model."""
    network.eval()
    right: Counter[str] = Counter()
    for batch in map(torch.from_numpy, dev):
        hit = {column: score.argmax(-1) == batch[..., column] for column, score in network(batch).items()}
        counts = {"tag": hit[TAG], "entity": hit[ENTITY], "UAS": hit[HEAD], "LAS": hit[HEAD] & hit[DEPREL]}
        right.update({name: int(hits.sum()) for name, hits in counts.items()})
    network.train()
    tokens = sum((batch[..., HEAD] >= 0).sum() for batch in dev)
    return "  ".join(f"{name} {100 * count / tokens:.2f}" for name, count in right.items())


def export(
    network: TrainableNetwork, vocabulary: FrontEndVocabulary, vectors: np.ndarray, folder: Path
) -> None:
    arrays = {
        name: value.half().numpy() for name, value in network.state_dict().items() if name != "ewt_flag"
    }
    config = {
        "format": 1,
        "vector_scale": 1 / 32,
        "tags": list(vocabulary.tags),
        "deprels": list(vocabulary.deprels),
        "entity_types": list(vocabulary.entities),
    }
    contents = {
        "weights.safetensors": save({**arrays, "vectors": vectors}),
        "config.json": json.dumps(config, indent=1).encode(),
        "vocabulary.json": json.dumps(
            {"vectors": list(vocabulary.words), "features": list(vocabulary.features)}, separators=(",", ":")
        ).encode(),
    }
    for name, content in contents.items():
        with atomic_write(folder / name) as stream:
            stream.write(content)
