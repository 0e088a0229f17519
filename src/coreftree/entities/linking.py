"""From chains and names to entities.

A mention that gives a name belongs to that name's bearer, whatever it is linked to, and any other mention to
its antecedent's entity. So a wrong link misleads only until the next name.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from coreftree.caching import cached_property
from coreftree.document import Chain, Document, Link, Mention
from coreftree.document.prose import ProseView
from coreftree.entities.entity import Entity
from coreftree.entities.known import Background
from coreftree.entities.naming import best_use, choose_main, whole_name
from coreftree.entities.referents import Referent, Use
from coreftree.entities.short_names import are_different
from coreftree.entities.survey import Survey
from coreftree.entities.types import mention_votes
from coreftree.grammars import Name, grammar_for

_ALIAS = 0.6
"""The confidence from which a link makes a new name the alias of an earlier one."""


class Reference(NamedTuple):
    """A mention of an entity."""

    mention: Mention
    use: Use | None
    """The name, term or speaker's pronoun by which it refers, if it does so outright."""
    certainty: float
    """The confidence of the weakest link between it and such a mention, or the first of its chain."""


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


class Entities:
    """The entities of a document. All its mentions and offsets are those of the document's clean prose."""

    def __init__(
        self,
        document: Document,
        links: Iterable[Link] = (),
        language: str = "en",
        background: Background | None = None,
    ) -> None:
        self.view = view = ProseView(document)
        self.document, self.language = (document := view.document), language
        self.grammar = grammar_for(document, language)
        self.survey = Survey(document, language, background or Background())
        self.antecedents = {view.mention(link.anaphor): view.mention(link.antecedent) for link in links}
        self._referents: dict[Mention, Referent] = {}
        self._references: dict[Mention, Reference] = {}
        self._first_use = {use.bearer: use for use in reversed(self.survey.in_order)}
        for chain in document.chains:
            self._follow(chain)
        self._apply_equations()
        self.groups = self._groups()

    def _follow(self, chain: Chain) -> None:
        uses, references = self.survey.uses, self._references
        opening: list[Mention] = []  # the mentions before the chain's first name
        anchor = None
        for mention in chain:
            # Chains that come without links, as a corpus's do, hang from their latest name.
            antecedent = self.antecedents.get(mention) if self.antecedents else anchor
            earlier = references.get(antecedent) if antecedent else None
            use = uses.of_mention(mention.token_start, mention.token_end, self.grammar.head(mention))
            confidence = 1.0 if mention.confidence is None else mention.confidence
            certainty = min(confidence, earlier.certainty) if earlier else 1.0
            inherited = self._referents[earlier.mention].root if earlier else Referent()
            if use is None:
                if inherited not in self._first_use:
                    opening.append(mention)
                self._referents[mention], references[mention] = inherited, Reference(mention, None, certainty)
                anchor = anchor or mention
                continue
            if inherited in (rival.root for rival in use.rivals) and certainty >= 0.5:
                use.referent = inherited
            if earlier and inherited not in self._first_use:
                use.bearer.absorb(inherited)
                for before in opening:
                    weakest = min(certainty, references[before].certainty)
                    references[before] = references[before]._replace(certainty=weakest)
                opening.clear()
            elif earlier and certainty >= _ALIAS and self._is_alias(use, inherited):
                inherited.absorb(use.bearer)
            self._referents[mention], references[mention] = use.bearer, Reference(mention, use, 1.0)
            anchor = mention

    def _is_alias(self, use: Use, earlier: Referent) -> bool:
        """Whether a link may join two names. Only a name's first use can, or each slip would merge two."""
        own = use.bearer
        if own is earlier or use.rule or self._first_use.get(own) is not use or use.kind == "pronoun":
            return False
        if are_different(own, earlier) or (own.type != earlier.type and min(own.lead, earlier.lead) >= 1):
            return False
        if own.type == "person" and len(own.key) > 1 and set(own.key).isdisjoint(earlier.key):
            return False
        # "Kansas City" is not "Kansas".
        return own.type != "place" or len(own.key) <= len(earlier.key)

    def _apply_equations(self) -> None:
        """ "She is better known as Mina" joins Mina to whoever "she" is."""
        if not self.survey.equations:
            return
        by_head = {self.grammar.head(mention): mention for mention in reversed(self._references)}
        for token, alias in self.survey.equations:
            mention = by_head.get(token)
            if mention and self._references[mention].certainty >= 0.3:
                referent = self._referents[mention].root
                if referent in self._first_use:
                    alias.defining = referent.absorb(alias.bearer)
                else:
                    alias.defining = alias.bearer.absorb(referent)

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
        for use in self.survey.in_order:
            group = group_of(use.bearer)
            group.uses.append(use)
            if not any(self._is_just(mention, use) for mention in covering.get(use, ())):
                mention = self._mention_of(use)
                if mention not in self._references:
                    group.references.append(Reference(mention, use, 1.0))
        for group in groups.values():
            group.references.sort(key=lambda reference: reference.mention.order)
            self._describe(group)
        kept = (group for group in groups.values() if group.references)
        return sorted(kept, key=lambda group: group.references[0].mention.order)

    def _is_just(self, mention: Mention, use: Use) -> bool:
        """Whether the mention holds no more than the name, its article and its "'s"."""
        lower = self.survey.columns.lower
        start, end = mention.token_start, mention.token_end
        starts = start == use.start or (start == use.start - 1 and lower[start] in ("the", "this"))
        return starts and (end == use.end or (end == use.end + 1 and lower[use.end] in ("'s", "'")))

    def _mention_of(self, use: Use) -> Mention:
        article = use.kind == "term" and self.survey.columns.lower[use.start - 1] == "the"
        return self.document.mention(use.start - article, use.end, head=use.head)

    def _describe(self, group: Group) -> None:
        referent, columns = group.referent, self.survey.columns
        plain = [self.grammar.head(r.mention) for r in group.references if not r.use and r.certainty >= 0.4]
        for name, weight in mention_votes(
            columns, plain or [self.grammar.head(r.mention) for r in group.references if not group.uses]
        ):
            referent.votes[name] += weight
        group.best, group.name = best_use(columns, referent, group.uses)

    def description(self, mentions: Iterable[Mention]) -> Name | None:
        """The noun phrase that names some mentions of one thing best."""
        members = tuple(mentions)
        main = choose_main(self.document, members, language=self.language)
        return whole_name(self.grammar, Chain(members, main), self.survey.uses)

    @cached_property
    def listed(self) -> tuple[Entity, ...]:
        """One for each group, with its mentions in the source."""
        return tuple(map(self._entity, self.groups))

    def _entity(self, group: Group) -> Entity:
        source = self.view.source
        mentions = [reference.mention for reference in group.references]
        name = group.name or self._other_name(group, mentions)
        known = group.referent.known
        wordings = {use.key: use.text for use in reversed(group.uses) if use.kind != "pronoun"}
        aliases = dict.fromkeys(self._wording(use) for use in group.uses if wordings.get(use.key) == use.text)
        aliases.pop(name, None)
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

    def _wording(self, use: Use) -> str:
        lower = self.survey.columns.lower
        article = use.kind == "term" and "the" in (lower[use.start - 1], lower[use.start - 1 - use.defining])
        return f"the {use.text}" if article else use.text

    def _other_name(self, group: Group, mentions: list[Mention]) -> str:
        if term := next((use for use in group.uses if use.kind == "term"), None):
            return self._wording(term)
        if name := self.description(mentions):
            return name.text
        main = mentions[choose_main(self.document, mentions, language=self.language)]
        return " ".join(main.text.split())

    def rule_for(self, mention: Mention) -> str:
        """The definition, or the user's word, that says what a mention refers to; "" if there is none."""
        use = self.survey.uses.of_mention(mention.token_start, mention.token_end, self.grammar.head(mention))
        return use.rule if use and not use.defining else ""
