"""Fetching a pretrained encoder from the Hugging Face hub or a folder. No code comes with it."""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from coreftree.errors import CoreftreeError
from coreftree.systems import neural_extra
from coreftree.systems.encoder_trees.weights import ACTIVATIONS, Architecture, EncoderWeights
from coreftree.systems.hub_files import hub_file

REVISIONS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "FacebookAI/roberta-large": "722cf37b1afa9454edce342e7895e588b6ff1d59",
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
"""Of the encoders that the defaults and the bundled models name. A model stores the revision of any other."""

_FAMILY = ("bert", "camembert", "electra", "roberta", "xlm-roberta")
_TOKENIZER_FILES = (
    "tokenizer_config.json",
    "vocab.txt",
    "vocab.json",
    "merges.txt",
    "sentencepiece.bpe.model",
)
_SHORTEST_INPUT = 128
_PARTS = {
    "query": "attention.self.query", "key": "attention.self.key", "value": "attention.self.value",
    "mix": "attention.output.dense", "mixed": "attention.output.LayerNorm", "widen": "intermediate.dense",
    "narrow": "output.dense", "narrowed": "output.LayerNorm",
}  # fmt: skip


class Repository:
    """The files of one revision of a hub model, or of a folder."""

    def __init__(self, name: str, revision: str | None = None) -> None:
        self.name, self.local = name, Path(name).is_dir()
        self.revision = None if self.local else revision or REVISIONS.get(name)

    def file(self, name: str) -> Path:
        """Raises FileNotFoundError if there is none."""
        if self.local:
            return Path(self.name, name).resolve(strict=True)
        path = hub_file(self.name, name, self.revision)
        self.revision = path.parent.name
        return path

    def load(self, layers: int) -> EncoderWeights:
        """At most `layers` layers, from the bottom."""
        try:
            config = json.loads(self.file("config.json").read_bytes())
            architecture = self._architecture(config, layers)
            arrays = _arranged(self._tensors(), config, architecture.layers)
            return EncoderWeights(architecture, self._tokenizer(), arrays)
        except CoreftreeError:
            raise
        except Exception as error:  # The hub, its HTTP client, tokenizers and safetensors share no class.
            reason = str(error).strip().partition("\n")[0][:200].rstrip(".")
        if self.local:
            remedy = "The folder needs config.json, model.safetensors and tokenizer.json."
            raise CoreftreeError(f"cannot load the encoder {self.name} ({reason})", remedy)
        raise CoreftreeError(
            f"cannot download the encoder {self.name} ({reason})",
            "Check the name and the connection, and try again. Offline, set COREFTREE_ENCODER to a folder "
            "with its config.json, model.safetensors and tokenizer.json.",
        )

    def _architecture(self, config: dict[str, Any], layers: int) -> Architecture:
        if (
            config["model_type"] not in _FAMILY
            or config.get("position_embedding_type", "absolute") != "absolute"
            or config["max_position_embeddings"] < _SHORTEST_INPUT
            or config["hidden_act"] not in ACTIVATIONS
        ):
            raise CoreftreeError(
                f"the encoder {self.name} is a {config['model_type']} model that coreftree cannot run",
                f"Choose from {', '.join(_FAMILY)}, with {_SHORTEST_INPUT} or more absolute positions.",
            )
        return Architecture(
            min(layers, config["num_hidden_layers"]),
            config["hidden_size"],
            config["num_attention_heads"],
            config["hidden_act"],
            config.get("layer_norm_eps", 1e-12),
        )

    def _tensors(self) -> dict[str, np.ndarray]:
        import ml_dtypes  # noqa: F401 (it teaches NumPy bfloat16)

        try:
            return load_file(self.file("model.safetensors"))
        except FileNotFoundError:
            try:
                shards = json.loads(self.file("model.safetensors.index.json").read_bytes())["weight_map"]
            except FileNotFoundError:
                raise FileNotFoundError("it has no model.safetensors") from None
        return {k: v for shard in set(shards.values()) for k, v in load_file(self.file(shard)).items()}

    def _tokenizer(self) -> str:
        try:
            return Tokenizer.from_file(str(self.file("tokenizer.json"))).to_str()
        except FileNotFoundError:
            # Stored models may name an encoder with only a vocab.txt, which transformers converts.
            neural_extra.require("an encoder without tokenizer.json", "transformers")
            from transformers import AutoTokenizer

            # From the files on disk, since its own requests would carry telemetry.
            for name in _TOKENIZER_FILES:
                with suppress(FileNotFoundError):
                    self.file(name)
            folder = self.file("config.json").parent
            tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            if len(tokenizer) <= len(tokenizer.all_special_ids):
                raise ValueError("its tokenizer has no vocabulary") from None
            return str(tokenizer.backend_tokenizer.to_str())


def _arranged(tensors: dict[str, np.ndarray], config: dict[str, Any], layers: int) -> dict[str, np.ndarray]:
    """The arrays under our names."""
    prefix = next((key for key in tensors if key.endswith("embeddings.word_embeddings.weight")), "")
    prefix = prefix.removesuffix("embeddings.word_embeddings.weight")
    renamed = {
        key.removeprefix(prefix).replace(".gamma", ".weight").replace(".beta", ".bias"): tensor
        for key, tensor in tensors.items()
    }

    def take(key: str) -> np.ndarray:
        if key not in renamed:
            raise ValueError(f"its weights lack {key}")
        return renamed[key].astype(np.float32, copy=False)

    parts = {"norm": "embeddings.LayerNorm"}
    if "embeddings_project.weight" in renamed:
        parts["project"] = "embeddings_project"
    parts |= {f"{n}.{ours}": f"encoder.layer.{n}.{_PARTS[ours]}" for n in range(layers) for ours in _PARTS}
    arrays = {
        f"{ours}.{kind}": take(f"{parts[ours]}.{kind}") for ours in parts for kind in ("weight", "bias")
    }
    arrays["words.weight"] = take("embeddings.word_embeddings.weight")
    # RoBERTa and its kin count positions from after the padding's number.
    first = 0 if config["model_type"] in ("bert", "electra") else config.get("pad_token_id", 1) + 1
    positions = take("embeddings.position_embeddings.weight")
    positions = positions[first : first + len(positions) - 2]
    arrays["positions.weight"] = positions + take("embeddings.token_type_embeddings.weight")[0]
    return arrays
