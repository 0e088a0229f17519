"""Train the systems side by side, and print the tables of docs/comparison.md.

    python benchmarks/systems.py DATA WORK [--systems NAME...] [--parts trees words genres] [--folds N]

DATA holds ontogum/{train,dev,test}.conll.gz and wikicoref/key.conll.gz. Each model and result is kept in
WORK, so an interrupted run resumes; empty that folder after changing the code. Times are CPU seconds, so
set OMP_NUM_THREADS=1.
"""

import argparse
import json
import sys
import time
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path

import coreftree
from coreftree.audit.domains import domains
from coreftree.audit.overlap import overlap
from coreftree.audit.responses import Subject, score_answers, scores_of
from coreftree.audit.runs import make_folder
from coreftree.files import atomic_write
from coreftree.languages import get_language
from coreftree.resolver.layers import with_layers
from coreftree.scoring.metrics import DocumentCounts, paired_test

PARTS = ("trees", "words", "genres")
UNSEEN = "deep-coref-no-unseen"
# Each row's system, settings and parts. No model sees dev data: each runs its default number of epochs.
ROWS = {
    "sieves": ("sieves", {}, PARTS),
    "latent-trees": ("latent-trees", {"epochs": 15}, PARTS),
    "berkeley-surface": ("berkeley-surface", {}, PARTS),
    "berkeley-final": ("berkeley-final", {}, PARTS),
    "cort": ("cort", {}, PARTS),
    "cort-nonlexical": ("cort-nonlexical", {}, PARTS),
    "deep-coref": ("deep-coref", {}, PARTS),
    UNSEEN: ("deep-coref", {"unseen_vectors": False}, ("trees", "words")),
    "deep-coref-no-extra": ("deep-coref", {"without_features": ["extra"]}, ("trees",)),
    "softmax-trees": ("softmax-trees", {}, PARTS),
}
LEAST_DOCUMENTS = 10


def log(line):
    print(line, file=sys.stderr, flush=True)


class Benchmark:
    def __init__(self, data, work, folds):
        self.files = {split: data / "ontogum" / f"{split}.conll.gz" for split in ("train", "dev", "test")}
        self.files["wikicoref"] = data / "wikicoref" / "key.conll.gz"
        self.work, self.folds, self._documents = make_folder(work), folds, {}

    def kept(self, name, compute):
        path = self.work / f"{name}.json"
        if not path.exists():
            log(name)
            result = json.dumps(compute())
            with atomic_write(path) as stream:
                stream.write(result.encode())
        return json.loads(path.read_bytes())

    def documents(self, corpus, part):
        """With their own Penn trees or, for the part "words", with the front end's parse in their place."""
        if (corpus, part) not in self._documents:
            documents = coreftree.read(self.files[corpus])
            if part == "words":
                documents = with_layers(documents, get_language("en"), "any", frozenset(), predicted=True)
            self._documents[corpus, part] = list(documents)
        return self._documents[corpus, part]

    def training_time(self, row, part):
        system, config, _ = ROWS[row]
        if system == "sieves":
            return 0
        if row == UNSEEN:
            return self.training_time(system, part)

        def train():
            documents = self.documents("train", part)
            # Imports and the compilation of kernels are not training.
            coreftree.train(documents[:2], system=system, config={**config, "epochs": 1})
            start = time.process_time()
            coreftree.train(documents, system=system, config=config, output=self.work / f"{row}.{part}.model")
            return time.process_time() - start

        return self.kept(f"{row}.{part}.training", train)

    def resolver(self, row, part):
        if row == "sieves":
            return coreftree.load(row)
        if row == UNSEEN:
            return without_unseen_vectors(self.resolver("deep-coref", part), self.documents("train", part))
        self.training_time(row, part)
        return coreftree.load(self.work / f"{row}.{part}.model")

    def result(self, row, part, corpus):
        def run():
            resolver, keys = self.resolver(row, part), self.documents(corpus, part)
            responses = [result.document for result in resolver.pipe(keys)]
            scores = score_answers(keys, Subject.of(None, responses).answers(keys))
            return list(map(asdict, scores.documents))

        counts = self.kept(f"{row}.{part}.{corpus}", run)
        return scores_of(DocumentCounts(**document) for document in counts)

    @cached_property
    def genres(self):
        """The genres whose dev mentions were most and least often seen in training, with those shares."""

        def choose():
            train = self.documents("train", "trees")
            genres = [document.genre for document in train]
            rows = overlap(self.files["dev"], train=train).tables[0].rows
            rows = [row for row in rows if genres.count(row["genre"]) >= LEAST_DOCUMENTS]
            ends = (end(rows, key=lambda row: row["train"]) for end in (max, min))
            return {row["genre"]: row["train"] for row in ends}

        return self.kept("genres", choose)

    def by_genre(self, row):
        """For each metric and genre, its row of `audit domains`."""
        system, config, _ = ROWS[row]

        def run():
            options = {"genres": list(self.genres), "folds": self.folds, "work": self.work, "progress": log}
            part = domains(self.documents("train", "trees"), system=system, config=config, **options)
            return {table.id: {line["genre"]: line for line in table.rows} for table in part.tables}

        return self.kept(f"{row}.genres.{self.folds}", run)


