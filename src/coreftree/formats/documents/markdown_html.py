"""HTML within Markdown. Writers name tags without backticks, so one that is never closed hides nothing."""

from __future__ import annotations

import re
from bisect import bisect_left

from coreftree.caching import cached_property
from coreftree.document.structure import ProseBuilder
from coreftree.formats.documents.html import HtmlReader
from coreftree.formats.documents.html_elements import CODE, END_IS_OPTIONAL, UNSEEN
from coreftree.formats.documents.html_tokens import RAW_TEXT, Tag

_NEEDS_END = (UNSEEN | CODE) - END_IS_OPTIONAL
_ENDING = re.compile(
    rf"</(?:{'|'.join(_NEEDS_END)})(?=\s*>(?!`))|-->|\?>|\]\]>|^ {{0,3}}(?:```|~~~)", re.I | re.M
)
_ENDLESS_BLOCK = re.compile(r"<(script|pre|style|textarea)(?=[\s>]|$)|<!--|<\?|<!\[CDATA\[", re.IGNORECASE)
"""CommonMark lets these run on to their ending, over any blank line."""
_ENDING_OF = {"<!--": "-->", "<?": "?>", "<![cdata[": "]]>"}


class Endings:
    """Where a text has end tags and the ends of comments."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _offsets(self) -> dict[str, list[int]]:
        offsets: dict[str, list[int]] = {}
        for match in _ENDING.finditer(self._text):
            offsets.setdefault("fence" if match[0][-1] in "`~" else match[0].lower(), []).append(
                match.start()
            )
        return offsets

    def _next(self, ending: str, start: int) -> int:
        offsets = self._offsets.get(ending, [])
        index = bisect_left(offsets, start)
        return offsets[index] if index < len(offsets) else len(self._text)

    def has_end_tag(self, name: str, start: int, end: int) -> bool:
        """One that follows a code fence is an example's."""
        return self._next(f"</{name}", start) < min(end, self._next("fence", start))

    def opens_endless_block(self, start: int) -> bool:
        if not (opener := _ENDLESS_BLOCK.match(self._text, start)):
            return False
        if opener[1]:
            return not self.has_end_tag(opener[1].lower(), start, len(self._text))
        return self._next(_ENDING_OF[opener[0].lower()], start) == len(self._text)


class MarkdownHtmlReader(HtmlReader):
    def __init__(self, builder: ProseBuilder) -> None:
        super().__init__(builder, is_xml=True)
        self._endings = Endings(builder.text)
        self._paragraph_end: int | None = None
        self._depth = 0

    def is_stray(self, tag: Tag, end: int) -> bool:
        if tag.is_end or tag.closes_itself or tag.name not in _NEEDS_END:
            return False
        limit = self._paragraph_end or (end if tag.name in RAW_TEXT else len(self.builder.text))
        return not self._endings.has_end_tag(tag.name, tag.end, limit)

    def start_paragraph(self, end: int) -> None:
        self._paragraph_end, self._depth = end, len(self.elements)

    def end_paragraph(self) -> None:
        """What a paragraph opens ends with it."""
        self.elements.close_from(self._depth)
        self.elements.forget_formatting()
        self.end_code()
        self._paragraph_end, self._edges = None, self.elements.block_edges
