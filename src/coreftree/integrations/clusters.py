"""neuralcoref's `Cluster`, and the getters that read clusters and scores off a Doc.

What is stored is plain data by character offsets, so it survives pickle, DocBin and the merging of tokens.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from spacy.tokens import Doc, Span, Token

from coreftree.caching import cached_property
from coreftree.integrations.doc_parts import DocPart, extension_key, mark_whole, part_of_whole

Range = tuple[int, int]
Scores = dict[Span, float]

_KEY = "coreftree.neuralcoref"
_ASSIGNED = extension_key("has_coref")
"""`Span.as_doc` leaves it out, and the part's own clusters then decide."""


class Cluster:
    """The mentions of one entity."""

    def __init__(self, doc: Doc, i: int) -> None:
        self.i = i
        self._doc = doc
        self._main, self._ranges = _stored(doc, "clusters")[i]

    @property
    def main(self) -> Span:
        return _span(self._doc, self._ranges[self._main])

    @cached_property
    def mentions(self) -> list[Span]:
        return [_span(self._doc, offsets) for offsets in self._ranges]

    def __getitem__(self, index: Any) -> Any:
        return self.mentions[index]

    def __iter__(self) -> Iterator[Span]:
        return iter(self.mentions)

    def __len__(self) -> int:
        return len(self._ranges)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cluster) and other._doc is self._doc and other.i == self.i

    def __hash__(self) -> int:
        return hash((id(self._doc), self.i))

    def __repr__(self) -> str:
        return f"{self.main}: {self.mentions}"


def _span(doc: Doc, offsets: Sequence[int]) -> Span:
    span = doc.char_span(offsets[0], offsets[1], alignment_mode="expand")
    assert span is not None
    return span


def _name(offsets: Sequence[int]) -> str:
    """A key that every serialiser takes."""
    return f"{offsets[0]}:{offsets[1]}"


def store(doc: Doc, clusters: list[tuple[int, list[Range]]]) -> None:
    """Each cluster is the index of its main mention, and its mentions' character ranges."""
    by_span: dict[str, int] = {}
    by_token: dict[str, list[Range]] = {}
    for i, (_, ranges) in enumerate(clusters):
        for offsets in ranges:
            by_span[_name(offsets)] = i
            for token in _span(doc, offsets):
                by_token.setdefault(str(token.idx), []).append(offsets)
    doc.user_data[_KEY] = {"clusters": clusters, "spans": by_span, "tokens": by_token}
    mark_whole(doc, _KEY)


def store_scores(doc: Doc, ranges: list[Range], scores: dict[int, tuple[list[int], list[float]]]) -> None:
    """For rows of `ranges`, the rows of their possible antecedents and a score for each."""
    doc.user_data[_KEY].update(ranges=ranges, scores={_name(ranges[row]): scores[row] for row in scores})


def _stored(doc: Doc, part: str) -> Any:
    if _KEY in doc.user_data and (cut := part_of_whole(doc, _KEY)):
        _cut_down(doc, doc.user_data[_KEY], cut)
    return doc.user_data.get(_KEY, {}).get(part, {})


def _cut_down(doc: Doc, whole: dict[str, Any], part: DocPart) -> None:
    """Keep what lies inside the part. A cluster needs two mentions there."""
    clusters = []
    for main, ranges in whole["clusters"]:
        if len(kept := part.inside(ranges)) > 1:
            clusters.append((kept.index(part.shifted(ranges[main])) if part.holds(ranges[main]) else 0, kept))
    store(doc, clusters)
    if "scores" not in whole:
        return
    inside = [row for row, offsets in enumerate(whole["ranges"]) if part.holds(offsets)]
    rows, scores = {old: new for new, old in enumerate(inside)}, {}
    for old, new in rows.items():
        if found := whole["scores"].get(_name(whole["ranges"][old])):
            options = {rows[row]: score for row, score in zip(*found, strict=True) if row in rows}
            scores[new] = list(options), list(options.values())
    store_scores(doc, part.inside(whole["ranges"]), scores)


def clusters_of(doc: Doc) -> list[Cluster]:
    return [Cluster(doc, i) for i in range(len(_stored(doc, "clusters")))]


def has_coref(doc: Doc) -> bool:
    return doc.user_data.get(_ASSIGNED, bool(_stored(doc, "clusters")))


def assign_has_coref(doc: Doc, value: bool) -> None:
    doc.user_data[_ASSIGNED] = value


def _scores(doc: Doc, offsets: Sequence[int]) -> Scores | None:
    found, ranges = _stored(doc, "scores").get(_name(offsets)), _stored(doc, "ranges")
    return {_span(doc, ranges[row]): score for row, score in zip(*found, strict=True)} if found else None


def doc_scores(doc: Doc) -> dict[Span, Scores] | None:
    if "scores" not in doc.user_data.get(_KEY, {}):
        return None
    found = ((offsets, _scores(doc, offsets)) for offsets in _stored(doc, "ranges"))
    return {_span(doc, offsets): scores for offsets, scores in found if scores}


def span_cluster(span: Span) -> Cluster | None:
    i = _stored(span.doc, "spans").get(_name((span.start_char, span.end_char)))
    return None if i is None else Cluster(span.doc, i)


def span_is_coref(span: Span) -> bool:
    return span_cluster(span) is not None


def span_scores(span: Span) -> Scores | None:
    return _scores(span.doc, (span.start_char, span.end_char))


def _mentions_around(token: Token) -> Sequence[Range]:
    return _stored(token.doc, "tokens").get(str(token.idx), ())


def token_in_coref(token: Token) -> bool:
    return bool(_mentions_around(token))


def token_clusters(token: Token) -> list[Cluster]:
    numbers = {_stored(token.doc, "spans")[_name(offsets)] for offsets in _mentions_around(token)}
    return [Cluster(token.doc, i) for i in sorted(numbers)]


def token_scores(token: Token) -> list[Scores]:
    return [scores for offsets in _mentions_around(token) if (scores := _scores(token.doc, offsets))]
