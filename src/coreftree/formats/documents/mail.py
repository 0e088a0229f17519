"""An e-mail, or each of an mbox: its decoded body, said by its sender."""

from __future__ import annotations

import codecs
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from html import escape
from itertools import chain
from operator import itemgetter
from pathlib import PurePath
from typing import Any

import webencodings

from coreftree.document import Document
from coreftree.document.structure import Structure
from coreftree.errors import CoreftreeError, warn
from coreftree.formats.binary import check_file_size, one_document, reading_as
from coreftree.formats.documents.html import prose_of_page
from coreftree.formats.documents.replies import with_replies
from coreftree.formats.documents.speakers import speaker_name
from coreftree.formats.source import InputFile, check_length, prose_document
from coreftree.formats.streams import blocks
from coreftree.formats.unread import UnreadDocument
from coreftree.layout import finished
from coreftree.layout.wrapping import with_wrapped_blocks

_HEADERS = re.compile(r"(?:From .*\n)?(?:[\w-]++:.*+\n(?:[ \t]++\S.*+\n)*+)++\r?\n")
# Mailman writes "anna at example.org", and Thunderbird nothing at all.
_ENVELOPE = re.compile(r"From (?:\S+(?: at \S+)? +\w{3} \w{3} +\d\d? \d\d:\d\d|(?=\r?\n))")
_ESCAPED_FROM = re.compile(rb"^>(?=>*From )", re.MULTILINE)
_MACHINE_HEADER = re.compile(r"^(?:Message-ID|MIME-Version|Received):", re.IGNORECASE | re.MULTILINE)
_KEPT_HEADERS = ("from", "to", "cc", "date", "subject")
_CUT_WORD = re.compile(r"(?<!^--) \r?\n>* ?", re.MULTILINE)
_SUPERSETS = {"us-ascii": "utf-8", "gbk": "gb18030"}
"""Mail programs send UTF-8 as ASCII, and the standard decodes GBK as its successor."""
_HEADER_CHARSET = re.compile(r"(?<==\?)[\w.:-]+(?=(?:\*[\w-]+)?\?[bBqQ]\?)")
_BLANK = re.compile(r"[\s\u200b-\u200d\u2060\ufeff]*+")


def is_mail(head: str, path: str) -> bool:
    """A text file is kept exactly, which a mail is not."""
    headers = PurePath(path).suffix.lower() not in (".txt", ".md") and _HEADERS.match(head)
    return bool(headers and _MACHINE_HEADER.search(headers[0]))


def cut_documents(pieces: Iterable[str], file: InputFile) -> Iterator[UnreadDocument]:
    pieces = iter(pieces)
    head = next(pieces, "").lstrip()
    pieces, is_mbox = chain([head], pieces), _ENVELOPE.match(head)
    mails = ([text] for _, text in blocks(pieces, _ENVELOPE, file.path)) if is_mbox else [pieces]
    for position, mail in enumerate(mails, 1):
        data = bytearray()
        for piece in mail:
            # Each part of a mail names its own encoding, so the bytes are taken back.
            data += piece.encode(errors="surrogateescape")
            check_file_size(len(data), file.path)
        id, message = file.default_id(position), _ESCAPED_FROM.sub(b"", data) if is_mbox else data
        [unread] = one_document("eml", bytes(message), file, partial(_document, id))
        yield replace(unread, id=id)


