"""Links by mention type, and how many join heads seen together (Moosavi & Strube 2017, Tables 4 to 6).

A missed link runs from a pronoun to the nearest earlier mention of its entity, and from any other mention
to the nearest name, or else nominal.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from coreftree.audit.corpus import NOMINAL, TYPES, Annotated, Facts, Range, numbered
from coreftree.audit.overlap import Seen
from coreftree.audit.report import Chart, Column, ReportTable, share, table_of
from coreftree.audit.responses import Answer

_OUTCOMES = {
    "all": ("correct", "incorrect"),
    **{name: (name,) for name in ("correct", "incorrect", "missed")},
}
_HEADS_DIFFER = "heads differ"

Described = Mapping[Range, Facts]


def missed_links(key: Annotated, answer: Answer, facts: Described) -> Iterator[tuple[Range, Range]]:
    """One link for each part of an entity that the response cut off, so as many as MUC finds missing."""
    owners, antecedents = numbered(answer.entities), key.antecedents(facts)
    for entity in key.entities:
        firsts = {owners.get(span, span): span for span in reversed(entity)}
        yield from ((antecedents[span], span) for span in firsts.values() if span in antecedents)


def link_tables(
    corpus: Sequence[Annotated], answers: Sequence[Answer], described: Sequence[Described], seen: Seen
) -> list[ReportTable]:
    links: Counter[tuple[object, str]] = Counter()
    known: Counter[tuple[object, str]] = Counter()
    for key, answer, facts in zip(corpus, answers, described, strict=True):
        owners = numbered(key.entities)
        found = [
            (i, j, "correct" if j in owners and owners[j] == owners.get(i) else "incorrect")
            for j, i in answer.links.items()
        ]
        for i, j, outcome in (*found, *((i, j, "missed") for i, j in missed_links(key, answer, facts))):
            types, heads = (facts[i].type, facts[j].type), (facts[i].head, facts[j].head)
            groups: list[object] = [types, ("all", "all")]
            if types == (NOMINAL, NOMINAL) and heads[0] != heads[1]:
                groups.append(_HEADS_DIFFER)
            for group in groups:
                links[group, outcome] += 1
                known[group, outcome] += heads in seen.head_pairs

    def cells(group: object, outcomes: Sequence[str]) -> tuple[int, int, float | None]:
        count, times = (sum(tally[group, outcome] for outcome in outcomes) for tally in (links, known))
        return count, times, share(times, count)

    columns = [Column("antecedent", "Antecedent", "text"), Column("anaphor", "Anaphor", "text")]
    for name in _OUTCOMES:
        columns += [
            Column(name, name.capitalize(), "count"),
            Column(f"{name}_seen", f"Seen of {name}", "share"),
        ]
    rows = [
        [*types, *(cell for outcomes in _OUTCOMES.values() for cell in cells(types, outcomes)[::2])]
        for types in (*product(TYPES, TYPES), ("all", "all"))
    ]
    by_type = table_of(
        "links",
        "Links by type, and the share whose pair of heads corefers in training",
        "A link is correct if both its spans are in one chain of the key.",
        columns,
        rows,
        Chart(
            "bars", ["antecedent", "anaphor"], ["correct_seen", "incorrect_seen", "missed_seen"], "Seen, %"
        ),
    )
    nominal = table_of(
        "heads_differ",
        "Links between nominals with different heads",
        "These need meaning or memory: no string matches.",
        [
            Column("outcome", "Links", "text"),
            Column("links", "Number", "count"),
            Column("seen", "Seen", "count"),
            Column("share", "Share", "share"),
        ],
        [[name, *cells(_HEADS_DIFFER, outcomes)] for name, outcomes in _OUTCOMES.items()],
    )
    return [by_type, nominal]
