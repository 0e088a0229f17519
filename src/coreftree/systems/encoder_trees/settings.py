"""The settings that only `encoder-trees` reads; docs/encoder-trees.md says what each does."""

from __future__ import annotations

from dataclasses import dataclass

from coreftree.systems.settings import Settings, count, flag, number, string


@dataclass(frozen=True)
class EncoderSettings(Settings):
    encoder: str = string("FacebookAI/roberta-base")
    encoder_layers: int = count(12, 1, 96)
    tuned_layers: int = count(4, 0, 96)
    adapter_rank: int = count(16, 0, 256)
    encoder_neurons: int = count(0, 0, 100_000)
    encoder_heads: int = count(0, 0, 1000)
    encoder_vocabulary: int = count(0, 0, 10_000_000)
    encoder_extents: bool = flag(False)
    encoder_bits: int = count(32, 8, 32)
    encoder_dropout: float = number(0.0, 0, 0.9)
    window: int = count(400, 64, 4000)
    batch: int = count(300, 1, 100_000)
    auxiliary_epochs: int = count(1, 0, 1000)
    processes: int = count(1, 1, 64)
