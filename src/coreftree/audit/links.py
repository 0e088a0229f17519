"""`audit links`: how much of a system's success rests on what its training data held."""

from __future__ import annotations

from collections.abc import Sequence

from coreftree.audit.corpus import (
    PRONOMINAL,
    Annotated,
    Files,
    Range,
    name_of,
    numbered,
    read_annotated,
    read_side,
)
from coreftree.audit.link_types import Described, link_tables
from coreftree.audit.overlap import Seen
from coreftree.audit.report import Chart, Column, Part, ReportTable, table_of
from coreftree.audit.responses import Answer, Subject, score_answers, warn_of_few
from coreftree.audit.swapping import swap_names
from coreftree.document import Document
from coreftree.errors import CoreftreeError
from coreftree.files import StrPath, check_writable
from coreftree.formats import format_of, output_format, write
from coreftree.formats.writing import default_output
from coreftree.resolver.resolving import Resolver
from coreftree.scoring.alignment import squeezed
from coreftree.scoring.metrics import (
    METRICS,
    DocumentCounts,
    Scores,
    confidence_intervals,
    count_document,
    paired_test,
)

# CEAF aligns all entities at once, and cannot be split among them.
_BY_ENTITY = ("muc", "bcub", "lea")


def links(
    key: Files,
    *,
    train: Files,
    model: Resolver | StrPath | None = None,
    response: Files | None = None,
    write_swapped: StrPath | None = None,
    swapped_response: Files | None = None,
    language: str | None = None,
    layers: str = "given",
    seed: int = 0,
) -> Part:
    """A model is also run with the names swapped. Any other system reads `write_swapped` to do the same."""
    subject = Subject.of(model, response, language=language, layers=layers)
    if swapped_response and subject.resolver:
        raise CoreftreeError("a model resolves the swapped names itself", "Leave out --swapped-response.")
    if write_swapped is not None:
        check_writable(write_swapped)
    files = {"key": key, "training data": train}
    corpus, trained = read_annotated(files, subject.language(language), subject.resolver)
    seen, answers = Seen.of(trained), subject.linked_answers(corpus)
    described = [
        annotated.describe({*numbered(annotated.entities), *numbered(answer.entities)})
        for annotated, answer in zip(corpus, answers, strict=True)
    ]
    tables = link_tables(corpus, answers, described, seen)
    tables.append(_entity_table(corpus, answers, described, seen, seed))

    if subject.resolver or swapped_response or write_swapped is not None:
        swapped, changed = swap_names(corpus, trained, seed)
        if write_swapped is not None:
            write(
                swapped,
                write_swapped,
                format=output_format(write_swapped, None, default_output(format_of(corpus[0].given))),
            )
        if subject.resolver or swapped_response:
            after = _swapped_answers(swapped, subject, swapped_response)
            before = score_answers([annotated.document for annotated in corpus], answers)
            tables.append(_swap_table(before, score_answers(swapped, after), changed, seed))
    warn_of_few({name_of(key): len(corpus)})
    origin = "the model's own" if subject.resolver else "to the previous mention of the chain"
    settings = {**subject.settings, "train": name_of(train), "links": origin, "seed": seed}
    return Part("links", f"{subject.name} on {name_of(key)}", settings, tables)


def _swapped_answers(swapped: Sequence[Document], subject: Subject, response: Files | None) -> list[Answer]:
    if not response:
        return subject.answers(swapped)
    side = read_side(response, "response")
    # Documents of one shape would be paired by position, and the wrong file would show no drop.
    if {squeezed(d.text) for d in swapped}.isdisjoint(squeezed(d.text) for d in side.documents):
        remedy = "Resolve the file of --write-swapped, and give the same --train and --seed as then."
        raise CoreftreeError("this response does not have the swapped names", remedy, side.path)
    return Subject.of(None, side.documents).answers(swapped)


def _familiarity(entity: Sequence[Range], facts: Described, seen: Seen) -> str:
    texts = [facts[span].text for span in entity if facts[span].type != PRONOMINAL]
    return "pronouns only" if not texts else "unseen" if seen.texts.isdisjoint(texts) else "seen"


def _entity_table(
    corpus: Sequence[Annotated],
    answers: Sequence[Answer],
    described: Sequence[Described],
    seen: Seen,
    seed: int,
) -> ReportTable:
    rows = []
    for group in ("seen", "unseen", "pronouns only"):
        documents, entities = [], 0
        for key, answer, facts in zip(corpus, answers, described, strict=True):
            ours, theirs = (
                [entity for entity in side if _familiarity(entity, facts, seen) == group]
                for side in (key.entities, answer.entities)
            )
            recall = count_document(ours, answer.entities, _BY_ENTITY)
            precision = count_document(key.entities, theirs, _BY_ENTITY)
            documents.append(DocumentCounts({m: (*recall[m][:2], *precision[m][2:]) for m in _BY_ENTITY}))
            entities += len(ours)
        scores = Scores(tuple(documents), _BY_ENTITY, "")
        figures = [scores.muc.f1, scores.bcub.f1, *scores.lea, confidence_intervals(scores, seed=seed)["lea"]]
        rows.append([group, entities, scores.totals("lea")[1], *(figures if entities else [None] * 6)])
    return table_of(
        "entities",
        "Scores on seen and unseen entities",
        "An entity is seen if one of its mentions is, pronouns aside. Recall is on the key's entities of a "
        "kind, and precision on the response's.",
        [
            Column("kind", "Entities", "text"),
            Column("entities", "Number", "count"),
            Column("mentions", "Mentions", "count"),
            Column("muc", "MUC"),
            Column("bcub", "B-cubed"),
            Column("lea_recall", "LEA recall"),
            Column("lea_precision", "LEA precision"),
            Column("lea", "LEA"),
            Column("lea_interval", "95% interval", "interval"),
        ],
        rows,
        Chart("bars", ["kind"], ["lea"], "LEA F1"),
    )


def _swap_table(before: Scores, after: Scores, changed: int, seed: int) -> ReportTable:
    drops = paired_test(before, after, seed=seed)
    figures = {"conll": ("CoNLL", before.conll, after.conll)}
    figures |= {m: (METRICS[m].label, before[m].f1, after[m].f1) for m in ("muc", "bcub", "ceafe", "lea")}
    return table_of(
        "swap",
        "F1 when names are swapped for unseen ones",
        f"{changed:,} tokens were replaced, each name by the same new one throughout.",
        [
            Column("metric", "Metric", "text"),
            Column("original", "Original"),
            Column("swapped", "Swapped"),
            Column("drop", "Drop", "change"),
            Column("drop_interval", "95% interval", "interval"),
        ],
        [[*row, drops[m].difference, drops[m].interval] for m, row in figures.items()],
        Chart("bars", ["metric"], ["drop"], "F1 lost"),
    )
