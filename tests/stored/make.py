"""Stores what a release stores. This wrote the files of release 2, with 4ae6d44 and its extras installed:

PYTHONPATH=tests python tests/stored/make.py
"""

import gzip
import json
import os
import pickle
import re
import shutil
import tempfile
from pathlib import Path

import spacy
from spacy.tokens import DocBin
from stored.pins import ENCODER, FOLDER, PROBES, TEXT, annotations, arc_scores, contents, links, load
from treebank import as_dependencies, stories

import coreftree
from coreftree.integrations import neuralcoref
from coreftree.integrations.fastcoref import spacy_component  # noqa: F401
from coreftree.resolver.internals import model_of
from coreftree.resolver.model_file import to_bytes
from coreftree.training.distilling import distil

RELEASE = 2
TRAIN, DEV = stories(30, seed=0), stories(6, seed=1)
LINEAR = {"hash_bits": 13, "epochs": 3, "root_loss": 1.5}
KNOWN = [{"name": "Maria Costa", "aliases": ["the painter"], "type": "person", "gender": "female", "id": 7}]
MARKED_UP = {
    "page.html": "<h1>Boats</h1><p><b>Maria</b> Costa painted a boat.</p><p>She sold it.</p>",
    "notes.md": "# Boats\n\n**Maria Costa** painted a boat. She sold it with `sell(it)`.\n",
    "film.srt": "1\n00:00:01,000 --> 00:00:02,000\nMaria Costa left.\n\n"
    "2\n00:00:03,000 --> 00:00:04,000\nShe was tired.\n",
    "mail.eml": "From: John Weber <john@example.org>\nSubject: Boats\n\nMaria Costa left. She was tired.\n",
    "table.csv": "id,text,year\nfirst,Maria Costa left. She was tired.,2004\n",
    "talk.txt": "John Weber: I met Maria Costa.\nEva Lind: Did she sell it?\nJohn Weber: She did.\n",
}
ANNOTATED = {
    "story.conll": None,
    "story.conllu": None,
    "story.jsonlines": None,
    "story.jsonl": None,
    "story.ann": "brat",
    "story.tsv": "webanno",
    "tasks.json": "label-studio",
}


def store(name, extension, data):
    Path(f"{name}-{RELEASE}.{extension}.gz").write_bytes(gzip.compress(data, mtime=0))


def pin(name, values):
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in values.items())
    Path(f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def train(name, system, config, corpus=TRAIN, dev=DEV, **options):
    config = {**config, "sources": ["tests/treebank.py"]}
    model = model_of(coreftree.train(corpus, dev=dev, system=system, config=config, **options))
    if system == "encoder-trees":
        # Training notes the folder's absolute path, which would not hold in another checkout.
        network = model.scorer.stored
        object.__setattr__(network, "design", network.design._replace(encoder=ENCODER))
    store(name, "coreftree", to_bytes(model))
    return model


def with_foreign_tags(documents, path):
    """Each tag gets an X before it, so that training must learn what the tags mean."""
    coreftree.write(documents, path)
    path.write_text(re.sub(r"(?m)^((?:[^#\s]\S*[ \t]+)(?:\S+[ \t]+){3})", r"\1X", path.read_text()))
    return path


def make_models(work):
    train("latent-trees", "latent-trees", {**LINEAR, "hash_bits": 10})
    train("predicted-layers", "softmax-trees", LINEAR, layers="predicted")
    with_foreign_tags(coreftree.read("probe.conll"), Path("probe-tags.conll"))
    foreign = with_foreign_tags(TRAIN, work / "foreign.conll")
    tagged = train("learned-tags", "softmax-trees", LINEAR, foreign, None, language="de")
    assert tagged.pipeline.language.tag_set
    corpus, dev = ([as_dependencies(story) for story in split] for split in (TRAIN[:20], DEV[:4]))
    network = {"encoder": ENCODER, "learning_rate": 0.003}
    adapters = {**network, "tuned_layers": 2, "adapter_rank": 2, "epochs": 2}
    teacher = train("adapters", "encoder-trees", adapters, corpus, dev)
    texts = [story.with_chains(()) for story in corpus]
    student = distil(texts, teacher, config={**network, "encoder_neurons": 16, "sources": ["treebank.py"]})
    store("distilled", "coreftree", to_bytes(student))
    pin("arc-scores", {name: arc_scores(name) for name in PROBES})


def make_pickles(work):
    resolver, fast = load(f"predicted-layers-{RELEASE}"), coreftree.load("en-fast")
    for name, text in MARKED_UP.items():
        (work / name).write_text(text)
    for name, format in ANNOTATED.items():
        coreftree.write(
            [as_dependencies(DEV[0]) if name.endswith("u") else DEV[0]], work / name, format=format
        )
    documents = {name: next(iter(coreftree.read(work / name))) for name in (*MARKED_UP, *ANNOTATED)}
    results = {
        "own model": resolver(TEXT),
        "known": fast(TEXT, known=KNOWN, author="John Weber"),
        "network": coreftree.load("en")(TEXT),
        **{name: fast(documents[name]) for name in MARKED_UP},
    }
    result = results["known"]
    chat = [{"role": "user", "content": text} for text in ("Who is Maria Costa?", "Where does she live?")]
    values = {
        "resolver": resolver,
        "named-resolvers": [coreftree.load(n) for n in ("en", "en-fast", "xx", "zh", "ar", "sieves")],
        "documents": documents,
        "results": results,
        "returned": {
            "entities": result.entities,
            "chunks": result.chunks(size=60),
            "rewritten": result.rewrite(threshold=0),
            "standalone": fast.standalone(chat),
            "explanation": result.explain(result.links[0].anaphor),
            "scores": coreftree.score(DEV[0], DEV[0], versus=DEV[0]),
        },
    }
    for name, value in values.items():
        store(name, "pickle", pickle.dumps(value))
    pin(f"documents-{RELEASE}", {name: contents(document) for name, document in documents.items()})
    pin(f"results-{RELEASE}", {k: [contents(r.document), links(r)] for k, r in results.items()})
    returned = values["returned"]
    pin(f"returned-{RELEASE}", {k: [one.to_dict() for one in returned[k]] for k in ("entities", "chunks")})


def make_pipeline(work):
    load(f"predicted-layers-{RELEASE}").save("gone.coreftree")
    nlp = spacy.blank("xx")
    nlp.add_pipe("coreftree", config={"model": "gone.coreftree"})
    nlp.add_pipe("fastcoref", config={"model_path": "en-fast"})
    neuralcoref.add_to_pipe(nlp, model="en-fast").get_pipe("neuralcoref").set_conv_dict({"Costa": ["woman"]})
    doc = nlp(TEXT)
    nlp.to_disk(work / "pipeline")
    Path("gone.coreftree").unlink()
    shutil.make_archive(f"spacy-pipeline-{RELEASE}", "xztar", work / "pipeline")
    store("spacy-docs", "spacy", DocBin(docs=[doc], store_user_data=True).to_bytes())
    store("spacy-component", "pickle", pickle.dumps(nlp.get_pipe("coreftree")))
    pin(f"spacy-{RELEASE}", annotations(doc))


if __name__ == "__main__":
    os.chdir(FOLDER)
    with tempfile.TemporaryDirectory() as folder:
        make_models(Path(folder))
        make_pickles(Path(folder))
        make_pipeline(Path(folder))
