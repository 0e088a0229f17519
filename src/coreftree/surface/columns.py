"""A document's layers as padded lists, for the readers that look at a few tokens around each name."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from unicodedata import normalize

from coreftree.caching import cached_property
from coreftree.document import Document
from coreftree.grammars.tokens import UPOS_OF_TAG
from coreftree.languages import Language
from coreftree.languages.chinese.characters import simplified
from coreftree.languages.language import table
from coreftree.mentions.lexicon import UNLISTED, LexiconEntry, load_lexicon
from coreftree.surface.quotations import Quotation, find_quotations

_MARGIN = 8
_ASKERS = ("user", "human")
"""The roles that chat interfaces give to whoever asks."""
_TYPE_OF_LABEL = table({"PERSON PER": "person", "ORG": "organization", "GPE LOC FAC": "place"})
# Arabic is written with or without its vowel marks, and often without its hamzas.
_SPELLINGS = str.maketrans("’أإآ", "'ااا", "".join(map(chr, (0x640, *range(0x64B, 0x653)))))
_LOOSE_HYPHEN = re.compile(r" ([-–]) | (?=['’]s\b|,)")


def fold(word: str) -> str:
    """The form in which words are compared: "U.S." is "us"."""
    word = word.lower()
    if not word.isascii():
        word = simplified(normalize("NFC", word).translate(_SPELLINGS))
    return word.replace(".", "") or word


class Columns:
    """A missing layer reads as "", and so do the few tokens beyond either end of the document."""

    def __init__(self, document: Document, language: Language) -> None:
        self.document, self.language = document, language
        self.size = len(document.words)
        self.words = self._padded(document.words)
        folded = {word: fold(word) for word in set(self.words)}
        self.lower = list(map(folded.__getitem__, self.words))
        self.tags = self._padded(document.tags)
        self.upos = self._padded(document.upos or [UPOS_OF_TAG.get(tag, "") for tag in document.tags or ()])
        self.deprels = self._padded(document.deprels)
        self.types = self._padded(document.entity_types)
        if document.entity_types is None:
            for start, end, label in document.names or ():
                self.types[start:end] = [_TYPE_OF_LABEL.get(label, "")] * (end - start)
        self.heads = [*(document.heads or [-1] * self.size), *[-1] * _MARGIN]
        self.sentence_starts = frozenset(document.sentence_starts)
        self._lexicon = load_lexicon(language.lexicon)
        # In tokens that were joined by spaces, spacing says nothing.
        self.spaced = document.text.count(" ,") + document.text.count(" .") > document.text.count(",") / 2
        self.quotations = find_quotations(document, language.speech_verbs, spaced=self.spaced)

    def _padded(self, column: Sequence[str] | None) -> list[str]:
        return [*(column or [""] * self.size), *[""] * _MARGIN]

    def entry(self, token: int) -> LexiconEntry:
        return self.look_up(self.lower[token])

    def look_up(self, word: str) -> LexiconEntry:
        return self._lexicon.get(word, UNLISTED)

    def gap(self, token: int) -> str:
        """The characters between a token and the next."""
        if not 0 <= token < self.size - 1:
            return ""
        return self.document.text[self.document.ends[token] : self.document.starts[token + 1]]

    def ends_line(self, token: int) -> bool:
        gap = self.gap(token)
        return "\n" in gap or "\r" in gap

    def is_cased(self, token: int) -> bool:
        """Whether the writer gives capitals to the words around a token, other than for a sentence's sake."""
        near = range(max(0, token - 25), min(self.size, token + 25))
        inner = (self.words[t] for t in near if t not in self.sentence_starts)
        return sum(word.istitle() and len(word) > 1 for word in inner) > 1

    def text(self, start: int, end: int) -> str:
        """The words as they are written, on one line."""
        text = " ".join(self.document.text[self.document.starts[start] : self.document.ends[end - 1]].split())
        text = _LOOSE_HYPHEN.sub(r"\1", text) if self.spaced else text
        return text if text.isascii() else normalize("NFC", text)

    def sentence(self, token: int, reach: int = 80) -> range:
        """The tokens of the same sentence that are within reach."""
        starts = self.document.sentence_starts
        number = bisect_right(starts, token)
        first = starts[number - 1] if number else 0
        last = starts[number] if number < len(starts) else self.size
        return range(max(first, token - reach), min(last, token + reach))

    def subject(self, predicate: int) -> int:
        """The predicate's subject, or that of the one that it is coordinated with; else -1."""
        if predicate not in self._subjects and self.deprels[predicate] == "conj":
            predicate = self.heads[predicate]
        return self._subjects.get(predicate, -1)

    @cached_property
    def _subjects(self) -> dict[int, int]:
        return {self.heads[t]: t for t, deprel in enumerate(self.deprels) if deprel.startswith("nsubj")}

    @cached_property
    def proper_words(self) -> set[str]:
        """Those that are tagged as proper nouns somewhere within a sentence."""
        starts = self.sentence_starts
        inner = (t for t, upos in enumerate(self.upos) if upos in ("PROPN", "NOUN") and t not in starts)
        return {self.words[t] for t in inner if self.upos[t] == "PROPN" or self.is_bare_name(t)}

    def is_command(self, token: int) -> bool:
        """True of the verb in "Mark the date", even if it is tagged as a name: no name has an object."""
        objects = (t for t in range(token + 2, token + 5) if self.deprels[t] == "obj")
        opens = token in self.sentence_starts and self.upos[token + 1] == "DET"
        return opens and any(self.heads[t] == token for t in objects)

    def is_bare_name(self, token: int) -> bool:
        """True of the noun in "What is Stripe?", which has a capital and no article."""
        alone = self.words[token - 1] in self.language.before_topics and self.words[token + 1] in ("?", ".")
        return alone and self.words[token].istitle() and self.tags[token] == "NN"

    @cached_property
    def conjuncts(self) -> dict[int, list[int]]:
        """The later conjuncts of each first one."""
        found: dict[int, list[int]] = {}
        for token, deprel in enumerate(self.deprels):
            if deprel == "conj":
                found.setdefault(self.heads[token], []).append(token)
        return found

    @cached_property
    def turns(self) -> list[int]:
        """The first token of each labelled turn. In a chat, each line of the user is one."""
        speakers = self.document.speakers or ()
        return [
            token
            for token in self.document.sentence_starts
            if speakers
            and (
                not token
                or speakers[token] != speakers[token - 1]
                or (speakers[token].lower() in _ASKERS and self.ends_line(token - 1))
            )
        ]

    @cached_property
    def is_chat(self) -> bool:
        return any(label.lower() in _ASKERS for label in set(self.document.speakers or ()))

    def quotation(self, token: int) -> Quotation | None:
        """The quotation that a token is in, its marks included."""
        place = bisect_right(self.quotations, token, key=lambda quotation: quotation.first) - 1
        return self.quotations[place] if place >= 0 and token < self.quotations[place].last else None

    def speaker(self, token: int) -> tuple[str, Quotation | None]:
        """A token's speaker label and its quotation. Where both are equal, one person says two tokens."""
        speakers = self.document.speakers
        return speakers[token] if speakers else "", self.quotation(token)
