"""A document as its clean prose, and the way from a change in that prose back to the source."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import replace
from html import escape

from coreftree.caching import cached_property
from coreftree.document.blocks import as_it_stands
from coreftree.document.chains import Mention
from coreftree.document.document import Document
from coreftree.document.structure import Cover, Range, Structure

Change = tuple[int, int, str]

_WORD = re.compile(r"['’]?[^\s'’]+|['’]")
_MARKDOWN_MARK = re.compile(r"[\\`*\[\]<>|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<!\S)#(?!\w)")
_BLOCK_MARK = re.compile(r"\d{1,9}(?=[.)](?:\s|$))|(?=[-+](?:\s|$)|[-=]+$)")
_LINE_BREAK = re.compile(r"\s*[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]\s*")
_SUBRIP_MARK = re.compile(r"[<>{}]|\\[Nnh]")
_DEFINITION = re.compile(r"\[([^\[\]]{1,999})\]:")
_IN_BRACKETS = re.compile(r"\[[^\[\]]*+$")
_EMPHASIS_WITHIN_WORD = re.compile(r"[^\W_][*_~]+$"), re.compile(r"[*_~]+[^\W_]")


class ProseView:
    def __init__(self, document: Document, like: Document | None = None) -> None:
        """`like` is the prose of the same tokens, if it is at hand. A book's offsets take 50 MB."""
        self.source, self._like = document, like

    @cached_property
    def structure(self) -> Structure:
        """The document's own, or for one that came with its tokens what its text shows."""
        return self.source.own_structure or as_it_stands(self.source.text)

    @cached_property
    def document(self) -> Document:
        """The same tokens, layers and chains, with the prose for a text."""
        source, structure = self.source, self.source.own_structure
        if structure is None or structure.is_plain:
            return source
        start, end = structure.prose_start, structure.prose_end
        moved = replace(
            Structure.of(structure.prose, structure.markup and "text"),
            blocks=tuple(
                b._replace(start=start(b.start), end=end(b.end), markup=None) for b in structure.blocks
            ),
            turns=tuple(
                turn._replace(start=start(turn.start), end=end(turn.end)) for turn in structure.turns
            ),
            code=tuple((start(a), end(b)) for a, b in structure.code),
            locked=tuple((start(a), end(b)) for a, b in structure.locked),
            markers=tuple((start(a), start(b)) for a, b in structure.markers),
        )
        starts = self._like.starts if self._like else tuple(map(start, source.starts))
        ends = self._like.ends if self._like else tuple(map(end, source.ends))
        prose = replace(source, text=structure.prose, starts=starts, ends=ends, structure=moved)
        return prose.with_chains(
            replace(chain, mentions=tuple(_placed(mention, prose) for mention in chain))
            for chain in source.chains
        )

    def mention(self, mention: Mention) -> Mention:
        """A mention of the source as one of `document`."""
        return mention if self.document is self.source else _placed(mention, self.document)

    def offset(self, offset: int) -> int:
        """Where an offset of the source lies in the prose. One in markup goes to the prose after it."""
        return offset if self.document is self.source else self.structure.prose_start(offset)

    def source_range(self, start: int, end: int) -> Range:
        if self.document is self.source:
            return start, end
        first = self.structure.source_start(start)
        return first, max(first, self.structure.source_end(end))

    def changes(self, start: int, end: int, text: str, *, protect_code: bool = True) -> list[Change]:
        """What to change in the source so that the prose has `text` here. Nothing, if markup would suffer."""
        structure = self.structure
        first, last = self.source_range(start, end)
        is_code = (protect_code or structure.markup) and self._code.overlaps(first, last)
        if is_code or self._locked.overlaps(first, last):
            return []
        text = _LINE_BREAK.sub(" ", text)  # A line break would end a paragraph, a table's row or a cue.
        options = [[(start, end, text)]]
        prose = structure.prose[start:end]
        if structure.text[first:last] != prose or _LINE_BREAK.search(prose):
            options.insert(0, _word_by_word(structure.prose, start, end, text))
        for parts in options:
            if parts and all(
                structure.is_unbroken(a, b) and self._is_inert(a, b, new) for a, b, new in parts
            ):
                ranges = [(*self.source_range(a, b), new) for a, b, new in parts]
                return [(a, b, self.escaped(new, a, b)) for a, b, new in ranges]
        return []

    def _is_inert(self, start: int, end: int, text: str) -> bool:
        """Whether the text, once escaped, leaves the markup around this range of the prose as it is."""
        structure = self.structure
        if structure.markup == "srt":  # SubRip has no escapes.
            return not _SUBRIP_MARK.search(text)
        if structure.markup not in (None, "markdown"):
            return True
        # "[She]" would become a link, where "[Anna Berg]:" is defined.
        in_brackets = _IN_BRACKETS.search(structure.prose, max(0, start - 999), start)
        if in_brackets and _label(text) in self._link_labels:
            return False
        # Emphasis that touches a word on its outer side must touch a letter on its inner side.
        first, last = self.source_range(start, end)
        opening, closing = _EMPHASIS_WITHIN_WORD
        return structure.markup is None or not (
            (not text[:1].isalnum() and opening.search(structure.text, max(0, first - 4), first))
            or (not text[-1:].isalnum() and closing.match(structure.text, last))
        )

    def escaped(self, text: str, offset: int, end: int) -> str:
        """The text as the markup around this range of the source needs it."""
        structure = self.structure
        index = bisect_right(structure.blocks, offset, key=lambda block: block.start) - 1
        markup = (structure.blocks[index].markup if index >= 0 else None) or structure.markup
        if markup in ("html", "vtt"):
            return escape(text, quote=False)
        if markup != "markdown":
            return text
        text = _MARKDOWN_MARK.sub(r"\\\g<0>", text)
        if text.endswith("!") and structure.text.startswith("[", end):  # The link would become an image.
            text = f"{text[:-1]}\\!"
        # At the start of a line, "1. FC Kiel" would open a list.
        line = structure.text[max(0, offset - 40) : offset].rpartition("\n")[2]
        mark = None if any(map(str.isalpha, line)) else _BLOCK_MARK.match(text)
        return f"{mark[0]}\\{text[mark.end() :]}" if mark else text

    @cached_property
    def _link_labels(self) -> str:
        return "\n".join(map(_label, _DEFINITION.findall(self.structure.text)))

    @cached_property
    def _code(self) -> Cover:
        return Cover(self.structure.code)

    @cached_property
    def _locked(self) -> Cover:
        return Cover(self.structure.locked)


def _label(text: str) -> str:
    return " ".join(text.replace("\\", "").split()).casefold()


def _placed(mention: Mention, document: Document) -> Mention:
    moved = document.mention(mention.token_start, mention.token_end)
    return replace(mention, text=moved.text, start=moved.start, end=moved.end)


def _word_by_word(prose: str, start: int, end: int, text: str) -> list[Change]:
    """One change as several that leave what stands between the words: `<b>They</b> have`, or a line's end."""
    old, new = list(_WORD.finditer(prose, start, end)), list(_WORD.finditer(text))
    if not 1 < len(old) <= len(new):
        return []
    cuts = [0, *(word.start() for word in new[len(new) - len(old) + 1 :]), len(text)]
    changes = []
    for index, word in enumerate(old):
        piece = text[cuts[index] : cuts[index + 1]].rstrip()
        was_apart = index > 0 and prose[word.start() - 1].isspace()
        is_apart = index > 0 and text[cuts[index] - 1].isspace()
        if was_apart and not is_apart:
            return []
        piece = " " * (is_apart and not was_apart) + piece
        if piece != word[0]:
            changes.append((*word.span(), piece))
    return changes
