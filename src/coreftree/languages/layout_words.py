"""What reading the layout of plain text needs to know of a language."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from coreftree.languages.treebank import Words


@dataclass(frozen=True)
class LayoutWords:
    """The words are in lower case. Each string is a regular expression, or empty."""

    signposts: Words = frozenset()
    """Words that head a section or label a field, and are nobody's name."""
    name_like_signposts: Words = frozenset()
    """Those of the signposts that may end a name all the same."""
    spoken: str = ""
    """Matches in what people say to each other, and seldom in a report."""
    third_person: str = ""
    """Matches at the start of a sentence that speaks of someone named earlier."""
    narration: str = ""
    """Matches in a clause before a colon, and in no name. Only a script without capitals needs it."""
    leads_on: str = ""
    """Matches the last word of a line whose sentence must go on."""
    page_label: str = ""
    """Matches a page's number with its word, as in "Page 3 of 12"."""
    conjunctions: Words = frozenset()
    """Words that may follow a hanging hyphen, as in "pre- and post-war"."""
    name_prefixes: Words = frozenset()
    """Parts of a name that a capital follows within the word."""
    endings: Words = frozenset()
    """Words that are more often the last syllable of a longer word."""
    vocabulary: Path | None = None
    """A front end's vocabulary, which lists its words from the most frequent."""
