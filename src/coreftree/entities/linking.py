"""From chains and names to entities.

A mention that gives a name belongs to that name's bearer, whatever it is linked to, and any other mention to
its antecedent's entity. So a wrong link misleads only until the next name.
"""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import sqrt
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from coreftree.caching import cached_property
from coreftree.document import Chain, Document, Link, Mention
from coreftree.document.excerpts import ZERO
from coreftree.document.prose import ProseView
from coreftree.entities import descriptions
from coreftree.entities.clues import Clues
from coreftree.entities.entity import Entity
from coreftree.entities.known import Background
from coreftree.entities.naming import best_use, choose_main, keeps_genitive, usual_name, whole_name
from coreftree.entities.referents import Referent, Use, key_of
from coreftree.entities.short_names import are_different
from coreftree.entities.types import mention_votes
from coreftree.entities.words import GENERATIONS, ORGANIZATION, PERSON, PLACE, TYPE_OF_NOUN
from coreftree.grammars import Kind, Name, grammar_for

_ALIAS, _UNLIKE_ALIAS = 0.6, 0.9
"""The confidence from which a link makes a new name the alias of an earlier one, like it or unlike."""

_NAMESAKE = 0.8
"""The confidence from which a link decides whose a shared surname is."""


class Path(NamedTuple):
    """The links between a mention and the one that names its entity."""

    weakest: float = 1.0
    product: float = 1.0

    def through(self, mention: Mention) -> Path:
        confidence = 1.0 if mention.confidence is None else mention.confidence
        return Path(min(self.weakest, confidence), self.product * confidence)

    @property
    def certainty(self) -> float:
        """Errors along a path go together, so the truth lies between its weakest link and their product.

        A doubtful link thus names the next few pronouns, and not all that follow.
        """
        return round(sqrt(self.weakest * self.product), 6)


class Reference(NamedTuple):
    """A mention of an entity."""

    mention: Mention
    use: Use | None
    """The name, term or speaker's pronoun by which it refers, if it does so outright."""
    certainty: float
    """That of the path to such a mention, or else to the first of its chain."""


@dataclass(eq=False)
class Group:
    """An entity, with all that rewriting and chunking need to know of it."""

    referent: Referent
    references: list[Reference] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    best: Use | None = None
    """The use that gives its name."""
    name: str = ""
    """Its proper name, if it has one."""
    usual: str = ""
    """That name as it is written into the text."""
    members: tuple[Group, ...] = ()
    """Those that it is defined to take in. Their names make up its own."""


