"""Coreference in fields of a JSON record that no reader takes. It is named, never passed over."""

from __future__ import annotations

import re

from coreftree.errors import warn
from coreftree.formats.json.records import Record, brief

_FIELD = re.compile(r"coref|clusters|chains|antecedent|^relations$|^mentions$", re.IGNORECASE)


def warn_of_other_chains(record: Record, read: str) -> bool:
    """Warn if a record seems to have chains that its field `read` lacks, and say whether it does."""
    fields = record.fields
    if fields.get(read) or read == "predicted_clusters":
        others = ["clusters"] if read == "chains" and fields.get("clusters") else []
    else:
        others = [
            name
            for name, value in fields.items()
            if _FIELD.search(name)
            and name != "predicted_clusters"
            and value
            and isinstance(value, list | dict)
        ]
    if "annotation_id" in fields and "annotator" in fields and not fields.get(read):
        cause = "this is Label Studio's JSON-MIN, which lacks the relations. Export the project as JSON"
    elif others:
        cause = f'no chains were read from {", ".join(map(brief, others))}: only "{read}" is read'
    else:
        return False
    warn(cause, path=record.file.path, line=record.line)
    return True
