"""The text of a `json` record, with whatever it says about tokens, sentences and speakers."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import replace
from itertools import accumulate, chain, groupby
from typing import Any

from coreftree.document import Document
from coreftree.formats.json.records import Record, brief, is_range, is_words
from coreftree.formats.source import check_length, layer

Turn = tuple[int, int, str]
"""A speaker's character range."""

_STOPS = frozenset(".!?؟。！？")
_CLOSERS = frozenset((")", "”", "’", "»", "''"))
_TEXT = 'Give "text": "...", or "tokens", "sentences" or "turns": [{"speaker": ..., "text": ...}].'


def read_text(record: Record, rest: dict[str, Any]) -> tuple[Document, list[Turn]]:
    """The document without its chains. Each field that is used is taken out of `rest`."""
    text = rest.pop("text", None)
    if text is not None and not isinstance(text, str):
        raise record.error(f'"text" is {brief(text)}, not a string', _TEXT)
    turns: list[Turn] = []
    if text is None and isinstance(rest.get("turns"), list):
        text, turns = _turns(record, rest["turns"])
        if all(turn.keys() <= {"speaker", "text"} for turn in rest["turns"]):
            del rest["turns"]  # Turns that say more, such as their times, stay under `meta`.
    sentences = _sentences(rest, bool(text))
    if sentences is None and text is None:
        if "text" in record.fields:
            raise record.error('"text" is null, not a string', 'Give the text, or "" for an empty one.')
        remedy = f"{_TEXT} With `resolve`, --text-field names another field."
        raise record.error(f"this record has no text (its fields: {_field_names(record)})", remedy)
    check_length(len(text or ""), record.file.path, record.line)
    if sentences is None:
        document = Document.from_text(text or "")
    else:
        record.file.check_size(sum(map(len, sentences)), record.line)
        document = _tokenised(record, text, sentences)
    speakers = rest.get("speakers")
    if speakers and isinstance(speakers, list):
        if all(is_range(turn, (3,)) and isinstance(turn[2], str) for turn in speakers):
            turns = [(start, end, name) for start, end, name in rest.pop("speakers")]
        elif all(map(is_words, speakers)) and sum(map(len, speakers)) == len(document.words) > 0:
            document = replace(document, speakers=layer(tuple(chain(*rest.pop("speakers")))))
    return document, turns


def chosen_text(record: Record, rest: dict[str, Any], field: str) -> Document:
    """The plain text in the field that the user named, which is taken out of `rest`."""
    remedy = "Check --text-field, and that every record has a string there."
    if field not in rest:
        raise record.error(f"this record has no {brief(field)} (its fields: {_field_names(record)})", remedy)
    text = rest.pop(field)
    if not isinstance(text, str):
        raise record.error(f"{brief(field)} is {brief(text)}, not a string", remedy)
    check_length(len(text), record.file.path, record.line)
    return Document.from_text(text)


def _field_names(record: Record) -> str:
    return ", ".join(map(brief, list(record.fields)[:8])) or "none"


def _turns(record: Record, turns: list[Any]) -> tuple[str, list[Turn]]:
    ranges, start = [], 0
    for turn in turns:
        if not isinstance(turn, dict) or not isinstance(turn.get("text"), str):
            raise record.error(
                f"the turn {brief(turn)} has no text", 'Write {"speaker": "Ana", "text": "..."}.'
            )
        speaker = turn.get("speaker")
        ranges.append((start, start + len(turn["text"]), "" if speaker is None else str(speaker)))
        start += len(turn["text"]) + 1
    return "\n".join(turn["text"] for turn in turns), ranges


