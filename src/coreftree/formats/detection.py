"""Tell a file's format from its first lines.

A damaged corpus must reach its own reader, which names the fault; prose must not, whatever it starts with.
"""

from __future__ import annotations

import json
import re

from coreftree.formats.table import FORMATS, format_by_extension

_BY_CONTENT = ("conll", "conllu", "e2e")
"""Corpora that often bear each other's extensions."""
_E2E_KEYS = frozenset(("doc_key", "subtoken_map", "mention_clusters"))
_BEGIN = re.compile(r"#[ \t]*begin document")
_CONLL_HEADER = re.compile(r"#[ \t]*begin document[ \t]*(?:\(.*|$)|#begin document|#[ \t]*end document\s*$")
_CONLLU_HEADER = re.compile(r"#[ \t]*(?:newdoc\s*$|(?:newdoc id|sent_id|global\.\w+)[ \t]*=)")
_CONLLU_ROW = re.compile(
    r"\d+(?:[-.]\d+)?(?:\t[^\t]+){2}\t(?:[A-Z]+|_)(?:\t|$)"
    r"|\d+(?:[-.]\d+)?(?: +\S+){2} +(?:[A-Z]+|_)(?: +\S+){2} +(?:\d+|_) "
)
_CONLL_ROW = re.compile(
    r"(?:\S+[ \t]+\d+[ \t]+\d+[ \t]+\S.*[ \t]|\d+\t\S+\t)(?:[-_]|(?=.*[()])[()|\d]+|(?<=_\t))\s*$"
)
_OBJECT = re.compile(r'\s*(?:\[\s*)?\{\s*"(?:[^"\\\n]|\\.)*+"\s*:')
_OUR_KEY = re.compile(r"""["'](?:text|tokens|sentences|turns|doc_key|clusters|chains|id)["']\s*:""")
_BROKEN_OBJECT = re.compile(r"\s*(?:\[\s*)?\{\s*" + _OUR_KEY.pattern)
_RECORD_LINE = re.compile(r'\{\s*".*\}\s*$')


def detect(head: str, path: str, text_field: str | None = None) -> str:
    """The format of a text file that starts with `head`. `text_field` speaks for records or a table."""
    named = format_by_extension(path)
    if text_field is not None and (found := _with_fields(head, named, text_field)):
        return found
    if found := _recognised(head, path, "corpus") or _recognised(head, path, "records"):
        return found
    if named and FORMATS[named].kind == "corpus" and named not in _BY_CONTENT:
        return named
    return _corpus_format(head) or _recognised(head, path, "prose") or named or "txt"


def _recognised(head: str, path: str, kind: str) -> str | None:
    asked = (format for format in FORMATS.values() if format.kind == kind and format.read)
    return next(
        (format.name for format in asked if format.recognises and format.recognises(head, path)), None
    )


def _with_fields(head: str, named: str | None, text_field: str) -> str | None:
    if named and FORMATS[named].kind == "table":
        return named
    if _OBJECT.match(head):
        return "json"
    header = head.lstrip().partition("\n")[0]
    if text_field in (label.strip('\r" ') for label in re.split(r"[,;\t]", header)):
        return "tsv" if "\t" in header else "csv"
    # In a folder of tables and texts, the field is meant for the tables.
    return None if named and FORMATS[named].kind == "prose" else "json"


def _corpus_format(head: str) -> str | None:
    if _is_json(head):
        return _json_dialect(head)
    lines = [line[:2000].lstrip() for line in re.split(r"[\r\n]+", head[:200_000], maxsplit=400)[:400]]
    lines = [line for line in lines if line]
    comments = next((at for at, line in enumerate(lines) if not line.startswith("#")), len(lines))
    rows = [line for line in lines if not line.startswith("#")][:60]

    def mostly(pattern: re.Pattern[str]) -> bool:
        return 2 * sum(bool(pattern.match(row)) for row in rows) > len(rows)

    if any(map(_CONLL_HEADER.match, lines[:comments])):
        return "conll"
    if any(map(_CONLLU_HEADER.match, lines[:comments])) or mostly(_CONLLU_ROW):
        return "conllu"
    if mostly(_CONLL_ROW) or (
        any(map(_BEGIN.match, lines[:20])) and mostly(re.compile(r".*[\t ][-_()|\d]+\s*$"))
    ):
        return "conll"
    if mostly(_RECORD_LINE) and _OUR_KEY.search(head):
        return "json"
    return None


def _is_json(head: str) -> bool:
    if _BROKEN_OBJECT.match(head):
        return True
    if not _OBJECT.match(head):
        return (
            head.lstrip().startswith(("{", "[{"))
            and len(_OUR_KEY.findall(head.lstrip().partition("\n")[0])) > 1
        )
    try:
        end = json.JSONDecoder().raw_decode(head.lstrip())[1]
    except (ValueError, RecursionError):
        return bool(_OUR_KEY.search(head))
    return head.lstrip()[end:].lstrip()[:1] in ("", "{")


def _json_dialect(head: str) -> str:
    try:
        keys = set(json.JSONDecoder().raw_decode(head, head.index("{"))[0])
    except (ValueError, RecursionError):
        # A pretty-printed record can be longer than the head.
        keys = {"doc_key", "sentences"} if '"doc_key"' in head else set()
    is_e2e = "sentences" in keys and (bool(keys & _E2E_KEYS) or not keys & {"text", "chains", "turns"})
    return "e2e" if is_e2e else "json"
