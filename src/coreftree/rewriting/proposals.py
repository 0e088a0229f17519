"""Each mention's possible replacement by its entity's name. Only confidence and grammar are checked."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import sqrt
from typing import NamedTuple

from coreftree.caching import cached_property
from coreftree.document import Mention
from coreftree.entities.entities import Entities, Path, Profile, Reference
from coreftree.entities.naming import gives_full_name, is_short_form
from coreftree.grammars import Change, Kind, Name
from coreftree.surface.spans import NameSpan
from coreftree.surface.words import PERSON

Wanted = Callable[[Mention], bool]

_NEARBY = 60
"""Tokens within which the "his" of "his wife" still reads as the same man."""


class Named(NamedTuple):
    """Mentions that surely refer to one thing, with the words for it."""

    profile: Profile
    references: Sequence[Reference]
    name: Name | None
    whole: bool
    """Whether the name is the entity's own, rather than that of a description."""


class Proposal(NamedTuple):
    changes: Sequence[Change]
    """The mention's own and those of its verbs, in text order."""
    named: int
    speaker: bool
    """Whether it replaces an "I", a "we" or a "you"."""


def is_full_name(span: NameSpan, name: str, profile: Profile) -> bool:
    return gives_full_name(span, name, known=bool(profile.known), personal=profile.type == PERSON)


