"""Cut an English noun phrase down to a name that can stand anywhere in the text."""

from __future__ import annotations

from coreftree.document import Mention
from coreftree.grammars.english.capitals import in_natural_case, lowers
from coreftree.grammars.english.words import (
    DEFINITE,
    FUNCTION_WORDS,
    GENITIVES,
    KIN,
    PERSONAL,
    PREPOSITIONS,
    THIRD_PERSON,
)
from coreftree.grammars.neutral import LONGEST_NAME, Grammar, Kind, Name, Pieces
from coreftree.grammars.tokens import REACH
from coreftree.languages.language import words
from coreftree.languages.particles import PARTICLES

_QUANTIFIERS = words(
    "no any each every either neither which what whose whatever whichever more less fewer enough much "
    "nearly almost only even not half most none "
    "nobody nothing everyone everybody everything anyone anybody anything "
    "someone somebody something who how"
)
_HEDGED = PREPOSITIONS | _QUANTIFIERS | {"all"}
"""After an adverb these open no name: "just under ten", "virtually all farms"."""
_VAGUE_HEADS = words(
    "lot lots couple bunch plenty kind sort one ones other others rest majority percent % such"
)
# How an entity is introduced, and how it is referred to afterwards.
_ARTICLES = {
    ("a", "few"): "the", ("a", "certain"): "the", ("a",): "the", ("an",): "the", ("one",): "the",
    ("some",): "the", ("several",): "the", ("many",): "these", ("few",): "these", ("another",): "the other",
    ("all",): "the", ("each",): "the", ("most",): "these", ("too", "many"): "these", ("so", "many"): "these",
    ("too", "much"): "the", ("so", "much"): "the", ("such", "a"): "the", ("such", "an"): "the",
}  # fmt: skip
_CLAUSE_OPENERS = words("who whom whose which that where when")
_NAME_PARTICLES = PARTICLES | words("of &")
# These tell one bearer of a name from another: "Mrs. John Reed", "King Henry VIII".
_KEPT_TITLES = words("mrs lady lord king queen prince princess pope emperor empress saint st")
_LONGEST_PHRASE = 45
"""Characters, past which a noun loses its of-phrase."""


