"""What the decoder decides on: a row for each candidate mention, each further name and each quotation."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from coreftree.decoding.clusters import ARC, Row
from coreftree.learning.graph import ROOT, spread
from coreftree.mentions.morphology import FEMININE, FIRST, MASCULINE, NEUTER, PLURAL, SECOND, THIRD
from coreftree.surface.reader import Reader
from coreftree.surface.spans import NameSpan

_GENDERS = {MASCULINE: "masculine", FEMININE: "feminine", NEUTER: "neuter"}
_ARGUMENTS = ("nsubj", "obj", "iobj", "obl", "nmod")
_HOPELESS = -5.0
"""An arc so far behind its mention's best, in log-odds, is not looked at."""


class ScoredCandidates(NamedTuple):
    """All that the decoder needs of a mentions table and of a scorer. Mentions are in text order."""

    start: np.ndarray
    end: np.ndarray
    head: np.ndarray
    pronoun: np.ndarray
    person: np.ndarray
    number: np.ndarray
    gender: np.ndarray
    """These three are the bit sets of `mentions.morphology`, with 0 for unknown."""
    subject: np.ndarray
    """For an object, the head token of its verb's subject; else -1."""
    excluded: np.ndarray
    """Which may be in no chain."""
    kept: np.ndarray
    """Which are mentions even without a link."""
    antecedents: np.ndarray
    offsets: np.ndarray
    scores: np.ndarray
    """The arcs, in a group for each mention that its root arc opens."""


def make_rows(
    candidates: ScoredCandidates, surface: Reader, unit: float, *, merge: bool
) -> tuple[list[Row], list[Row]]:
    """The row of each candidate, and all distinct rows in text order.

    With `merge`, candidates that give one name, such as "Ann Lee" and "Ann Lee, 41", share the likeliest
    one's row, which gets the arcs of all.
    """
    candidates = candidates._replace(excluded=candidates.excluded | _inside_known_names(candidates, surface))
    columns = (*candidates[:8], candidates.excluded)
    rows, candidates_of = [], dict[NameSpan, list[int]]()
    for index, (start, end, head, pronoun, person, number, gender, subject, excluded) in enumerate(
        zip(*(column.tolist() for column in columns), strict=True)
    ):
        rows.append(row := Row(start, end, head, index, plural=number == PLURAL, subject=subject))
        row.gender = _GENDERS.get(gender, "") if surface.natural_gender else ""
        if pronoun and head not in surface.index.at:
            row.pronoun = _pronoun(person, number)
        elif not excluded and (name := surface.index.of_mention(start, end, head)):
            candidates_of.setdefault(name, []).append(index)
    named = np.zeros(len(rows), bool)
    named[[index for indices in candidates_of.values() for index in indices]] = True
    strength = _add_arcs(rows, candidates, unit, named)
    extra = []
    for name in surface.names:
        if name not in candidates_of:
            extra.append(Row(name.start, name.end, name.head, name=name, in_chain=False))
            continue
        row = rows[max(candidates_of[name], key=strength.__getitem__)]
        for index in candidates_of[name] if merge else ():
            if index != row.candidate and not candidates.kept[index]:
                row.arcs, rows[index] = np.concatenate([row.arcs, rows[index].arcs]), row
        row.name = name
        if merge and not candidates.kept[row.candidate] and name.start <= row.head < name.end:
            row.start, row.end = min(row.start, name.start), max(row.end, name.end)
        linked = strength[row.candidate] > 0 or bool(candidates.kept[row.candidate])
        row.in_chain = linked or (merge and not name.defining and _is_argument(surface, row, name))
    extra += [Row(q.first, q.last, q.first, quotation=q, in_chain=False) for q in surface.columns.quotations]
    for token in range(surface.columns.size) if merge and surface.columns.is_chat else ():
        if surface.is_place_adverb(token):
            extra.append(Row(token, token + 1, token, pronoun="there", in_chain=False))
    wanted = (
        row for index, row in enumerate(rows) if row.candidate == index and not candidates.excluded[index]
    )
    return rows, sorted([*extra, *wanted], key=lambda row: row.order)


def _inside_known_names(candidates: ScoredCandidates, surface: Reader) -> np.ndarray:
    """The user has said that "Orla Systems" is one name, so its "Orla" is no mention."""
    inside = np.zeros(len(candidates.head), bool)
    for index, head in enumerate(candidates.head.tolist() if surface.outside else ()):
        if (name := surface.index.at.get(head)) and name.referent and name.referent.root.known:
            start, end = int(candidates.start[index]), int(candidates.end[index])
            within = name.start <= start and end <= name.end
            inside[index] = within and not surface.index.of_mention(start, end, head)
    return inside & ~candidates.kept


def _pronoun(person: int, number: int) -> str:
    if person == FIRST:
        return "we" if number == PLURAL else "I"
    return {SECOND: "you", THIRD: "they" if number == PLURAL else "third"}.get(person, "other")


def _add_arcs(rows: list[Row], candidates: ScoredCandidates, unit: float, named: np.ndarray) -> list[float]:
    """Give the rows their arcs. Return the best log-odds of any arc into or out of each candidate."""
    if not rows:
        return []
    antecedents, offsets, excluded = candidates.antecedents, candidates.offsets, candidates.excluded
    anaphors = spread(np.arange(len(rows)), offsets)
    odds = (candidates.scores - spread(candidates.scores[offsets[:-1]], offsets)) / unit
    usable = (antecedents != ROOT) & ~excluded[antecedents] & ~excluded[anaphors]
    odds[~usable] = -np.inf
    strength = np.maximum.reduceat(odds, offsets[:-1])
    behind = odds - spread(np.maximum(strength, 0), offsets)
    # A name's poor arc to its own repeat is not the same as having none.
    arcs = np.flatnonzero((behind > _HOPELESS) | (usable & named[anaphors] & named[antecedents]))
    table = np.empty(len(arcs), ARC)
    table["antecedent"], table["odds"], table["index"] = antecedents[arcs], odds[arcs], arcs
    bounds = arcs.searchsorted(offsets).tolist()
    for row, first, last in zip(rows, bounds, bounds[1:], strict=False):
        if first < last:
            row.arcs = table[first:last]
    best = np.flatnonzero(behind == 0)
    np.maximum.at(strength, antecedents[best], odds[best])
    return list(strength.tolist())


def _is_argument(surface: Reader, row: Row, name: NameSpan) -> bool:
    """Whether a name is a mention by any guidelines: it is no modifier, predicate or apposition."""
    deprel = surface.columns.deprels[row.head]
    whole = name.first - 1 <= row.start <= name.start and row.end >= name.end
    return deprel.startswith(_ARGUMENTS) and deprel != "nmod:desc" and whole