def _document(id: str, data: bytes, file: InputFile) -> Document:
    from email import message_from_bytes, policy

    with reading_as("an e-mail", file.path):
        message = message_from_bytes(data, policy=policy.default.clone(header_factory=_header))
        meta = {name: str(message[name]) for name in _KEPT_HEADERS if name in message}
        # The parsed header has lost a name in brackets: "anna@example.org (Anna Berg)".
        raw = next((value for name, value in message.raw_items() if name.lower() == "from"), "")
        sender = raw if raw.isascii() and "=?" not in raw else meta["from"]
        parts = list(_shown_parts(message, file.path))
        bodies = [part for part in parts if _is_text(part)]
        attached = [_attachment_name(part) for part in parts if not _is_text(part)]
    if not bodies:
        raise CoreftreeError("this e-mail has no text", "Save its attachments, and resolve those.", file.path)
    if attached:
        warn(f"the attachments were not read: {', '.join(attached)}", path=file.path)
    texts = [(_decoded(body, file.path), body.get_content_subtype() == "html") for body in bodies]
    is_html = any(html for _, html in texts)
    text = "\n".join(
        text if html == is_html else escape(text, quote=False).replace("\n", "<br>\n") for text, html in texts
    )
    check_length(len(text), file.path)
    structure = _structure(text, speaker_name(" ".join(sender.split())) or "Speaker 1", is_html)
    return replace(prose_document("eml", text, file, structure=finished(structure), meta=meta), id=id)


def _header(name: str, value: str) -> Any:
    from email import policy

    return policy.default.header_factory(name, _HEADER_CHARSET.sub(lambda label: _codec(label[0]), value))


def _codec(charset: str) -> str:
    """What browsers and mail programs mean by a label. Mail has a few more than the web, such as UTF-7."""
    known = webencodings.lookup(charset)
    is_own = known is None or known.name in ("replacement", "utf-16le") or charset.lower() in _SUPERSETS
    name = charset.lower() if is_own else known.codec_info.name
    return _SUPERSETS.get(name, name)


def _euro_sign(error: UnicodeError) -> tuple[str, int]:
    """Windows has put it into GBK at 0x80, which Python's codec lacks."""
    if (
        isinstance(error, UnicodeDecodeError)
        and error.encoding == "gb18030"
        and error.object[error.start] == 0x80
    ):
        return "€", error.start + 1
    raise error


codecs.register_error("coreftree.euro", _euro_sign)


def _shown_parts(part: Any, path: str) -> Iterator[Any]:
    """Pictures may cut a body into several parts. Of alternatives, the first with text is the plainest."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
    elif part.get_content_subtype() == "alternative":
        options = [list(_shown_parts(option, path)) for option in part.iter_parts()]
        filled = (parts for parts in options if any(_has_words(each, path) for each in parts))
        yield from next(filled, options[0] if options else [])
    else:
        for each in part.iter_parts():
            yield from _shown_parts(each, path)


def _has_words(part: Any, path: str) -> bool:
    return _is_text(part) and not _BLANK.fullmatch(_decoded(part, path))


def _is_text(part: Any) -> bool:
    return part.get_content_type() in ("text/plain", "text/html") and not part.is_attachment()


def _attachment_name(part: Any) -> str:
    return part.get_filename() or f"one of the type {part.get_content_type()}"


def _decoded(body: Any, path: str) -> str:
    if (encoding := body["Content-Transfer-Encoding"]) is not None:
        body.replace_header("Content-Transfer-Encoding", encoding.strip())  # Or "base64 " is left undecoded.
    charset = body.get_content_charset() or "utf-8"
    try:
        text = body.get_payload(decode=True).decode(_codec(charset), "coreftree.euro")
    except (LookupError, UnicodeError):
        cause = f"the body is not valid {charset}"
        raise CoreftreeError(cause, "Correct the charset in its Content-Type.", path) from None
    # RFC 3676: with DelSp, a space at a line's end only says that the line goes on, perhaps within a word.
    return _CUT_WORD.sub("", text) if str(body.get_param("delsp", "")).lower() == "yes" else text


def _structure(text: str, sender: str, is_html: bool) -> Structure:
    if not is_html:
        return with_wrapped_blocks(with_replies(Structure.of(text, "text"), sender, lambda at: 0))
    page, depths = prose_of_page(text)
    return with_replies(page, sender, lambda at: depths[bisect_right(depths, at, key=itemgetter(0)) - 1][1])
