"""Which language a document is in, and a warning where that is not the one that it is read in."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from coreftree.document import Document
from coreftree.errors import warn
from coreftree.languages import Language, get_language
from coreftree.languages.identifying import OFFLINE, Guess, can_identify, identify

OWN_MODELS = {"en": "en"}
"""The default model of each language that is not left to a multilingual one."""


def language_of(document: Document, expected: str | None = None) -> Guess:
    return identify(document.own_structure.prose if document.own_structure else document.text, expected)


def _name(code: str) -> str:
    name = get_language(code).name
    return f"the language {code!r}" if name == code else name


def checking_language(documents: Iterable[Document], language: Language) -> Iterator[Document]:
    """Warn once for each other language that a document is clearly in."""
    own = language.code.replace("_", "-").partition("-")[0]
    seen = {own, {"nb": "no", "nn": "no"}.get(own)}
    for document in documents:
        code, sure, script = language_of(document) if own != "xx" else (own, False, None)
        sure = sure or (None not in (script, language.script) and script != language.script)
        # A language that the identifier does not know would always be taken for another.
        if sure and code not in seen and can_identify(own):
            seen.add(code)
            model = OWN_MODELS.get(code, "xx" if code in OFFLINE else "xx-accurate")
            warn(
                f"document {document.name!r} is in {_name(code)}, but is being read as {_name(own)}. "
                f"Resolve it with `--model {model}`, or train with `--language {code}`"
            )
        yield document
