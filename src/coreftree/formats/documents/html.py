"""The prose of an HTML page: what a reader sees of it, without code and navigation."""

from __future__ import annotations

import re
from html import unescape
from pathlib import PurePath

from coreftree.document.limits import check_tokens
from coreftree.document.structure import ProseBuilder, Structure
from coreftree.errors import warn
from coreftree.formats.documents.html_elements import END_IS_OPTIONAL, Context, OpenElements
from coreftree.formats.documents.html_tokens import RAW_TEXT, Tag, next_tag, raw_text_end
from coreftree.layout import finished, with_labels_read

_PERMALINKS = frozenset("¶#§↩↑^🔗")
"""What a link to its own heading, or back from a footnote, shows."""
_SPECIAL = re.compile(r"\s{2,}|[^\S ]|&(?:#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,8}|[a-zA-Z][a-zA-Z0-9]{1,31});?")
_FOOTNOTE_MARK = re.compile(r"[\[\]\d,\s*†–-]*|\[?[\w ]{1,20}\]|\[.*")
_PAGE = re.compile(r"\s*+(?:<\?xml[^>]*+>\s*+)?<(?:!doctype\s+html|html)\b", re.IGNORECASE)
_XML = re.compile(r"<\?xml|<html[^>]*\sxmlns=", re.IGNORECASE)


def is_html(head: str, path: str) -> bool:
    return bool(_PAGE.match(head)) and PurePath(path).suffix.lower() not in (".txt", ".md")


def read_html(text: str) -> Structure:
    return finished(with_labels_read(prose_of_page(text)[0]))


def prose_of_page(text: str) -> tuple[Structure, list[tuple[int, int]]]:
    """The structure as the tags alone give it, and each offset where the depth of quotation changes."""
    reader = HtmlReader(ProseBuilder(text, "html"), is_xml=bool(_XML.search(text, 0, 1000)))
    reader.read(0, len(text))
    reader.end_block()
    reader.warn_of_unread()
    structure = reader.builder.build()
    check_tokens(structure.prose)
    return structure, reader.quotation_depths


class HtmlReader:
    """Adds stretches of HTML to a builder. An element may stay open from one stretch to the next."""

    def __init__(self, builder: ProseBuilder, *, is_xml: bool) -> None:
        """In XML, a tag such as `<script/>` closes itself."""
        self.builder = builder
        self.elements = OpenElements()
        self.quotation_depths = [(0, 0)]
        self._is_xml = is_xml
        self._kind = "paragraph"
        self._edges = self._preformatted = self._read = 0
        self._code: int | None = None
        self._cut_off: int | None = None

    def read(self, start: int, end: int) -> None:
        text = self.builder.text
        while tag := next_tag(text, start, end):
            self._add_text(start, tag.start)
            start = tag.end
            if tag.is_cut_off:
                self._cut_off = tag.start
            elif tag.name and not self.is_stray(tag, end) and self._add_tag(tag):
                start = raw_text_end(tag.name, text, start, end)
        self._add_text(start, end)

    def is_stray(self, tag: Tag, end: int) -> bool:
        """Whether a tag, in a stretch up to `end`, is only spoken of. On a page, none is."""
        return False

    def _add_tag(self, tag: Tag) -> bool:
        """Whether raw text follows it."""
        elements, is_raw = self.elements, False
        if tag.is_end:
            elements.end(tag.name)
        else:
            elements.start(tag)
            if tag.closes_itself and (self._is_xml or elements.context.is_foreign):
                elements.end(tag.name)
            else:
                is_raw = tag.name in RAW_TEXT and not elements.context.is_foreign
        context = elements.context
        if self._edges != elements.block_edges:
            # A paragraph that opens an item or a cell is that item or cell.
            is_first = not self.builder.in_block and context.kind == "paragraph"
            self.end_block()
            self._kind = "paragraph" if tag.is_end else self._kind if is_first else context.kind
        if not context.is_code:
            self.end_code()
        elif self._code is None:
            self._code = tag.start
        if tag.name == "br" and not context.hidden_by:
            self.builder.break_line(self._kind)
        elif tag.name == "img" and not context.hidden_by:
            self.builder.separate(" ")
        return is_raw

    def end_block(self) -> None:
        self.end_code()
        self.builder.end_block(self._kind, None if self.builder.markup == "html" else "html")
        self._edges = self.elements.block_edges

    def end_code(self) -> None:
        if self._code is not None:
            self.builder.mark_code(self._code)
            self._code = None

    def warn_of_unread(self) -> None:
        hidden_by = self.elements.context.hidden_by
        if hidden_by and hidden_by not in END_IS_OPTIONAL:
            warn(f"a <{hidden_by}> element is never closed, so nothing after its start was read")
        elif self._cut_off is not None:
            line = self.builder.text.count("\n", 0, self._cut_off) + 1
            warn(f"the tag or comment on line {line} never ends, so what follows it was not read")
        elif self._preformatted > 10 * self._read and self.builder.markup == "html":
            warn("this page's text is in <pre>, which counts as code. If it is prose, save it as plain text")

    def _add_text(self, start: int, end: int) -> None:
        builder = self.builder
        text = builder.text[start:end]
        if not text or (text.isspace() and not builder.in_block):
            return
        context = self.elements.text_context()
        self._preformatted += len(text) * (context.hidden_by == "pre")
        if not is_shown(text, context):
            return
        self._read += len(text)
        if context.quotations != self.quotation_depths[-1][1]:
            self.quotation_depths.append((start, context.quotations))
        for match in _SPECIAL.finditer(builder.text, start, end):
            prose = unescape(match[0])
            if prose.isspace():
                prose = " "
            elif prose == match[0] or len(prose) > 2:  # As in "AT&T" and "&notice".
                continue
            builder.keep(start, match.start())
            builder.put(*match.span(), prose)
            start = match.end()
        builder.keep(start, end)


def is_shown(text: str, context: Context) -> bool:
    """Whether a piece of text is prose, rather than hidden, a footnote's mark or a permalink."""
    return not (
        context.hidden_by
        or (context.is_raised and _FOOTNOTE_MARK.fullmatch(unescape(text[:200])))
        or (context.in_anchor and unescape(text[:200]).strip() in _PERMALINKS)
    )
