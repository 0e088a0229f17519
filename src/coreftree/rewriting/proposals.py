"""Each mention's possible replacement by its entity's name. A doubtful one is not proposed."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import sqrt
from typing import NamedTuple

from coreftree.caching import cached_property
from coreftree.document import Mention
from coreftree.entities.linking import Entities, Group, Path, Reference
from coreftree.entities.naming import gives_full_name, is_short_form, proper_name
from coreftree.entities.words import PERSON, QUOTES, SEX_OF_PRONOUN, VOICE_OF_PRONOUN
from coreftree.grammars import Change, Kind, Name

Wanted = Callable[[Mention], bool]

_NEARBY = 60
"""Tokens within which the "his" of "his wife" still reads as the same man."""


class Named(NamedTuple):
    """Mentions that surely refer to one thing, with the words for it."""

    group: Group
    references: Sequence[Reference]
    name: Name | None
    whole: bool
    """Whether the name is the entity's own, rather than that of a description."""
    sexes: Counter[str]
    """How many of its pronouns are masculine, and how many feminine."""


class Proposal(NamedTuple):
    changes: Sequence[Change]
    """The mention's own and those of its verbs, in text order."""
    named: int


class Proposer:
    def __init__(self, entities: Entities, threshold: float, *, for_context: bool = False) -> None:
        self.entities, self.threshold = entities, threshold
        # The pronouns of "the garage" gain little by becoming "the shop", so that link must be surer.
        self._for_other_noun = threshold if for_context else sqrt(threshold)
        self.grammar, self.document = entities.grammar, entities.document
        self._columns = entities.clues.columns
        self._parts = [part for group in entities.groups for part in self._parted(group)]
        self._named: dict[int, Named] = {}

    def _parted(self, group: Group) -> Iterator[tuple[Group, list[Reference], bool]]:
        """Part an entity at its unsure links: a sure link to a doubtful "he" does not tell who is meant."""
        rest = group.references
        if group.name and self._columns.english:
            yield group, [r for r in rest if r.certainty >= self.threshold], True
            rest = [r for r in rest if r.certainty < self.threshold]
        antecedents = self.entities.antecedents
        parts: dict[Mention, list[Reference]] = {}
        tops: dict[Mention, Mention] = {}
        paths: dict[Mention | None, Path] = {}
        nouns: dict[Mention | None, str] = {}
        for reference in rest:
            mention = reference.mention
            antecedent = antecedents.get(mention) if antecedents else rest[0].mention
            path = paths[antecedent].through(mention) if antecedent in paths else None
            pronoun = self.grammar.kind(mention) == Kind.PRONOUN
            earlier = nouns.get(antecedent, "")
            nouns[mention] = earlier if pronoun else self.grammar.lower(self.grammar.head(mention))
            needed = self.threshold if earlier in ("", nouns[mention]) else self._for_other_noun
            joined = path is not None and (path.certainty >= needed or not antecedents)
            paths[mention] = path if path and joined and pronoun else Path()
            tops[mention] = tops[antecedent] if antecedent and joined else mention
            parts.setdefault(tops[mention], []).append(reference)
        yield from ((group, part, False) for part in parts.values() if len(part) > 1)

    def _is_sure(self, mention: Mention) -> bool:
        return mention.confidence is None or mention.confidence >= self.threshold

    def named(self, index: int) -> Named:
        if index not in self._named:
            group, references, whole = self._parts[index]
            if whole:
                name: Name | None = proper_name(
                    self._columns, group.referent, group.uses, group.best, group.usual
                )
                name = replace(name, plural=True) if name and group.members else name
            else:
                name = self.entities.description(reference.mention for reference in references)
                if name and name.proper and (known := group.referent.known) and not self._columns.english:
                    name = replace(name, pieces=((-1, known.name),))
            words = (r.mention.text.lower() for r in references if len(r.mention.tokens) == 1 and not r.use)
            sexes = Counter(sex for word in words if (sex := SEX_OF_PRONOUN.get(word, "neuter")) != "neuter")
            self._named[index] = Named(group, references, name, whole, sexes)
        return self._named[index]

    def proposals(self, wanted: Wanted, wanted_speaker: Wanted) -> Iterator[Proposal]:
        for index, (_, references, _) in enumerate(self._parts):
            outer: Mention | None = None  # of its mentions so far, the one that ends last
            latest: Mention | None = None  # and the last that is no pronoun
            for number, reference in enumerate(references):
                mention = reference.mention
                inside = outer if outer and mention.token_start < outer.token_end else None
                outer = mention if outer is None or mention.token_end > outer.token_end else outer
                latest = mention if self.grammar.kind(mention) >= Kind.NOUN else latest
                speaks = mention.token_end - mention.token_start == 1 and self._is_speaker(
                    mention.token_start
                )
                if mention.parts or not (wanted_speaker if speaks else wanted)(mention):
                    continue
                named = self.named(index)
                if named.name is None or not (reference.use or self._is_sure(mention)):
                    continue
                around = references[max(0, number - 1) : number + 2]
                neighbours = [other.mention for other in around if other is not reference]
                if speaks:
                    changes = self._for_speaker(mention, named)
                elif reference.use and named.whole:
                    changes = self._for_short_form(reference, named)
                elif inside and not self._is_in_aside(mention, inside):
                    continue
                else:
                    changes = self._for_mention(mention, named, neighbours)
                    if not changes and latest and latest is not mention and not named.name.proper:
                        # The best words may come too late, or be another speaker's "my father".
                        nearer = named._replace(name=self.entities.description([latest]))
                        changes = self._for_mention(mention, nearer, neighbours) if nearer.name else []
                if changes:
                    yield Proposal(changes, index)

    def _is_in_aside(self, mention: Mention, outer: Mention) -> bool:
        """True of the pronoun in "the mayor, who lost her seat", but not in "the man who lost his hat"."""
        between = self._columns.words[self.grammar.head(outer) : mention.token_start]
        return "," in between[:_NEARBY] and self.grammar.kind(mention) == Kind.PRONOUN

    def namings(self, *, fully: bool) -> list[tuple[int, int, int]]:
        """The range of each mention that already names its entity, or gives all of its name, and the part."""
        found = []
        starts, ends = self.document.starts, self.document.ends
        for index, (group, references, name, whole, _) in self._named.items():
            for mention, use, _ in references if name else ():
                if whole and use and use.kind == "name":
                    if not fully or gives_full_name(use, group.usual, group.referent):
                        found.append((starts[use.start], ends[use.end - 1], index))
                elif not whole and name and self.grammar.gives_name(mention, name):
                    found.append((mention.start, ends[self.grammar.head(mention)], index))
        return found

    def _is_speaker(self, token: int) -> bool:
        c = self._columns
        return c.english and c.lower[token] in VOICE_OF_PRONOUN and self.grammar.is_personal(token)

    def _for_speaker(self, mention: Mention, named: Named) -> list[Change]:
        assert named.name is not None
        token, kind = mention.token_start, named.group.referent.type
        voice = VOICE_OF_PRONOUN[self._columns.lower[token]]
        stated = token in self.entities.clues.uses.at
        if not named.whole and not named.name.proper:
            return []
        if not stated and (kind == PERSON and not named.name.plural) == (voice == "we") and voice != "you":
            return []  # a link that makes one person "we", or a thing "I"
        if not stated and (
            self._leans_on_another_voice(mention) or (voice == "you" and self._speaks_near(token, named))
        ):
            return []
        uses = self.entities.clues.uses
        if any((use := uses.at.get(t)) and use is named.group.best for t in range(token + 1, token + 4)):
            return []  # "I am Ann", "we at Acme"
        return self.grammar.replace_speaker(token, named.name, self._sex(named))

    def _leans_on_another_voice(self, mention: Mention) -> bool:
        """Whether a quoted "we" is named only by a link to the narrator's."""
        c, earlier = self._columns, self.entities.antecedents.get(mention)
        for _ in range(_NEARBY):
            if earlier is None or not self._is_speaker(earlier.token_start) or len(earlier.tokens) > 1:
                break
            if earlier.token_start in self.entities.clues.uses.at:
                return c.quotation(mention.token_start) != 0
            earlier = self.entities.antecedents.get(earlier)
        return False

    def _speaks_near(self, token: int, named: Named) -> bool:
        """Whether the entity is a subject just outside the token's quotation, and so no "you" in it."""
        c, references = self._columns, named.references
        place = bisect_left(references, token, key=lambda reference: reference.mention.token_start)
        heads = (
            self.grammar.head(reference.mention) for reference in references[max(0, place - 3) : place + 4]
        )
        return any(
            abs(head - token) < 25 and c.deprels[head] == "nsubj" and not c.quotation(head) for head in heads
        )

    def _sex(self, named: Named) -> str:
        referent = named.group.referent
        if referent.sex or referent.type not in (PERSON, None):
            return referent.sex or "neuter"
        return next(iter(named.sexes)) if len(named.sexes) == 1 else ""

    def _for_short_form(self, reference: Reference, named: Named) -> list[Change]:
        """Write a surname, an acronym or a defined term in full."""
        use, name, c = reference.use, named.name, self._columns
        assert use is not None and name is not None
        if (
            use.defining
            or c.deprels[use.head] == "vocative"
            or not is_short_form(use, named.group.usual, named.group.referent)
        ):
            return []
        if use.rivals or (use.kind == "name" and c.lower[use.first - 1] in ("this", "that")):
            return []  # a surname that several share, or "this Congress"
        if "-" in (c.words[use.start - 1], c.words[use.end]) or c.words[use.start - 1] in ("(", "/"):
            return []
        if c.words[use.start - 1] in QUOTES and not QUOTES.isdisjoint(c.words[use.end : use.end + 2]):
            return []  # the text speaks of the word itself
        if named.group.members and (c.lower[use.start - 1] != "the" or c.lower[use.end] in ("'", "'s")):
            return []  # "all Parties"
        start, text = use.start, named.group.usual
        modifier = c.deprels[use.head] in ("compound", "amod") and c.upos[use.end] in ("NOUN", "PROPN", "ADJ")
        if use.title and text.lower().startswith(use.title):
            start -= 1
        elif not modifier and c.lower[start - 1] in ("the", "this") and use.kind == "term":
            start, text = start - 1, name.text
        elif not modifier and c.upos[start - 1] not in ("DET", "ADJ", "NOUN", "PRON") and not use.title:
            text = name.text
        mention = self.document.mention(start, use.end)
        return [self.grammar.fitted(mention, Change(mention.start, mention.end, text))]

    def _for_mention(self, mention: Mention, named: Named, neighbours: list[Mention]) -> list[Change]:
        name = named.name
        assert name is not None
        if mention == name.mention or mention.start == mention.end or self._clashes(mention, named):
            return []
        if mention.start < name.mention.start and not (name.proper or named.whole):
            return []  # "the dog" cannot come before "a dog"
        if any(self.grammar.equates(mention, other) for other in neighbours):
            return []
        fitted = self._without_pronouns(name, mention)
        change = self.grammar.replace(mention, fitted) if fitted else None
        if not change or change.text.split() == self.document.text[change.start : change.end].split():
            return []
        return [change]

    def _clashes(self, mention: Mention, named: Named) -> bool:
        word, referent = mention.text.lower(), named.group.referent
        sex = SEX_OF_PRONOUN.get(word, "")
        if not referent.sex and 0 < named.sexes[sex] < max(named.sexes.values()):
            return True  # a "she" among more "he"s
        if not named.whole:
            return False
        if sex:
            return not referent.can_be(sex)
        # Someone who is "she" elsewhere is not "they".
        plural = word in ("they", "them", "their", "theirs")
        return plural and referent.type == PERSON and self._sex(named) in ("masculine", "feminine")

    def _without_pronouns(self, name: Name, target: Mention) -> Name | None:
        """Turn "her keys" into "Anna's keys". None if a pronoun would be misread in its new place."""
        pieces = list(name.pieces)
        for position, (token, piece) in enumerate(name.pieces):
            if token < 0 or not self.grammar.is_personal(token):
                continue
            if not self.grammar.is_third_person(token):
                if self._columns.voice(token) != self._columns.voice(target.token_start):
                    return None
                continue
            inner, owner = self._owner(token, target)
            if owner and inner and self._follows_owner(inner, owner, name):
                continue  # "Anna and her brother"
            if inner and owner and (change := self.grammar.replace(inner, owner, in_name=True)):
                pieces[position] = (-1, change.text + piece[len(piece.rstrip()) :])
            elif abs(target.token_start - token) > _NEARBY:
                return None
        return replace(name, pieces=tuple(pieces))

    def _follows_owner(self, pronoun: Mention, owner: Name, name: Name) -> bool:
        antecedent = self.entities.antecedents.get(pronoun)
        head = self.grammar.head(antecedent) if antecedent else owner.head
        return antecedent != name.mention and name.start <= head < pronoun.token_start

    def _owner(self, token: int, target: Mention) -> tuple[Mention | None, Name | None]:
        """A pronoun's mention and its entity's name, if the link is sure and the name holds at the target."""
        if token not in self._one_word_mentions:
            return None, None
        mention, index = self._one_word_mentions[token]
        name = self.named(index).name if self._is_sure(mention) else None
        if name is None:
            return None, None
        voice = self._columns.voice
        for inner in (t for t, _ in name.pieces if t >= 0 and self.grammar.is_personal(t)):
            if self.grammar.is_third_person(inner) or voice(inner) != voice(target.token_start):
                return None, None
        return mention, name

    def standalone_name(self, index: int, target: Mention) -> str:
        """The words for a part, as they can stand in for one of its mentions; "" if there are none."""
        name = self.named(index).name
        fitted = self._without_pronouns(name, target) if name else None
        return fitted.text if fitted else ""

    def sure_references(self) -> Iterator[tuple[Reference, int]]:
        return ((reference, index) for index, (_, some, _) in enumerate(self._parts) for reference in some)

    @cached_property
    def _one_word_mentions(self) -> dict[int, tuple[Mention, int]]:
        return {
            mention.token_start: (mention, index)
            for (mention, _, _), index in self.sure_references()
            if mention.token_end - mention.token_start == 1
        }
