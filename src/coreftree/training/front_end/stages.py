"""The stages of the front end's training: EWT alone, one fold of GUM, and then all of it."""

from __future__ import annotations

import gzip
import random
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn

from coreftree.files import atomic_write
from coreftree.training.front_end.examples import (
    RENAMINGS,
    ROUGHNESS,
    FrontEndVocabulary,
    Variants,
    by_length,
    given_names,
    rename,
    roughen,
    shrink_vectors,
    windows,
)
from coreftree.training.front_end.network import TrainableNetwork, evaluate, export, loss
from coreftree.training.front_end.treebanks import Sentence, read_conllu, read_gum

SPLITTER_EVERY = 4


@dataclass
class Stage:
    name: str
    start: str | None
    """The stage whose weights this one starts from."""
    documents: list[str]
    ewt_share: float
    steps: int
    dropout: float
    peak_rate: float
    last_rate: float = 0.0
    renamed: float = 0.0
    """The odds that a sentence is drawn with other names in it."""

    def rate(self, step: int) -> float:
        decay = min(1.0, (1 - step / self.steps) / 0.7)
        return min(1.0, step / 60) * (self.last_rate + (self.peak_rate - self.last_rate) * decay)


def sentence_batches(gum: list[Variants], ewt: list[Variants], stage: Stage) -> Iterator[np.ndarray]:
    weights = [*ROUGHNESS, *[stage.renamed / RENAMINGS] * RENAMINGS]
    while True:
        epoch = gum + random.sample(ewt, int(len(ewt) * stage.ewt_share))
        random.shuffle(epoch)
        batches = by_length([random.choices(variants, weights)[0] for variants in epoch])
        random.shuffle(batches)
        yield from batches


def train(
    stage: Stage, network: TrainableNetwork, gum: list[Variants], ewt: list[Variants], work: Path
) -> Iterator[int]:
    """Run what is left of a stage, yielding the step after each checkpoint."""
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.95), weight_decay=0.04, fused=True)
    checkpoint, done = work / f"{stage.name}.pt", 0
    if checkpoint.exists():
        state = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
        done = state["step"]
    elif stage.start:
        network.load_state_dict(torch.load(work / f"{stage.start}.pt", weights_only=True)["network"])
    random.seed(f"{stage.name} {done}")
    torch.manual_seed(random.getrandbits(32))
    network.rate = stage.dropout
    batches = sentence_batches(gum, ewt, stage)
    for step in range(done + 1, stage.steps + 1):
        optimiser.param_groups[0]["lr"] = stage.rate(step)
        batch = torch.from_numpy(next(batches))
        loss(network(batch), batch).backward()
        if step % SPLITTER_EVERY == 0:
            batch = torch.from_numpy(windows(gum, ewt))
            (4 * loss(network.split(batch), batch)).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        if step % 1000 == 0 or step == stage.steps:
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict(), "step": step}
            with atomic_write(checkpoint) as stream:
                torch.save(state, stream)
            yield step


def build(data: Path, vocab: Path, work: Path, steps: int, left_out: Collection[str]) -> Iterator[str]:
    """Train every stage into `work`, without GUM's genres in `left_out`. Yields lines of progress."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    random.seed(0)

    splits = read_gum(data / "gum.tar.gz")
    names = sorted(name for name in splits["train"] if name.split("_")[1] not in left_out)
    ewt_text = gzip.decompress((data / "ud" / "en_ewt-train.conllu.gz").read_bytes()).decode()
    ewt_sentences = list(read_conllu(ewt_text, entities=False))
    words, vectors = shrink_vectors(vocab)
    vocabulary = FrontEndVocabulary(
        ewt_sentences + [s for name in names for s in splits["train"][name]], words
    )

    people = given_names([s for name in names for s in splits["train"][name]], words, vectors)

    def encode(sentences: list[Sentence]) -> list[Variants]:
        variants = (roughen(s) + [rename(s, people) for _ in range(RENAMINGS)] for s in sentences)
        return [list(map(vocabulary.encode, some)) for some in variants]

    ewt, gum = encode(ewt_sentences), {name: encode(splits["train"][name]) for name in names}
    dev = by_length([vocabulary.encode(s) for document in splits["dev"].values() for s in document])
    network = TrainableNetwork(vocabulary, vectors)
    for stage in (
        Stage("ewt", None, [], 1.0, 1500, 0.1, 4e-3, 2e-3),
        Stage("fold-1", "ewt", names[1::2], 0.4, 1400, 0.15, 3e-3),
        Stage("final", "fold-1", names, 0.7, steps, 0.28, 2.5e-3, renamed=0.4),
    ):
        folder = work / stage.name
        folder.mkdir(parents=True, exist_ok=True)
        seen = [sentence for name in stage.documents for sentence in gum[name]]
        for step in train(stage, network, seen, ewt, work):
            export(network, vocabulary, vectors, folder)
            spent = f"{time.process_time():.0f} CPU s"
            yield f"{stage.name} {step}/{stage.steps}  {spent}  {evaluate(network, dev)}"
