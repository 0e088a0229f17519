"""Arabic: a name does not inflect in writing, and a pronoun may be a part of the word before it."""

from __future__ import annotations

import re

from coreftree.document import Mention
from coreftree.grammars.neutral import Change, Grammar, Kind, Name
from coreftree.languages.arabic import ARABIC, normalise
from coreftree.languages.language import parse_features, words

_VOWELS = "\u064b-\u0652\u0670"
_CASE_ENDING = re.compile("[\u064b-\u0650](?=\u0651?(?: |$))")
_LAST_LETTER = re.compile(f"[^{_VOWELS}][{_VOWELS}]*$")
_FREE = words("هو هي هما هم هن")
_PREFIXES = re.compile("[وف]?")
_LONGEST_DESCRIPTION = 4
_QUESTION_WORDS = words("ما ماذا من اين متي كم كيف هل لماذا اي")

_PARTICLES = words(
    "في من عن مع عند ضد حول بعد قبل امام خلف نحو تحت فوق دون تجاه خلال داخل خارج ان لان لكن بان"
)
"""Those that take a noun as they take a pronoun."""
_RESPELLED = words("علي الي لدي")
"""Those that end in ى before a noun."""
_FIXED = words(
    "نفس انفس ذات عين كل جميع بعض معظم كلا كلتا كلي كلتي احد احدا وحد غير سوا بين اول اخر ايا "
    "بدور بمفرد باكمل باسر برمت"
)
"""Before a pronoun they make "himself", "all of them" and the like."""
_IDIOMS = words("جانب جهت ناحيت")
"""After "from" they make "for his part"."""
_OWN_T = words(
    "بيت وقت صوت موت بنت اخت زيت صمت نعت نحت بخت تخت يخت قوت توت حوت ابيات اصوات اوقات بيوت تصويت توقيت"
)
"""Nouns whose ت belongs to the root. In any other it is the feminine ending ة."""
_SINGULARS_IN_AT = words(
    "حيات وفات صلات قنات فتات ادات مبارات معانات مكافات مفاجات نشات منشات مرات زكات نجات"
)
"""They end like a feminine plural once a pronoun is attached."""
_RELATIVES = words("الذي التي الذين اللاتي اللواتي اللذان اللذين اللتان اللتين ما مما بما لما فيما")


