"""`audit domains --test`: one system on several corpora (Moosavi & Strube 2017, Table 1)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache, partial

from coreftree.audit.corpus import Files, name_of, read_side
from coreftree.audit.report import Chart, Column, Part, ReportTable, table_of
from coreftree.audit.responses import MATCHING, Subject, score_answers, warn_of_few
from coreftree.audit.runs import Journal, Progress, Trainer, silent
from coreftree.document import Document
from coreftree.errors import CoreftreeError, warn
from coreftree.files import StrPath
from coreftree.resolver.resolving import Resolver
from coreftree.scoring.metrics import Scores, confidence_intervals
from coreftree.systems.registry import DEFAULT_SYSTEM
from coreftree.training.fingerprints import digest
from coreftree.training.plan import Config

_COLUMNS = (
    Column("corpus", "Corpus", "text"),
    Column("documents", "Documents", "count"),
    Column("muc", "MUC"),
    Column("bcub", "B-cubed"),
    Column("ceafe", "CEAFe"),
    Column("conll", "CoNLL"),
    Column("conll_interval", "95% interval", "interval"),
    Column("lea", "LEA"),
    Column("lea_interval", "95% interval", "interval"),
)


def train_and_transfer(
    corpus: Files,
    tests: Sequence[Files],
    *,
    system: str = DEFAULT_SYSTEM,
    epochs: int | None = None,
    config: Config = None,
    language: str = "en",
    layers: str = "given",
    seed: int = 0,
    work: StrPath | None = None,
    progress: Progress = silent,
) -> Part:
    """Train on all of `corpus`, and score on each of `tests`."""
    documents, keys = read_side(corpus, "corpus").documents, _read_keys(tests)
    trainer = Trainer(documents, system, language=language, layers=layers, config=config, epochs=epochs)
    learned = {document.text for document in documents}
    for name, tested in keys.items():
        if repeated := sum(document.text in learned for document in tested):
            warn(f"{repeated} of the {len(tested)} documents of {name} are in the training data")
    trained = cache(lambda: trainer.train(range(len(documents)), seed))

    def run(tested: list[Document]) -> list[Scores]:
        # A corpus without the right trees is refused before the training, and not after it.
        parsed = trainer.parsed(tested, trainer.pipeline.layers)
        return [score_answers(parsed, Subject.of(trained(), None).answers(parsed))]

    journal = Journal(work, progress)
    results = {
        name: journal.run(name, [trainer.identity, seed, list(map(digest, tested))], partial(run, tested))[0]
        for name, tested in keys.items()
    }
    settings = {**trainer.about, "seed": seed, "matching": MATCHING}
    return Part("domains", f"{system} trained on {name_of(corpus)}", settings, [_table(results, seed)])


def transfer(
    tests: Sequence[Files],
    *,
    model: Resolver | StrPath | None = None,
    responses: Sequence[Files] = (),
    language: str | None = None,
    layers: str = "given",
    seed: int = 0,
) -> Part:
    """Score a trained model on each of `tests`, or one response for each."""
    if responses and len(responses) != len(tests):
        cause = f"there are {len(tests)} test corpora and {len(responses)} responses"
        raise CoreftreeError(cause, "Give one --response for each --test, in the same order.")
    keys = _read_keys(tests)
    subject = Subject.of(model, responses[0] if responses else None, language=language, layers=layers)
    subjects = [Subject.of(None, response) for response in responses] or [subject] * len(tests)
    results = {
        name: score_answers(tested, system.answers(tested))
        for (name, tested), system in zip(keys.items(), subjects, strict=True)
    }
    name = ", ".join(dict.fromkeys(system.name for system in subjects))
    settings = {"response": name, "matching": MATCHING} if responses else subject.settings
    return Part("domains", f"{name} across corpora", {**settings, "seed": seed}, [_table(results, seed)])


def _read_keys(tests: Sequence[Files]) -> dict[str, list[Document]]:
    names = list(map(name_of, tests))
    return {
        name if names.count(name) == 1 else f"{name} #{number}": read_side(test, "test data").documents
        for number, (name, test) in enumerate(zip(names, tests, strict=True), 1)
    }


def _table(results: Mapping[str, Scores], seed: int) -> ReportTable:
    warn_of_few({name: len(scores.documents) for name, scores in results.items()})
    rows = []
    for name, scores in results.items():
        bounds = confidence_intervals(scores, seed=seed)
        parts = (scores.muc.f1, scores.bcub.f1, scores.ceafe.f1)
        rows.append(
            [name, len(scores.documents), *parts, scores.conll, bounds["conll"], scores.lea.f1, bounds["lea"]]
        )
    note = "Intervals resample documents. Another annotation scheme costs points too."
    chart = Chart("bars", ["corpus"], ["conll", "lea"], "F1")
    return table_of("corpora", "F1 on each corpus", note, _COLUMNS, rows, chart)
