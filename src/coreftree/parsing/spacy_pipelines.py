"""Finding the spaCy pipeline that a user names, Stanza and UDPipe included."""

from __future__ import annotations

import os
from functools import lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from coreftree.errors import CoreftreeError

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline

_FORMS = "the name or folder of a spaCy pipeline, stanza:CODE, udpipe:CODE or udpipe:CODE:FILE"
_DOWNLOADS = {"stanza": "stanza.download", "udpipe": "spacy_udpipe.download"}


def load_pipeline(parser: Any) -> Pipeline:
    """`parser` is a loaded pipeline, or says which to load. Each is loaded once."""
    if hasattr(parser, "make_doc"):
        pipeline: Pipeline = parser
        return pipeline
    if not isinstance(parser, str | os.PathLike) or not parser:
        raise CoreftreeError(f"the parser cannot be {parser!r}", f"Give a spaCy pipeline, or {_FORMS}.")
    return _load(os.fspath(parser))


def parser_name(parser: Any) -> str:
    """For messages and a model's card, to which the folders of this machine mean nothing."""
    if hasattr(parser, "make_doc"):
        return f"{parser.meta['lang']}_{parser.meta['name']}"
    return os.path.basename(os.path.normpath(parser))  # noqa: PTH119 (it may be no path)


@lru_cache(maxsize=4)
def _load(name: str) -> Pipeline:
    import spacy

    tool, colon, rest = name.partition(":")
    wrapped = bool(colon) and tool in _DOWNLOADS
    try:
        return _load_wrapped(tool, *rest.split(":", 1)) if wrapped else spacy.load(name)
    except Exception as error:  # Each library has errors of its own for a model that is missing or broken.
        reason = str(error).strip().partition("\n")[0].partition(". ")[0][:200].rstrip(".")
        if wrapped:
            remedy = f"Run `pip install spacy-{tool}`, then in Python `{_DOWNLOADS[tool]}({rest!r})`."
        else:
            remedy = f"If it is one of spaCy's, run `python -m spacy download {name}`. Give {_FORMS}."
        raise CoreftreeError(f"cannot load the parser {name!r} ({reason})", remedy) from None


def _load_wrapped(tool: str, code: str, file: str | None = None) -> Pipeline:
    wrapper = import_module(f"spacy_{tool}")
    pipeline: Pipeline
    if tool == "stanza":
        # spaCy has no class for many of Stanza's languages, and none is needed.
        pipeline = wrapper.load_pipeline("xx", lang=code, verbose=False, download_method=None)
    else:
        pipeline = wrapper.load_from_path(code, file) if file else wrapper.load(code)
    return pipeline
