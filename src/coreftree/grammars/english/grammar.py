"""Fit an English name into a mention's place: possessives, contractions, agreement and capitals."""

from __future__ import annotations

import re

from coreftree.caching import cached_property
from coreftree.document import Mention
from coreftree.grammars.english import ellipsis, pronouns
from coreftree.grammars.english.names import EnglishNames
from coreftree.grammars.english.speakers import SPEAKERS_POSSESSIVES, in_third_person
from coreftree.grammars.english.verbs import (
    SINGULAR_VERBS,
    agreeing,
    can_be_singular,
    spelled_out,
    with_singular_verb,
)
from coreftree.grammars.english.words import (
    ADVERBS,
    BE,
    DEFINITE,
    FUNCTION_WORDS,
    GENITIVES,
    KIN,
    POINTING,
    PREPOSITIONS,
    ordinal,
)
from coreftree.grammars.neutral import JOINED, Change, Kind, Name, capitalised
from coreftree.languages.language import words

_QUOTES = words("\" “ ” ‘ ’ ' `` '' « »")
_GENDERS = dict.fromkeys(("he", "him", "his"), "masculine") | dict.fromkeys(
    ("she", "her", "hers"), "feminine"
)
_CLITIC = re.compile(r" ?['’](s|d|ll|re|ve)\b", re.IGNORECASE)
_IN_NOTATION = re.compile(r"\(s\)\Z", re.IGNORECASE)  # "(s)he"
_EXTENSION = re.compile(r"\.[a-z]")  # "her.png", "it.name"
_WORD = re.compile(r"\w+")
_FORMS_OF_ADDRESS = words("sir sirs madam ma'am mister miss lady honey darling dear sweetheart")
_DETERMINING = FUNCTION_WORDS | {"such"}
_POSSESSIVE = words("his hers its their theirs")
_PLURAL = words("they them their theirs")
_TAKE_THEY = ("person", "organization", "animal", "")
# A country or a product's name may stand for the people behind it.
_NAMES_THAT_TAKE_THEY = (*_TAKE_THEY, "place", "abstract")
_NAMING = words("name names call calls called calling named nickname")
_GOING = words(
    "go goes went gone going get gets got getting move moves moved moving travel travels travelled traveled "
    "travelling traveling fly flies flew flying drive drives drove driving return returned walk sail sent"
)


