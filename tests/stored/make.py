"""Stores what release 0.1.0 stores. With that release and its neural extra installed:

PYTHONPATH=tests python tests/stored/make.py
"""

import gzip
import json
import os
import pickle
import shutil
import string
import tempfile
from pathlib import Path

import numpy as np
import spacy
import torch
import transformers
from spacy.tokens import DocBin
from stored.pins import ENCODER, FILES, FOLDER, PROBES, TEXT, annotations, links, load, predictions
from treebank import as_dependencies, stories

import coreftree
from coreftree.integrations import fastcoref, neuralcoref

TRAIN, DEV = stories(30, seed=0), stories(6, seed=1)
WORDS = sorted({word.lower() for story in TRAIN for word in story.words})
LINEAR = {"hash_bits": 10, "epochs": 3, "root_loss": 1.5}


def store(name, data):
    Path(f"{name}.gz").write_bytes(gzip.compress(data, mtime=0))


def pin(name, rows):
    Path(f"{name}-1.json").write_text("[\n" + ",\n".join(map(json.dumps, rows)) + "\n]\n")


def make_encoder(work):
    letters = string.ascii_lowercase + string.punctuation
    special = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]"]
    pieces = [*special, *letters, *(f"##{letter}" for letter in letters), *(w for w in WORDS if len(w) > 1)]
    (work / "vocab.txt").write_text("\n".join(pieces))
    transformers.BertTokenizerFast.from_pretrained(work).save_pretrained(ENCODER)
    sizes = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 32}
    config = transformers.BertConfig(
        vocab_size=len(pieces), max_position_embeddings=130, pad_token_id=1, initializer_range=0.3, **sizes
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(ENCODER)


def make_vectors(path):
    vectors = np.random.default_rng(0).standard_normal((len(WORDS), 4))
    rows = (" ".join([word, *map("{:.2f}".format, row)]) for word, row in zip(WORDS, vectors, strict=True))
    path.write_text("\n".join([f"{len(WORDS)} 4", *rows]) + "\n")


def train(name, system, config, *, dependencies=False, **options):
    corpus, dev = ([as_dependencies(d) if dependencies else d for d in split] for split in (TRAIN, DEV))
    config = {**config, "sources": ["tests/treebank.py"]}
    resolver = coreftree.train(corpus, dev=dev, system=system, config=config, **options)
    if system == "encoder-trees":
        # Training notes the folder's absolute path, which would not hold in another checkout.
        object.__setattr__(resolver._model.scorer.reader, "name", ENCODER)
    path = Path(f"{name}.coreftree")
    resolver.save(path)
    store(f"{name}-1.coreftree", path.read_bytes())
    path.unlink()


def make_models(work):
    make_encoder(work)
    make_vectors(Path("vectors.txt"))
    adapters = {"encoder": ENCODER, "tuned_layers": 2, "adapter_rank": 2, "learning_rate": 0.003, "epochs": 2}
    configs = {
        "berkeley-surface": LINEAR,
        "cort-nonlexical": LINEAR,
        "deep-coref": {"embeddings": "vectors.txt", "epochs": 3},
        "encoder-trees": adapters,
    }
    for system, config in configs.items():
        train(system, system, config, dependencies=PROBES[system].endswith("u"))
        pin(system, predictions(system))
    Path("vectors.txt").unlink()
    train("predicted-layers", "softmax-trees", {**LINEAR, "hash_bits": 13}, layers="predicted")
    pin("predicted-layers", links(load("predicted-layers")(TEXT)))


def make_pickles(work):
    resolver = load("predicted-layers")
    result = resolver(TEXT)
    documents = []
    for name in FILES:
        coreftree.write([as_dependencies(DEV[0]) if name.endswith("u") else DEV[0]], work / name)
        documents += coreftree.read(work / name)
    values = {
        "resolver": resolver,
        "named-resolvers": [coreftree.load(name) for name in ("en", "xx", "sieves")],
        "documents": documents,
        "result": result,
        "returned": {
            "rewritten": result.rewrite(threshold=0),
            "explanation": result.explain(result.links[0].anaphor),
            "scores": coreftree.score(documents[0], documents[0], versus=documents[0]),
            "error": coreftree.CoreftreeError("a cause", "A remedy.", "a.txt", 3),
            "fastcoref": fastcoref.CorefResult(TEXT, result),
        },
    }
    for name, value in values.items():
        store(f"{name}-1.pickle", pickle.dumps(value))


def make_pipeline(work):
    load("predicted-layers").save("gone.coreftree")
    nlp = spacy.blank("xx")
    nlp.add_pipe("coreftree", config={"model": "gone.coreftree"})
    nlp.add_pipe("fastcoref", config={"model_path": "gone.coreftree"})
    neuralcoref.add_to_pipe(nlp, model="gone.coreftree", conv_dict={"Costa": ["woman"]})
    doc = nlp(TEXT)
    nlp.to_disk(work / "pipeline")
    Path("gone.coreftree").unlink()
    shutil.make_archive("spacy-pipeline-1", "xztar", work / "pipeline")
    store("spacy-docs-1.spacy", DocBin(docs=[doc], store_user_data=True).to_bytes())
    store("spacy-component-1.pickle", pickle.dumps(nlp.get_pipe("coreftree")))
    pin("spacy", [annotations(doc)])


def make_bundled():
    """What holds only the name `en`."""
    nlp = spacy.blank("xx")
    component = nlp.add_pipe("coreftree")
    store("spacy-en-1.component", component.to_bytes())
    pin("en", links(component.resolver(TEXT)))


if __name__ == "__main__":
    os.chdir(FOLDER)
    with tempfile.TemporaryDirectory() as folder:
        make_models(Path(folder))
        make_pickles(Path(folder))
        make_pipeline(Path(folder))
    make_bundled()
