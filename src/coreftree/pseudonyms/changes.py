"""The changes that take a vocabulary's names out of one document, and out of what goes with it."""

from __future__ import annotations

import html
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import unquote

from coreftree.document import Document
from coreftree.document.prose import Change, ProseView
from coreftree.document.structure import Cover, ProseBuilder, Range, Structure
from coreftree.entities.entity import Entity, EntityName
from coreftree.languages import Language
from coreftree.languages.clitics import after_prefix
from coreftree.linking.words import untitled
from coreftree.pseudonyms.edges import letters_before
from coreftree.pseudonyms.search import Hit, NameSearch, in_address, merged
from coreftree.pseudonyms.vocabulary import Vocabulary, is_distinctive, keys_of
from coreftree.rewriting.rewritten import Edit, Rewritten

_ESCAPE = re.compile(
    r"&#?\w{1,31};|(?i:%[0-9a-f]{2}(?:%[89ab][0-9a-f]){0,3})|\\u[0-9A-Fa-f]{4}|\\[nrt](?=[A-Z])"
)
_HANDLE = re.compile(r"(?=\S+$).*?[a-z\d][-_.]\w.*")
_DATA = re.compile(r"(?<=;base64,)[\w+/=]+")
_CLOSED_CLASSES = frozenset({"AUX", "VERB", "DET", "ADP", "PRON", "ADV", "CCONJ", "SCONJ"})


def _decoded(text: str) -> Structure:
    """The text as a browser or a program would read it: "M&uuml;ller" and "M%C3%BCller" are "Müller"."""
    builder, done = ProseBuilder(text, None), 0
    for match in _ESCAPE.finditer(text):
        escape = match[0]
        if escape[0] == "\\":
            plain = chr(int(escape[2:], 16)) if escape[1] == "u" else "\n"
        else:
            plain = html.unescape(escape) if escape[0] == "&" else unquote(escape)
        builder.keep(done, match.start())
        builder.put(*match.span(), plain)
        done = match.end()
    builder.keep(done, len(text))
    return builder.build()


def _masked(text: str, ranges: Iterable[Range]) -> str:
    pieces, done = [], 0
    for start, end in sorted(ranges):
        if end > done:
            pieces += [text[done:start], "\0" * (end - max(start, done))]
            done = end
    return "".join([*pieces, text[done:]])


def names_of(entity: Entity) -> tuple[str, ...]:
    """Unlike its aliases, these leave out a term such as "the Tenant", which tells nobody who it is."""
    return tuple(dict.fromkeys((entity.name, *(name.text for name in entity.names))))


def _place(name: EntityName, entity: Entity) -> Range:
    """Outside English, a name may have been found with its title."""
    if entity.type != "person" or name.end - name.start != len(name.text):
        return name.start, name.end
    start, end, _ = untitled(name.text)
    return name.start + start, name.start + end


