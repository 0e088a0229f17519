"""How large a document may be. Input past these limits is refused before any costly work."""

import re

from coreftree.errors import CoreftreeError

MAX_CHARACTERS = 20_000_000
MAX_TOKENS = 4_000_000
MAX_NESTING = 1_000
"""Mentions, phrases or names that are open at once."""
MAX_FILE_BYTES = 200_000_000
"""A file that is held whole: PDF, DOCX, XLSX or a mail with its attachments."""
MAX_UNPACKED_BYTES = 500_000_000
MAX_PACKING = 100
"""How many times its own size a DOCX or XLSX file may unpack to."""
MAX_PAGES = 10_000

_TOKEN = re.compile(r"https?://\S++|['’]?\w++(?:(?<=\d)[.,:]\d++)*+|\.++|-++|[*=#~`]++|\S")
_PIECE = 1 << 18


def check_tokens(text: str, subject: str = "this text") -> None:
    """Count words and punctuation marks, which takes a small part of the time that tokenising does."""
    count = 0
    for start in range(0, len(text) if len(text) > MAX_TOKENS else 0, _PIECE):
        is_cut = start > 0 and bool(_TOKEN.fullmatch(text, start - 1, start + 1))
        count += len(_TOKEN.findall(text, start, start + _PIECE)) - is_cut
        if count > MAX_TOKENS:
            cause = f"{subject} has more than {MAX_TOKENS:,} tokens"
            raise CoreftreeError(cause, "Split it into smaller documents.")
