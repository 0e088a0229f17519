"""The prose of an HTML page: what a reader sees of it, without code and navigation."""

from __future__ import annotations

import re
from html import unescape
from html.parser import HTMLParser
from pathlib import PurePath

from coreftree.document.structure import ProseBuilder, Range, Structure
from coreftree.errors import warn
from coreftree.layout import finished, with_labels_read


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_RUBY = _names("rt rp")
"""Their end tags may be left out."""
_UNSEEN = _RUBY | _names(
    "script style title pre xmp textarea template svg math noscript iframe select nav del audio video canvas"
)
_MAY_HIDE = _names("div span section aside ul ol table form header footer")
"""Their end tags are never left out, so it is safe to pass over all up to them."""
_CODE = _names("code kbd samp tt var")
_KINDS = {
    **dict.fromkeys(_names("h1 h2 h3 h4 h5 h6 caption summary legend"), "heading"),
    **dict.fromkeys(_names("li dt dd"), "item"),
    **dict.fromkeys(_names("td th"), "cell"),
}
_BLOCKS = _KINDS.keys() | _names(
    "address article aside blockquote body button center details dialog div dl fieldset figcaption figure "
    "footer form head header hgroup hr html label main menu nav ol option p pre section select table tbody "
    "textarea tfoot thead tr ul"
)
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_PERMALINKS = _names("¶ # § ↩ ↑ ^ 🔗 _para; _#182;")
"""What a link to its own heading, or back from a footnote, shows. The parser is given "_" for "&"."""
_SPECIAL = re.compile(r"\s{2,}|[^\S ]|&(?:#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,8}|[a-zA-Z][a-zA-Z0-9]{1,31});?")
_FOOTNOTE_MARK = re.compile(r"[\[\]\d,\s*†–-]*|\[?[\w ]{1,20}\]|\[.*")
_PAGE = re.compile(r"\s*+(?:<\?xml[^>]*+>\s*+)?<(?:!doctype\s+html|html)\b", re.IGNORECASE)


def is_html(head: str, path: str) -> bool:
    return bool(_PAGE.match(head)) and PurePath(path).suffix.lower() not in (".txt", ".md")


def _is_aside(attributes: dict[str, str | None]) -> bool:
    is_hidden = attributes.get("hidden", "until-found") != "until-found"  # Or it is only folded away.
    return (
        is_hidden
        or attributes.get("role") == "navigation"
        or bool(_HIDDEN.search(attributes.get("style") or ""))
    )


def read_html(text: str) -> Structure:
    return finished(with_labels_read(prose_of_page(text)[0]))


def prose_of_page(text: str) -> tuple[Structure, list[Range]]:
    """The structure as the tags alone give it, and the range of each block quotation."""
    reader = HtmlReader(ProseBuilder(text, "html"))
    reader.read(0, len(text))
    reader.end_block()
    reader.warn_of_unread()
    return reader.builder.build(), reader.quotations + [
        (start, len(text)) for start in reader.open_quotations
    ]


class HtmlReader(HTMLParser):
    """Adds stretches of HTML to a builder. An element may stay open from one stretch to the next."""

    def __init__(self, builder: ProseBuilder) -> None:
        super().__init__()
        self.builder = builder
        self.quotations: list[Range] = []
        self.open_quotations: list[int] = []
        self._kind = "paragraph"
        self._unseen, self._depth = "", 0
        self._code: int | None = None
        self._raised = self._in_anchor = False
        self._preformatted = self._read = 0
        self._line_starts = [0]

    @property
    def is_skipping(self) -> bool:
        return bool(self._depth)

    def read(self, start: int, end: int) -> None:
        source = self.builder.text[start:end]
        self._line_starts = [start, *(start + match.end() for match in re.finditer("\n", source))]
        self.reset()
        # Without "&" the parser hands text over as it stands, so that its length is known. "<![" opens a
        # comment in browsers, and may raise here. `close` is not called: it is quadratic on broken tags.
        self.feed(source.replace("&", "_").replace("<![", "<!?"))
        if self.rawdata == "<":
            self.builder.keep(end - 1, end)
        elif len(self.rawdata) > 200 and not self._depth and self.builder.markup == "html":
            warn(f"the tag or comment on line {self.getpos()[0]} never ends, so nothing after it was read")

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def end_block(self) -> None:
        self.end_code()
        self.builder.end_block(self._kind, None if self.builder.markup == "html" else "html")
        self._raised = False

    def end_code(self) -> None:
        if self._code is not None:
            self.builder.mark_code(self._code)
            self._code = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._depth:
            self._depth += tag == self._unseen and tag not in _RUBY
            return
        if tag in _BLOCKS:
            is_empty = not self.builder.in_block
            self.end_block()
            self._kind = _KINDS.get(tag, self._kind if is_empty else "paragraph")
        if tag in _UNSEEN or (tag in _MAY_HIDE and _is_aside(dict(attrs))):
            self._unseen, self._depth = tag, 1
        elif tag in _CODE and self._code is None:
            self._code = self._offset()
        elif tag == "br":
            self.builder.break_line(self._kind)
        elif tag == "img":
            self.builder.separate(" ")
        elif tag == "sup":
            self._raised = True
        elif tag == "a":
            self._in_anchor = (dict(attrs).get("href") or "").startswith("#")
        elif tag == "blockquote":
            self.open_quotations.append(self._offset())

    def handle_endtag(self, tag: str) -> None:
        if self._depth and self._unseen in _RUBY:
            self._depth = int(tag not in _RUBY and tag != "ruby")
        elif self._depth:
            self._depth -= tag == self._unseen
        elif tag == "a":
            self._in_anchor = False
        elif tag in _BLOCKS:
            self.end_block()
            self._kind = "paragraph"
            if tag == "blockquote" and self.open_quotations:
                self.quotations.append((self.open_quotations.pop(), self._offset()))
        elif tag in _CODE:
            self.end_code()
        elif tag == "sup":
            self._raised = False

    def handle_data(self, data: str) -> None:
        start = self._offset()
        if self._in_anchor and data.strip() in _PERMALINKS:
            return
        if not self._depth and (self.builder.in_block or not data.isspace()):
            self.add_text(start, start + len(data))
            self._read += len(data)
        elif self._depth and self._unseen == "pre":
            self._preformatted += len(data)

    def warn_of_unread(self) -> None:
        if self._depth:
            warn(f"a <{self._unseen}> element is never closed, so nothing after its start was read")
        elif self._preformatted > 10 * self._read:
            warn("this page's text is in <pre>, which counts as code. If it is prose, save it as plain text")

    def is_footnote_mark(self, text: str) -> bool:
        return self._raised and bool(_FOOTNOTE_MARK.fullmatch(unescape(text[:200])))

    def add_text(self, start: int, end: int) -> None:
        builder = self.builder
        if self._raised and self.is_footnote_mark(builder.text[start:end]):
            return
        for match in _SPECIAL.finditer(builder.text, start, end):
            prose = unescape(match[0])
            if prose.isspace():
                prose = " "
            elif prose == match[0] or len(prose) > 2:  # "AT&T", or "&notice"
                continue
            builder.keep(start, match.start())
            builder.put(*match.span(), prose)
            start = match.end()
        builder.keep(start, end)
