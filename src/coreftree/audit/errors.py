"""`audit errors`: where recall is lost, and the commonest errors (Fernandes et al. 2014, section 8.9)."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

import numpy as np

from coreftree.audit.corpus import Files, name_of, read_annotated
from coreftree.audit.mistakes import SINGLETON, UNDETECTED, UNREACHABLE, Mistake, find_mistakes
from coreftree.audit.report import Chart, Column, Part, ReportTable, share, table_of
from coreftree.audit.responses import Subject, linked_answer, score_answers
from coreftree.audit.steps import Steps, step_tables
from coreftree.files import StrPath
from coreftree.resolver.internals import analysis_of, model_of
from coreftree.resolver.resolving import Resolver

Key = TypeVar("Key", bound=Hashable)

_COMMONEST = 12
_TALLY = (Column("errors", "Errors", "count"), Column("share", "Share", "share"))
_TAGS = (
    Column("anaphor", "Anaphor", "text"),
    Column("chosen", "Chosen", "text"),
    Column("right", "Right", "text"),
)


def errors(
    key: Files,
    *,
    model: Resolver | StrPath | None = None,
    response: Files | None = None,
    examples: int = 2,
    language: str | None = None,
    layers: str = "given",
    seed: int = 0,
) -> Part:
    """A response file shows nothing of the steps before clustering, so it gets fewer rows and no sieves."""
    subject = Subject.of(model, response, language=language, layers=layers)
    [corpus] = read_annotated({"key": key}, subject.language(language), subject.resolver)
    keys = [annotated.document for annotated in corpus]
    mistakes: list[Mistake] = []
    if subject.resolver is None:
        steps, answers = None, subject.answers(keys)
        for annotated, answer in zip(corpus, answers, strict=True):
            mistakes += find_mistakes(annotated, answer, None)
    else:
        settings = model_of(subject.resolver).pipeline.settings
        steps, answers = Steps(settings.distance, nested=settings.nested_arcs), []
        # Arcs are compared with the key token by token, so here the model reads the key's tokens.
        results = subject.resolver.pipe([annotated.for_model for annotated in corpus], layers=layers)
        for annotated, result in zip(corpus, results, strict=True):
            answers.append(linked_answer(annotated.document, result))
            if analysis := analysis_of(result):
                steps.add(analysis, annotated.entities)
            mistakes += find_mistakes(annotated, answers[-1], analysis)
    tables = [*step_tables(score_answers(keys, answers), steps), *_mistake_tables(mistakes, examples, seed)]
    return Part("errors", f"{subject.name} on {name_of(key)}", {**subject.settings, "seed": seed}, tables)


def _grouped(mistakes: Iterable[Mistake], by: Callable[[Mistake], Key]) -> list[tuple[Key, list[Mistake]]]:
    """The largest group first."""
    groups: dict[Key, list[Mistake]] = {}
    for mistake in mistakes:
        groups.setdefault(by(mistake), []).append(mistake)
    return sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))


def _tally(groups: Sequence[tuple[tuple[str, ...], list[Mistake]]]) -> list[list[object]]:
    counts = [(labels, len(members)) for labels, members in groups[:_COMMONEST]]
    if rest := groups[_COMMONEST:]:
        counts.append((("others", *[""] * (len(rest[0][0]) - 1)), sum(len(members) for _, members in rest)))
    total = sum(count for _, count in counts)
    return [[*labels, count, share(count, total)] for labels, count in counts]


def _mistake_tables(mistakes: Sequence[Mistake], examples: int, seed: int) -> list[ReportTable]:
    causes = _grouped(mistakes, lambda mistake: (mistake.cause,))
    decided = [mistake for mistake in mistakes if mistake.cause not in (UNDETECTED, UNREACHABLE)]
    by_tags = _grouped(decided, lambda mistake: mistake.tags)
    singletons = _grouped((m for m in mistakes if m.cause == SINGLETON), lambda mistake: mistake.tags[:1])

    random = np.random.default_rng(seed)
    earlier_steps = [members for (cause,), members in causes if cause in (UNDETECTED, UNREACHABLE)]
    shown = [
        members[index]
        for members in (*(members for _, members in by_tags[:_COMMONEST]), *earlier_steps)
        for index in sorted(random.permutation(len(members))[:examples])
    ]
    tables = [
        table_of(
            "causes",
            "Errors by cause",
            "One for each mention that is linked wrongly, or is left without the antecedent that it has.",
            [Column("cause", "Cause", "text"), *_TALLY],
            _tally(causes),
            Chart("bars", ["cause"], ["share"], "% of errors"),
        ),
        table_of(
            "tags",
            "The commonest errors of clustering, by head tag",
            "The tags of the anaphor, of the antecedent chosen and of the right one. Root is no antecedent.",
            [*_TAGS, *_TALLY],
            _tally(by_tags),
        ),
        table_of(
            "singletons",
            "Singletons that were given an antecedent, by head tag",
            "Mentions whose head is in no chain of the key.",
            [Column("tag", "Tag", "text"), *_TALLY],
            _tally(singletons),
        ),
    ]
    if shown:
        columns = [*_TAGS, Column("cause", "Cause", "text"), Column("document", "Document", "text")]
        tables.append(
            table_of(
                "examples",
                "Errors in context",
                "Drawn at random from each of the commonest kinds.",
                [*columns, Column("passage", "Passage", "passage")],
                [[*m.tags, m.cause, m.document.name, m.passage()] for m in shown],
            )
        )
    return tables
