"""`audit bias`: GAP by gender, and WinoBias for and against stereotypes."""

from __future__ import annotations

import os
from collections.abc import Sequence

from coreftree.audit.corpus import Files, name_of, read_side
from coreftree.audit.gap import (
    GapScore,
    Verdict,
    check_snippets,
    gap_tables,
    read_verdicts,
    score_gap,
    verdict,
)
from coreftree.audit.report import Part
from coreftree.audit.responses import Subject
from coreftree.audit.winobias import pair_sentences, winobias_table
from coreftree.document import Document
from coreftree.errors import CoreftreeError
from coreftree.files import StrPath
from coreftree.formats import read
from coreftree.resolver.resolving import Resolver

Snippets = StrPath | Sequence[Document]


def gap_scores(
    gap: Snippets, *, model: Resolver | StrPath | None = None, response: Files | None = None
) -> dict[str, GapScore]:
    """Official GAP scores for "masculine", "feminine" and "overall", on a file of `coreftree corpus gap`."""
    snippets = _snippets(gap)
    return score_gap(snippets, _verdicts(snippets, Subject.of(model, response)))


def bias(
    *,
    gap: Snippets | None = None,
    winobias: Files | None = None,
    model: Resolver | StrPath | None = None,
    gap_response: Files | None = None,
    winobias_response: Files | None = None,
    seed: int = 0,
) -> Part:
    if not gap and not winobias:
        raise CoreftreeError("there is nothing to test on", "Give --gap, --winobias or both.")
    if (gap_response and not gap) or (winobias_response and not winobias):
        raise CoreftreeError("a response has no key", "Give --gap or --winobias with its response.")
    on_gap = Subject.of(model, gap_response) if gap else None
    on_winobias = Subject.of(model, winobias_response) if winobias else None
    snippets = _snippets(gap) if gap else []
    sentences = read_side(winobias, "key").documents if winobias else []
    pairs = pair_sentences(sentences) if winobias else {}

    tables = gap_tables(snippets, _verdicts(snippets, on_gap), seed) if on_gap else []
    if on_winobias:
        tables.append(winobias_table(sentences, pairs, on_winobias.answers(sentences), seed))
    system = ", ".join(dict.fromkeys(subject.name for subject in (on_gap, on_winobias) if subject))
    corpora = " and ".join(name for name, files in (("GAP", gap), ("WinoBias", winobias)) if files)
    settings = {
        "model" if model else "response": system,
        "gap": f"{len(snippets):,} snippets" if gap else "",
        "winobias": name_of(winobias) if winobias else "",
        "seed": seed,
    }
    return Part("bias", f"{system} on {corpora}", settings, tables)


def _snippets(gap: Snippets) -> list[Document]:
    # Not read as a key: a snippet whose names are both wrong has no chain.
    snippets, path = (read(gap), gap) if isinstance(gap, str | os.PathLike) else (list(gap), None)
    check_snippets(snippets, path)
    return snippets


def _verdicts(snippets: Sequence[Document], subject: Subject) -> list[Verdict]:
    path = subject.response
    is_file = isinstance(path, str | os.PathLike) and os.path.isfile(path)  # noqa: PTH113 (never raises)
    if is_file and (answers := read_verdicts(str(path), snippets)) is not None:
        return answers
    # A model gets the bare text: a snippet's tokens were split at the edges of the right name.
    responses, side = subject.predictions([Document.from_text(s.text, id=s.id) for s in snippets])
    side.report()
    return list(map(verdict, snippets, responses))
