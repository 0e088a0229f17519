"""The prose of a Markdown text: CommonMark, with GitHub's tables, footnotes and front matter."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from coreftree.document.limits import check_tokens
from coreftree.document.structure import ProseBuilder, Structure
from coreftree.errors import CoreftreeError
from coreftree.formats.documents.html import HtmlReader, is_shown
from coreftree.formats.documents.markdown_html import Endings, MarkdownHtmlReader
from coreftree.layout import finished, with_labels_read

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_LONE_RETURN = re.compile(r"\r(?!\n)")
_LINE_END = re.compile("\n")
_FRONT_MATTER = re.compile(
    r"\ufeff?(---|\+\+\+)[ \t]*\r?\n(?=\s*+(?:[\w\"'-][^\n:=]*+[:=]|[#\[]))"
    r"(?:.*+\n)*?(?:\1|\.\.\.)[ \t]*(?=\r?\n|$)"
)
_ASIDE = re.compile(
    r"\[\^[^\]\s]{1,40}\]:?|^\[(?:[ xX]|![A-Za-z]{1,20})\]|\{#[\w-]{1,80}\}$|\$\$[^$]{1,500}\$\$"
)
"""A footnote's mark, a task's box, an alert's kind, a heading's anchor, or a formula."""
_KINDS = {"heading_open": "heading", "th_open": "cell", "td_open": "cell"}
_DEEPEST = 100
"""Levels of nesting, of which a quotation takes one and a list two."""


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt, rules_inline

    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST + 3}).enable(["table", "strikethrough"])
    parser.disable(["text_join", "fragments_join"])
    parser.validateLink = lambda url: True  # type: ignore[method-assign] # Nothing is rendered.
    rules = {name: name for name in ("link", "image", "autolink", "html_inline")} | {"backticks": "backtick"}
    for name, function in rules.items():
        parser.inline.ruler.at(name, _noting_range(getattr(rules_inline, function)))
    parser.block.ruler.before("table", "depth", _check_depth)
    parser.block.ruler.at("html_block", _html_block, {"alt": ["paragraph", "reference", "blockquote"]})
    return parser


def _check_depth(state: Any, line: int, end: int, silent: bool) -> bool:
    """markdown-it would drop all that is nested past its limit."""
    if state.level > _DEEPEST:
        cause = f"the lists and quotations on line {state.env['first line'] + line} are nested too deeply"
        raise CoreftreeError(cause, f"Keep to {_DEEPEST // 2} levels, or read the text with --markup text.")
    return False


def _html_block(state: Any, line: int, end: int, silent: bool) -> bool:
    from markdown_it.rules_block import html_block

    if "endings" not in state.env:
        state.env["endings"] = Endings(state.src)
    is_endless = state.env["endings"].opens_endless_block(state.bMarks[line] + state.tShift[line])
    return not is_endless and html_block(state, line, end, silent)


def _noting_range(rule: Callable[[Any, bool], bool]) -> Callable[[Any, bool], bool]:
    """markdown-it gives no offsets within a block, and these tokens do not show how long their source is."""

    def noting(state: Any, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        found = rule(state, silent)
        if found and len(state.tokens) > count:
            state.tokens[-1].meta["range"] = start, state.pos
        return found

    return noting


def read_markdown(text: str) -> Structure:
    check_tokens(text)
    builder = ProseBuilder(text, "markdown")
    html = MarkdownHtmlReader(builder)
    source = _LONE_RETURN.sub("\n", text.replace("\0", "\ufffd"))  # As markdown-it reads them.
    done = matter.end() if (matter := _FRONT_MATTER.match(source)) else int(text.startswith("\ufeff"))
    lines = [done, *(match.end() for match in _LINE_END.finditer(source, done)), len(text)]
    tokens = _parser().parse(source[done:], {"first line": source.count("\n", 0, done) + 1})
    for index, token in enumerate(tokens):
        if token.type not in ("inline", "html_block") or not token.map or not token.content:
            continue
        places = _Places(source, token.content, lines, token.map[0], done)
        done = places.end
        if token.type == "html_block":
            for start, end in places.stretches(0, len(token.content), whole=True):
                html.read(start, end)
            html.end_block()
        else:
            html.start_paragraph(places.end)
            _add_inline(token.children or (), token.content, places, html)
            html.end_paragraph()
            is_item = tokens[index - 2].type == "list_item_open"
            builder.end_block(_KINDS.get(tokens[index - 1].type, "item" if is_item else "paragraph"))
    html.warn_of_unread()
    return finished(with_labels_read(builder.build()))


class _Places:
    """Where a block's content stands in the source, among its bullets, quote marks and indentation."""

    def __init__(self, source: str, content: str, lines: Sequence[int], line: int, done: int) -> None:
        self._places: list[int] = []
        self._ranges: list[tuple[int, int]] = []
        place = 0
        for number, row in enumerate(content.removesuffix("\n").split("\n"), line):
            first, last = max(done, lines[number]), lines[number + 1]
            words = row.lstrip()
            place += len(row) - len(words)
            # A table's cell has "|" where its source has "\|".
            found = _find(source, words, first, last) >= 0
            for part in [words] if found else re.split(r"(?=\|)", words):
                if (start := _find(source, part, first, last)) >= 0:
                    self._places.append(place)
                    self._ranges.append((start, start + len(part)))
                    first = done = start + len(part)
                place += len(part)
            place += 1
        self.end = done

    def stretches(self, start: int, end: int, *, whole: bool = False) -> list[tuple[int, int]]:
        """The source ranges of a range of the content: one for each line, or with `whole` one for all."""
        ranges = []
        for index in range(
            max(0, bisect_right(self._places, start) - 1), bisect_right(self._places, end - 1)
        ):
            (first, last), place = self._ranges[index], self._places[index]
            if (a := max(first, first + start - place)) < (b := min(last, first + end - place)):
                ranges.append((a, b))
        return [(ranges[0][0], ranges[-1][1])] if whole and ranges else ranges


