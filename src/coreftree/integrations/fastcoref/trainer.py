"""fastcoref's trainer. It trains a coreftree model from scratch on the same files."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from coreftree.document import Chain
from coreftree.errors import CoreftreeError, warn
from coreftree.files import StrPath
from coreftree.formats import read
from coreftree.integrations.fastcoref.modeling import OWN_MODELS
from coreftree.integrations.model_folder import MODEL_FILE
from coreftree.resolver.resolving import Resolver
from coreftree.scoring.metrics import score_clusters
from coreftree.training.train import train


@dataclass
class TrainingArgs:
    """`output_dir`, `overwrite_output_dir`, `epochs` and `seed` apply. The rest tune a transformer, and
    are accepted so that fastcoref's programs run."""

    model_name_or_path: str = ""
    output_dir: StrPath = ""
    overwrite_output_dir: bool = False
    learning_rate: float | None = None
    head_learning_rate: float | None = None
    dropout_prob: float | None = None
    weight_decay: float | None = None
    adam_beta1: float | None = None
    adam_beta2: float | None = None
    adam_epsilon: float | None = None
    epochs: float | None = None
    ffnn_size: int | None = None
    logging_steps: int | None = None
    eval_steps: int | None = None
    seed: int = 42
    max_span_length: int | None = None
    top_lambda: float | None = None
    cache_dir: str | None = None
    max_segment_len: int | None = None
    max_doc_len: int | None = None
    max_tokens_in_batch: int | None = None
    device: Any = None


class CorefTrainer:
    def __init__(
        self,
        args: TrainingArgs,
        train_file: StrPath,
        dev_file: StrPath | None = None,
        test_file: StrPath | None = None,
        nlp: Any = None,
    ) -> None:
        self.args = args
        self.resolver: Resolver | None = None
        self._train_file, self._dev_file = train_file, dev_file
        # Read now, so that a wrong path shows before the training and not after it.
        self._test = None if test_file is None else read(test_file)

    def train(self) -> None:
        """Train, and save the model in the folder `model` of `output_dir`."""
        args = self.args
        if args.model_name_or_path in OWN_MODELS:
            warn(f"{args.model_name_or_path} is not fine-tuned: the new model learns from your files alone")
        self.resolver = train(
            self._train_file,
            dev=self._dev_file,
            config={} if args.epochs is None else {"epochs": math.ceil(args.epochs)},
            seed=args.seed,
            output=self._output(),
            progress=lambda line: print(line, file=sys.stderr),
        )

    def _output(self) -> Path:
        if not self.args.output_dir:
            raise CoreftreeError("there is no output_dir", "Give TrainingArgs the folder for the model.")
        file = Path(self.args.output_dir, "model", MODEL_FILE)
        if file.exists() and not self.args.overwrite_output_dir:
            remedy = "Choose another output_dir, or set overwrite_output_dir=True."
            raise CoreftreeError("there is a model here already", remedy, file)
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            cause = f"cannot make the folder: {error.strerror}"
            raise CoreftreeError(cause, "Choose another output_dir.", file.parent) from None
        return file

    def evaluate(self, test: bool = False, prefix: str = "") -> dict[str, float]:
        """The means of MUC, B-cubed and CEAF-e on the dev or test file, from 0 to 1."""
        if self.resolver is None:
            raise CoreftreeError("there is no model to evaluate yet", "Call train() first.")
        documents = self._test if test else self._dev_file and read(self._dev_file)
        if not isinstance(documents, list):
            name = "test_file" if test else "dev_file"
            raise CoreftreeError(f"there is no {name} to evaluate on", f"Give CorefTrainer a {name}.")
        pairs = zip(documents, self.resolver.pipe(documents), strict=True)
        scores = score_clusters((_offsets(key.chains), _offsets(found.chains)) for key, found in pairs)
        results = {}
        for part in ("precision", "recall", "f1"):
            results[part] = fmean(getattr(s, part) for s in (scores.muc, scores.bcub, scores.ceafe)) / 100
            results[f"mention {part}"] = getattr(scores.mentions, part) / 100
        print(prefix, *(f"{name} {value:.3f}" for name, value in results.items()), sep="  ", file=sys.stderr)
        return results

    def push_to_hub(self, repo_name: str, organization: str | None = None) -> None:
        raise CoreftreeError("coreftree uploads nothing", f"Share the file model/{MODEL_FILE} of output_dir.")


def _offsets(chains: Iterable[Chain]) -> list[list[tuple[int, int]]]:
    return [[(mention.start, mention.end) for mention in chain] for chain in chains if len(chain) > 1]
