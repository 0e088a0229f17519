"""A teacher's reading of each document, kept on disk so that it is made only once."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path

from safetensors.numpy import load_file, save

from coreftree.arcs.candidates import Arcs
from coreftree.files import atomic_write
from coreftree.systems.encoder_trees.scorer import EncoderScorer, Reading


class Teacher:
    def __init__(self, scorer: EncoderScorer, folder: Path) -> None:
        self.scorer, self._folder = scorer, folder
        folder.mkdir(exist_ok=True)
        self._digest = hashlib.sha256()
        for _, array in sorted(scorer.stored.part("head").items()):
            self._digest.update(array.tobytes())

    def __call__(self, arcs: Arcs) -> Reading:
        document, digest = arcs.mentions.tokens.document, self._digest.copy()
        digest.update(json.dumps([document.words, document.speakers, document.heads]).encode())
        digest.update(arcs.i.tobytes())
        path = self._folder / f"{digest.hexdigest()[:32]}.safetensors"
        if not path.exists():
            arrays = self.scorer.read(self.scorer.encode(arcs))._asdict()
            arrays |= {f"edges.{side}": scores for side, scores in enumerate(arrays.pop("edges"))}
            with atomic_write(path) as stream:
                stream.write(save(arrays))
        arrays = load_file(path)
        edges = tuple(arrays.pop(name) for name in ("edges.0", "edges.1") if name in arrays)
        return Reading(**arrays, edges=edges)
