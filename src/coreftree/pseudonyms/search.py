"""Where the names of a vocabulary stand in any string: prose, markup, an address or a file's name."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from coreftree.languages import Language
from coreftree.languages.declension import nominatives
from coreftree.linking.context import words_in
from coreftree.linking.tables import tables
from coreftree.linking.words import TITLES_AFTER, folded, language_of, word_key
from coreftree.pseudonyms.usage import joined_key
from coreftree.pseudonyms.vocabulary import (
    LONGEST_WORD,
    Phrase,
    Scope,
    Vocabulary,
    is_distinctive,
    word_ranges,
)

_WITHIN = re.compile(r"[^\w\n\0;:!?<>()\[\]{}\"“”|。，、]{0,3}|_|[ \t\r]*\n[ \t]*")
"""What can stand between two words of one name."""
_BETWEEN_PARTS = re.compile(r"[ \u00a0]?|[-._+·]")
_IN_SENTENCE = re.compile(r"[\w,\0] ")
_EDGE = re.compile(r"[\s<>\u2e80-\u9fff\uff00-\uffef]")
_ADDRESS = re.compile(r"[@=/\\#]|[^\W_]_+[^\W_]|\w\w\.[a-z]|[a-z]\.[a-z]{2}")
_TITLES_AFTER, _FAMILIAR = tuple(TITLES_AFTER), ("老", "小", "阿")
_LONGEST_PHRASE, _LONGEST_ENDING = 24, 3


class Hit(NamedTuple):
    start: int
    end: int
    owners: frozenset[int]
    """All whose name it could be."""


def in_address(text: str, start: int, end: int) -> bool:
    """Whether a range is part of a URL, a mail address, a path, an attribute or the like."""
    before = _EDGE.split(text[max(0, start - 80) : start])[-1]
    after = _EDGE.split(text[end : end + 80], maxsplit=1)[0]
    return bool(_ADDRESS.search(f"{before}{'x' * min(2, end - start)}{after}"))


def merged(text: str, hits: Iterable[Hit]) -> list[Hit]:
    """Hits that overlap become one, and so do neighbours that can be parts of one name."""
    whole: list[Hit] = []
    for hit in sorted(hits, key=lambda hit: hit.start):
        last = whole[-1] if whole else None
        if last and hit.start < last.end:
            whole[-1] = last._replace(end=max(last.end, hit.end))
        elif last and last.owners & hit.owners and _BETWEEN_PARTS.fullmatch(text, last.end, hit.start):
            whole[-1] = Hit(last.start, hit.end, last.owners & hit.owners)
        else:
            whole.append(hit)
    return whole


class NameSearch:
    """`present` holds the owners that the document has. With `is_address`, the whole text is one."""

    def __init__(
        self,
        text: str,
        vocabulary: Vocabulary,
        present: Container[int],
        language: Language,
        *,
        is_address: bool = False,
    ) -> None:
        self._text, self._vocabulary, self._present, self._language = text, vocabulary, present, language
        self._is_address = is_address
        self._words = list(word_ranges(text))
        self._keys = [word_key(text[start:end]) for start, end in self._words]

    def hits(self) -> Iterator[Hit]:
        """In text order, the longest phrase first."""
        done = 0
        for index, (start, _) in enumerate(self._words):
            if start < done:
                continue
            if (
                hit := self._phrase(index)
                or self._declined(index)
                or self._surname(index)
                or self._inside(index)
            ):
                done = hit.end
                if not self._is_widespread(hit):
                    yield hit

    def _is_widespread(self, hit: Hit) -> bool:
        widespread = self._vocabulary.widespread
        if not widespread or any(owner in self._present for owner in hit.owners):
            return False
        written = self._text[hit.start : hit.end]
        keys = [(word_key(word), word.islower()) for word in words_in(written)]
        telling = [key for key, is_small in keys if not is_small or is_distinctive(key)]
        return bool(telling) and (widespread.issuperset(telling) or joined_key(written) in widespread)

    def _phrase(self, first: int, key: str = "", start: int = -1) -> Hit | None:
        """The phrase that starts at a word, or with `key` at `start` within it."""
        phrase: Phrase = (key or self._keys[first],)
        found = None
        if phrase[0] not in self._vocabulary.first_words:
            return None
        start = self._words[first][0] if start < 0 else start
        for last in range(first, min(first + _LONGEST_PHRASE, len(self._words))):
            if last > first:
                if not _WITHIN.fullmatch(self._text, self._words[last - 1][1], self._words[last][0]):
                    break
                if self._text.startswith(". ", self._words[last - 1][1]) and len(phrase[-1]) > 3:
                    break  # A sentence ends here.
                phrase += (self._keys[last],)
            found = self._hit(start, self._words[last][1], phrase) or found
        return found

    def _hit(self, start: int, end: int, phrase: Phrase) -> Hit | None:
        if not (scopes := self._vocabulary.phrases.get(phrase)):
            return None
        least = Scope.OWN_TEXTS if self._looks_like_name(start, end, phrase) else Scope.ANYWHERE
        owners = frozenset(
            owner
            for owner, scope in scopes.items()
            if scope >= least and (scope > Scope.OWN_TEXTS or owner in self._present)
        )
        return Hit(start, end, owners) if owners else None

    def _looks_like_name(self, start: int, end: int, phrase: Phrase) -> bool:
        text, written = self._text, self._text[start:end]
        if text.endswith(("<", "</"), 0, start) or text.startswith("=", end):
            return False  # A tag or an attribute, such as <mark> for Mark or <li> for Li.
        if phrase in self._vocabulary.acronyms:
            return written.isupper()
        if not written[0].islower():
            return True
        return len(written) > 2 and (self._is_address or in_address(text, start, end))

    def _declined(self, index: int) -> Hit | None:
        """A form that its key does not give away, such as Льва, Еве or Ивановых."""
        if not (declined := self._vocabulary.declined):
            return None
        start, end = self._words[index]
        forms = nominatives(self._text[start:end], relatives=True)
        is_ordinary = self._keys[index] in tables().common
        if is_ordinary and not _IN_SENTENCE.fullmatch(self._text, max(0, start - 2), start):
            forms = forms[:1]  # Its capital may be the sentence's, so it must be the very name.
        keys = {key for form in forms for key in declined.get(form, ())}
        hits = filter(None, (self._hit(start, end, (key,)) for key in keys))
        owners = frozenset(owner for hit in hits for owner in hit.owners)
        return Hit(start, end, owners) if owners else None

    def _surname(self, index: int) -> Hit | None:
        """A surname of one character is a name only beside a title or the like."""
        key, (start, end) = self._keys[index], self._words[index]
        if not (names := self._vocabulary.by_surname.get(key)):
            return None
        titled = folded(self._text[end : end + 2]).startswith(_TITLES_AFTER)
        if not titled and not self._text.endswith(_FAMILIAR, 0, start):
            return None
        owners = frozenset(filter(self._present.__contains__, names))
        return Hit(start, end, owners) if owners else None

    def _inside(self, index: int) -> Hit | None:
        """A name that is only a part of a written word."""
        key = self._keys[index]
        if not 3 < len(key) <= LONGEST_WORD:
            return None
        if hit := self._after_prefix(index) or self._before_ending(key, *self._words[index]):
            return hit
        return self._in_compound(index) if is_distinctive(key) else None

    def _after_prefix(self, index: int) -> Hit | None:
        key, (start, end) = self._keys[index], self._words[index]
        if key.upper() != key:
            return None
        letters = [place for place in range(start, end) if self._text[place].isalpha()]
        # In another script without capitals, such as Hebrew, any letter or two may be a prefix.
        for prefix in language_of(key).name_prefixes or (key[:1], key[:2]):
            if key.startswith(prefix) and len(letters) > len(prefix) + 2:
                rest = word_key(self._text[(cut := letters[len(prefix)]) : end])
                if hit := self._phrase(index, rest, cut) or self._before_ending(rest, cut, end):
                    # A doubled letter is what is left of the name's article, which goes with it.
                    is_doubled = len(prefix) > 1 and prefix[-1] == prefix[-2]
                    return hit._replace(start=letters[len(prefix) - 1]) if is_doubled else hit
        return None

    def _before_ending(self, key: str, start: int, end: int) -> Hit | None:
        endings = self._language.name_endings
        if not is_distinctive(key):  # "the Browns"
            is_name = key.endswith("s") and self._text[start].isupper()
            return self._hit(start, end - 1, (key[:-1],)) if is_name else None
        for ending in sorted(endings or ["s"]):
            if key.endswith(ending) and (hit := self._hit(start, end - len(ending), (key[: -len(ending)],))):
                # The "s" of "Kowals" suits a pseudonym too, but a case ending in another script does not.
                return hit if ending.isascii() else hit._replace(end=end)
        if endings is None and not self._text[start].islower():
            stems = (key[:-size] for size in range(1, _LONGEST_ENDING + 1))
            if owners := next(filter(None, map(self._vocabulary.stems.get, stems)), None):
                return Hit(start, end, frozenset(owners))
        return None

    def _in_compound(self, index: int) -> Hit | None:
        """ "mkowal" in an address, or the German "Kowalstraße" and "kowalsche"."""
        key, (start, end), distinctive = self._keys[index], self._words[index], self._vocabulary.distinctive
        parts = (key[a : a + size] for size in range(len(key) - 1, 3, -1) for a in range(len(key) - size + 1))
        if not (part := next(filter(distinctive.__contains__, parts), None)):
            return None
        hit, text = Hit(start, end, frozenset(distinctive[part])), self._text
        if self._is_address or in_address(text, start, end) or (len(part) > 5 and text[start].islower()):
            return hit
        before, _, rest = key.partition(part)
        is_compound = not before and len(rest) > 3 and (len(part) > 5 or rest in tables().common)
        if rest in self._language.name_adjectives or (is_compound and self._language.name_endings is None):
            a, b = start + len(before), end - len(rest)
            return hit._replace(start=a, end=b) if word_key(text[a:b]) == part else hit
        return None
