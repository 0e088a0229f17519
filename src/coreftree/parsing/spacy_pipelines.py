"""Finding the pipeline that a user names: spaCy's, Stanza's, or UDPipe's inside one of spaCy's."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from importlib import import_module
from typing import Any

from coreftree.document import Document
from coreftree.errors import CoreftreeError
from coreftree.languages import LANGUAGES
from coreftree.parsing.spacy_docs import from_spacy
from coreftree.parsing.stanza_pipeline import StanzaPipeline
from coreftree.parsing.word_block import WordBlock

_FORMS = "the name or folder of a spaCy pipeline, stanza:CODE, udpipe:CODE or udpipe:CODE:FILE"
_PACKAGES = {"spacy": "spacy", "stanza": "stanza", "udpipe": "spacy_udpipe"}
"""What each extra brings."""


class SpacyPipeline:
    def __init__(self, nlp: Any) -> None:
        self._nlp = nlp
        self.lang: str | None = nlp.lang
        self.name = f"{nlp.meta['lang']}_{nlp.meta['name']}"

    @property
    def relations(self) -> Sequence[str]:
        return self._nlp.pipe_labels.get("parser") or ()

    def words(self, text: str) -> list[str]:
        return [token.text for token in self._nlp.make_doc(text)]

    def parse(self, blocks: Iterable[WordBlock]) -> Iterator[Document]:
        from spacy.tokens import Doc

        nlp = self._nlp
        # UDPipe's wrapper does all its work in the tokenizer, so it must be given text.
        takes_tokens = any("token.head" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names)
        inputs = (
            Doc(nlp.vocab, words, spaces, sent_starts=starts) if takes_tokens else " ".join(words)
            for words, spaces, starts in blocks
        )
        return (from_spacy(doc, layers=True)[0] for doc in nlp.pipe(inputs, batch_size=64))


def require(user: str, extra: str = "spacy") -> None:
    """Refuse in clear words unless an extra is installed. `user` names what needs it."""
    try:
        import_module(_PACKAGES[extra])
    except ImportError as error:
        cause = f"{user} needs {_PACKAGES[extra]}, which cannot be imported ({error})"
        raise CoreftreeError(cause, f"Run: pip install 'coreftree[{extra}]'") from None


def load_pipeline(parser: Any) -> SpacyPipeline | StanzaPipeline:
    """`parser` is a loaded pipeline, or says which to load. Each is loaded once."""
    if hasattr(parser, "make_doc"):
        return SpacyPipeline(parser)
    if hasattr(parser, "bulk_process"):
        return StanzaPipeline(parser)
    if not isinstance(parser, str | os.PathLike) or not parser:
        raise CoreftreeError(f"the parser cannot be {parser!r}", f"Give a loaded pipeline, or {_FORMS}.")
    return load_pipeline(_load(os.fspath(parser)))


def parser_name(parser: Any) -> str:
    """For messages and a model's card, to which the folders of this machine mean nothing."""
    if isinstance(parser, str | os.PathLike):
        return os.path.basename(os.path.normpath(parser))  # noqa: PTH119 (it may be no path)
    return load_pipeline(parser).name


@lru_cache(maxsize=4)
def _load(name: str) -> Any:
    tool, colon, rest = name.partition(":")
    tool = tool if colon and tool in _PACKAGES else "spacy"
    require(f"the parser {name!r}", tool)
    try:
        if tool == "stanza":
            import stanza

            return stanza.Pipeline(rest, verbose=False, download_method=None)
        if tool == "udpipe":
            return _udpipe(*rest.split(":", 1))
        import spacy

        return spacy.load(name)
    except Exception as error:  # Each library has errors of its own for a model that is missing or broken.
        reason = str(error).strip().partition("\n")[0].partition(". ")[0][:200].rstrip(".")
        if tool == "spacy":
            remedy = f"If it is one of spaCy's, run `python -m spacy download {name}`. Give {_FORMS}."
        else:
            remedy = f"To get its model, run in Python `{_PACKAGES[tool]}.download({rest.split(':')[0]!r})`."
        raise CoreftreeError(f"cannot load the parser {name!r} ({reason})", remedy) from None


def _udpipe(code: str, file: str | None = None) -> Any:
    """The wrapper's own `load` asks spaCy for the language's class, which many of UDPipe's languages lack."""
    import spacy
    from spacy_udpipe import UDPipeModel, UDPipeTokenizer

    model = UDPipeModel(code, file)
    if model.model is None:
        raise ValueError("the file is missing, or is no UDPipe model")
    nlp, language = spacy.blank("xx"), code.partition("-")[0]
    nlp.tokenizer = UDPipeTokenizer(model, nlp.vocab)
    if language in LANGUAGES:
        nlp.lang = language
    return nlp
