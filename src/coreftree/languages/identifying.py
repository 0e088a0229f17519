"""Telling which language a text is in."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from coreftree.languages import ENGLISH, written_in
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


def identify(text: str) -> Guess:
    """A text that is too short to tell is taken for the language of its script, which in Latin is English."""
    # The shared task's skeleton files have this in place of every word.
    sample = _sample(text.replace("[WORD]", ""))
    script = main_script(sample)
    usual = written_in(script) if script else ENGLISH
    if usual and not usual.common_words:
        return Guess(usual.code, True, script)
    # Names say nothing of the language around them.
    plain = [word for word in sample.split() if not word.istitle()]
    if usual:
        # The identifier takes a second to load, which most English and Arabic texts are spared.
        words = _WORD.findall(sample)
        common = sum(usual.normalise(word) in usual.common_words for word in words)
        needed = max(1, _COMMON_SHARE * min(len(words), len(plain) + common))
        if len(words) < _FEWEST_WORDS or common >= needed:
            return Guess(usual.code, common >= 2 * _FEWEST_WORDS, script)
    chances = _chances(" ".join(plain) if len(plain) >= _FEWEST_WORDS else sample)
    own = chances.get(usual.code, 0) if usual else 0
    if not usual:
        del chances[ENGLISH.code]
    best = max(chances, key=chances.__getitem__)
    if usual and (chances[best] < _LIKELY or chances[best] < _ODDS * own):
        return Guess(usual.code, own > _SURE, script)
    return Guess(best, chances[best] > _SURE, script)


def can_identify(code: str) -> bool:
    return code in OFFLINE or code in _identifier().nb_classes