def _find(source: str, words: str, first: int, last: int) -> int:
    """A paragraph's line ends its source line, though its words may occur in the marks too: "1. 1"."""
    line_end = first + len(source[first:last].rstrip()) if last - first < 10_000 else last
    is_row = source.find("|", first, last) >= 0
    if not is_row and source.endswith(words, first, line_end):
        return line_end - len(words)
    return source.find(words, first, last)


def _add_inline(tokens: Sequence[Token], content: str, places: _Places, html: HtmlReader) -> None:
    builder = html.builder
    done = 0
    in_address = False
    for token in tokens:
        start, end = token.meta.get("range", (done, done))
        if token.type == "link_open":
            in_address, end = token.markup == "autolink", done + 1
        elif token.type == "link_close":
            # Without a target of its own, as in "[Anna]" and "[Anna][]", a link's text is its target.
            label = places.stretches(start, end, whole=True)
            if label and content[done:end] in ("]", "][]"):
                builder.locked += label
            if in_address:
                _keep(builder, places, start + 1, end - 1, html)
                builder.locked += label
            in_address = False
        elif in_address:
            continue
        elif token.type == "text":
            start = max(done, content.find(token.content, done))
            end = start + len(token.content)
            kept = start
            for aside in _ASIDE.finditer(token.content):
                _keep(builder, places, kept, start + aside.start(), html)
                kept = start + aside.end()
            _keep(builder, places, kept, end, html)
        elif token.type == "text_special":
            end = done + len(token.markup)
            for first, last in (
                () if html.elements.context.hidden_by else places.stretches(done, end, whole=True)
            ):
                builder.put(first, last, " " if token.content.isspace() else token.content)
        elif token.type in ("softbreak", "hardbreak"):
            end = content.find("\n", done) + 1 or done
            builder.line_end()
        elif token.type == "code_inline":
            inner = places.stretches(start + len(token.markup), end - len(token.markup))
            for first, last in () if html.elements.context.hidden_by else inner:
                builder.keep(first, last)
                builder.mark_code(first)
        elif token.type == "html_inline":
            for first, last in places.stretches(start, end, whole=True):
                html.read(first, last)
        elif token.type != "image":
            end = max(done, content.find(token.markup, done)) + len(token.markup)
        done = end


def _keep(builder: ProseBuilder, places: _Places, start: int, end: int, html: HtmlReader) -> None:
    for first, last in places.stretches(start, end):
        if is_shown(builder.text[first:last], html.elements.text_context()):
            builder.keep(first, last)
