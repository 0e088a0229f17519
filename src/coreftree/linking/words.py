"""The words of names in any script, each with one key for all its spellings and cases.

All goes by the script, so that a name is read alike whatever the language of the text around it.
"""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from coreftree.languages import ENGLISH, Language, get_language, written_in
from coreftree.languages.chinese.nouns import TITLES as CHINESE_TITLES
from coreftree.languages.language import table
from coreftree.languages.scripts import main_script

SYLLABLES = "\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff\uac00-\ud7a3"
"""Chinese, Japanese and Korean."""
UNSPACED = f"{SYLLABLES}\u0e01-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3"
"""With Thai, Lao, Burmese and Khmer. No space ends a name in these, so each character counts as a word."""
LETTER = rf"(?:[^\W_{UNSPACED}]|[\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff])"
NEXT_LETTER = f"(?:(?!(?<=عبد)ال){LETTER})"
"""The Arabic "Abd al-" is two words, with a space or without."""
INVISIBLE = "\u00ad\u200b-\u200d\u2060\ufeff"

_UNSPACED = re.compile(f"[{UNSPACED}]")
_MARKS = re.compile(f"[\u0300-\u036f\u05b0-\u05bd{INVISIBLE}]")
_PLAIN = str.maketrans(dict(zip("łøđıħ", "lodih", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"})
# The same cut is made in every case of a name, so it may take more than the ending: Газпром, Газпромом.
_CASE_ENDING = re.compile(r"(?<=\w{3})(?:[ое]го|[аеиоуыэюяіьм]+|[αεηιουωσν]+)$")
_FLEETING_VOWEL = re.compile(r"(?<=\w{3})е(?=[клтц]$)")
_FIRST_WORD = re.compile(r"\W*(\w{2,})\.?\s+(?=\w)")


def language_of(words: str) -> Language:
    return written_in(main_script(words) or "") or get_language("xx")


def is_unspaced(word: str) -> bool:
    return bool(_UNSPACED.search(word))


@lru_cache(maxsize=1 << 17)
def folded(word: str) -> str:
    """Without capitals, accents and an Arabic article."""
    if word.isascii():
        return word.lower()
    language = language_of(word)
    bare = _MARKS.sub("", unicodedata.normalize("NFKD", language.normalise(word).casefold()))
    key = language.base_form(unicodedata.normalize("NFC", bare).translate(_PLAIN))
    # Writers mix the two forms of a last Arabic y, but in a short word they tell علي, Ali, from على, "on".
    return f"{key[:-1]}ى" if len(key) < 4 and "ى" in word else key


@lru_cache(maxsize=1 << 17)
def word_key(word: str) -> str:
    """Folded, and without a Cyrillic or Greek case ending."""
    key = folded(word)
    return key if key.isascii() else _FLEETING_VOWEL.sub("", _CASE_ENDING.sub("", key, count=1))


def _keyed(groups: dict[str, str]) -> dict[str, str]:
    return {word_key(word): value for word, value in table(groups).items()}


TITLES = dict(ENGLISH.titles) | _keyed({
    "herr herrn monsieur señor senhor signor meneer dhr господин السيد": "Masc",
    "frau mme mlle señora señorita sra senhora signora mevrouw mevr fru госпожа السيدة": "Fem",
    "sr dra doktor docteur maître dottor dott доктор профессор الدكتور الدكتورة الأستاذ الشيخ الرئيس": "",
})  # fmt: skip
"""The words before a person's name, with the gender that they show. The languages' own lists are features of
stored models, and cannot grow."""
TITLES_AFTER = table({f"{CHINESE_TITLES} さん 씨 님": "", "先生": "Masc", "女士 小姐 太太 夫人": "Fem"})
LEGAL_FORMS_BEFORE = frozenset(map(word_key, ("ооо", "оао", "зао", "пао", "ао", "شركة")))


def untitled(name: str) -> tuple[int, int, str]:
    """Where a person's name starts and ends without its titles, and the gender that they show."""
    start, gender = 0, ""
    while (first := _FIRST_WORD.match(name, start)) and (key := word_key(first[1])) in TITLES:
        start, gender = first.end(), gender or TITLES[key]
    last = folded(name[start + 1 :][-2:])
    if len(last) == 2 and last in TITLES_AFTER:
        return start, len(name[:-2].rstrip()), gender or TITLES_AFTER[last]
    return start, len(name), gender