class Arabic(Grammar):
    untagged = Kind.NOUN
    uninflected = True

    def conjoined(self, names: list[str]) -> str:
        return " و".join(names)

    def _bare(self, token: int) -> str:
        return normalise(self.word(token))

    def _features(self, token: int) -> dict[str, str]:
        return parse_features(ARABIC.pronouns.get(self._bare(token), ""))

    def _is_attached(self, token: int) -> bool:
        return token > 0 and not self.gap(token - 1) and self.word(token - 1)[:1].isalpha()

    def is_personal(self, token: int) -> bool:
        tagged = self.upos(token) in ("PRON", "") or self._is_attached(token) or self._bare(token) in _FREE
        return tagged and self._features(token).get("PronType") == "Prs"

    def is_third_person(self, token: int) -> bool:
        return self._features(token).get("Person") == "3"

    def is_elliptical(self, tokens: list[int], *, named: bool) -> bool:
        """A question needs no verb: "what the capital of France?" is whole, but "what about Rome?" is not."""
        bare = [self._bare(token) for token in tokens]
        asks = bool(bare) and bare[0] in _QUESTION_WORDS and bare[1:2] != ["عن"]
        if asks and (named or any(map(self.is_proper, tokens))):
            return False
        return super().is_elliptical(tokens, named=named)

    def head_without_tree(self, span: range) -> int:
        return span[0]

    def name(self, mention: Mention) -> Name | None:
        """A name, or a definite noun with the nouns and adjectives that follow it."""
        if mention.parts or self.kind(mention) < Kind.NOUN:
            return None
        start = mention.token_start
        parts = (t for t in mention.tokens if self.upos(t) not in ("NOUN", "PROPN", "ADJ") and t > start)
        end = next((t for t in parts if not self._is_attached(t) or self.is_personal(t)), mention.token_end)
        pieces = self.pieces(range(start, end))
        written = "".join(piece for _, piece in pieces).split()
        definite = self.is_proper(end - 1) or normalise(written[-1]).startswith("ال")
        # After the preposition ل, the article has lost its first letter.
        clipped = self._bare(start - 1).endswith("ل") and self._is_attached(start)
        if not definite or clipped or len(written) > _LONGEST_DESCRIPTION or self.is_personal(end):
            return None
        return Name(mention, pieces, self.head(mention), start, end, self.kind(mention) == Kind.NAME)

    def equates(self, mention: Mention, other: Mention) -> bool:
        first, second = sorted((mention, other), key=lambda m: m.order)
        return second.token_start == first.token_end or super().equates(mention, other)

    def replace(self, mention: Mention, name: Name, *, in_name: bool = False) -> Change | None:
        token = mention.token_start
        if (
            in_name
            or len(mention.tokens) > 1
            or not (self.is_personal(token) and self.is_third_person(token))
        ):
            return None
        # A name's case ending is that of the place where it stood.
        text = _CASE_ENDING.sub("", name.text)
        if self._features(token)["Number"] != "Sing" and name.plural is False:
            return None
        if normalise(mention.text) != self._bare(token) or self._is_resumptive(token):
            return None
        opening = self._word_start(token)
        host = normalise(self.document.text[opening : mention.start]) if opening < mention.start else ""
        if _PREFIXES.fullmatch(host):
            # In "وهو ما" the pronoun stands for a clause, and after another pronoun it only adds stress.
            stressing = self.is_personal(token - 1) or self._bare(token + 1)[:3] in ("نفس", "ذات")
            free = self._bare(token) in _FREE and not stressing and self._bare(token + 1) not in _RELATIVES
            # "He left, and he young" says when he left, which only a pronoun can.
            circumstance = (
                host == "و"
                and token - 1 > self.sentence(token).start
                and not self.is_punctuation(token - 2)
                and self.upos(token + 1) in ("ADJ", "VERB", "ADP")
            )
            return Change(mention.start, mention.end, text) if free and not circumstance else None
        return self._for_attached(mention, host, text)

    def _word_start(self, token: int) -> int:
        first = token
        while self._is_attached(first):
            first -= 1
        return self.document.starts[first]

    def _is_resumptive(self, token: int) -> bool:
        """A relative clause must hold a pronoun for its head: "the house that I live in it"."""
        for earlier in range(token - 1, max(self.sentence(token).start, token - 9) - 1, -1):
            if self._bare(earlier) in _RELATIVES:
                return True
            if self.is_punctuation(earlier):
                break
        return False

    def _for_attached(self, mention: Mention, host: str, name: str) -> Change | None:
        """`host` is all of the word before the pronoun."""
        stems = {host, host[1:] if host[0] in "وف" else host}
        if "ل" in stems:
            return Change(mention.start, mention.end, name.removeprefix("ا") if name[:2] == "ال" else name)
        if "ب" in stems:
            return Change(mention.start, mention.end, name)
        last = _LAST_LETTER.search(self.document.text, max(0, mention.start - 4), mention.start)
        if last is None:
            return None
        if not stems.isdisjoint(_PARTICLES | _RESPELLED):
            letter = last[0] if stems.isdisjoint(_RESPELLED) else "ى"
        elif (ending := self._noun_ending(mention.token_start - 1, host)) is None:
            return None
        else:
            letter = ending + last[0][1:] if ending else last[0]
        if letter == last[0]:
            return Change(mention.start, mention.end, f" {name}")
        return Change(last.start(), mention.end, f"{letter} {name}")

    def _noun_ending(self, token: int, host: str) -> str | None:
        """The letter that ends the noun before a name, or "" if it stays. None if no name can follow.

        After a verb, a name would stand where the subject does.
        """
        stems = {host, host[1:] if host[0] in "وفبلك" else host, re.sub("^[وف][بلك]", "", host)}
        idiom = not stems.isdisjoint(_IDIOMS) and self._bare(token - 1) in ("من", "ومن")
        # In "her brother Samir", the two names would read as one.
        if self.upos(token) != "NOUN" or self.is_proper(token + 2) or idiom or not stems.isdisjoint(_FIXED):
            return None
        if host.endswith("ت"):
            plural = host.endswith("ات") and stems.isdisjoint(_SINGULARS_IN_AT)
            return "" if plural or not stems.isdisjoint(_OWN_T) else "ة"
        if host.endswith(("اؤ", "ائ")):
            return "ء"
        # A final ا may stand for ى, and the seat of any other hamza depends on the case.
        return None if host.endswith(("ا", "ؤ", "ئ")) else ""
