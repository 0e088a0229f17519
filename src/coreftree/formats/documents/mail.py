"""An e-mail: its decoded body, said by its sender, with a speaker for each reply that it quotes."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import PurePath
from typing import Any

from coreftree.document import Document
from coreftree.document.layout import finished
from coreftree.document.layout.lines import with_blocks
from coreftree.document.layout.text_lines import Line, lines_of
from coreftree.document.structure import Splice, Structure, Turn
from coreftree.errors import CoreftreeError, warn
from coreftree.formats.binary import check_file_size, one_document, reading_as
from coreftree.formats.documents.html import prose_of_page
from coreftree.formats.source import InputFile, check_length, prose_document
from coreftree.formats.streams import blocks
from coreftree.formats.unread import UnreadDocument

_HEADERS = re.compile(r"(?:From \S.*\n)?(?:[\w-]++:.*+\n(?:[ \t]++\S.*+\n)*+)++\r?\n")
_ENVELOPE = re.compile(r"From \S+ +\w{3} \w{3} +\d\d? \d\d:\d\d")
_LONGEST_SIGNATURE = 10
_MACHINE_HEADER = re.compile(r"^(?:Message-ID|MIME-Version|Received):", re.IGNORECASE | re.MULTILINE)
_KEPT_HEADERS = ("from", "to", "cc", "date", "subject")

_QUOTE_MARKS = re.compile(r"(?:>[ \t]*+)*+")
_WROTE = re.compile(
    r"(?:(?:On|At) .{0,80}\d(?:\s?(?i:[ap]\.?m\.?))?(?: [A-Z]{2,4}T)?,? (?=[^\d<]++(?:<|wr|$))"
    r"|On [^,]{1,30}, (?=\D))?"
    r"(?P<who>[^<>:]{0,80}?(?:<[^<>]{1,100}>)?),? ?(?:wrote|writes):$"
)
_RULE = re.compile(
    r"-{2,} ?(?i:original message|forwarded (?:message|by))\b.*|_{10,}|Begin forwarded message:"
)
_FIELD = re.compile(r"\*?(From|Sent|Date|To|Cc|Bcc|Subject|Reply-To|Importance|Attachments):\*?\s*+(.*)")


def is_mail(head: str, path: str) -> bool:
    headers = _HEADERS.match(head)
    return bool(headers and _MACHINE_HEADER.search(headers[0])) and PurePath(path).suffix.lower() != ".md"


def cut_documents(pieces: Iterable[str], file: InputFile) -> Iterator[UnreadDocument]:
    """One mail, or each of an mbox."""
    pieces = iter(pieces)
    head = next(pieces, "").lstrip()
    pieces = chain([head], pieces)
    mails = (
        ([text] for _, text in blocks(pieces, _ENVELOPE, file.path)) if _ENVELOPE.match(head) else [pieces]
    )
    for position, mail in enumerate(mails, 1):
        data = bytearray()
        for piece in mail:
            # Each part of a mail names its own encoding, so the bytes are taken back.
            data += piece.encode(errors="surrogateescape")
            check_file_size(len(data), file.path)
        id = file.default_id(position)
        [unread] = one_document("eml", bytes(data), file, partial(_document, id))
        yield replace(unread, id=id)


def _document(id: str, data: bytes, file: InputFile) -> Document:
    from email import message_from_bytes, policy

    with reading_as("an e-mail", file.path):
        message = message_from_bytes(data, policy=policy.default)
        meta = {name: str(message[name]) for name in _KEPT_HEADERS if name in message}
        body: Any = message.get_body(("plain", "html"))
        attached = [part.get_filename() for part in message.walk() if part.is_attachment()]
    if body is None:
        raise CoreftreeError("this e-mail has no text", "Save its attachments, and resolve those.", file.path)
    if attached:
        warn(
            f"the attachments were not read: {', '.join(name or 'one without a name' for name in attached)}",
            path=file.path,
        )
    if (encoding := body["Content-Transfer-Encoding"]) is not None:
        body.replace_header("Content-Transfer-Encoding", encoding.strip())  # Or "base64 " is left undecoded.
    charset = body.get_content_charset() or "utf-8"
    try:
        text = body.get_payload(decode=True).decode("utf-8" if charset == "us-ascii" else charset)
    except (LookupError, UnicodeError):
        cause = f"the body is not valid {charset}"
        raise CoreftreeError(cause, "Correct the charset in its Content-Type.", file.path) from None
    check_length(len(text), file.path)
    sender = _name(meta.get("from", "")) or "Speaker 1"
    if body.get_content_subtype() == "html":
        page, quotations = prose_of_page(text)
        opened, closed = sorted(start for start, _ in quotations), sorted(end for _, end in quotations)
        structure = _with_replies(
            page, sender, lambda at: bisect_right(opened, at) - bisect_right(closed, at)
        )
    else:
        structure = with_blocks(_with_replies(Structure.of(text, "text"), sender, lambda at: 0))
    return replace(prose_document("eml", text, file, structure=finished(structure), meta=meta), id=id)


def _name(address: str) -> str:
    """A person's name if the address has one, with "Berg, Anna" turned round."""
    name, _, rest = address.replace("[mailto:", "<").partition("<")
    surname, _, given = name.strip(" \t\"'*,").partition(", ")
    return f"{given} {surname}".strip() or rest.strip("<>] ")


