"""The word column of the Arabic CoNLL-2012 files: script#lemma#Buckwalter#vocalised Buckwalter."""

from __future__ import annotations

import re
from typing import NamedTuple

_FIELDS = re.compile(r"([^#]+)#([^#]*)#[^#]*#[^#]*")
_NO_LEMMA = frozenset(("clitics", "DEFAULT", "-"))


class Analysed(NamedTuple):
    words: tuple[str, ...]
    lemmas: tuple[str, ...]
    spaces: tuple[bool, ...]
    """Whether a space follows each word. None stands between a clitic and its host."""


def split_fields(cells: tuple[str, ...]) -> Analysed | None:
    """None for any other language, where a word with three # in it is a rarity, and is left whole."""
    if "".join(cells).count("#") < len(cells):
        return None
    matches = list(map(_FIELDS.fullmatch, cells))
    if not any(match and not match[1].isascii() for match in matches):
        return None
    forms = [match[1] if match else cell for match, cell in zip(matches, cells, strict=True)]
    words = tuple(form.strip("-") if _has_letter(form) else form for form in forms)
    # A hyphen marks the side on which a token joins its neighbour.
    joins_next = [form != word and form.endswith("-") for form, word in zip(forms, words, strict=True)]
    joins_last = [form != word and form.startswith("-") for form, word in zip(forms, words, strict=True)]
    return Analysed(
        words,
        tuple(match[2] if match and match[2] not in _NO_LEMMA else "" for match in matches),
        tuple(not (left or right) for left, right in zip(joins_next, [*joins_last[1:], False], strict=True)),
    )


def _has_letter(form: str) -> bool:
    return any(map(str.isalpha, form))
