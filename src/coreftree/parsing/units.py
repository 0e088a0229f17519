"""Text in any language cut into units: the smallest stretches at whose edges a mention may start or end.

A unit is a word, a possible clitic, a mark, or one character of a script that does not space its words.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from coreftree.document import Document
from coreftree.languages.clitics import clitic_cuts
from coreftree.parsing.plain_text import with_tokens
from coreftree.parsing.tokens import cut_matches

IDEOGRAPHS = "\u2e80-\u2fdf\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
"""With the kana, as ranges for a regular expression."""
# Thai, Lao, Tibetan, Myanmar and Khmer have no spaces either, and Korean writes its particles onto nouns.
_ONE_BY_ONE = f"{IDEOGRAPHS}\u0e00-\u109f\u1780-\u17ff\uac00-\ud7a3"
_CHARACTER = re.compile(f"[{_ONE_BY_ONE}]")
LONGEST_UNIT = 60
"""In characters."""

_STOPS, _SURE_STOPS = frozenset(".!?…؟"), frozenset("。！？।۔።")
_CLOSERS = frozenset("\"'”’“»«)]）」』》")
_LONGEST_ABBREVIATION = 2


@cache
def _pattern() -> re.Pattern[str]:
    # `\w` leaves out the combining marks, which Arabic and the scripts of India write their vowels with.
    marks = "".join(sign for sign in map(chr, range(0x300, 0x3100)) if unicodedata.category(sign)[0] == "M")
    marks = f"[{marks}\u00ad\u200c\u200d\ufe00-\ufe0f\U0001f3fb-\U0001f3ff]"
    letter = rf"[^\W\d_{_ONE_BY_ONE}]"
    return re.compile(
        rf"(?P<word>{letter}(?:{letter}|{marks}){{0,{LONGEST_UNIT - 1}}}+)"
        rf"|\d{{1,20}}+(?:[.,:]\d{{1,9}}+){{0,3}}+"
        rf"|[^\s\x00-\x1f\ufeff\u200b-\u200f\u202a-\u202e\u2066-\u2069]{marks}{{0,8}}+"
    )


def units(text: str, *, edges: Iterable[int] = ()) -> Iterator[tuple[int, int]]:
    """The start and end of each unit. None holds white space or crosses an offset in `edges`."""
    return cut_matches(_pattern().finditer(text), clitic_cuts, edges)


def with_units(document: Document) -> Document:
    """A plain text with units for its tokens. A document that came with tokens keeps them."""
    return document if document.tokenised else with_tokens(document, units)


def is_character(unit: str) -> bool:
    """Whether it is of a script that is cut at every character."""
    return bool(_CHARACTER.match(unit))


def is_ideograph(sign: str) -> bool:
    return "\u3400" <= sign <= "\u9fff" and len(sign) == 1


def sentence_starts(forms: Sequence[str], spaced: Sequence[bool]) -> Iterator[int]:
    """The units after the first that open a sentence. `spaced` says which have a space before them."""
    for stop, form in enumerate(forms):
        sure = form in _SURE_STOPS or (form in "!?" and stop > 0 and forms[stop - 1] >= "\u2e80")
        if not (sure or form in _STOPS):
            continue
        first = stop + 1
        while first < len(forms) and forms[first] in _CLOSERS and not spaced[first]:
            if sure and forms[first] == "“":  # It closes a German quotation, but opens a Chinese one.
                break
            first += 1
        if first == len(forms) or forms[first] in _STOPS | _SURE_STOPS:
            continue
        before = forms[stop - 1] if stop else ""
        abbreviated = (
            form == "."
            and len(before) <= _LONGEST_ABBREVIATION
            and (before.istitle() or before.isdigit())
            and (stop == 1 or spaced[stop - 1] or forms[stop - 2] == ".")
        )
        if sure or (spaced[first] and not abbreviated and not forms[first][0].islower()):
            yield first