class Proposer:
    def __init__(self, entities: Entities, threshold: float, *, for_context: bool = False) -> None:
        if entities.document.heads is None and not for_context:
            # Without a parse, the extent of a name and its fit are guesses too, so the link must be surer.
            threshold = sqrt(threshold)
        self.entities, self.threshold = entities, threshold
        # The pronouns of "the garage" gain little by becoming "the shop", so that link must be surer.
        self._for_other_noun = threshold if for_context else sqrt(threshold)
        self.grammar, self.document = entities.grammar, entities.document
        self._columns = entities.surface.columns
        self._parts = [part for profile in entities.profiles for part in self._parted(profile)]
        self._named: dict[int, Named] = {}

    def _parted(self, profile: Profile) -> Iterator[tuple[Profile, list[Reference], bool]]:
        """Part an entity at its unsure links: a sure link to a doubtful "he" does not tell who is meant."""
        rest = profile.references
        if profile.name and self.grammar.uninflected:
            yield profile, [r for r in rest if r.certainty >= self.threshold], True
            rest = [r for r in rest if r.certainty < self.threshold]
        antecedents = self.entities.antecedents
        parts: dict[Mention, list[Reference]] = {}
        tops: dict[Mention, Mention] = {}
        paths: dict[Mention | None, Path] = {}
        nouns: dict[Mention | None, str] = {}
        for reference in rest:
            mention = reference.mention
            antecedent = antecedents.get(mention)
            path = paths[antecedent].through(mention.confidence) if antecedent in paths else None
            pronoun = self.grammar.kind(mention) == Kind.PRONOUN
            earlier = nouns.get(antecedent, "")
            nouns[mention] = earlier if pronoun else self.grammar.lower(self.grammar.head(mention))
            needed = self.threshold if earlier in ("", nouns[mention]) else self._for_other_noun
            joined = path is not None and path.certainty >= needed
            paths[mention] = path if path and joined and pronoun else Path()
            tops[mention] = tops[antecedent] if antecedent and joined else mention
            parts.setdefault(tops[mention], []).append(reference)
        yield from ((profile, part, False) for part in parts.values() if len(part) > 1)

    def _is_sure(self, mention: Mention) -> bool:
        return mention.confidence is None or mention.confidence >= self.threshold

    def named(self, index: int) -> Named:
        if index not in self._named:
            profile, references, whole = self._parts[index]
            mentions = (reference.mention for reference in references)
            name = self._proper_name(profile) if whole else self.entities.description(mentions)
            if name and name.proper and profile.known and not self.grammar.uninflected:
                name = replace(name, pieces=((-1, profile.known.name),))
            self._named[index] = Named(profile, references, name, whole)
        return self._named[index]

    def _proper_name(self, profile: Profile) -> Name:
        best = profile.best
        mention = profile.references[0].mention
        if best:
            mention = self.document.mention(best.start, best.end, head=best.head)
        # "The Beatles" take a plural verb, but "the United States" a singular one.
        doubtful = best and profile.type != PERSON and best.key[-1].endswith("s") and not best.text.isupper()
        plural = None if doubtful else bool(profile.members)
        pieces, head = ((-1, profile.article + profile.usual),), self.grammar.head(mention)
        start, end = mention.token_start, mention.token_end
        return Name(mention, pieces, head, start, end, True, plural, profile.type or "")

    def proposals(self, wanted: Wanted, wanted_speaker: Wanted) -> Iterator[Proposal]:
        for index, (_, references, _) in enumerate(self._parts):
            outer: Mention | None = None  # of its mentions so far, the one that ends last
            for number, reference in enumerate(references):
                mention = reference.mention
                inside = outer if outer and mention.token_start < outer.token_end else None
                outer = mention if outer is None or mention.token_end > outer.token_end else outer
                speaks = len(mention.tokens) == 1 and self.grammar.is_participant(mention.token_start)
                if mention.parts or not (wanted_speaker if speaks else wanted)(mention):
                    continue
                named = self.named(index)
                if named.name is None or not (reference.name or self._is_sure(mention)):
                    continue
                around = references[max(0, number - 1) : number + 2]
                neighbours = [other.mention for other in around if other is not reference]
                if speaks:
                    changes = self._for_speaker(mention, named)
                elif reference.name and named.whole:
                    changes = self._for_short_form(reference.name, named)
                elif inside and not self._is_in_aside(mention, inside):
                    continue
                else:
                    changes = self._for_mention(mention, named, neighbours, wanted_speaker)
                if changes:
                    yield Proposal(changes, index, speaks)

    def _is_in_aside(self, mention: Mention, outer: Mention) -> bool:
        """True of the pronoun in "the mayor, who lost her seat", but not in "the man who lost his hat"."""
        between = self._columns.words[self.grammar.head(outer) : mention.token_start]
        return "," in between[:_NEARBY] and self.grammar.kind(mention) == Kind.PRONOUN

    def namings(self, *, fully: bool) -> list[tuple[int, int, int]]:
        """The range of each mention that already names its entity, or gives all of its name, and the part."""
        found = []
        starts, ends = self.document.starts, self.document.ends
        for index, (profile, references, name, whole) in self._named.items():
            for mention, span, _ in references if name else ():
                if whole and span and span.kind == "name":
                    if not fully or is_full_name(span, profile.usual, profile):
                        found.append((starts[span.start], ends[span.end - 1], index))
                elif whole and profile.members and name and len(mention.tokens) > 2 and not span:
                    found.append((mention.start, mention.end, index))
                elif not whole and name and self.grammar.gives_name(mention, name):
                    found.append((mention.start, ends[self.grammar.head(mention)], index))
        return found

    def _for_speaker(self, mention: Mention, named: Named) -> list[Change]:
        name, profile, token = named.name, named.profile, mention.token_start
        if not (name and name.proper) or (profile.best and token < profile.best.first < token + 4):
            return []  # "I am Ann" and "we at Acme" give the name themselves.
        genders = {self.grammar.gender(reference.mention.token_start) for reference in named.references[:50]}
        genders.update(span.gender for span in profile.spans[:9])
        genders = {*genders, profile.known.gender if profile.known else ""} - {""}
        gender = genders.pop() if len(genders) == 1 else "neuter" * (profile.type not in (PERSON, None))
        return self.grammar.replace_speaker(token, name, gender)

    def _for_short_form(self, span: NameSpan, named: Named) -> list[Change]:
        """Write a surname, an acronym or a defined term in full."""
        profile, known = named.profile, bool(named.profile.known)
        if span.defining or not named.name or not is_short_form(span, profile.usual, known=known):
            return []
        name = replace(named.name, proper=span.kind == "name")
        change = self.grammar.expand(span.first, span.start, span.end, span.head, name, profile.usual)
        return [change] if change else []

    def _for_mention(
        self, mention: Mention, named: Named, neighbours: list[Mention], wanted_speaker: Wanted
    ) -> list[Change]:
        name = named.name
        assert name is not None
        if mention.start == mention.end or (mention == name.mention and not named.whole):
            return []
        if named.profile.members and len(mention.tokens) > 2:
            return []  # This is the list of the members itself.
        if mention.start < name.mention.start and not (name.proper or named.whole):
            return []  # "the dog" cannot come before "a dog"
        if any(self.grammar.equates(mention, other) for other in neighbours):
            return []
        fitted = self._without_pronouns(name, mention, wanted_speaker)
        change = self.grammar.replace(mention, fitted) if fitted else None
        if not change or change.text.split() == self.document.text[change.start : change.end].split():
            return []
        return [change]

    def _without_pronouns(
        self, name: Name, target: Mention, wanted_speaker: Wanted | None = None
    ) -> Name | None:
        """Turn "her keys" into "Anna's keys". None if a pronoun would be misread in its new place."""
        pieces = list(name.pieces)
        for position, (token, piece) in enumerate(name.pieces):
            if token < 0 or not self.grammar.is_personal(token):
                continue
            if not self.grammar.is_third_person(token):
                if wanted_speaker and (owners := self._speakers_genitive(token, target, wanted_speaker)):
                    pieces[position] = (-1, owners + piece[len(piece.rstrip()) :])
                    continue
                if self._columns.speaker(token) != self._columns.speaker(target.token_start):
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

    def _speakers_genitive(self, token: int, target: Mention, wanted: Wanted) -> str:
        """Where speakers are named, the "my" of "my card" is "Ann's"."""
        inner, owner = self._owner(token, target)
        if not (inner and owner and owner.proper and wanted(inner)):
            return ""
        changes = self.grammar.replace_speaker(token, owner, "")
        # A capital that it got for opening a sentence does not go with it.
        return owner.text[0] + changes[0].text[1:] if len(changes) == 1 else ""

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
        speaker = self._columns.speaker
        for inner in (t for t, _ in name.pieces if t >= 0 and self.grammar.is_personal(t)):
            if self.grammar.is_third_person(inner) or speaker(inner) != speaker(target.token_start):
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