def without_unseen_vectors(resolver, documents):
    """What `unseen_vectors = false` gives. Training meets no unseen word, so the weights are the same."""
    model = resolver._model
    embedder, normalise = model.scorer.embedder, model.pipeline.language.normalise
    words = sorted({normalise(word) for document in documents for word in document.words})
    vectors = replace(embedder.vectors.only(words), random_unseen=True)
    scorer = replace(model.scorer, embedder=replace(embedder, vectors=vectors))
    return coreftree.Resolver(replace(model, scorer=scorer))


def change(difference, low, high):
    return f"{difference:+.1f} ({low:+.1f} to {high:+.1f})"


def cells(benchmark, row, parts):
    """One row of the table of scores, and one of the table of differences."""
    scores, changes = {}, {}
    titles = {
        ("trees", "dev"): "Dev, trees",
        ("trees", "test"): "Test, trees",
        ("words", "test"): "Test, words",
        ("words", "wikicoref"): "WikiCoref, words",
    }
    for (part, corpus), title in titles.items():
        if part in parts:
            own = benchmark.result(row, part, corpus)
            scores[title] = f"{own.conll:.1f} / {own.lea.f1:.1f}"
            if row != "sieves" and corpus != "dev":
                gain = paired_test(own, benchmark.result("sieves", part, corpus), seed=0)["conll"]
                changes[f"Gain: {title}"] = change(gain.difference, gain.low, gain.high)
    if "genres" in parts:
        tables = benchmark.by_genre(row)
        for genre in benchmark.genres:
            conll, lea = tables["conll"][genre], tables["lea"][genre]
            scores |= {f"{genre}, {side}": f"{conll[side]:.1f} / {lea[side]:.1f}" for side in ("in", "out")}
            if row != "sieves":
                changes[f"Drop: {genre}"] = change(conll["drop"], *conll["drop_interval"])
    if "trees" in parts:
        scores["Training, s"] = f"{benchmark.training_time(row, 'trees'):.0f}"
    return scores, changes


def markdown(rows):
    columns = list(max(rows.values(), key=len))
    lines = [["System", *columns], ["---", *["---:"] * len(columns)]]
    lines += [[name, *(row.get(column, "") for column in columns)] for name, row in rows.items() if row]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--systems", nargs="+", choices=ROWS, default=list(ROWS), metavar="NAME")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--folds", type=int, default=2)
    arguments = parser.parse_args()
    benchmark = Benchmark(arguments.data, arguments.work, arguments.folds)
    rows = {row: cells(benchmark, row, set(arguments.parts) & set(ROWS[row][2])) for row in arguments.systems}
    for table, title in enumerate(("CoNLL / LEA", "CoNLL gained over sieves, and dropped out of domain")):
        print(f"{title}\n\n{markdown({row: both[table] for row, both in rows.items()})}")
    if "genres" in arguments.parts:
        print(
            "Seen in training:", ", ".join(f"{name} {share:.0f}%" for name, share in benchmark.genres.items())
        )


if __name__ == "__main__":
    try:
        main()
    except coreftree.CoreftreeError as error:
        sys.exit(str(error))
