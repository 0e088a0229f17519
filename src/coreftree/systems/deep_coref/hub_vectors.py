"""A pretrained model's input embeddings, from a folder or the hub. Only two files are read, and none runs."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from coreftree.systems.hub_files import hub_file

REVISIONS = {"google-bert/bert-base-uncased": "86b5e0934494bd15c9632b12f734a8a67f723594"}
"""The commit of each model that is a default. Another name takes one as NAME@REVISION."""

_FILES = ("tokenizer.json", "model.safetensors")
# What BERT-like, GPT-2-like, LLaMA-like and T5-like models call the table.
_TABLES = ("word_embeddings.weight", "wte.weight", "embed_tokens.weight", "shared.weight")


def read_embeddings(name: str) -> tuple[str, np.ndarray]:
    """The tokenizer's description, and a vector for each of its pieces."""
    from safetensors import safe_open

    tokenizer, weights = (Path(name, file) if Path(name).is_dir() else _fetch(name, file) for file in _FILES)
    # PyTorch, unlike NumPy, reads bfloat16.
    with safe_open(weights, "pt") as tensors:
        key = next((key for key in tensors.keys() if key.endswith(_TABLES)), None)  # noqa: SIM118
        if key is None:
            raise ValueError("it has no table of word embeddings")
        return tokenizer.read_text("utf-8"), tensors.get_tensor(key).float().numpy()


def _fetch(name: str, file: str) -> Path:
    repository, _, revision = name.partition("@")
    return hub_file(repository, file, revision or REVISIONS.get(repository))