class English(EnglishNames):
    uninflected = True
    function_words = FUNCTION_WORDS | words("s of and")

    def conjoined(self, names: list[str]) -> str:
        return f"{', '.join(names[:-1])} and {names[-1]}"

    def expand(self, first: int, start: int, end: int, head: int, name: Name, bare: str) -> Change | None:
        before, text = self.lower(start - 1), bare
        if self.relation(head) == "vocative" or "-" in (before, self.word(end)) or before in ("(", "/"):
            return None
        if before in _QUOTES and not _QUOTES.isdisjoint((self.word(end), self.word(end + 1))):
            return None  # The text speaks of the word itself.
        if name.plural and (before != "the" or self.lower(end) in GENITIVES):
            return None  # "All Parties" cannot be "all Acme and Ann Lee".
        if self._is_beside_its_rest(first, end, bare):
            return None
        modifier = self.relation(head) in ("compound", "amod") and self.upos(end) in ("NOUN", "PROPN", "ADJ")
        if first < start and bare.lower().startswith(before):
            start -= 1
        elif not modifier and before in ("the", "this") and not name.proper:
            start, text = start - 1, name.text
        elif self.lower(first - 1) in ("this", "that"):
            return None  # "This Congress" is one of several.
        elif not modifier and self.upos(start - 1) not in ("DET", "ADJ", "NOUN", "PRON") and first == start:
            text = name.text
        if self.lower(start - 1) == "the" and text.lower().startswith("the "):
            text = text[len("the ") :]
        mention = self.document.mention(start, end)
        return self.fitted(mention, Change(mention.start, mention.end, text))

    def _is_beside_its_rest(self, start: int, end: int, name: str) -> bool:
        """Whether the text has more of a name than was recognised, such as the "de" of "de Gaulle"."""
        own = {word for token in range(start, end) for word in _WORD.findall(self.lower(token))}
        rest = set(_WORD.findall(name.lower())) - own - self.function_words - PREPOSITIONS
        before = self.lower(start - 1 - (self.word(start - 1) in _QUOTES))
        after = self.lower(end + (self.word(end) in _QUOTES))
        return not rest.isdisjoint([*_WORD.findall(before)[-1:], *_WORD.findall(after)[:1]])

    @cached_property
    def apostrophe(self) -> str:
        text = self.document.text
        return "’" if text.count("’") + text.count("“") > text.count("'") else "'"

    def equates(self, mention: Mention, other: Mention) -> bool:
        first, second = sorted((mention, other), key=lambda m: m.order)
        if super().equates(mention, other):
            return True
        if second.token_start - first.token_end > 4:
            return False
        between = {self.lower(token) for token in range(first.token_end, second.token_start)}
        if self.kind(second) == Kind.PRONOUN:  # "Anna, she left" and the "she she" of speech
            subject = self.lower(second.token_start) in ("he", "she", "it", "they")
            loose = self.relation(self.head(first)) in ("dislocated", "reparandum") or (
                between == {","} and first.token_start == self.sentence(first.token_start).start
            )
            return subject and (
                loose or (not between and self.sentence(first.token_start).stop > second.token_start)
            )
        introduced = not _NAMING.isdisjoint({*between, self.lower(first.token_start - 1)})
        return introduced or (bool(between & BE) and between <= BE | ADVERBS)

    def replace(self, mention: Mention, name: Name, *, in_name: bool = False) -> Change | None:
        first = mention.token_start
        if self.is_personal(first) and mention.token_end == first + 1:
            change = self._for_pronoun(first, name)
        elif self._is_pro_form(mention):
            change = self._for_pro_form(mention, name)
        else:
            change = self._for_phrase(mention, name)
        return change if change is None or in_name else self.fitted(mention, change)

    def replace_speaker(self, token: int, name: Name, sex: str) -> list[Change]:
        mention, words = self.document.mention(token, token + 1), (self.lower(token), self.lower(token + 1))
        aside = self.relation(token + 1) in ("parataxis", "discourse") or self.word(token + 2) == ","
        if aside and words in (("you", "know"), ("i", "mean"), ("you", "see")):
            return []
        if name.text.lower() in _FORMS_OF_ADDRESS:
            return []
        if words[0] in ("we", "us", "our", "ours") and name.type == "person" and not name.plural:
            return []  # The "we" of one person takes in others.
        if self.lower(token) in SPEAKERS_POSSESSIVES:
            genitive = None if pronouns.is_bound(self, token) else self._genitive(name)
            changes = [Change(mention.start, mention.end, genitive)] if genitive else []
        else:
            changes = in_third_person(self, token, name, sex)
        return [self.fitted(mention, c) if c.start == mention.start else c for c in changes]

    def fitted(self, mention: Mention, change: Change) -> Change:
        first = mention.token_start
        if self.document.text.startswith(".", change.end):
            change = change._replace(text=change.text.removesuffix("."))  # "Inc." at a sentence's end
        if not self.word(first)[:1].isupper() or (self.word(first) == "I" and not self.is_initial(first)):
            return change
        if len(self.word(first)) > 1 and self.word(first).isupper() and self.is_personal(first):
            return change._replace(text=change.text.upper())
        if self.is_initial(first) or self.is_personal(first):
            return change._replace(text=capitalised(change.text))
        return change

    def _for_pronoun(self, token: int, name: Name) -> Change | None:
        text, word = self.document.text, self.lower(token)
        start = self.document.starts[token]
        end = start + len(word)
        if not self.is_third_person(token) or text[start:end].lower() != word or self.is_fixed(token):
            return None
        if JOINED.match(text, end) or JOINED.match(text[max(0, start - 2) : start][::-1]):
            return None
        if _IN_NOTATION.search(text, max(0, start - 3), start) or _EXTENSION.match(text, end):
            return None
        if not self._agrees(word, name) or self._is_defined_as(token, name):
            return None
        possessive = pronouns.is_possessive_her(self, token) if word == "her" else word in _POSSESSIVE
        if possessive is None:
            return None
        if possessive:
            genitive = self._for_possessive(token, name)
            return Change(start, end, genitive) if genitive else None
        singular = word == "they" and name.plural is not True
        if singular and not can_be_singular(self, token):
            return None
        if clitic := _CLITIC.match(text, end):
            verb = spelled_out(self, token + 1, clitic[1].lower())
            if singular and verb in SINGULAR_VERBS:
                verb = SINGULAR_VERBS[verb] if name.plural is False else agreeing(self, verb, name)
            if not verb or text[clitic.end() : clitic.end() + 2].lower() in ("'v", "’v"):
                return None
            return (
                Change(start, end, name.text)
                if verb == "'s"
                else Change(start, clitic.end(), f"{name.text} {verb}")
            )
        return with_singular_verb(self, token, name) if singular else Change(start, end, name.text)

    def _is_pro_form(self, mention: Mention) -> bool:
        words = [self.lower(token) for token in mention.tokens[:4]]
        alone = len(words) == 1 and self.tag(mention.token_start) not in ("WDT", "IN", "EX")
        return (alone and words[0] in POINTING) or ordinal(words) is not None

    def _for_pro_form(self, mention: Mention, name: Name) -> Change | None:
        """Replace "this", "that", "there" or "the second one"."""
        first, last, text = mention.token_start, mention.token_end - 1, name.text
        word, before = self.lower(first), self.lower(first - 1)
        if self.lower(last) in GENITIVES:
            text = self._genitive(name) or ""
        elif _CLITIC.match(self.document.text, mention.end) or self._is_defined_as(first, name):
            return None
        elif word == "there" and self.upos(first - 1) != "ADP":
            going = not _GOING.isdisjoint((before, self.lower(self.governor(first))))
            text = f"{'to' if going else 'at' if name.type == 'organization' else 'in'} {text}"
        elif word in DEFINITE - {"the"} and name.plural is (word in ("this", "that")):
            return None
        return Change(mention.start, mention.end, text) if text else None

    def _for_possessive(self, token: int, name: Name) -> str | None:
        """What a subject does to its own reads ill with a name: "has her own car", "know their jobs"."""
        after_verb = self.upos(token - 1) in ("VERB", "AUX") or not self.upos(token - 1)
        genitive = self._genitive(name)
        if not genitive or pronouns.is_bound(self, token) or (after_verb and self.lower(token + 1) == "own"):
            return None
        if not (self._is_bare(name) and name.start in self.sentence(token)):
            return genitive
        # In "lends to farmers against their land" each has their own, which "farmers' land" would not say.
        return f"the {genitive}" if name.plural and not after_verb and name.text != "people" else None

    def _agrees(self, pronoun: str, name: Name) -> bool:
        """A singular name takes "they" only if it is a being or a group: otherwise the link is wrong."""
        if pronoun not in _PLURAL:
            return not name.plural
        kind = self.entity_type(name.head) if name.type is None else name.type
        return name.plural is not False or kind in (_NAMES_THAT_TAKE_THEY if name.proper else _TAKE_THEY)

    def _is_defined_as(self, token: int, name: Name) -> bool:
        """Catches "It's Anna" where the second "Anna" is no mention, as OntoNotes has it."""
        predicate = self.governor(token) if self.relation(token) == "nsubj" else -1
        named = token + 3 if self.lower(token + 1) in _NAMING else token + 2
        told = named if self.lower(named - 1) in BE else -1
        said = {self.lower(t) for t in (predicate, told) if self.word(t)[:1].isupper() or not name.proper}
        return not said.isdisjoint(self.key_words(name.mention))

    def is_elliptical(self, tokens: list[int], *, named: bool) -> bool:
        return super().is_elliptical(tokens, named=named) or ellipsis.is_elliptical(self, tokens, named=named)

    def is_fixed(self, token: int) -> bool:
        return pronouns.is_fixed(self, token)

    def is_participant(self, token: int) -> bool:
        return self.is_personal(token) and self.lower(token)[0] in "imwuoy" and self.lower(token)[:2] != "it"

    def gender(self, token: int) -> str:
        return _GENDERS.get(self.lower(token), "")

    def _is_bare(self, name: Name) -> bool:
        """Whether a common noun stands without an article or an owner."""
        words = name.text.lower().replace("’", "'").split()
        if name.proper or name.text.lower() in KIN:
            return False
        return words[0] not in _DETERMINING and not any("'" in word for word in words)

    def _genitive(self, name: Name) -> str | None:
        """None where 's would attach to the wrong noun, as in "the cost of the plan's"."""
        words = name.text.split()
        if not name.proper and not PREPOSITIONS.isdisjoint(words):
            return None
        if "and" in words and (not name.proper or any(self.is_personal(token) for token, _ in name.pieces)):
            return None
        if name.text.endswith(("'s", "’s")):
            return name.text
        last = name.end - 1
        plural = self.tag(last) in ("NNS", "NNPS") or self.feature(last, "Number") in ("Plur", "Ptan")
        plural = plural or (not self.upos(last) and not name.proper and not name.text.endswith("ss"))
        return name.text + self.apostrophe + ("" if plural and name.text.endswith("s") else "s")

    def _for_phrase(self, mention: Mention, name: Name) -> Change | None:
        """Replace a definite noun phrase or a short form of the name, if nothing else is said in it."""
        own, head = self.name(mention), self.head(mention)
        if own is None or bool(own.plural) != bool(name.plural) or not self._says_more(name, own):
            return None
        possessive = self.lower(own.end) in GENITIVES and own.end < mention.token_end
        whole = (own.start, own.end + possessive) == (mention.token_start, mention.token_end)
        if not whole or not (possessive or self.stands_alone(mention)):
            return None
        if self.relation(head) in ("compound", "vocative", "appos", "flat", "amod"):
            return None
        if any(self.relation(t) in ("cop", "det", "amod") and t < own.start for t in self.dependents(head)):
            return None  # a predicate, or a phrase with words outside the mention
        if mention.text == "I" or (self.word(own.start - 1), self.word(own.end)) == ("(", ")"):
            return None  # a pronoun tagged as a numeral, or an abbreviation where it is defined
        if self._is_beside_its_rest(mention.token_start, mention.token_end, name.text):
            return None
        text = self._genitive(name) if possessive else name.text
        # "the mud" is "the winter mud", and "the President" is "the President of Peru".
        office = self.lower(name.start) == self.lower(head) and self.lower(name.start + 1) == "of"
        office = office and not name.text.lower().startswith("the ")
        if text and self.lower(own.start) in DEFINITE and (office or self._is_bare(name)):
            text = f"the {text}"
        return Change(mention.start, mention.end, text) if text else None

    def _says_more(self, name: Name, own: Name) -> bool:
        """Whether the entity's name tells a reader more than a mention's own words do."""
        words, own_words = (set(each.text.lower().split()) - DEFINITE for each in (name, own))
        if own.proper:
            acronym = own.text.removeprefix("the ").isupper() and len(own_words) < len(words)
            return name.proper and (own_words < words or acronym)
        if any(self.is_personal(t) or self.lower(t) in GENITIVES for t in range(own.start, own.head)):
            return name.proper
        if self.lower(own.start) not in DEFINITE:
            return False
        uncut = name.end == name.mention.token_end
        return words != own_words and (name.proper or own_words < words or (uncut and len(own_words) == 1))