def _sentences(rest: dict[str, Any], has_text: bool) -> list[list[Any]] | None:
    """Fields of these names in other shapes, such as a count of tokens, are the user's own."""
    sentences = rest.get("sentences")
    if (
        isinstance(sentences, list)
        and (sentences or not has_text)
        and all(isinstance(sentence, list) for sentence in sentences)
        and all(isinstance(token, str) or is_range(token, (2, 3, 4)) for token in chain(*sentences))
    ):
        return list(rest.pop("sentences"))
    if rest.get("tokens") and is_words(rest["tokens"]):
        return _split_sentences(rest.pop("tokens"))
    return None


def _split_sentences(words: list[str]) -> list[list[str]]:
    """Cut a flat list of tokens after final punctuation: a parser must not get a book as one sentence."""
    sentences: list[list[str]] = [[]]
    stopped = False
    for word in words:
        if stopped and word not in _STOPS and word not in _CLOSERS and not word.islower():
            sentences.append([])
        sentences[-1].append(word)
        stopped = word in _STOPS or (stopped and word in _CLOSERS)
    return sentences


def _tokenised(record: Record, text: str | None, sentences: list[list[Any]]) -> Document:
    if text is None:
        if not all(map(is_words, sentences)):
            raise record.error('"sentences" has offsets, but there is no "text"', _TEXT)
        return Document.from_sentences(sentences)
    tokens: list[tuple[int, int, str]] = []
    empty_nodes = {}
    start = end = 0
    for token in chain(*sentences):
        if isinstance(token, str):
            start = text.find(token, end)
            if start < 0 or text[end:start].strip():
                cause = f"the token {brief(token)} is not what follows character {end} of the text"
                raise record.error(cause, 'Make the tokens spell the text, or leave "text" out.')
            token = [start, start + len(token)]
        if not start <= token[0] <= token[1] <= len(text) or not _has_valid_extras(token):
            cause = f'{brief(token)} in "sentences" is not the next token of the text'
            raise record.error(cause, "Give [start, end] in characters, in text order.")
        start, end = token[:2]
        if len(token) == 4:
            empty_nodes[len(tokens)] = tuple((head, relation) for head, relation in token[3])
        tokens.append((start, end, token[2] if len(token) > 2 else text[start:end]))
    starts, ends, words = (tuple(token[index] for token in tokens) for index in range(3))
    firsts = tuple(accumulate((len(sentence) for sentence in sentences if sentence), initial=0))[:-1]
    return Document("", text, words, starts, ends, firsts, empty_nodes=empty_nodes)  # type: ignore[arg-type]


def _has_valid_extras(token: list[Any]) -> bool:
    arcs = token[3] if len(token) == 4 else []
    shaped = isinstance(arcs, list) and all(is_words(arc) and len(arc) == 2 for arc in arcs)
    return shaped and is_words(token[2:3])


def with_speakers(document: Document, turns: list[Turn]) -> Document:
    speakers = [""] * len(document.words)
    done = 0
    for start, end, name in sorted(turns):
        first, last = max(done, bisect_left(document.starts, start)), bisect_left(document.starts, end)
        speakers[first:last] = [name] * (last - first)
        done = max(done, last)
    return replace(document, speakers=tuple(speakers)) if any(speakers) else document


def sentences_field(document: Document) -> list[list[Any]]:
    """Each token as its word, or with its offsets where searching the text would not find it again."""
    tokens: list[Any] = []
    done = 0
    for index, (word, start, end) in enumerate(
        zip(document.words, document.starts, document.ends, strict=True)
    ):
        if index in document.empty_nodes:
            tokens.append([start, end, word, [list(arc) for arc in document.empty_nodes[index]]])
        elif start >= done and word.strip() == word == document.text[start:end] != "":
            tokens.append([start, end] if document.text[done:start].strip() else word)
        else:
            tokens.append([start, end, word])
        done = end
    return [tokens[start:end] for start, end in document.sentences]


def speakers_field(document: Document) -> list[list[Any]]:
    turns, token = [], 0
    for name, run in groupby(document.speakers or ()):
        size = len(list(run))
        if name:
            turns.append([document.starts[token], document.ends[token + size - 1], name])
        token += size
    return turns
