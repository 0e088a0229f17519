"""A pretrained encoder of the BERT family: fetching it, and running its layers with low-rank adapters."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor, nn
from torch.nn import functional

from coreftree.errors import CoreftreeError

_FAMILY = ("bert", "camembert", "electra", "roberta", "xlm-roberta")
_MATRICES = {
    "query": "attention.self.query", "key": "attention.self.key", "value": "attention.self.value",
    "mix": "attention.output.dense", "widen": "intermediate.dense", "narrow": "output.dense",
}  # fmt: skip
_SHORTEST_INPUT = 128
_loading = threading.Lock()


class Adapter(nn.Module):
    """LoRA (Hu et al. 2022) on the six matrices of one layer. It starts as no change."""

    def __init__(self, layer: nn.Module, rank: int) -> None:
        super().__init__()
        shapes = {name: layer.get_submodule(path).weight.shape for name, path in _MATRICES.items()}
        self.down = nn.ParameterDict({name: torch.randn(rank, n) / n**0.5 for name, (_, n) in shapes.items()})
        self.up = nn.ParameterDict({name: torch.zeros(n, rank) for name, (n, _) in shapes.items()})


class Pretrained:
    """The tokenizer and the lowest layers of an encoder. It never changes, so threads may share it."""

    def __init__(self, tokenizer: Any, model: Any) -> None:
        self.device = _device()
        self._model = model.eval().requires_grad_(False).to(self.device)
        self._tokenizer = tokenizer.backend_tokenizer
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # "<s>" in a user's text is text.
        self._tokenizer.encode_special_tokens = True
        self._unknown: int = tokenizer.unk_token_id
        self.opening: int = tokenizer.cls_token_id
        self.closing: int = tokenizer.sep_token_id
        self.layers: nn.ModuleList = model.encoder.layer
        self.width: int = model.config.hidden_size
        self.heads: int = model.config.num_attention_heads
        # Two positions go to the marks, and RoBERTa never uses its first two.
        self.longest: int = model.config.max_position_embeddings - 4
        self.fingerprint: float = self.layers[-1].output.dense.weight.cpu().double().abs().sum().item()
        """Tells these weights from others under the same name."""

    def split(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids or [self._unknown]

    def embed(self, pieces: Tensor) -> Tensor:
        states = self._model.embeddings(input_ids=pieces[None])[0]
        return getattr(self._model, "embeddings_project", nn.Identity())(states)

    def run(
        self,
        number: int,
        states: Tensor,
        pooling: Tensor,
        adapter: Adapter | None = None,
        wanted: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        """One layer on one window. `pooling` [mentions, pieces] marks the pieces of each mention.

        Gives the new states, and [heads, mentions, mentions] how much each mention attends to each other.
        Given `wanted`, which must hold the mentions' pieces, only those states are new.
        The layer is spelled out because transformers gives attention only for all pairs, and slowly.
        """
        layer = self.layers[number]

        def apply(name: str, inputs: Tensor) -> Tensor:
            outputs = layer.get_submodule(_MATRICES[name])(inputs)
            if adapter is None:
                return outputs
            return outputs.addmm_(inputs @ adapter.down[name].T, adapter.up[name].T)

        rows = slice(None) if wanted is None else wanted
        own = states[rows]
        query, key, value = (
            apply(name, inputs).unflatten(1, (self.heads, -1)).transpose(0, 1)
            for name, inputs in (("query", own), ("key", states), ("value", states))
        )
        asking = pooling[:, rows] / (pooling.sum(1, keepdim=True) * query.shape[2] ** 0.5) @ query
        attention = (asking @ key.mT).softmax(2) @ pooling.T
        mixed = functional.scaled_dot_product_attention(query[None], key[None], value[None])[0]
        own = layer.attention.output.LayerNorm(own + apply("mix", mixed.transpose(0, 1).flatten(1)))
        wide = layer.intermediate.intermediate_act_fn(apply("widen", own))
        own = layer.output.LayerNorm(own + apply("narrow", wide))
        return own if wanted is None else states.index_copy(0, wanted, own), attention


def _device() -> torch.device:
    chosen = os.environ.get("COREFTREE_DEVICE") or ("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.zeros(1, device=chosen).cpu().to(chosen).device
    except (RuntimeError, AssertionError, ImportError):
        raise CoreftreeError(
            f"PyTorch cannot use the device {chosen!r}",
            "Set COREFTREE_DEVICE to cpu, or to a GPU such as cuda:0.",
        ) from None


@contextmanager
def quietly() -> Iterator[None]:
    """Transformers would list each weight of the layers that are left out."""
    logging = transformers.utils.logging
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def _fetch(name: str, layers: int, *, offline: bool) -> Pretrained:
    options = {"trust_remote_code": False, "local_files_only": offline}
    config = transformers.AutoConfig.from_pretrained(name, **options)
    if (
        config.model_type not in _FAMILY
        or getattr(config, "position_embedding_type", "absolute") != "absolute"
        or config.max_position_embeddings < _SHORTEST_INPUT
    ):
        raise CoreftreeError(
            f"the encoder {name} is a {config.model_type} model that coreftree cannot run",
            f"Choose from {', '.join(_FAMILY)}, with {_SHORTEST_INPUT} or more absolute positions.",
        )
    config.num_hidden_layers = min(layers, config.num_hidden_layers)
    model, report = transformers.AutoModel.from_pretrained(
        name, config=config, use_safetensors=True, output_loading_info=True, **options
    )
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler")):
        raise ValueError(f"its weights lack {missing[0]}")
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ValueError("its tokenizer has no vocabulary")
    return Pretrained(tokenizer, model.float())


@lru_cache(maxsize=2)
def _load(name: str, layers: int) -> Pretrained:
    # The copy on disk comes first: loading then needs no network, and a new upload changes nothing.
    for offline in (True, False):
        try:
            return _fetch(name, layers, offline=offline)
        except CoreftreeError:
            raise
        except Exception as error:  # The hub, its HTTP client, tokenizers and safetensors share no class.
            reason = str(error).strip().partition("\n")[0][:200].rstrip(".")
    if Path(name).is_dir():
        remedy = "The folder needs config.json, model.safetensors and tokenizer.json."
        raise CoreftreeError(f"cannot load the encoder {name} ({reason})", remedy)
    raise CoreftreeError(
        f"cannot download the encoder {name} ({reason})",
        "Check the name and the connection. Offline, set HF_HOME to a Hugging Face cache that has it.",
    )


def load_encoder(name: str, layers: int) -> Pretrained:
    """At most `layers` layers of a model on the Hugging Face hub or in a folder. No code comes with them."""
    with _loading, quietly():
        return _load(name, layers)