class EnglishNames(Grammar):
    untagged = Kind.NOUN

    def is_personal(self, token: int) -> bool:
        return (
            self.lower(token) in PERSONAL
            and self.word(token) not in ("US", "IT")
            and self.upos(token) not in ("NOUN", "PROPN", "NUM")
        )

    def is_third_person(self, token: int) -> bool:
        return self.lower(token) in THIRD_PERSON

    def is_proper(self, token: int) -> bool:
        if upos := self.upos(token):
            return upos == "PROPN"
        return self.word(token)[:1].isupper() and self.lower(token) not in FUNCTION_WORDS

    def head_without_tree(self, span: range) -> int:
        for token in span[1:]:
            word = self.lower(token)
            if word in PREPOSITIONS or word in _CLAUSE_OPENERS or word in (",", "(", "and"):
                return token - 1
        return span[-1] - (len(span) > 1 and self.lower(span[-1]) in GENITIVES)

    def head(self, mention: Mention) -> int:
        if mention.head == mention.token_start:
            return mention.token_start
        head = super().head(mention)
        return head - (head > mention.token_start and self.lower(head) in GENITIVES)

    def name_head(self, mention: Mention) -> int:
        """A title with a capital is tagged as a name, but "the CEO, Tim Cook" is still Tim Cook."""
        head = super().name_head(mention)
        introduced = self.lower(head + 1) in ("named", "called") and head + 2 < mention.token_end
        owner = head + 4 < mention.token_end and self.lower(head + 3) in GENITIVES
        if introduced and self.is_proper(head + 2) and not owner:
            return head + 2  # "a guy named Mario", but not "a book called Mario's War"
        titled = self.lower(mention.token_start) == "the" and self.word(head + 1) == ","
        named = (
            head + 2 < mention.token_end and self.relation(head + 2) == "appos" and self.is_proper(head + 2)
        )
        return head + 2 if titled and named and self.entity_type(head + 2) in ("person", "") else head

    def name(self, mention: Mention) -> Name | None:
        kind = self.kind(mention)
        head = self.name_head(mention)
        if mention.parts or kind < Kind.NOUN or head - mention.token_start > REACH:
            return None
        if self.lower(head) in _QUANTIFIERS | _VAGUE_HEADS | DEFINITE or self.is_punctuation(head):
            return None
        limit = min(mention.token_end, head + REACH)
        conjuncts = self._conjuncts(head, limit)
        start = self._start(mention, head, coordinated=bool(conjuncts))
        end = self._end(conjuncts[-1] if conjuncts else head, limit)
        long = (
            end - start > LONGEST_NAME
            or self.document.ends[end - 1] - self.document.starts[start] > _LONGEST_PHRASE
        )
        if long and not conjuncts and kind == Kind.NOUN:
            end = self._end_of_word(head, limit)
        if (
            self.lower(end) in GENITIVES
            and end + 1 < mention.token_end
            and self.upos(end + 1) in ("NOUN", "ADJ")
        ):
            return None  # the parser took the owner for the head
        if start == head and self.tag(end) == "VBG" and self.is_punctuation(end + 1) and kind == Kind.NOUN:
            end += 1  # Parsers take the "pooling" of "connection pooling" for a verb.
        if not self._is_clean(range(start, end), coordinated=bool(conjuncts)):
            return None
        pieces = in_natural_case(self, self.pieces(range(start, end)))
        plural = self._is_plural(head, end) if not conjuncts else self._is_plural_list(start, head, conjuncts)
        if kind == Kind.NOUN or conjuncts:
            restricted = (
                end < mention.token_end and self.lower(end) not in GENITIVES and not self.is_punctuation(end)
            )
            pieces = self._definite(pieces, head, conjuncts, restricted=restricted)
        if kind == Kind.NAME and self.lower(start) in ("a", "an") and start < head:
            pieces = ((-1, "the "), *pieces[1:])
        elif len(pieces) == 1 and self.lower(head) in KIN:
            pieces = ((head, self.lower(head).title()),)
        return Name(mention, pieces, head, start, end, kind == Kind.NAME, plural) if pieces else None

    def _conjuncts(self, head: int, limit: int) -> list[int]:
        if self.document.heads is None:
            return [limit - 1] if self.lower(head + 1) == "and" and head + 2 < limit else []
        conjuncts = [head]
        for token in range(head + 1, limit):
            if self.relation(token) == "conj" and self.governor(token) in conjuncts:
                conjuncts.append(token)
        if (
            len(conjuncts) == 1
            and head + 2 < limit
            and self.lower(self._end_of_word(head, limit)) in ("and", "or")
        ):
            return [limit - 1] if self._end_of_word(head, limit) < limit else []  # the parser missed it
        return conjuncts[1:]

    def _start(self, mention: Mention, head: int, *, coordinated: bool) -> int:
        start = mention.token_start
        if head != self.head(mention):
            start = head if self.lower(head - 1) in ("named", "called") else self.head(mention) + 1
        while start < head and (self.is_punctuation(start) or self.lower(start) in ("even", "only", "just")):
            start += 1
        if coordinated or not self.is_proper(head):
            return start
        if self._has_full_name(mention, head):
            return head
        first = head
        while first > start and (self._is_capitalised(first - 1) or self._joins(first - 1)):
            first -= 1
        if self.lower(start) in _QUANTIFIERS or (first == start + 1 and self.lower(start) == "the"):
            return start
        # "the young Mozart" is "Mozart", but "the mighty Amazon" cannot lose its article.
        return first if self.entity_type(head) == "person" or self.relation(first - 1) == "punct" else start

    def _has_full_name(self, mention: Mention, head: int) -> bool:
        """Whether a title can go: "Mayor Elena Varga" is "Elena Varga", but "Mr. Hale" is not "Hale"."""
        surname = (
            head + 1 < mention.token_end and self.relation(head + 1) == "flat" and self.is_proper(head + 1)
        )
        titled = self.deprel(head - 1) == "nmod:desc" and self.lower(head - 1).rstrip(".") not in _KEPT_TITLES
        return surname and titled and self.entity_type(head) == "person"

    def _is_capitalised(self, token: int) -> bool:
        return self.is_proper(token) or (self.word(token)[:1].isupper() and not lowers(self, token))

    def _joins(self, token: int) -> bool:
        """Whether the token ties two parts of a name together."""
        tight = self.word(token) in ("-", ".", "–") and not self.gap(token - 1)
        return tight or (self.lower(token) in _NAME_PARTICLES and self.is_proper(token - 1))

    def _end_of_word(self, head: int, limit: int) -> int:
        """The end of the head together with the rest of its name, number or hyphenated word."""
        end = head + 1
        while end < limit and "\n\n" not in self.gap(end - 1).replace("\r", ""):
            tied = self.word(end) in ("-", "–", "/") and not self.gap(end - 1) and not self.gap(end)
            named = self.is_proper(head) and (self.is_proper(end) or self.word(end).istitle())
            attached = (
                self.relation(end) in ("flat", "compound", "nummod", "dep", "goeswith")
                and head <= self.governor(end) < end
            )
            if end + 1 < limit and (
                tied or (self.is_proper(head) and self._joins(end) and self.is_proper(end + 1))
            ):
                end += 2
            elif (
                named or attached or self.upos(end) == "NOUN" == self.upos(end - 1)
            ) and not self.is_punctuation(end):
                end += 1
            else:
                break
        return end

    def _end(self, head: int, limit: int) -> int:
        """Keep the phrase that completes a noun ("the capital of Peru") or a name ("Gone with the Wind")."""
        end = self._end_of_word(head, limit)
        proper = self.is_proper(head)
        if end >= limit or self.lower(end) not in (("of", "for", "on", "the") if proper else ("of",)):
            return end
        last = end
        while last < limit and not self._ends_phrase(last):
            last += 1
            if self.lower(last) in PREPOSITIONS - {"of"}:
                break
        last -= self.lower(last - 1) in GENITIVES
        complete = self.upos(last - 1) in ("NOUN", "PROPN", "NUM", "") and last > end + 1
        # A cut inside the phrase, as after "red" in "of red, white and blue", would change its meaning.
        whole = not any(
            self.relation(t) == "conj" and end <= self.governor(t) < last for t in range(last, limit)
        ) and all(self.governor(t) < last for t in range(end, last))
        if proper:
            content = [
                t for t in range(end, last) if self.upos(t) not in ("ADP", "DET", "CCONJ", "PUNCT", "PART")
            ]
            complete = complete and all(self.word(t)[:1].isupper() or self.lower(t) == "of" for t in content)
            complete = complete and (
                self.entity_type(head) != "person" or end == head + 1 or self.lower(end) == "the"
            )
        return last if complete and whole else end

    def _ends_phrase(self, token: int) -> bool:
        if self.is_punctuation(token):
            return self.word(token) not in ("-", "&", "'", "’")
        verbal = self.upos(token) in ("VERB", "AUX") and self.relation(token) not in ("amod", "compound")
        subject = self.relation(token) == "nsubj" or self.upos(token) in ("SCONJ", "ADV")
        return verbal or subject or self.lower(token) in _CLAUSE_OPENERS

    def _is_clean(self, span: range, *, coordinated: bool) -> bool:
        if not 0 < len(span) <= LONGEST_NAME:
            return False
        # "each task" is "the task" afterwards, and "most pupils" are "these pupils".
        picked = self.lower(span[0]) in ("each", "most") and self.upos(span[0] + 1) == "NOUN"
        if self.lower(span[0]) in _QUANTIFIERS | PREPOSITIONS and not picked:
            return False
        if self.upos(span[0]) in ("CCONJ", "SCONJ", "INTJ", "AUX") or self.is_punctuation(span[-1]):
            return False
        if self.upos(span[0]) == "ADV" and self.lower(span[0] + 1) in _HEDGED:
            return False
        if self.word(span[-1]).endswith("-") or (
            len(span) == 1 and len(self.word(span[0])) < 3 and self.word(span[0]).islower()
        ):
            return False  # a broken-off word
        for token in span:
            word = self.lower(token)
            if word in ("uh", "um", "er"):
                return False
            listing = word == "," and (coordinated or self.upos(token - 1) == "ADJ")
            if self.is_punctuation(token) and word.strip() and word not in "-–&./'$£€%+" and not listing:
                return False
            if token > span[0] and (word in _CLAUSE_OPENERS or self.gap(token - 1).count("\n") > 1):
                return False
            if self.upos(token) in ("AUX", "INTJ") or self.relation(token) in ("acl", "reparandum"):
                return False
            if self.tag(token) in ("VBZ", "VBP") or (coordinated and word in ("or", "nor", "but")):
                return False
        return True

    def _is_plural(self, head: int, end: int) -> bool | None:
        if self.lower(head) in ("police", "people", "cattle", "personnel", "clergy"):
            return True
        last = self._end_of_word(head, end) - 1 if self.is_proper(head) else head
        if self.tag(last) in ("NNS", "NNPS") or self.feature(last, "Number") in ("Plur", "Ptan"):
            return None if self.is_proper(head) else True  # "the Beatles are", but "the United States is"
        doubtful = self.is_proper(head) or not self.upos(head)
        return None if doubtful and self.lower(last).endswith("s") else False

    def _is_plural_list(self, start: int, head: int, conjuncts: list[int]) -> bool | None:
        """Two people make a plural, but "Marks and Spencer" or "the owner and founder" may be one."""
        if self.is_proper(head):
            return True if self.entity_type(head) == "person" else None
        return True if self._is_plural(head, head + 1) or start == head or conjuncts[0] > head + 2 else None

    def _definite(self, pieces: Pieces, head: int, conjuncts: list[int], *, restricted: bool) -> Pieces:
        """Once introduced, "a dog" is "the dog". So is a `restricted` one, cut from "dogs that bark"."""
        words = tuple(piece.strip().lower() for _, piece in pieces)
        if words[:1] == ("all",) and len(words) > 2 and words[1] in FUNCTION_WORDS:
            pieces, words = pieces[1:], words[1:]
        for opening, article in _ARTICLES.items():
            if words[: len(opening)] == opening and len(words) > len(opening) and pieces[0][1].endswith(" "):
                pieces = ((-1, article + " "), *pieces[len(opening) :])
                break
        else:
            if pieces and self._lacks_article(pieces[0][0], head, restricted):
                pieces = ((-1, "the "), *pieces)
        return tuple(
            (-1, "the ") if piece in ("a ", "an ") and self.governor(token) in conjuncts else (token, piece)
            for token, piece in pieces
        )

    def _lacks_article(self, start: int, head: int, restricted: bool) -> bool:
        """True of "two dogs" and of "Anna bought apples", but not of the general "cats purr"."""
        determined = any(self.lower(t) in FUNCTION_WORDS - {"other"} | GENITIVES for t in range(start, head))
        if determined or self.is_proper(head):
            return False
        if restricted or (self.upos(start) == "NUM" and self.governor(start) in (head, -1)):
            return True
        verb = self.governor(head)
        if self.relation(verb) == "advcl":
            return False
        return (
            self.relation(head) in ("nsubj", "obj")
            and self.tag(verb) == "VBD"
            and bool(self._is_plural(head, head + 1))
        )
