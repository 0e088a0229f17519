"""What a resolver accepts from Python, as documents."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from coreftree.document import Document
from coreftree.errors import CoreftreeError
from coreftree.languages import Language
from coreftree.parsing.front_ends import adopt_doc

Input = str | Document | Sequence[str] | Sequence[Sequence[str]] | Sequence[Mapping[str, str]]

_REMEDY = (
    "Give a text, a list of tokens, a list of tokenised sentences, "
    'a list of turns such as {"speaker": "Ana", "text": "Hello."}, a Document or a spaCy Doc.'
)


def as_document(given: Any, language: Language, id: str = "document") -> Document:
    if isinstance(given, Document):
        return given
    if isinstance(given, str):
        return Document.from_text(given, id=id)
    if isinstance(given, bytes | bytearray | memoryview):
        raise CoreftreeError("cannot resolve bytes", "If they hold text, decode them first.")
    if hasattr(given, "has_annotation"):
        return adopt_doc(given, language, id)
    if isinstance(given, Sequence):
        if _are_words(given):
            return replace(_from_sentences([given], id), sentence_starts=())
        if all(isinstance(turn, Mapping) for turn in given):
            return _from_turns(given, id)
        if all(isinstance(sentence, Sequence) and _are_words(sentence) for sentence in given):
            return _from_sentences(given, id)
    raise CoreftreeError(f"cannot resolve this {type(given).__name__}", _REMEDY)


def _are_words(items: Sequence[Any]) -> bool:
    return not isinstance(items, str) and all(isinstance(item, str) for item in items)


def _from_sentences(sentences: Sequence[Sequence[str]], id: str) -> Document:
    document = Document.from_sentences(sentences, id=id)
    if (phrase := next((word for word in document.words if len(word.split()) > 3), None)) is not None:
        remedy = "A list of strings is one document's tokens. For several texts, use `resolver.pipe(texts)`."
        raise CoreftreeError(f"{phrase[:40]!r} is given as one token", remedy)
    return document


def _from_turns(turns: Sequence[Mapping[str, Any]], id: str) -> Document:
    """The turns' texts on a line each. Until the front end tokenises it, a turn stands as one token."""
    for number, turn in enumerate(turns, 1):
        if not isinstance(turn.get("text"), str) or not isinstance(turn.get("speaker"), str | int):
            raise CoreftreeError(f'turn {number} needs a "speaker" and a "text"', _REMEDY)
    texts = [turn["text"] for turn in turns]
    speakers = tuple(str(turn["speaker"]) for turn in turns)
    joined = Document.from_sentences([[text] for text in texts], id=id, speakers=speakers, tokenised=False)
    return replace(joined, text="\n".join(texts))
