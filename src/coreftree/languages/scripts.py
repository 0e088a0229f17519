"""Which writing system a text is in."""

from __future__ import annotations

import unicodedata
from collections import Counter

_SAMPLE = 2000


def main_script(text: str) -> str | None:
    """The first word of the Unicode names of most letters, such as LATIN; None for a text without letters."""
    sample = text if len(text) <= _SAMPLE else text[:: len(text) // _SAMPLE]
    if sample.isascii():
        return "LATIN" if sample.lower() != sample.upper() else None
    scripts: Counter[str] = Counter()
    for character, count in Counter(unicodedata.normalize("NFKC", sample)).items():
        if character.isalpha():
            script = unicodedata.name(character, "UNKNOWN").partition(" ")[0]
            # One ideograph says as much as a few letters.
            scripts[script] += count * (3 if script == "CJK" else 1)
    if 10 * (scripts["HIRAGANA"] + scripts["KATAKANA"]) > scripts["CJK"] > scripts["LATIN"]:
        return "JAPANESE"
    return scripts.most_common(1)[0][0] if scripts else None
