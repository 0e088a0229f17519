"""An entity for each tree of the decoder's forest, with a name and a type. Nothing here joins or splits."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import sqrt
from typing import NamedTuple

from coreftree.caching import cached_property
from coreftree.decoding.tree import TreeNode, given_tree
from coreftree.document import Document, Link, Mention
from coreftree.document.excerpts import ZERO
from coreftree.document.prose import ProseView
from coreftree.entities.entity import Entity, Quote
from coreftree.entities.naming import best_phrase, choose_main, epithet, fullest, name_parts, usual_name
from coreftree.grammars import Kind, Name, grammar_for
from coreftree.languages import get_language
from coreftree.learning.graph import ROOT
from coreftree.surface.known import Background, Known
from coreftree.surface.reader import Reader, read_surface
from coreftree.surface.spans import Key, NameSpan, Referent, TypeVotes
from coreftree.surface.words import ORGANIZATION, PERSON, PLACE

_DOUBTFUL = 0.5


class Path(NamedTuple):
    """The links between a mention and the one that names its entity."""

    weakest: float = 1.0
    product: float = 1.0

    def through(self, confidence: float | None) -> Path:
        return self if confidence is None else Path(min(self.weakest, confidence), self.product * confidence)

    @property
    def certainty(self) -> float:
        """Errors along a path go together, so the truth lies between its weakest link and their product.

        A doubtful link thus names the next few pronouns, and not all that follow.
        """
        return round(sqrt(self.weakest * self.product), 6)


class Reference(NamedTuple):
    """A mention of an entity."""

    mention: Mention
    name: NameSpan | None
    """The name or term that it gives."""
    certainty: float
    """That of the path to the entity's name, or else to its first mention."""


@dataclass(eq=False)
class Profile:
    """All that rewriting and chunking need to know of an entity."""

    references: list[Reference] = field(default_factory=list)
    spans: list[NameSpan] = field(default_factory=list)
    referents: dict[Referent, None] = field(default_factory=dict)
    members: tuple[Profile, ...] = ()
    known: Known | None = None
    type: str | None = None
    best: NameSpan | None = None
    """The occurrence that gives its name."""
    name: str = ""
    """Its proper name, or its members' names."""
    usual: str = ""
    """That name as it is written into the text."""
    article: str = ""