class Concealer:
    """`hidden` pairs the document's entities with their numbers in `vocabulary` and `pseudonyms`.

    With `everyone`, all the owners count as the document's own.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        pseudonyms: Sequence[str] | Mapping[int, str],
        hidden: Sequence[tuple[int, Entity]],
        language: Language,
        *,
        everyone: bool = False,
    ) -> None:
        self._vocabulary, self._pseudonyms, self._hidden = vocabulary, pseudonyms, hidden
        self._language = language
        self._present = set(range(len(pseudonyms))) if everyone else {owner for owner, _ in hidden}
        self._found = sorted((*_place(name, e), owner) for owner, e in hidden for name in e.names)
        self._starts: dict[int, list[int]] = {}
        for start, _, owner in self._found:
            self._starts.setdefault(owner, []).append(start)

    def changes(self, document: Document, spared: Iterable[Range] = ()) -> list[Change]:
        """In text order. The prose comes first, since markup or a line's end may cut a name in the source."""
        view = ProseView(document)
        structure = view.structure
        kept = [*spared, *self._ordinary_openings(document)]
        found = [
            Hit(structure.prose_start(start), structure.prose_end(end), frozenset({owner}))
            for start, end, owner in self._found
        ]
        taken = [(structure.prose_start(a), structure.prose_end(b)) for a, b in kept]
        rest = _masked(structure.prose, [*taken, *(hit[:2] for hit in found)])
        search = NameSearch(rest, self._vocabulary, self._present, self._language)
        hits = merged(structure.prose, [*(hit for hit in found if hit.start < hit.end), *search.hits()])
        changes = [change for hit in hits for change in self._in_prose(view, hit)]
        rest = _masked(document.text, [*kept, *(change[:2] for change in changes)])
        for start, end, pseudonym in self._anywhere(rest):
            is_marked_up = structure.markup in ("html", "markdown", "vtt")
            changes.append((start, end, html.escape(pseudonym) if is_marked_up else pseudonym))
        return sorted(changes)

    def _ordinary_openings(self, document: Document) -> Iterator[Range]:
        """ "Will you come?" names no Will."""
        names = Cover(found[:2] for found in self._found)
        for token in document.sentence_starts if document.upos else ():
            token += not document.words[token][:1].isalnum() and token + 1 < len(document.words)
            word, place = document.words[token], (document.starts[token], document.ends[token])
            if (document.upos or ())[token] in _CLOSED_CLASSES and word.istitle() and word.isalpha():
                rare = any(map(is_distinctive, keys_of(word)))
                if not rare and not names.overlaps(*place):
                    yield place

    def _in_prose(self, view: ProseView, hit: Hit) -> Iterator[Change]:
        """The pseudonym takes the place of the name's first stretch, and the markup between them stays."""
        structure = view.structure
        start, end = structure.source_start(hit.start), structure.source_end(hit.end)
        pseudonym = view.escaped(_fitted(self._pseudonym(hit, start), structure.prose, hit), start, end)
        if structure.is_unbroken(hit.start, hit.end):
            yield start, end, pseudonym
            return
        first = bisect_right(structure.places, hit.start) - 1
        for piece in range(first, bisect_right(structure.places, hit.end - 1)):
            a, b = max(start, structure.starts[piece]), min(end, structure.ends[piece])
            # A line's end stays, since the markup of the next line depends on it.
            if a < b and structure.text[a:b].strip(" \r\t") != "\n":
                yield a, b, pseudonym
                pseudonym = ""

    def _anywhere(self, text: str, offset: int | None = None, *, is_address: bool = False) -> list[Change]:
        """For the document's source, or with an `offset` for a string that belongs to that place in it."""
        decoded = _decoded(_masked(text, (match.span() for match in _DATA.finditer(text))))
        search = NameSearch(
            decoded.prose, self._vocabulary, self._present, self._language, is_address=is_address
        )
        changes: list[Change] = []
        for hit in merged(decoded.prose, search.hits()):
            start, end = decoded.source_start(hit.start), decoded.source_end(hit.end)
            pseudonym = self._pseudonym(hit, start) if offset is None else self._pseudonym(hit, offset, text)
            pseudonym = _fitted(pseudonym, text, hit._replace(start=start, end=end), is_address=is_address)
            changes.append((start, end, pseudonym))
        return changes

    def _pseudonym(self, hit: Hit, offset: int, naming: str = "") -> str:
        """Of several owners: the one whose whole name is in `naming`, or else the one named last."""
        owners = hit.owners & self._present or hit.owners
        if naming and len(owners) > 1:
            owners = frozenset(b for b, e in self._hidden if b in owners and e.name in naming) or owners

        def distance(owner: int) -> tuple[int, int]:
            starts = self._starts.get(owner, [])
            before = bisect_right(starts, offset)
            return -(starts[before - 1] if before else -1), owner

        return self._pseudonyms[min(owners, key=distance)]

    def clean(self, text: str, offset: int = 0, *, is_address: bool = False) -> str:
        """Any other string without the names. `offset` is the place in the document that it belongs to."""
        return str(Rewritten.apply(text, self._anywhere(text, offset, is_address=is_address)))

    def clean_value(self, value: Any, *, is_address: bool = False) -> Any:
        """A field of a record, however it nests."""
        if isinstance(value, Mapping):
            return {self.clean_value(name): self.clean_value(item) for name, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.clean_value(item) for item in value]
        if isinstance(value, bytes):
            return self.clean(value.decode(errors="surrogateescape")).encode(errors="surrogateescape")
        if not isinstance(value, str):
            return value
        return self.clean(value, is_address=is_address or bool(_HANDLE.fullmatch(value)))

    def beside(
        self, document: Document, changes: Sequence[Change], edits: Iterable[Edit], kept: Sequence[str] = ()
    ) -> Iterator[Change]:
        """Those of a rewriting's edits that touch no name, with pseudonyms for the names that they bring."""
        names, view = Cover(change[:2] for change in changes), ProseView(document)
        for start, end, _, text, *_ in edits:
            if not names.overlaps(start, end):
                spared = [
                    found.span()
                    for name in kept
                    if name in text
                    for found in re.finditer(re.escape(name), text)
                ]
                inner = self._anywhere(_masked(text, spared), start)
                new = str(
                    Rewritten.apply(text, ((a, b, view.escaped(new, start, end)) for a, b, new in inner))
                )
                opens_with_name = inner and inner[0][0] == 0
                yield (
                    start,
                    end,
                    after_prefix(letters_before(document.text, start) if opens_with_name else "", new),
                )


def _fitted(pseudonym: str, text: str, hit: Hit, *, is_address: bool = False) -> str:
    """A space would end an address, and a digit after "Person 1" would make it another person."""
    pseudonym += " " * (pseudonym[-1:].isdigit() and text[hit.end : hit.end + 1].isdigit())
    unspaced = not re.search(r"\s", text[hit.start : hit.end])
    breaks = unspaced and (is_address or in_address(text, hit.start, hit.end))
    return pseudonym.replace(" ", "-") if breaks else after_prefix(letters_before(text, hit.start), pseudonym)