def _with_replies(structure: Structure, sender: str, quoted: Callable[[int], int]) -> Structure:
    """Quote marks, "Anna wrote:" and earlier headers tell who speaks. They and signatures are no prose."""
    lines = lines_of(structure.prose)
    marks = [_QUOTE_MARKS.match(line.text)[0] for line in lines]  # type: ignore[index]
    texts = [line.text[len(mark) :] for line, mark in zip(lines, marks, strict=True)]
    depths = [
        mark.count(">") + quoted(structure.source_start(n.start))
        for n, mark in zip(lines, marks, strict=True)
    ]
    speakers = {0: sender}
    splices: list[Splice] = []
    turns: list[Turn] = []
    index = 0
    while index < len(lines):
        line, depth = lines[index], depths[index]
        count, name = _introduction(texts[index : index + 12], lines[index : index + 12])
        if texts[index] == "--" and (signed := _signature(texts, depths, lines, index)):
            count = signed
        if count:
            following = next((at for at in range(index + count, len(lines)) if texts[at]), index)
            # An earlier mail follows its introduction either quoted, or as it is and to the end.
            if name:
                speakers[max(depth, depths[following])] = name
            splices.append(Splice(line.start, lines[index + count - 1].end, is_markup=True))
        else:
            splices.append(Splice(line.start, line.start + len(marks[index]), is_markup=True))
            if texts[index]:
                speaker = speakers.setdefault(depth, f"Speaker {depth + 1}")
                start, end = (
                    structure.source_start(line.end - len(texts[index])),
                    structure.source_end(line.end),
                )
                if turns and turns[-1].speaker == speaker:
                    start = turns.pop().start
                turns.append(Turn(start, end, speaker))
        index += count or 1
    return replace(structure.spliced(splices), turns=tuple(turns))


def _signature(texts: list[str], depths: list[int], lines: list[Line], start: int) -> int:
    """How many lines a signature takes, from its "--" to the end of what its author wrote. 0 if too many."""
    for index in range(start + 1, start + _LONGEST_SIGNATURE + 2):
        rest = slice(index, index + 12)
        if (
            index == len(lines)
            or depths[index] != depths[start]
            or _introduction(texts[rest], lines[rest])[0]
        ):
            return index - start
    return 0


def _introduction(texts: list[str], lines: list[Line]) -> tuple[int, str]:
    """How many of these lines introduce an earlier mail, and who wrote it."""
    if _RULE.fullmatch(texts[0]):
        return 1, ""
    fields = [_FIELD.match(text) for text in texts]
    if fields[0] and fields[0][1] == "From" and len(fields) > 1 and fields[1]:
        count = 1
        # A long list of addresses wraps, so a line belongs to the headers while a field follows it.
        while count < len(texts) and (fields[count] or (not lines[count].gap and any(fields[count:][:3]))):
            count += 1
        return count, _name(fields[0][2])
    for count in (1, 2) if texts[0].startswith("On ") else (1,):
        text = " ".join(texts[:count])
        wrote = text.endswith(("wrote:", "writes:")) and len(text) < 250 and _WROTE.match(text)
        if wrote and ("<" in text or wrote.start("who") or wrote["who"].istitle()):
            return count, _name(wrote["who"])
    return 0, ""