class Entities:
    """The entities of a document. All mentions and offsets here are those of its clean prose.

    Without a `tree`, the document's chains stand as they are, and its other names are placed beside them.
    """

    def __init__(
        self,
        document: Document,
        links: Iterable[Link] = (),
        language: str = "en",
        background: Background | None = None,
        tree: tuple[TreeNode, ...] | None = None,
        surface: Reader | None = None,
    ) -> None:
        self.view = view = ProseView(document, surface.columns.document if surface else None)
        self.document, self.language = (document := view.document), language
        self.grammar = grammar_for(document, language)
        self.surface = surface or read_surface(document, get_language(language), background or Background())
        if tree is None:
            moved = [Link(view.mention(link.antecedent), view.mention(link.anaphor)) for link in links]
            heads = [self.grammar.head(mention) for chain in document.chains for mention in chain]
            tree = given_tree(document, moved, self.surface, heads)
        self._tree = tree
        self.antecedents: dict[Mention, Mention] = {}
        self._owners: dict[int, Profile] = {}
        """By node."""
        self._follow()
        mentioned = [profile for profile in dict.fromkeys(self._owners.values()) if profile.references]
        for profile in mentioned:
            profile.references.sort(key=lambda reference: reference.mention.order)
        self.profiles = sorted(mentioned, key=lambda profile: profile.references[0].mention.order)
        for profile in self.profiles:
            self._describe(profile)
        self._add_members()

    def _follow(self) -> None:
        """Gather each tree's mentions, with the certainty that each has the tree's name."""
        document, surface = self.document, self.surface
        chained = {(m.token_start, m.token_end): m for chain in document.chains for m in chain}
        paths: dict[int, tuple[Path, bool]] = {}
        unnamed: dict[Profile, list[int]] = {}
        mentions: dict[int, Mention] = {}
        wanted = {node.parent for node in self._tree}
        for number, node in enumerate(self._tree):
            name = surface.index.at.get(node.name)
            mention = chained.get((node.start, node.end)) if node.kind == "mention" else None
            names = bool(name or node.stated or node.members or node.referent >= 0)
            if node.kind == "quotation" or not (mention or names or number in wanted or node.parent != ROOT):
                continue
            profile = self._owners[number] = self._owners.get(node.parent) or Profile()
            path, named = paths.get(node.parent, (Path(), False))
            path = path.through(node.confidence)
            if names and not named:
                # The mentions before an entity's first name are only as sure as the link to that name.
                for place in unnamed.pop(profile, ()):
                    sure = min(profile.references[place].certainty, path.certainty)
                    profile.references[place] = profile.references[place]._replace(certainty=sure)
            if name or node.stated:
                repeats = name and any(first.key == name.key for first in profile.spans[:1])
                settled = not named or node.stated or repeats or node.confidence >= _DOUBTFUL
                path = Path() if settled else Path().through(node.confidence)
            paths[number] = path, named or names
            if mention or not name:
                own = None if node.parent == ROOT else node.confidence
                mentions[number] = mention or document.mention(*node[:2], head=node.head, confidence=own)
                if not (named or names):
                    unnamed.setdefault(profile, []).append(len(profile.references))
                profile.references.append(Reference(mentions[number], name, path.certainty))
                if node.parent in mentions:
                    self.antecedents[mentions[number]] = mentions[node.parent]
            if 0 <= node.referent < len(surface.outside):
                profile.referents[surface.outside[node.referent].root] = None
            if name:
                profile.spans.append(name)
                if name.referent and node.stated:
                    profile.referents[name.referent.root] = None
                start = name.start - (name.kind == "term" and bool(name.article) and not name.defining)
                if not (mention and self._is_just(mention, name)) and (start, name.end) not in chained:
                    bare = document.mention(start, name.end, head=name.head)
                    profile.references.append(Reference(bare, name, path.certainty))

    def _is_just(self, mention: Mention, name: NameSpan) -> bool:
        """Whether the mention holds no more than the name, its article and its possessive mark."""
        c, start, end = self.surface.columns, mention.token_start, mention.token_end
        starts = start == name.start or (start == name.start - 1 and c.upos[start] == "DET")
        return starts and end - (c.lower[end - 1] in c.language.possessive_marks) in (name.end, name.end - 1)

    def _describe(self, profile: Profile) -> None:
        known = profile.known = next((one.known for one in profile.referents if one.known), None)
        outside = [name for referent in profile.referents for name in referent.names if name.start < 0]
        spans = [*profile.spans, *outside[:1]]
        tally = TypeVotes(vote for span in spans for vote in span.votes)
        tally.add(vote for votes in {span.key: span.form_votes for span in spans}.values() for vote in votes)
        for mention, name, certainty in profile.references:
            if not name and (certainty >= 0.4 or not spans):
                tally.add(self.surface.mention_votes(self.grammar.head(mention)))
        profile.type = (known and known.type) or tally.winner()[0]
        sure = [name for _, name, certainty in profile.references if name and certainty >= _DOUBTFUL]
        # A doubtful "Ann Lee" is borne out by a sure "Ann" and a sure "Lee".
        words = {word for name in sure for word in name.key}
        borne_out = [span for span in profile.spans if words.issuperset(span.key)]
        best = profile.best = fullest(borne_out) or fullest(profile.spans)
        label = next((referent.label for referent in profile.referents if referent.label), "")
        fuller = best is None or (bool(outside) and len(outside[0].key) > len(best.key))
        profile.name = known.name if known else label if label and fuller else best.written if best else ""
        c = self.surface.columns
        openings = (c.lower[mention.token_start] for mention, _, _ in profile.references)
        thing = not c.language.impersonal_pronouns.isdisjoint(openings)
        if best and best.mark and thing and not known and profile.type != PLACE:
            profile.name, profile.type = best.written + best.mark, ORGANIZATION
        short = profile.type == PERSON and not known
        profile.usual = usual_name(profile.spans, profile.name) if short else profile.name
        # A person has an article only in a name of common nouns, such as "the Mock Turtle".
        takes_article = best and (profile.type != PERSON or (best.generic and not best.title))
        if best and takes_article and not profile.name.lower().startswith(best.article or "the "):
            free = (s for s in profile.spans[:50] if c.deprels[s.head] != "compound")
            articles = [span.article for span in free if span.key == best.key]
            profile.article = max(articles, default="") * (2 * articles.count("") <= len(articles))

    def _add_members(self) -> None:
        """A "they" for several named apart, a list of names, or a term such as "the Parties"."""
        by_span = {span: profile for profile in self.profiles for span in profile.spans}
        decided = {self._owners[n]: node.members for n, node in enumerate(self._tree) if node.members}
        for profile in (profile for profile in self.profiles if not profile.name):
            listed = [self._owners.get(number) for number in decided.get(profile, ())]
            listed = listed or [by_span.get(span) for span in self._listed(profile)]
            members = tuple(dict.fromkeys(one for one in listed if one and one.name and not one.members))
            if len(members) == len(listed) > 1:
                profile.members = members
                profile.name = self.grammar.conjoined([member.name for member in members])
                profile.usual = self.grammar.conjoined([member.article + member.usual for member in members])
                types = {member.type for member in members}
                profile.type = types.pop() if len(types) == 1 else None

    def _listed(self, profile: Profile) -> list[NameSpan]:
        """The names that a term takes in, or else those that one of the mentions lists."""
        at = self.surface.index.at
        defined = [at[token] for referent in profile.referents for token in referent.members if token in at]
        listings = (self.surface.listed(m.token_start, m.token_end) for m, _, _ in profile.references[:20])
        return defined or next(filter(None, listings), [])

    def description(self, mentions: Iterable[Mention]) -> Name | None:
        """The noun phrase that names some mentions of one thing best."""
        return best_phrase(self.grammar, tuple(mentions), self.surface.index)

    @cached_property
    def public(self) -> dict[Profile, Entity]:
        """The entity of each profile, in their order, with its mentions in the source."""
        made: dict[Profile, Entity] = {}
        for profile in sorted(self.profiles, key=lambda profile: bool(profile.members)):
            made[profile] = self._entity(profile, tuple(made[member] for member in profile.members))
        return {profile: made[profile] for profile in self.profiles}

    def _entity(self, profile: Profile, members: tuple[Entity, ...]) -> Entity:
        source, mentions = self.view.source, [reference.mention for reference in profile.references]
        firsts: dict[Key, NameSpan] = {}
        for span in profile.spans:
            firsts.setdefault(span.key, span)
        wordings = [span.article * (span.kind == "term") + span.text for span in firsts.values()]
        name = profile.name or next(iter(wordings), "") or self._other_name(mentions)
        best = profile.best
        same = {name.lower(), best.text.lower() if best and best.written == name else ""}
        aliases = tuple(dict.fromkeys(wording for wording in wordings if wording.lower() not in same))
        if source is not self.document:
            mentions = [
                source.mention(
                    m.token_start, m.token_end, parts=m.parts, head=m.head, confidence=m.confidence
                )
                for m in mentions
            ]
        proper = profile.known or best or any(referent.names for referent in profile.referents)
        named = bool(profile.name and proper and not members)
        names = name_parts(source, self.surface.columns, profile.spans, personal=profile.type == PERSON)
        id = profile.known and profile.known.id
        return Entity(name, profile.type, aliases, tuple(mentions), id, named, members, names)

    def _other_name(self, mentions: list[Mention]) -> str:
        if phrase := epithet(self.grammar, mentions):
            return phrase
        spoken = all(len(m.tokens) == 1 and self.grammar.is_personal(m.token_start) for m in mentions)
        if not spoken and (name := self.description(mentions)):
            return name.text
        # Among pronouns, the commonest names the entity.
        main = mentions[choose_main(self.document, mentions, language=self.language)]
        wordings = Counter(m.text for m in mentions if self.grammar.kind(main) == Kind.PRONOUN and m.text)
        return " ".join(max(wordings, key=wordings.__getitem__, default=main.text).split()) or ZERO

    @cached_property
    def quotes(self) -> tuple[Quote, ...]:
        found, text = [], self.view.source.text
        nodes = {node.start: node for node in self._tree if node.kind == "quotation"}
        for quotation in self.surface.columns.quotations:
            node, (start, end) = nodes.get(quotation.first), self.view.source_range(*quotation[:2])
            owner = self._owners.get(node.parent) if node and node.parent != ROOT else None
            speaker = self.public.get(owner) if owner else None
            confidence = node.confidence if node and speaker else None
            found.append(Quote(text[start:end], start, end, speaker, confidence))
        return tuple(found)