class Entities:
    """The entities of a document. All its mentions and offsets are those of the document's clean prose."""

    def __init__(
        self,
        document: Document,
        links: Iterable[Link] = (),
        language: str = "en",
        background: Background | None = None,
        clues: Clues | None = None,
    ) -> None:
        self.view = view = ProseView(document, clues.columns.document if clues else None)
        self.document, self.language = (document := view.document), language
        self.grammar = grammar_for(document, language)
        self.clues = clues or Clues(document, language, background or Background())
        self.antecedents = {link.anaphor: link.antecedent for link in links}
        if document is not view.source:
            moved = dict(
                zip(itertools.chain(*view.source.chains), itertools.chain(*document.chains), strict=True)
            )
            self.antecedents = {moved[anaphor]: moved[other] for anaphor, other in self.antecedents.items()}
        self._referents: dict[Mention, Referent] = {}
        self._references: dict[Mention, Reference] = {}
        self._first_use = {use.bearer: use for use in reversed(self.clues.in_order)}
        for chain in document.chains:
            self._follow(chain)
        self._apply_equations()
        self.groups = self._groups()

    def _follow(self, chain: Chain) -> None:
        uses, references = self.clues.uses, self._references
        opening: list[Mention] = []  # the mentions before the chain's first name
        paths: dict[Mention, Path] = {}
        anchor = None
        for mention in chain:
            # Chains that come without links, as a corpus's do, hang from their latest name.
            antecedent = self.antecedents.get(mention) if self.antecedents else anchor
            earlier = references.get(antecedent) if antecedent else None
            use = uses.of_mention(mention.token_start, mention.token_end, self.grammar.head(mention))
            path = paths[earlier.mention].through(mention) if earlier else Path()
            paths[mention], certainty = Path() if use else path, path.certainty
            inherited = self._referents[earlier.mention].root if earlier else Referent()
            described = None if use else self._described(mention)
            confirmed = described and described.bearer is inherited and certainty < descriptions.CONFIDENCE
            if described and (earlier is None or confirmed):
                inherited, certainty = described.bearer, descriptions.CONFIDENCE
                paths[mention] = Path(certainty, certainty)
            elif use is None and inherited in self._first_use and not self._can_name(mention, inherited):
                inherited, paths[mention], certainty = Referent(), Path(), 1.0
            if use is None:
                if inherited not in self._first_use:
                    opening.append(mention)
                self._referents[mention], references[mention] = inherited, Reference(mention, None, certainty)
                anchor = anchor or mention
                continue
            if inherited in (rival.root for rival in use.rivals) and certainty >= _NAMESAKE:
                use.referent = inherited
            if earlier and inherited not in self._first_use:
                own = [before for before in opening if self._referents[before].root is inherited]
                if all(self._can_name(before, use.bearer) for before in own) and use.bearer.absorb(inherited):
                    for before in own:
                        weakest = min(certainty, references[before].certainty)
                        references[before] = references[before]._replace(certainty=weakest)
                opening.clear()
            elif earlier and certainty >= _ALIAS and self._is_alias(use, inherited, certainty):
                inherited.absorb(use.bearer)
            self._referents[mention], references[mention] = use.bearer, Reference(mention, use, 1.0)
            anchor = mention

    def _described(self, mention: Mention) -> Use | None:
        """Corpora link neither "a band" to its subject, nor often "the band" to a name far back."""
        head, (stated, later) = self.grammar.head(mention), self.clues.descriptions
        return stated.get(head) or later.get(head)

    def _can_name(self, mention: Mention, referent: Referent) -> bool:
        """False of a list of names, and of a part of another name, such as the "Forge" of "Valley Forge"."""
        head, c = self.grammar.head(mention), self.clues.columns
        around = self.clues.uses.at.get(head)
        if around is None or around.kind != "name" or head < around.start or around.bearer is referent:
            listed = around is not None and self.clues.uses.is_list(around, head, mention.token_end)
            return not listed or not (referent.type == PERSON or (around and around.bearer is referent))
        key = key_of(
            c.words[mention.token_start : mention.token_end - (c.lower[mention.token_end - 1] == "'s")]
        )
        return key == referent.key or (referent.type == PERSON and key == referent.key[-1:])

    def _is_alias(self, use: Use, earlier: Referent, certainty: float) -> bool:
        """Whether a link may join two names. Only a name's first use can, or each slip would merge two."""
        own = use.bearer
        if own is earlier or use.rule or self._first_use.get(own) is not use or use.kind == "pronoun":
            return False
        if are_different(own, earlier) or (own.type != earlier.type and min(own.lead, earlier.lead) >= 1):
            return False
        if set(own.key).isdisjoint(earlier.key) and ratio(" ".join(own.key), " ".join(earlier.key)) < 80:
            return certainty >= _UNLIKE_ALIAS and own.type not in (PERSON, PLACE)
        if any(word.isdigit() or word in GENERATIONS for word in set(own.key) ^ set(earlier.key)):
            return own.type == PERSON  # "Apollo 8" is not "Apollo"
        if own.type != PLACE:
            return True
        # "Kansas City" is not "Kansas", nor is "Russia" "Northern Russia".
        part = earlier.key[-len(own.key) :] == own.key and own.key[-1] not in TYPE_OF_NOUN
        return len(own.key) <= len(earlier.key) and not part

    def _apply_equations(self) -> None:
        """ "She is better known as Mina" joins Mina to whoever "she" is."""
        if not self.clues.equations:
            return
        by_head = {self.grammar.head(mention): mention for mention in reversed(self._references)}
        for token, alias in self.clues.equations:
            mention = by_head.get(token)
            if mention and self._references[mention].certainty >= 0.5:
                referent = self._referents[mention].root
                if referent not in self._first_use:
                    alias.defining = alias.bearer.absorb(referent)
                elif alias.bearer.type == referent.type or min(alias.bearer.lead, referent.lead) < 2:
                    alias.defining = referent.absorb(alias.bearer)

    def _groups(self) -> list[Group]:
        groups: dict[Referent, Group] = {}

        def group_of(referent: Referent) -> Group:
            if (root := referent.root) not in groups:
                groups[root] = Group(root)
            return groups[root]

        covering: dict[Use, list[Mention]] = {}
        for mention, reference in self._references.items():
            use = reference.use
            group_of(use.bearer if use else self._referents[mention]).references.append(reference)
            if use:
                covering.setdefault(use, []).append(mention)
        for use in self.clues.in_order:
            group = group_of(use.bearer)
            group.uses.append(use)
            if not any(self._is_just(mention, use) for mention in covering.get(use, ())):
                mention = self._mention_of(use)
                if mention not in self._references:
                    group.references.append(Reference(mention, use, 1.0))
        heads = (
            {self.grammar.head(mention) for mention in self._references}
            if self.clues.descriptions.later
            else ()
        )
        for token, use in self.clues.descriptions.later.items():
            if token not in heads:
                mention = self.document.mention(token - 1, token + 1, head=token)
                group_of(use.bearer).references.append(Reference(mention, None, descriptions.CONFIDENCE))
        for group in groups.values():
            group.references.sort(key=lambda reference: reference.mention.order)
            self._describe(group)
        for group in groups.values():
            if group.referent.members and not group.name:
                self._name_by_members(group, groups)
        kept = (group for group in groups.values() if group.references)
        return sorted(kept, key=lambda group: group.references[0].mention.order)

    def _name_by_members(self, group: Group, groups: dict[Referent, Group]) -> None:
        uses = [self.clues.uses.at.get(token) for token in group.referent.members]
        members = tuple(dict.fromkeys(groups[use.bearer] for use in uses if use))
        names = [member.name for member in members]
        if len(members) > 1 and all(names) and all(member.references for member in members):
            group.members, group.name = members, f"{', '.join(names[:-1])} and {names[-1]}"
            group.usual = group.name
            group.referent.votes.clear()
            if len(types := {member.referent.type for member in members}) == 1 and (kind := types.pop()):
                group.referent.votes[kind] = 1

    def _is_just(self, mention: Mention, use: Use) -> bool:
        """Whether the mention holds no more than the name, its article and its "'s"."""
        lower = self.clues.columns.lower
        start, end = mention.token_start, mention.token_end
        starts = start == use.start or (start == use.start - 1 and lower[start] in ("the", "this"))
        return starts and (end == use.end or (end == use.end + 1 and lower[use.end] in ("'s", "'")))

    def _mention_of(self, use: Use) -> Mention:
        article = use.kind == "term" and self.clues.columns.lower[use.start - 1] == "the"
        return self.document.mention(use.start - article, use.end, head=use.head)

    def _describe(self, group: Group) -> None:
        referent, columns = group.referent, self.clues.columns
        plain = [self.grammar.head(r.mention) for r in group.references if not r.use and r.certainty >= 0.4]
        for name, weight in mention_votes(
            columns, plain or [self.grammar.head(r.mention) for r in group.references if not group.uses]
        ):
            referent.votes[name] += weight
        group.best, group.name = best_use(columns, referent, group.uses)
        if group.best and not referent.known and keeps_genitive(columns, group.uses, plain):
            group.name += columns.words[group.best.end]
            # The votes for a person were for the one that it is named after.
            referent.votes[ORGANIZATION] += max(referent.votes.pop(PERSON, 0), 1)
        group.usual = group.name and usual_name(referent, group.uses, group.name)

    def description(self, mentions: Iterable[Mention]) -> Name | None:
        """The noun phrase that names some mentions of one thing best."""
        members = tuple(mentions)
        main = choose_main(self.document, members, language=self.language)
        return whole_name(self.grammar, Chain(members, main), self.clues.uses)

    @cached_property
    def listed(self) -> tuple[Entity, ...]:
        """One for each group, with its mentions in the source."""
        return tuple(map(self._entity, self.groups))

    def _entity(self, group: Group) -> Entity:
        source = self.view.source
        mentions = [reference.mention for reference in group.references]
        mentions = [mention for mention in mentions if not self._is_cut(mention, group)] or mentions
        name = group.name or self._other_name(group, mentions)
        known = group.referent.known
        firsts = {use.key: use for use in reversed(group.uses) if use.kind != "pronoun"}
        aliases = dict.fromkeys(
            self._wording(use) for use in sorted(firsts.values(), key=lambda use: use.start)
        )
        aliases = {alias: None for alias in aliases if alias.lower() != name.lower()}
        if group.best and group.best.title and name.endswith(group.best.text):
            aliases.pop(group.best.text, None)
        if source is not self.document:
            mentions = [
                source.mention(
                    m.token_start, m.token_end, parts=m.parts, head=m.head, confidence=m.confidence
                )
                for m in mentions
            ]
        named = bool(group.name) and bool(known or group.referent.key or group.best)
        return Entity(name, group.referent.type, tuple(aliases), tuple(mentions), known and known.id, named)

    def _is_cut(self, mention: Mention, group: Group) -> bool:
        """True of the "Acme Pump" of "Acme Pump Systems", beside which the whole name is a mention too."""
        at = self.clues.uses.at
        first, last = at.get(mention.token_start), at.get(mention.token_end - 1)
        if first and first.start < mention.token_start and first.bearer is group.referent:
            return first.kind == "name"
        ends_inside = last and last.start < mention.token_end < last.end
        return bool(last and ends_inside and last.kind == "name" and last.bearer is group.referent)

    def _wording(self, use: Use) -> str:
        lower = self.clues.columns.lower
        article = use.kind == "term" and "the" in (lower[use.start - 1], lower[use.start - 1 - use.defining])
        return f"the {use.text}" if article else use.text

    def _other_name(self, group: Group, mentions: list[Mention]) -> str:
        if term := next((use for use in group.uses if use.kind == "term"), None):
            return self._wording(term)
        spoken = all(
            m.token_end - m.token_start == 1 and self.grammar.is_personal(m.token_start) for m in mentions
        )
        if not spoken and (name := self.description(mentions)):
            return name.text
        # Among pronouns, the commonest.
        main = mentions[choose_main(self.document, mentions, language=self.language)]
        wordings = Counter(m.text for m in mentions if self.grammar.kind(main) == Kind.PRONOUN and m.text)
        return " ".join(max(wordings, key=wordings.__getitem__, default=main.text).split()) or ZERO

    def rule_for(self, mention: Mention) -> str:
        """The definition, or the user's word, that says what a mention refers to; "" if there is none."""
        use = self.clues.uses.of_mention(mention.token_start, mention.token_end, self.grammar.head(mention))
        return use.rule if use and not use.defining else ""
