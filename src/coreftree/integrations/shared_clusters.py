"""`doc._.coref_clusters`, which neuralcoref and fastcoref both claim and fill with different things.

spaCy's extensions are global, so there is one getter, and each Doc remembers which component wrote to it.
"""

from __future__ import annotations

from typing import Any

from spacy.tokens import Doc

from coreftree.integrations.clusters import clusters_of
from coreftree.integrations.doc_parts import mark_whole, part_of_whole

_KEY = "coreftree.coref_clusters"


def register() -> None:
    Doc.set_extension("coref_clusters", getter=_get, setter=_assign, force=True)


def use_cluster_objects(doc: Doc) -> None:
    doc.user_data[_KEY] = "neuralcoref", None


def use_offsets(doc: Doc, clusters: list[list[tuple[int, int]]]) -> None:
    doc.user_data[_KEY] = "fastcoref", clusters
    mark_whole(doc, _KEY)


def _assign(doc: Doc, value: Any) -> None:
    doc.user_data[_KEY] = "assigned", value


def _get(doc: Doc) -> Any:
    writer, value = doc.user_data.get(_KEY, (None, None))
    if writer == "neuralcoref":
        return clusters_of(doc)
    if writer == "fastcoref":
        if part := part_of_whole(doc, _KEY):
            return [kept for cluster in value if len(kept := part.inside(cluster)) > 1]
        # Serialising a Doc forgets which were lists and which were tuples.
        return [[(start, end) for start, end in cluster] for cluster in value]
    return value
