"""People's names made whole. A model may find only a part of one, and the rest must not stay in the text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from coreftree.document.structure import Cover, Range
from coreftree.entities.entity import Entity, EntityName
from coreftree.languages import Language
from coreftree.linking.words import LETTER, language_of, word_key
from coreftree.pseudonyms.vocabulary import LONGEST_WORD, is_distinctive

_LETTERS = re.compile(f"(?:(?!\\d){LETTER}){{0,{LONGEST_WORD}}}")


def with_whole_names(text: str, entities: Sequence[Entity], language: Language) -> list[Entity]:
    taken = Cover((name.start, name.end) for e in entities if e.type == "person" for name in e.names)

    def whole(name: EntityName) -> EntityName:
        if text[name.start : name.end] != name.text:
            return name  # Markup runs through it.
        start, end = _whole_words(text, name.start, name.end)
        if language.whole_name:
            start, end = language.whole_name(text, start, end)
        if language.capitals_mark_names:
            end = _last_name_end(text, end, taken)
        return replace(name, text=text[start:end], start=start, end=end)

    def mended(entity: Entity) -> Entity:
        names = tuple(map(whole, entity.names))
        own = (new.text for old, new in zip(entity.names, names, strict=True) if old.text == entity.name)
        return replace(entity, name=next(own, entity.name), names=names)

    return [mended(entity) if entity.type == "person" else entity for entity in entities]


def letters_before(text: str, place: int) -> str:
    """Those of the same word, in a script with spaces."""
    return _letters_at(text[max(0, place - LONGEST_WORD) : place][::-1], 0)[::-1]


def _letters_at(text: str, place: int) -> str:
    match = _LETTERS.match(text, place)
    assert match is not None
    return match[0]


def _whole_words(text: str, start: int, end: int) -> Range:
    """A name's last letters may look like a pronoun, as the ه of خوسيه does, and its first like a prefix."""
    before, after = letters_before(text, start), _letters_at(text, end)
    language = language_of(text[start:end])
    if before and language.name_prefixes and language.normalise(before) not in language.name_prefixes:
        start -= len(before)
    is_cut = _letters_at(text, end - 1) and after == after.lower()
    return start, end + (len(after) if is_cut else 0)


def _last_name_end(text: str, end: int, taken: Cover) -> int:
    """A rare word with a capital goes on with the name before it: Максима Журкина."""
    while text.startswith(" ", end):
        word = _letters_at(text, end + 1)
        if not word.istitle() or not is_distinctive(word_key(word)) or taken.overlaps(end + 1, end + 2):
            break
        end += 1 + len(word)
    return end
