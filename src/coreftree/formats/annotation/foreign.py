"""Annotations that coreftree does not read. They are named, so that none is taken for text or passed over."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from coreftree.errors import CoreftreeError
from coreftree.formats.source import InputFile
from coreftree.formats.unread import UnreadDocument

_FROM_INCEPTION = "Export the documents as WebAnno TSV 3.3."
_CONVERT = "Convert it to CoNLL-2012, CoNLL-U, brat or json; docs/formats.md describes them."
_XML = r"\s*(?:<[?!][^>]*>\s*)*"
_SIGNS = {
    "Knowtator XML": (_XML + r"<(?:knowtator-project|annotations textSource)", _CONVERT),
    "UIMA CAS XMI": (_XML + r"<xmi:XMI", _FROM_INCEPTION),
    "UIMA CAS JSON": (r'\s*\{\s*"(?:%TYPES|%HEADER|%FEATURE_STRUCTURES|_context)"\s*:', _FROM_INCEPTION),
    "WebAnno TSV 2": (
        r"\s*# (?:de\.tudarmstadt\.ukp|webanno\.custom)\.|\s*#id=\d+\s+#text=",
        _FROM_INCEPTION,
    ),
    "MMAX2": (_XML + r"<(?:markables|mmax_project)\b", _CONVERT),
    "WebLicht TCF": (_XML + r"<(?:\w+:)?D-Spin\b", _CONVERT),
    "NAF": (_XML + r"<[NK]AF\b", _CONVERT),
    "FoLiA": (_XML + r"<FoLiA\b", _CONVERT),
    "GATE XML": (_XML + r"<GateDocument\b", _CONVERT),
    "CoreNLP XML": (_XML + r"<root>\s*<document>\s*(?:<docId>[^<]*</docId>\s*)?<sentences>", _CONVERT),
    "the SGML of MUC and OntoNotes": (r"(?s)\s*<DOC\b.*?<COREF ID=", "Give the corpus's CoNLL-2012 files."),
    "LitBank's table of mentions": (r"MENTION\tT\d+\t\d+\t", "Give the corpus's brat or CoNLL files."),
}


def _named(head: str) -> tuple[str, str] | None:
    return next(((name, remedy) for name, (sign, remedy) in _SIGNS.items() if re.match(sign, head)), None)


def recognises(head: str, path: str) -> bool:
    return _named(head) is not None


def cut_documents(pieces: Iterable[str], file: InputFile) -> Iterator[UnreadDocument]:
    name, remedy = _named(next(iter(pieces), "")) or ("another tool's format", _CONVERT)
    raise CoreftreeError(f"this is {name}, which coreftree does not read", remedy, file.path)
