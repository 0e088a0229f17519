"""Telling which language a text is in."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from coreftree.languages import ENGLISH, written_in
from coreftree.languages.language import words
from coreftree.languages.particles import PARTICLES
from coreftree.languages.scripts import main_script

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

OFFLINE = frozenset({"ar", "de", "en", "es", "fr", "it", "nl", "no", "pt", "ru", "zh"})
"""The languages that the models which download nothing were trained on."""
_PRIOR = 8
"""How much likelier each of them is than another, until a text says otherwise."""
_NO_LANGUAGE = "zxx"
_SAMPLE, _STRETCHES = 1200, 4
"""So many characters are read, from so many places."""
_WORD = re.compile(r"[^\W\d_]+")
_LATIN_WORD = re.compile("[A-Za-z\u00c0-\u024f\u1e00-\u1eff]+")
_OTHER_SCRIPT = re.compile("[\u0370-\u1dff\u2e80-\ud7ff\uf900-\ufdff\uff00-\uffef]+")
_FOREIGN_STOP = re.compile("[。，？！،؟]")
_SHORT_ENGLISH = words("a an at by for in is of on or to was mean means say translate")
"""Other languages in Latin letters have some of these too."""
_NAME_PARTICLES = PARTICLES | words("das et ten")
_PROSE_SHARE = 0.15
"""Of the words of any text but a list of names, more than this are in lower case."""
_LIST = re.compile(r"(?:[^\s,.?!]+(?: [^\s,.?!]+){0,3},\s+){3}")
_FEWEST_WORDS = 4
_COMMON_SHARE = 0.12
_LIKELY, _SURE, _ODDS = 0.3, 0.9, 12
# The identifier tells varieties apart that share their tables here.
_VARIETIES = {"nb": "no", "nn": "no", "ary": "ar", "arz": "ar", "yue": "zh", "wuu": "zh"}


class Guess(NamedTuple):
    code: str
    sure: bool
    script: str | None


@cache
def _identifier() -> LanguageIdentifier:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _sample(text: str) -> str:
    if len(text) <= _SAMPLE:
        return text
    step, size = len(text) // _STRETCHES, _SAMPLE // _STRETCHES
    return " ".join(text[start : start + size] for start in range((step - size) // 2, len(text), step))


def _chances(sample: str) -> dict[str, float]:
    chances: dict[str, float] = {}
    for code, chance in _identifier().rank(sample):
        code = _VARIETIES.get(code, code)
        chances[code] = chances.get(code, 0) + chance * (_PRIOR if code in OFFLINE else 1)
    del chances[_NO_LANGUAGE]
    total = sum(chances.values()) or 1
    return {code: chance / total for code, chance in chances.items()}


def _quotes_in_english(sample: str) -> bool:
    """A few English words may frame more letters of another script: "What is 中华人民共和国?"."""
    if not _LATIN_WORD.match(sample.lstrip()) or _FOREIGN_STOP.search(sample):
        return False
    latin = _LATIN_WORD.findall(sample.lower())
    # A title or a brand may open a text in any language, but has capitals.
    plain = {latin[0], *filter(str.islower, _LATIN_WORD.findall(sample))}
    framed = not plain.isdisjoint(ENGLISH.common_words | _SHORT_ENGLISH)
    return framed and len(_OTHER_SCRIPT.findall(sample)) <= max(len(latin), _FEWEST_WORDS)


def _is_list(sample: str, plain: list[str]) -> bool:
    """Whether it holds only names, or short items between commas. Both are borrowed from any language."""
    telling = sum(
        any(map(str.isalpha, word)) and word.lower().strip(".,") not in _NAME_PARTICLES for word in plain
    )
    if telling <= _PROSE_SHARE * len(_WORD.findall(sample)):
        return True
    return bool(_LIST.match(sample.lstrip())) and not re.search("[.?!]", sample)


def identify(text: str, expected: str | None = None) -> Guess:
    """A text that is too short to tell is taken for the language of its script.

    In Latin letters that is the `expected` one, or else English.
    """
    # The shared task's skeleton files have this in place of every word.
    sample = _sample(text.replace("[WORD]", ""))
    script = main_script(sample)
    if script != ENGLISH.script and _quotes_in_english(sample):
        script = ENGLISH.script
    if script == ENGLISH.script:
        sample = _OTHER_SCRIPT.sub(" ", sample)
    usual = written_in(script) if script else ENGLISH
    if usual and not usual.common_words:
        return Guess(usual.code, True, script)
    # Names say nothing of the language around them.
    plain = [word for word in sample.split() if not word.istitle()]
    if usual:
        # The identifier takes a second to load, which most English and Arabic texts are spared.
        found = _WORD.findall(sample)
        common = sum(usual.normalise(word) in usual.common_words for word in found)
        if common >= max(1, _COMMON_SHARE * min(len(found), len(plain) + common)):
            return Guess(usual.code, common >= 2 * _FEWEST_WORDS, script)
        if len(found) < _FEWEST_WORDS or (usual is ENGLISH and _is_list(sample, plain)):
            return Guess(expected if expected and usual is ENGLISH else usual.code, False, script)
    chances = _chances(" ".join(plain) if len(plain) >= _FEWEST_WORDS else sample)
    own = chances.get(usual.code, 0) if usual else 0
    if not usual:
        del chances[ENGLISH.code]
    best = max(chances, key=chances.__getitem__)
    if usual and (chances[best] < _LIKELY or chances[best] < _ODDS * own):
        doubtful = expected and usual is ENGLISH and own < _LIKELY
        return Guess(str(expected) if doubtful else usual.code, own > _SURE, script)
    return Guess(best, chances[best] > _SURE, script)


def can_identify(code: str) -> bool:
    return code in OFFLINE or code in _identifier().nb_classes
