"""Where a written word may hold a word of its own, such as a pronoun on a verb.

The patterns only offer places. A network decides at which of them a word really parts.
"""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

_ARABIC_PREFIXES = re.compile("([وف]?)([بلك]?)")
_ARABIC_PRONOUNS = ("ه", "ها", "هما", "هم", "هن", "ك", "كما", "كم", "كن", "ي", "ني", "نا")

_ROMANCE_PRONOUN = "me|te|se|nos|os|l[aeo]s?|li|gli|[mtscv]i|ne"
# Spanish and Italian write them onto an infinitive or a gerund, and older Spanish onto any stressed verb.
_ENCLITICS = re.compile(
    rf"(.*?(?:[aeiáéí]r|ndo)|.*?[áéíó].{{0,5}}?)({_ROMANCE_PRONOUN})({_ROMANCE_PRONOUN})?", re.IGNORECASE
)
_CONTRACTED_ARTICLES = {"del": 2, "al": 1}
_LONGEST_HOST = 30

_JOINING_PREFIX = re.compile("[بلكف][\u064b-\u0652]*$")
_HEBREW = re.compile("[\u05d0-\u05ea]")
_ARABIC = re.compile("[\u0621-\u064a]")
JOINTS = "ـ ־"
"""What `after_prefix` may put before a name."""


def _arabic(word: str) -> set[int]:
    letters = [place for place, sign in enumerate(word) if unicodedata.category(sign) == "Lo"]
    bare = "".join(word[place] for place in letters)
    prefixes = _ARABIC_PREFIXES.match(bare)
    assert prefixes is not None
    cuts = {prefixes.end(1), prefixes.end(2)}
    cuts.update(len(bare) - len(pronoun) for pronoun in _ARABIC_PRONOUNS if bare.endswith(pronoun))
    return {letters[cut] for cut in cuts if 0 < cut < len(bare)}


@lru_cache(maxsize=50_000)
def clitic_cuts(word: str) -> tuple[int, ...]:
    """The offsets within a word at which a clitic could start or end, in order."""
    if len(word) > _LONGEST_HOST:
        return ()
    if _ARABIC.match(word):
        return tuple(sorted(_arabic(word)))
    if cut := _CONTRACTED_ARTICLES.get(word.lower()):
        return (cut,)
    found = _ENCLITICS.fullmatch(word)
    return tuple(found.start(group) for group in (2, 3) if found[group]) if found else ()


def after_prefix(prefix: str, name: str) -> str:
    """A name as it is written after the prefixes of its word. One in another script stands apart: لـ Anna."""
    if _HEBREW.match(prefix):
        return name if _HEBREW.match(name) else f"־{name}"
    if not _ARABIC.match(prefix):
        return name
    last = _JOINING_PREFIX.search(prefix)
    if not _ARABIC.match(name):
        return f"ـ {name}" if last else f" {name}"
    # After ل, the article loses its first letter.
    return name[1:] if last and last[0][0] == "ل" and name.startswith("ال") else name
