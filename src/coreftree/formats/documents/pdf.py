"""The text of a PDF file: its lines as they stand, a blank line between blocks, a form feed between pages."""

from __future__ import annotations

import math
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from pathlib import PurePath
from statistics import median_low
from typing import Any, NamedTuple

from coreftree.document import Document
from coreftree.document.limits import MAX_PAGES, check_tokens
from coreftree.document.lines import ends_sentence
from coreftree.errors import CoreftreeError, warn
from coreftree.formats.binary import one_document, reading_as, require, starts_with, whole_file
from coreftree.formats.source import InputFile, check_length, prose_document
from coreftree.formats.unread import UnreadDocument
from coreftree.layout import read_layout

# PDFium marks a hyphen at a line's end with one of two characters, and gives no line end after it.
_LINE = re.compile(r"[^\s\x02\ufffe][^\r\n\x02\ufffe]*+([\x02\ufffe])?")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")
_DRAWN_FIRST = 4
_LARGE = 1.1
"""How much higher than the body's type that of a heading is at least."""
_ONE_THREAD = threading.Lock()
"""PDFium must never be called from two threads at once."""


class _PrintedLine(NamedTuple):
    text: str
    left: float
    baseline: float
    height: float


def is_pdf(head: str, path: str) -> bool:
    return not PurePath(path).suffix and starts_with(path, b"%PDF-")


def cut_documents(file: InputFile) -> Iterator[UnreadDocument]:
    return one_document("pdf", whole_file(file.path), file, _document)


def _document(data: bytes, file: InputFile) -> Document:
    pdfium = require("pypdfium2", "PDF")
    pages, size = [], 0
    with _ONE_THREAD, reading_as("PDF", file.path), closing(pdfium.PdfDocument(data)) as pdf:
        if len(pdf) > MAX_PAGES:
            raise CoreftreeError(
                f"this PDF has more than {MAX_PAGES:,} pages", "Split it into several files.", file.path
            )
        for number in range(len(pdf)):
            with closing(pdf[number]) as page, closing(page.get_textpage()) as characters:
                check_length(size := size + characters.count_chars(), file.path)
                pages.append(_footer_last(list(_lines(characters, pdfium.raw))))
    if not any(pages):
        remedy = "If it is a scan, give it text first with an OCR program, such as OCRmyPDF."
        raise CoreftreeError("this PDF has no text", remedy, file.path)
    if blank := [str(number) for number, page in enumerate(pages, 1) if not page]:
        listed = ", ".join(blank[:8]) + ", ..." * (len(blank) > 8)
        warn(f"these pages have no text, and may be scans: {listed}", path=file.path)
    text = "\f".join(map(_page_text, pages))
    check_tokens(text)
    return prose_document(
        "pdf", text, file, structure=read_layout(text, "text", headings=_headings(text, pages))
    )


def _headings(text: str, pages: list[list[_PrintedLine]]) -> set[int]:
    """Where the lines in large type start. One that opens every page unchanged is a header all the same."""
    lines = [line for page in pages for line in page]
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.height, 1)] += len(line.text)
    [(body, _)], repeats = sizes.most_common(1), Counter(line.text for line in lines)
    starts, done = set(), 0
    for line in lines:
        start = text.index(line.text, done)
        done = start + len(line.text)
        if line.height > _LARGE * body and repeats[line.text] < max(3, len(pages) - 1):
            starts.add(start)
    return starts


def _lines(characters: Any, raw: Any) -> Iterator[_PrintedLine]:
    text = characters.get_text_range()
    done = units = 0
    for match in _LINE.finditer(text):
        # PDFium counts in UTF-16, and leaves some characters out of the text.
        units += len(text[done : match.start()].encode("utf-16-le", "surrogatepass")) // 2
        done = match.start()
        index = raw.FPDFText_GetCharIndexFromTextIndex(characters, units)
        left, bottom, _, top = characters.get_charbox(index, loose=True) if index >= 0 else (0, 0, 0, 0)
        words = _CONTROL.sub("", match[0].replace("\ufffe", "")).rstrip()
        yield _PrintedLine(words + "-" * bool(match[1]), left, bottom, top - bottom)


def _footer_last(lines: list[_PrintedLine]) -> list[_PrintedLine]:
    """Many programs draw a page's header and footer before its body."""
    lowest = min((line.baseline for line in lines[_DRAWN_FIRST:]), default=-math.inf)
    footer = [line for line in lines[:_DRAWN_FIRST] if line.baseline < lowest - line.height]
    return [line for line in lines if line not in footer] + footer


def _page_text(lines: list[_PrintedLine]) -> str:
    steps = [step for a, b in pairwise(lines) if (step := a.baseline - b.baseline) > 0.5 * b.height]
    leading = median_low(sorted(steps)[: len(steps) // 2 + 1]) if steps else math.inf
    pieces = [
        line.text + ("\n\n" if _parts(line, after, leading) else "\n") for line, after in pairwise(lines)
    ]
    return "".join(pieces) + (lines[-1].text + "\n" if lines else "")


def _parts(line: _PrintedLine, following: _PrintedLine, leading: float) -> bool:
    """Whether a new block starts: after more space than is usual, in another size of type, or indented."""
    height = max(line.height, following.height)
    step = line.baseline - following.baseline
    if step > min(max(1.3 * leading, 1.25 * height), 2.5 * height):
        return True
    if following.text[:1].islower() or line.text.endswith("-"):
        return False
    is_resized = abs(line.height - following.height) > 0.2 * height
    return is_resized or (
        ends_sentence(line.text) and (step < 0 or following.left - line.left > 0.5 * height)
    )
