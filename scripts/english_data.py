"""The labelled documents that the bundled English models learn from, parsed as they will meet them."""

from __future__ import annotations

import argparse
import gzip
import json
import re
import shutil
import tarfile
import tempfile
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save_file

import coreftree
from coreftree import Chain, Document, Mention
from coreftree.corpora import prepare
from coreftree.formats.json.chains import token_range
from coreftree.formats.provisional import with_tokens
from coreftree.parsing.front_end import BUNDLED, load_front_end
from coreftree.systems.encoder_trees.labels import entity_type

NON_COMMERCIAL = frozenset({"essay", "fiction", "letter", "podcast", "whow"})
SOURCES = {
    "gum": "OntoGUM train without its five non-commercial genres (Zeldes 2017; Zhu, Pradhan & Zeldes 2021; "
    "annotations CC BY 4.0; texts by genre CC BY, CC BY-SA 3.0 or public domain)",
    "entities": "GUM's own entity layer on the same documents (Zeldes 2017; CC BY 4.0)",
    "gap": "GAP development (Webster et al. 2018; Apache 2.0; texts CC BY-SA)",
    "knowref": "KnowRef (Emami et al. 2019; CC BY-SA 3.0)",
    "litbank": "LitBank train (Bamman, Lewke & Mansoor 2020; CC BY 4.0; texts public domain in the US)",
    "tne": "TNE train (Elazar et al. 2022; MIT; texts CC BY 2.5)",
    "lexicon": "Gender counts (Bergsma & Lin 2006; CC BY 3.0), gendered_words (CC BY 3.0 US), WordNet 3.0",
}
# With this much noise on its weights, the front end parses its own data about as well as it does new text.
_NOISE = 0.87


def commercial(documents: list[Document]) -> list[Document]:
    """Dev data too is cut to these, since confidences are fitted on it."""
    return [document for document in documents if document.id.split("_")[1] not in NON_COMMERCIAL]


def first_stage(work: Path, name: str) -> Path:
    """Where a build leaves a model that has seen none of the model-labelled chains."""
    work.mkdir(parents=True, exist_ok=True)
    return work / f"{name}-first-stage.coreftree"


def parsed(documents: Iterable[Document], folder: Path | None = None) -> list[Document]:
    return list(load_front_end(folder).parse(documents, keep_layers=False))


def roughly_parsed(documents: list[Document]) -> list[Document]:
    """For the documents that the front end was trained on, which it would parse too well."""
    weights, found, count = load_file(BUNDLED / "weights.safetensors"), {}, 8
    for part in range(count):
        random = np.random.default_rng(part)
        noisy = {
            name: (array * (1 + _NOISE * random.standard_normal(array.shape))).astype(array.dtype)
            for name, array in sorted(weights.items())
            if name.startswith(("encoder", "learned")) and array.ndim == 2
        }
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(BUNDLED, folder, dirs_exist_ok=True)
            save_file(weights | noisy, Path(folder, "weights.safetensors"))
            found |= {one.id: one for one in parsed(documents[part::count], Path(folder))}
    return [found[document.id] for document in documents]


def prepared(name: str, source: Path, file: str) -> list[Document]:
    with tempfile.TemporaryDirectory() as folder:
        prepare(name, folder, source=source)
        return coreftree.read(Path(folder) / file)


def ontogum(data: Path, split: str) -> list[Document]:
    return commercial(coreftree.read(data / "ontogum" / f"{split}.conllu.gz"))


def gum_entities(data: Path, documents: list[Document]) -> Iterator[Document]:
    """Each document with GUM's own chains, which have singletons and types."""
    with tarfile.open(data / "gum.tar.gz") as archive, tempfile.TemporaryDirectory() as folder:
        for member in archive:
            if "/dep/" in member.name and (stream := archive.extractfile(member)):
                Path(folder, Path(member.name).name).write_bytes(stream.read())
        for document in documents:
            (full,) = coreftree.read(Path(folder, f"{document.id}.conllu"))
            assert full.words == document.words
            yield replace(document, chains=full.chains, meta={"guidelines": "gum"})


def with_types(document: Document, typed: Document) -> Document:
    """Each mention gains the entity type of the same span in the other document."""
    types = {(m.token_start, m.token_end): entity_type(m) for chain in typed.chains for m in chain}

    def copied(mention: Mention) -> Mention:
        return replace(mention, fields=(("etype", types.get((mention.token_start, mention.token_end), "")),))

    return document.with_chains(Chain(tuple(map(copied, chain))) for chain in document.chains)


def gap(data: Path) -> list[Document]:
    return parsed(prepared("gap", data / "gap", "train.jsonl"))


def litbank(data: Path, split: str) -> list[Document]:
    meta = {"guidelines": "litbank", "unmarked": ["mentions"]}
    documents = prepared("litbank", data / "litbank.tar.gz", f"{split}.conll")
    return [replace(document, meta=meta, speakers=None) for document in documents]


def _tne_document(record: dict[str, Any]) -> Document:
    """With the breaks between paragraphs that the corpus's text has lost."""
    breaks = sorted(block["start_index"] for block in record["subtitles"] + record["paragraphs"])
    text = "\n\n".join(record["text"][a:b] for a, b in zip([0, *breaks], [*breaks, None], strict=True))
    clusters = [
        sorted((a + 2 * bisect_right(breaks, a), b + 2 * bisect_right(breaks, b - 1)) for a, b in cluster)
        for cluster in record["clusters"]
    ]
    meta = {"guidelines": "tne", "unmarked": ["mentions", "extents"]}
    document = Document.from_text(text, id=record["id"], meta=meta)
    document = with_tokens(document, spans=sorted(span for cluster in clusters for span in cluster))
    ranges = ([found for span in cluster if (found := token_range(document, *span))] for cluster in clusters)
    return document.with_chains(Chain(tuple(document.mention(*r) for r in some)) for some in ranges if some)


def tne(data: Path, split: str) -> Iterator[Document]:
    with gzip.open(data / "tne" / f"{split}.jsonl.gz") as lines:
        yield from map(_tne_document, map(json.loads, lines))


def knowref(data: Path) -> list[Document]:
    """As snippets like GAP's."""
    documents = []
    for number, item in enumerate(json.loads(gzip.decompress((data / "knowref.json.gz").read_bytes()))):
        before, pronoun, after = re.split(r"[\[\]]", item["sentence_with_pronoun"] + "[]")[:3]
        text, names = before + pronoun + after, [item[f"candidate{n}"][0] for n in (0, 1)]
        places = [re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) for name in names]
        candidates = [
            {"start": place.start(), "end": place.end(), "label": name == item["correct_candidate"][0]}
            for name, place in zip(names, places, strict=True)
            if place
        ]
        if pronoun and sorted(candidate["label"] for candidate in candidates) == [False, True]:
            meta = {"pronoun": {"start": len(before), "end": len(before + pronoun)}, "candidates": candidates}
            documents.append(Document.from_text(text, id=f"knowref-{number}", meta=meta))
    return parsed(documents)


def arguments(file: str | None, description: str) -> argparse.ArgumentParser:
    """The command line of a script that builds bundled files. `file` is the one for `--output`."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="holds the corpora; see docs/models.md")
    parser.add_argument("--work", type=Path, required=True, help="for checkpoints")
    if file:
        parser.add_argument("--output", type=Path, default=BUNDLED.parent / file)
    return parser
