"""What reading a layout needs to know of English words."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path

_VOCABULARY = Path(__file__).resolve().parents[2] / "bundled" / "front-end-en" / "vocabulary.json"

SIGNPOSTS = frozenset(
    """
    note notes nb ps p.s. warning caution important tip hint update updated edit correction source sources
    example examples summary abstract background method methods result results conclusion conclusions
    objective objectives purpose aim aims goal goals design findings discussion keywords context
    title subtitle author authors by date time place location venue from to cc bcc subject re sent name email
    e-mail phone tel fax address website url description definition status type category tags price total
    pros cons problem solution cause effect fix reason step figure fig. table chapter section part item rule
    option day week phase stage level act scene input output error info debug warn usage args returns
    attendees present participants agenda action actions decision topic disclaimer photo image credit related
    see read before after first second third next finally however also ingredients directions todo
    strengths weaknesses advantages disadvantages benefits risks age role position experience education skills
    introduction history overview biography career life legacy plot reception references contents preface
    dear one two three
    monday tuesday wednesday thursday friday saturday sunday the a an in on for this that it he she we they
    """.split()  # noqa: SIM905
)
"""Words that head a section or label a field, and are nobody's name."""


@cache
def word_ranks() -> dict[str, int]:
    """The front end's words in lower case, numbered from the most frequent."""
    return {word: rank for rank, word in enumerate(json.loads(_VOCABULARY.read_bytes())["vectors"])}
