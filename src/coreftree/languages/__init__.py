"""What the pipeline knows about each language, as data."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cache

from coreftree.errors import CoreftreeError
from coreftree.languages.arabic import ARABIC
from coreftree.languages.chinese import CHINESE
from coreftree.languages.english import ENGLISH
from coreftree.languages.european import EUROPEAN
from coreftree.languages.language import Language

__all__ = ["ENCLITICS", "ENGLISH", "LANGUAGES", "Language", "get_language", "in_language", "written_in"]

LANGUAGES = {language.code: language for language in (ENGLISH, CHINESE, ARABIC)}
"""The languages with tables of their own. Each names its front end and its grammar."""
ENCLITICS = frozenset(word for language in LANGUAGES.values() for word in language.enclitics)
"""Those of all languages, since a multilingual encoder reads every text alike."""
_UNIVERSAL = Language(code="xx", name="any language", fills_gaps=True)


@cache
def get_language(code: str) -> Language:
    """The language with this code. One that has no table here relies on its UD annotation alone."""
    if not re.fullmatch(r"[a-z]{2,3}([-_][A-Za-z0-9]+)*", code):
        raise CoreftreeError(
            f"{code!r} is not a language code", "Give an ISO 639 code, such as en, zh or no."
        )
    if code == _UNIVERSAL.code:
        return _UNIVERSAL
    base = re.split("[-_]", code)[0]
    return LANGUAGES.get(base) or replace(_UNIVERSAL, code=code, **EUROPEAN.get(base, {"name": code}))


def written_in(script: str) -> Language | None:
    """The language with tables of its own that uses a script."""
    return next((language for language in LANGUAGES.values() if language.script == script), None)


def in_language(own: Language, code: str | None) -> Language:
    """A model's language, or another in its place. The labels that the model learned stay."""
    return own if code in (None, own.code) else get_language(str(code)).with_tag_set(own.tag_set)
