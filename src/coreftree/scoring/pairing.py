"""Which response document answers which key document."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable
from functools import cache

from coreftree.document import Document
from coreftree.errors import CoreftreeError
from coreftree.scoring.alignment import same_story, squeezed
from coreftree.scoring.sources import Side


def pair_documents(key: Side, response: Side) -> list[Document | None]:
    """The response's document for each of the key's, or None where it has none.

    Formats spell names differently and some files have none, so the text counts for more than the name.
    """
    documents = key.documents + response.documents
    unpaired = list(range(len(key.documents)))
    spare = list(range(len(key.documents), len(documents)))
    pairs: dict[int, int] = {}
    text = cache(lambda i: squeezed(documents[i].text))
    clues: tuple[Callable[[int], Hashable], ...] = (
        lambda i: (documents[i].name, text(i)),
        lambda i: (_short_name(documents[i]), text(i)),
        text,
        lambda i: documents[i].name,
        lambda i: _short_name(documents[i]),
    )
    for clue in clues:
        waiting: dict[Hashable, deque[int]] = {}
        for i in spare:
            waiting.setdefault(clue(i), deque()).append(i)
        pairs |= {i: queue.popleft() for i in unpaired if (queue := waiting.get(clue(i)))}
        unpaired = [i for i in unpaired if i not in pairs]
        spare = sorted(i for queue in waiting.values() for i in queue)
    if len(unpaired) == len(spare):
        pairs |= {
            i: j for i, j in zip(unpaired, spare, strict=True) if same_story(documents[i], documents[j])
        }
    if not pairs:
        raise CoreftreeError(
            f"no document of the response has the name or the text of one in the key: the key begins with "
            f"{key.documents[0].name!r}, the response with {response.documents[0].name!r}",
            "Check that both come from the same corpus and split.",
            response.path,
        )
    for i in unpaired:
        if i not in pairs:
            response.note("documents missing from the response count as having no chains", documents[i].name)
    for j in sorted(set(spare) - set(pairs.values())):
        response.note("documents that are not in the key are ignored", documents[j].name)
    return [documents[pairs[i]] if i in pairs else None for i in range(len(key.documents))]


def _short_name(document: Document) -> str:
    """The name without its folders, and with its part as e2e-coref writes it. Part 0 is the same as none."""
    name = document.id.rpartition("/")[2]
    return (name if document.part is None else f"{name}_{document.part}").removesuffix("_0")
