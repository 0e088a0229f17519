"""The JSON lines of PreCo, wl-coref and SpanBERT's coreference code, put into the fields of e2e-coref."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import accumulate, chain, groupby
from typing import Any

from coreftree.formats.json.records import Record, brief, is_range, is_words

_SPECIAL = frozenset(("[CLS]", "[SEP]", "[PAD]", "<s>", "</s>"))
_PIECE_MARK = re.compile(r"^(?:##|[Ġ▁])(?=.)")


def is_word_level(head: str, path: str) -> bool:
    """Whether a file that starts so is wl-coref's, which alone has no "sentences"."""
    return head.lstrip().startswith("{") and bool(re.search(r'"cased_words"\s*:', head))


def as_e2e(record: Record) -> Record:
    fields = record.fields
    sentences = fields.get("sentences")
    if "cased_words" in fields and sentences is None:
        fields = _word_level(record)
    elif not isinstance(sentences, list) or not all(map(is_words, sentences)):
        return record
    elif "mention_clusters" in fields and "clusters" not in fields:
        fields = _preco(record, sentences)
    elif sentences and (all(row[:1] == ["[CLS]"] for row in sentences) or "subtoken_map" in fields):
        fields = _word_pieces(record, list(chain(*sentences)))
    return record if fields is record.fields else replace(record, fields=fields, own_line=False)


def _clusters(record: Record, name: str, sizes: tuple[int, ...], shape: str) -> list[list[list[int]]]:
    clusters = record.fields.get(name) or []
    if not isinstance(clusters, list) or not all(isinstance(cluster, list) for cluster in clusters):
        raise record.error(f'"{name}" is not a list of lists of mentions', f"Give each mention as {shape}.")
    for span in chain(*clusters):
        if not is_range(span, sizes) or type(span[-1]) is not int or min(span) < 0:
            raise record.error(f'{brief(span)} in "{name}" is not a mention', f"Give each as {shape}.")
    return clusters


def _column(record: Record, name: str, size: int) -> list[Any] | None:
    """A field with one value for each token, whether or not it is grouped by sentence."""
    values = record.fields.get(name)
    if isinstance(values, list) and all(isinstance(row, list) for row in values):
        values = list(chain(*values))
    if values and not (isinstance(values, list) and len(values) == size):
        raise record.error(f'"{name}" does not have one value for each of the {size} tokens', "Correct it.")
    return values or None


def _by_sentence(values: list[Any], numbers: list[Any]) -> list[list[Any]]:
    groups = groupby(zip(numbers, values, strict=True), lambda pair: pair[0])
    return [[value for _, value in group] for _, group in groups]


def _preco(record: Record, sentences: list[list[str]]) -> dict[str, Any]:
    """PreCo (Chen et al. 2018) counts within each sentence."""
    shape = "[sentence, first token, token after the last]"
    clusters = _clusters(record, "mention_clusters", (3,), shape)
    for span in chain(*clusters):
        if span[0] >= len(sentences) or not span[1] < span[2] <= len(sentences[span[0]]):
            raise record.error(f'{span} in "mention_clusters" is not in a sentence', f"Give each as {shape}.")
    firsts = list(accumulate(map(len, sentences), initial=0))
    moved = [[[firsts[row] + a, firsts[row] + b - 1] for row, a, b in cluster] for cluster in clusters]
    return record.fields | {"clusters": moved}


def _word_level(record: Record) -> dict[str, Any]:
    """wl-coref (Dobrovolskii 2021) leaves out a span's end."""
    fields = dict(record.fields)
    if not is_words(words := fields["cased_words"]):
        raise record.error('"cased_words" is not a list of words', 'Write ["She", "left", "."].')
    numbers = _column(record, "sent_id", len(words)) or [0] * len(words)
    name = "span_clusters" if "span_clusters" in fields else "clusters"
    clusters = _clusters(record, name, (2,), "[first word, word after the last]")
    plain: dict[str, Any] = {"sentences": _by_sentence(words, numbers)}
    if id := fields.get("document_id"):
        plain = {"doc_key": f"{id}_{fields.get('part_id', 0)}", **plain}
    if speakers := _column(record, "speaker", len(words)):
        plain["speakers"] = _by_sentence(speakers, numbers)
    plain["clusters"] = [[[start, end - 1] for start, end in cluster] for cluster in clusters]
    used = ("cased_words", "sent_id", "speaker", "document_id", "part_id", "clusters", name)
    return plain | {key: value for key, value in fields.items() if key not in used}


def _word_pieces(record: Record, pieces: list[str]) -> dict[str, Any]:
    """Joshi et al. 2019 list segments of word pieces in "sentences", and count spans in those pieces."""
    fields = dict(record.fields)
    owners = _column(record, "subtoken_map", len(pieces))
    words: list[str] = []
    firsts: list[int] = []
    word_of = []
    for at, piece in enumerate(pieces):
        if piece not in _SPECIAL:
            if not firsts or (owners[at] != owners[firsts[-1]] if owners else not piece.startswith("##")):
                firsts.append(at)
                words.append("")
            words[-1] += _PIECE_MARK.sub("", piece)
        word_of.append(max(len(words) - 1, 0))
    if is_words(fields.get("tokens")) and len(fields["tokens"]) == len(words):
        words = fields["tokens"]  # Pieces lose case and unknown characters.
    segments = [number for number, row in enumerate(fields["sentences"]) for _ in row]
    sentence_of = _column(record, "sentence_map", len(pieces)) or segments
    numbers = [sentence_of[at] for at in firsts]
    fields["sentences"] = _by_sentence(words, numbers)
    if speakers := _column(record, "speakers", len(pieces)):
        fields["speakers"] = _by_sentence([speakers[at] for at in firsts], numbers)
    for name in {"clusters", "predicted_clusters"} & fields.keys():
        shape = "[first piece, last piece]"
        clusters = _clusters(record, name, (2,), shape)
        for span in chain(*clusters):
            if max(span) >= len(pieces):
                raise record.error(
                    f'{span} in "{name}" is past the {len(pieces)} pieces', f"Give each as {shape}."
                )
        fields[name] = [[[word_of[start], word_of[last]] for start, last in cluster] for cluster in clusters]
    in_pieces = ("subtoken_map", "sentence_map", "tokens", "constituents", "ner", "top_spans", "pronouns")
    return {name: value for name, value in fields.items() if name not in in_pieces}
