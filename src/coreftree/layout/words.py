"""The layout words of all languages together, since a layout is read before its language is known."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from functools import cache

from coreftree.languages import LANGUAGES

_ALL = [language.layout for language in LANGUAGES.values()]


def _any_of(patterns: Iterable[str], *more: str) -> str:
    return f"(?:{'|'.join(filter(None, (*patterns, *more)))})"


SIGNPOSTS = frozenset(word for each in _ALL for word in each.signposts)
ENDS_NO_NAME = SIGNPOSTS.difference(*(each.name_like_signposts for each in _ALL))
CONJUNCTIONS = frozenset(word for each in _ALL for word in each.conjunctions)
NAME_PREFIXES = frozenset(word for each in _ALL for word in each.name_prefixes)
ENDINGS = frozenset(word for each in _ALL for word in each.endings)
SPOKEN = re.compile(_any_of((each.spoken for each in _ALL), "[?!？！؟]"))
THIRD_PERSON = re.compile(_any_of(each.third_person for each in _ALL))
NARRATION = re.compile(_any_of(each.narration for each in _ALL))
PAGE_LABEL = re.compile(_any_of((each.page_label for each in _ALL), r"[-–—] ?\d{1,4} ?[-–—]"))
_LEADS_ON = re.compile(
    _any_of((each.leads_on for each in _ALL), r"[-‐\u00ad–—,;&/(“‘，、；（「『《،؛]") + "$"
)


def leads_on(line: str) -> bool:
    """Whether a line ends where no sentence or heading can."""
    return bool(_LEADS_ON.search(line[-8:]))


@cache
def word_ranks() -> dict[str, int]:
    """The words of each vocabulary in lower case, numbered from the most frequent."""
    vocabularies = (json.loads(each.vocabulary.read_bytes())["vectors"] for each in _ALL if each.vocabulary)
    return {word: rank for vocabulary in vocabularies for rank, word in enumerate(vocabulary)}
