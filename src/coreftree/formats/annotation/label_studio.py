"""Label Studio's JSON tasks: regions of a text, and relations between them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count, pairwise
from typing import Any

from coreftree.document import Document
from coreftree.files import StrPath
from coreftree.formats.annotation.offsets import recounting
from coreftree.formats.annotation.placing import COREFERENCE, MENTION, clusters_of, without_markup
from coreftree.formats.annotation.standoff import Standoff
from coreftree.formats.annotation.tasks import cut_tasks, first_fields, mark_of, objects
from coreftree.formats.json.records import Record, brief, dumps, read_records
from coreftree.formats.losses import Losses
from coreftree.formats.source import InputFile
from coreftree.formats.streams import shown, write_text
from coreftree.formats.unread import UnreadDocument

_RESULTS = re.compile(r'"(?:annotations|completions|predictions)"\s*:\s*\[')
_TASK = re.compile(r'"from_name"\s*:|"data"\s*:\s*\{')
_SEVERAL = "tasks have several annotations, so the ground truth or else the last was read: {}"


def recognises(head: str, path: str) -> bool:
    task = first_fields(head)
    if not task:
        return task is not None and bool(_RESULTS.search(head) and _TASK.search(head))
    if task.keys() & {"text", "tokens", "sentences", "turns"} or not isinstance(task.get("data"), dict):
        return False
    return "text" in task["data"] or bool(_RESULTS.search(head))


def cut_documents(pieces: Iterable[str], file: InputFile) -> Iterator[UnreadDocument]:
    records = list(read_records(pieces, file))
    tasks = [record.fields for record in records if isinstance(record, Record)]
    # Predictions stand in only for a whole file: among annotations they would pass for someone's work.
    annotated = any(_finished(task, "annotations") for task in tasks)
    kind = "annotations" if annotated else "predictions"
    return cut_tasks(records, file, "label-studio", partial(_read_task, kind, annotated))


def _finished(task: dict[str, Any], kind: str) -> list[dict[str, Any]]:
    """An export gives predictions by their numbers alone. Before version 1, annotations were completions."""
    given = task.get(kind) or (task.get("completions") if kind == "annotations" else None)
    return [
        item
        for item in (given if isinstance(given, list) else ())
        if isinstance(item, dict) and not item.get("was_cancelled") and not item.get("skipped")
    ]


def _read_task(
    kind: str, annotated: bool, record: Record, standoff: Standoff
) -> tuple[str, object, dict[str, Any]] | None:
    if not isinstance(record.fields.get("data"), dict):
        raise record.error('this has no "data"', "Export the project as JSON, which JSON-MIN is not.")
    data = dict(record.fields["data"])
    id = data.pop("id") if "id" in data else record.fields.get("id")
    name = shown(str(record.position if id is None else id))
    versions = _finished(record.fields, kind)
    if record.file.chains and annotated and not versions:
        standoff.notes.add("skipped the tasks that nobody has annotated: {}", name, record.line)
        return None
    chosen = next((item for item in versions if item.get("ground_truth")), versions[-1] if versions else {})
    results = objects(record, chosen, "result")
    text = data.pop(_text_field(record, data, results))
    if record.file.chains:
        if len(versions) > 1:
            standoff.notes.add(_SEVERAL, name, record.line)
        for number, result in enumerate(results):
            _read_result(record, result, number, standoff)
    return text, id, data


def _text_field(record: Record, data: dict[str, Any], results: list[dict[str, Any]]) -> str:
    """A result names the tag that showed the text, which need not be the name of its field."""
    names = [name for name, value in data.items() if isinstance(value, str)]
    spans = [result["value"] for result in results if _is_region(result)]
    if spans:
        mark = mark_of(record, spans[0], "")
        names = [name for name in names if recounting(data[name], [(mark.parts, mark.quote)])] or names
    preferred = [name for name in (*(result.get("to_name") for result in results), "text") if name in names]
    if not preferred and len(names) != 1:
        cause = f'cannot tell which field of "data" is the text: it has {brief(list(data))}'
        raise record.error(cause, 'Call it "text". Only plain text is read, not HTML or paragraphs.')
    return str((preferred or names)[0])


def _is_region(result: dict[str, Any]) -> bool:
    return result.get("type") == "labels" and isinstance(result.get("value"), dict)


def _read_result(record: Record, result: dict[str, Any], number: int, standoff: Standoff) -> None:
    type = str(result.get("type"))
    if type == "relation":
        ends = str(result.get("from_id")), str(result.get("to_id"))
        for label in _labels(result) or [""]:
            standoff.link(*ends, label, record.line)
    elif _is_region(result):
        mark = mark_of(record, result["value"], next(iter(_labels(result["value"])), ""))
        id = str(result.get("id", number))
        if standoff.marks.setdefault(id, mark).parts != mark.parts:
            raise record.error(f"two regions have the id {shown(id)}", "Give each its own.")
    elif type.endswith("labels"):
        remedy = "Annotate plain text, with the tags Text and Labels."
        raise record.error(f"cannot read Label Studio's {shown(type)}", remedy)
    else:
        standoff.notes.left_out(
            f"{shown(str(result.get('from_name')))} of the type {shown(type)}", record.line
        )


def _labels(holder: dict[str, Any]) -> list[str]:
    labels = holder.get("labels") or []
    return list(map(str, labels if isinstance(labels, list) else [labels]))


def write(documents: Iterable[Document], path: StrPath) -> None:
    write_text(_array(documents), path)


def _array(documents: Iterable[Document]) -> Iterator[str]:
    """One array, as the import wants it. Chains are predictions, which an annotator starts from."""
    losses, opening = Losses("label-studio"), "[\n"
    for document in map(without_markup, documents):
        yield opening + dumps(_task(document, losses)).rstrip("\n")
        opening = ",\n"
    yield "[]\n" if opening == "[\n" else "\n]\n"
    losses.report()


def _task(document: Document, losses: Losses) -> dict[str, Any]:
    regions, relations, numbers = [], [], count(1)
    for cluster in clusters_of(document, losses, gaps=False):
        ids = [f"m{next(numbers)}" for _ in cluster]
        for id, mark in zip(ids, cluster, strict=True):
            start, end = mark.parts[0]
            value = {"start": start, "end": end, "text": document.text[start:end], "labels": [MENTION]}
            regions.append(
                {"id": id, "type": "labels", "from_name": "label", "to_name": "text", "value": value}
            )
        relations += [
            {
                "type": "relation",
                "from_id": later,
                "to_id": first,
                "direction": "right",
                "labels": [COREFERENCE],
            }
            for first, later in pairwise(ids)
        ]
    id = f"{document.id}_part_{document.part}" if document.part else document.id
    data = {"text": document.text, "id": id}
    data |= {name: value for name, value in document.meta.items() if name not in data}
    return {"data": data, "predictions": [{"model_version": "coreftree", "result": regions + relations}]}
