"""What the network sees of a word. Stored weights depend on every detail here."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping

_LONGEST = 40
_TYPOGRAPHY = str.maketrans("‘’‚‛´`ʼ“”„‟«»‐‑−–", "'''''''\"\"\"\"\"\"----")
_SPELLINGS = {
    "''": '"', "—": "--", "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
    "/.": ".", "/?": "?", "/-": "--",
}  # fmt: skip
_DIGIT = re.compile(r"\d")
_LONG_RUN = re.compile(r"(.)\1\1+")


def normalise(word: str) -> str:
    """One spelling for the quotes, dashes and brackets of typesetters and treebanks."""
    if len(word) > _LONGEST:
        word = word[: _LONGEST // 2] + word[-_LONGEST // 2 :]
    if not word.isascii() or "`" in word:
        word = unicodedata.normalize("NFKC", word.translate(_TYPOGRAPHY))
    return _SPELLINGS.get(word, word)


def _shape(word: str) -> str:
    kinds = ("X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word)
    return _LONG_RUN.sub(r"\1\1", "".join(kinds))


def features(word: str) -> tuple[str, ...]:
    """The keys of a normalised word's learned embeddings. The first is the word itself."""
    lower = _DIGIT.sub("0", word.lower())
    return (
        f"w {lower}",
        f"h {_shape(word)}",
        f"c {_shape(word[:1])}",
        f"p {lower[:2]}",
        f"1 {lower[-1:]}",
        f"2 {lower[-2:]}",
        f"3 {lower[-3:]}",
    )


def vector_row(word: str, rows: Mapping[str, int]) -> int:
    """The row of a normalised word's pretrained vector, or of its last part's; 0 if it has none."""
    lower = word.lower()
    return rows.get(lower) or rows.get(lower.rpartition("-")[2], 0)
