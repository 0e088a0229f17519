"""Read what Prodigy's recipes `coref.manual` and `rel.manual` store."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from coreftree.formats.annotation.standoff import Standoff
from coreftree.formats.annotation.tasks import cut_tasks, first_fields, mark_of, objects
from coreftree.formats.json.records import Record, is_range, read_records
from coreftree.formats.source import InputFile
from coreftree.formats.unread import UnreadDocument

_LINK = re.compile(r'"head_span"\s*:|"_view_id"\s*:\s*"relations"')


def recognises(head: str, path: str) -> bool:
    task = first_fields(head)
    if task is None or task.keys() & {"chains", "clusters"}:
        return False
    return bool(_LINK.search(head)) or {"_input_hash", "tokens", "relations"} <= task.keys()


def cut_documents(pieces: Iterable[str], file: InputFile) -> Iterator[UnreadDocument]:
    return cut_tasks(read_records(pieces, file), file, "prodigy", _read_task)


def _read_task(record: Record, standoff: Standoff) -> tuple[str, object, dict[str, Any]] | None:
    task = dict(record.fields)
    if not isinstance(text := task.pop("text", None), str):
        raise record.error('this has no "text"', "Give the output of `prodigy db-out`.")

    tokens = objects(record, task, "tokens") if record.file.chains else []

    def marked(span: Any) -> Hashable:
        mark = mark_of(record, span, str(span.get("label") or "") if isinstance(span, dict) else "")
        first, last = span.get("token_start"), span.get("token_end")
        if mark.quote is None and tokens and is_range([first, last]):
            mark = mark._replace(quote="".join(str(token.get("text")) for token in tokens[first : last + 1]))
        standoff.marks.setdefault(mark.parts[0], mark)
        return mark.parts[0]

    if record.file.chains:
        if task.get("answer") in ("reject", "ignore"):
            standoff.notes.add("skipped the tasks with the answer {}", repr(task["answer"]), record.line)
            return None
        for span in objects(record, task, "spans"):
            marked(span)
        for link in objects(record, task, "relations"):
            ends = marked(link.get("head_span")), marked(link.get("child_span"))
            standoff.link(*ends, str(link.get("label") or ""), record.line)
        task = {name: value for name, value in task.items() if name not in ("tokens", "spans", "relations")}
    return text, task.pop("id", None), task
